//! The rows of totals that close a spreadsheet's table, and the subtotals inside it.

use std::ops::Range;

use super::threads;
use crate::cell::Cell;
use crate::table::Column;

/// Totals are looked for among so many last rows, since footnotes may follow them.
pub(super) const CLOSING_ROWS: usize = 32;
/// A sum or a mean of this many numbers, not counting zeros, is no accident.
const ENOUGH_TERMS: usize = 8;

const SUM_WORDS: [&str; 12] = [
    "total",
    "totals",
    "totale",
    "totaal",
    "subtotal",
    "sum",
    "summe",
    "zwischensumme",
    "gesamt",
    "gesamtergebnis",
    "ergebnis",
    "overall",
];
const MEAN_WORDS: [&str; 5] = ["mean", "average", "avg", "mittelwert", "durchschnitt"];

/// Rows that may follow a total or a mean, but prove nothing themselves.
const STATISTICS: [&str; 7] = ["std", "sd", "stdev", "median", "min", "max", "count"];

/// Follows a table chunk by chunk.
pub(super) struct Totals {
    /// Each column's numbers in the chunks so far, and those since the last row with a label.
    all: Vec<Terms>,
    group: Vec<Terms>,
    has_labels: bool,
    /// Of the labelled rows that follow a group: by how many the subtotals outnumber the others,
    /// how many terms they add up, and the line of the first.
    lead: isize,
    proof: usize,
    first_line: Option<usize>,
}

/// Some numbers of one column.
#[derive(Clone, Copy)]
struct Terms {
    sum: f64,
    count: usize,
    nonzero: usize,
    least: f64,
    most: f64,
}

/// A number that may be the total of some terms.
struct Claim {
    stated: f64,
    terms: Terms,
}

impl Totals {
    pub fn new(width: usize) -> Self {
        let none = vec![Terms::NONE; width];
        Self {
            all: none.clone(),
            group: none,
            has_labels: false,
            lead: 0,
            proof: 0,
            first_line: None,
        }
    }

    /// The first row of the totals that close the last chunk: only footnotes and other labelled
    /// rows may follow it.
    pub fn closing(&self, chunk: &[Column]) -> Option<usize> {
        let rows = chunk[0].len();
        let may_follow = |&row: &usize| {
            let is_summary = chunk.iter().any(|it| names_a_statistic(&it.spelling(row)));
            is_footnote(chunk, row) || has_label(chunk, row) || is_summary
        };
        let below = (0..rows).rev().take(CLOSING_ROWS - 1).take_while(may_follow).count();
        let mut candidates =
            (rows.saturating_sub(below + 1)..rows).filter(|&row| !is_footnote(chunk, row));
        candidates.find(|&row| self.is_total(chunk, row))
    }

    fn is_total(&self, chunk: &[Column], row: usize) -> bool {
        // Nearly every table ends in an ordinary row, which is told without adding up its columns.
        let is_record = |column: &Column| {
            let stated = column.number(row).abs();
            stated > 0.0 && !(0..row).any(|above| column.number(above).abs() >= stated)
        };
        if !has_label(chunk, row) && (chunk.len() == 1 || !chunk.iter().any(is_record)) {
            return false;
        }
        let claims = claims(chunk, row, &added(&self.all, chunk, 0..row));
        let is_first_label = !self.has_labels && labelled_rows(chunk).first() == Some(&row);
        let says = |test: fn(&str) -> bool| {
            is_first_label && chunk.iter().any(|it| test(&it.spelling(row)))
        };
        let has_sums = most(&claims, Claim::is_near_sum)
            || claims.iter().any(|claim| claim.is_near_sum() && claim.is_beyond());
        // In any even series from zero, the third step is the sum of the first two.
        let is_past_chance = claims.iter().any(|claim| claim.terms.nonzero > 2);
        (says(names_a_sum) && has_sums)
            || (says(names_a_mean) && most(&claims, Claim::is_mean))
            || (is_past_chance && proof_of_sums(&claims) >= ENOUGH_TERMS)
    }

    /// Counts in a chunk without its closing totals, and gives the line of the first subtotal once
    /// most labelled rows have proved to be the sums of the rows since the last.
    pub fn add(&mut self, chunk: &[Column], is_last: bool) -> Option<usize> {
        let mut start = 0;
        for row in labelled_rows(chunk) {
            let claims = claims(chunk, row, &added(&self.group, chunk, start..row));
            let proof = proof_of_sums(&claims);
            (start, self.has_labels) = (row + 1, true);
            self.group.fill(Terms::NONE);
            if proof > 0 {
                (self.lead, self.proof) = (self.lead + 1, self.proof + proof);
                self.first_line.get_or_insert(chunk[0].origin.line(row));
            } else if claims.iter().any(|claim| claim.terms.count > 1) {
                self.lead -= 1;
            }
            if self.lead > 0 && self.proof >= ENOUGH_TERMS {
                return self.first_line;
            }
        }
        if !is_last {
            let rows = chunk[0].len();
            self.all = added(&self.all, chunk, 0..rows);
            self.group = if self.has_labels {
                added(&self.group, chunk, start..rows)
            } else {
                self.all.clone()
            };
        }
        None
    }
}

