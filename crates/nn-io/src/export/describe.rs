//! Each family's prediction as a list of steps.

use nn_core::{
    Connection, Distance, Dynamics, ElmanWeights, Feedforward, Hopfield, Network, Parameters,
    Scale, Weights,
};

use super::{
    columns::{Columns, output_scales},
    steps::{Element, Place, Plan, Span, Step},
};
use crate::{Error, Map, Model, Series, Trained};

impl Plan {
    pub(super) fn of(model: &Model) -> Result<Self, Error> {
        let mut plan = Self {
            real: model.precision(),
            inputs: Columns::inputs(model),
            outputs: Columns::outputs(model),
            arrays: Vec::new(),
            steps: Vec::new(),
        };
        let row = plan.encode(model.encoding());
        let zeros = vec![0.0; plan.outputs.list.len()];
        let outputs = plan.array("outputs", Place::Outputs, Element::Output, zeros);
        match &*model.network::<f64>()? {
            Trained::Mlp(network) => plan.feedforward(model, network, row, outputs),
            Trained::Perceptron(layer) | Trained::Hebb(layer) => {
                plan.feedforward(model, layer.network(), row, outputs);
            }
            Trained::Elman(series) => plan.elman(model, series, row, outputs),
            Trained::Hopfield(memory) => plan.hopfield(model, &memory.network, row, outputs),
            Trained::Som(map) => plan.som(map, row, outputs),
        }
        // So far a label is its index.
        for to in 0..outputs.len {
            let column = &plan.outputs.list[to];
            if column.self_coded {
                let codes: Vec<f64> = column.codes().collect();
                let table = plan.constant(&format!("classes_{to}"), Element::Output, codes);
                plan.steps.push(Step::LookUp { outputs, to, index: to, table });
            }
        }
        Ok(plan)
    }

    fn add_product(&mut self, name: &str, to: Span, from: Span, weights: Weights<'_, f64>) {
        let (units, inputs) = weights.shape();
        let blocks = diagonal_blocks(weights);
        let (height, width) = (units / blocks, inputs / blocks);
        let places = (0..units)
            .flat_map(|unit| (0..width).map(move |at| (unit, unit / height * width + at)));
        let weights =
            self.constant(&format!("{name}_weights"), Element::Real, places.map(|at| weights[at]));
        self.steps.push(Step::AddProduct { to, from, weights, blocks });
    }

    /// A layer's net inputs, in a new array.
    fn net(&mut self, name: &str, layer: &Connection, all: &Parameters<f64>, from: Span) -> Span {
        let to = self.zeros(name, Place::Scratch, layer.units());
        if let Some(biases) = layer.biases {
            let from =
                self.constant(&format!("{name}_biases"), Element::Real, all.view(biases).iter());
            self.steps.push(Step::Add { to, from });
        }
        self.add_product(name, to, from, all.view(layer.weights).transpose().to_nalgebra());
        to
    }

    fn layer(&mut self, name: &str, layer: &Connection, all: &Parameters<f64>, from: Span) -> Span {
        let net = self.net(name, layer, all, from);
        self.activate(net, layer.activation)
    }

    fn feedforward(&mut self, model: &Model, network: &Feedforward<f64>, row: Span, outputs: Span) {
        let last = network.layers().iter().zip(1..).fold(row, |from, (layer, number)| {
            self.layer(&format!("layer_{number}"), layer, network.parameters(), from)
        });
        self.decode(model, last, outputs);
    }

    fn elman(&mut self, model: &Model, series: &Series<f64>, row: Span, outputs: Span) {
        let (forecaster, network) = (&series.forecaster, series.forecaster.network());
        let recent = self.zeros("recent", Place::State, forecaster.lags().max(1) * row.len);
        let context = self.zeros("context", Place::State, network.hidden_layer().units());
        let started = self.zeros("started", Place::State, 1);
        let first = self.constant("first_row", Element::Real, model.encoding().before_sequence());
        self.steps.push(Step::TakeRow { row, recent, first, started });

        let hidden = self.net("hidden", network.hidden_layer(), network.parameters(), row);
        self.add_product("context", hidden, context, network.weights(ElmanWeights::Context));
        self.activate(hidden, network.hidden_layer().activation);
        self.steps.push(Step::Copy { to: context, from: hidden });
        let to = self.layer("forecast", network.output_layer(), network.parameters(), hidden);
        if let Some(path) = forecaster.linear() {
            let from = self.layer("path", path.network().output_layer(), path.parameters(), recent);
            self.steps.push(Step::Add { to, from });
        }
        self.decode(model, to, outputs);
    }

