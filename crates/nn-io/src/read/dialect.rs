//! Choosing the delimiter.
//!
//! A general sniffer knows nothing of decimal commas, aligned spaces or single columns, which are
//! common in training data. So those are settled here, and it chooses among what is left.

use super::Reader;
use super::lines::Lines;
use super::records::{Record, TextRecords, take_sample, usual_width};
use crate::text::amount::read_amount;
use crate::text::number::read_number;
use crate::{Decimal, Problem, is_gap, limits};

/// The delimiter of the text that starts with `head`, or `None` for a single column.
pub(super) fn delimiter(head: &str, reader: &Reader) -> Result<Option<u8>, Problem> {
    if let Some(given) = reader.delimiter.or_else(|| declared(head)) {
        let usable =
            given.is_ascii() && !given.is_ascii_alphanumeric() && !"\"\r\n".contains(given);
        return if usable { Ok(Some(given as u8)) } else { Err(Problem::BadDelimiter(given)) };
    }
    // Otherwise a table that is too wide would pass for a single column.
    let first_line = head.split(['\n', '\r']).next().unwrap_or_default();
    for delimiter in *b"\t;,|" {
        limits::COLUMNS.check(memchr::memchr_iter(delimiter, first_line.as_bytes()).count())?;
    }
    let mut splits: Vec<Split> = b"\t;,| ".iter().filter_map(|&d| Split::by(d, head)).collect();

    // Words have spaces too, so spaces must do at least as well as commas to displace them.
    let by_commas = splits.iter().find(|split| split.delimiter == b',').map(Split::steadiness);
    let is_rival =
        |split: &&Split| split.delimiter != b' ' || Some(split.steadiness()) >= by_commas;
    let commas_are_decimal =
        splits.iter().filter(is_rival).any(|split| split.explains_commas(reader))
            || is_one_column_of_decimal_commas(head, reader);
    if commas_are_decimal {
        splits.retain(|split| split.delimiter != b',');
    }
    if let [tabs, spaces] = &splits[..]
        && (tabs.delimiter, spaces.delimiter) == (b'\t', b' ')
        && spaces.improves_on(tabs)
    {
        return Ok(Some(b' '));
    }
    if splits.iter().any(|split| split.delimiter != b' ') {
        splits.retain(|split| split.delimiter != b' ');
    }
    let merit = |split: &Split| (split.steadiness(), split.numbers() > 0);
    let best = splits.iter().map(merit).max();
    splits.retain(|split| Some(merit(split)) == best);

    let candidates: Vec<u8> = splits.iter().map(|split| split.delimiter).collect();
    let sniffed = (candidates.len() > 1).then(|| sniff(head)).flatten();
    Ok(sniffed.filter(|found| candidates.contains(found)).or(candidates.first().copied()))
}

fn sniff(head: &str) -> Option<u8> {
    let sample: String = head.split_inclusive('\n').take(30).collect();
    let sample = &sample[..sample.floor_char_boundary(1 << 14)];
    let mut sniffer = csv_nose::Sniffer::new();
    let found = sniffer.quote(csv_nose::Quote::Some(b'"')).sniff_bytes(sample.as_bytes());
    Some(found.ok()?.dialect.delimiter)
}

/// The delimiter in Excel's first line `sep=;`.
fn declared(head: &str) -> Option<char> {
    let mut rest = head.strip_prefix("sep=")?.chars();
    rest.next().filter(|_| matches!(rest.next(), Some('\r' | '\n')))
}

/// The first rows, split by one delimiter that most of them have.
struct Split {
    delimiter: u8,
    rows: Vec<Record>,
    width: usize,
}

impl Split {
    fn by(delimiter: u8, head: &str) -> Option<Self> {
        let is_there = |delimiter| memchr::memchr(delimiter, head.as_bytes()).is_some();
        if !(is_there(delimiter) || (delimiter == b' ' && is_there(b'\t'))) {
            return None;
        }
        let rows = first_rows(head, Some(delimiter));
        let split = Self { delimiter, width: usual_width(rows.iter()), rows };
        // Titles have no delimiter, and may outnumber the rows of a small table.
        let titles = split.rows.iter().take_while(|row| row.len() == 1).count();
        let titles = if split.rows.len() - titles >= 2 { titles } else { 0 };
        let body = &split.rows[titles..];
        let divided = body.iter().filter(|row| row.len() > 1).count();
        let is_common = divided > 0 && divided * 2 >= body.len();
        (is_common && (delimiter != b' ' || split.is_aligned())).then_some(split)
    }

