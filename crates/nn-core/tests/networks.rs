//! Networks in their working state, against their definitions.

use nn_core::{metrics::*, *};
use proptest::{prelude::*, test_runner::RngSeed};

fn noise<T: Real>(rows: usize, columns: usize, seed: u64) -> Samples<'static, T> {
    let mut random = Random::new(seed);
    Samples::from_fn(rows, columns, |_, _| T::of(random.normal()))
}

fn lattices() -> impl Strategy<Value = Lattice> {
    (1..9usize, 1..9usize, any::<bool>(), any::<bool>()).prop_filter_map(
        "an odd hexagonal torus",
        |(width, height, hex, torus)| {
            let flat = Lattice::new(
                width,
                height,
                if hex { Cells::Hexagonal } else { Cells::Rectangular },
            )
            .ok()?;
            if torus { flat.torus().ok() } else { Some(flat) }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(96) })]

    #[test]
    fn a_network_is_its_neurons(sizes in proptest::collection::vec(prop_oneof![1..6usize, 1..80usize], 2..5), rows in 1..120usize, biases: bool, seed: u64) {
        let layer = |pair: &[usize]| {
            let offsets = noise::<f64>(1, pair[1], seed ^ 1);
            Layer::new(noise(pair[1], pair[0], seed), biases.then_some(offsets.values()), Activation::SIGMOID).unwrap()
        };
        let layers: Vec<Layer<f64>> = sizes.windows(2).map(layer).collect();
        let (net, inputs) = (Feedforward::from_layers(&layers).unwrap(), noise(rows, sizes[0], seed ^ 2));
        let neurons: Vec<Vec<Neuron<f64>>> = layers.iter().map(|layer| layer.neurons().collect()).collect();
        for (input, together) in inputs.iter().zip(net.predict_all(&inputs, &Threads::all()).unwrap().iter()) {
            let expected = neurons.iter().fold(input.to_vec(), |x, layer| layer.iter().map(|neuron| neuron.predict(&x).unwrap()).collect());
            for found in [together, &net.predict(input).unwrap()] {
                prop_assert!(found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12));
            }
        }
    }

    #[test]
    fn neighbours_are_mutual_and_as_many_as_the_geometry_says(lattice in lattices()) {
        let most = if lattice.cells() == Cells::Hexagonal { 6 } else { 8 };
        for unit in 0..lattice.units() {
            let mut listed: Vec<usize> = lattice.neighbors(unit).collect();
            listed.sort();
            prop_assert!(listed.iter().copied().eq((0..lattice.units()).filter(|&other| lattice.are_neighbors(other, unit))));
            let (x, y) = lattice.coordinates(unit);
            let inside = |at: usize, len: usize| len >= 3 && (lattice.is_torus() || (1..len - 1).contains(&at));
            prop_assert_eq!(listed.len() == most, inside(x, lattice.width()) && inside(y, lattice.height()));
            prop_assert!(most == 8 || listed.iter().all(|&other| (lattice.distance(unit, other) - 1.0).abs() < 1e-12));
        }
    }

    /// Two tight groups far apart are where the product form cancels worst.
    #[test]
    fn the_search_finds_the_true_winner(lattice in lattices(), inputs in 1..70usize, cosine: bool, far: bool, seed: u64) {
        let spread = |samples: Samples<f32>| Samples::from_fn(samples.rows(), inputs, |row, input| {
            samples.row(row)[input] + if far && !cosine { 3000.0 * (row % 2) as f32 } else { 0.0 }
        });
        let (codebook, mut samples) = (spread(noise(lattice.units(), inputs, seed)), spread(noise(60, inputs, seed ^ 1)));
        samples.values_mut().iter_mut().step_by(97).for_each(|value| *value = f32::NAN);
        let map = Som::new(lattice, &codebook).unwrap().with_distance(if cosine { Distance::Cosine } else { Distance::Euclidean });
        for (sample, together) in samples.iter().zip(map.winners(&samples, Threads::one()).unwrap()) {
            let distance = |unit: usize| {
                let pairs = || sample.iter().zip(codebook.row(unit)).filter(|(x, _)| !x.is_nan()).map(|(&x, &w)| (f64::from(x), f64::from(w)));
                let sum = |term: fn(f64, f64) -> f64| pairs().map(|(x, w)| term(x, w)).sum::<f64>();
                if cosine { 1.0 - sum(|x, w| x * w) / (sum(|x, _| x * x) * sum(|_, w| w * w)).sqrt() } else { sum(|x, w| (x - w) * (x - w)).sqrt() }
            };
            let least = (0..lattice.units()).map(distance).fold(f64::INFINITY, f64::min);
            for winner in [together, map.winner(sample).unwrap()] {
                prop_assert_eq!(winner.is_none(), sample.iter().all(|x| x.is_nan()));
                let is_least = |found: f64| (found - least).abs() <= 1e-6 * (1.0 + least);
                prop_assert!(winner.is_none_or(|winner| is_least(winner.distance) && is_least(distance(winner.unit))));
            }
        }
    }
}

