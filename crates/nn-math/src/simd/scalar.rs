//! [`Lanes`] on a single number, for processors without SIMD.

use super::{Lanes, elementary::mantissa_bits, lanes::forward_operators};
use crate::Real;

/// A vector of one lane.
#[derive(Debug, Clone, Copy)]
pub struct Scalar<T>(T);

forward_operators!([T: Real] Scalar<T>);

/// A float's bits.
pub trait Word: Real {
    fn word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

impl Word for f32 {
    #[inline(always)]
    fn word(self) -> u64 {
        self.to_bits().into()
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        f32::from_bits(word as u32)
    }
}

impl Word for f64 {
    #[inline(always)]
    fn word(self) -> u64 {
        self.to_bits()
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        f64::from_bits(word)
    }
}

impl<T: Word> Lanes for Scalar<T> {
    type Real = T;
    type Isa = ();
    type Mask = bool;
    const LEN: usize = 1;
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn isa(self) {}

    #[inline(always)]
    fn splat((): (), value: T) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn load((): (), values: &[T]) -> Self {
        Self(values[0])
    }

    #[inline(always)]
    fn store(self, values: &mut [T]) {
        values[0] = self.0;
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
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
        if self.0 < floor.0 { floor } else { self }
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        if self.0 > ceiling.0 { ceiling } else { self }
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn bits(mask: bool) -> u64 {
        u64::from(mask)
    }

    #[inline(always)]
    fn sum(self) -> T {
        self.0
    }

    #[inline(always)]
    fn largest(self) -> T {
        self.0
    }

    #[inline(always)]
    fn smallest(self) -> T {
        self.0
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        (self, next)
    }

    #[inline(always)]
    fn bits_to_exponent(self) -> Self {
        Self(T::from_word(self.0.word() << mantissa_bits::<T>()))
    }

    #[inline(always)]
    fn exponent_to_bits(self) -> Self {
        Self(T::from_word(self.0.word() >> mantissa_bits::<T>()))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(T::from_word(self.0.word() | other.0.word()))
    }
}
