//! A network and its scalers as constants that nn-core loads, so that a device can go on learning.

use nn_core::{Connection, Feedforward, Network, Parameters, Scaler};

use super::{
    rust::{NUMBERS, PUBLIC, float, string, table},
    text,
};
use crate::{Error, Gap, Input, Model, Precision, Trained};

impl Model {
    /// A Rust module whose `network()` builds the nn-core network without `std`, and whose `scaler()`
    /// turns raw values into that network's inputs.
    pub fn to_rust_constants(&self) -> Result<String, Error> {
        let (encoding, real) = (self.encoding(), self.precision().name());
        let mut module = Module { precision: self.precision(), parts: Vec::new() };
        let (kind, body) = module.network(&*self.network()?);
        let mut parts = vec![
            format!(
                "// {} {} model, in {real}.\n// It needs nn-core, whose default features may be off.\n",
                text::OPENING,
                self.family().name()
            ),
            format!(
                "/// The trained network.\n{PUBLIC}\n{NUMBERS}\n\
                 pub fn network() -> Result<nn_core::{kind}<{real}>, nn_core::Error> {{\n    {body}\n}}\n"
            ),
        ];

        module.strings(
            "INPUT_NAMES",
            "The network's inputs. `COLUMN=LABEL` is 1 for that label, and else 0.",
            &encoding.names(),
        );
        let fills = encoding.inputs.iter().flat_map(|input: &Input| {
            let labels = input.coding.labels().map(|labels| labels.labels().len());
            (0..input.width()).map(move |place| match (labels, input.coding.gap()) {
                (Some(labels), _) => f64::from(place == labels),
                (None, Gap::Value(value) | Gap::Last(value)) => value,
                (None, Gap::Keep) => f64::NAN,
            })
        });
        let fills = fills.map(|fill| float(fill, Precision::F64));
        module.public(
            "FILLS",
            "What stands in for a gap in each input, before scaling.",
            "f64",
            fills,
        );
        parts.push(module.scaler(
            "scaler",
            "INPUT",
            "From raw values to the network's inputs.",
            &encoding.scaler()?,
        ));
        let targets = encoding.targets.quantities();
        if !targets.is_empty() {
            parts.push(module.scaler(
                "target_scaler",
                "TARGET",
                "From raw targets to the network's outputs.",
                &Scaler::new(targets.iter().map(|target| target.scale))?,
            ));
        }
        if let Some(classes) = encoding.targets.classes() {
            module.strings(
                "LABELS",
                "The classes, in the order of the outputs. A lone output stands for the second.",
                classes.labels.labels(),
            );
            let levels =
                [classes.levels.0, classes.levels.1].map(|level| float(level, self.precision()));
            module.public("LEVELS", "The outputs that mean no and yes.", real, levels);
        }
        Ok([parts, module.parts].concat().join("\n"))
    }
}

/// The tables of a module.
struct Module {
    precision: Precision,
    parts: Vec<String>,
}

impl Module {
    fn public(
        &mut self,
        name: &str,
        about: &str,
        element: &str,
        items: impl IntoIterator<Item = String>,
    ) {
        self.parts
            .push(format!("/// {about}\n{PUBLIC}\n{NUMBERS}\npub {}", table(name, element, items)));
    }

    fn strings(&mut self, name: &str, about: &str, texts: &[String]) {
        self.public(name, about, "&str", texts.iter().map(|text| string(text)));
    }

    fn reals(&mut self, name: &str, about: &str, values: impl IntoIterator<Item = f64>) {
        let precision = self.precision;
        self.public(
            name,
            about,
            precision.name(),
            values.into_iter().map(|value| float(value, precision)),
        );
    }

    fn parameters(&mut self, name: &str, parameters: &Parameters<f64>) {
        self.reals(
            name,
            "Weights and biases, in the order of `nn_core::Parameters`.",
            parameters.values(),
        );
    }

