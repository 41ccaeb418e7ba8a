use nn_learn::{
    Hopfield, Storage, Threads,
    networks::{Dynamics, Reached},
};
use proptest::prelude::*;

use super::*;

fn patterns<T: Real>(count: usize, units: usize, seed: u64) -> Samples<'static, T> {
    let mut random = Random::new(seed);
    Samples::from_fn(count, units, |_, _| if random.chance(0.5) { T::ONE } else { -T::ONE })
}

fn flipped(patterns: &Samples<f32>, share: f64) -> Samples<'static, f32> {
    let mut random = Random::new(9);
    Samples::from_fn(patterns.rows(), patterns.columns(), |row, unit| {
        patterns.row(row)[unit] * if random.chance(share) { -1.0 } else { 1.0 }
    })
}

/// The share of recalls, in 1,000 units, that end with an overlap above `overlap`.
fn recalled(rule: Storage, count: usize, noise: f64, overlap: f32) -> f64 {
    let (stored, mut memory) = (patterns::<f32>(count, 1000, 0), Hopfield::new(1000).unwrap());
    rule.store(&mut memory, &stored).unwrap();
    let recalls = memory
        .recall_all(&flipped(&stored.slice(0..100), noise), Dynamics::default(), &Threads::all())
        .unwrap();
    recalls
        .iter()
        .zip(stored.iter())
        .filter(|(recall, pattern)| nn_math::vector::dot(&recall.state, pattern) > 1000.0 * overlap)
        .count() as f64
        / 100.0
}

#[test]
fn capacities_are_the_published_ones() {
    assert!(recalled(Storage::Hebb, 120, 0.0, 0.9) >= 0.9);
    assert!(recalled(Storage::Hebb, 200, 0.0, 0.9) <= 0.2);
    assert!(recalled(Storage::Storkey, 200, 0.0, 0.9) >= 0.9);
    assert_eq!(recalled(Storage::Projection, 500, 0.05, 0.999), 1.0);
}

#[test]
fn weights_follow_their_definitions_also_when_patterns_come_later() {
    let (stored, n) = (patterns::<f64>(5, 12, 1), 12);
    let matrix = stored.to_matrix();
    let mut storkey = nn_learn::nalgebra::DMatrix::<f64>::zeros(n, n);
    for xi in stored.iter() {
        let old = storkey.clone();
        let h = |i: usize, j: usize| {
            (0..n).filter(|&k| k != i && k != j).map(|k| old[(i, k)] * xi[k]).sum::<f64>()
        };
        storkey = old.map_with_location(|i, j, w| {
            w + (xi[i] * xi[j] - xi[i] * h(j, i) - h(i, j) * xi[j]) / n as f64
        });
    }
    let projection = matrix.clone().pseudo_inverse(1e-10).unwrap() * &matrix;
    for (rule, mut expected) in [
        (Storage::Hebb, matrix.transpose() * &matrix / 12.0),
        (Storage::Storkey, storkey),
        (Storage::Projection, projection),
    ] {
        let mut memory = Hopfield::new(n).unwrap();
        rule.store(&mut memory, stored.slice(0..2)).unwrap();
        rule.store(&mut memory, stored.slice(2..5)).unwrap();
        expected.fill_diagonal(0.0);
        assert_close(memory.weights().iter().copied(), expected.as_slice(), 1e-12);
        assert_eq!(memory.patterns(), &stored);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn asynchronous_recall_never_raises_the_energy(units in 2..40usize, seed: u64) {
        let root = noise::<f64>(units, units, seed).to_matrix();
        let mut weights = &root + root.transpose();
        weights.fill_diagonal(0.0);
        let thresholds = noise::<f64>(1, units, seed ^ 1);
        let energy = |state: &[f64]| {
            let s = nn_learn::nalgebra::DVector::from_column_slice(state);
            -0.5 * s.dot(&(&weights * &s)) + nn_math::vector::dot(state, thresholds.values())
        };
        let (memory, probe) = (Hopfield::from_weights(&weights, Some(thresholds.values())).unwrap(), patterns::<f64>(1, units, seed));
        let mut energies = vec![energy(probe.values())];
        let recall = memory.recall_with(probe.values(), Dynamics::Asynchronous { seed }, |state| energies.push(energy(state))).unwrap();
        prop_assert!(energies.is_sorted_by(|before, after| after < before));
        prop_assert_eq!((recall.reached, recall.flips + 1), (Reached::Spurious, energies.len()));
        assert_close([recall.energy, memory.energy(&recall.state).unwrap()], &[energies[recall.flips]; 2], 1e-9);
    }
}

#[test]
fn recall_says_what_it_reached() {
    let (stored, mut memory) = (patterns::<f32>(3, 200, 2), Hopfield::new(200).unwrap());
    assert_eq!(Storage::Hebb.store(&mut memory, &stored), Ok(vec![]));
    let reached = |cell: &dyn Fn(usize) -> f32| {
        memory.recall(&(0..200).map(cell).collect::<Vec<_>>()).unwrap().reached
    };
    assert_eq!(
        reached(&|unit| if unit < 60 { stored.row(1)[unit] } else { f32::NAN }),
        Reached::Stored(1)
    );
    assert_eq!(reached(&|unit| -stored.row(2)[unit]), Reached::Inverted(2));
    assert_eq!([Reached::Inverted(2), Reached::Cycle].map(Reached::pattern), [Some(2), None]);
    let (mut twins, mut pair) = (Hopfield::new(200).unwrap(), stored.slice(0..2).cast::<f32>());
    pair.values_mut().copy_within(..100, 200);
    Storage::Projection.store(&mut twins, &pair).unwrap();
    assert_eq!(twins.recall(pair.row(1)).unwrap().reached, Reached::Stored(1), "both begin alike");
    // The majority of three patterns is the classic spurious state.
    assert_eq!(
        reached(&|unit| stored.iter().map(|pattern| pattern[unit]).sum()),
        Reached::Spurious
    );

    let rivals = Hopfield::from_weights([[0.0, -1.0], [-1.0, 0.0]], None).unwrap();
    assert_eq!(
        rivals.recall_with(&[1.0, 1.0], Dynamics::Synchronous, |_| {}).unwrap().reached,
        Reached::Cycle
    );
    assert_eq!(rivals.recall(&[1.0, 1.0]).unwrap().reached, Reached::Spurious);
    let chase = Hopfield::from_weights([[0.0, 1.0], [-1.0, 0.0]], None).unwrap();
    assert_eq!(chase.recall(&[1.0, 1.0]).unwrap().reached, Reached::Cycle);
}

#[test]
fn patterns_that_are_alike_are_reported_under_hebb_and_held_by_default() {
    let one = patterns::<f32>(1, 100, 3);
    let alike = flipped(&Samples::from_rows([one.row(0); 8]).unwrap(), 0.1);
    assert!(!Storage::Hebb.store(&mut Hopfield::new(100).unwrap(), &alike).unwrap().is_empty());
    assert_eq!(Storage::default().store(&mut Hopfield::new(100).unwrap(), &alike), Ok(vec![]));
    assert!(Storage::default().store(&mut Hopfield::new(2).unwrap(), [[1.0, 0.0]]).is_err());
}
