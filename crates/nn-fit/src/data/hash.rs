//! Hashing rows, to find those that are the same. A collision would only take two more for the same.

use nn_core::{Random, Samples};
use nn_io::Table;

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
    let mut hashes = vec![0u64; table.rows()];
    let mut values = vec![0.0; 64 * numbers.len()];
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
