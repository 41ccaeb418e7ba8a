use nn_learn::{Error, Hebb, Layer};

use super::*;

#[test]
fn the_worked_example_matches_at_every_step() {
    let inputs = [[1.0, -2.0, 1.5, 0.0], [1.0, -0.5, -2.0, -1.5], [0.0, 1.0, -1.0, 1.5]];
    let with_sign = [[2.0, -3.0, 1.5, 0.5], [1.0, -2.5, 3.5, 2.0], [1.0, -3.5, 4.5, 0.5]];
    let with_sigmoid = [
        [1.9051, -2.8103, 1.3577, 0.5],
        [1.8277, -2.7716, 1.5126, 0.6161],
        [1.8277, -3.7044, 2.4454, -0.7832],
    ];
    for (activation, weights) in
        [(Activation::SIGN, with_sign), (Activation::BIPOLAR_SIGMOID, with_sigmoid)]
    {
        let mut stepped = Layer::new([[1.0, -1.0, 0.0, 0.5]], None, activation).unwrap();
        let mut at_once = stepped.clone();
        for (input, expected) in inputs.iter().zip(weights) {
            Hebb::new().rate(1.0).update(&mut stepped, input).unwrap();
            assert_close(stepped.parameters().values(), &expected, 1e-4);
        }
        Hebb::new().rate(1.0).train(&mut at_once, &inputs.into()).unwrap();
        assert_eq!(at_once, stepped);
    }
}

#[test]
fn one_update_of_each_form_is_its_formula() {
    for (units, inputs) in [(3, 9), (6, 7)] {
        let (start, x) = (noise::<f64>(units, inputs, 0), noise::<f64>(1, inputs, 1));
        let y = Layer::new(&start, None, Activation::Tanh).unwrap().predict(x.values()).unwrap();
        let forms: [(Hebb, &dyn Fn(usize) -> usize); 3] =
            [(Hebb::new(), &|_| 0), (Hebb::oja(), &|_| units), (Hebb::sanger(), &|i| i + 1)];
        for (trainer, counted) in forms {
            let expected = Samples::from_fn(units, inputs, |i, j| {
                let rebuilt: f64 = (0..counted(i)).map(|k| y[k] * start.row(k)[j]).sum();
                0.9 * start.row(i)[j] + 0.2 * y[i] * (x.values()[j] - rebuilt)
            });
            let mut layer = Layer::new(&start, None, Activation::Tanh).unwrap();
            trainer.rate(0.2).decay(0.1).update(&mut layer, x.values()).unwrap();
            assert_close(layer.parameters().values(), expected.values(), 1e-14);
        }
    }
}

#[test]
fn oja_and_sanger_find_the_principal_components() {
    let white = noise::<f64>(500, 8, 0);
    let mut samples = Samples::from_fn(500, 8, |row, column| {
        (0..=column).map(|other| white.row(row)[other]).sum()
    });
    let pca = nn_math::PrincipalComponents::of(&samples, 8).unwrap();
    samples
        .values_mut()
        .iter_mut()
        .zip(pca.mean.iter().cycle())
        .for_each(|(value, mean)| *value -= mean);
    for (trainer, units) in [(Hebb::oja(), 1), (Hebb::sanger(), 3)] {
        let mut layer = Layer::random(8, units, Activation::LINEAR, 0).unwrap();
        let history = trainer.train(&mut layer, &samples).unwrap();
        let cosines = layer
            .neurons()
            .zip(pca.directions.iter())
            .map(|(neuron, axis)| nn_math::vector::dot(&neuron.weights, axis).abs());
        assert_close(cosines, &vec![1.0; units], 0.005);
        let shares: Vec<f64> = pca.variances[..units]
            .iter()
            .map(|variance| variance / pca.variances.iter().sum::<f64>())
            .collect();
        assert_close(layer.explained_variance(&samples).unwrap(), &shares, 0.002);
        assert_close([history.error()], &[1.0 - shares.iter().sum::<f64>()], 0.005);
    }
}

#[test]
fn overflow_points_to_the_stable_rules() {
    let mut layer = Layer::<f32>::random(4, 1, Activation::LINEAR, 0).unwrap();
    let error = Hebb::new().epochs(100).train(&mut layer, &noise(100, 4, 0)).unwrap_err();
    assert!(matches!(error, Error::Overflow { .. }) && error.to_string().contains("Oja"));
    assert!(layer.parameters().values().all(f32::is_finite));
}
