use nn_learn::{Bptt, Elman, Loss, Sequences, Span, networks::Context};
use proptest::prelude::*;

use super::*;

#[test]
fn outputs_and_gradient_agree_with_pytorch() {
    let net = Elman::from_values(
        2,
        (5, Activation::Tanh),
        (2, Activation::LINEAR),
        &peer("elman", "start"),
    )
    .unwrap();
    let x = peer_rows("elman", "x", 2);
    let outputs =
        [0..7, 7..10, 10..15].map(|rows| net.predict(&x.slice(rows)).unwrap().values().to_vec());
    assert_close(outputs.concat(), &peer("elman", "y"), 1e-14);
    let data = Sequences::new(&x, peer_rows("elman", "d", 2)).unwrap().lengths(&[7, 3, 5]).unwrap();
    assert_close(
        Bptt::new().gradient(&net, &data).unwrap().1.values(),
        &peer("elman", "gradient"),
        1e-13,
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn gradients_equal_finite_differences(hidden in 1..12usize, outputs in 2..6usize, cut in 3..10usize, softmax: bool, seed: u64) {
        let examples = classes::<f64>(14, 9, outputs, seed);
        let mut targets = examples.targets().clone();
        targets.values_mut()[12 * outputs..13 * outputs].fill(f64::NAN);
        let spans = [Span { rows: 0..cut, warm_up: 2 }, Span { rows: cut..14, warm_up: 0 }];
        let data = Sequences::new(examples.inputs(), &targets).unwrap().spans(spans.clone()).unwrap();
        let net = Elman::new(9, (hidden, Activation::Tanh), (outputs, if softmax { Activation::Softmax } else { Activation::SIGMOID }), seed).unwrap();
        let loss = |net: &Elman<f64>| {
            let (mut context, mut sum) = (Context::new(), 0.0);
            for span in &spans {
                context.reset();
                for row in span.rows.clone() {
                    let pairs = net.step(examples.inputs().row(row), &mut context).unwrap().iter().zip(targets.row(row));
                    let loss: f64 = pairs.map(|(y, d)| if softmax { -d * y.ln() } else { 0.5 * (y - d) * (y - d) }).sum();
                    sum += if row < 2 || row == 12 { 0.0 } else { loss };
                }
            }
            sum / 11.0
        };
        assert_close(Bptt::new().gradient(&net, &data).unwrap().1.values(), &finite_differences(&net, loss), 1e-7);
    }
}

#[test]
fn elmans_rule_is_backpropagation_with_the_context_as_an_input() {
    let (x, d) = (noise::<f64>(6, 2, 0), noise::<f64>(6, 1, 1));
    let mut elman = Elman::new(2, (3, Activation::Tanh), (1, Activation::LINEAR), 0).unwrap();
    // Wₓ and Wₕ side by side are one layer's weights.
    let as_feedforward = |elman: &Elman<f64>| -> Vec<f64> {
        let values: Vec<f64> = elman.parameters().values().collect();
        let joined = (0..3)
            .flat_map(|unit| [&values[2 * unit..][..2], &values[9 + 3 * unit..][..3]].concat());
        joined.chain([&values[6..9], &values[18..]].concat()).collect()
    };
    let mut net = Feedforward::builder(5)
        .layer(3, Activation::Tanh)
        .layer(1, Activation::LINEAR)
        .build_from(&as_feedforward(&elman))
        .unwrap();
    let mut context = vec![0.0; 3];
    for step in 0..6 {
        let input = [x.row(step), &context].concat();
        context = nn_learn::Layer::new(&net.weights(0), net.biases(0), Activation::Tanh)
            .unwrap()
            .predict(&input)
            .unwrap();
        let example =
            Examples::new(Samples::new(input, 5).unwrap(), d.slice(step..step + 1)).unwrap();
        nn_learn::Backprop::new().epochs(1).train(&mut net, &example).unwrap();
    }
    Bptt::elman().epochs(1).train(&mut elman, &Sequences::new(&x, &d).unwrap()).unwrap();
    assert_close(as_feedforward(&elman), &net.parameters().values().collect::<Vec<_>>(), 1e-14);
}

#[test]
fn clipping_bounds_the_step() {
    let data = Sequences::new([[1.0], [2.0]], [[100.0], [-300.0]]).unwrap();
    let start = Elman::new(1, (3, Activation::Tanh), (1, Activation::LINEAR), 0).unwrap();
    let mut net = start.clone();
    Bptt::elman().window(2).rate(1.0).clip(0.25).epochs(1).train(&mut net, &data).unwrap();
    assert_close(
        [nn_math::vector::squared_distance(net.parameters().padded(), start.parameters().padded())],
        &[0.0625],
        1e-12,
    );
}

/// For each of seven seeds, the mean squared error on new bits at each place in the triple.
fn temporal_xor(trainer: Bptt, piece: usize) -> impl Iterator<Item = [f32; 3]> {
    let mut random = Random::new(0);
    let triples = (0..1300).map(|_| (random.chance(0.5), random.chance(0.5)));
    let bits: Vec<f32> = triples.flat_map(|(a, b)| [a, b, a ^ b]).map(f32::from).collect();
    (0..7).map(move |seed| {
        let series = |rows: std::ops::Range<usize>| Samples::new(&bits[rows], 1).unwrap();
        let data = Sequences::new(series(0..3000), series(1..3001)).unwrap().pieces(piece, 12);
        let mut net =
            Elman::new(1, (12, Activation::Tanh), (1, Activation::SIGMOID), seed).unwrap();
        trainer.clone().loss(Loss::CrossEntropy).train(&mut net, &data).unwrap();
        // The first steps are spent finding the beat.
        let outputs = net.predict(&series(3000..3899)).unwrap();
        let error = |step: usize| (outputs.values()[step] - bits[3001 + step]).powi(2);
        [29, 30, 31].map(|first| (first..899).step_by(3).map(error).sum::<f32>() / 290.0)
    })
}

/// Guessing gives an error of ¼, and nothing better is possible for the first two bits.
#[test]
fn temporal_xor_is_learned_for_most_seeds() {
    let errors: Vec<_> = temporal_xor(Bptt::new().rate(0.02).batch(8).epochs(60), 30).collect();
    assert!(
        errors
            .iter()
            .filter(|[first, second, third]| *third < 0.03 && first.min(*second) > 0.22)
            .count()
            >= 5,
        "{errors:?}"
    );
}

/// What Elman published for his own rule, which has no gradient toward remembering.
#[test]
fn under_elmans_rule_the_error_dips_at_the_third_bit() {
    let errors: Vec<_> = temporal_xor(Bptt::elman().rate(0.02).epochs(200), 3000).collect();
    assert!(
        errors
            .iter()
            .filter(|[first, second, third]| *third < 0.2 && first.min(*second) > 0.22)
            .count()
            >= 5,
        "{errors:?}"
    );
}

#[test]
fn pieces_score_each_step_once_after_their_warm_up() {
    let whole = || Sequences::<f64>::new(noise(7, 1, 0), noise(7, 1, 1)).unwrap();
    let spans = [(0..3, 0), (1..6, 2), (4..7, 2)].map(|(rows, warm_up)| Span { rows, warm_up });
    assert_eq!(whole().pieces(3, 2), whole().spans(spans).unwrap());
}

#[test]
fn a_threshold_in_either_layer_is_refused() {
    let data = Sequences::<f32>::new(noise(5, 1, 0), noise(5, 1, 1)).unwrap();
    for (hidden, output) in
        [(Activation::SIGN, Activation::LINEAR), (Activation::Tanh, Activation::SIGN)]
    {
        let mut net = Elman::new(1, (2, hidden), (1, output), 0).unwrap();
        assert_eq!(Bptt::new().train(&mut net, &data), Err(nn_learn::Error::Threshold));
    }
}
