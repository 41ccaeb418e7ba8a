//! What some rows of a column hold.

use std::collections::HashMap;

use nn_core::{Scale, metrics::Summary};
use nn_io::{Categories, Column, MAX_CATEGORIES, Table, Vocabulary};

use crate::{error::Error, options::Scaling};

pub(crate) fn all_rows(table: &Table) -> Vec<u32> {
    (0..table.rows() as u32).collect()
}

/// Visits these rows of these numeric columns.
fn for_each_row(
    table: &Table,
    columns: &[usize],
    rows: &[u32],
    mut visit: impl FnMut(&[f64]),
) -> Result<(), Error> {
    columns.iter().try_for_each(|&column| table.columns()[column].require_numbers())?;
    // So many rows at once stay in the cache.
    let block = (16_384 / columns.len().max(1)).clamp(8, 1024);
    let mut values = vec![0.0; block * columns.len()];
    for rows in rows.chunks(block).filter(|_| !columns.is_empty()) {
        table.gather(columns, rows, &mut values);
        values.chunks_exact(columns.len()).take(rows.len()).for_each(&mut visit);
    }
    Ok(())
}

/// The summary of each of these numeric columns, over these rows.
pub(super) fn summarize(
    table: &Table,
    columns: &[usize],
    rows: &[u32],
) -> Result<Vec<Summary>, Error> {
    let mut summaries = vec![Summary::default(); columns.len()];
    for_each_row(table, columns, rows, |row| {
        summaries.iter_mut().zip(row).for_each(|(summary, &value)| summary.add(value));
    })?;
    Ok(summaries)
}

/// Whether a difference is more than the rounding of numbers of this size.
pub(super) fn is_signal(difference: f64, size: f64) -> bool {
    difference >= f64::MIN_POSITIVE && difference > 1e-14 * size.abs()
}

/// A column that varies only by rounding is just shifted, as a constant one is.
pub(super) fn scale_of(column: &Summary, scaling: Scaling) -> Scale {
    let (low, high) = column.range();
    match scaling {
        Scaling::Standard | Scaling::Range if column.count() > 0 && !is_signal(high - low, low) => {
            Scale { centre: low, spread: 1.0 }
        }
        Scaling::Standard => Scale::standard(column),
        Scaling::Range => Scale::range(column, 0.0, 1.0),
        Scaling::None => Scale::NONE,
    }
}

/// The labels of a column that these rows have, and how often.
pub(super) fn labels_in(
    column: &Column,
    categories: &Categories,
    rows: &[u32],
) -> Result<(Vocabulary, Vec<usize>), Error> {
    let mut counts = vec![0; categories.labels.len()];
    rows.iter()
        .map(|&row| categories.codes[row as usize])
        .filter(|&code| code != Categories::GAP)
        .for_each(|code| counts[code as usize] += 1);
    let (labels, counts): (Vec<&String>, Vec<usize>) =
        categories.labels.iter().zip(counts).filter(|&(_, count)| count > 0).unzip();
    if labels.len() > MAX_CATEGORIES {
        let column = column.name().to_owned();
        let found = labels.len();
        return Err(nn_io::Error::TooManyCategories { column, found, limit: MAX_CATEGORIES }.into());
    }
    Ok((Vocabulary::new(labels), counts))
}

/// How often each value occurs, unless there are more than `most`.
pub(crate) fn few_values(column: &Column, most: usize) -> Option<HashMap<u64, usize>> {
    let mut counts = HashMap::new();
    for value in (0..column.len()).map(|row| column.number(row)).filter(|value| !value.is_nan()) {
        *counts.entry((value + 0.0).to_bits()).or_insert(0) += 1;
        if counts.len() > most {
            return None;
        }
    }
    Some(counts)
}

pub(super) fn furthest_value(column: &Summary) -> f64 {
    let (low, high) = column.range();
    if column.mean() - low > high - column.mean() { low } else { high }
}

pub(super) fn too_large(table: &Table, column: &str, summary: &Summary) -> Error {
    let (column, found) = (column.to_owned(), furthest_value(summary));
    let error = Box::new(nn_io::Error::TooLarge { line: None, column, found });
    nn_io::Error::InFile { file: table.source().to_owned(), error }.into()
}
