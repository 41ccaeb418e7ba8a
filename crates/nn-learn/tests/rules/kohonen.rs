use nn_learn::{BatchSums, Cells, Kohonen, Lattice, Neighborhood, OnlineMap, Som, Threads, Watch};
use proptest::prelude::*;

use super::*;

#[test]
fn online_training_and_both_errors_agree_with_minisom() {
    let samples = peer_rows("som", "x", 3);
    let mut map =
        Som::new(Lattice::new(5, 4, Cells::Rectangular).unwrap(), peer_rows("som", "start", 3))
            .unwrap();
    let mut rule = OnlineMap::new(Neighborhood::Gaussian);
    for step in 0..120 {
        let done = step as f64 / 120.0;
        rule.update(&mut map, samples.row(step % 40), 0.5 * (1.0 - done), 2.0 - done).unwrap();
    }
    assert_close(map.parameters().values(), &peer("som", "end"), 1e-12);
    let errors = map.errors(&samples, Threads::one()).unwrap();
    assert_close([errors.quantization, errors.topographic], &peer("som", "errors"), 1e-12);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn both_rules_follow_their_definitions_with_gaps(width in 1..9usize, half in 1..4usize, hex: bool, torus: bool, bubble: bool, seed: u64) {
        let flat = Lattice::new(width, 2 * half, if hex { Cells::Hexagonal } else { Cells::Rectangular }).unwrap();
        let lattice = if torus { flat.torus().unwrap() } else { flat };
        let mut samples = noise::<f64>(50, 3, seed);
        samples.values_mut().iter_mut().step_by(7).for_each(|value| *value = f64::NAN);
        let start = Som::new(lattice, noise(lattice.units(), 3, seed ^ 1)).unwrap();
        let neighborhood = if bubble { Neighborhood::Bubble } else { Neighborhood::Gaussian };
        let h = |sample: &[f64], unit: usize| {
            let apart = lattice.distance(start.winner(sample).unwrap().unwrap().unit, unit);
            if bubble { f64::from(apart <= 1.0 + 1e-9) } else { (-apart * apart / 2.0).exp() }
        };

        let mut online = start.clone();
        OnlineMap::new(neighborhood).update(&mut online, samples.row(0), 0.25, 1.0).unwrap();
        let pulled = Samples::from_fn(lattice.units(), 3, |unit, input| {
            let (w, x) = (start.weights()[(unit, input)], samples.row(0));
            if x[input].is_nan() { w } else { w + 0.25 * h(x, unit) * (x[input] - w) }
        });
        assert_close(online.parameters().values(), pulled.values(), 1e-13);

        let (mut batch, mut sums, mut apart) = (start.clone(), BatchSums::new(&start), BatchSums::new(&start));
        sums.add(&start, &samples.slice(3..4), Threads::one()).unwrap();
        [0..3, 4..50].into_iter().for_each(|rows| apart.add(&start, &samples.slice(rows), Threads::one()).unwrap());
        sums.merge(&apart).unwrap();
        sums.apply(&mut batch, neighborhood, 1.0, Threads::one()).unwrap();
        let means = Samples::from_fn(lattice.units(), 3, |unit, input| {
            let present = || samples.iter().filter(move |x| !x[input].is_nan());
            let total: f64 = present().map(|x| h(x, unit)).sum();
            if total > 0.0 { present().map(|x| h(x, unit) * x[input]).sum::<f64>() / total } else { start.weights()[(unit, input)] }
        });
        assert_close(batch.parameters().values(), means.values(), 1e-12);
    }
}

fn rectangle(width: f64) -> Samples<'static, f32> {
    let mut random = Random::new(0);
    Samples::from_fn(2000, 2, |_, column| {
        random.uniform(0.0, if column == 0 { width } else { 1.0 }) as f32
    })
}

#[test]
fn the_default_schedules_unfold_a_map_from_a_random_start() {
    let square = rectangle(1.0);
    for trainer in
        [Kohonen::batch(), Kohonen::online(), Kohonen::batch().neighborhood(Neighborhood::Bubble)]
    {
        let mut map =
            Som::from_samples(Lattice::new(10, 10, Cells::Rectangular).unwrap(), &square, 0)
                .unwrap();
        trainer.train(&mut map, &square).unwrap();
        // A perfect 10×10 grid is a mean of 0.038 from a point of the square.
        let errors = map.errors(&square, Threads::one()).unwrap();
        assert!(errors.topographic < 0.02 && errors.quantization < 0.048, "{errors:?}");
    }
}

#[test]
fn a_growing_map_takes_the_shape_of_the_data() {
    let strip = rectangle(4.0);
    let mut map = Som::from_pca(Lattice::new(2, 2, Cells::Rectangular).unwrap(), &strip).unwrap();
    Kohonen::batch().grow(&mut map, &strip, 100, Watch::new()).unwrap();
    let ratio = map.lattice().width() as f64 / map.lattice().height() as f64;
    assert!(map.lattice().units() >= 100 && (2.0..8.0).contains(&ratio), "{:?}", map.lattice());
    assert!(map.errors(&strip, Threads::one()).unwrap().topographic < 0.03);
}

#[test]
fn the_batch_radius_falls_by_a_constant_factor_for_three_quarters_of_the_run() {
    let samples = noise::<f64>(80, 2, 0);
    let mut expected =
        Som::from_samples(Lattice::new(4, 3, Cells::Hexagonal).unwrap(), &samples, 0).unwrap();
    let mut map = expected.clone();
    for radius in [4.0, 2.0, 1.0, 0.5, 0.5] {
        let mut sums = BatchSums::new(&expected);
        sums.add(&expected, &samples, Threads::one()).unwrap();
        sums.apply(&mut expected, Neighborhood::Gaussian, radius, Threads::one()).unwrap();
    }
    Kohonen::batch().radius(4.0, 0.5).epochs(5).train(&mut map, &samples).unwrap();
    assert_close(map.parameters().values(), expected.codebook().values(), 1e-12);
}

#[test]
fn an_infinite_sample_and_a_rate_of_zero_are_refused() {
    let mut map =
        Som::new(Lattice::new(2, 1, Cells::Rectangular).unwrap(), [[0.0], [1.0]]).unwrap();
    let error = Kohonen::batch().train(&mut map, &Samples::from([[0.5], [f64::INFINITY]]));
    assert!(matches!(error, Err(nn_learn::Error::NotFinite { .. })), "{error:?}");
    assert!(OnlineMap::new(Neighborhood::Gaussian).update(&mut map, &[0.5], 0.0, 1.0).is_err());
}
