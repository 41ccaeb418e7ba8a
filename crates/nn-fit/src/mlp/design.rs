//! The network and the settings of its rule: those that were given, and the rest by the data's shape.

use nn_core::{Activation, Feedforward, Real};
use nn_io::Encoding;
use nn_learn::{Backprop, Loss, Schedule};

use super::{Hidden, MlpRule, MlpSettings, tails};
use crate::{
    Error, Scaling,
    job::{Draw, Job},
    names::{self, LOSSES, MLP_RULES},
    settings::{Settings, rounded},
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
    pub fn new(settings: &MlpSettings, job: &Job<'_>, rows: usize) -> Result<Self, Error> {
        let (options, rule, is_classes) =
            (job.options, settings.chosen_rule(job.options), job.target.classes().is_some());
        let inherited = options.from.map(|model| model.network::<f32>()).transpose()?;
        let inherited = inherited.as_ref().and_then(|network| network.feedforward());
        let is_step = settings.activation.is_some_and(|activation| !activation.has_gradient());
        let usual_output = match job.target.classes() {
            Some(2) if is_step && settings.loss.is_none() => settings.activation,
            Some(_) => Some(Activation::Softmax),
            None => (settings.loss == Some(Loss::CrossEntropy)).then_some(Activation::SIGMOID),
        };
        let output = inherited
            .map(|network| network.output_layer().activation)
            .or(settings.output_activation)
            .or(usual_output)
            .unwrap_or(Activation::LINEAR);
        let outputs = inherited.map_or(job.target.outputs(output), Feedforward::outputs);
        let widths = job.selection.inputs.iter().map(|(_, categories)| {
            categories.as_ref().map_or(1, |categories| categories.labels.len())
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
        let fan_in = hidden.iter().copied().fold(inputs, usize::max) as f64;
        let usual_batch = [32, 64, 128][usize::from(rows >= 5000) + usize::from(rows >= 30_000)];
        // Another rule's settings mean nothing to this one.
        let same_rule = options.or_inherited(None, "rule", MLP_RULES) == Some(rule);
        let as_before = |name| options.inherited::<f64>(name).filter(|_| same_rule);
        let batch = settings.batch.or(options.inherited("batch").filter(|_| same_rule)).unwrap_or(
            match rule {
                MlpRule::Bp => 1,
                MlpRule::Adam => usual_batch,
                _ => usize::MAX,
            },
        );
        let usual_rate = match rule {
            // A wide layer sums many changes; and a smaller batch makes more of them, each less sure.
            MlpRule::Adam => {
                0.01 * (64.0 / fan_in).min(1.0).sqrt()
                    * (batch as f64 / usual_batch as f64).min(1.0).sqrt()
            }
            _ if output.range().1.is_finite() && job.bundles().too_few => {
                0.5 * (1.0 - settings.momentum.unwrap_or(0.0)).sqrt()
            }
            _ => {
                (0.3 / fan_in).min(0.02)
                    * (batch.min(25) as f64).sqrt()
                    * (1.0 - settings.momentum.unwrap_or(0.0))
            }
        };
        let holds_out = options.fraction() != Some(0.0)
            && (options.validation.is_some() && options.fraction().is_none()
                || !job.bundles().too_few);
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
                .unwrap_or(if takes_entropy && is_classes {
                    Loss::CrossEntropy
                } else {
                    Loss::SquaredError
                }),
            batch,
            rate: options.rate.or(as_before("rate")).unwrap_or(rounded(usual_rate)),
            momentum: settings.momentum.or(as_before("momentum")),
            decay: settings.decay.or(as_before("decay")).unwrap_or(rounded(usual_decay)),
            epochs: 0,
        };
        let (decay, rate) = (settings.decay.unwrap_or(0.0), design.rate);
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

    /// The encoding for these rows. Whoever asks for a linear model expects one of the inputs as they are.
    pub fn encoding(&self, job: &Job<'_>, rows: &[u32]) -> Result<Encoding, Error> {
        let mut encoding = job.encoding(rows, Scaling::Standard, self.output)?;
        let is_linear =
            self.hidden.is_empty() || matches!(self.activation, Activation::Linear { .. });
        if job.options.scaling.is_none() && job.options.from.is_none() && !is_linear {
            tails::compress(job, rows, &mut encoding);
        }
        Ok(encoding)
    }

    /// The untrained network with this index.
    pub fn network<T: Real>(
        &self,
        job: &Job<'_>,
        inputs: usize,
        index: usize,
    ) -> Result<Feedforward<T>, Error> {
        let builder = Feedforward::builder(inputs).biases(!job.options.no_bias);
        let builder = self
            .hidden
            .iter()
            .fold(builder, |builder, &units| builder.layer(units, self.activation));
        // The trainer has the seed of the same index, and must not shuffle by the draws that made the weights.
        builder
            .layer(self.outputs, self.output)
            .build(!job.seed(Draw::Network(index)))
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
        Settings::rule(names::of(MLP_RULES, self.rule))
            .with("loss", names::of(LOSSES, self.loss))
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
