//! Finding the few cells, such as a stray 99999, that would squeeze the rest of their column into a point.
//! Compression is no remedy: the cell is still far out, and spoils the scores of the fold that holds it out.

use std::collections::BTreeSet;

use super::{dataset::Dataset, rows::for_each_row, target::Target, usage::RowKind};
use crate::{error::Error, note::Note, options::Options};

/// The rows from which a column's bulk is estimated.
const SAMPLE: usize = 1000;
/// In fewer rows, no value is unusual.
const FEWEST: usize = 20;
/// At most one row in so many, at either end of a column, is wild.
const RARITY: usize = 50;
/// A wild value is further from all the others than this many times their range. A long tail has no such gap.
const GAP: f64 = 20.0;

/// Takes the rows with a wild input out of `rows`, with a note for each column that has any.
pub(crate) fn set_aside(
    data: &Dataset<'_>,
    options: &Options<'_>,
    rows: &mut Vec<u32>,
) -> Result<Vec<Note>, Error> {
    if options.scaling.is_some() || data.usage.rows != RowKind::Samples || rows.len() < FEWEST {
        return Ok(Vec::new());
    }
    let columns = data.table.columns();
    let (numbers, bulks): (Vec<usize>, Vec<(f64, f64)>) = (data.selection.inputs.iter())
        .filter(|input| input.categories.is_none() && !columns[input.index].is_pixels())
        .map(|input| input.index)
        .filter_map(|index| Some((index, bulk(|row| columns[index].number(row as usize), rows)?)))
        .unzip();
    let mut ends = vec![Vec::new(); numbers.len()];
    for_each_row(data.table, &numbers, rows, |row| {
        for ((ends, &bulk), &value) in ends.iter_mut().zip(&bulks).zip(row) {
            if is_outside(bulk, value) {
                ends.push(value);
            }
        }
    })?;

    let mut notes = Vec::new();
    for ((index, bulk), mut ends) in numbers.into_iter().zip(bulks).zip(ends) {
        ends.sort_unstable_by(f64::total_cmp);
        let column = &columns[index];
        let tame = tame_range(bulk, &ends);
        let count = ends.iter().filter(|&&value| is_outside(tame, value)).count();
        // More than the two ends can hold are a part of the column that the sample missed.
        if count == 0 || count > 2 * rows.len().div_ceil(RARITY) {
            continue;
        }
        let (wild, others): (Vec<u32>, Vec<u32>) =
            rows.iter().partition(|&&row| is_outside(tame, column.number(row as usize)));
        if mark_a_target(&data.target, &wild, &others) {
            continue;
        }
        *rows = others;
        notes.extend(wild.first().map(|&first| Note::Outliers {
            column: column.name().to_owned(),
            rows: wild.len(),
            line: data.table.line(first as usize),
            value: column.spelling(first as usize).into_owned(),
        }));
    }
    Ok(notes)
}

/// Whether these rows stand out in a target too, as large frauds do. Then their values are no slips.
fn mark_a_target(target: &Target, wild: &[u32], others: &[u32]) -> bool {
    if target.classes().is_some() {
        let count = |rows: &[u32], class| {
            rows.iter().filter(|&&row| target.class(row) == Some(class)).count()
        };
        let classes: BTreeSet<usize> = wild.iter().filter_map(|&row| target.class(row)).collect();
        // Slips fall on all classes alike, so they are at most a few in a hundred of each.
        return classes
            .into_iter()
            .any(|class| count(wild, class) > (count(others, class) / 20).max(1));
    }
    (0..target.actual.columns()).any(|column| {
        let value = |row: u32| target.actual.row(row as usize)[column];
        let unusual = |bulk| wild.iter().filter(|&&row| is_outside(bulk, value(row))).count();
        bulk(value, others).is_some_and(|bulk| unusual(bulk) > (wild.len() / 2).max(1))
    })
}

fn is_outside((low, high): (f64, f64), value: f64) -> bool {
    value < low || value > high
}

/// The range without the ends that may be wild. A column that is mostly one value has none: its
/// rare values are what it says.
fn bulk(value: impl Fn(u32) -> f64, rows: &[u32]) -> Option<(f64, f64)> {
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE));
    let mut sorted: Vec<f64> =
        sample.map(|&row| value(row)).filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let count = sorted.len();
    let end = count.div_ceil(RARITY);
    (count >= FEWEST && sorted[count / 4] < sorted[count - 1 - count / 4])
        .then(|| (sorted[end], sorted[count - 1 - end]))
}

/// The bulk, grown outward as far as the first wide gap on either side.
fn tame_range((mut low, mut high): (f64, f64), sorted_ends: &[f64]) -> (f64, f64) {
    for &value in sorted_ends.iter().chain(sorted_ends.iter().rev()) {
        if (value - high).max(low - value) <= GAP * (high - low) {
            (low, high) = (low.min(value), high.max(value));
        }
    }
    (low, high)
}
