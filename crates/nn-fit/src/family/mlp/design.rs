//! The network and the settings of its rule: those that were given, and the rest by the data's shape.

use nn_core::{Activation, Feedforward, Real};
use nn_learn::{Backprop, Loss, Schedule};

use super::settings::{Hidden, LOSSES, MLP_RULES, MlpRule, MlpSettings};
use crate::{
    data::{
        Dataset,
        encoding::{EncodingPlan, Outliers},
    },
    error::Error,
    family::{
        runner::{Draw, Runner},
        settings::{Settings, name_of},
    },
    format::rounded,
    options::Options,
};

#[derive(Debug, Clone)]
pub(super) struct Design {
    pub rule: MlpRule,
    /// About as many as the encoding will have; a fold may lack a category.
    pub inputs: usize,
    pub hidden: Vec<usize>,
    pub outputs: usize,
    pub activation: Activation,
    pub output: Activation,
    pub loss: Loss,
    pub batch: usize,
    pub rate: f64,
    pub momentum: Option<f64>,
    pub decay: f64,
    pub epochs: usize,
    /// Whether each class counts alike.
    pub balance: bool,
}

/// The multiplications that a default run may spend: about a second on two cores for 1,000 rows,
/// and under ten for 50,000.
pub(super) fn budget(rows: usize) -> f64 {
    9e10 + 2.5e7 * rows as f64
}

/// The weight decay for Adam that suits a typical table. More rows need less.
pub(super) fn typical_decay(rows: usize) -> f64 {
    0.3 * libm::pow(1000.0 / rows.max(250) as f64, 0.75)
}

impl Design {
    pub fn new(
        settings: &MlpSettings,
        data: &Dataset<'_>,
        options: &Options<'_>,
        rows: usize,
    ) -> Result<Self, Error> {
        let rule = settings.chosen_rule(options);
        let classes = data.target.classes();
        let inherited = options.inherited_network::<f32>()?;
        let inherited = inherited.as_ref().and_then(|network| network.feedforward());
        let output = inherited
            .map(|network| network.output_layer().activation)
            .or(settings.output_activation)
            .unwrap_or(usual_output(settings, classes));
        let outputs = inherited.map_or(data.target.outputs(output), Feedforward::outputs);
        let widths =
            data.selection.inputs.iter().map(|input| {
                input.categories.as_ref().map_or(1, |categories| categories.labels.len())
            });
        let inputs = inherited.map_or(widths.sum(), Feedforward::inputs);

        let hidden = match (inherited, &settings.hidden) {
            (Some(network), _) => {
                network.layers()[1..].iter().map(|layer| layer.inputs()).collect()
            }
            (_, Some(Hidden::Layers(layers))) => layers.clone(),
            _ => usual_hidden(rule, rows, inputs, outputs),
        };
        // A few rectifiers can all die, and second-order rules need a smooth function.
        let rectifies = rule == MlpRule::Adam
            && settings.hidden != Some(Hidden::Auto)
            && hidden.iter().all(|&units| units >= 8);
        let takes_entropy = matches!(rule, MlpRule::Bp | MlpRule::Adam | MlpRule::Rprop)
            && matches!(output, Activation::Softmax | Activation::Sigmoid { .. });
        // Another rule's settings mean nothing to this one.
        let same_rule = options.or_inherited(None, "rule", MLP_RULES) == Some(rule);
        let as_before = |name| options.inherited::<f64>(name).filter(|_| same_rule);
        let batch = settings.batch.or(options.inherited("batch").filter(|_| same_rule)).unwrap_or(
            match rule {
                MlpRule::Bp => 1,
                MlpRule::Adam => usual_batch(rows),
                _ => usize::MAX,
            },
        );
        let holds_out = options.fraction() != Some(0.0)
            && (options.validation.is_some() && options.fraction().is_none()
                || !data.groups().too_few);
        let usual_decay = if rule == MlpRule::Adam {
            (typical_decay(rows) / 3.0).min(0.1) * if holds_out { 1.0 } else { 0.1 }
        } else {
            0.0
        };
        let mut design = Self {
            rule,
            inputs,
            hidden,
            outputs,
            activation: settings.activation.unwrap_or(if rectifies {
                Activation::Relu
            } else {
                Activation::Tanh
            }),
            output,
            loss: options
                .or_inherited(settings.loss, if same_rule { "loss" } else { "" }, LOSSES)
                .unwrap_or(if takes_entropy && classes.is_some() {
                    Loss::CrossEntropy
                } else {
                    Loss::SquaredError
                }),
            batch,
            rate: 0.0,
            momentum: settings.momentum.or(as_before("momentum")),
            decay: settings.decay.or(as_before("decay")).unwrap_or(rounded(usual_decay)),
            epochs: 0,
            balance: settings.balance,
        };
        let usual_rate = design.usual_rate(data, rows, settings.momentum.unwrap_or(0.0));
        design.rate = options.rate.or(as_before("rate")).unwrap_or(rounded(usual_rate));
        let decay = settings.decay.unwrap_or(0.0);
        let rate = design.rate;
        if matches!(rule, MlpRule::Bp | MlpRule::Adam) && decay * rate >= 1.0 {
            return Err(Error::DecayTooStrong { decay, rate });
        }
        design.epochs = options.epochs.unwrap_or(design.usual_epochs(rows, holds_out));
        Ok(design)
    }

