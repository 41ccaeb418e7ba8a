//! Opening a file of any format.

use std::path::Path;

use super::body::{Body, Sheet};
use super::bytes::{self, Content, Input};
use super::decode::{Lines, Text, count_lines};
use super::delimited::Delimited;
use super::options::Options;
use super::split::Syntax;
use super::{arff, dialect, fann, headings, idx, som_pak};
use crate::cell::Decimal;
use crate::error::{Problem, Result};
use crate::note::{Format, ReadNote};
use crate::table::Table;

/// What is left to read of a file.
pub(super) enum Opened<'a> {
    Table(Box<Table>),
    Rows(Box<Body<'a>>),
}

impl Opened<'_> {
    /// The next table, and what is then left.
    pub fn next(self, options: &Options) -> Result<(Table, Option<Self>)> {
        let (mut table, rest) = match self {
            Self::Table(table) => (with_formats(*table, options), None),
            Self::Rows(mut body) => (body.read()?, body.has_more().then_some(Self::Rows(body))),
        };
        table.about.starts_with_data =
            options.header == Some(false) && table.columns().iter().any(|it| it.is_text());
        table.about.keeps_totals = options.keeps_totals;
        Ok((table, rest))
    }
}

/// Gives a table that was read in one piece the user's gaps, and the expected names and codes.
fn with_formats(mut table: Table, options: &Options) -> Table {
    let declared = table.about.gaps.removed().iter();
    table.set_gaps(declared.fold((*options.gaps).clone(), |gaps, label| gaps.without(label)));
    let Some(expected) = &options.expected else { return table };
    headings::name_array(&mut table, expected);
    table.with_gaps_of(expected).into_owned()
}

pub(super) fn path(name: &str, path: &Path, options: &Options) -> Result<Opened<'static>> {
    if path == Path::new("-") {
        input(name, Box::new(std::io::stdin()), 0, options)
    } else if path.is_dir() {
        options.refuse_all_but(&[], "images")?;
        #[cfg(feature = "images")]
        return super::images::read_folder(name, path).map(whole);
        #[cfg(not(feature = "images"))]
        Err(Problem::FeatureOff { format: "a folder of images", feature: "images" }.into())
    } else {
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        input(name, Box::new(file), size, options)
    }
}

/// `size` is the number of bytes, or 0 if that is not known.
pub(super) fn input<'a>(
    name: &str,
    input: Input<'a>,
    size: u64,
    options: &Options,
) -> Result<Opened<'a>> {
    let (content, input) = bytes::identify(input, options.chunk.is_some())?;
    options.refuse_all_but(content.options(), content.name())?;
    let (given, expected) = (options.encoding.as_deref(), options.expected_encoding());
    // UTF-16 without a byte-order mark looks like this.
    let unmarked = given.or(expected.filter(|name| name.starts_with("UTF-16")));
    match content {
        Content::Text => text(name, Text::new(input, given, expected)?, size, options),
        Content::Binary if unmarked.is_some() => {
            text(name, Text::new(input, unmarked, None)?, size, options)
        }
        Content::Binary => {
            let advice = "if it is UTF-16 text, say so (--encoding utf-16le)";
            Err(Problem::NotATable { found: "binary data", advice }.into())
        }
        Content::Idx => idx::read(name, input).map(whole),
        #[cfg(feature = "arrays")]
        Content::Npy => super::npy::read(name, input).map(whole),
        #[cfg(feature = "images")]
        Content::Image => super::images::read_one(name, input).map(whole),
        #[cfg(feature = "workbook")]
        Content::Workbook => super::workbook::open(name, input, options).map(Opened::Rows),
        #[cfg(not(all(feature = "arrays", feature = "images", feature = "workbook")))]
        _ => Err(Problem::FeatureOff { format: content.name(), feature: content.feature() })?,
    }
}

fn whole(table: Table) -> Opened<'static> {
    Opened::Table(Box::new(table))
}

fn text<'a>(name: &str, text: Text<'a>, size: u64, options: &Options) -> Result<Opened<'a>> {
    let mut lines = Lines::of(text)?;
    // Either option says that this is an ordinary table.
    if options.delimiter.is_none()
        && options.header.is_none()
        && let Some(mut table) = other_text(name, &mut lines, options)?
    {
        if let Some((encoding, is_guess)) = lines.text.encoding() {
            table.about.encoding = Some(encoding.into());
            table.notes.extend(is_guess.then_some(ReadNote::GuessedEncoding { encoding }));
        }
        return Ok(whole(table));
    }
    let head = lines.head();
    let delimiter = dialect::delimiter(head, options)?;
    let sheet = Sheet {
        name,
        format: Format::Text { delimiter: delimiter.map(char::from), decimal: Decimal::Point },
        notes: Vec::new(),
        proves_point: false,
        rows: (1.02 * size as f64 * count_lines(head) as f64 / head.len() as f64) as usize,
    };
    Body::open(sheet, Box::new(Delimited::new(lines, Syntax::csv(delimiter))), options)
        .map(Opened::Rows)
}

/// Reads the text if it is in a format that states its own shape.
fn other_text(name: &str, lines: &mut Lines, options: &Options) -> Result<Option<Table>> {
    if arff::recognise(lines) {
        arff::read(name, lines, options).map(Some)
    } else if let Some(shape) = fann::Shape::recognise(name, lines) {
        fann::read(name, lines, shape, &options.gaps).map(Some)
    } else if let Some(dimension) = som_pak::recognise(lines) {
        som_pak::read(name, lines, dimension, &options.gaps).map(Some)
    } else {
        Ok(None)
    }
}
