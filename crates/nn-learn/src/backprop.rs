//! Backpropagation (Rumelhart, Hinton and Williams, 1986): Δw = −η·∂E/∂w.
//!
//! `pass` finds ∂E/∂w, and `optimizer` turns it into Δw.

use nn_core::{Feedforward, Network};
use nn_math::{Random, Real, Start, Threads};

use crate::{
    Error, Examples, Loss, Measure, Optimizer, Rule, Schedule, Trainer,
    blocks::{CACHED_BYTES, update_from_pass, update_from_shards},
    optimizer::{Descent, Moments},
    pass,
    sample::{self, Deltas},
    shards::{Shards, repays_shards},
    training::{Outcome, Step},
};

/// Backpropagation for a [`Feedforward`] network. As it comes it is the textbook rule: plain
/// gradient descent, a sample at a time. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `rate` | 0.1; for Adam 0.001 | The size of a step | positive |
/// | `momentum`, `optimizer` | none | Smooths or adapts the steps | 0 up to 1 |
/// | `batch` | 1; for Adam 32 | Rows in an update; `usize::MAX` for all | 1 or more |
/// | `loss` | cross-entropy for softmax, else squared error | What is lowered | |
/// | `decay` | 0 | Pulls weights, but not biases, toward 0 | 0 or more |
/// | `schedule` | constant | Lowers the rate over the run | |
/// | `epochs` | 1,000; for Adam 200 | | |
///
/// ```
/// use nn_learn::{Activation, Backprop, Examples, Feedforward, Stop};
///
/// let xor = Examples::new([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [[0.0], [1.0], [1.0], [0.0]])?;
/// let mut net: Feedforward =
///     Feedforward::builder(2).layer(4, Activation::Tanh).layer(1, Activation::SIGMOID).build(0)?;
/// let history = Backprop::new().rate(0.5).momentum(0.9).goal(1e-3).train(&mut net, &xor)?;
/// assert_eq!(history.stop, Some(Stop::Goal));
/// assert!(net.predict(&[0.0, 1.0])?[0] > 0.9);
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Backprop = Trainer<BackpropSettings>;

/// The settings of [`Backprop`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BackpropSettings {
    descent: Descent,
    batch: usize,
    loss: Option<Loss>,
}

impl Backprop {
    /// The textbook rule.
    pub fn new() -> Self {
        Self::of(
            BackpropSettings { descent: Descent::new(Optimizer::PLAIN), batch: 1, loss: None },
            1000,
        )
    }

    /// Adam on batches of 32, which suits most networks without tuning.
    pub fn adam() -> Self {
        Self::new().optimizer(Optimizer::ADAM).batch(32).epochs(200)
    }

    /// The learning rate η.
    pub fn rate(self, rate: f64) -> Self {
        self.with(|rule| rule.descent.rate = Some(rate))
    }

    /// Gradient descent that repeats this share of its last change.
    pub fn momentum(self, momentum: f64) -> Self {
        self.optimizer(Optimizer::Descent { momentum })
    }

    /// How a gradient changes the weights.
    pub fn optimizer(self, optimizer: Optimizer) -> Self {
        self.with(|rule| rule.descent.optimizer = optimizer)
    }

    /// The rows in one update. A short last batch makes a step that is shorter in proportion.
    pub fn batch(self, rows: usize) -> Self {
        self.with(|rule| rule.batch = rows)
    }

    /// The loss to lower.
    pub fn loss(self, loss: Loss) -> Self {
        self.with(|rule| rule.loss = Some(loss))
    }

    /// The weight decay λ: each update also takes η·λ of every weight away.
    pub fn decay(self, decay: f64) -> Self {
        self.with(|rule| rule.descent.decay = decay)
    }

    /// How the rate changes over the run.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.with(|rule| rule.descent.schedule = schedule)
    }
}

impl Default for Backprop {
    fn default() -> Self {
        Self::new()
    }
}

impl BackpropSettings {
    #[inline]
    fn loss<T: Real>(&self, network: &Feedforward<T>) -> Loss {
        Loss::or_usual(self.loss, network.output_layer().activation)
    }
}

