//! Every rule against mathematics, papers and peers.

mod backprop;
mod coded;
mod delta;
mod elman;
mod hebb;
mod hopfield;
mod kohonen;
mod runs;
mod stronger;

use nn_learn::{Activation, Examples, Feedforward, Network, Random, Real, Samples};
use proptest::test_runner::{Config, RngSeed};

/// `cargo xtask prop` overrides both through the environment.
fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), ..Config::with_cases(cases) }
}

/// Numbers from `fixtures/generate.py`.
fn peer(case: &str, name: &str) -> Vec<f64> {
    let cases: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/peers.json")).unwrap();
    serde_json::from_value(cases[case][name].clone()).unwrap()
}

fn peer_rows(case: &str, name: &str, columns: usize) -> Samples<'static, f64> {
    Samples::new(peer(case, name), columns).unwrap()
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64], tolerance: f64) {
    let found: Vec<f64> = found.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance,
            "at {index}: found {found}, expected {expected}"
        );
    }
}

/// Central differences of `loss` by each parameter, which must not all be zero.
fn finite_differences<N: Network<f64>>(network: &N, loss: impl Fn(&N) -> f64) -> Vec<f64> {
    let shifted = |at: usize, by: f64| {
        let mut network = network.clone();
        network
            .parameters_mut()
            .update(|index, value| if index == at { value + by } else { value });
        loss(&network)
    };
    let slopes: Vec<f64> = (0..network.parameters().count())
        .map(|at| (shifted(at, 1e-7) - shifted(at, -1e-7)) / 2e-7)
        .collect();
    assert!(slopes.iter().any(|slope| slope.abs() > 1e-6));
    slopes
}

fn noise<T: Real>(rows: usize, columns: usize, seed: u64) -> Samples<'static, T> {
    let mut random = Random::new(seed);
    Samples::from_fn(rows, columns, |_, _| T::of(random.normal()))
}

/// Rows whose class is the largest of their first `classes` columns.
fn classes<T: Real>(
    rows: usize,
    columns: usize,
    classes: usize,
    seed: u64,
) -> Examples<'static, T> {
    let inputs = noise::<T>(rows, columns, seed);
    let labels: Vec<usize> =
        inputs.iter().map(|row| nn_math::vector::argmax(&row[..classes])).collect();
    Examples::classes(inputs, &labels, classes).unwrap()
}

fn gate(outputs: [f64; 4]) -> Examples<'static, f64> {
    Examples::new([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], outputs.map(|output| [output]))
        .unwrap()
}

const XOR: [f64; 4] = [0.0, 1.0, 1.0, 0.0];

fn network<T: Real>(
    sizes: &[usize],
    hidden: Activation,
    output: Activation,
    seed: u64,
) -> Feedforward<T> {
    let activation = |layer| if layer + 1 == sizes.len() { output } else { hidden };
    let builder = (1..sizes.len()).fold(Feedforward::builder(sizes[0]), |builder, layer| {
        builder.layer(sizes[layer], activation(layer))
    });
    builder.build(seed).unwrap()
}
