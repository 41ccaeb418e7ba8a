use nn_learn::{Backprop, Error, Loss, Schedule, Stop};
use proptest::prelude::*;

use super::*;

const SMOOTH: [&str; 8] = [
    "linear:0.7",
    "ramp:0.5,-1,2",
    "sigmoid:2",
    "bipolar-sigmoid:0.5",
    "tanh",
    "relu",
    "leaky-relu:0.2",
    "softsign",
];

/// The loss from its definition, with nothing but `predict`.
fn plain_loss(
    net: &Feedforward<f64>,
    examples: &Examples<f64>,
    weights: &[f64],
    loss: Loss,
) -> f64 {
    let softmax = net.output_layer().activation == Activation::Softmax;
    let of_row = |row: usize| -> f64 {
        let outputs = net.predict(examples.inputs().row(row)).unwrap();
        let terms = outputs.iter().zip(examples.targets().row(row)).map(|(y, d)| match loss {
            Loss::SquaredError => 0.5 * (y - d) * (y - d),
            _ if softmax => -d * y.ln(),
            _ => -d * y.ln() - (1.0 - d) * (1.0 - y).ln(),
        });
        weights[row] * terms.sum::<f64>()
    };
    (0..examples.rows()).map(of_row).sum::<f64>() / weights.iter().sum::<f64>()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn gradients_equal_finite_differences(hidden in [3..11usize, 3..11usize], outputs in 2..7usize, rows in 1..20usize, seed: u64) {
        let weights: Vec<f64> = (0..rows).map(|row| 1.0 + (row % 3) as f64).collect();
        let examples = classes(rows, 9, outputs, seed).weighted(&weights).unwrap();
        let pairs = SMOOTH.iter().map(|name| (*name, *name, Loss::SquaredError)).chain([
            ("tanh", "softmax", Loss::SquaredError),
            ("tanh", "softmax", Loss::CrossEntropy),
            ("softsign", "sigmoid:1.5", Loss::CrossEntropy),
        ]);
        for (inner, output, loss) in pairs {
            let mut net = network(&[9, hidden[0], hidden[1], outputs], inner.parse().unwrap(), output.parse().unwrap(), seed);
            // Zero biases would put a dead rectifier's successors exactly on their corner.
            (0..3).for_each(|layer| net.biases_mut(layer).unwrap().fill(0.3));
            net.weights_mut(2).scale_mut(0.2);
            let (value, gradient) = loss.gradient(&net, &examples).unwrap();
            assert_close(gradient.values(), &finite_differences(&net, |net| plain_loss(net, &examples, &weights, loss)), 2e-7);
            let reported = if loss == Loss::SquaredError { 2.0 / outputs as f64 } else { 1.0 };
            assert_close([value], &[reported * plain_loss(&net, &examples, &weights, loss)], 1e-12);
        }
    }
}

#[test]
fn twenty_steps_agree_with_pytorch() {
    let cases = [
        ("momentum", Backprop::new().rate(0.1).momentum(0.9), Activation::SIGMOID),
        ("adam", Backprop::adam().rate(0.01), Activation::Softmax),
    ];
    for (case, trainer, output) in cases {
        let builder = Feedforward::builder(3)
            .layer(9, Activation::Tanh)
            .layer(8, Activation::Relu)
            .layer(3, output);
        let mut net = builder.build_from(&peer(case, "start")).unwrap();
        let examples = Examples::new(peer_rows(case, "x", 3), peer_rows(case, "d", 3)).unwrap();
        trainer.decay(0.01).batch(5).shuffle(false).epochs(5).train(&mut net, &examples).unwrap();
        assert_close(net.parameters().values(), &peer(case, "end"), 1e-9);
    }
}

