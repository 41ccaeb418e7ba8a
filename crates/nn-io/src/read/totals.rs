//! The rows of totals and means that close a spreadsheet's table, and the subtotals inside it.

use std::cell::LazyCell;
use std::ops::Range;

use foldhash::HashSet;

use super::records::Record;
use crate::parse_number;
use crate::table::cells::Cells;
use crate::table::meaning::Cell;

/// Such as a total, a mean and a grand total.
const MOST_ROWS: usize = 3;
/// The footnotes and empty rows that may follow totals.
const MOST_BELOW: usize = 20;
/// Keeps the memory constant, whatever a column of titles holds.
const MOST_LABELS: usize = 64;
/// Exact sums of this many numbers, not counting zeros, are no accident.
const ENOUGH_TERMS: f64 = 8.0;

/// What is known of each column in the chunks so far.
pub(super) struct Totals {
    numbers: Vec<Above>,
    /// Words such as `average` that are among each column's ordinary labels.
    labels: Vec<HashSet<String>>,
    rows: usize,
}

/// A column's numbers above some row.
#[derive(Clone, Copy)]
struct Above {
    sum: f64,
    count: f64,
    /// How many are not zero.
    terms: f64,
    least: f64,
    most: f64,
}

/// A number in a row that may be one of totals.
struct Claim {
    stated: f64,
    above: Above,
}

/// How much of a cell is a word for a total or mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    /// `Total général` and `North Total`, but also `Total Recall`.
    Part,
    /// `Total`, `Total 2024:` and `Sum of sales`.
    Whole,
}

impl Totals {
    pub fn new(width: usize) -> Self {
        Self { numbers: vec![Above::NONE; width], labels: vec![HashSet::default(); width], rows: 0 }
    }

    /// Counts in a chunk that is not the last.
    pub fn add(&mut self, chunk: &[Cells]) {
        self.rows += chunk[0].len();
        for ((above, labels), column) in self.numbers.iter_mut().zip(&mut self.labels).zip(chunk) {
            *above = above.with(column, 0..column.len());
            let room = MOST_LABELS.saturating_sub(labels.len());
            labels.extend(column.words().filter(|word| is_label(word)).take(room).map(Into::into));
        }
    }

    /// The totals and means that end the last chunk, but for any footnotes.
    pub fn closing(&self, chunk: &[Cells]) -> Option<Range<usize>> {
        let mut upward = (0..chunk[0].len()).rev().take(MOST_BELOW + 1);
        let end = upward.find(|&row| !is_footnote(chunk, row))? + 1;
        let endings = (end.saturating_sub(MOST_ROWS)..end).map(|start| start..end);
        endings.filter(|rows| self.rows + rows.start >= 2).find(|rows| self.are_totals(chunk, rows))
    }

    fn are_totals(&self, chunk: &[Cells], rows: &Range<usize>) -> bool {
        // Nearly every table ends in an ordinary row, which is told without adding up its columns.
        let above = self.numbers.iter().zip(chunk);
        let above: Vec<_> = above
            .map(|(above, column)| LazyCell::new(|| above.with(column, 0..rows.start)))
            .collect();
        rows.clone().all(|row| {
            let claims = || claims(chunk, row, above.iter().map(|above| **above));
            let unaided_terms = |(above, column): (&LazyCell<Above, _>, &Cells)| {
                let stated = column.cell(row).number();
                let values = || (0..rows.start).rev().map(|row| column.cell(row).number());
                let could_be = !stated.is_nan() && !values().any(|it| it / stated >= 1.0);
                // In 1, 1, 2, 4, 8… every number is the sum of those above.
                let doubles = || values().next().is_some_and(|it| (stated / it - 2.0).abs() < 0.01);
                if could_be && !doubles() {
                    Claim { stated, above: **above }.unaided_terms()
                } else {
                    0.0
                }
            };
            let is_named = self.new_label(chunk, row, rows.start).is_some_and(|label| {
                let claims = claims();
                match label {
                    Label::Whole => {
                        most(&claims, |claim| claim.is_near_sum() || claim.is_mean())
                            || claims.iter().any(|claim| claim.is_near_sum() && claim.is_beyond())
                    }
                    Label::Part => claims.len() > 1 && most(&claims, Claim::is_near_sum),
                }
            });
            is_named
                || (above.iter().zip(chunk).map(unaided_terms).sum::<f64>() >= ENOUGH_TERMS
                    && most(&claims(), Claim::is_sum))
        })
    }

