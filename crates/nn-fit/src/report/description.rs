//! What a model is, for a person or as JSON.

use std::fmt;

use nn_core::Feedforward;
use nn_io::{Coding, Gap, Input, Map, Model, Scale, Source, Step, Targets, Trained, Transform};
use serde_json::{Value, json};

use super::{
    json::{joined, training},
    layout::{count, field, figure, row, table},
    network::describe,
    text,
};
use crate::format::{list, rounded};

/// A larger network's weights are left to its JSON export.
const MOST_SHOWN_WEIGHTS: usize = 200;
/// With more inputs, only the first are listed.
const MOST_SHOWN_INPUTS: usize = 60;

/// What a model reads and predicts, its network, and how it was trained. It displays as a report.
#[derive(Debug, Clone, Copy)]
pub struct Description<'m>(&'m Model);

impl<'m> Description<'m> {
    /// The description of this model.
    pub fn new(model: &'m Model) -> Self {
        Self(model)
    }

    /// The description as one JSON object. The weights are in the model's own JSON.
    pub fn to_json(&self) -> String {
        let encoding = self.0.encoding();
        let network = self.0.network::<f64>().ok();
        let inputs = encoding.inputs.iter().map(input_json);
        let layers = network.as_ref().and_then(|network| network.feedforward()).map(|network| {
            network.layers().iter().map(|layer| json!({"units": layer.units(), "activation": layer.activation.to_string(), "biases": layer.biases.is_some()})).collect::<Value>()
        });
        let head = json!({
            "family": self.0.family().name(),
            "precision": self.0.precision().name(),
            "network": describe(self.0),
            "layers": layers,
            "weights": network.as_ref().map(|network| network.weight_count()),
            "inputs": inputs.collect::<Value>(),
            "targets": encoding.targets.names(),
            "classes": encoding.targets.classes().map(|classes| classes.labels.labels()),
            "outputs": self.0.predictor().columns().iter().map(|column| column.name.as_str()).collect::<Value>(),
            "rows": self.0.training().rows,
        });
        format!("{:#}", joined(head, training(self.0.training())))
    }
}

