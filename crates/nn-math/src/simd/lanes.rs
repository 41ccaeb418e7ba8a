//! The operations that a kernel may use on a vector.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::Real;

/// The most lanes that any vector has.
pub const MAX_LANES: usize = 16;

pub trait Sealed {}

/// A register of floats. All arithmetic is lane by lane. Only this crate implements it.
pub trait Lanes:
    Sealed
    + Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The type of one lane.
    type Real: Real;
    /// The proof that the processor has these instructions.
    type Isa: Copy;
    /// The result of a comparison.
    type Mask: Copy;
    /// How many lanes there are: a power of two.
    const LEN: usize;
    /// How many such registers the processor has.
    const REGISTERS: usize;

    /// The proof that this vector was made with.
    fn isa(self) -> Self::Isa;
    /// `value` in every lane.
    fn splat(isa: Self::Isa, value: Self::Real) -> Self;
    /// The first `LEN` values. Panics if there are fewer.
    fn load(isa: Self::Isa, values: &[Self::Real]) -> Self;
    /// Writes the first `LEN` values. Panics if there are fewer.
    fn store(self, values: &mut [Self::Real]);
    /// `self * factor + term`, rounded once where the processor can.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The larger of the two; NaN where `self` is NaN.
    fn at_least(self, floor: Self) -> Self;
    /// The smaller of the two; NaN where `self` is NaN.
    fn at_most(self, ceiling: Self) -> Self;
    /// `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equal(self, other: Self) -> Self::Mask;
    /// `yes` where the mask holds, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit a lane, lane 0 lowest.
    fn bits(mask: Self::Mask) -> u64;
    /// The sum of the lanes.
    fn sum(self) -> Self::Real;
    /// The largest lane.
    fn largest(self) -> Self::Real;
    /// The smallest lane.
    fn smallest(self) -> Self::Real;
    /// The even and the odd lanes of `self` followed by `next`.
    fn unzip(self, next: Self) -> (Self, Self);
    /// The bits moved left, so that the lowest ones become the exponent.
    fn bits_to_exponent(self) -> Self;
    /// The bits moved right, so that the exponent becomes the lowest ones.
    fn exponent_to_bits(self) -> Self;
    /// The bitwise or.
    fn or(self, other: Self) -> Self;

    /// Zero in every lane.
    #[inline(always)]
    fn zero(isa: Self::Isa) -> Self {
        Self::splat(isa, Real::ZERO)
    }

    /// `value`, rounded to the lane type, in every lane.
    #[inline(always)]
    fn of(isa: Self::Isa, value: f64) -> Self {
        Self::splat(isa, Real::of(value))
    }

    /// 0, 1, 2 and so on.
    #[inline(always)]
    fn indices(isa: Self::Isa) -> Self {
        Self::load(isa, &core::array::from_fn::<_, MAX_LANES, _>(|lane| Real::of(lane as f64)))
    }

    /// The mask of the first `count` lanes.
    #[inline(always)]
    fn first(isa: Self::Isa, count: usize) -> Self::Mask {
        Self::indices(isa).less(Self::of(isa, f64::from(count.min(MAX_LANES) as u8)))
    }

    /// `self` where the mask holds, and zero elsewhere.
    #[inline(always)]
    fn keep(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero(self.isa()))
    }

    /// Like [`load`](Self::load), with zeros after the end of a short slice.
    #[inline(always)]
    fn load_some(isa: Self::Isa, values: &[Self::Real]) -> Self {
        if values.len() >= Self::LEN {
            return Self::load(isa, values);
        }
        Self::load(isa, &with_zeros(values))
    }

    /// Like [`store`](Self::store), stopping at the end of a short slice.
    #[inline(always)]
    fn store_some(self, values: &mut [Self::Real]) {
        if values.len() >= Self::LEN {
            return self.store(values);
        }
        let mut lanes = [Real::ZERO; MAX_LANES];
        self.store(&mut lanes);
        values.copy_from_slice(&lanes[..values.len()]);
    }
}

/// Marked cold, so that the loops around a short load keep their sums in registers.
#[cold]
#[inline(never)]
fn with_zeros<T: Real>(values: &[T]) -> [T; MAX_LANES] {
    let mut lanes = [T::ZERO; MAX_LANES];
    lanes[..values.len()].copy_from_slice(values);
    lanes
}

/// The arithmetic operators of a wrapper, from those of what it wraps.
macro_rules! forward_operators {
    ([$($generics:tt)*] $wrapper:ty) => {
        $crate::simd::lanes::forward_operators!([$($generics)*] $wrapper, Add add);
        $crate::simd::lanes::forward_operators!([$($generics)*] $wrapper, Sub sub);
        $crate::simd::lanes::forward_operators!([$($generics)*] $wrapper, Mul mul);
        $crate::simd::lanes::forward_operators!([$($generics)*] $wrapper, Div div);
        impl<$($generics)*> $crate::simd::lanes::Sealed for $wrapper {}
        impl<$($generics)*> core::ops::Neg for $wrapper {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }
    };
    ([$($generics:tt)*] $wrapper:ty, $operator:ident $method:ident) => {
        impl<$($generics)*> core::ops::$operator for $wrapper {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(core::ops::$operator::$method(self.0, other.0))
            }
        }
    };
}
pub(super) use forward_operators;