    /// The plainest label in `row` that none of the first `rows` has.
    fn new_label(&self, chunk: &[Cells], row: usize, rows: usize) -> Option<Label> {
        let label = |(known, column): (&HashSet<String>, &Cells)| {
            let cell = column.spelling(row);
            Label::of(&cell).filter(|_| {
                !known.contains(&*cell) && (0..rows).all(|it| column.key(it) != column.key(row))
            })
        };
        self.labels.iter().zip(chunk).filter_map(label).max()
    }
}

/// The first row that adds others up and does not close the table.
pub(super) fn first_inside(chunk: &[Cells]) -> Option<usize> {
    opens_with_total(chunk).then_some(0).or_else(|| first_subtotal(chunk))
}

fn opens_with_total(chunk: &[Cells]) -> bool {
    let is_labelled = |column: &Cells| Label::of(&column.spelling(0)) == Some(Label::Whole);
    chunk[0].len() > 2 && chunk.iter().any(is_labelled) && {
        let below = chunk.iter().map(|column| Above::NONE.with(column, 1..column.len()));
        most(&claims(chunk, 0, below), |claim| claim.is_near_sum() && claim.is_beyond())
    }
}

/// The first subtotal, if most rows that are labelled so are the sums of the rows since the last.
fn first_subtotal(chunk: &[Cells]) -> Option<usize> {
    chunk.iter().filter(|column| column.words().any(is_label)).find_map(|column| {
        let (mut start, mut lead, mut terms, mut first) = (0, 0, 0.0, None);
        let is_labelled =
            |&row: &usize| column.cell(row) == Cell::Word && is_label(&column.spelling(row));
        for row in (0..column.len()).filter(is_labelled) {
            let group = std::mem::replace(&mut start, row + 1)..row;
            if group.len() < 2 {
                continue;
            }
            let above = chunk.iter().map(|column| Above::NONE.with(column, group.clone()));
            let claims = claims(chunk, row, above);
            let proofs = claims.iter().filter(|claim| claim.is_sum() && claim.is_beyond());
            let proved: f64 = proofs.map(|claim| claim.above.terms).sum();
            if proved > 0.0 && most(&claims, Claim::is_sum) {
                (lead, terms, first) = (lead + 1, terms + proved, first.or(Some(row)));
            } else {
                lead -= 1;
            }
        }
        first.filter(|_| lead > 0 && terms >= ENOUGH_TERMS)
    })
}

/// The numbers in `row`. One that repeats a constant column speaks neither for a total nor against.
fn claims(chunk: &[Cells], row: usize, above: impl Iterator<Item = Above>) -> Vec<Claim> {
    let claim = |(column, above): (&Cells, _)| Claim { stated: column.cell(row).number(), above };
    let tells = |Claim { stated, above }: &Claim| {
        !stated.is_nan() && (above.least, above.most) != (*stated, *stated)
    };
    chunk.iter().zip(above).map(claim).filter(tells).collect()
}

fn most(claims: &[Claim], holds: impl Fn(&Claim) -> bool) -> bool {
    claims.iter().filter(|claim| holds(claim)).count() * 2 > claims.len()
}

impl Above {
    const NONE: Self = Self { sum: 0.0, count: 0.0, terms: 0.0, least: f64::MAX, most: f64::MIN };

    /// Every number that a model is given passes here, so it works in lanes and has no branch.
    fn with(self, column: &Cells, rows: Range<usize>) -> Self {
        const LANES: usize = 4;
        const BLOCK: usize = 64 * LANES;
        let [mut sum, mut count, mut terms] = [[0.0; LANES]; 3];
        let (mut least, mut most) = ([self.least; LANES], [self.most; LANES]);
        for first in rows.clone().step_by(BLOCK) {
            let (mut block, length) = ([f64::NAN; BLOCK], BLOCK.min(rows.end - first));
            column.copy_numbers(first, &mut block[..length]);
            for values in block.chunks_exact(LANES).take(length.div_ceil(LANES)) {
                for (lane, &value) in values.iter().enumerate() {
                    sum[lane] += if value.is_nan() { 0.0 } else { value };
                    count[lane] += if value.is_nan() { 0.0 } else { 1.0 };
                    terms[lane] += if value.abs() > 0.0 { 1.0 } else { 0.0 };
                    least[lane] = if value < least[lane] { value } else { least[lane] };
                    most[lane] = if value > most[lane] { value } else { most[lane] };
                }
            }
        }
        Self {
            sum: self.sum + sum.iter().sum::<f64>(),
            count: self.count + count.iter().sum::<f64>(),
            terms: self.terms + terms.iter().sum::<f64>(),
            least: least.into_iter().fold(f64::MAX, f64::min),
            most: most.into_iter().fold(f64::MIN, f64::max),
        }
    }
}

