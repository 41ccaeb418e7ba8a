//! [`Lanes`] on a SIMD register.

use fearless_simd::prelude::*;

use super::{Lanes, elementary::mantissa_bits, lanes::forward_operators};
use crate::Real;

/// The widest vector of instruction set `S`, which has `R` registers.
#[derive(Debug, Clone, Copy)]
pub struct Wide<S: Simd, T: SimdFloatElement, const R: usize>(T::Native<S>);

forward_operators!([S: Simd, T: SimdFloatElement, const R: usize] Wide<S, T, R>);

impl<S: Simd, T: SimdFloatElement + Real, const R: usize> Lanes for Wide<S, T, R> {
    type Real = T;
    type Isa = S;
    type Mask = <T::Native<S> as SimdBase<S>>::Mask;
    const LEN: usize = <T::Native<S> as SimdBase<S>>::LEN;
    const REGISTERS: usize = R;

    #[inline(always)]
    fn isa(self) -> S {
        self.0.token()
    }

    #[inline(always)]
    fn splat(isa: S, value: T) -> Self {
        Self(SimdBase::splat(isa, value))
    }

    #[inline(always)]
    fn load(isa: S, values: &[T]) -> Self {
        Self(SimdBase::from_slice(isa, &values[..Self::LEN]))
    }

    #[inline(always)]
    fn store(self, values: &mut [T]) {
        self.0.store_slice(&mut values[..Self::LEN]);
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0.mul_add(factor.0, term.0))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        // With a NaN, x86 returns the second operand; NEON and wasm return the NaN.
        Self(floor.0.max(self.0))
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self(ceiling.0.min(self.0))
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self::Mask {
        self.0.simd_eq(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u64 {
        mask.to_bitmask()
    }

    #[inline(always)]
    fn sum(self) -> T {
        self.0.reduce_sum()
    }

    #[inline(always)]
    fn largest(self) -> T {
        self.0.reduce_max()
    }

    #[inline(always)]
    fn smallest(self) -> T {
        self.0.reduce_min()
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        (Self(self.0.unzip_low(next.0)), Self(self.0.unzip_high(next.0)))
    }

    #[inline(always)]
    fn bits_to_exponent(self) -> Self {
        Self(SimdFloat::from_bits(self.0.to_bits() << mantissa_bits::<T>()))
    }

    #[inline(always)]
    fn exponent_to_bits(self) -> Self {
        Self(SimdFloat::from_bits(self.0.to_bits() >> mantissa_bits::<T>()))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(SimdFloat::from_bits(self.0.to_bits() | other.0.to_bits()))
    }
}
