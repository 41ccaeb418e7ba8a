//! Finding the few cells, such as a stray 99999, that would squeeze the rest of their column into a point.

use crate::{Error, Note, encoding::summarize, job::Job};

/// The rows from which a column's bulk is estimated.
const SAMPLE: usize = 1000;
/// In fewer rows, no value is unusual.
const FEWEST: usize = 20;
/// At most one row in so many, at either end of a column, is wild.
const RARITY: usize = 50;
/// A wild value is further from all the others than this many times their range. A long tail has no such gap.
const GAP: f64 = 20.0;

/// Takes the rows with a wild input out of `rows`, with a note for each column that has any.
pub(crate) fn set_aside(job: &Job<'_>, rows: &mut Vec<u32>) -> Result<Vec<Note>, Error> {
    if rows.len() < FEWEST {
        return Ok(Vec::new());
    }
    let columns = job.table.columns();
    let numbers: Vec<usize> = (job.selection.inputs.iter())
        .filter(|(index, categories)| categories.is_none() && !columns[*index].is_pixels())
        .map(|input| input.0)
        .collect();
    let mut notes = Vec::new();
    for (&index, summary) in numbers.iter().zip(summarize(job.table, &numbers, rows)?) {
        let column = &columns[index];
        let sorted = |step: usize| {
            let values = rows.iter().step_by(step).map(|&row| column.number(row as usize));
            let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
            values.sort_unstable_by(f64::total_cmp);
            values
        };
        let (least, most) = summary.range();
        // A sample clears most columns, without the cost of sorting them.
        if bulk(&sorted(rows.len().div_ceil(SAMPLE)))
            .is_none_or(|(low, high)| most - least <= GAP * (high - low))
        {
            continue;
        }
        let (low, high) = tame_range(&sorted(1));
        let is_wild = |row: &mut u32| {
            let value = column.number(*row as usize);
            value < low || value > high
        };
        let wild: Vec<u32> = rows.extract_if(.., is_wild).collect();
        notes.extend(wild.first().map(|&first| Note::Outliers {
            column: column.name().to_owned(),
            rows: wild.len(),
            line: job.table.line(first as usize),
            value: column.spelling(first as usize).into_owned(),
        }));
    }
    Ok(notes)
}

/// The range without the ends that may be wild. A column that is mostly one value has none: its
/// rare values are what it says.
fn bulk(sorted: &[f64]) -> Option<(f64, f64)> {
    let count = sorted.len();
    let end = count.div_ceil(RARITY);
    (count >= FEWEST && sorted[count / 4] < sorted[count - 1 - count / 4])
        .then(|| (sorted[end], sorted[count - 1 - end]))
}

/// The bulk, grown outward as far as the first wide gap on either side.
fn tame_range(sorted: &[f64]) -> (f64, f64) {
    let Some((mut low, mut high)) = bulk(sorted) else { return (f64::MIN, f64::MAX) };
    for &value in sorted.iter().chain(sorted.iter().rev()) {
        if (value - high).max(low - value) <= GAP * (high - low) {
            (low, high) = (low.min(value), high.max(value));
        }
    }
    (low, high)
}