    fn hopfield(&mut self, model: &Model, network: &Hopfield<f64>, state: Span, outputs: Span) {
        let units = state.len;
        let [fields, noted] =
            ["fields", "noted"].map(|name| self.zeros(name, Place::Scratch, units));
        let weights =
            self.constant("unit_weights", Element::Real, network.outgoing().transpose().iter());
        let biases = network.thresholds().into_iter().map(|threshold| 0.0 - threshold);
        let biases = self.constant("unit_biases", Element::Real, biases);
        let order = Dynamics::default().order(units).into_iter().map(f64::from);
        let order = self.constant("unit_order", Element::Unit, order);
        let patterns = network.patterns().values().iter().copied();
        let patterns = self.constant("stored_patterns", Element::Sign, patterns);
        let outcome = outputs.part(units, 2);
        self.steps.extend([
            Step::Signs { values: state },
            Step::Add { to: fields, from: biases },
            Step::AddProduct { to: fields, from: state, weights, blocks: 1 },
            Step::Settle { outcome, state, fields, noted, weights, order },
            Step::Identify { outcome, state, patterns },
            Step::Energy { to: outputs.part(units + 2, 1), state, fields, biases },
        ]);
        self.decode(model, state, outputs.part(0, units));
    }

    fn som(&mut self, map: &Map<f64>, from: Span, outputs: Span) {
        let weights =
            self.constant("unit_weights", Element::Real, map.som.components().transpose().iter());
        let (width, cosine) = (map.som.lattice().width(), map.som.distance() == Distance::Cosine);
        self.steps.push(Step::Winner { to: outputs.part(0, 4), from, weights, width, cosine });
        let lists = [("unit_labels", &map.labels), ("unit_clusters", &map.clusters)];
        let lists = lists.into_iter().filter_map(|(name, list)| Some((name, list.as_ref()?)));
        for ((name, list), to) in lists.zip(4..) {
            let table =
                self.constant(name, Element::Output, list.iter().map(|&entry| entry as f64));
            self.steps.push(Step::LookUp { outputs, to, index: 0, table });
        }
    }

    /// From the network's outputs to the data's units or classes.
    fn decode(&mut self, model: &Model, from: Span, to: Span) {
        if let Some(classes) = model.encoding().targets.classes() {
            let cutoff = (classes.levels.0 + classes.levels.1) / 2.0;
            if to.len > 1 {
                self.steps.push(Step::Probabilities { to: to.part(1, to.len - 1), from });
            }
            self.steps.push(Step::Classify { to: to.part(0, 1), from, cutoff });
        } else {
            let mut scales = output_scales(model);
            scales.resize(to.len, Scale::NONE);
            let scales = scales.iter().flat_map(|scale| [scale.spread, scale.centre]);
            let scales = self.constant("output_scales", Element::Output, scales);
            self.steps.push(Step::Unscale { to, from, scales });
        }
    }
}

/// The most equal blocks on the diagonal that hold every weight but zeros. Networks that stand side
/// by side have one each.
fn diagonal_blocks(weights: Weights<'_, f64>) -> usize {
    let (units, inputs) = weights.shape();
    let holds_all = |&blocks: &usize| {
        let inside = |unit, input| unit / (units / blocks) == input / (inputs / blocks);
        units % blocks == 0
            && inputs % blocks == 0
            && (0..units).all(|unit| {
                (0..inputs).all(|input| inside(unit, input) || weights[(unit, input)] == 0.0)
            })
    };
    (2..=units.min(inputs)).rev().find(holds_all).unwrap_or(1)
}
