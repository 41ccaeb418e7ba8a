//! Rprop, Levenberg-Marquardt, Bayesian regularisation and the genetic search.

use nn_learn::{
    Error, Fitness, Genetic, LevenbergMarquardt, Loss, Rprop, Stop, Threads, Watch,
    nalgebra::{DMatrix, DVector},
};

use super::*;

#[test]
fn rprop_grows_its_step_and_backtracks() {
    // w·1 should be 0.5. Steps of 0.2, 0.24 and 0.288 overshoot; the last is taken back and halved.
    let examples = Examples::new([[1.0]], [[0.5]]).unwrap();
    let mut net = Feedforward::builder(1)
        .biases(false)
        .layer(1, Activation::LINEAR)
        .build_from(&[0.0])
        .unwrap();
    let mut run = Rprop::new().first_step(0.2, 0.2).start(&net, &examples).unwrap();
    let path = (0..6).map(|_| {
        run.step(&mut net, &examples).unwrap();
        net.weights(0)[0]
    });
    assert_close(path, &[0.2, 0.44, 0.728, 0.44, 0.584, 0.44], 1e-15);
}

#[test]
fn rprop_with_decay_finds_the_ridge_solution() {
    // ½(w − 1)² + ½·3·w² is least at w = ¼.
    let examples = Examples::new([[1.0]], [[1.0]]).unwrap();
    let mut net = Feedforward::builder(1)
        .biases(false)
        .layer(1, Activation::LINEAR)
        .build_from(&[0.0])
        .unwrap();
    let mut run = Rprop::new().decay(3.0).start(&net, &examples).unwrap();
    for _ in 0..200 {
        run.step(&mut net, &examples).unwrap();
    }
    assert_close([net.weights(0)[0]], &[0.25], 1e-5);
}

#[test]
fn a_levenberg_marquardt_step_solves_the_damped_normal_equations() {
    let (rows, weights): (_, Vec<f64>) = (250, (0..250).map(|row| [0.5, 1.5][row % 2]).collect());
    let examples = classes::<f64>(rows, 9, 3, 0).weighted(&weights).unwrap();
    let mut net = network(&[9, 8, 3], Activation::Tanh, Activation::Softmax, 0);
    let residuals = |net: &Feedforward<f64>| {
        let outputs = net.predict_all(examples.inputs(), Threads::one()).unwrap();
        DVector::from_fn(3 * rows, |at, _| {
            weights[at / 3].sqrt() * (outputs.values()[at] - examples.targets().values()[at])
        })
    };
    let start = DVector::from_vec(net.parameters().values().collect());
    let columns: Vec<DVector<f64>> = (0..start.len())
        .map(|at| {
            let [up, down] = [1e-6, -1e-6].map(|by| {
                let mut net = net.clone();
                net.parameters_mut()
                    .update(|index, value| if index == at { value + by } else { value });
                residuals(&net)
            });
            (up - down) / 2e-6
        })
        .collect();
    let (jacobian, lambda, mu) = (DMatrix::from_columns(&columns), 0.001 * 250.0, 0.01 * 250.0);
    let damped = jacobian.transpose() * &jacobian
        + DMatrix::identity(start.len(), start.len()) * (lambda + mu);
    let expected = &start
        - damped.try_inverse().unwrap()
            * (jacobian.transpose() * residuals(&net) + &start * lambda);
    LevenbergMarquardt::new().decay(0.001).epochs(1).train(&mut net, &examples).unwrap();
    assert_close(net.parameters().values(), expected.as_slice(), 1e-7);
}

#[test]
fn levenberg_marquardt_settles_at_a_minimum_and_refuses_a_large_network() {
    let examples = Examples::<f64>::new(noise(40, 3, 0), noise(40, 2, 1)).unwrap();
    let mut net = network(&[3, 2], Activation::LINEAR, Activation::LINEAR, 0);
    assert_eq!(
        LevenbergMarquardt::new().train(&mut net, &examples).unwrap().stop,
        Some(Stop::Settled)
    );
    assert_close(Loss::SquaredError.gradient(&net, &examples).unwrap().1.values(), &[0.0; 8], 1e-7);
    let error = LevenbergMarquardt::new()
        .train(&mut network(&[3, 900, 2], Activation::Tanh, Activation::LINEAR, 0), &examples)
        .unwrap_err();
    assert!(
        matches!(error, Error::TooManyWeights { found: 5402, .. })
            && error.to_string().contains("Adam")
    );
}

