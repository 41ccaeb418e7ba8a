//! What the reader found and decided, for the report.

use std::fmt;

use crate::cell::Decimal;
use crate::text::{listed, quoted};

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
    /// A column holds money, percentages or times, such as this cell.
    Amounts { column: String, cell: String, value: String },
    /// Every line is like `12,5`, and was read as two numbers.
    PerhapsDecimalCommas,
    /// The workbook has several sheets with values.
    ChoseSheet { sheet: String, others: Vec<String> },
    /// One-hot outputs became one column of classes, numbered from 0.
    OneHotTargets { classes: usize },
    /// A number in a column is a code for a missing value.
    MissingCode { column: String, code: String, rows: usize },
    /// A sheet hides rows or columns, which were read all the same.
    Hidden { rows: usize, columns: usize },
    /// Some images are in colour.
    DroppedColour { images: usize },
    /// A folder of images has other files too.
    SkippedFiles { files: usize, first: String },
    /// Images were paired with targets in an order that is not the alphabet's.
    NumericOrder,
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
            Self::SkippedTotals { line } => format!("skipped the totals on line {line} (--keep-totals overrides)"),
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
                    "read the cells of {} as numbers, such as {value} for {}",
                    quoted(column),
                    quoted(cell)
                )
            }
            Self::ChoseSheet { sheet, others } => {
                format!("read sheet {}, not {} (--sheet overrides)", quoted(sheet), listed(others))
            }
            Self::MissingCode { column, code, rows } => format!(
                "column {}: took {code} as a missing value in {rows} row{} (--not-missing {code} overrides)",
                quoted(column),
                plural(rows)
            ),
            Self::Hidden { rows, columns } => format!(
                "the sheet hides {rows} row{} and {columns} column{}; read them like the others",
                plural(rows),
                plural(columns)
            ),
            Self::DroppedColour { images } => {
                format!("dropped the colour of {images} image{}, and kept the brightness", plural(images))
            }
            Self::SkippedFiles { files, first } => {
                format!("skipped {files} other file{} among the images, first {}", plural(files), quoted(first))
            }
            Self::NumericOrder => {
                "paired the targets with the images in the order of their numbers, 2 before 10; a column of their names would check that".into()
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
    /// An `.xlsx`, `.xls` or `.ods` workbook.
    Workbook {
        /// The sheet that was read.
        sheet: String,
    },
    /// Weka's ARFF.
    Arff,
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
            Self::Arff => f.write_str("ARFF"),
            Self::Idx => f.write_str("IDX"),
            Self::Npy => f.write_str("NumPy array"),
            Self::Fann => f.write_str("FANN training data"),
            Self::SomPak => f.write_str("SOM_PAK data"),
            Self::Images => f.write_str("images"),
        }
    }
}