/// Small and large networks, and small and large batches, take different routes to the same step.
#[test]
fn every_route_takes_the_step_of_the_definition() {
    for (sizes, rows) in [
        (&[9, 5, 3][..], 1),
        (&[9, 20, 7], 1),
        (&[9, 5, 3], 40),
        (&[90, 70, 3], 1),
        (&[90, 70, 3], 40),
        (&[9, 40, 3], 3000),
        // Two shards; then the first and a later layer in halves.
        (&[90, 70, 3], 161),
        (&[403, 130, 3], 20),
        (&[9, 403, 130, 3], 20),
    ] {
        for (momentum, decay) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.1)] {
            let examples = classes(rows, sizes[0], sizes[sizes.len() - 1], 0);
            let mut expected = network::<f64>(sizes, Activation::Tanh, Activation::Softmax, 0);
            let mut net = expected.clone();
            let mut change = vec![0.0; net.parameters().count()];
            let is_bias: Vec<bool> = (sizes.windows(2))
                .flat_map(|pair| {
                    (0..(pair[0] + 1) * pair[1]).map(|index| index >= pair[0] * pair[1])
                })
                .collect();
            for _ in 0..2 {
                // So few rows take the route that finite differences check.
                let mut gradient = vec![0.0; change.len()];
                for part in (0..rows).step_by(19).map(|first| first..rows.min(first + 19)) {
                    let few = Examples::new(
                        examples.inputs().slice(part.clone()),
                        examples.targets().slice(part.clone()),
                    )
                    .unwrap();
                    let mean = Loss::CrossEntropy.gradient(&expected, &few).unwrap().1;
                    for (sum, mean) in gradient.iter_mut().zip(mean.values()) {
                        *sum += mean * part.len() as f64 / rows as f64;
                    }
                }
                expected.parameters_mut().update(|index, w| {
                    change[index] = momentum * change[index]
                        - 0.3 * (gradient[index] + if is_bias[index] { 0.0 } else { decay * w });
                    w + change[index]
                });
            }
            Backprop::new()
                .rate(0.3)
                .momentum(momentum)
                .decay(decay)
                .batch(usize::MAX)
                .epochs(2)
                .train(&mut net, &examples)
                .unwrap();
            assert_close(
                net.parameters().padded().iter().copied(),
                expected.parameters().padded(),
                1e-13,
            );
        }
    }
}

#[test]
fn textbook_backpropagation_learns_xor() {
    for seed in 0..5 {
        let mut net = network(&[2, 4, 1], Activation::SIGMOID, Activation::SIGMOID, seed);
        let history = Backprop::new()
            .rate(0.5)
            .shuffle(false)
            .goal(0.005)
            .epochs(20_000)
            .train(&mut net, &gate(XOR))
            .unwrap();
        assert_eq!(history.stop, Some(Stop::Goal));
        assert_close(
            net.predict_all(gate(XOR).inputs(), nn_learn::Threads::one())
                .unwrap()
                .values()
                .to_vec(),
            &XOR,
            0.15,
        );
    }
}

#[test]
fn schedules_follow_their_formulas() {
    // With input 0 and a far target, the bias moves by almost exactly the rate times the target.
    let far = Examples::new([[0.0]], [[1e9]]).unwrap();
    let cases = [
        (Schedule::Constant, [1.0; 4]),
        (Schedule::Linear, [1.0, 0.75, 0.5, 0.25]),
        (Schedule::Cosine, [1.0, 0.853_553, 0.5, 0.146_447]),
        (Schedule::Exponential { half_life: 1.0 }, [1.0, 0.5, 0.25, 0.125]),
        (Schedule::Inverse { half_life: 1.0 }, [1.0, 0.5, 1.0 / 3.0, 0.25]),
    ];
    for (schedule, factors) in cases {
        let mut net = network::<f64>(&[1, 1], Activation::LINEAR, Activation::LINEAR, 0);
        Backprop::new().rate(1e-9).schedule(schedule).epochs(4).train(&mut net, &far).unwrap();
        assert_close(net.biases(0).unwrap().to_vec(), &[factors.iter().sum()], 1e-6);
    }
}

