//! Writing a formula once, for every instruction set and both float types.
//!
//! [`kernel!`](crate::kernel) compiles a function over [`Lanes`] in the crate that defines it and
//! picks the right copy at run time. [`sweep`] runs a formula along slices.
//!
//! ```
//! use nn_math::simd::{Lanes, sweep};
//!
//! nn_math::kernel! {
//!     fn square<T, V>(isa, values: &mut [T]) {
//!         sweep::<V, 1, 0>(isa, [values], [], #[inline(always)] |[x], []| [x * x]);
//!     }
//! }
//!
//! let mut values = [1.0, 2.0, 3.0];
//! square(&mut values);
//! assert_eq!(values, [1.0, 4.0, 9.0]);
//! ```
//!
//! Whatever a kernel calls on vectors, closures too, must be `#[inline(always)]`: a function that
//! is compiled apart does not get the wide instructions.

mod elementary;
mod isa;
mod lanes;
mod scalar;
mod wide;

pub use elementary::{exp, ln, sigmoid, tanh};
#[doc(hidden)]
pub use fearless_simd::Simd;
#[doc(hidden)]
pub use isa::Backend;
pub use isa::Isa;
pub use lanes::{Lanes, MAX_LANES};
#[doc(hidden)]
pub use {scalar::Scalar, wide::Wide};

use crate::Real;

/// The function type of a kernel, for either float type.
#[doc(hidden)]
pub trait Compiled {
    type For<T: Real>;
}

/// Defines `fn name<T: Real>(arguments)` from a body that is written over the vector type `V`.
///
/// The first parameter names the token that [`Lanes`] needs to make a vector. See [`simd`](crate::simd).
#[macro_export]
macro_rules! kernel {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident<$T:ident, $V:ident>($isa:ident $(, $argument:ident: $type:ty)* $(,)?)
            $(-> $output:ty)? $body:block
    )*) => {$(
        $(#[$attribute])*
        #[inline]
        $visibility fn $name<$T: $crate::Real>($($argument: $type),*) $(-> $output)? {
            #[inline(always)]
            fn body<$T: $crate::Real, $V: $crate::simd::Lanes<Real = $T>>(
                $isa: $V::Isa,
                $($argument: $type),*
            ) $(-> $output)? $body

            struct Signature;
            impl $crate::simd::Compiled for Signature {
                type For<$T: $crate::Real> = fn($($type),*) $(-> $output)?;
            }
            $T::pick::<Signature>(
                $crate::compile_kernel!(f32, $T, ($($argument: $type),*) $(-> $output)?),
                $crate::compile_kernel!(f64, $T, ($($argument: $type),*) $(-> $output)?),
            )($($argument),*)
        }
    )*};
}

/// One float type's copy of a kernel. It is not generic, so it is compiled where it is defined.
#[doc(hidden)]
#[macro_export]
macro_rules! compile_kernel {
    ($float:ty, $T:ident, ($($argument:ident: $type:ty),*) $(-> $output:ty)?) => {{
        type $T = $float;
        #[inline(never)]
        fn compiled($($argument: $type),*) $(-> $output)? {
            use $crate::simd::{Backend, Scalar};
            match Backend::current() {
                #[cfg(target_arch = "x86_64")]
                Backend::Avx512(isa) => $crate::compile_kernel!(isa, $T, 32, $($argument),*),
                #[cfg(target_arch = "x86_64")]
                Backend::Avx2(isa) => $crate::compile_kernel!(isa, $T, 16, $($argument),*),
                #[cfg(target_arch = "x86_64")]
                Backend::Sse2(isa) => $crate::simd::apart(move || $crate::compile_kernel!(isa, $T, 16, $($argument),*)),
                #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
                Backend::Neon(isa) => $crate::compile_kernel!(isa, $T, 32, $($argument),*),
                #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                Backend::Wasm(isa) => $crate::compile_kernel!(isa, $T, 16, $($argument),*),
                Backend::Scalar => $crate::simd::apart(move || body::<$T, Scalar<$T>>((), $($argument),*)),
            }
        }
        compiled
    }};
    ($isa:ident, $T:ident, $registers:literal, $($argument:ident),*) => {
        $crate::simd::Simd::vectorize(
            $isa,
            #[inline(always)]
            move || body::<$T, $crate::simd::Wide<_, $T, $registers>>($isa, $($argument),*),
        )
    };
}

/// Keeps a slower instruction set's code, and its stack frame, out of the function that chooses.
#[doc(hidden)]
#[inline(never)]
pub fn apart<R>(run: impl FnOnce() -> R) -> R {
    run()
}

/// Replaces the `written` slices, element by element, with a formula of themselves and of `read`.
///
/// The first written slice sets the length. Panics if another slice is shorter.
#[inline(always)]
pub fn sweep<V: Lanes, const W: usize, const R: usize>(
    isa: V::Isa,
    mut written: [&mut [V::Real]; W],
    read: [&[V::Real]; R],
    mut formula: impl FnMut([V; W], [V; R]) -> [V; W],
) {
    let len = written[0].len();
    assert!(written.iter().all(|slice| slice.len() >= len));
    assert!(read.iter().all(|slice| slice.len() >= len));
    let mut step = always_inline(
        #[inline(always)]
        |start: usize, end: usize| {
            let (mut old, mut given) = ([V::zero(isa); W], [V::zero(isa); R]);
            for (vector, slice) in old.iter_mut().zip(&written) {
                *vector = V::load_some(isa, &slice[start..end]);
            }
            for (vector, slice) in given.iter_mut().zip(&read) {
                *vector = V::load_some(isa, &slice[start..end]);
            }
            for (vector, slice) in formula(old, given).iter().zip(&mut written) {
                vector.store_some(&mut slice[start..end]);
            }
        },
    );
    let whole = len / V::LEN;
    for index in 0..whole {
        step(index * V::LEN, index * V::LEN + V::LEN);
    }
    if whole * V::LEN < len {
        step(whole * V::LEN, len);
    }
}

/// Lets a closure that is bound to a name carry `#[inline(always)]`, which only arguments may.
#[inline(always)]
pub fn always_inline<F>(closure: F) -> F {
    closure
}