    pub fn weights(&self) -> f64 {
        let sizes =
            || [self.inputs].into_iter().chain(self.hidden.iter().copied()).chain([self.outputs]);
        sizes()
            .zip(sizes().skip(1))
            .map(|(inputs, units)| (inputs as f64 + 1.0) * units as f64)
            .sum()
    }

    /// The multiplications, or their equal in other work, that backpropagation spends on a row.
    pub fn row_cost(&self) -> f64 {
        (3.0 + 16.0 / self.batch as f64) * self.weights() + 2000.0
    }

    fn usual_rate(&self, data: &Dataset<'_>, rows: usize, momentum: f64) -> f64 {
        let fan_in = self.hidden.iter().copied().fold(self.inputs, usize::max) as f64;
        match self.rule {
            // A wide layer sums many changes; and a smaller batch makes more of them, each less sure.
            MlpRule::Adam => {
                0.01 * (64.0 / fan_in).min(1.0).sqrt()
                    * (self.batch as f64 / usual_batch(rows) as f64).min(1.0).sqrt()
            }
            _ if self.output.range().1.is_finite() && data.groups().too_few => {
                0.5 * (1.0 - momentum).sqrt()
            }
            _ => (0.3 / fan_in).min(0.02) * (self.batch.min(25) as f64).sqrt() * (1.0 - momentum),
        }
    }

    /// With nothing held out, the aim is a close fit, which takes longer.
    fn usual_epochs(&self, rows: usize, holds_out: bool) -> usize {
        let count = rows as f64;
        let affordable = |row_cost: f64, least: f64, most: f64| {
            (budget(rows) / (row_cost * count)).clamp(least, most)
        };
        let epochs = match self.rule {
            MlpRule::Adam => {
                let updates =
                    (75.0 * libm::pow(count, 0.6)).max(if holds_out { 3000.0 } else { 15_000.0 })
                        * (32.0 / self.batch.min(128) as f64).min(1.0);
                affordable(self.row_cost(), 3.0, f64::MAX)
                    .min(updates.max(2000.0) / rows.div_ceil(self.batch) as f64)
                    .max(3.0)
            }
            MlpRule::Bp => {
                affordable(4.0 * self.row_cost() + 40_000.0 / self.batch as f64, 10.0, 10_000.0)
            }
            MlpRule::Rprop => affordable(self.row_cost(), 100.0, 3000.0),
            MlpRule::Lm | MlpRule::Bayes => affordable(
                self.weights().powi(2) * (self.outputs as f64 + self.weights() / count),
                30.0,
                500.0,
            ),
            MlpRule::Genetic => affordable(30.0 * self.row_cost(), 50.0, 1000.0),
        };
        epochs.ceil() as usize
    }

