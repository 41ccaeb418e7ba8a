//! The one reader: a file of any supported format in, a [`Table`] out.
//!
//! Bytes (`source`) become lines (`lines`) and, once the delimiter is known (`dialect`), records
//! (`records`). The first records show where the table starts (`layout`), and `body` gathers the
//! rest into columns, most of it by a fast path (`bulk`).
//! Each other format has a module of its own.

mod array;
mod body;
mod bulk;
mod cod;
mod dialect;
mod fann;
mod headings;
mod idx;
#[cfg(feature = "images")]
mod images;
mod layout;
mod lines;
#[cfg(feature = "arrays")]
mod npy;
mod records;
mod settle;
mod som_pak;
mod source;
mod survey;
mod tidy;
mod totals;
#[cfg(feature = "workbook")]
mod workbook;

use std::fmt;
use std::io::Read;
use std::path::Path;

use body::{Body, Extent};
use lines::Lines;
use records::TextRecords;
use source::{Content, Source};

use crate::table::error::Result;
use crate::table::meaning::CellRules;
use crate::{Decimal, Format, Problem, ReadError, Table};

/// Reads tables. What is not set here is found from the file's content and name.
///
/// ```
/// let table = nn_io::Reader::new().missing("-999").read_from("log", &b"t,x\n1,-999.0\n2,7"[..])?;
/// assert_eq!(table.columns()[1].gaps(), 1);
/// # Ok::<(), nn_io::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    cells: CellRules,
    delimiter: Option<char>,
    header: Option<bool>,
    encoding: Option<String>,
    sheet: Option<String>,
    as_text: Vec<String>,
    all_as_text: bool,
    /// Whether the model that this is read for was trained on decimal commas.
    pub(crate) expects_commas: bool,
    /// The largest magnitude in each of that model's numeric inputs.
    pub(crate) sizes: Vec<(String, f64)>,
    expected: Option<Expected>,
}

/// How a model uses a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnType {
    /// As numbers.
    Number,
    /// As labels.
    Text,
}

#[derive(Clone, Debug)]
struct Expected {
    columns: Vec<(String, ColumnType)>,
    had_header: bool,
}

impl Expected {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }
}

impl Reader {
    /// A reader that finds everything out by itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a spelling of a gap. A number, such as `-999`, also matches `-999.0`.
    pub fn missing(mut self, marker: impl AsRef<str>) -> Self {
        self.cells.add_gap(crate::text::trim(marker.as_ref()));
        self
    }

    /// Sets the ASCII character between cells. A space stands for any run of spaces and tabs.
    pub fn delimiter(self, delimiter: char) -> Self {
        Self { delimiter: Some(delimiter), ..self }
    }

    /// Sets the decimal mark. The other mark then separates thousands.
    pub fn decimal(mut self, decimal: Decimal) -> Self {
        self.cells.decimal = Some(decimal);
        self
    }