#[test]
fn a_hand_built_map_reads_as_expected() {
    let map = Som::new(
        Lattice::new(5, 1, Cells::Rectangular).unwrap(),
        [[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [9.0, 6.0], [10.0, 6.0]],
    )
    .unwrap();
    let samples =
        Samples::from([[0.0, 0.0], [1.0, 0.5], [1.0, -0.5], [10.0, 7.0], [f64::NAN, f64::NAN]]);
    let hits = map.hits(&samples, Threads::one()).unwrap();
    assert_eq!(hits, [1, 2, 0, 0, 1], "the lowest index wins a tie");
    assert_eq!(map.u_matrix(), [1.0, 0.5, 5.0, 5.5, 1.0]);
    assert_eq!(map.clusters(2, &hits).unwrap(), [0, 0, 0, 1, 1]);
    assert_eq!(
        map.labels(&samples, &[Some(2), Some(0), None, Some(1), Some(3)], Threads::one()).unwrap(),
        [2, 0, 0, 1, 1]
    );
    let errors = map.errors(&samples, Threads::one()).unwrap();
    assert_eq!((errors.rows, errors.quantization, errors.topographic), (4, 0.5, 0.0));
    let mut gappy = [8.9, f64::NAN];
    map.fill(&mut gappy).unwrap();
    assert_eq!(gappy, [8.9, 6.0]);
    assert!(map.winner(&[f64::INFINITY, 0.0]).is_err() && map.clusters(6, &hits).is_err());
}

#[test]
fn a_pca_start_is_centred_and_lays_its_longer_side_along_the_first_component() {
    let samples = Samples::from([[10.0, 22.0], [10.0, 18.0], [11.0, 20.0], [9.0, 20.0]]);
    let map = Som::from_pca(Lattice::new(1, 3, Cells::Rectangular).unwrap(), &samples).unwrap();
    let reach = 1.5 * 2f64.sqrt();
    let expected = [10.0, 20.0 - reach, 10.0, 20.0, 10.0, 20.0 + reach];
    assert!(
        map.parameters()
            .values()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() < 1e-12)
    );
}

#[test]
fn the_linear_path_sees_the_recent_rows_newest_first() {
    let silent = Elman::from_values(
        1,
        (1, Activation::Tanh),
        (1, Activation::LINEAR),
        &[0.0, 0.0, 0.0, 0.0, 0.5],
    )
    .unwrap();
    let forecaster = Forecaster::new(
        silent,
        Some(Layer::new([[100.0, 10.0, 1.0]], None, Activation::LINEAR).unwrap()),
    )
    .unwrap();
    let mut state = ForecastState::new();
    let outputs = [1.0, 2.0, 3.0, 4.0].map(|x| forecaster.step(&[x], &mut state).unwrap()[0]);
    assert_eq!(outputs, [111.5, 211.5, 321.5, 432.5]);
    state.reset();
    assert_eq!(forecaster.step(&[2.0], &mut state).unwrap(), [222.5]);
}

#[test]
fn warm_predictions_allocate_nothing() {
    let input = [0.5f32; 21];
    let net = Feedforward::builder(21)
        .layer(32, Activation::Tanh)
        .layer(3, Activation::Softmax)
        .build(0)
        .unwrap();
    let elman = Elman::new(21, (8, Activation::Tanh), (1, Activation::LINEAR), 0).unwrap();
    let forecaster =
        Forecaster::new(elman, Some(Layer::zeros(42, 1, Activation::LINEAR).unwrap())).unwrap();
    let map = Som::new(Lattice::new(4, 4, Cells::Hexagonal).unwrap(), noise(16, 21, 0)).unwrap();
    let (mut workspace, mut state, mut distances) =
        (Workspace::new(), ForecastState::new(), Distances::new());
    let mut predict = || {
        net.predict_with(&input, &mut workspace).unwrap();
        forecaster.step(&input, &mut state).unwrap();
        map.winner_with(&input, &mut distances).unwrap();
    };
    predict();
    assert_eq!(allocation_counter::measure(predict).count_total, 0);
}

