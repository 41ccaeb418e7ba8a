//! Model files, tables and exports for classic neural networks.

mod encoding;
mod error;
mod model;
mod output;
mod predict;
#[cfg(feature = "table")]
mod read;
#[cfg(feature = "table")]
mod table;
mod text;

pub use encoding::{
    Classes, Coding, Encoding, Gap, Input, MAX_CATEGORIES, Oddity, PredictNote, Quantity, Source,
    Tally, Targets, Value, carry_forward,
};
#[cfg(feature = "table")]
pub use encoding::{Scaling, summarize};
pub use error::Error;
pub use model::{
    Calibration, FORMAT_VERSION, Family, Map, Memory, Model, Precision, Series, SizeTrial, Trained,
    Training,
};
pub use nn_core::{self as networks, Real, Samples, Scale, Threads};
pub use output::{OutputError, OutputFile};
#[cfg(feature = "table")]
pub use predict::SequenceStarts;
pub use predict::{OutputColumn, Prediction, Predictions, Predictor};
#[cfg(feature = "table")]
pub use read::{Chunks, ColumnType, Reader};
#[cfg(feature = "table")]
pub use table::{
    Categories, Column, ColumnKind, CsvWriter, Format, Problem, ReadError, ReadNote, Table, limits,
};
pub use text::number::{Decimal, parse_number};
pub use text::vocabulary::Vocabulary;
pub use text::{is_gap, printable};
