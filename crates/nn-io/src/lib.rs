#![doc = include_str!("../README.md")]

#[cfg(feature = "table")]
mod codebook;
mod encoding;
mod error;
#[cfg(any(feature = "codegen", feature = "onnx"))]
mod export;
mod model;
mod output;
mod predict;
#[cfg(feature = "table")]
mod read;
#[cfg(feature = "table")]
mod table;
mod text;
#[cfg(any(feature = "codegen", feature = "onnx", feature = "table"))]
mod unique;

#[cfg(feature = "table")]
pub use codebook::{Codebook, CodebookLoss};
pub use encoding::{
    Classes, Coding, Encoding, Gap, Input, MAX_CATEGORIES, Oddity, PredictNote, Quantity, Source,
    Targets, Value,
};
pub use error::Error;
#[cfg(feature = "codegen")]
pub use export::{CCode, CFiles, SelfTest};
pub use model::{
    Calibration, FORMAT_VERSION, Family, Map, Memory, Model, Precision, Series, SizeTrial, Trained,
    Training,
};
pub use nn_core::{self as networks, Compression, Real, Samples, Scale, Threads};
pub use output::{OutputError, OutputFile};

pub use predict::{OutputColumn, Prediction, Predictions, Predictor};
#[cfg(feature = "table")]
pub use read::{Chunks, ColumnType, Reader};
#[cfg(feature = "table")]
pub use table::{
    Categories, Clock, Column, ColumnKind, CsvWriter, Format, Problem, ReadError, ReadNote, Table,
    limits,
};
pub use text::number::{Decimal, parse_number};
pub use text::vocabulary::Vocabulary;
pub use text::{is_gap, printable};
