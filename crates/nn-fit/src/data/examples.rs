//! Encoded rows, as a rule takes them.

use nn_core::{Real, Samples, Threads};
use nn_io::{Classes, Encoding, Table, Targets};
use nn_learn::Examples;

use super::dataset::Dataset;
use crate::error::Error;

/// The network's inputs for these rows.
pub(crate) fn samples<T: Real>(
    encoding: &Encoding,
    table: &Table,
    rows: &[u32],
    threads: &Threads,
) -> Result<Samples<'static, T>, Error> {
    Ok(encoding.encode(table, rows, threads)?.0)
}

/// Visits the network's inputs for these rows in blocks, so that many labels take little memory.
pub(crate) fn for_each_block<T: Real>(
    encoding: &Encoding,
    table: &Table,
    rows: &[u32],
    threads: &Threads,
    mut visit: impl FnMut(&Samples<'_, T>) -> Result<(), Error>,
) -> Result<(), Error> {
    const BLOCK_INPUTS: usize = 1 << 20;
    let (coded, one_hot) =
        (encoding.encode_as_codes::<T>(table, rows, threads)?, encoding.one_hot());
    for coded in coded.values().chunks(BLOCK_INPUTS.div_ceil(one_hot.width()) * one_hot.columns()) {
        let mut inputs = Samples::zeros(coded.len() / one_hot.columns(), one_hot.width());
        one_hot.expand(inputs.values_mut(), coded);
        visit(&inputs)?;
    }
    Ok(())
}

/// Those of these rows, of the dataset's table or another, whose targets the network can give.
pub(crate) fn examples<T: Real>(
    data: &Dataset<'_>,
    encoding: &Encoding,
    table: &Table,
    rows: &[u32],
    outputs: usize,
    threads: &Threads,
) -> Result<Examples<'static, T>, Error> {
    let other = if std::ptr::eq(table, data.table) { None } else { Some(encoding.actual(table)?) };
    let actual = other.as_ref().unwrap_or(&data.target.actual);
    let limit = data.target.classes().map_or(f64::INFINITY, |classes| classes as f64);
    let rows: Vec<u32> = rows
        .iter()
        .copied()
        .filter(|&row| actual.row(row as usize).iter().all(|&value| value < limit))
        .collect();
    Error::at_least(1, rows.len(), "row with a target", "validation")?;
    Ok(Examples::coded(
        encoding.encode_as_codes(table, &rows, threads)?,
        encoding.one_hot(),
        desired(&encoding.targets, actual, &rows, outputs),
    )?)
}

/// What a network with so many outputs should give for these rows of [`Encoding::actual`] targets;
/// NaN where there is none.
pub(crate) fn desired<T: Real>(
    targets: &Targets,
    actual: &Samples<'_, f64>,
    rows: &[u32],
    outputs: usize,
) -> Samples<'static, T> {
    Samples::from_fn(rows.len(), outputs, |row, output| {
        let actual = actual.row(rows[row] as usize);
        T::of(match targets {
            Targets::Classes(Classes { labels, levels: (no, yes), .. })
                if actual[0] < labels.labels().len() as f64 =>
            {
                let class = if outputs == 1 { 1 } else { output };
                if actual[0] as usize == class { *yes } else { *no }
            }
            Targets::Numbers(quantities) => quantities[output].scale.apply(actual[output]),
            _ => f64::NAN,
        })
    })
}
