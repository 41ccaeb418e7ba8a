//! Examples that keep their categories as codes, against the same rows expanded.

use nn_learn::*;

use super::*;

/// Two numbers, a category of so many labels, a number, a category of none, and one of three.
/// Some codes are no label. There are three classes.
fn coded(rows: usize, labels: usize) -> Examples<'static> {
    let (columns, mut random) =
        ([None, None, Some(labels), None, Some(0), Some(3)], Random::new(1));
    let inputs = Samples::from_fn(rows, columns.len(), |row, column| match columns[column] {
        None => random.normal() as f32,
        Some(_) if row % 17 == 0 => f32::NAN,
        Some(count) => random.below(count + 2) as f32 - 1.0,
    });
    let class = |row| nn_math::vector::argmax([inputs.row(row)[0], inputs.row(row)[1], 0.5]);
    let targets = Samples::from_fn(rows, 3, |row, unit| f32::from(class(row) == unit));
    Examples::coded(inputs, OneHot::new(columns), targets).unwrap()
}

fn expanded<'a>(coded: &'a Examples<'_>) -> Examples<'a> {
    let mut inputs = Samples::zeros(coded.rows(), coded.width());
    coded.one_hot().unwrap().expand(inputs.values_mut(), coded.inputs().values());
    Examples::new(inputs, coded.targets()).unwrap()
}

fn classifier(examples: &Examples<'_>, hidden: &[usize]) -> Feedforward {
    let sizes = [&[examples.width()], hidden, &[3]].concat();
    network(&sizes, Activation::Tanh, Activation::Softmax, 0)
}

fn layer(examples: &Examples<'_>) -> Layer {
    Layer::zeros(examples.width(), 3, Activation::SIGMOID).unwrap()
}

/// Trains with validation and a goal, on the expanded and on the coded data.
#[track_caller]
fn assert_same_runs<'d, R: Rule<f32, Network: PartialEq>>(
    trainer: Trainer<R>,
    start: &R::Network,
    expanded: &R::Data<'d>,
    coded: &R::Data<'d>,
) {
    let trainer = trainer.epochs(2).goal(Goal { measure: Measure::Loss, limit: 1e-9 });
    let train = |data: &R::Data<'d>, threads: &Threads| {
        let mut network = start.clone();
        let watch = Watch::new().threads(threads).validation(data);
        (trainer.train_with(&mut network, data, watch).unwrap(), network)
    };
    let expected = train(expanded, Threads::one());
    assert!(expected.1 != *start);
    assert!(train(coded, Threads::one()) == expected);
    #[cfg(feature = "parallel")]
    for threads in [2, 5] {
        assert!(train(coded, &Threads::new(threads)) == expected, "with {threads} threads");
    }
}