    pub fn encoding_plan(&self) -> EncodingPlan {
        // Whoever asks for a linear model expects one of the inputs as they are.
        let is_linear =
            self.hidden.is_empty() || matches!(self.activation, Activation::Linear { .. });
        let outliers = if is_linear { Outliers::ClipStrays } else { Outliers::ClipAndCompress };
        EncodingPlan { outliers, ..EncodingPlan::standard(self.output) }
    }

    /// The untrained network with this index.
    pub fn network<T: Real>(
        &self,
        runner: &Runner<'_>,
        inputs: usize,
        index: usize,
    ) -> Result<Feedforward<T>, Error> {
        let builder = Feedforward::builder(inputs).biases(!runner.options.no_bias);
        let builder = self
            .hidden
            .iter()
            .fold(builder, |builder, &units| builder.layer(units, self.activation));
        // The trainer has the seed of the same index, and must not shuffle by the draws that made the weights.
        builder
            .layer(self.outputs, self.output)
            .build(!runner.seed(Draw::Network(index)))
            .map_err(Error::Setting)
    }

    /// The trainer for `Bp` and `Adam`.
    pub fn backprop(&self) -> Backprop {
        let trainer = if self.rule == MlpRule::Adam {
            Backprop::adam().schedule(Schedule::Cosine)
        } else {
            Backprop::new().momentum(self.momentum.unwrap_or(0.0))
        };
        trainer.rate(self.rate).batch(self.batch).decay(self.decay).loss(self.loss)
    }

    /// The settings, but for the decay.
    pub fn settings(&self) -> Settings {
        let is_stepwise = matches!(self.rule, MlpRule::Bp | MlpRule::Adam);
        Settings::rule(name_of(MLP_RULES, self.rule))
            .with("loss", name_of(LOSSES, self.loss))
            .with_some("rate", is_stepwise.then_some(self.rate))
            .with_some("schedule", (self.rule == MlpRule::Adam).then_some("cosine"))
            .with_some(
                "batch",
                is_stepwise.then(|| {
                    if self.batch == usize::MAX { "all".to_owned() } else { self.batch.to_string() }
                }),
            )
            .with_some("momentum", self.momentum)
    }
}

fn usual_output(settings: &MlpSettings, classes: Option<usize>) -> Activation {
    let step = settings.activation.filter(|activation| !activation.has_gradient());
    match (classes, step) {
        (Some(2), Some(step)) if settings.loss.is_none() => step,
        (Some(_), _) => Activation::Softmax,
        (None, _) if settings.loss == Some(Loss::CrossEntropy) => Activation::SIGMOID,
        (None, _) => Activation::LINEAR,
    }
}

/// Adam's.
fn usual_batch(rows: usize) -> usize {
    [32, 64, 128][usize::from(rows >= 5000) + usize::from(rows >= 30_000)]
}

fn usual_hidden(rule: MlpRule, rows: usize, inputs: usize, outputs: usize) -> Vec<usize> {
    let within =
        |weights: usize, most: usize| vec![(weights / (inputs + outputs + 1)).clamp(2, most)];
    match rule {
        MlpRule::Adam => {
            let width = if rows < 5000 { 32 } else { 64 };
            let first = if inputs > 256 && rows >= 5000 {
                256
            } else if inputs > 48 {
                2 * width
            } else {
                width
            };
            let second = width.max((2 * outputs).next_multiple_of(16).min(256));
            vec![first.max(second), second]
        }
        MlpRule::Bp | MlpRule::Rprop => vec![(2 * inputs).max(outputs).clamp(8, 64)],
        MlpRule::Lm | MlpRule::Bayes => within(400, 12),
        MlpRule::Genetic => within(100, 6),
    }
}