#[test]
fn impossible_networks_are_refused() {
    let build = |inputs, units, activation| {
        Feedforward::<f32>::builder(inputs)
            .layer(units, activation)
            .layer(2, Activation::Tanh)
            .build(0)
    };
    assert!(build(0, 2, Activation::Tanh).is_err() && build(2, 0, Activation::Tanh).is_err());
    assert!(matches!(build(1 << 20, 1 << 20, Activation::Tanh), Err(Error::Limit { .. })));
    assert_eq!(build(2, 2, Activation::Softmax), Err(Error::MisplacedSoftmax));
    assert!(build(2, 2, Activation::Sigmoid { gain: f64::NAN }).is_err());
    assert!(
        Feedforward::<f32>::builder(2).build(0).is_err()
            && Layer::new([[f32::NAN]], None, Activation::Tanh).is_err()
    );
    assert_eq!(
        build(2, 2, Activation::Tanh).unwrap().predict(&[1.0]),
        Err(Error::Size { what: "inputs", expected: 2, found: 1 })
    );
    assert!(
        Hopfield::<f32>::new(MAX_HOPFIELD_UNITS + 1).is_err()
            && Lattice::new(3, 3, Cells::Hexagonal).unwrap().torus().is_err()
    );
}

#[test]
#[cfg(feature = "serde")]
fn serde_keeps_networks_whole_and_refuses_inconsistent_ones() {
    fn check<N: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(
        network: N,
        right: &str,
        wrong: &str,
    ) {
        let text = serde_json::to_string(&network).unwrap();
        assert!(
            serde_json::from_str::<N>(&text).unwrap() == network && text.contains(right),
            "{text}"
        );
        assert!(serde_json::from_str::<N>(&text.replace(right, wrong)).is_err());
    }
    let (right, wrong) = ("\"inputs\":9", "\"inputs\":8");
    check(
        Feedforward::<f32>::builder(9)
            .layer(3, Activation::Tanh)
            .layer(5, Activation::Softmax)
            .build(0)
            .unwrap(),
        right,
        wrong,
    );
    check(Layer::<f64>::random(9, 2, Activation::SIGN, 0).unwrap(), right, wrong);
    check(
        Elman::<f32>::new(9, (3, Activation::Tanh), (1, Activation::LINEAR), 0).unwrap(),
        right,
        wrong,
    );
    check(
        Som::<f32>::new(Lattice::new(2, 2, Cells::Hexagonal).unwrap(), noise(4, 9, 0)).unwrap(),
        right,
        wrong,
    );
    check(
        Hopfield::from_weights([[0.0f32, 1.0], [2.0, 0.0]], Some(&[0.5, 0.0])).unwrap(),
        "[0.5,",
        "[",
    );
    check(Scaler::new([Scale { centre: 1.0, spread: 2.0 }]).unwrap(), "2.0", "0.0");
}

#[test]
fn a_scaler_compresses_before_it_scales() {
    let scaler = Scaler::new([Scale { centre: 1.0, spread: 2.0 }; 2]).unwrap();
    let compression = Some(nn_core::Compression { centre: 1.0, width: 1.0 });
    assert!(scaler.clone().with_compressions([compression]).is_err());
    let scaler = scaler.with_compressions([compression, None]).unwrap();
    // From 1 up, that compression is ln x.
    let mut row = [5f64.exp(), 7.0];
    scaler.apply(&mut row).unwrap();
    assert!((row[0] - 2.0).abs() < 1e-14 && row[1] == 3.0);
    scaler.invert(&mut row).unwrap();
    assert!((row[0] - 5f64.exp()).abs() < 1e-12 && row[1] == 7.0);
}

#[test]
fn metrics_match_hand_computed_values() {
    let confusion = Confusion::from_iter([(0, 0), (0, 0), (0, 1), (1, 1), (2, 1)]);
    assert_eq!((confusion.accuracy(), confusion.count(2, 1), confusion.support(0)), (0.6, 1, 3));
    assert_eq!(
        [0, 1, 2].map(|class| confusion.precision(class)),
        [Some(1.0), Some(1.0 / 3.0), None]
    );
    assert_eq!(
        [0, 1, 2, 3].map(|class| confusion.recall(class)),
        [Some(2.0 / 3.0), Some(1.0), Some(0.0), None]
    );
    assert!((log_loss([0.5, 0.25]) - 1.5 * 2f64.ln()).abs() < 1e-15);
    let residuals = Residuals::from_iter([(0.0, 3.0), (10.0, 6.0), (f64::NAN, 1.0)]);
    assert_eq!((residuals.rmse(), residuals.mae(), residuals.r2()), (12.5f64.sqrt(), 3.5, 0.5));
    let summary = Summary::from_iter([1e15 + 1.0, f64::NAN, 1e15 + 3.0]);
    assert_eq!(
        (summary.mean(), summary.deviation(), summary.standard_error()),
        (1e15 + 2.0, 1.0, 1.0)
    );
    assert_eq!(
        [1e15 + 1.0, 1e15 + 3.0].map(|value| Scale::range(&summary, -1.0, 1.0).apply(value)),
        [-1.0, 1.0]
    );
}

