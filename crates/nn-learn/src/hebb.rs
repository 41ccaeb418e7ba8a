//! Hebbian learning, a sample at a time, with y = f(W·x), rate α and decay γ:
//!
//! | Rule | Δwᵢⱼ, before the decay −γ·wᵢⱼ | The weights go to |
//! |---|---|---|
//! | Hebb (1949) | α·yᵢ·xⱼ | infinity, along the first principal component |
//! | Oja (1982, 1989) | α·yᵢ·(xⱼ − Σₖ yₖ·wₖⱼ) | a basis of the leading principal subspace |
//! | Sanger (1989) | α·yᵢ·(xⱼ − Σₖ≤ᵢ yₖ·wₖⱼ) | the principal components, in order |

use nn_core::{Layer, Network, Workspace};
use nn_math::{Matrix, Order, Random, Real, Samples, Start, Threads, product, vector};

use crate::{
    Error, Measure, Rule, Schedule, Trainer,
    error::{check_finite, check_fraction, check_positive, check_size},
    examples::stable_rate,
    training::{Outcome, Step},
};

/// Hebbian learning for a [`Layer`], without targets. Biases do not learn. Its error is the share
/// of the variance that the weights do not [explain](Layer::explained_variance). Principal
/// components need centred data and linear units. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default for `new` | For `oja` and `sanger` | Range |
/// |---|---|---|---|
/// | `rate` | 0.1 | one that is stable on the data | positive |
/// | `decay` | 0 | 0 | 0 up to 1 |
/// | `schedule` | constant | falls to 0, as a cosine | |
/// | `epochs`, `shuffle` | 1, no | 100, yes | |
///
/// ```
/// use nn_learn::{Activation, Hebb, Layer};
///
/// let mut neuron = Layer::new([[1.0, -1.0, 0.0, 0.5]], None, Activation::SIGN)?;
/// Hebb::new().rate(1.0).update(&mut neuron, &[1.0, -2.0, 1.5, 0.0])?;
/// assert!(neuron.weights().iter().eq(&[2.0, -3.0, 1.5, 0.5]));
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Hebb = Trainer<HebbSettings>;

/// The settings of [`Hebb`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct HebbSettings {
    form: Form,
    rate: Option<f64>,
    decay: f64,
    schedule: Schedule,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Form {
    Plain,
    Oja,
    Sanger,
}

impl Hebb {
    /// Hebb's own rule, whose weights grow without bound.
    pub fn new() -> Self {
        Self::of(
            HebbSettings {
                form: Form::Plain,
                rate: Some(0.1),
                decay: 0.0,
                schedule: Schedule::Constant,
            },
            1,
        )
        .shuffle(false)
    }

    /// Oja's rule, which keeps the weights at length 1.
    pub fn oja() -> Self {
        Self::of(
            HebbSettings { form: Form::Oja, rate: None, decay: 0.0, schedule: Schedule::Cosine },
            100,
        )
    }

    /// Sanger's rule, in which each neuron learns what those before it have left.
    pub fn sanger() -> Self {
        Self::oja().with(|rule| rule.form = Form::Sanger)
    }

    /// The learning rate α.
    pub fn rate(self, rate: f64) -> Self {
        self.with(|rule| rule.rate = Some(rate))
    }

    /// The share γ of each weight that is forgotten at every update.
    pub fn decay(self, decay: f64) -> Self {
        self.with(|rule| rule.decay = decay)
    }

    /// How the rate changes over the run.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.with(|rule| rule.schedule = schedule)
    }

    /// Makes a single update. For many, without allocating, see [`Run::update`](crate::Run::update).
    pub fn update<T: Real>(&self, layer: &mut Layer<T>, input: &[T]) -> Result<(), Error> {
        let sample = Samples::new(input, input.len())?;
        self.start(layer, &sample)?.update(layer, &sample).map(drop)
    }
}

