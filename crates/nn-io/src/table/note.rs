//! What the reader found and decided, for the report.

use std::fmt;

use super::error::{listed, quoted};
use crate::Decimal;

/// A decision of the reader that the user should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Display` says what the fields are")]
pub enum ReadNote {
    /// The text is not Unicode, so its encoding was guessed.
    GuessedEncoding { encoding: &'static str },
    /// Titles or comments stand above the table.
    SkippedTitle { lines: usize, first: String },
    /// A row of units stands below the header.
    SkippedUnits { line: usize },
    /// Empty rows, comments or copies of the header stand among the data.
    SkippedRows { rows: usize, first_line: usize },
    /// A row at the end holds the sums or means of the others.
    SkippedTotals { line: usize },
    /// The first row holds numbers, yet looks like names.
    NumbersAsHeader { line: usize },
    /// The header is one name short, as R writes it.
    RowNames,
    /// Columns were paired with a model's by their order, for lack of names.
    MatchedByPosition,
    /// A second column had the same name.
    Renamed { from: String, to: String },
    /// Cells such as `1,234` were read as thousands, since other numbers or a `$` show the decimal mark.
    Thousands { column: String },
    /// A column holds money or percentages, such as this cell.
    Amounts { column: String, cell: String, value: String },
    /// Every line is like `12,5`, and was read as two numbers.
    PerhapsDecimalCommas,
    /// The workbook has several sheets with values.
    ChoseSheet { sheet: String, others: Vec<String> },
    /// One-hot outputs became one column of classes, numbered from 0.
    OneHotTargets { classes: usize },
}

impl fmt::Display for ReadNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: &usize| if *count == 1 { "" } else { "s" };
        f.write_str(&match self {
            Self::GuessedEncoding { encoding } => {
                format!("the text is not UTF-8; read it as {encoding} (--encoding overrides)")
            }
            Self::SkippedTitle { lines, first } => {
                let first = quoted(first);
                format!("skipped {lines} line{} above the table, from {first}", plural(lines))
            }
            Self::SkippedUnits { line } => format!("skipped the units on line {line}"),
            Self::SkippedRows { rows, first_line } => format!(
                "skipped {rows} empty, comment or repeated header row{}, from line {first_line}",
                plural(rows)
            ),
            Self::SkippedTotals { line } => format!("skipped the totals on line {line}"),
            Self::NumbersAsHeader { line } => {
                format!("took the numbers on line {line} as column names (--no-header overrides)")
            }
            Self::RowNames => {
                "the header is one name short; took the first column as row names".into()
            }
            Self::MatchedByPosition => "matched the columns to the model's by position".into(),
            Self::PerhapsDecimalCommas => {
                "read two columns; if they are one with decimal commas, say so (--decimal)".into()
            }
            Self::Renamed { from, to } => {
                format!("a second column is named {}; called it {}", quoted(from), quoted(to))
            }
            Self::Thousands { column } => {
                format!("read thousands separators in {} (--decimal overrides)", quoted(column))
            }
            Self::Amounts { column, cell, value } => {
                format!(
                    "read the amounts in {} as numbers, such as {value} for {}",
                    quoted(column),
                    quoted(cell)
                )
            }
            Self::ChoseSheet { sheet, others } => {
                format!("read sheet {}, not {} (--sheet overrides)", quoted(sheet), listed(others))
            }
            Self::OneHotTargets { classes } => {
                format!(
                    "read {classes} one-hot outputs as the classes 0 to {}",
                    classes.max(&1) - 1
                )
            }
        })
    }
}

/// The kind of file that a table came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Built by the program.
    Memory,
    /// Delimited text.
    Text {
        /// What separates cells: a space stands for any run of spaces and tabs, and `None` for a
        /// single column.
        delimiter: Option<char>,
        /// The decimal mark.
        decimal: Decimal,
    },
    /// An `.xlsx` workbook.
    Workbook {
        /// The sheet that was read.
        sheet: String,
    },
    /// An IDX array, as MNIST uses.
    Idx,
    /// A NumPy `.npy` array.
    Npy,
    /// FANN training data.
    Fann,
    /// SOM_PAK data.
    SomPak,
    /// Image files.
    Images,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { delimiter, decimal } => {
                match delimiter {
                    None => f.write_str("text, one column"),
                    Some(' ') => f.write_str("text, spaces"),
                    Some(',') => f.write_str("CSV"),
                    Some(';') => f.write_str("CSV, semicolons"),
                    Some('\t') => f.write_str("CSV, tabs"),
                    Some(other) => write!(f, "CSV, separated by {other:?}"),
                }?;
                f.write_str(if *decimal == Decimal::Comma { ", decimal commas" } else { "" })
            }
            Self::Workbook { sheet } => write!(f, "workbook, sheet {}", quoted(sheet)),
            Self::Memory => f.write_str("in memory"),
            Self::Idx => f.write_str("IDX"),
            Self::Npy => f.write_str("NumPy array"),
            Self::Fann => f.write_str("FANN training data"),
            Self::SomPak => f.write_str("SOM_PAK data"),
            Self::Images => f.write_str("images"),
        }
    }
}
