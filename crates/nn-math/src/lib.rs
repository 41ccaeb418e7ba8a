#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
mod buffer;
#[cfg(feature = "alloc")]
mod cholesky;
mod error;
#[cfg(feature = "alloc")]
mod matrix;
mod prefetch;
mod product;
mod random;
mod real;
#[cfg(feature = "alloc")]
mod samples;
pub mod simd;
#[cfg(feature = "alloc")]
mod subspace;
#[cfg(feature = "alloc")]
mod threads;
pub mod vector;
mod view;

#[cfg(feature = "alloc")]
pub use buffer::Buffer;
#[cfg(feature = "alloc")]
pub use cholesky::Cholesky;
pub use error::Error;
#[cfg(feature = "alloc")]
pub use matrix::Matrix;
pub use nalgebra;
pub use product::{Start, product};
#[doc(hidden)]
pub use product::{accumulate, row};
pub use random::Random;
pub use real::Real;
#[cfg(feature = "alloc")]
pub use samples::Samples;
#[cfg(feature = "alloc")]
pub use subspace::{PrincipalComponents, leading_subspace, orthonormalize};
#[cfg(feature = "alloc")]
pub use threads::Threads;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use threads::{Split, blocks};
pub use view::{Order, Shape, View, ViewMut};