    /// Says whether the table's first row names its columns.
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Sets the text's encoding, by a label such as `windows-1252` or `shift_jis`.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Chooses a workbook's sheet, by name or by number from 1.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self { sheet: Some(sheet.into()), ..self }
    }

    /// Keeps the spelling of every cell in these columns, given by name or number. They still give
    /// numbers too.
    pub fn as_text(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.as_text.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Keeps the spelling of every cell in every column.
    pub fn all_as_text(self) -> Self {
        Self { all_as_text: true, ..self }
    }

    /// Reads for a model that was trained on these `columns`, listed in its training file's order.
    ///
    /// Their names then decide which row is the header, and no row of data is left out. A file
    /// without names is matched by position. A column that is absent is no error until
    /// [`Table::find_name`] asks for it.
    pub fn expect(
        self,
        columns: impl IntoIterator<Item = (impl Into<String>, ColumnType)>,
        had_header: bool,
    ) -> Self {
        let columns = columns.into_iter().map(|(name, kind)| (name.into(), kind)).collect();
        Self { expected: Some(Expected { columns, had_header }), ..self }
    }

    /// A reader for a file of targets, which has its own format but the same markers for gaps.
    pub fn for_targets(&self) -> Self {
        self.cells.gap_words.iter().fold(Self::new(), Self::missing)
    }

    /// Reads files that go with this table, such as its test set, as [`expect`](Self::expect) does.
    pub fn like(mut self, table: &Table) -> Self {
        self.expects_commas = table.has_decimal_commas();
        let kind = |column: &crate::Column| {
            if column.is_numeric() { ColumnType::Number } else { ColumnType::Text }
        };
        self.expect(
            table.columns().iter().map(|column| (column.name(), kind(column))),
            table.has_header(),
        )
    }

    /// Reads a file, a folder of images, or standard input for `-`. A table without rows is an error.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        let name = source::name_of(path.as_ref());
        let opened = self.open_path(&name, path.as_ref(), Extent::Whole);
        opened.and_then(Opened::whole).map_err(|error| error.in_file(&name))
    }

    /// Reads `input` as the file `name`.
    pub fn read_from(&self, name: &str, input: impl Read) -> Result<Table> {
        let opened = self.open(name, Box::new(input), 0, Extent::Whole);
        opened.and_then(Opened::whole).map_err(|error| error.in_file(name))
    }

    /// Reads `path` as tables of some thousand rows, all with the same columns.
    ///
    /// Delimited text is read in constant memory; other formats may come as one table. A file with
    /// only a header gives one table without rows.
    pub fn chunks(&self, path: impl AsRef<Path>) -> Result<Chunks> {
        let name = source::name_of(path.as_ref());
        let opened = self.open_path(&name, path.as_ref(), Extent::Chunk);
        Ok(Chunks { rest: Some(opened.map_err(|error| error.in_file(&name))?), name })
    }

    fn open_path(&self, name: &str, path: &Path, extent: Extent) -> Result<Opened<'static>> {
        if path == Path::new("-") {
            self.open(name, Box::new(std::io::stdin()), 0, extent)
        } else if path.is_dir() {
            self.refuse_options("images", &[])?;
            #[cfg(feature = "images")]
            return images::read_folder(name, path).map(|table| self.opened(table));
            #[cfg(not(feature = "images"))]
            Err(Problem::FeatureOff { format: "a folder of images", feature: "images" }.into())
        } else {
            let file = std::fs::File::open(path)?;
            let size = file.metadata()?.len();
            self.open(name, Box::new(file), size, extent)
        }
    }

    /// `size` is the number of bytes, or 0 if that is not known.
    fn open<'a>(
        &self,
        name: &str,
        input: Source<'a>,
        size: u64,
        extent: Extent,
    ) -> Result<Opened<'a>> {
        let (content, input) = source::identify(input, self.encoding.is_some(), extent)?;
        self.refuse_options(content.name(), content.options())?;
        match content {
            Content::Text => self.open_text(name, input, size, extent),
            Content::Idx => idx::read(name, input, self).map(|table| self.opened(table)),
            #[cfg(feature = "arrays")]
            Content::Npy => npy::read(name, input, self).map(|table| self.opened(table)),
            #[cfg(feature = "images")]
            Content::Image => images::read_one(name, input).map(|table| self.opened(table)),
            #[cfg(feature = "workbook")]
            Content::Workbook => workbook::open(name, input, self, extent).map(Opened::Rows),
            #[cfg(not(all(feature = "arrays", feature = "images", feature = "workbook")))]
            _ => Err(Problem::FeatureOff { format: content.name(), feature: content.feature() })?,
        }
    }

    fn open_text<'a>(
        &self,
        name: &str,
        input: Source<'a>,
        size: u64,
        extent: Extent,
    ) -> Result<Opened<'a>> {
        let lines = Lines::open(input, self.encoding.as_deref())?;
        // Either option says that this is an ordinary table.
        if self.delimiter.is_none() && self.header.is_none() {
            if let Some(shape) = fann::Shape::recognise(name, &lines) {
                return fann::read(name, lines, shape, self).map(|table| self.opened(table));
            }
            if let Some(dimension) = som_pak::recognise(&lines) {
                return som_pak::read(name, lines, dimension, self).map(|table| self.opened(table));
            }
        }
        let delimiter = dialect::delimiter(lines.head(), self)?;
        let format = Format::Text { delimiter: delimiter.map(char::from), decimal: Decimal::Point };
        let records = Box::new(TextRecords::new(lines, delimiter).of_size(size));
        Body::open(name, records, format, self, extent).map(Opened::Rows)
    }

    fn opened(&self, mut table: Table) -> Opened<'static> {
        table.missing = self.cells.gap_words.clone();
        if let Some(expected) = &self.expected {
            headings::name_array(&mut table, expected);
        }
        Opened::Table(Box::new(table))
    }

    /// An option that cannot apply is an error, never ignored.
    fn refuse_options(&self, format: &'static str, accepted: &[&str]) -> Result<(), Problem> {
        let given = [
            ("delimiter", self.delimiter.is_some()),
            ("decimal", self.cells.decimal.is_some()),
            ("encoding", self.encoding.is_some()),
            ("header", self.header == Some(true)),
            ("sheet", self.sheet.is_some()),
        ];
        let refused =
            given.into_iter().find(|(option, given)| *given && !accepted.contains(option));
        refused.map_or(Ok(()), |(option, _)| Err(Problem::NotApplicable { option, format }))
    }
}

enum Opened<'a> {
    Table(Box<Table>),
    Rows(Box<Body<'a>>),
}

impl Opened<'_> {
    fn whole(self) -> Result<Table> {
        let table = match self {
            Self::Table(table) => *table,
            Self::Rows(mut body) => body.read()?,
        };
        if table.rows() == 0 { Err(Problem::NoRows.into()) } else { Ok(table) }
    }
}

/// A file's rows in order, as a series of tables: see [`Reader::chunks`]. It ends after an error.
pub struct Chunks {
    name: String,
    rest: Option<Opened<'static>>,
}

impl Iterator for Chunks {
    type Item = Result<Table, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.rest.take()? {
            Opened::Table(table) => Ok(*table),
            Opened::Rows(mut body) => {
                let chunk = body.read().map_err(|error| error.in_file(&self.name));
                if chunk.is_ok() && body.has_more() {
                    self.rest = Some(Opened::Rows(body));
                }
                chunk
            }
        })
    }
}

impl fmt::Debug for Chunks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunks").field("name", &self.name).finish_non_exhaustive()
    }
}
