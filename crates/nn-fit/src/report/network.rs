//! A network in a few words.

use nn_core::{Cells, Distance, Feedforward, Real};
use nn_io::{Map, Model, Precision, Trained};

use super::layout::count;

pub(super) fn describe(model: &Model) -> String {
    let words = match model.precision() {
        Precision::F32 => model.network::<f32>().map(|network| in_words(&network)),
        Precision::F64 => model.network::<f64>().map(|network| in_words(&network)),
    };
    words.unwrap_or_default()
}

fn in_words<T: Real>(network: &Trained<T>) -> String {
    let layers = |network: &Feedforward<T>| {
        let sizes = [network.inputs()]
            .into_iter()
            .chain(network.layers().iter().map(|layer| layer.units()));
        let mut activations: Vec<String> =
            network.layers().iter().map(|layer| layer.activation.to_string()).collect();
        activations.dedup();
        format!(
            "{}, {}",
            sizes.map(|size| size.to_string()).collect::<Vec<_>>().join("-"),
            activations.join(" then ")
        )
    };
    let shape = match network {
        Trained::Mlp(network) => layers(network),
        Trained::Perceptron(layer) | Trained::Hebb(layer) => layers(layer.network()),
        Trained::Elman(series) => {
            let network = series.forecaster.network();
            let lags = series.forecaster.lags();
            let path = if lags > 0 {
                format!(", a linear path on {}", count(lags, "lag"))
            } else {
                String::new()
            };
            format!(
                "Elman {}-{}-{}{path}, horizon {}",
                network.inputs(),
                network.hidden_layer().units(),
                network.outputs(),
                series.horizon
            )
        }
        Trained::Hopfield(memory) => format!(
            "Hopfield, {}, {}",
            count(memory.network.units(), "unit"),
            count(memory.names.len(), "pattern")
        ),
        Trained::Som(Map { som, .. }) => {
            let lattice = som.lattice();
            let cosine = if som.distance() == Distance::Cosine { ", cosine distance" } else { "" };
            let cells =
                if lattice.cells() == Cells::Hexagonal { "hexagonal" } else { "rectangular" };
            format!(
                "{}x{} {cells} {}{cosine}",
                lattice.width(),
                lattice.height(),
                if lattice.is_torus() { "torus" } else { "map" }
            )
        }
        _ => network.family().name().to_owned(),
    };
    format!("{shape}, {}", count(network.weight_count(), "weight"))
}