#[test]
fn a_long_history_keeps_evenly_spaced_epochs_and_the_last() {
    let mut history = History::default();
    (1..=30).for_each(|number| history.record(Epoch { number, error: 0.0, validation: None }, 5));
    assert_eq!(
        history.curve.iter().map(|epoch| epoch.number).collect::<Vec<_>>(),
        [1, 9, 17, 25, 30]
    );
}

#[test]
fn odd_hexagonal_rows_are_shifted_right_as_in_som_pak() {
    let lattice = Lattice::new(3, 3, Cells::Hexagonal).unwrap();
    assert_eq!([0, 3, 6].map(|unit| lattice.position(unit).0), [0.0, 0.5, 0.0]);
}

#[test]
fn first_weights_fill_the_ranges_of_glorot_and_he() {
    let layer =
        |activation| Feedforward::<f64>::builder(50).layer(100, activation).build(0).unwrap();
    for (weights, limit) in [
        (layer(Activation::Tanh).weights(0).abs(), (6.0f64 / 150.0).sqrt()),
        (layer(Activation::Relu).weights(0).abs(), (6.0f64 / 50.0).sqrt()),
        (Layer::random(25, 200, Activation::LINEAR, 0).unwrap().weights().abs(), 0.2),
    ] {
        assert!((0.99 * limit..=limit).contains(&weights.max()), "{} for {limit}", weights.max());
    }
}

#[test]
fn an_elman_network_made_of_layers_steps_through_them() {
    let [hidden, output] = [(2, 3), (3, 2)]
        .map(|(inputs, units)| Layer::<f64>::random(inputs, units, Activation::LINEAR, 0).unwrap());
    let (context, x) = (noise::<f64>(3, 3, 0), nalgebra::DVector::from_vec(vec![0.5, -2.0]));
    let network = Elman::from_layers(&hidden, &context, &output).unwrap();
    let first = hidden.weights() * &x;
    let expected = output.weights() * (context.to_matrix() * &first + &first);
    let state = &mut Context::new();
    network.step(x.as_slice(), state).unwrap();
    let found = nalgebra::DVector::from_column_slice(network.step(x.as_slice(), state).unwrap());
    assert!((&found - expected).norm() < 1e-12);
    let resumed = &mut Context::from_values(first.as_slice());
    assert!(
        (nalgebra::DVector::from_column_slice(network.step(x.as_slice(), resumed).unwrap())
            - found)
            .norm()
            < 1e-12
    );
}

#[test]
fn clusters_of_a_chain_merge_where_the_sum_of_squares_grows_least() {
    let (values, mut random) = (noise::<f64>(12, 1, 0), Random::new(1));
    let hits: Vec<usize> = (0..12).map(|_| 100 * (1 + random.below(30))).collect();
    let map = Som::new(Lattice::new(12, 1, Cells::Rectangular).unwrap(), &values).unwrap();
    let squares = |units: std::ops::Range<usize>| {
        let sum = |power| {
            units
                .clone()
                .map(|unit| hits[unit] as f64 * values.values()[unit].powi(power))
                .sum::<f64>()
        };
        sum(2) - sum(1) * sum(1) / sum(0)
    };
    let mut edges: Vec<usize> = (0..=12).collect();
    while edges.len() > 2 {
        let savings = edges
            .windows(3)
            .map(|at| squares(at[0]..at[1]) + squares(at[1]..at[2]) - squares(at[0]..at[2]));
        edges.remove(1 + math::vector::argmax(savings));
        let expected: Vec<usize> =
            (0..12).map(|unit| edges.partition_point(|&edge| edge <= unit) - 1).collect();
        assert_eq!(map.clusters(edges.len() - 1, &hits).unwrap(), expected);
    }
}

#[test]
fn a_torus_joins_opposite_edges() {
    let flat = Lattice::new(5, 4, Cells::Rectangular).unwrap();
    assert_eq!(
        [flat, flat.torus().unwrap()].map(|lattice| [4, 15].map(|unit| lattice.distance(0, unit))),
        [[4.0, 3.0], [1.0, 1.0]]
    );
}
