//! Backpropagation through time, for an Elman network unrolled over a window of steps:
//!
//! δₜ = (δʸₜ·Wᵧᵀ + δₜ₊₁·Wₕᵀ) ⊙ f′,  ∂E/∂Wₓ = Σ xₜᵀ·δₜ,  ∂E/∂Wₕ = Σ hₜ₋₁ᵀ·δₜ,  ∂E/∂Wᵧ = Σ hₜᵀ·δʸₜ
//!
//! The weights change after each window. The context goes on into the next, but no error flows
//! back out of it. A window of one step is Elman's own rule, which takes the context as an input.

use alloc::vec::Vec;
use core::ops::Range;

use nn_core::{Elman, Network, Parameters};
use nn_math::{Random, Real, Threads, vector};

use crate::{
    Error, Loss, Measure, Optimizer, Rule, Schedule, Sequences, Trainer,
    error::{check_count, check_positive, check_size},
    loss::Judge,
    optimizer::{Descent, Moments},
    training::{Outcome, Step},
    window::Window,
};

/// Truncated backpropagation through time for an [`Elman`] network. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default for `new` | For `elman` | Purpose | Range |
/// |---|---|---|---|---|
/// | `window` | 64 | 1 | Steps that an error flows back | 1 or more |
/// | `batch` | 32 | 1 | Sequences side by side, of any lengths | 1 or more |
/// | `optimizer`, `rate` | Adam, 0.001 | plain, 0.1 | As in [`Backprop`](crate::Backprop) | |
/// | `clip` | 1 | none | The greatest length of a gradient | positive |
/// | `loss`, `decay`, `schedule` | | | As in `Backprop` | |
/// | `epochs` | 200 | 200 | | |
///
/// ```
/// use nn_learn::{Activation, Bptt, Elman, Samples, Sequences};
///
/// // Say what the input was one step ago.
/// let bit = |step: usize| (step * step % 7 % 2) as f32;
/// let inputs = Samples::from_fn(200, 1, |step, _| bit(step + 1));
/// let echo = Sequences::new(inputs, Samples::from_fn(200, 1, |step, _| bit(step)))?;
/// let mut net = Elman::new(1, (8, Activation::Tanh), (1, Activation::LINEAR), 0)?;
/// assert!(Bptt::new().rate(0.01).train(&mut net, &echo)?.error() < 0.01);
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Bptt = Trainer<BpttSettings>;

/// The settings of [`Bptt`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BpttSettings {
    descent: Descent,
    window: usize,
    batch: usize,
    clip: Option<f64>,
    loss: Option<Loss>,
}

impl Bptt {
    /// Adam on windows of batches of sequences, with clipping.
    pub fn new() -> Self {
        Self::of(
            BpttSettings {
                descent: Descent::new(Optimizer::ADAM),
                window: 64,
                batch: 32,
                clip: Some(1.0),
                loss: None,
            },
            200,
        )
    }

    /// Elman's rule: plain backpropagation at every step, one step back.
    pub fn elman() -> Self {
        Self::new().optimizer(Optimizer::PLAIN).window(1).batch(1).clip(None)
    }

    /// The steps between two updates, and so the furthest that an error flows back.
    pub fn window(self, steps: usize) -> Self {
        self.with(|rule| rule.window = steps)
    }

    /// The sequences in one update.
    pub fn batch(self, sequences: usize) -> Self {
        self.with(|rule| rule.batch = sequences)
    }

    /// Shortens a gradient that is longer than this, since a recurrent one can explode.
    pub fn clip(self, length: impl Into<Option<f64>>) -> Self {
        self.with(|rule| rule.clip = length.into())
    }

    /// The learning rate η.
    pub fn rate(self, rate: f64) -> Self {
        self.with(|rule| rule.descent.rate = Some(rate))
    }

    /// How a gradient changes the weights.
    pub fn optimizer(self, optimizer: Optimizer) -> Self {
        self.with(|rule| rule.descent.optimizer = optimizer)
    }

    /// The weight decay λ.
    pub fn decay(self, decay: f64) -> Self {
        self.with(|rule| rule.descent.decay = decay)
    }

    /// How the rate changes over the run.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.with(|rule| rule.descent.schedule = schedule)
    }

    /// The loss to lower.
    pub fn loss(self, loss: Loss) -> Self {
        self.with(|rule| rule.loss = Some(loss))
    }

    /// The mean loss over all the sequences, and its gradient through their whole length, unclipped.
    pub fn gradient<T: Real>(
        &self,
        network: &Elman<T>,
        data: &Sequences<'_, T>,
    ) -> Result<(f64, Parameters<T>), Error> {
        self.start(network, data)?;
        let (mut window, all): (_, Vec<u32>) =
            (Window::default(), (0..data.count() as u32).collect());
        let rows = window.forward(network, data, &all, 0..longest(data, &all));
        let sum =
            window.backward(network, self.rule.loss(network), all.len(), 1.0 / rows.max(1) as f64);
        Ok((Outcome::new(sum, rows).mean(), window.gradient))
    }
}