impl Default for Hebb {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Default)]
pub struct Scratch<T: Real> {
    workspace: Workspace<T>,
    /// α·y.
    learned: Matrix<T>,
    /// −α·yₖ·yᵢ, where unit k counts against unit i.
    overlaps: Matrix<T>,
    forgotten: Matrix<T>,
}

impl<T: Real> Rule<T> for HebbSettings {
    type Network = Layer<T>;
    type Data<'a> = Samples<'a, T>;
    /// The rate.
    type State = f64;
    type Scratch = Scratch<T>;

    fn items(samples: &Samples<'_, T>) -> usize {
        samples.rows()
    }

    fn batch_size(&self) -> usize {
        1
    }

    #[inline]
    fn prefetch(samples: &Samples<'_, T>, rows: &[u32]) {
        samples.view().prefetch(rows);
    }

    fn check(&self, layer: &Layer<T>, samples: &Samples<'_, T>) -> Result<(), Error> {
        self.rate.iter().try_for_each(|&rate| check_positive("the learning rate", rate))?;
        check_fraction("the decay", self.decay)?;
        self.schedule.check()?;
        check_size("inputs", layer.inputs(), samples.columns())
    }

    fn begin(&self, _: &Layer<T>, samples: &Samples<'_, T>, _: &mut Random) -> Result<f64, Error> {
        check_finite("samples", samples, false)?;
        let squared_lengths = samples.iter().map(|x| vector::dot(x, x));
        Ok(self.rate.unwrap_or_else(|| 0.5 * stable_rate(squared_lengths, 0.0)))
    }

    fn step(
        &self,
        layer: &mut Layer<T>,
        samples: &Samples<'_, T>,
        rate: &mut f64,
        scratch: &mut Scratch<T>,
        step: Step<'_>,
    ) -> Outcome {
        let (rate, kept) = (T::of(*rate * self.schedule.factor(&step)), T::of(1.0 - self.decay));
        let (units, block) = (layer.outputs(), layer.network().output_layer().weights);
        for row in step.items.iter().map(|&row| row as usize) {
            let x = samples.view().rows(row..row + 1);
            let y = layer
                .network()
                .predict_with(samples.row(row), &mut scratch.workspace)
                .unwrap_or_default();
            scratch.learned.reshape(1, units, Order::RowMajor).fill_with(|_, i| rate * y[i]);
            let mut weights = layer.parameters_mut().view_mut(block);
            if self.form != Form::Plain {
                let mut overlaps = scratch.overlaps.reshape(units, units, Order::RowMajor);
                for (k, &output) in y.iter().enumerate() {
                    let (line, first) =
                        (overlaps.line(k), if self.form == Form::Sanger { k } else { 0 });
                    line.iter_mut()
                        .zip(y)
                        .for_each(|(overlap, &other)| *overlap = -rate * output * other);
                    line[..first].fill(T::ZERO);
                }
                let forgotten =
                    scratch.forgotten.reshape(block.shape().rows(), units, block.shape().order());
                product(forgotten, Start::Zero, weights.view(), scratch.overlaps.view());
                vector::blend(weights.values(), kept, scratch.forgotten.values(), T::ONE);
            } else if self.decay > 0.0 {
                vector::scale(weights.values(), kept);
            }
            product(weights, Start::Keep, x.transpose(), scratch.learned.view());
        }
        Outcome::default()
    }

    fn score(
        &self,
        layer: &Layer<T>,
        samples: &Samples<'_, T>,
        _: &Measure,
        _: &mut Scratch<T>,
        _: &Threads,
    ) -> f64 {
        layer
            .explained_variance(samples)
            .map_or(f64::NAN, |shares| (1.0 - shares.iter().sum::<f64>()).max(0.0))
    }

    fn diverged(&self, epoch: usize) -> Error {
        if self.form == Form::Plain { Error::Overflow { epoch } } else { Error::Diverged { epoch } }
    }
}
