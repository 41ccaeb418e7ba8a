#![doc = include_str!("../README.md")]
#![no_std]

mod activation;
mod formulas;
mod names;
mod softmax;

pub use activation::Activation;
pub use nn_math::{self as math, Real};

/// An activation that cannot be named or used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No activation has this name.
    #[error(
        "expected linear, ramp, threshold, sign, sigmoid, bipolar-sigmoid, tanh, relu, leaky-relu, softsign or softmax"
    )]
    UnknownName,
    /// The parameters are not those of the function.
    #[error("expected {expected}")]
    Parameters {
        /// How the function is written, and what its parameters may be.
        expected: &'static str,
    },
}
