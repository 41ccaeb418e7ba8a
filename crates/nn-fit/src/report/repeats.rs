//! Noticing a validation or test table that repeats the training rows.

use std::collections::HashMap;

use nn_io::{Categories, Encoding, Table, Vocabulary};

use crate::{
    data::{
        Dataset,
        hash::{hash_rows, with_targets},
    },
    error::Error,
    note::Note,
    role::Role,
};

/// A smaller share of repeated rows hardly moves a score.
const LEAST_SHARE: f64 = 0.02;

/// The note on a table that has more of the training rows than fresh rows would have by chance.
pub(super) fn in_table(
    data: &Dataset<'_>,
    encoding: &Encoding,
    other: &Table,
) -> Result<Option<Note>, Error> {
    let mut counts: HashMap<u64, usize> = HashMap::new();
    data.groups().hashes.iter().for_each(|&hash| *counts.entry(hash).or_default() += 1);
    let rows =
        hashes(data, encoding, other)?.iter().filter(|hash| counts.contains_key(hash)).count();

    // A fresh row has a twin among the training rows about as often as one of those does.
    let twins: usize = counts.values().filter(|&&count| count > 1).sum();
    let chance = (twins + 1) as f64 / (data.table.rows() + 1) as f64;
    let expected = chance * other.rows() as f64;
    let most =
        expected + 3.0 * (expected * (1.0 - chance)).sqrt() + LEAST_SHARE * other.rows() as f64;
    Ok((rows as f64 > most).then(|| Note::RepeatsTrainingRows {
        table: other.source().to_owned(),
        rows,
        of: other.rows(),
    }))
}

/// Another table's rows, hashed as the dataset's own are.
fn hashes(data: &Dataset<'_>, encoding: &Encoding, other: &Table) -> Result<Vec<u64>, Error> {
    let mut inputs = Vec::new();
    for index in
        data.selection.with_role(Role::Number).chain(data.selection.with_role(Role::Category))
    {
        let column = &data.table.columns()[index];
        let at = other.find_name(column.name())?;
        let codes = (data.selection.roles[index] == Role::Category).then(|| {
            let known = Vocabulary::new(column.categories().labels);
            let found = other.columns()[at].categories();
            let code =
                |label: &String| known.position(label).unwrap_or(known.labels().len()) as u32;
            let by_code: Vec<u32> = found.labels.iter().map(code).collect();
            Vec::from_iter(
                found
                    .codes
                    .iter()
                    .map(|&code| *by_code.get(code as usize).unwrap_or(&Categories::GAP)),
            )
        });
        inputs.push((at, codes));
    }
    let inputs: Vec<_> = inputs.iter().map(|(at, codes)| (*at, codes.as_deref())).collect();
    Ok(with_targets(&hash_rows(other, &inputs), &encoding.actual(other)?))
}
