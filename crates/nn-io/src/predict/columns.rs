//! What each family's prediction holds.

use std::collections::HashSet;

use nn_core::{Real, Scale};

use crate::{
    Model, Precision, Targets, Trained,
    model::{Either, either},
};

/// One value of every prediction.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OutputColumn {
    /// Its name in a table's header. No two are alike.
    pub name: String,
    /// For a column of labels, the labels that its values are the indices of.
    pub labels: Option<Vec<String>>,
    /// How many of its digits mean anything.
    pub precision: Precision,
}

pub(super) fn of(model: &Model, intervals: bool) -> Vec<OutputColumn> {
    let mut columns =
        either!(Either, &model.network, network => for_family(model, network, intervals));
    let mut taken = HashSet::new();
    for column in &mut columns {
        while !taken.insert(column.name.clone()) {
            column.name.push_str("_output");
        }
    }
    columns
}

/// The digits of an `f32` output come after those of a large offset.
pub(super) fn precision(model: &Model, scale: Scale) -> Precision {
    if scale.centre.abs() > 100.0 * scale.spread { Precision::F64 } else { model.precision() }
}

fn for_family<T: Real>(model: &Model, network: &Trained<T>, intervals: bool) -> Vec<OutputColumn> {
    let number =
        |name: &str| OutputColumn { name: name.into(), labels: None, precision: model.precision() };
    let label = |name: &str, labels: &[String]| OutputColumn {
        labels: Some(labels.to_vec()),
        ..number(name)
    };
    let scaled =
        |name: &str, scale| OutputColumn { precision: precision(model, scale), ..number(name) };
    let encoding = model.encoding();
    match (network, &encoding.targets) {
        (Trained::Hopfield(memory), _) => {
            let cells = encoding
                .inputs
                .iter()
                .map(|input| OutputColumn { precision: Precision::F64, ..number(&input.name) });
            cells
                .chain([
                    label("outcome", &nn_core::Reached::NAMES.map(String::from)),
                    label("match", &memory.names),
                    number("energy"),
                ])
                .collect()
        }
        (Trained::Som(map), targets) => {
            let class = targets.classes().map(|classes| label("label", classes.labels.labels()));
            ["unit", "x", "y", "distance"]
                .map(number)
                .into_iter()
                .chain(class)
                .chain(map.clusters.as_ref().map(|_| number("cluster")))
                .collect()
        }
        (_, Targets::None) => (1..=network.output_layer().map_or(0, |layer| layer.units()))
            .map(|unit| number(&format!("y{unit}")))
            .collect(),
        (_, Targets::Classes(classes)) => {
            let labels = classes.labels.labels();
            let probabilities = labels
                .iter()
                .filter(|_| model.gives_probabilities())
                .map(|label| number(&format!("p_{label}")));
            [label(&classes.name, labels)].into_iter().chain(probabilities).collect()
        }
        (_, Targets::Numbers(quantities)) => {
            let ends = quantities.iter().filter(|_| intervals).flat_map(|target| {
                ["low", "high"].map(|end| scaled(&format!("{}_{end}", target.name), target.scale))
            });
            quantities.iter().map(|target| scaled(&target.name, target.scale)).chain(ends).collect()
        }
    }
}