    /// Whether spaces separate cells, rather than the words of one cell or a tab's neighbours.
    fn is_aligned(&self) -> bool {
        let rows = self.rows.iter().filter(|row| row.len() > 1);
        let with_number = rows.clone().filter(|row| row.cells().any(is_number)).count();
        let is_even = self.width > 2
            && self.rows.len() > 2
            && self.rows.iter().all(|row| row.len() == self.width);
        let is_one_amount = self.rows.last().is_some_and(|row| read_amount(&row.shown()).is_some());
        (with_number * 2 >= rows.count() || is_even) && !is_one_amount
    }

    /// Whether tabs only help to align the columns, so that one tab is not one cell.
    fn improves_on(&self, tabs: &Self) -> bool {
        let is_finer = || self.numbers() >= 3 * tabs.numbers().max(1);
        self.steadiness() == 1000 && (tabs.steadiness() < 1000 || is_finer())
    }

    /// How many cells of the last row are numbers.
    fn numbers(&self) -> usize {
        self.rows.last().map_or(0, |row| row.cells().filter(|cell| is_number(cell)).count())
    }

    /// The rows in a thousand that have the usual width.
    fn steadiness(&self) -> usize {
        self.rows.iter().filter(|row| row.len() == self.width).count() * 1000 / self.rows.len()
    }

    /// Whether this delimiter is steady and leaves commas only inside numbers.
    fn explains_commas(&self, reader: &Reader) -> bool {
        // The first row may be a header with commas in its names.
        let body = self.rows.iter().filter(|row| row.len() == self.width);
        let cells = body.skip(usize::from(self.rows.len() > 2)).flat_map(Record::cells);
        let mut with_commas = cells.filter(|cell| cell.contains(',')).peekable();
        let given = reader.cells.decimal == Some(Decimal::Comma) && self.delimiter != b' ';
        self.delimiter != b','
            && self.steadiness() >= 500
            && (given || (with_commas.peek().is_some() && with_commas.all(is_number)))
    }
}

/// `1,5` on every line is two columns, unless something shows that there is only one: a header or
/// numbers without a comma, a fraction such as `,05`, or the user.
fn is_one_column_of_decimal_commas(head: &str, reader: &Reader) -> bool {
    let is_value = |row: &&Record| is_number(row.cell(0)) || is_gap(row.cell(0));
    let rows = first_rows(head, None);
    let body: Vec<&Record> = rows.iter().skip_while(|row| !is_value(row)).collect();
    let header = rows[..rows.len() - body.len()].last();
    let has_comma = |row: &Record| row.cell(0).contains(',');
    let has_leading_zero =
        |row: &&Record| row.cell(0).split_once(",0").is_some_and(|(_, rest)| !rest.is_empty());
    let shows_one = match header {
        // A title of several words says nothing about the columns below it.
        Some(header) => !has_comma(header) && header.cell(0).split(' ').count() <= 3,
        None => {
            body.iter().any(has_leading_zero)
                || body.iter().filter(|row| !has_comma(row)).count() > 1
        }
    };
    !body.is_empty()
        && body.iter().all(is_value)
        && (shows_one || reader.cells.decimal == Some(Decimal::Comma))
}

fn is_number(cell: &str) -> bool {
    read_number(cell).is_some() || read_amount(cell).is_some()
}

/// The first rows that are neither blank nor remarks, unless all are remarks.
fn first_rows(head: &str, delimiter: Option<u8>) -> Vec<Record> {
    let mut rows = Vec::new();
    // The head may end inside quotes; a real fault is reported when the rows are read.
    let _ = take_sample(&mut TextRecords::new(Lines::of(head), delimiter), &mut rows);
    rows.retain(|row| row.len() > 1 || !row.is_blank());
    if rows.iter().filter(|row| !row.is_remark()).count() > usize::from(rows.len() > 8) {
        rows.retain(|row| !row.is_remark());
    }
    rows
}