    /// Adds a scaler's tables, and returns the function that loads them.
    fn scaler(&mut self, function: &str, side: &str, about: &str, scaler: &Scaler) -> String {
        let scales = scaler.scales().iter().map(|scale| format!("nn_core::{scale:?}"));
        self.public(&format!("{side}_SCALES"), about, "nn_core::Scale", scales);
        let mut body = format!("nn_core::Scaler::new({side}_SCALES)");
        if scaler.compressions().iter().any(Option::is_some) {
            let compressions = (scaler.compressions().iter())
                .map(|it| it.map_or("None".into(), |it| format!("Some(nn_core::{it:?})")));
            self.public(
                &format!("{side}_COMPRESSIONS"),
                "What draws in each long tail, before scaling.",
                "Option<nn_core::Compression>",
                compressions,
            );
            body += &format!("?.with_compressions({side}_COMPRESSIONS)");
        }
        if !scaler.later().is_empty() {
            let later = scaler
                .later()
                .iter()
                .map(|(input, it)| format!("({input}, nn_core::Transform::{it:?})"));
            self.public(
                &format!("{side}_TRANSFORMS"),
                "What follows the scales, and for which input.",
                "(usize, nn_core::Transform)",
                later,
            );
            body += &format!("?.then({side}_TRANSFORMS)");
        }
        format!(
            "/// {about}\n{PUBLIC}\npub fn {function}() -> Result<nn_core::Scaler, nn_core::Error> {{\n    {body}\n}}\n"
        )
    }

    /// Adds the network's tables, and returns its type and the expression that builds it.
    fn network(&mut self, network: &Trained<f64>) -> (&'static str, String) {
        match network {
            Trained::Mlp(network) => ("Feedforward", self.feedforward("PARAMETERS", network)),
            Trained::Perceptron(layer) | Trained::Hebb(layer) => {
                ("Layer", self.feedforward("PARAMETERS", layer.network()) + "?.try_into()")
            }
            Trained::Elman(series) => {
                let network = series.forecaster.network();
                self.parameters("PARAMETERS", network.parameters());
                let path = series.forecaster.linear().map_or("None".into(), |path| {
                    format!(
                        "Some({}?.try_into()?)",
                        self.feedforward("LINEAR_PATH", path.network())
                    )
                });
                let (hidden, output) =
                    (shape(network.hidden_layer()), shape(network.output_layer()));
                let elman = format!(
                    "nn_core::Elman::from_values({}, ({hidden}), ({output}), &PARAMETERS)?",
                    network.inputs()
                );
                (
                    "Forecaster",
                    format!(
                        "let network = {elman};\n    let path = {path};\n    nn_core::Forecaster::new(network, path)"
                    ),
                )
            }
            Trained::Hopfield(memory) => {
                let (network, units) = (&memory.network, memory.network.units());
                self.reals(
                    "WEIGHTS",
                    "The weights into each unit.",
                    network.outgoing().transpose().iter(),
                );
                self.reals("THRESHOLDS", "Each unit's threshold.", network.thresholds());
                self.reals(
                    "PATTERNS",
                    "The stored patterns.",
                    network.patterns().values().iter().copied(),
                );
                self.strings("PATTERN_NAMES", "The name of each pattern.", &memory.names);
                let body = format!(
                    "let weights = nn_core::Samples::new(&WEIGHTS[..], {units})?;
    let mut memory = nn_core::Hopfield::from_weights(weights, Some(&THRESHOLDS))?;
    memory.remember(nn_core::Samples::new(&PATTERNS[..], {units})?)?;
    Ok(memory)"
                );
                ("Hopfield", body)
            }
            Trained::Som(map) => {
                let (som, lattice) = (&map.som, map.som.lattice());
                self.parameters("PARAMETERS", som.parameters());
                for (name, about, list) in [
                    ("UNIT_LABELS", "Each unit's place in `LABELS`.", &map.labels),
                    ("UNIT_CLUSTERS", "Each unit's cluster.", &map.clusters),
                ] {
                    list.iter().for_each(|list| {
                        self.public(name, about, "usize", list.iter().map(usize::to_string))
                    });
                }
                let body = format!(
                    "let lattice = nn_core::Lattice::new({}, {}, nn_core::Cells::{:?})?{};
    let weights = nn_core::Samples::new(&PARAMETERS[..], {})?;
    Ok(nn_core::Som::new(lattice, weights)?.with_distance(nn_core::Distance::{:?}))",
                    lattice.width(),
                    lattice.height(),
                    lattice.cells(),
                    if lattice.is_torus() { ".torus()?" } else { "" },
                    som.inputs(),
                    som.distance(),
                );
                ("Som", body)
            }
        }
    }

    fn feedforward(&mut self, name: &str, network: &Feedforward<f64>) -> String {
        self.parameters(name, network.parameters());
        let layers = network.layers().iter().map(|layer| {
            format!("\n        .biases({}).layer({})", layer.biases.is_some(), shape(layer))
        });
        format!(
            "nn_core::Feedforward::builder({}){}\n        .build_from(&{name})",
            network.inputs(),
            layers.collect::<String>()
        )
    }
}

fn shape(layer: &Connection) -> String {
    format!("{}, nn_core::Activation::{:?}", layer.units(), layer.activation)
}
