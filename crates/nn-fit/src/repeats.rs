//! Finding rows that are the same. A collision of hashes would only take two more for the same.

use std::collections::HashMap;

use nn_core::{Random, Samples};
use nn_io::{Categories, Encoding, Table, Vocabulary};

use crate::{Error, Note, Role, job::Job};

/// A smaller share of repeated rows hardly moves a score.
const LEAST_SHARE: f64 = 0.02;

/// The note on a table that has more of the training rows than fresh rows would have by chance.
pub(crate) fn in_table(
    job: &Job<'_>,
    encoding: &Encoding,
    other: &Table,
) -> Result<Option<Note>, Error> {
    let mut counts: HashMap<u64, usize> = HashMap::new();
    job.bundles().hashes.iter().for_each(|&hash| *counts.entry(hash).or_default() += 1);
    let rows =
        hashes(job, encoding, other)?.iter().filter(|hash| counts.contains_key(hash)).count();

    // A fresh row has a twin among the training rows about as often as one of those does.
    let twins: usize = counts.values().filter(|&&count| count > 1).sum();
    let chance = (twins + 1) as f64 / (job.table.rows() + 1) as f64;
    let expected = chance * other.rows() as f64;
    let most =
        expected + 3.0 * (expected * (1.0 - chance)).sqrt() + LEAST_SHARE * other.rows() as f64;
    Ok((rows as f64 > most).then(|| Note::RepeatsTrainingRows {
        table: other.source().to_owned(),
        rows,
        of: other.rows(),
    }))
}

/// Another table's rows, hashed as the job's own are.
fn hashes(job: &Job<'_>, encoding: &Encoding, other: &Table) -> Result<Vec<u64>, Error> {
    let mut inputs = Vec::new();
    for index in job.columns(Role::Number).chain(job.columns(Role::Category)) {
        let column = &job.table.columns()[index];
        let at = other.find_name(column.name())?;
        let codes = (job.selection.roles[index] == Role::Category).then(|| {
            let (known, found) =
                (Vocabulary::new(column.categories().labels), other.columns()[at].categories());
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

/// Hashes of inputs, with each row's targets mixed in.
pub(crate) fn with_targets(hashes: &[u64], targets: &Samples<'_, f64>) -> Vec<u64> {
    let mix = |hash, target: &f64| Random::job_seed(hash, (target + 0.0).to_bits());
    hashes
        .iter()
        .zip(targets.iter())
        .map(|(&hash, targets)| targets.iter().fold(hash, mix))
        .collect()
}

/// A hash of each row of these columns, which are numbers unless they come with codes.
pub(crate) fn hash_rows(table: &Table, inputs: &[(usize, Option<&[u32]>)]) -> Vec<u64> {
    let mut random = Random::new(0);
    let keys: Vec<u64> = inputs.iter().map(|_| random.word()).collect();
    let mix = |bits: u64, key: u64| {
        let product = u128::from(bits ^ key) * u128::from(key | 1);
        product as u64 ^ (product >> 64) as u64
    };
    let numbers: Vec<usize> =
        inputs.iter().filter(|input| input.1.is_none()).map(|input| input.0).collect();
    let (mut hashes, mut values) = (vec![0u64; table.rows()], vec![0.0; 64 * numbers.len()]);
    for (block, hashes) in hashes.chunks_mut(64).enumerate().filter(|_| !numbers.is_empty()) {
        table.gather(
            &numbers,
            &(block as u32 * 64..).take(hashes.len()).collect::<Vec<_>>(),
            &mut values,
        );
        for (hash, row) in hashes.iter_mut().zip(values.chunks_exact(numbers.len())) {
            *hash = row.iter().zip(&keys).fold(0, |hash, (value, &key)| {
                hash.wrapping_add(mix((value + 0.0).to_bits(), key))
            });
        }
    }
    for (codes, &key) in inputs.iter().filter_map(|input| input.1).zip(&keys[numbers.len()..]) {
        hashes
            .iter_mut()
            .zip(codes)
            .for_each(|(hash, &code)| *hash = hash.wrapping_add(mix(code.into(), key)));
    }
    hashes
}