impl<T: Real> Rule<T> for BackpropSettings {
    type Network = Feedforward<T>;
    type Data<'a> = Examples<'a, T>;
    type State = Moments<T>;
    type Scratch = Shards<T>;

    fn items(examples: &Examples<'_, T>) -> usize {
        examples.rows()
    }

    fn batch_size(&self) -> usize {
        self.batch
    }

    #[inline]
    fn prefetch(examples: &Examples<'_, T>, rows: &[u32]) {
        examples.prefetch(rows);
    }

    fn check(&self, network: &Feedforward<T>, examples: &Examples<'_, T>) -> Result<(), Error> {
        self.descent.check()?;
        pass::check(network, examples, self.loss(network))
    }

    fn check_values(
        &self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
    ) -> Result<(), Error> {
        self.loss(network).check_targets(network.output_layer().activation, examples.targets())
    }

    fn begin(
        &self,
        network: &Feedforward<T>,
        _: &Examples<'_, T>,
        _: &mut Random,
    ) -> Result<Moments<T>, Error> {
        Ok(self.descent.begin(network.parameters()))
    }

    fn resumes(&self, moments: &Moments<T>, network: &Feedforward<T>) -> bool {
        self.descent.resumes(moments, network.parameters())
    }

    fn step(
        &self,
        network: &mut Feedforward<T>,
        examples: &Examples<'_, T>,
        moments: &mut Moments<T>,
        shards: &mut Shards<T>,
        step: Step<'_>,
    ) -> Outcome {
        let (rows, threads, loss) = (step.items, step.threads, self.loss(network));
        let rate = self.descent.rate() * self.descent.schedule.factor(&step);
        // A row must not count for more because it fell into a short last batch.
        let share = 1.0 / self.batch.min(examples.rows()).max(rows.len()) as f64;
        if repays_shards(network, rows.len()) {
            let (sum, shards, room) =
                shards.gradients(network, examples, rows, (loss, share), threads);
            update_from_shards(
                &self.descent.next(moments, rate),
                shards,
                network.parameters_mut(),
                room,
                moments,
                threads,
            );
            return Outcome::new(sum, rows.len());
        }

        let scale = if self.descent.is_plain() { -rate } else { 1.0 } * share;
        if let &[row] = rows {
            let wanted = Deltas { loss, output: network.output_layer().activation, scale };
            if self.descent.is_plain() {
                return Outcome::new(
                    sample::learn(
                        &mut shards.sample,
                        network,
                        examples,
                        row as usize,
                        &wanted,
                        None,
                    ),
                    1,
                );
            }
            let (pass, gradient) = shards.for_sample(network);
            let sum = sample::learn(pass, network, examples, row as usize, &wanted, Some(gradient));
            self.descent.next(moments, rate).apply_all(network.parameters_mut(), gradient, moments);
            return Outcome::new(sum, 1);
        }

        let (pass, gradient) = shards.first(network);
        pass.forward(network, examples, rows, true, threads);
        let sum = pass.compare(loss, network.output_layer().activation, scale);
        pass.backward(network, threads);

        let (layers, weights) = network.layers_and_parameters_mut();
        if self.descent.is_plain() {
            pass.gradient(weights, Start::Keep, layers, threads);
        } else if size_of_val(weights.padded()) <= CACHED_BYTES {
            pass.gradient(gradient, Start::Zero, layers, threads);
            self.descent.next(moments, rate).apply_all(weights, gradient, moments);
        } else {
            let update = self.descent.next(moments, rate);
            let upcoming = if examples.can_prefetch(rows.len()) { &[] } else { step.upcoming };
            update_from_pass(
                &update,
                (pass, (examples.source(), upcoming)),
                (layers, weights),
                gradient,
                moments,
                threads,
            );
        }
        Outcome::new(sum, rows.len())
    }

    fn score(
        &self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        measure: &Measure,
        shards: &mut Shards<T>,
        threads: &Threads,
    ) -> f64 {
        shards.score(network, examples, self.loss(network), measure, threads)
    }
}