impl Claim {
    /// Near enough for a row that says what it is.
    fn is_near_sum(&self) -> bool {
        (self.above.sum - self.stated).abs() < 2e-3 * self.stated.abs()
    }

    /// Whether it is the sum to its last digit. Fractions may each have been rounded for show.
    fn is_sum(&self) -> bool {
        let digit = self.last_digit();
        let rounding = if digit < 1.0 { self.above.terms.sqrt() } else { 0.5 };
        let slack = (rounding * digit).max(1e-12 * self.stated.abs());
        self.is_near_sum() && (self.above.sum - self.stated).abs() <= slack
    }

    fn is_mean(&self) -> bool {
        let Above { sum, count, least, most, .. } = self.above;
        (sum / count - self.stated).abs() < (0.01 * self.stated.abs()).min(0.02 * (most - least))
    }

    /// An ordinary row may happen to agree in one column, but hardly beyond all the other rows.
    fn is_beyond(&self) -> bool {
        !(self.above.least..=self.above.most).contains(&self.stated)
    }

    /// How many terms prove it a sum with no label to help. Few or small counts add up by chance.
    fn unaided_terms(&self) -> f64 {
        let is_telling = self.above.terms >= 4.0 && self.stated.abs() >= 20.0 * self.last_digit();
        if is_telling && self.is_beyond() && self.is_sum() { self.above.terms } else { 0.0 }
    }

    /// The place of its last digit: 1 for a whole number, and 0.01 for 2.75.
    fn last_digit(&self) -> f64 {
        let fits = |place: &f64| {
            let digits = self.stated / place;
            (digits - digits.round()).abs() <= 1e-14 * digits.abs()
        };
        (0..20).map(|decimals| 0.1f64.powi(decimals)).find(fits).unwrap_or(0.0)
    }
}

/// Whether `row` and the `next` record could both be of the closing lines, which one chunk must hold.
pub(super) fn could_close(chunk: &[Cells], row: usize, next: &Record) -> bool {
    is_footnote(chunk, row)
        || chunk.iter().any(|column| is_label(&column.spelling(row)))
        || next.cells().any(is_label)
        || (next.used() <= 1 && parse_number(next.cell(0)).is_none())
}

/// The number of rows of data above totals that start at `row`.
pub(super) fn rows_above(chunk: &[Cells], row: usize) -> usize {
    (0..row).rfind(|&row| !is_blank(chunk, row)).map_or(0, |last| last + 1)
}

fn is_blank(chunk: &[Cells], row: usize) -> bool {
    chunk.iter().all(|column| column.spelling(row).is_empty())
}

/// Whether a row is empty but for any words in its first cell.
fn is_footnote(chunk: &[Cells], row: usize) -> bool {
    matches!(chunk[0].cell(row), Cell::Word | Cell::Gap) && is_blank(&chunk[1..], row)
}

fn is_label(cell: &str) -> bool {
    Label::of(cell).is_some()
}

impl Label {
    fn of(cell: &str) -> Option<Self> {
        const WORDS: [&str; 19] = [
            "total",
            "totals",
            "totale",
            "totaal",
            "grand total",
            "subtotal",
            "overall",
            "all",
            "sum",
            "summe",
            "zwischensumme",
            "gesamt",
            "gesamtergebnis",
            "ergebnis",
            "mean",
            "average",
            "avg",
            "mittelwert",
            "durchschnitt",
        ];
        let cell = cell.trim_matches(|c: char| !c.is_alphanumeric());
        let label = |word: &&str| {
            let (start, rest) = cell.split_at_checked(word.len()).unwrap_or_default();
            if start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric) {
                // `All of Me` is a title.
                let is_of = rest.starts_with(" of ") && *word != "all";
                let is_whole = is_of || !rest.contains(char::is_alphabetic);
                return Some(if is_whole { Self::Whole } else { Self::Part });
            }
            let (rest, end) = cell.split_at_checked(cell.len().checked_sub(word.len())?)?;
            (end.eq_ignore_ascii_case(word) && rest.ends_with([' ', '-'])).then_some(Self::Part)
        };
        WORDS.iter().filter_map(label).max()
    }
}
