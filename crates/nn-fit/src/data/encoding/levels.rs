//! Finding the two values that the cells of patterns take.

use std::{cmp::Reverse, collections::BTreeMap};

use nn_io::Table;

use crate::{data::rows::summarize, error::Error};

/// The lower and the higher value in these columns.
pub(super) fn find(table: &Table, columns: &[usize], rows: &[u32]) -> Result<(f64, f64), Error> {
    let ranges = summarize(table, columns, rows)?
        .into_iter()
        .filter(|column| column.count() > 0)
        .map(|column| column.range());
    let (mut low, mut high) =
        ranges.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or((0.0, 1.0));
    if table.image_shape().is_none() {
        // A stray value must be the one that is named, so the levels are the two commonest.
        let mut counts = BTreeMap::new();
        let cells = columns.iter().flat_map(|&column| {
            rows.iter().map(move |&row| table.columns()[column].number(row as usize))
        });
        cells
            .filter(|cell| !cell.is_nan())
            .take(10_000)
            .for_each(|cell| *counts.entry((cell + 0.0).to_bits()).or_insert(0usize) += 1);
        let mut commonest: Vec<_> =
            counts.into_iter().map(|(bits, count)| (Reverse(count), bits)).collect();
        commonest.sort();
        if let [(_, first), (_, second), ..] = commonest[..] {
            let (first, second) = (f64::from_bits(first), f64::from_bits(second));
            (low, high) = (first.min(second), first.max(second));
        }
    }
    if low == high {
        (low, high) = if high > 0.0 { (0.0, high) } else { (low, 1.0) };
    }
    Ok((low, high))
}
