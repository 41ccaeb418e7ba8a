#![doc = include_str!("../README.md")]

// Each module uses only those above it.
mod output;

mod error;

mod encoding;

mod family;

mod interval;

mod model;

mod file;

mod predict;

#[cfg(any(feature = "codegen", feature = "onnx", feature = "table"))]
mod export;

#[cfg(feature = "table")]
mod import;

pub use encoding::{
    Classes, Coding, Encoding, Gap, Input, MAX_CATEGORIES, Oddity, PredictNote, Quantity, Step,
    Targets, Value,
};
pub use error::Error;
#[cfg(feature = "codegen")]
pub use export::{CCode, CFiles, SelfTest};
#[cfg(feature = "table")]
pub use export::{Codebook, CodebookLoss};
pub use family::{Family, Map, Memory, OutputColumn, Precision, Series, Trained};
pub use file::FORMAT_VERSION;
pub use interval::Calibration;
pub use model::{Model, SizeTrial, Training};
pub use nn_core::{self as networks, Compression, Real, Samples, Scale, Threads, Transform};
pub use nn_table::{self as tables, Decimal, Source, Vocabulary, is_gap, parse_number, printable};
#[cfg(feature = "table")]
pub use nn_table::{
    Categories, Chunks, Clock, Column, ColumnKind, CsvWriter, Format, Problem, ReadError, ReadNote,
    Reader, Table, limits,
};
pub use output::{OutputError, OutputFile};
pub use predict::{Prediction, Predictions, Predictor};
