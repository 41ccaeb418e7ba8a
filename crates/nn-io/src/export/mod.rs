//! A model for programs that do not link this library.
//!
//! `describe` and `lower` state a prediction once, as a list of `steps`. `code` renders that list
//! as C or Rust, and `onnx` as a graph. `cod` writes a map alone.

#[cfg(feature = "table")]
mod cod;
#[cfg(feature = "codegen")]
mod code;
#[cfg(any(feature = "codegen", feature = "onnx"))]
mod columns;
#[cfg(any(feature = "codegen", feature = "onnx"))]
mod curves;
#[cfg(any(feature = "codegen", feature = "onnx"))]
mod describe;
#[cfg(any(feature = "codegen", feature = "onnx"))]
mod lower;
#[cfg(feature = "onnx")]
mod onnx;
#[cfg(any(feature = "codegen", feature = "onnx"))]
#[cfg_attr(not(feature = "codegen"), allow(dead_code, reason = "ONNX renders only some steps"))]
mod steps;
mod unique;

#[cfg(feature = "table")]
pub use cod::{Codebook, CodebookLoss};
#[cfg(feature = "codegen")]
pub use code::{CCode, CFiles, SelfTest};
