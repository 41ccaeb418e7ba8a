//! Models of every family and activation, with random weights and awkward columns.

use nn_io::networks::{
    Activation, Cells, Distance, Elman, Feedforward, Forecaster, Hopfield, Lattice, Layer, Random,
    Som,
};
use nn_io::{
    Classes, Coding, Encoding, Gap, Input, Map, Memory, Model, Quantity, Real, Samples, Scale,
    Series, Source, Targets, Trained, Transform, Vocabulary, tables::Gaps,
};

const ACTIVATIONS: [&str; 10] = [
    "linear:0.5",
    "ramp:2,-0.5,1",
    "threshold:0.1,-2,3",
    "sign",
    "sigmoid:2",
    "bipolar-sigmoid:3",
    "tanh",
    "relu",
    "leaky-relu:0.1",
    "softsign",
];
const HOSTILE: [&str; 7] = ["a\"b\\", "*/ x /*", "??/", "two\nlines", "企鹅\u{202e}", "a b", "a-b"];
/// Of the inputs of [`encoding`].
const WIDTH: usize = 2 + (HOSTILE.len() + 1) + 3;

fn number(name: &str, centre: f64, spread: f64, gap: Gap) -> Input {
    Input { name: name.into(), coding: Coding::number(Scale { centre, spread }, gap) }
}

fn encoding(centre: f64, gap: fn(f64) -> Gap, targets: Targets) -> Encoding {
    let category = |name: &str, labels: &[&str], gap| Input {
        name: name.into(),
        coding: Coding::category(Vocabulary::new(labels.iter().copied()), gap),
    };
    let inputs = vec![
        number("*/ size\n", centre, 3.0, gap(centre + 1.0)),
        category("size", &HOSTILE, true),
        number("名", -2.0, 0.5, gap(-2.25)),
        category("4 wheels", &["8", "3", "-0.5"], false),
    ];
    Encoding {
        inputs,
        targets,
        source: Source { gaps: Gaps::default().with("-999").with("unknown"), ..Source::default() },
    }
}

/// Compressed and clipped numbers on either side of a plain one, and one with a code of its own.
fn long_tails(centre: f64) -> Encoding {
    let input = |name: &str, centre, transforms: &[Transform]| Input {
        name: name.into(),
        coding: Coding::transformed(Gap::Value(centre - 3.0), transforms.to_vec()),
    };
    let (scale, clip) =
        (Transform::Scale { centre: 0.5, spread: 4.0 }, Transform::Clip { limit: 0.4 });
    let compress = |centre, width| Transform::Compress { centre, width };
    let mut encoding = encoding(10.0, Gap::Value, numbers(3.0));
    encoding.inputs.insert(1, input("income", centre, &[compress(centre, 2.0), scale]));
    encoding.inputs.insert(0, input("debt", -1.0, &[compress(-1.0, 0.25), scale, clip]));
    encoding.inputs.extend(["age", "ozone", "wind"].map(|name| input(name, 0.0, &[scale, clip])));
    encoding.source.formats.entry("age".into()).or_default().missing.push(0.25);
    encoding
}

fn classes(labels: &[&str]) -> Targets {
    let (counts, labels) = (vec![1; labels.len()], Vocabulary::new(labels.iter().copied()));
    Targets::Classes(Classes { name: "kind".into(), labels, counts, levels: (0.0, 1.0) })
}

fn numbers(centre: f64) -> Targets {
    let target = |name: &str| Quantity {
        name: name.into(),
        scale: Scale { centre, spread: 7.0 },
        mean: centre,
    };
    Targets::Numbers(vec![target("y"), target("Y")])
}

fn random<T: Real>(rows: usize, columns: usize) -> Samples<'static, T> {
    let mut random = Random::new((rows + columns) as u64);
    Samples::from_fn(rows, columns, |_, _| T::of(random.uniform(-1.0, 1.0)))
}

fn mlp<T: Real>(inputs: usize, hidden: Activation, outputs: usize, last: Activation) -> Trained<T> {
    let builder = Feedforward::builder(inputs).initial_range(1.5).layer(5, hidden);
    Trained::Mlp(builder.layer(outputs, last).build(1).unwrap())
}

fn elman<T: Real>(lags: usize) -> Trained<T> {
    let network = Elman::new(WIDTH, (4, Activation::Tanh), (2, Activation::LINEAR), 2).unwrap();
    let path = (lags > 0).then(|| Layer::random(lags * WIDTH, 2, Activation::LINEAR, 3).unwrap());
    let forecaster = Forecaster::new(network, path).unwrap();
    Trained::Elman(Box::new(Series {
        forecaster,
        horizon: 1,
        warm_up: 0,
        sequence: None,
        time: None,
    }))
}

/// Hebb's weights for two patterns have many ties; random ones have cycles.
fn hopfield<T: Real>(is_hebb: bool) -> Model {
    let patterns =
        Samples::from_fn(2, 6, |row, cell| if (cell >> row) % 2 == 0 { T::ONE } else { -T::ONE });
    let hebb = Samples::from_fn(6, 6, |i, j| {
        if i == j {
            T::ZERO
        } else {
            patterns.iter().map(|cells| cells[i] * cells[j] / T::of(6.0)).sum()
        }
    });
    let thresholds = random::<T>(1, 6);
    let (weights, thresholds) =
        if is_hebb { (hebb, None) } else { (random(6, 6), Some(thresholds.values())) };
    let mut network = Hopfield::from_weights(weights, thresholds).unwrap();
    network.remember(patterns).unwrap();
    let inputs = (0..6).map(|_| number("cell", 0.5, 0.5, Gap::Keep)).collect();
    let memory = Memory { network, names: vec!["7".into(), "5".into()] };
    Model::new(Encoding { inputs, ..Encoding::default() }, Trained::Hopfield(memory)).unwrap()
}