/// The runs agree with and without weights, and warm steps allocate nothing.
#[track_caller]
fn check<R>(trainer: Trainer<R>, mut network: R::Network, coded: &Examples<'_>)
where
    R: for<'a> Rule<f32, Network: PartialEq, Data<'a> = Examples<'a>>,
{
    let weights: Vec<f64> = (0..coded.rows()).map(|row| (row % 4) as f64).collect();
    let [dense, weighted] = [expanded(coded), coded.clone()]
        .map(|examples| examples.weighted(&weights).and_then(Examples::balanced).unwrap());
    assert_same_runs(trainer.clone(), &network, &expanded(coded), coded);
    assert_same_runs(trainer.clone(), &network, &dense, &weighted);

    let mut run = trainer.start(&network, coded).unwrap();
    run.epoch(&mut network, coded, &mut Watch::new()).unwrap();
    let steps = || (0..3).for_each(|_| _ = run.step(&mut network, coded).unwrap());
    assert_eq!(allocation_counter::measure(steps).count_total, 0);
}

#[test]
fn each_route_of_backprop_gives_the_same_bits() {
    let (narrow, wide) = (coded(1300, 9), coded(203, 601));
    // A sample at a time.
    check(Backprop::new(), classifier(&narrow, &[8]), &narrow);
    check(Backprop::new().momentum(0.9), classifier(&wide, &[3]), &wide);
    // In one pass.
    check(Backprop::new().batch(7), classifier(&narrow, &[]), &narrow);
    check(Backprop::adam().batch(32), classifier(&narrow, &[8]), &narrow);
    // In halves, which meet inside the category.
    check(Backprop::new().batch(30), classifier(&wide, &[131]), &wide);
    check(Backprop::adam().batch(30), classifier(&wide, &[131]), &wide);
    // In one pass, whose rows the threads share.
    check(Backprop::adam().batch(100), classifier(&wide, &[131]), &wide);
    // In shards.
    check(Backprop::adam().batch(600), classifier(&narrow, &[64]), &narrow);
}

#[test]
fn rules_that_take_all_rows_at_once_give_the_same_bits() {
    let (narrow, wide) = (coded(900, 9), coded(900, 300));
    check(Rprop::new(), classifier(&wide, &[16]), &wide);
    check(LevenbergMarquardt::new(), classifier(&narrow, &[6]), &narrow);
    check(LevenbergMarquardt::bayesian(), classifier(&narrow, &[6]), &narrow);

    let (network, dense) = (classifier(&wide, &[4]), expanded(&wide));
    let [dense_fitness, fitness] = [&dense, &wide].map(Fitness::Examples);
    assert_same_runs(Genetic::new().population(21), &network, &dense_fitness, &fitness);
    let gradient = |examples| Loss::CrossEntropy.gradient(&network, examples).unwrap();
    assert!(gradient(&dense) == gradient(&wide));
}

#[test]
fn the_delta_rule_gives_the_same_bits() {
    let examples = coded(300, 70);
    check(Delta::new(), layer(&examples), &examples);
    check(Delta::new().winner_takes_all(true), layer(&examples), &examples);
}

/// The most bytes in use during one epoch with validation.
fn peak<'d, R: Rule<f32>>(trainer: Trainer<R>, mut network: R::Network, data: &R::Data<'d>) -> u64 {
    let trainer = trainer.epochs(1);
    let train =
        || _ = trainer.train_with(&mut network, data, Watch::new().validation(data)).unwrap();
    allocation_counter::measure(train).bytes_max
}

#[test]
fn memory_stays_far_below_that_of_the_expanded_rows() {
    assert!(allocation_counter::measure(|| drop(coded(20_000, 3000))).bytes_max < 1 << 20);
    let examples = coded(20_000, 3000);
    let dense = (examples.rows() * examples.width() * size_of::<f32>()) as u64;
    let network = || classifier(&examples, &[4]);
    let peaks = [
        peak(Backprop::new(), network(), &examples),
        peak(Backprop::adam().batch(64), network(), &examples),
        peak(Backprop::adam().batch(20_000), network(), &examples),
        peak(Rprop::new(), network(), &examples),
        peak(Delta::new(), layer(&examples), &examples),
        peak(Genetic::new().population(12), network(), &Fitness::Examples(&examples)),
    ];
    assert!(peaks.iter().all(|&peak| peak < dense / 10), "{peaks:?}");
}

#[test]
fn very_wide_rows_are_expanded_fewer_at_a_time() {
    // A block of the usual 192 rows would take 300 MB.
    let examples = coded(200, 400_000);
    assert!(peak(Rprop::new(), classifier(&examples, &[]), &examples) < 100 << 20);
}

#[test]
fn a_row_is_expanded_on_request() {
    let (coded, mut scratch) = (coded(40, 5), Vec::new());
    let dense = expanded(&coded);
    for (row, expected) in dense.inputs().iter().enumerate() {
        assert_eq!(coded.expanded_row(row, &mut scratch), expected);
        assert_eq!(dense.expanded_row(row, &mut scratch), expected);
    }
}

#[test]
fn bad_coded_rows_give_typed_errors() {
    let pair = |row: [f32; 2], columns: &[Option<usize>]| {
        Examples::coded([[0.0, 0.0], row], OneHot::new(columns.iter().copied()), [[0.0], [1.0]])
    };
    assert_eq!(
        pair([1.0, f32::INFINITY], &[Some(3), None]),
        Err(Error::NotFinite { what: "inputs", row: 1, column: 3, found: f64::INFINITY })
    );
    for columns in [&[Some(3)][..], &[Some(0), Some(0)], &[Some(usize::MAX), None]] {
        assert!(matches!(pair([1.0, 1.0], columns), Err(Error::Invalid(_))));
    }
    assert_eq!(pair([1.0, 1.0], &[None, None]).unwrap().one_hot(), None);

    let mut narrow = network(&[2, 1], Activation::Tanh, Activation::LINEAR, 0);
    let examples = pair([1.0, 1.0], &[Some(3), None]).unwrap();
    assert!(matches!(Rprop::new().train(&mut narrow, &examples), Err(Error::Invalid(_))));
}
