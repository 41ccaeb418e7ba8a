//! Resilient backpropagation (Riedmiller and Braun, 1993), with weight backtracking. Each weight has
//! its own step Δ, and only the sign of its gradient g over the whole set counts:
//!
//! | The sign of g | Δ | w |
//! |---|---|---|
//! | is as before | grows by 1.2, up to 50 | moves by −sign(g)·Δ |
//! | has turned | halves, down to 10⁻⁶ | takes its last move back; the next sign counts as new |
//! | is new | stays | moves by −sign(g)·Δ |

use nn_core::{Feedforward, Network, Parameters};
use nn_math::{Random, Real, Threads, kernel, simd::sweep, vector};

use crate::{
    Error, Examples, Loss, Measure, Rule, Trainer,
    error::{check_not_negative, check_positive},
    pass,
    shards::Shards,
    training::{Outcome, Step},
};

/// Rprop for a [`Feedforward`] network. It needs no learning rate, and the order of the rows does
/// not matter. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `first_step` | 0.005 to 0.02 | The range that each first Δ is drawn from | positive |
/// | `loss` | cross-entropy for softmax, else squared error | What is lowered | |
/// | `decay` | 0 | Adds λ·w to the gradient of each weight, but not of a bias | 0 or more |
/// | `epochs` | 1,000 | | |
pub type Rprop = Trainer<RpropSettings>;

/// The settings of [`Rprop`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RpropSettings {
    first_step: (f64, f64),
    loss: Option<Loss>,
    decay: f64,
}

impl Rprop {
    /// The rule with its authors' constants.
    pub fn new() -> Self {
        Self::of(RpropSettings { first_step: (0.005, 0.02), loss: None, decay: 0.0 }, 1000)
    }

    /// Draws each weight's first step between these.
    pub fn first_step(self, low: f64, high: f64) -> Self {
        self.with(|rule| rule.first_step = (low, high))
    }

    /// The loss to lower.
    pub fn loss(self, loss: Loss) -> Self {
        self.with(|rule| rule.loss = Some(loss))
    }

    /// The weight decay λ.
    pub fn decay(self, decay: f64) -> Self {
        self.with(|rule| rule.decay = decay)
    }
}

impl Default for Rprop {
    fn default() -> Self {
        Self::new()
    }
}

impl RpropSettings {
    fn loss<T: Real>(&self, network: &Feedforward<T>) -> Loss {
        Loss::or_usual(self.loss, network.output_layer().activation)
    }
}

/// Each weight's Δ, and its last move, which is 0 after a move was taken back.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Steps<T: Real> {
    sizes: Parameters<T>,
    moves: Parameters<T>,
}

impl<T: Real> Rule<T> for RpropSettings {
    type Network = Feedforward<T>;
    type Data<'a> = Examples<'a, T>;
    type State = Steps<T>;
    type Scratch = Shards<T>;

    fn items(examples: &Examples<'_, T>) -> usize {
        examples.rows()
    }

    fn check(&self, network: &Feedforward<T>, examples: &Examples<'_, T>) -> Result<(), Error> {
        check_positive("the first step", self.first_step.0)?;
        check_positive("the first step", self.first_step.1)?;
        check_not_negative("the weight decay", self.decay)?;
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
        random: &mut Random,
    ) -> Result<Steps<T>, Error> {
        let mut sizes = network.parameters().zeros_like();
        sizes.update(|_, _| T::of(random.uniform(self.first_step.0, self.first_step.1)));
        Ok(Steps { sizes, moves: network.parameters().zeros_like() })
    }

    fn resumes(&self, steps: &Steps<T>, network: &Feedforward<T>) -> bool {
        steps.sizes.is_like(network.parameters()) && steps.moves.is_like(network.parameters())
    }

    fn step(
        &self,
        network: &mut Feedforward<T>,
        examples: &Examples<'_, T>,
        steps: &mut Steps<T>,
        shards: &mut Shards<T>,
        step: Step<'_>,
    ) -> Outcome {
        let (sum, gradient) = shards.gradient(
            network,
            examples,
            step.items,
            (self.loss(network), 1.0 / step.items.len() as f64),
            step.threads,
        );
        let weights = network.parameters_mut();
        if self.decay > 0.0 {
            vector::blend(
                &mut gradient.padded_mut()[..weights.first_bias()],
                T::ONE,
                weights.padded(),
                T::of(self.decay),
            );
        }
        update(weights.padded_mut(), steps, gradient.padded());
        Outcome::new(sum, step.items.len())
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

kernel! {
    fn update<T, V>(isa, weights: &mut [T], steps: &mut Steps<T>, gradient: &[T]) {
        let (zero, one) = (V::zero(isa), V::of(isa, 1.0));
        let written = [weights, steps.sizes.padded_mut(), steps.moves.padded_mut()];
        sweep::<V, 3, 1>(isa, written, [gradient], #[inline(always)] |[w, size, last], [g]| {
            let downhill = one.keep(g.less(zero)) - one.keep(zero.less(g));
            let (as_before, turned) = (zero.less(downhill * last), (downhill * last).less(zero));
            let size = V::select(as_before, (size * V::of(isa, 1.2)).at_most(V::of(isa, 50.0)), size);
            let size = V::select(turned, (size * V::of(isa, 0.5)).at_least(V::of(isa, 1e-6)), size);
            [w + V::select(turned, -last, downhill * size), size, V::select(turned, zero, downhill * size)]
        });
    }
}
