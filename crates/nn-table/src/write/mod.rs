//! From values to text.

mod csv;
mod number;

pub use csv::CsvWriter;