#[test]
fn weights_count_like_repeated_rows_and_balance_evens_the_classes() {
    let net = network(&[1, 1], Activation::LINEAR, Activation::SIGMOID, 0);
    let gradient = |examples: &Examples<f64>| {
        Loss::CrossEntropy.gradient(&net, examples).unwrap().1.values().collect::<Vec<_>>()
    };
    let repeated =
        Examples::new([[1.0], [1.0], [1.0], [2.0]], [[0.0], [0.0], [0.0], [1.0]]).unwrap();
    let distinct = Examples::new([[1.0], [2.0]], [[0.0], [1.0]]).unwrap();
    assert_close(
        gradient(&distinct.clone().weighted(&[6.0, 2.0]).unwrap()),
        &gradient(&repeated),
        1e-15,
    );
    assert_close(
        gradient(&distinct.clone().class_weighted(&[3.0, 1.0]).unwrap()),
        &gradient(&repeated),
        1e-15,
    );
    assert_close(gradient(&repeated.balanced().unwrap()), &gradient(&distinct), 1e-15);
}

#[test]
fn what_cannot_be_trained_is_refused_with_advice() {
    let train = |trainer: Backprop, hidden, output| {
        trainer.train(&mut network(&[2, 2, 1], hidden, output, 0), &gate(XOR)).unwrap_err()
    };
    let message = train(Backprop::new(), Activation::SIGN, Activation::SIGMOID).to_string();
    assert!(message.contains("Delta rule") && message.contains("genetic"));
    let entropy = Backprop::new().loss(Loss::CrossEntropy);
    assert_eq!(
        train(entropy.clone(), Activation::Tanh, Activation::Tanh),
        Error::NotProbabilities(Activation::Tanh)
    );
    assert!(
        entropy
            .train(
                &mut network(&[2, 1], Activation::Tanh, Activation::SIGMOID, 0),
                &gate([-1.0; 4])
            )
            .is_err()
    );
    let new = Backprop::new;
    for bad in [
        new().rate(f64::NAN),
        new().rate(0.0),
        new().momentum(1.0),
        new().batch(0),
        new().epochs(0),
        new().decay(-1.0),
        new().goal(-1.0),
    ] {
        assert!(matches!(train(bad, Activation::Tanh, Activation::Tanh), Error::Invalid(_)));
    }
    assert!(matches!(
        Examples::new([[0.0, f32::NAN]], [[1.0]]),
        Err(Error::NotFinite { row: 0, column: 1, .. })
    ));
    assert!(Examples::classes([[0.0f32]], &[2], 2).is_err());
}

#[test]
fn divergence_is_an_error_and_leaves_finite_weights() {
    for epochs in [3, 1000] {
        let mut net = network::<f32>(&[9, 8, 3], Activation::LINEAR, Activation::LINEAR, 0);
        let error = Backprop::new()
            .rate(5.0)
            .batch(32)
            .epochs(epochs)
            .train(&mut net, &classes(100, 9, 3, 0))
            .unwrap_err();
        assert!(error.to_string().contains("lower the learning rate"));
        assert!(net.parameters().values().all(f32::is_finite));
    }
}

#[test]
fn a_row_in_a_short_last_batch_counts_like_any_other() {
    // With input 0 and a far target, the bias moves by almost exactly the rate times the target.
    let far = Examples::new([[0.0]; 5], [[1e9]; 5]).unwrap();
    let mut net = network::<f64>(&[1, 1], Activation::LINEAR, Activation::LINEAR, 0);
    Backprop::new().rate(1e-9).batch(4).epochs(1).train(&mut net, &far).unwrap();
    assert_close(net.biases(0).unwrap().to_vec(), &[1.25], 1e-6);
}

#[test]
fn a_weight_that_only_decays_never_becomes_subnormal() {
    let examples = Examples::<f32>::new([[0.0, 1.0]], [[0.5]]).unwrap();
    let mut net = network::<f32>(&[2, 1], Activation::Tanh, Activation::LINEAR, 0);
    Backprop::adam().rate(0.01).decay(20.0).epochs(450).train(&mut net, &examples).unwrap();
    // Left alone, it would have fallen by 0.8⁴⁵⁰, or 10⁻⁴⁴.
    let idle = net.parameters().values().next().unwrap();
    assert!(idle.abs() < 1e-25 && !idle.is_subnormal(), "{idle:e}");
}
