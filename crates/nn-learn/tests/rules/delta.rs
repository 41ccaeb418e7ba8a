use nn_learn::{Delta, Error, Layer, Schedule, Stop, nalgebra::DVector};
use proptest::prelude::*;

use super::*;

#[test]
fn a_single_update_is_the_formula() {
    let mut layer =
        Layer::new([[0.5, -1.0], [0.0, 0.0]], Some(&[0.25, 0.0]), Activation::LINEAR).unwrap();
    // The outputs are −1.25 and 0, so d − y is 2.25 and −1.
    Delta::new().rate(0.1).update(&mut layer, &[1.0, 2.0], &[1.0, -1.0]).unwrap();
    assert_close(layer.parameters().values(), &[0.725, -0.55, -0.1, -0.2, 0.475, -0.1], 1e-15);

    // y = ½ and f′ = ¼.
    for (derivative, change) in [(false, 0.5), (true, 0.125)] {
        let mut unit = Layer::zeros(1, 1, Activation::SIGMOID).unwrap();
        Delta::new().rate(1.0).derivative(derivative).update(&mut unit, &[2.0], &[1.0]).unwrap();
        assert_close(unit.parameters().values(), &[2.0 * change, change], 1e-15);
    }
    let mut perceptron = Layer::zeros(1, 1, Activation::SIGN).unwrap();
    assert_eq!(
        Delta::new().derivative(true).update(&mut perceptron, &[1.0], &[1.0]),
        Err(Error::Threshold)
    );
}

#[test]
fn the_perceptron_learns_and_and_or_in_either_coding_but_not_xor() {
    for (activation, low) in [(Activation::THRESHOLD, 0.0), (Activation::SIGN, -1.0)] {
        for (outputs, separable) in [
            ([low, low, low, 1.0], true),
            ([low, 1.0, 1.0, 1.0], true),
            ([low, 1.0, 1.0, low], false),
        ] {
            let (examples, mut layer) = (gate(outputs), Layer::zeros(2, 1, activation).unwrap());
            let history = Delta::new().train(&mut layer, &examples).unwrap();
            let right = examples
                .inputs()
                .iter()
                .zip(outputs)
                .filter(|(x, d)| layer.predict(x).unwrap() == [*d])
                .count();
            // The best that a line does on XOR is three of four.
            assert_eq!(
                (history.stop, right),
                if separable { (Some(Stop::Goal), 4) } else { (Some(Stop::Epochs), 3) }
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_perceptron_learns_any_separable_set(inputs in 1..12usize, outputs in 1..6usize, seed: u64) {
        let teacher = Layer::new(noise::<f64>(outputs, inputs, seed), Some(&vec![0.3; outputs]), Activation::LINEAR).unwrap();
        let points = noise::<f64>(80, inputs, seed ^ 1);
        let clear: Vec<&[f64]> = points.iter().filter(|x| teacher.predict(x).unwrap().iter().all(|net| net.abs() > 0.1)).collect();
        let signs = clear.iter().map(|x| teacher.predict(x).unwrap().into_iter().map(f64::signum).collect::<Vec<_>>());
        let examples = Examples::new(Samples::from_rows(&clear).unwrap(), Samples::from_rows(signs).unwrap()).unwrap();
        let mut layer = Layer::zeros(inputs, outputs, Activation::SIGN).unwrap();
        prop_assert_eq!(Delta::new().epochs(100_000).train(&mut layer, &examples).unwrap().stop, Some(Stop::Goal));
        prop_assert!(clear.iter().zip(examples.targets().iter()).all(|(x, d)| layer.predict(x).unwrap() == d));
    }
}

#[test]
fn competing_units_part_a_class_that_lies_between_two_others() {
    let examples =
        Examples::classes([[-2.0], [-1.5], [-0.2], [0.3], [1.5], [2.0]], &[0, 0, 1, 1, 2, 2], 3)
            .unwrap();
    let mut layer = Layer::zeros(1, 3, Activation::LINEAR).unwrap();
    assert_eq!(
        Delta::new().winner_takes_all(true).train(&mut layer, &examples).unwrap().stop,
        Some(Stop::Goal)
    );
    assert_eq!(nn_math::vector::argmax(layer.predict(&[0.3]).unwrap()), 1);
}

#[test]
fn adaline_approaches_least_squares() {
    let (x, error) = (noise::<f64>(200, 4, 0), noise::<f64>(200, 1, 1));
    let d = Samples::from_fn(200, 1, |row, _| {
        2.0 * x.row(row)[0] - x.row(row)[2] + 0.5 + 0.3 * error.row(row)[0]
    });
    let design = x.to_matrix().insert_column(4, 1.0);
    let exact =
        design.svd(true, true).solve(&DVector::from_column_slice(d.values()), 1e-12).unwrap();
    let mut adaline = Layer::zeros(4, 1, Activation::LINEAR).unwrap();
    Delta::new()
        .schedule(Schedule::Linear)
        .epochs(300)
        .train(&mut adaline, &Examples::new(&x, &d).unwrap())
        .unwrap();
    assert_close(adaline.parameters().values(), exact.as_slice(), 1e-3);
}

#[test]
fn a_wrong_winner_gives_way_by_the_rate() {
    let mut layer = Layer::<f64>::zeros(2, 3, Activation::LINEAR).unwrap();
    layer.biases_mut().unwrap()[1] = 1.0;
    let example = Examples::classes([[2.0, -4.0]], &[2], 3).unwrap();
    Delta::new()
        .winner_takes_all(true)
        .rate(0.25)
        .epochs(1)
        .start(&layer, &example)
        .unwrap()
        .update(&mut layer, &example)
        .unwrap();
    assert_close(
        layer.parameters().values(),
        &[0.0, 0.0, -0.5, 1.0, 0.5, -1.0, 0.0, 0.75, 0.25],
        0.0,
    );
}