#[test]
fn bayesian_regularisation_fits_a_noisy_sine_without_overfitting() {
    let at = |row: usize, rows: usize| 2.0 * row as f64 / (rows - 1) as f64 - 1.0;
    let sine = |x: f64| (2.0 * std::f64::consts::PI * x).sin();
    for seed in 0..4 {
        let error = noise::<f64>(60, 1, seed);
        let targets =
            Samples::from_fn(60, 1, |row, _| (sine(at(row, 60)) + 0.2 * error.row(row)[0]) as f32);
        let examples =
            Examples::new(Samples::from_fn(60, 1, |row, _| at(row, 60) as f32), targets).unwrap();
        let [(plain, _), (bayesian, effective)] =
            [LevenbergMarquardt::new(), LevenbergMarquardt::bayesian()].map(|trainer| {
                let mut net = network(&[1, 30, 1], Activation::Tanh, Activation::LINEAR, seed);
                let mut run = trainer.epochs(400).start(&net, &examples).unwrap();
                run.finish(&mut net, &examples, Watch::new()).unwrap();
                let misses = (0..500).map(|row| {
                    f64::from(net.predict(&[at(row, 500) as f32]).unwrap()[0]) - sine(at(row, 500))
                });
                (
                    (misses.map(|miss| miss * miss).sum::<f64>() / 500.0).sqrt(),
                    run.effective_parameters(),
                )
            });
        // γ parameters fitted to n points with noise σ miss by about σ·√(γ/n), which is 0.09 here.
        assert!(bayesian < 0.12 && bayesian < plain, "{bayesian} against {plain}");
        assert!((6.0..20.0).contains(&effective.unwrap()), "{effective:?}");
    }
}

#[test]
fn bayesian_regularisation_of_a_linear_unit_ends_at_the_evidences_optimum() {
    let (x, noise) = (noise::<f64>(20, 6, 0).to_matrix(), noise::<f64>(20, 1, 1).to_matrix());
    let d = 0.5 * x.column(0) + 0.5 * x.column(1) + noise;
    let (mut lambda, mut gamma, mut w) = (1.0, 0.0, DVector::zeros(6));
    for _ in 0..200 {
        let inverse =
            (x.transpose() * &x + DMatrix::identity(6, 6) * lambda).try_inverse().unwrap();
        (w, gamma) = (&inverse * x.transpose() * &d, 6.0 - lambda * inverse.trace());
        lambda = gamma * (&x * &w - &d).norm_squared() / ((20.0 - gamma) * w.norm_squared());
    }
    let examples = Examples::new(&x, &d).unwrap();
    let mut net =
        Feedforward::builder(6).biases(false).layer(1, Activation::LINEAR).build(0).unwrap();
    let mut run = LevenbergMarquardt::bayesian().start(&net, &examples).unwrap();
    assert_eq!(run.finish(&mut net, &examples, Watch::new()), Ok(Stop::Settled));
    // It stops once λ is within a hundredth.
    assert_close(run.effective_parameters(), &[gamma], 0.03);
    assert_close(net.parameters().values(), w.as_slice(), 0.005);
}

#[test]
fn the_genetic_rule_solves_xor_with_threshold_units_and_never_gets_worse() {
    let xor = gate(XOR);
    for seed in 0..5 {
        let mut net = network(&[2, 2, 1], Activation::THRESHOLD, Activation::THRESHOLD, seed);
        let history =
            Genetic::new().seed(seed).goal(0.0).train(&mut net, &Fitness::Examples(&xor)).unwrap();
        assert_eq!(net.predict_all(xor.inputs(), Threads::one()).unwrap().values(), XOR);
        assert!(history.curve.is_sorted_by(|before, after| after.error <= before.error));
    }
}