impl Default for Bptt {
    fn default() -> Self {
        Self::new()
    }
}

impl BpttSettings {
    fn loss<T: Real>(&self, network: &Elman<T>) -> Loss {
        Loss::or_usual(self.loss, network.output_layer().activation)
    }
}

fn longest<T: Real>(data: &Sequences<'_, T>, batch: &[u32]) -> usize {
    batch.iter().map(|&index| data.spans[index as usize].rows.len()).max().unwrap_or(0)
}

fn windows(steps: usize, len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..steps).step_by(len).map(move |first| first..steps.min(first.saturating_add(len)))
}

impl<T: Real> Rule<T> for BpttSettings {
    type Network = Elman<T>;
    type Data<'a> = Sequences<'a, T>;
    type State = Moments<T>;
    type Scratch = Window<T>;

    fn items(data: &Sequences<'_, T>) -> usize {
        data.count()
    }

    fn batch_size(&self) -> usize {
        self.batch
    }

    /// Each step waits for the one before, which leaves threads nothing worth their cost.
    fn cost(&self, _: &Elman<T>, _: &Sequences<'_, T>) -> usize {
        0
    }

    fn check(&self, network: &Elman<T>, data: &Sequences<'_, T>) -> Result<(), Error> {
        self.descent.check()?;
        check_count("the window", self.window)?;
        self.clip
            .iter()
            .try_for_each(|&length| check_positive("the length to clip a gradient to", length))?;
        check_size("inputs", network.inputs(), data.inputs.columns())?;
        check_size("targets", network.outputs(), data.targets.columns())?;
        if !(network.hidden_layer().activation.has_gradient()
            && network.output_layer().activation.has_gradient())
        {
            return Err(Error::Threshold);
        }
        self.loss(network).check(network.output_layer().activation)
    }

    fn check_values(&self, network: &Elman<T>, data: &Sequences<'_, T>) -> Result<(), Error> {
        self.loss(network).check_targets(network.output_layer().activation, &data.targets)
    }

    fn begin(
        &self,
        network: &Elman<T>,
        _: &Sequences<'_, T>,
        _: &mut Random,
    ) -> Result<Moments<T>, Error> {
        Ok(self.descent.begin(network.parameters()))
    }

    fn resumes(&self, moments: &Moments<T>, network: &Elman<T>) -> bool {
        self.descent.resumes(moments, network.parameters())
    }

    fn step(
        &self,
        network: &mut Elman<T>,
        data: &Sequences<'_, T>,
        moments: &mut Moments<T>,
        window: &mut Window<T>,
        step: Step<'_>,
    ) -> Outcome {
        let (rate, mut outcome) =
            (self.descent.rate() * self.descent.schedule.factor(&step), Outcome::default());
        // A sequence must not count for more because it fell into a short last batch.
        let fullness = (step.items.len() as f64 / self.batch.min(data.count()) as f64).min(1.0);
        for steps in windows(longest(data, step.items), self.window) {
            let scored = window.forward(network, data, step.items, steps);
            if scored == 0 {
                continue;
            }
            outcome.add(Outcome::new(
                window.backward(
                    network,
                    self.loss(network),
                    step.items.len(),
                    fullness / scored as f64,
                ),
                scored,
            ));
            if let Some(most) = self.clip {
                let length = libm::sqrt(
                    vector::dot(window.gradient.padded(), window.gradient.padded()).widen(),
                );
                if length > most {
                    vector::scale(window.gradient.padded_mut(), T::of(most / length));
                }
            }
            self.descent.next(moments, rate).apply_all(
                network.parameters_mut(),
                &mut window.gradient,
                moments,
            );
        }
        outcome
    }

    fn score(
        &self,
        network: &Elman<T>,
        data: &Sequences<'_, T>,
        measure: &Measure,
        window: &mut Window<T>,
        _: &Threads,
    ) -> f64 {
        let judge = Judge::new(
            measure,
            self.loss(network),
            network.output_layer().activation,
            data.targets.values(),
        );
        let (mut total, mut batch) = (Outcome::default(), core::mem::take(&mut window.batch));
        for sequences in windows(data.count(), 32) {
            batch.clear();
            batch.extend(sequences.map(|index| index as u32));
            for steps in windows(longest(data, &batch), 256 / batch.len()) {
                let scored = window.forward(network, data, &batch, steps);
                total.add(Outcome::new(window.measure(&judge), scored));
            }
        }
        window.batch = batch;
        total.mean()
    }
}
