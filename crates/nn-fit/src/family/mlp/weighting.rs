//! Making some rows count for more than others: by a column, or so that each class counts alike.

use nn_core::{Real, Threads};
use nn_io::{Encoding, Table};
use nn_learn::Examples;

use super::design::Design;
use crate::{
    data::{Dataset, examples::examples},
    error::Error,
    role::Role,
};

/// How much each of these rows of the table counts, if they differ.
pub(super) fn row_weights(data: &Dataset<'_>, rows: &[u32], balance: bool) -> Option<Vec<f64>> {
    let column = data.column(Role::RowWeights);
    let mut weights: Vec<f64> =
        rows.iter().map(|&row| column.map_or(1.0, |column| column.number(row as usize))).collect();
    if let Some(classes) = data.target.classes().filter(|_| balance) {
        let mut totals = vec![f64::MIN_POSITIVE; classes];
        let class = |row: &u32| data.target.class(*row).unwrap_or(0);
        rows.iter().zip(&weights).for_each(|(row, weight)| totals[class(row)] += weight);
        rows.iter().zip(&mut weights).for_each(|(row, weight)| *weight /= totals[class(row)]);
    }
    (column.is_some() || balance).then_some(weights)
}

/// These rows of the table, or of a validation table, weighted as asked.
pub(super) fn weighted_examples<T: Real>(
    data: &Dataset<'_>,
    design: &Design,
    encoding: &Encoding,
    table: &Table,
    rows: &[u32],
    threads: &Threads,
) -> Result<Examples<'static, T>, Error> {
    let examples = examples(data, encoding, table, rows, design.outputs, threads)?;
    Ok(match std::ptr::eq(table, data.table).then(|| row_weights(data, rows, design.balance)) {
        Some(Some(weights)) => examples.weighted(&weights)?,
        None if design.balance => examples.balanced()?,
        _ => examples,
    })
}
