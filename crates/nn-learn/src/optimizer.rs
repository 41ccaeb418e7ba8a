//! From a gradient g to new weights w, with rate η and weight decay λ.
//!
//! Gradient descent with momentum α:
//!
//! Δw ← α·Δw − η·(g + λ·w),  w ← w + Δw
//!
//! Adam (Kingma and Ba), with the decay kept apart from the gradient (Loshchilov and Hutter):
//!
//! m ← β₁·m + (1 − β₁)·g,  v ← β₂·v + (1 − β₂)·g²,  w ← (1 − η·λ)·w − η·m̂/(√v̂ + ε)
//!
//! where m̂ = m/(1 − β₁ᵗ) and v̂ = v/(1 − β₂ᵗ) at step t.

use core::ops::Range;

use nn_core::Parameters;
use nn_math::{
    Real, kernel,
    simd::{Lanes, sweep},
};

use crate::{
    Error, Schedule,
    error::{check_fraction, check_not_negative, check_positive},
};

/// How a gradient changes the weights.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Optimizer {
    /// Gradient descent.
    Descent {
        /// α: the share of the last change that is repeated, from 0 up to 1.
        momentum: f64,
    },
    /// A step for each weight that follows the size of its recent gradients.
    Adam {
        /// β₁: the memory of the mean gradient, from 0 up to 1.
        beta1: f64,
        /// β₂: the memory of the mean squared gradient, from 0 up to 1.
        beta2: f64,
        /// ε: guards the division; positive.
        epsilon: f64,
    },
}

impl Optimizer {
    /// Gradient descent without momentum.
    pub const PLAIN: Self = Self::Descent { momentum: 0.0 };
    /// Adam with its authors' constants: 0.9, 0.999 and 10⁻⁸.
    pub const ADAM: Self = Self::Adam { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 };
}

/// The settings that every rule which follows a gradient shares.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Descent {
    pub(crate) optimizer: Optimizer,
    pub(crate) rate: Option<f64>,
    pub(crate) decay: f64,
    pub(crate) schedule: Schedule,
}

impl Descent {
    pub(crate) fn new(optimizer: Optimizer) -> Self {
        Self { optimizer, rate: None, decay: 0.0, schedule: Schedule::Constant }
    }

    #[inline]
    pub(crate) fn rate(&self) -> f64 {
        self.rate.unwrap_or(if matches!(self.optimizer, Optimizer::Adam { .. }) {
            0.001
        } else {
            0.1
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_positive("the learning rate", self.rate())?;
        check_not_negative("the weight decay", self.decay)?;
        self.schedule.check()?;
        match self.optimizer {
            Optimizer::Descent { momentum } => check_fraction("the momentum", momentum),
            Optimizer::Adam { beta1, beta2, epsilon } => {
                check_fraction("Adam's β₁", beta1)?;
                check_fraction("Adam's β₂", beta2)?;
                check_positive("Adam's ε", f64::from(epsilon as f32))
            }
        }
    }

    /// Whether a change is just −η·g, which can be added to the weights as it is computed.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.optimizer == Optimizer::PLAIN && self.decay == 0.0
    }

    /// Whether it uses the first and the second moment.
    fn uses(&self) -> [bool; 2] {
        [!self.is_plain(), matches!(self.optimizer, Optimizer::Adam { .. })]
    }

    pub(crate) fn begin<T: Real>(&self, parameters: &Parameters<T>) -> Moments<T> {
        let [first, second] = self
            .uses()
            .map(|used| if used { parameters.zeros_like() } else { Parameters::default() });
        Moments { first, second, powers: (1.0, 1.0) }
    }

    pub(crate) fn resumes<T: Real>(
        &self,
        moments: &Moments<T>,
        parameters: &Parameters<T>,
    ) -> bool {
        self.uses() == [moments.first.is_like(parameters), moments.second.is_like(parameters)]
    }

    /// The constants of the next update, at this rate.
    #[inline]
    pub(crate) fn next<T: Real>(&self, moments: &mut Moments<T>, rate: f64) -> Update {
        let mut update = Update { optimizer: self.optimizer, rate, shrink: rate * self.decay };
        if let Optimizer::Adam { beta1, beta2, epsilon } = &mut update.optimizer {
            let decayed = |power: f64, beta: f64| if power < 1e-20 { 0.0 } else { power * beta };
            moments.powers = (decayed(moments.powers.0, *beta1), decayed(moments.powers.1, *beta2));
            // m̂/(√v̂ + ε) is m/(√v + ε) with another rate and another ε.
            let root = libm::sqrt(1.0 - moments.powers.1);
            update.rate *= root / (1.0 - moments.powers.0);
            *epsilon *= root;
        }
        update
    }
}

/// What an optimiser remembers: Δw; or Adam's m, v and (β₁ᵗ, β₂ᵗ).
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Moments<T: Real> {
    first: Parameters<T>,
    second: Parameters<T>,
    powers: (f64, f64),
}

/// The same stretch of the weights, their gradient and their moments. An unused moment is empty.
pub(crate) struct Stretch<'a, T> {
    pub weights: &'a mut [T],
    pub gradient: &'a mut [T],
    pub moments: [&'a mut [T]; 2],
}

impl<'a, T: Real> Stretch<'a, T> {
    #[inline]
    pub(crate) fn new(
        weights: &'a mut Parameters<T>,
        gradient: &'a mut Parameters<T>,
        moments: &'a mut Moments<T>,
    ) -> Self {
        let moments = [moments.first.padded_mut(), moments.second.padded_mut()];
        Self { weights: weights.padded_mut(), gradient: gradient.padded_mut(), moments }
    }

