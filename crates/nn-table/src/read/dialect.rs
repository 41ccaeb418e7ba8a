//! Choosing the delimiter: the one that splits the most of the first rows evenly, and of several,
//! the one that gives the most numbers.

use super::options::Options;
use super::records::{HEAD_ROWS, Record, Records, usual_width};
use super::split::{Split, Splitter, Syntax};
use crate::cell::date::is_date;
use crate::cell::numeral::read_numeral;
use crate::cell::{Decimal, Source, is_gap};
use crate::error::Problem;
use crate::limits;
use crate::table::names::NameIndex;

/// Spaces are judged apart, since words have them too.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// The delimiter of the text that starts with `head`, or `None` for a single column.
pub(super) fn delimiter(head: &str, options: &Options) -> Result<Option<u8>, Problem> {
    if let Some(given) = options.delimiter.or_else(|| declared(head)) {
        return usable(given).map(Some).ok_or(Problem::BadDelimiter(given));
    }
    // Otherwise a table that is too wide would pass for a single column.
    let first_line = head.lines().next().unwrap_or_default();
    for delimiter in DELIMITERS {
        limits::COLUMNS.check(memchr::memchr_iter(delimiter, first_line.as_bytes()).count())?;
    }
    let head = first_lines(head);
    let tried = |delimiter: u8| {
        let is_there =
            head.contains(char::from(delimiter)) || (delimiter == b' ' && head.contains('\t'));
        is_there.then(|| Trial::of(head, Some(delimiter))).filter(Trial::splits_most_rows)
    };
    let mut signs: Vec<Trial> = DELIMITERS.into_iter().filter_map(tried).collect();
    signs.sort_by_key(Trial::merit);
    let best = signs.pop();
    let rival = signs.pop().filter(|rival| Some(rival.merit()) == best.as_ref().map(Trial::merit));
    let best = match (tried(b' ').filter(Trial::is_aligned), best) {
        (Some(spaces), Some(sign)) if !spaces.displaces(&sign) => Some(sign),
        (spaces, sign) => spaces.or(sign),
    };
    let best = best.filter(|best| best.is_open || !is_one_column(head, best, options));
    let as_before = options.expected.as_ref().and_then(|expected| {
        let trial = Trial::of(head, expected.delimiter.and_then(usable));
        trial.fits(expected, best.as_ref()).then_some(trial)
    });
    let sign = |trial: &Trial| trial.delimiter.filter(|&it| it != b' ').map(char::from);
    match (rival.as_ref().and_then(sign), best.as_ref().and_then(sign)) {
        (Some(one), Some(other)) if as_before.is_none() => {
            Err(Problem::AmbiguousDelimiter(one, other))
        }
        _ => Ok(as_before.or(best).and_then(|trial| trial.delimiter)),
    }
}

fn usable(delimiter: char) -> Option<u8> {
    let is_sign = !delimiter.is_ascii_alphanumeric() && !"\"\r\n".contains(delimiter);
    (delimiter.is_ascii() && is_sign).then_some(delimiter as u8)
}

/// The delimiter in Excel's first line `sep=;`.
fn declared(head: &str) -> Option<char> {
    let mut rest = head.strip_prefix("sep=")?.chars();
    rest.next().filter(|_| rest.next() == Some('\n'))
}

/// The start of `head`, as far as its first rows that are no comments.
fn first_lines(head: &str) -> &str {
    let mut rows = 0;
    let lines = head.split_inclusive('\n').take_while(|line| {
        rows += usize::from(!line.starts_with(['#', '%', '\n']));
        rows <= HEAD_ROWS
    });
    &head[..lines.map(str::len).sum()]
}

/// The first rows, split by one delimiter.
struct Trial {
    delimiter: Option<u8>,
    records: Records,
    /// Whether they end within a quoted cell.
    is_open: bool,
    /// The usual number of cells, and the rows that have it.
    width: usize,
    even_rows: usize,
    /// The cells in a thousand of the last such rows that are numbers.
    numbers: usize,
}

impl Trial {
    fn of(head: &str, delimiter: Option<u8>) -> Self {
        // The first lines may end within a cell; the rows before it are enough to judge by.
        let has_rows = |it: &Split| it.open.is_none() || it.records.iter().any(|row| row.len() > 1);
        let split = |syntax| Splitter::new(syntax).split(head, 1).ok().filter(has_rows);
        // A fault in the quotes is reported when the rows are read, and must not hide the delimiter.
        let syntax = Syntax::csv(delimiter);
        let Split { records, open } =
            split(syntax).or_else(|| split(Syntax { quote: 0xfe, ..syntax })).unwrap_or_default();
        let is_open = open.is_some();
        let mut trial = Self { delimiter, records, is_open, width: 0, even_rows: 0, numbers: 0 };
        let rows = trial.rows();
        let width = usual_width(rows.iter().copied());
        let even: Vec<Record> = rows.into_iter().filter(|row| row.len() == width).collect();
        let last = &even[even.len().saturating_sub(8)..];
        let numbers =
            last.iter().flat_map(|row| row.cells()).filter(|cell| is_number(cell)).count();
        (trial.width, trial.even_rows, trial.numbers) =
            (width, even.len(), 1000 * numbers / (width * last.len()).max(1));
        trial
    }

