//! Numbers, fields and tables as text for a terminal.

use std::fmt;

use nn_io::printable;
use unicode_width::UnicodeWidthStr;

const PAGE: usize = 100;
const TITLE: usize = 12;

/// About four digits.
pub(super) fn figure(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "-".to_owned(),
        size if size >= 1e9 || (size > 0.0 && size < 1e-3) => format!("{value:.2e}"),
        size => format!(
            "{value:.*}",
            [4, 3, 2, 1, 0][[1.0, 10.0, 100.0, 1000.0].partition_point(|&power| power <= size)]
        ),
    }
}

/// "1 row", "2 rows".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A title, and beside it a text that is wrapped after its commas. An empty text shows nothing.
pub(super) fn field(f: &mut fmt::Formatter<'_>, title: &str, text: &str) -> fmt::Result {
    let text = printable(text);
    let mut used = TITLE;
    if text.is_empty() {
        return Ok(());
    }
    write!(f, "{title:TITLE$}")?;
    for (index, piece) in text.split(", ").enumerate() {
        if index > 0 && used + piece.width() + 3 > PAGE {
            write!(f, ",\n{:TITLE$}", "")?;
            used = TITLE;
        } else if index > 0 {
            f.write_str(", ")?;
        }
        f.write_str(piece)?;
        used += piece.width() + 2;
    }
    writeln!(f)
}

/// The text within this width, less its middle if need be: labels often differ only at one end.
pub(super) fn shortened(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text.into_owned();
    }
    let is_within = |part: &&str| part.width() <= (width - 1) / 2;
    let cuts = || text.char_indices().map(|(at, _)| text.split_at(at));
    let start = cuts().map(|parts| parts.0).take_while(is_within).last();
    let end = cuts().rev().map(|parts| parts.1).take_while(is_within).last();
    format!("{}…{}", start.unwrap_or_default(), end.unwrap_or_default())
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| printable(cell).width()).max().unwrap_or(0)
    };
    (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect()
}

/// Whether a [`table`] of these rows is no wider than a page.
pub(super) fn fits(rows: &[Vec<String>]) -> bool {
    widths(rows).iter().map(|width| width + 2).sum::<usize>() <= PAGE + 2
}

/// Rows of cells after an empty line, with the first column to the left and the rest to the right.
pub(super) fn table(
    f: &mut fmt::Formatter<'_>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> fmt::Result {
    let rows: Vec<Vec<String>> = rows
        .into_iter()
        .map(|row| row.iter().map(|cell| printable(cell).into_owned()).collect())
        .collect();
    let widths = widths(&rows);
    writeln!(f)?;
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") }
        });
        writeln!(f, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

/// A row of a table, from its first cell and the others.
pub(super) fn row(
    first: impl ToString,
    rest: impl IntoIterator<Item = impl ToString>,
) -> Vec<String> {
    [first.to_string()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}
