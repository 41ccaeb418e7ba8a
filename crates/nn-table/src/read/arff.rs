//! Weka's ARFF: `@attribute` lines that name the columns, then `@data` and the rows.

use std::sync::Arc;

use super::decode::Lines;
use super::options::Options;
use super::split::{Splitter, Syntax};
use crate::cell::{Gaps, is_gap};
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::Format;
use crate::table::cells::Cells;
use crate::table::column::Role;
use crate::table::origin::Origin;
use crate::table::{Column, Table};

const FORMAT: &str = "ARFF";

struct Attribute {
    name: String,
    /// Those of a nominal attribute. A sparse row leaves out the first, as it does a zero.
    labels: Vec<String>,
    cells: Cells,
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('%') || line.trim().is_empty()
}

/// What follows a keyword at the start of a line.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (start, rest) = line.trim().split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim_start())
}

pub(super) fn recognise(lines: &Lines) -> bool {
    lines
        .head_lines()
        .find(|line| !is_comment(line))
        .is_some_and(|line| after("@relation", line).is_some())
}

pub(super) fn read(name: &str, lines: &mut Lines, options: &Options) -> Result<Table> {
    let mut values = Values::new();
    let mut attributes = Vec::new();
    while let Some((number, line)) = lines.next_line()?.filter(|it| after("@data", it.1).is_none())
    {
        if let Some(rest) = after("@attribute", line) {
            attributes.push(Attribute::parse(rest, number, &mut values, options)?);
            limits::COLUMNS.check(attributes.len())?;
        }
    }
    if attributes.is_empty() {
        return Err(Problem::damaged(FORMAT, "it has no attributes").into());
    }
    let mut origin = Origin::new(name, true);
    while let Some((number, line)) = lines.next_line()? {
        if !is_comment(line) {
            let row = attributes[0].cells.len();
            limits::check_shape(row + 1, attributes.len())?;
            origin.push(row, number);
            let cells = values.of_row(line.trim(), number, &attributes)?;
            attributes.iter_mut().zip(cells).for_each(|(it, cell)| it.cells.push(&cell));
        }
    }
    // A declared label is no gap, however it is spelled.
    let labels = attributes.iter().flat_map(|it| &it.labels);
    let like_gaps = labels.filter(|label| is_gap(label) && *label != "?");
    let gaps = like_gaps.fold(Gaps::default(), |gaps, label| gaps.without(label));
    let column = |Attribute { name, labels, cells }| {
        let mut column = Column::alone(name, cells, Arc::clone(&options.gaps));
        column.role = if labels.is_empty() { Role::Plain } else { Role::Classes };
        column
    };
    let mut table = Table::new(attributes.into_iter().map(column).collect(), origin, Format::Arff);
    (table.about.had_header, table.about.gaps) = (true, gaps);
    table.rename(Vec::new());
    Ok(table)
}

impl Attribute {
    /// Reads `name numeric`, `'a name' {a, b}` and the like.
    fn parse(text: &str, line: usize, values: &mut Values, options: &Options) -> Result<Self> {
        let (name, kind) = match text.chars().next() {
            Some(quote @ ('\'' | '"')) => text[1..].split_once(quote),
            _ => text.find([' ', '\t', '{']).map(|end| text.split_at(end)),
        }
        .ok_or_else(|| Problem::damaged(FORMAT, "an attribute has no type").at_line(line))?;
        if after("relational", kind).is_some() {
            return Err(Problem::damaged(FORMAT, "a table cannot hold a relational attribute")
                .at_line(line));
        }
        let labels =
            kind.trim().strip_prefix('{').map(|it| values.split(it.trim_end_matches('}'), line));
        let labels = labels.transpose()?.unwrap_or_default();
        let is_verbatim = !labels.is_empty()
            || options.all_as_text
            || options.as_text.iter().any(|it| it == name);
        Ok(Self { name: name.into(), labels, cells: Cells::new(is_verbatim) })
    }
}

/// Splits lists of values, which may be in either kind of quotes.
struct Values([Splitter; 2]);

impl Values {
    fn new() -> Self {
        Self(b"'\"".map(|quote| {
            Splitter::new(Syntax { delimiter: Some(b','), quote, escape: Some(b'\\') })
        }))
    }

    fn split(&mut self, list: &str, line: usize) -> Result<Vec<String>> {
        let has_double_quotes = list.chars().find(|c| matches!(c, '\'' | '"')) == Some('"');
        let split = self.0[usize::from(has_double_quotes)].split(&format!("{list}\n"), line)?;
        let record = split.records.iter().next().ok_or_else(|| Problem::OpenQuote.at_line(line))?;
        Ok(record.cells().map(String::from).collect())
    }

    /// The cells of a row, which is `1,0,b`, or sparse: `{0 1, 2 b}`.
    fn of_row(&mut self, row: &str, line: usize, attributes: &[Attribute]) -> Result<Vec<String>> {
        let Some(pairs) = row.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) else {
            let cells = self.split(row, line)?;
            let (expected, found) = (attributes.len(), cells.len());
            let ragged = || Problem::Ragged { expected, found, row: row.into() }.at_line(line);
            return if found == expected { Ok(cells) } else { Err(ragged()) };
        };
        let zero = |it: &Attribute| it.labels.first().cloned().unwrap_or_else(|| "0".into());
        let mut cells: Vec<String> = attributes.iter().map(zero).collect();
        for pair in self.split(pairs, line)?.iter().filter(|pair| !pair.is_empty()) {
            let place = pair.split_once(' ').and_then(|(index, value)| {
                Some((
                    cells.get_mut(index.parse::<usize>().ok()?)?,
                    value.trim().trim_matches(['\'', '"']),
                ))
            });
            let expected = "expected an attribute's number and its value";
            let (cell, value) =
                place.ok_or_else(|| Problem::damaged(FORMAT, expected).at_line(line))?;
            *cell = value.into();
        }
        Ok(cells)
    }
}
