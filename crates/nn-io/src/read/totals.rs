//! The rows of totals and means that close a spreadsheet's table.

use std::ops::Range;

use foldhash::HashSet;

use crate::table::cells::Cells;

/// Such as a total, a mean and a grand total.
const MOST_ROWS: usize = 3;
/// Keeps the memory constant, whatever a column of titles holds.
const MOST_LABELS: usize = 64;

/// What is known of each column in the chunks so far.
#[derive(Clone)]
pub(super) struct Totals {
    columns: Vec<Above>,
    rows: usize,
}

#[derive(Clone)]
struct Above {
    sum: f64,
    count: f64,
    least: f64,
    most: f64,
    /// Words such as `average` that are among the column's ordinary labels.
    labels: HashSet<String>,
}

impl Totals {
    pub fn new(width: usize) -> Self {
        let none = Above {
            sum: 0.0,
            count: 0.0,
            least: f64::MAX,
            most: f64::MIN,
            labels: HashSet::default(),
        };
        Self { columns: vec![none; width], rows: 0 }
    }

    /// Counts in a chunk that is not the last.
    pub fn add(&mut self, chunk: &[Cells]) {
        self.add_numbers(chunk, chunk[0].len());
        for (above, column) in self.columns.iter_mut().zip(chunk) {
            let room = MOST_LABELS.saturating_sub(above.labels.len());
            above
                .labels
                .extend(column.words().filter(|word| is_label(word)).take(room).map(Into::into));
        }
    }

    fn add_numbers(&mut self, chunk: &[Cells], rows: usize) {
        self.rows += rows;
        for (above, column) in self.columns.iter_mut().zip(chunk) {
            let values = (0..rows).map(|row| column.cell(row).number());
            for value in values.filter(|value| !value.is_nan()) {
                (above.sum, above.count) = (above.sum + value, above.count + 1.0);
                (above.least, above.most) = (above.least.min(value), above.most.max(value));
            }
        }
    }

    /// The rows that end the last chunk, if they are labelled as totals or means and really are.
    pub fn closing(&self, chunk: &[Cells]) -> Option<Range<usize>> {
        let end = chunk[0].len();
        let labelled = (0..end).rev().take(MOST_ROWS).take_while(|&row| has_label(chunk, row));
        labelled.map(|start| start..end).filter(|rows| self.are_totals(chunk, rows)).last()
    }

    fn are_totals(&self, chunk: &[Cells], rows: &Range<usize>) -> bool {
        let mut totals = self.clone();
        totals.add_numbers(chunk, rows.start);
        let columns = || totals.columns.iter().zip(chunk);
        let is_total = |row: usize| {
            let is_named = |(above, column): (&Above, &Cells)| {
                let label = column.spelling(row);
                is_label(&label)
                    && !above.labels.contains(&*label)
                    && (0..rows.start).all(|other| column.key(other) != column.key(row))
            };
            let stated = columns().map(|(above, column)| (above, column.cell(row).number()));
            let stated: Vec<(&Above, f64)> = stated.filter(|(_, value)| !value.is_nan()).collect();
            // An ordinary row may happen to agree in one column, but not beyond all the other rows.
            let is_proof = |&(above, value): &(&Above, f64)| {
                above.has_sum(value) && !(above.least..=above.most).contains(&value)
            };
            let agrees =
                |&&(above, value): &&(&Above, f64)| above.has_sum(value) || above.has_mean(value);
            let most_agree = stated.iter().filter(agrees).count() * 2 >= stated.len().max(1);
            columns().any(is_named) && (most_agree || stated.iter().any(is_proof))
        };
        totals.rows >= 2 && rows.clone().all(is_total)
    }
}

impl Above {
    fn has_sum(&self, stated: f64) -> bool {
        (self.sum - stated).abs() < 2e-3 * stated.abs()
    }

    fn has_mean(&self, stated: f64) -> bool {
        let rounding = (0.01 * stated.abs()).min(0.02 * (self.most - self.least));
        (self.sum / self.count - stated).abs() < rounding
    }
}

/// Whether a row could be one of totals, or the space above them. A chunk goes on past such a row.
pub(super) fn could_close(chunk: &[Cells], row: usize) -> bool {
    is_blank(chunk, row) || has_label(chunk, row)
}

/// The number of rows of data above totals that start at `row`.
pub(super) fn rows_above(chunk: &[Cells], row: usize) -> usize {
    (0..row).rfind(|&row| !is_blank(chunk, row)).map_or(0, |last| last + 1)
}

fn is_blank(chunk: &[Cells], row: usize) -> bool {
    chunk.iter().all(|column| column.spelling(row).is_empty())
}

fn has_label(chunk: &[Cells], row: usize) -> bool {
    chunk.iter().any(|column| is_label(&column.spelling(row)))
}

/// Whether it starts with a word for a total or mean, as `Total:` and `Sum of sales` do.
fn is_label(cell: &str) -> bool {
    const WORDS: [&str; 14] = [
        "total",
        "totals",
        "totale",
        "totaal",
        "grand total",
        "overall",
        "all",
        "sum",
        "summe",
        "gesamt",
        "mean",
        "average",
        "avg",
        "mittelwert",
    ];
    WORDS.iter().any(|word| {
        cell.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric)
        })
    })
}
