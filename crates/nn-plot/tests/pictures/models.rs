//! Models with given weights.

use nn_plot::{
    Model,
    io::{
        Classes, Coding, Encoding, Gap, Input, Map, Memory, Quantity, Scale, Series, Source,
        Targets, Trained, Vocabulary,
        networks::{Activation, Elman, Forecaster, Hopfield, Lattice, Layer, Samples, Som},
    },
};

pub fn encoding(inputs: &[impl AsRef<str>], scale: Scale, targets: Targets) -> Encoding {
    let coding = Coding::number(scale, Gap::Value(0.0)).with_range((-1.0, 1.0));
    let input = |name: &str| Input { name: name.into(), coding: coding.clone() };
    let inputs = inputs.iter().map(|name| input(name.as_ref())).collect();
    Encoding { inputs, targets, source: Source { had_header: true, ..Source::default() } }
}

pub fn classes(labels: &[impl AsRef<str>]) -> Targets {
    let (counts, labels) =
        (vec![1; labels.len()], Vocabulary::new(labels.iter().map(AsRef::as_ref)));
    Targets::Classes(Classes { name: "side".into(), labels, counts, levels: (0.0, 1.0) })
}

pub fn quantity(name: &str) -> Targets {
    Targets::Numbers(vec![Quantity { name: name.into(), scale: Scale::NONE, mean: 0.0 }])
}

fn linear<'a>(weights: impl Into<Samples<'a, f32>>) -> Layer {
    Layer::new(weights, None, Activation::LINEAR).unwrap()
}

/// The first class where a < 0, and the second where a > 0.
pub fn sides(labels: [&str; 2]) -> Model {
    let network = Trained::Perceptron(linear([[-1.0, 0.0], [1.0, 0.0]]));
    Model::new(encoding(&["a", "b"], Scale::NONE, classes(&labels)), network).unwrap()
}

/// z = 2a − 3b.
pub fn plane() -> Model {
    let network = Trained::Perceptron(linear([[2.0, -3.0]]));
    Model::new(encoding(&["a", "b"], Scale::NONE, quantity("z")), network).unwrap()
}

/// y1 = b and y2 = a.
pub fn swap() -> Model {
    let network = Trained::Hebb(linear([[0.0, 1.0], [1.0, 0.0]]));
    Model::new(encoding(&["a", "b"], Scale::NONE, Targets::None), network).unwrap()
}

/// Predicts that s will be 2 more in two rows' time.
pub fn counter(sequence: Option<&str>) -> Model {
    let output = Layer::new([[1.0f32]], Some(&[2.0]), Activation::LINEAR).unwrap();
    let network = Elman::from_layers(&linear([[1.0]]), [[0.0]], &output).unwrap();
    let series = Series {
        forecaster: Forecaster::new(network, None).unwrap(),
        horizon: 2,
        warm_up: 1,
        sequence: sequence.map(String::from),
        time: Some("year".into()),
    };
    Model::new(encoding(&["s"], Scale::NONE, quantity("s")), Trained::Elman(Box::new(series)))
        .unwrap()
}

/// Stores (1, 1, −1).
pub fn memory() -> Model {
    let weights = [[0.0f32, 1.0, -1.0], [1.0, 0.0, -1.0], [-1.0, -1.0, 0.0]];
    let mut network = Hopfield::from_weights(weights, None).unwrap();
    network.remember([[1.0, 1.0, -1.0]]).unwrap();
    let memory = Trained::Hopfield(Memory { network, names: vec!["step".into()] });
    Model::new(encoding(&["a", "b", "c"], Scale::NONE, Targets::None), memory).unwrap()
}

/// Unit u stands for a = 100 + 10u, has won u rows, and is `low` in the first half.
pub fn map(lattice: Lattice) -> Model {
    let units = lattice.units();
    let som = Som::new(lattice, Samples::from_fn(units, 1, |unit, _| unit as f32)).unwrap();
    let halves = Some((0..units).map(|unit| 2 * unit / units).collect::<Vec<_>>());
    let mut map = Map::new(som);
    (map.hits, map.labels, map.clusters) = (Some((0..units).collect()), halves.clone(), halves);
    let scale = Scale { centre: 100.0, spread: 10.0 };
    Model::new(encoding(&["a"], scale, classes(&["low", "high"])), Trained::Som(map)).unwrap()
}
