//! Why data was refused, and where.

use std::fmt;

use crate::cell::Unit;
use crate::limits::Limit;
use crate::text::{listed, printable, quoted};

pub(crate) type Result<T, E = ReadError> = std::result::Result<T, E>;

/// A [`Problem`] and its place: file, line and column, as far as they are known.
#[derive(Debug, thiserror::Error)]
pub struct ReadError(Box<Located>);

#[derive(Debug)]
struct Located {
    file: Option<String>,
    line: Option<usize>,
    /// What `line` counts: a text has lines, and other sources have rows.
    unit: &'static str,
    column: Option<String>,
    problem: Problem,
}

const OR_IGNORE: &str = "or train without the column (--ignore)";

/// What is wrong with the data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the variants and fields are")]
pub enum Problem {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("there is a header, but no row of data")]
    NoRows,
    #[error("this is {found}, not a table; {advice}")]
    NotATable { found: &'static str, advice: &'static str },
    #[error("reading {format} needs the `{feature}` feature")]
    FeatureOff { format: &'static str, feature: &'static str },
    #[error("not a valid {format} file: {}", printable(cause))]
    Damaged { format: &'static str, cause: String },
    #[error("the header promises {expected} {what}, but the file has {found}")]
    WrongCount { what: &'static str, expected: usize, found: usize },
    #[error("the file goes on after the {expected} {what} that its header promises")]
    Surplus { what: &'static str, expected: usize },
    #[error(
        "an array of {} cannot be read; save an array of numbers, or of text with astype(str)",
        printable(found)
    )]
    ArrayType { found: String },
    #[error("past the limit of {0}")]
    TooLarge(Limit),
    #[error("{} is no known encoding; try utf-8, utf-16le or windows-1252", quoted(.0))]
    UnknownEncoding(String),
    #[error("the text is not valid {0}; name its encoding (--encoding), or save it as UTF-8")]
    BadText(&'static str),
    #[error("{0:?} cannot separate cells; expected an ASCII sign, a tab or a space")]
    BadDelimiter(char),
    #[error(
        "the first lines split as evenly at {0:?} as at {1:?}; name the delimiter (--delimiter)"
    )]
    AmbiguousDelimiter(char, char),
    #[error("the {option} option does not apply to {format}")]
    NotApplicable { option: &'static str, format: &'static str },
    #[error(
        "this row is a total of other rows, not data; delete the rows of totals and subtotals, or say that they are data (--keep-totals)"
    )]
    Subtotal,
    #[error("a quote opens here and is never closed")]
    OpenQuote,
    #[error(
        "a quote opens here and runs on past the line's end, over what look like rows; put a cell that has a quote in quotes, and double its own"
    )]
    StrayQuote,
    #[error(
        "cell {cell} has a formula with no stored value; open the workbook in a spreadsheet, and save it"
    )]
    UncalculatedFormula { cell: String },
    #[error("expected {expected} cells, found {found} in {}", quoted(row))]
    Ragged { expected: usize, found: usize, row: String },
    #[error("expected a number, found {}; correct it, declare it a gap (--missing), {OR_IGNORE}", quoted(.0))]
    NotANumber(String),
    #[error(
        "expected a number, found {}; the text was read as {encoding}, so name its encoding (--encoding), {OR_IGNORE}",
        quoted(cell)
    )]
    PerhapsMisdecoded { cell: String, encoding: &'static str },
    #[error("{} has another decimal mark than the column's other numbers; write them alike, name the mark (--decimal), {OR_IGNORE}", quoted(.0))]
    MixedMarks(String),
    #[error("expected a plain number, found {}; remove the unit or sign around it, declare it a gap (--missing), {OR_IGNORE}", quoted(.0))]
    DecoratedNumber(String),
    #[error(
        "the column mixes {} with {}, first in {}; write it all in one unit, {OR_IGNORE}",
        unit_name(first),
        unit_name(second),
        quoted(cell)
    )]
    MixedUnits { first: Option<Unit>, second: Option<Unit>, cell: String },
    #[error("{} may have a decimal mark or a thousands separator; name the decimal mark (--decimal), {OR_IGNORE}", quoted(.0))]
    AmbiguousNumber(String),
    #[error("expected a finite number, found {}; correct it, declare it a gap (--missing), {OR_IGNORE}", quoted(.0))]
    Infinite(String),
    #[error(
        "there is no column {}{}; the columns are {}",
        quoted(name),
        suggest(nearest),
        listed(known)
    )]
    NoColumn { name: String, nearest: Option<String>, known: Vec<String> },
    #[error("there is no sheet {}; the sheets are {}", quoted(name), listed(known))]
    NoSheet { name: String, known: Vec<String> },
    #[error("expected {expected} rows, found {found}")]
    RowCount { expected: usize, found: usize },
    #[error(
        "expected the target of {}, found that of {}; put both files in one order",
        quoted(expected),
        quoted(found)
    )]
    OtherOrder { expected: String, found: String },
    #[error("the folder has no PNG, JPEG, BMP, PBM, PGM or PPM image")]
    NoImages,
    #[error(
        "images lie in a folder within a subfolder; name the folder whose subfolders are the classes"
    )]
    DeepImages,
    #[error("expected {}×{} pixels like the first image, found {}×{}", expected.1, expected.0, found.1, found.0)]
    ImageSize { expected: (usize, usize), found: (usize, usize) },
}

impl ReadError {
    /// What is wrong.
    pub fn problem(&self) -> &Problem {
        &self.0.problem
    }

    /// The file's name.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line of a text, or the row of any other source, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column's name.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn in_column(mut self, column: &str) -> Self {
        self.0.column = Some(column.to_owned());
        self
    }
}

impl Problem {
    pub(crate) fn at_line(self, line: usize) -> ReadError {
        self.at("line", line)
    }

    pub(crate) fn at(self, unit: &'static str, number: usize) -> ReadError {
        let mut error = ReadError::from(self);
        (error.0.unit, error.0.line) = (unit, Some(number));
        error
    }

    pub(crate) fn damaged(format: &'static str, cause: impl ToString) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Located { file: None, line: None, unit: "line", column: None, problem }))
    }
}

impl From<Limit> for Problem {
    fn from(limit: Limit) -> Self {
        Self::TooLarge(limit)
    }
}

impl From<Limit> for ReadError {
    fn from(limit: Limit) -> Self {
        Problem::from(limit).into()
    }
}

impl Limit {
    pub(crate) fn at_line(self, line: usize) -> ReadError {
        Problem::from(self).at_line(line)
    }
}

impl From<std::io::Error> for ReadError {
    /// Readers pass our own problems up inside an `io::Error`.
    fn from(error: std::io::Error) -> Self {
        error.downcast::<Problem>().unwrap_or_else(Problem::Io).into()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Located { file, line, unit, column, problem } = &*self.0;
        let place = [
            file.as_deref().map(|file| printable(file).into_owned()),
            line.map(|line| format!("{unit} {line}")),
            column.as_deref().map(|column| format!("column {}", quoted(column))),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        problem.fmt(f)
    }
}

fn unit_name(unit: &Option<Unit>) -> String {
    unit.map_or("bare numbers".into(), |unit| format!("\"{unit}\""))
}

fn suggest(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!(" (did you mean {}?)", quoted(name))).unwrap_or_default()
}
