//! The Delta rule (Widrow and Hoff, 1960), a sample at a time:
//!
//! wᵢⱼ ← wᵢⱼ + α·(dᵢ − yᵢ)·xⱼ
//!
//! With a threshold it is Rosenblatt's perceptron; with a linear unit, Adaline.

use nn_core::{Activation, Layer, Network};
use nn_math::{Random, Real, Samples, Shape, Start, Threads, View, product, vector};

use crate::{
    Error, Examples, Loss, Measure, Rule, Schedule, Trainer,
    error::check_positive,
    examples::stable_rate,
    sample::{self, Deltas, SamplePass},
    shards::Shards,
    training::{Outcome, Step},
};

/// The Delta rule for a [`Layer`]. Each epoch is scored on the whole set, and the best weights are
/// kept: on data that no line separates, the run ends with [`Stop::Epochs`](crate::Stop) and those
/// weights, rather than with `Stop::Goal`. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `rate` | 0.1 for a threshold, else one that is stable on the data | α | positive |
/// | `derivative` | no | Multiplies the change by f′, which makes it a gradient | |
/// | `winner_takes_all` | no | y is 1 for the unit with the largest output, and 0 for the rest | |
/// | `schedule` | constant | Lowers the rate, so that Adaline settles | |
/// | `goal`, `epochs` | a mean squared error of 0; 1,000 | | |
///
/// ```
/// use nn_learn::{Activation, Delta, Examples, Layer, Stop};
///
/// let and = Examples::new([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [[0.0], [0.0], [0.0], [1.0]])?;
/// let mut perceptron: Layer = Layer::zeros(2, 1, Activation::THRESHOLD)?;
/// assert_eq!(Delta::new().train(&mut perceptron, &and)?.stop, Some(Stop::Goal));
/// assert_eq!(perceptron.predict(&[1.0, 1.0])?, [1.0]);
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Delta = Trainer<DeltaSettings>;

/// The settings of [`Delta`].
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DeltaSettings {
    rate: Option<f64>,
    derivative: bool,
    winner_takes_all: bool,
    schedule: Schedule,
}

impl Delta {
    /// The textbook rule.
    pub fn new() -> Self {
        Self::of(DeltaSettings::default(), 1000).goal(0.0)
    }

    /// The learning rate α.
    pub fn rate(self, rate: f64) -> Self {
        self.with(|rule| rule.rate = Some(rate))
    }

    /// Whether the change is multiplied by f′.
    pub fn derivative(self, derivative: bool) -> Self {
        self.with(|rule| rule.derivative = derivative)
    }

    /// Whether units compete, as in the perceptron for several classes. Give it linear units and
    /// targets of one 1 among zeros; its error is then the error rate. It can part classes that
    /// no line parts from all the rest.
    pub fn winner_takes_all(self, winner_takes_all: bool) -> Self {
        self.with(|rule| rule.winner_takes_all = winner_takes_all)
    }

    /// How the rate changes over the run.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.with(|rule| rule.schedule = schedule)
    }

    /// Makes a single update, and returns the error before it. For many, without allocating, see
    /// [`Run::update`](crate::Run::update).
    pub fn update<T: Real>(
        &self,
        layer: &mut Layer<T>,
        input: &[T],
        target: &[T],
    ) -> Result<f64, Error> {
        let example =
            Examples::new(Samples::new(input, input.len())?, Samples::new(target, target.len())?)?;
        self.start(layer, &example)?.update(layer, &example)
    }
}

impl Default for Delta {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real> Rule<T> for DeltaSettings {
    type Network = Layer<T>;
    type Data<'a> = Examples<'a, T>;
    /// The rate.
    type State = f64;
    type Scratch = Shards<T>;

    const POCKET: bool = true;

    fn items(examples: &Examples<'_, T>) -> usize {
        examples.rows()
    }

    fn batch_size(&self) -> usize {
        1
    }

    #[inline]
    fn prefetch(examples: &Examples<'_, T>, rows: &[u32]) {
        examples.prefetch(rows);
    }

    fn check(&self, layer: &Layer<T>, examples: &Examples<'_, T>) -> Result<(), Error> {
        self.rate.iter().try_for_each(|&rate| check_positive("the learning rate", rate))?;
        self.schedule.check()?;
        if self.derivative && !layer.activation().has_gradient() {
            return Err(Error::Threshold);
        }
        examples.check_fits(layer.network())
    }

    fn begin(
        &self,
        layer: &Layer<T>,
        examples: &Examples<'_, T>,
        _: &mut Random,
    ) -> Result<f64, Error> {
        let activation = layer.activation();
        let is_perceptron = self.winner_takes_all || !activation.has_gradient();
        let slope = activation.derivative(0.0f64).abs().max(1.0);
        Ok(self.rate.unwrap_or_else(|| {
            if is_perceptron {
                0.1
            } else {
                stable_rate(examples.source().squared_lengths(), 1.0) / (slope * slope)
            }
        }))
    }

    fn step(
        &self,
        layer: &mut Layer<T>,
        examples: &Examples<'_, T>,
        rate: &mut f64,
        shards: &mut Shards<T>,
        step: Step<'_>,
    ) -> Outcome {
        let (rate, mut sum) = (*rate * self.schedule.factor(&step), 0.0);
        let wanted = Deltas {
            loss: Loss::SquaredError,
            output: if self.derivative { layer.activation() } else { Activation::LINEAR },
            scale: -rate,
        };
        for &row in step.items {
            sum += if self.winner_takes_all {
                compete(layer, examples, row, rate, &mut shards.sample)
            } else {
                sample::learn(
                    &mut shards.sample,
                    layer.network_mut(),
                    examples,
                    row as usize,
                    &wanted,
                    None,
                )
            };
        }
        Outcome::new(sum, step.items.len())
    }

    fn score(
        &self,
        layer: &Layer<T>,
        examples: &Examples<'_, T>,
        measure: &Measure,
        shards: &mut Shards<T>,
        threads: &Threads,
    ) -> f64 {
        let measure = if self.winner_takes_all { &Measure::ErrorRate } else { measure };
        shards.score(layer.network(), examples, Loss::SquaredError, measure, threads)
    }
}

/// The update where y is 1 for the winner alone. Returns 1 if the wrong unit won, and otherwise 0.
fn compete<T: Real>(
    layer: &mut Layer<T>,
    examples: &Examples<'_, T>,
    row: u32,
    rate: f64,
    pass: &mut SamplePass<T>,
) -> f64 {
    let input = examples.source().starting_at(row as usize, &mut pass.input);
    let x = View::new(input, Shape::dense(1, examples.width()));
    let desired = examples.targets().row(row as usize);
    let winner = vector::argmax(
        layer.network().predict_with(x.line(0), &mut pass.workspace).unwrap_or_default(),
    );
    if desired[winner] == T::ONE {
        return 0.0;
    }
    let (rate, connection) =
        (T::of(rate) * examples.weight(row as usize), *layer.network().output_layer());
    for (unit, (change, &desired)) in
        pass.change.reshape_to_row(desired.len()).iter_mut().zip(desired).enumerate()
    {
        *change = rate * (desired - if unit == winner { T::ONE } else { T::ZERO });
    }
    let parameters = layer.parameters_mut();
    product(
        parameters.view_mut(connection.weights),
        Start::Keep,
        x.transpose(),
        pass.change.view(),
    );
    if let Some(biases) = connection.biases {
        vector::blend(parameters.view_mut(biases).line(0), T::ONE, pass.change.values(), T::ONE);
    }
    1.0
}