fn som<T: Real>(distance: Distance) -> Trained<T> {
    let lattice = Lattice::new(4, 2, Cells::Hexagonal).unwrap().torus().unwrap();
    let som = Som::new(lattice, random(8, WIDTH)).unwrap().with_distance(distance);
    let cycle = |count| Some((0..8).map(|unit| unit % count).collect());
    let mut map = Map::new(som);
    (map.labels, map.clusters) = (cycle(HOSTILE.len()), cycle(3));
    Trained::Som(map)
}

fn of_precision<T: Real>() -> Vec<Model> {
    let model = |encoding, network: Trained<T>| Model::new(encoding, network).unwrap();
    let (filled, tanh) = (|targets| encoding(10.0, Gap::Value, targets), Activation::Tanh);
    let kept = || encoding(10.0, |_| Gap::Keep, classes(&HOSTILE));
    let layer = |units, activation| Layer::random(WIDTH, units, activation, 4).unwrap();
    let each_activation = ACTIVATIONS.map(|name| {
        model(filled(numbers(3.0)), mlp(WIDTH, name.parse().unwrap(), 2, Activation::LINEAR))
    });
    let others = [
        model(filled(classes(&HOSTILE)), mlp(WIDTH, tanh, HOSTILE.len(), Activation::Softmax)),
        model(filled(classes(&["9", "2"])), mlp(WIDTH, tanh, 1, Activation::SIGMOID)),
        model(encoding(1.7e9, Gap::Value, numbers(1.7e9)), mlp(WIDTH, tanh, 2, Activation::LINEAR)),
        model(
            filled(classes(&["no", "yes"])),
            Trained::Perceptron(layer(1, Activation::THRESHOLD)),
        ),
        model(filled(Targets::None), Trained::Hebb(layer(3, Activation::LINEAR))),
        model(encoding(10.0, Gap::Last, numbers(3.0)), elman(0)),
        model(encoding(10.0, Gap::Last, numbers(3.0)), elman(3)),
        model(kept(), som(Distance::Euclidean)),
        model(kept(), som(Distance::Cosine)),
        model(long_tails(5.0), mlp(WIDTH + 5, tanh, 2, Activation::LINEAR)),
        model(long_tails(1.7e9), mlp(WIDTH + 5, tanh, 2, Activation::LINEAR)),
        hopfield::<T>(true),
        hopfield::<T>(false),
    ];
    each_activation.into_iter().chain(others).collect()
}

pub fn all() -> Vec<Model> {
    [
        of_precision::<f32>(),
        of_precision::<f64>(),
        vec![side_by_side(), offset(2008.03, (2007.0, 2009.0))],
    ]
    .concat()
}

/// Three networks whose second layers share one block-diagonal matrix.
pub fn side_by_side() -> Model {
    let dense = random::<f32>(6, 12);
    let blocks =
        Samples::from_fn(
            6,
            12,
            |unit, input| if unit / 2 == input / 4 { dense.row(unit)[input] } else { 0.0 },
        );
    let layers = [random(12, WIDTH), blocks, random(2, 6)]
        .map(|weights| Layer::new(weights, None, Activation::Tanh).unwrap());
    let network = Trained::Mlp(Feedforward::from_layers(&layers).unwrap());
    Model::new(encoding(10.0, Gap::Value, numbers(3.0)), network).unwrap()
}

/// A model of one column that lies far from zero.
pub fn offset(centre: f64, seen: (f64, f64)) -> Model {
    let coding = Coding::number(Scale { centre, spread: 0.8 }, Gap::Value(centre)).with_range(seen);
    let encoding =
        Encoding { inputs: vec![Input { name: "year".into(), coding }], ..Encoding::default() };
    Model::new(encoding, mlp::<f32>(1, Activation::Tanh, 1, Activation::LINEAR)).unwrap()
}

/// A model of one column of these labels.
pub fn words(labels: &[&str]) -> Model {
    let coding = Coding::category(Vocabulary::new(labels.iter().copied()), false);
    let mut encoding = encoding(0.0, Gap::Value, Targets::None);
    encoding.inputs = vec![Input { name: "word".into(), coding }];
    Model::new(encoding, mlp::<f32>(labels.len(), Activation::Tanh, 1, Activation::LINEAR)).unwrap()
}

/// A map of categories, and of numbers with this spread.
pub fn map(distance: Distance, spread: f64) -> Model {
    let mut encoding = encoding(10.0, |_| Gap::Keep, classes(&HOSTILE));
    for input in &mut encoding.inputs {
        if input.coding.labels().is_none() {
            input.coding = Coding::number(Scale { spread, ..input.coding.scale() }, Gap::Keep);
        }
    }
    Model::new(encoding, som::<f32>(distance)).unwrap()
}
