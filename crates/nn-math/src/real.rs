//! The two float types that everything is generic over.

use core::{fmt::LowerExp, iter::Sum};

use crate::simd::Compiled;

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// `f32` or `f64`.
pub trait Real: nalgebra::RealField + Copy + Default + Sum + LowerExp + sealed::Sealed {
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Not a number, which marks a missing value where one is allowed.
    const NAN: Self;
    /// The distance from 1 to the next larger number.
    const EPSILON: Self;
    /// The smallest positive number that is not subnormal.
    const MIN_POSITIVE: Self;
    /// Whether this is `f64`.
    const DOUBLE: bool;

    /// The nearest number to `value`.
    fn of(value: f64) -> Self;

    /// The same number as an `f64`.
    fn widen(self) -> f64;

    /// Whether this is NaN.
    #[inline(always)]
    fn is_gap(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// Picks the copy of a kernel that was compiled for this type.
    #[doc(hidden)]
    fn pick<K: Compiled>(single: K::For<f32>, double: K::For<f64>) -> K::For<Self>;
}

impl Real for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f32::INFINITY;
    const NAN: Self = f32::NAN;
    const EPSILON: Self = f32::EPSILON;
    const MIN_POSITIVE: Self = f32::MIN_POSITIVE;
    const DOUBLE: bool = false;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        f64::from(self)
    }

    #[inline(always)]
    fn pick<K: Compiled>(single: K::For<f32>, _: K::For<f64>) -> K::For<Self> {
        single
    }
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f64::INFINITY;
    const NAN: Self = f64::NAN;
    const EPSILON: Self = f64::EPSILON;
    const MIN_POSITIVE: Self = f64::MIN_POSITIVE;
    const DOUBLE: bool = true;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }

    #[inline(always)]
    fn pick<K: Compiled>(_: K::For<f32>, double: K::For<f64>) -> K::For<Self> {
        double
    }
}