impl fmt::Display for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.0;
        let encoding = self.0.encoding();
        field(f, "Model", &format!("{}, {}", model.family().name(), model.precision().name()))?;
        field(f, "Network", &describe(self.0))?;
        field(
            f,
            if matches!(encoding.targets, Targets::Classes(_)) { "Classes" } else { "Targets" },
            &text::targets(&encoding.targets),
        )?;
        field(
            f,
            "Writes",
            &list(model.predictor().columns().iter().map(|column| column.name.clone())),
        )?;
        field(
            f,
            "Trained on",
            &Some(model.training().rows)
                .filter(|&rows| rows > 0)
                .map(|rows| count(rows, "row"))
                .unwrap_or_default(),
        )?;
        field(f, "Gaps", &list(gaps(&encoding.source)))?;
        text::training(f, model.training(), "")?;

        let shown = &encoding.inputs
            [..if encoding.inputs.len() > MOST_SHOWN_INPUTS { 5 } else { encoding.inputs.len() }];
        let numbers = shown.iter().filter_map(|input| {
            let coding = Some(&input.coding).filter(|coding| coding.labels().is_none())?;
            let (scale, gap, seen) = (coding.scale(), coding.gap(), coding.range());
            let gap = match gap {
                Gap::Value(value) => figure(value),
                Gap::Last(_) => "last value".to_owned(),
                _ => "unknown".to_owned(),
            };
            let (least, most) = seen.unwrap_or((f64::NAN, f64::NAN));
            Some(row(
                &input.name,
                [scale.centre, scale.spread, least, most]
                    .map(figure)
                    .into_iter()
                    .chain([gap, other_steps(coding)]),
            ))
        });
        let targets = encoding.targets.quantities().iter().map(|target| {
            row(
                format!("{} (target)", target.name),
                [target.scale.centre, target.scale.spread].map(figure),
            )
        });
        let more = (shown.len() < encoding.inputs.len())
            .then(|| vec![format!("and {} more", encoding.inputs.len() - shown.len())]);
        table(
            f,
            [row("number", ["centre", "spread", "least", "most", "a gap is", "steps"])]
                .into_iter()
                .chain(numbers)
                .chain(more)
                .chain(targets),
        )?;
        for input in shown {
            if let Some(labels) = input.coding.labels() {
                let gap = input.width() > labels.labels().len();
                field(
                    f,
                    "Category",
                    &format!(
                        "{}: {}",
                        input.name,
                        list(
                            labels.labels().iter().cloned().chain(gap.then(|| "(gap)".to_owned()))
                        )
                    ),
                )?;
            }
        }

        match model.network::<f64>().as_deref() {
            Ok(Trained::Hopfield(memory)) => {
                writeln!(f).and(field(f, "Patterns", &list(memory.names.iter().cloned())))
            }
            Ok(Trained::Som(map)) => clusters(f, model, map),
            Ok(network) if network.weight_count() <= MOST_SHOWN_WEIGHTS => {
                match network.feedforward() {
                    Some(network) => weights(f, encoding.names(), network),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

/// The user's spellings of a missing value, and each column's codes for one.
fn gaps(source: &Source) -> impl Iterator<Item = String> {
    let codes = source
        .formats
        .iter()
        .flat_map(|(name, it)| it.missing.iter().map(move |code| format!("{code} in {name}")));
    source.gaps.added().iter().cloned().chain(codes)
}

fn input_json(input: &Input) -> Value {
    let Input { name, coding } = input;
    let steps = coding
        .steps()
        .iter()
        .map(|step| step.to_parts())
        .map(|(name, numbers)| json!({name: numbers}));
    let steps: Value = steps.collect();
    if let Some(labels) = coding.labels().map(|it| it.labels()) {
        return json!({"name": name, "type": "category", "labels": labels, "gap": input.width() > labels.len(), "steps": steps});
    }
    let compression = coding.transforms().find_map(|it| match it {
        Transform::Compress { centre, width } => Some(json!({"centre": centre, "width": width})),
        _ => None,
    });
    let fill =
        if let Gap::Value(value) | Gap::Last(value) = coding.gap() { Some(value) } else { None };
    let Scale { centre, spread } = coding.scale();
    json!({"name": name, "type": "number", "compression": compression, "centre": centre, "spread": spread, "fill": fill, "range": coding.range(), "steps": steps})
}

/// The steps of a number that is not just scaled, such as `scale, clip 4`.
fn other_steps(coding: &Coding) -> String {
    let transforms = coding.transforms().filter(|_| !coding.is_linear());
    let words = transforms.map(|transform| match (transform, Step::from(transform).to_parts()) {
        (Transform::Scale { .. }, (name, _)) => name.to_owned(),
        (_, (name, numbers)) => format!(
            "{name} {}",
            Vec::from_iter(numbers.into_iter().map(|it| rounded(it).to_string())).join(" ")
        ),
    });
    words.collect::<Vec<_>>().join(", ")
}

/// A table for each layer, with a column for each unit.
fn weights(
    f: &mut fmt::Formatter<'_>,
    mut inputs: Vec<String>,
    network: &Feedforward<f64>,
) -> fmt::Result {
    for (index, layer) in network.layers().iter().enumerate() {
        let letter = if index + 1 == network.layers().len() { 'y' } else { 'h' };
        let units: Vec<String> =
            (1..=layer.units()).map(|unit| format!("{letter}{unit}")).collect();
        let matrix = network.weights(index);
        let rows = inputs
            .iter()
            .zip(matrix.column_iter())
            .map(|(input, weights)| row(input, weights.iter().copied().map(figure)));
        let biases =
            network.biases(index).map(|biases| row("bias", biases.iter().copied().map(figure)));
        table(
            f,
            [row(format!("layer {}", index + 1), &units)].into_iter().chain(rows).chain(biases),
        )?;
        inputs = units;
    }
    Ok(())
}

/// A column for each cluster: its size, its commonest label, and its mean in the data's own units.
fn clusters(f: &mut fmt::Formatter<'_>, model: &Model, map: &Map<f64>) -> fmt::Result {
    let Some(clusters) = &map.clusters else { return Ok(()) };
    let encoding = model.encoding();
    let count = clusters.iter().max().map_or(0, |last| last + 1).min(20);
    let hits = |unit: usize| map.hits.as_ref().map_or(1, |hits| hits[unit]) as f64;
    let total = |cluster: usize, value: &dyn Fn(usize) -> f64| {
        (0..clusters.len()).filter(|&unit| clusters[unit] == cluster).map(value).sum::<f64>()
    };
    let across = |title: &str, cell: &dyn Fn(usize) -> String| row(title, (0..count).map(cell));
    let mut rows = vec![
        across("cluster", &|cluster| cluster.to_string()),
        across("units", &|cluster| total(cluster, &|_| 1.0).to_string()),
        across("rows", &|cluster| total(cluster, &hits).to_string()),
    ];
    if let (Some(labels), Some(classes)) = (&map.labels, encoding.targets.classes()) {
        let votes = |cluster| {
            (0..classes.counts.len()).map(move |class| {
                total(cluster, &|unit| if labels[unit] == class { hits(unit) } else { 0.0 })
            })
        };
        rows.push(across("mostly", &|cluster| {
            classes.labels.labels()[nn_core::math::vector::argmax(votes(cluster))].clone()
        }));
    }
    for (input, (name, coding)) in
        encoding.names().iter().zip(encoding.codings()).enumerate().take(MOST_SHOWN_INPUTS)
    {
        rows.extend(
            map.means
                .as_ref()
                .map(|means| across(name, &|cluster| figure(coding.invert(means[cluster][input])))),
        );
    }
    table(f, rows)
}
