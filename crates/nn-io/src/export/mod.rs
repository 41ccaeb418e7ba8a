//! A model for programs that do not link this library.
//!
//! [`steps`] describes a prediction once. [`code`] renders that list as C or Rust, and [`onnx`] as
//! a graph.

#[cfg(feature = "codegen")]
mod code;
mod columns;
mod describe;
#[cfg(feature = "onnx")]
mod onnx;
#[cfg_attr(not(feature = "codegen"), allow(dead_code, reason = "ONNX renders only some steps"))]
mod steps;

#[cfg(feature = "codegen")]
pub use code::{CCode, CFiles, SelfTest};

/// `Activation` may gain variants in another crate before the writers learn of them.
const UNKNOWN_ACTIVATION: crate::Error =
    crate::Error::NotApplicable { what: "this activation", needs: "a newer nn-io to be exported" };