/// Whether the first row of a whole table is labelled as a total, and is that of all the others.
pub(super) fn opens_with_total(table: &[Column]) -> bool {
    table.iter().any(|column| names_a_sum(&column.spelling(0))) && {
        let below = added(&vec![Terms::NONE; table.len()], table, 1..table[0].len());
        most(&claims(table, 0, &below), |claim| claim.is_near_sum() && claim.is_beyond())
    }
}

fn added(terms: &[Terms], chunk: &[Column], rows: Range<usize>) -> Vec<Terms> {
    let mut terms = terms.to_vec();
    threads::for_each(&mut terms, rows.len() * chunk.len() >= threads::LARGE, |at, terms| {
        *terms = chunk[at].numbers_in(rows.clone()).fold(*terms, Terms::with);
    });
    terms
}

/// The numbers in `row`. One that repeats a constant column speaks neither for a total nor against.
fn claims(chunk: &[Column], row: usize, terms: &[Terms]) -> Vec<Claim> {
    let claims =
        chunk.iter().zip(terms).map(|(column, &terms)| Claim { stated: column.number(row), terms });
    claims
        .filter(|it| {
            !it.stated.is_nan() && (it.terms.least, it.terms.most) != (it.stated, it.stated)
        })
        .collect()
}

fn most(claims: &[Claim], holds: impl Fn(&Claim) -> bool) -> bool {
    claims.iter().filter(|claim| holds(claim)).count() * 2 > claims.len()
}

/// If most of the claims are exact sums, the number of terms in those that exceed all their terms.
fn proof_of_sums(claims: &[Claim]) -> usize {
    let proofs = claims.iter().filter(|claim| claim.is_exact_sum() && claim.is_beyond());
    if most(claims, Claim::is_exact_sum) {
        proofs.map(|claim| claim.terms.nonzero).sum()
    } else {
        0
    }
}

impl Terms {
    const NONE: Self = Self { sum: 0.0, count: 0, nonzero: 0, least: f64::MAX, most: f64::MIN };

    #[inline]
    fn with(self, value: f64) -> Self {
        if value.is_nan() {
            return self;
        }
        Self {
            sum: self.sum + value,
            count: self.count + 1,
            nonzero: self.nonzero + usize::from(value != 0.0),
            least: if value < self.least { value } else { self.least },
            most: if value > self.most { value } else { self.most },
        }
    }
}

impl Claim {
    /// Near enough for a row that says what it is, and whose terms may each have been rounded.
    fn is_near_sum(&self) -> bool {
        self.terms.count > 1 && (self.terms.sum - self.stated).abs() < 1e-2 * self.stated.abs()
    }

    fn is_exact_sum(&self) -> bool {
        let slack = if self.stated.fract() == 0.0 { 1e-9 } else { 1e-4 };
        self.terms.count > 1 && (self.terms.sum - self.stated).abs() < slack * self.stated.abs()
    }

    fn is_mean(&self) -> bool {
        let Terms { sum, count, least, most, .. } = self.terms;
        let slack = (0.01 * self.stated.abs()).min(0.02 * (most - least));
        count >= ENOUGH_TERMS && (sum / count as f64 - self.stated).abs() < slack
    }

    /// An ordinary row may happen to agree in one column, but hardly beyond all the other rows.
    fn is_beyond(&self) -> bool {
        !(self.terms.least..=self.terms.most).contains(&self.stated)
    }
}

pub(super) fn is_blank(chunk: &[Column], row: usize) -> bool {
    chunk.iter().all(|column| column.spelling(row).is_empty())
}

/// Whether a row is empty but for any words in its first cell.
pub(super) fn is_footnote(chunk: &[Column], row: usize) -> bool {
    matches!(chunk[0].cell(row), Cell::Word | Cell::Gap)
        && is_blank(&chunk[1..], row)
        && !has_label(chunk, row)
}

fn has_label(chunk: &[Column], row: usize) -> bool {
    chunk.iter().any(|column| column.cell(row) == Cell::Word && is_label(&column.spelling(row)))
}

fn labelled_rows(chunk: &[Column]) -> Vec<usize> {
    let labelled: Vec<Column> =
        chunk.iter().filter(|it| it.distinct_words().any(is_label)).cloned().collect();
    (0..labelled.first().map_or(0, Column::len)).filter(|&row| has_label(&labelled, row)).collect()
}

fn is_label(cell: &str) -> bool {
    names_a_sum(cell) || names_a_mean(cell)
}

/// `Total:`, `Grand total`, `Sum of sales` or `All`.
fn names_a_sum(cell: &str) -> bool {
    let is_sum_word = |word: &str| SUM_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
    cell.eq_ignore_ascii_case("all") || cell.split([' ', ':', '-']).any(is_sum_word)
}

/// `Mean:` or `Average of sales`, but not `Mean Bean Cafe`.
fn names_a_mean(cell: &str) -> bool {
    let start = cell.split_once(" of ").map_or(cell, |(start, _)| start).trim_end_matches(':');
    MEAN_WORDS.iter().any(|known| start.eq_ignore_ascii_case(known))
}

fn names_a_statistic(cell: &str) -> bool {
    STATISTICS.iter().any(|known| cell.trim_end_matches(':').eq_ignore_ascii_case(known))
}