    fn merit(&self) -> (usize, usize) {
        (self.even_rows, self.numbers)
    }

    /// The rows that are neither blank nor comments, unless hardly any others are left.
    fn rows(&self) -> Vec<Record<'_>> {
        let mut rows: Vec<Record> =
            self.records.iter().filter(|row| row.len() > 1 || !row.is_blank()).collect();
        if rows.iter().filter(|row| !row.starts_like_comment()).count()
            > usize::from(rows.len() > 8)
        {
            rows.retain(|row| !row.starts_like_comment());
        }
        rows
    }

    /// Titles have no delimiter, and may outnumber the rows of a small table.
    fn splits_most_rows(&self) -> bool {
        let rows = self.rows();
        let titles = rows.iter().take_while(|row| row.len() == 1).count();
        let body = &rows[if rows.len() - titles >= 2 { titles } else { 0 }..];
        self.width > 1 && body.iter().filter(|row| row.len() > 1).count() * 2 >= body.len()
    }

    /// Whether spaces separate cells, rather than the words of one.
    fn is_aligned(&self) -> bool {
        self.numbers > 0
            || (self.width > 2 && self.even_rows > 2 && self.even_rows == self.rows().len())
    }

    /// Whether spaces do better than a sign: where commas are decimal marks, or tabs only align.
    fn displaces(&self, sign: &Self) -> bool {
        let is_ragged = || {
            let mut body = sign.rows().into_iter().skip_while(|row| row.len() == 1);
            body.any(|row| row.len() != sign.width)
        };
        match sign.delimiter {
            Some(b',') => self.even_rows >= sign.even_rows && self.numbers > sign.numbers,
            Some(b'\t') => self.even_rows > sign.even_rows && is_ragged(),
            _ => false,
        }
    }

    /// Whether this, an earlier file's delimiter, gives that file's names. If it had none, it must
    /// give as many cells, and no fewer numbers than the `best` other.
    fn fits(&self, expected: &Source, best: Option<&Self>) -> bool {
        let names = NameIndex::new(&expected.columns);
        let has_names = |row: Record| {
            let found = row.cells().filter(|cell| names.by_name(cell).is_some()).count();
            found * 2 > row.len() && found >= expected.columns.len().min(2)
        };
        let has_shape = self.width == expected.columns.len()
            && best.is_none_or(|best| self.numbers >= best.numbers);
        if expected.had_header { self.records.iter().any(has_names) } else { has_shape }
    }
}

/// Whether each line is one value, which the `best` delimiter would cut in two. `12,5` on every
/// line is two columns, unless a header or a line without a comma, a fraction such as `,05`, or the
/// user says otherwise.
fn is_one_column(head: &str, best: &Trial, options: &Options) -> bool {
    let whole = Trial::of(head, None);
    let lines: Vec<&str> = whole.rows().into_iter().map(|row| row.cell(0)).collect();
    let is_value = |line: &&str| is_number(line) || is_gap(line) || is_date(line);
    let (titles, values) = lines.split_at(lines.iter().position(is_value).unwrap_or(lines.len()));
    let is_whole = |line: &str| !best.delimiter.is_some_and(|it| line.contains(char::from(it)));
    let has_leading_zero = |line: &&str| line.split_once(",0").is_some_and(|it| !it.1.is_empty());
    let is_shown = match titles.last() {
        // A title of several words says nothing about the columns below it.
        Some(header) => is_whole(header) && header.split(' ').count() <= 3,
        None => {
            values.iter().any(has_leading_zero)
                || values.iter().filter(|it| is_whole(it)).count() > 1
        }
    };
    let is_said = best.delimiter == Some(b',') && options.decimal == Some(Decimal::Comma);
    !values.is_empty()
        && values.iter().all(is_value)
        && (is_shown || is_said || !gives_numbers(best))
}

/// Whether every cell of a trial's last row is a number, so that the row may well be several.
fn gives_numbers(trial: &Trial) -> bool {
    trial.rows().last().is_some_and(|row| row.cells().all(is_number))
}

fn is_number(cell: &str) -> bool {
    read_numeral(cell).is_some()
}