    #[inline]
    pub(crate) fn part(&mut self, range: Range<usize>) -> Stretch<'_, T> {
        let moments =
            self.moments.each_mut().map(|moment| moment.get_mut(range.clone()).unwrap_or_default());
        Stretch {
            weights: &mut self.weights[range.clone()],
            gradient: &mut self.gradient[range],
            moments,
        }
    }

    pub(crate) fn split_at(self, at: usize) -> (Self, Self) {
        let (weights, gradient) = (self.weights.split_at_mut(at), self.gradient.split_at_mut(at));
        let [first, second] = self.moments.map(|moment| moment.split_at_mut(at.min(moment.len())));
        (
            Self { weights: weights.0, gradient: gradient.0, moments: [first.0, second.0] },
            Self { weights: weights.1, gradient: gradient.1, moments: [first.1, second.1] },
        )
    }
}

/// The constants of one update.
#[derive(Clone, Copy)]
pub(crate) struct Update {
    optimizer: Optimizer,
    rate: f64,
    /// η·λ.
    shrink: f64,
}

impl Update {
    /// Biases do not decay: they only shift a unit, and cannot make it overfit.
    #[inline]
    pub(crate) fn for_biases(self) -> Self {
        Self { shrink: 0.0, ..self }
    }

    /// Updates a whole network.
    #[inline]
    pub(crate) fn apply_all<T: Real>(
        &self,
        weights: &mut Parameters<T>,
        gradient: &mut Parameters<T>,
        moments: &mut Moments<T>,
    ) {
        let end = weights.padded().len();
        let first_bias = if self.shrink == 0.0 { end } else { weights.first_bias() };
        let mut whole = Stretch::new(weights, gradient, moments);
        apply(self, &mut whole.part(0..first_bias));
        if first_bias < end {
            apply(&self.for_biases(), &mut whole.part(first_bias..end));
        }
    }
}

kernel! {
    pub(crate) fn apply<T, V>(isa, update: &Update, stretch: &mut Stretch<'_, T>) {
        let Stretch { weights, gradient, moments: [first, second] } = stretch;
        let (rate, shrink) = (V::of(isa, -update.rate), V::of(isa, -update.shrink));
        match update.optimizer {
            Optimizer::Descent { .. } if first.is_empty() => {
                sweep::<V, 1, 1>(isa, [weights], [gradient], #[inline(always)] |[w], [g]| [rate.mul_add(g, w)]);
            }
            Optimizer::Descent { momentum } => {
                let momentum = V::of(isa, momentum);
                sweep::<V, 2, 1>(isa, [weights, first], [gradient], #[inline(always)] |[w, change], [g]| {
                    let change = coarse(momentum.mul_add(change, rate.mul_add(g, shrink * w)));
                    [w + change, change]
                });
            }
            Optimizer::Adam { beta1, beta2, epsilon } => {
                let (new1, new2) = (V::of(isa, 1.0 - beta1), V::of(isa, 1.0 - beta2));
                let (beta1, beta2, epsilon) = (V::of(isa, beta1), V::of(isa, beta2), V::of(isa, epsilon));
                // This keeps v, and a faint gradient's square, from becoming subnormal.
                let floor = V::splat(isa, T::MIN_POSITIVE);
                sweep::<V, 3, 1>(isa, [weights, first, second], [gradient], #[inline(always)] |[w, m, v], [g]| {
                    let m = coarse(beta1.mul_add(m, new1 * g));
                    let v = beta2.mul_add(v, g.mul_add(new2 * g, floor));
                    [rate.mul_add(m / (v.sqrt() + epsilon), coarse(shrink.mul_add(w, w))), m, v]
                });
            }
        }
    }
}

/// Rounds away what is far too small to count. Whatever decays with no gradient would otherwise end up
/// subnormal, and many times slower to compute with. Two additions cost less than a comparison.
#[inline(always)]
fn coarse<V: Lanes>(value: V) -> V {
    let shift = V::splat(value.isa(), V::Real::MIN_POSITIVE / V::Real::EPSILON / V::Real::EPSILON);
    value + shift - shift
}
