//! Levenberg-Marquardt: lowers F = Σ r² + λ·Σ w² by steps between Gauss-Newton and gradient descent,
//!
//! Δw = −(JᵀJ + (λ + μ)·I)⁻¹·(Jᵀr + λ·w)
//!
//! The damping μ falls after a step that lowers F, and rises until one does.
//!
//! Bayesian regularisation (MacKay, 1992; Foresee and Hagan, 1997) also learns λ, from the number γ
//! of the P weights that the n targets determine:
//!
//! γ = P − λ·trace (JᵀJ + λ·I)⁻¹,  λ ← γ·Σ r² / ((n − γ)·Σ w²)

use alloc::vec::Vec;

use nn_core::{Feedforward, Network};
use nn_math::{Cholesky, Random, Real, Threads, View, vector};

use crate::{
    Error, Examples, Loss, Measure, Rule, Run, Trainer,
    error::check_not_negative,
    jacobian::NormalEquations,
    pass,
    shards::Shards,
    training::{Outcome, Step},
};

/// The most weights and biases that [`LevenbergMarquardt`] takes. Its memory grows with their
/// square, and its time with their cube.
pub const MAX_SECOND_ORDER_WEIGHTS: usize = 4000;

/// Levenberg-Marquardt for a small [`Feedforward`] network, on squared error. An epoch is one step
/// on all the rows; it ends with [`Stop::Settled`](crate::Stop) at a minimum. Besides the settings
/// of every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `decay` | 0 | λ divided by the number of rows; for `bayesian`, where λ starts | 0 or more |
/// | `epochs` | 200 | | |
///
/// ```
/// use nn_learn::{Activation, Examples, Feedforward, LevenbergMarquardt, Samples};
///
/// let x = Samples::from_fn(40, 1, |row, _| row as f64 / 10.0 - 2.0);
/// let sine = Examples::new(&x, Samples::from_fn(40, 1, |row, _| x.row(row)[0].sin()))?;
/// let mut net = Feedforward::builder(1).layer(5, Activation::Tanh).layer(1, Activation::LINEAR).build(0)?;
/// assert!(LevenbergMarquardt::new().train(&mut net, &sine)?.error() < 1e-6);
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type LevenbergMarquardt = Trainer<LevenbergMarquardtSettings>;

/// The settings of [`LevenbergMarquardt`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LevenbergMarquardtSettings {
    decay: f64,
    bayesian: bool,
}

impl LevenbergMarquardt {
    /// The rule without regularisation.
    pub fn new() -> Self {
        Self::of(LevenbergMarquardtSettings { decay: 0.0, bayesian: false }, 200)
    }

    /// With Bayesian regularisation, which guards against overfitting without validation data.
    pub fn bayesian() -> Self {
        Self::new().with(|rule| rule.bayesian = true)
    }

    /// The weight decay, which here holds for biases too.
    pub fn decay(self, decay: f64) -> Self {
        self.with(|rule| rule.decay = decay)
    }
}

impl Default for LevenbergMarquardt {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real> Run<T, LevenbergMarquardtSettings> {
    /// Under Bayesian regularisation, γ: how many of the weights the data determines.
    pub fn effective_parameters(&self) -> Option<f64> {
        self.state.effective
    }
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Damping {
    mu: f64,
    lambda: f64,
    effective: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Scratch<T: Real> {
    equations: NormalEquations<T>,
    cholesky: Cholesky,
    shards: Shards<T>,
    weights: Vec<f64>,
    trial: Vec<f64>,
}

impl Damping {
    /// Moves λ toward the evidence's optimum, and returns whether it had far to go.
    fn reestimate(
        &mut self,
        curvature: View<'_, f64>,
        cholesky: &mut Cholesky,
        errors: f64,
        weights: &[f64],
        targets: usize,
    ) -> bool {
        let (before, count) = (self.lambda, weights.len() as f64);
        let wanted =
            cholesky.inverse_trace(curvature, self.lambda).map_or(f64::INFINITY, |trace| {
                let gamma = (count - self.lambda * trace).clamp(0.0, count);
                self.effective = Some(gamma);
                gamma * errors / ((targets as f64 - gamma).max(1.0) * vector::dot(weights, weights))
            });
        // While the fit is still poor, the estimate takes signal for noise, and would flatten the network.
        self.lambda = wanted.max(before / 2.0).min(before * 1.5).max(1e-12);
        (self.lambda / before - 1.0).abs() > 0.01
    }
}

impl<T: Real> Rule<T> for LevenbergMarquardtSettings {
    type Network = Feedforward<T>;
    type Data<'a> = Examples<'a, T>;
    type State = Damping;
    type Scratch = Scratch<T>;

    fn items(examples: &Examples<'_, T>) -> usize {
        examples.rows()
    }

    fn cost(&self, network: &Feedforward<T>, _: &Examples<'_, T>) -> usize {
        network.parameters().count().pow(2).saturating_mul(network.outputs()) / 2
    }

    fn check(&self, network: &Feedforward<T>, examples: &Examples<'_, T>) -> Result<(), Error> {
        check_not_negative("the weight decay", self.decay)?;
        match network.parameters().count() {
            found if found > MAX_SECOND_ORDER_WEIGHTS => {
                Err(Error::TooManyWeights { limit: MAX_SECOND_ORDER_WEIGHTS, found })
            }
            _ => pass::check(network, examples, Loss::SquaredError),
        }
    }

    fn begin(
        &self,
        _: &Feedforward<T>,
        examples: &Examples<'_, T>,
        _: &mut Random,
    ) -> Result<Damping, Error> {
        let lambda = if self.bayesian && self.decay == 0.0 {
            1e-3
        } else {
            self.decay * examples.rows() as f64
        };
        Ok(Damping { mu: 0.01 * examples.rows() as f64, lambda, effective: None })
    }

    fn step(
        &self,
        network: &mut Feedforward<T>,
        examples: &Examples<'_, T>,
        damping: &mut Damping,
        scratch: &mut Scratch<T>,
        step: Step<'_>,
    ) -> Outcome {
        let Scratch { equations, cholesky, shards, weights, trial } = scratch;
        let (rows, outputs, size) =
            (examples.rows(), network.outputs(), network.parameters().count());
        let mut squared_errors = |network: &Feedforward<T>| {
            shards.score(network, examples, Loss::SquaredError, &Measure::Loss, step.threads)
                * (rows * outputs) as f64
        };
        let errors = squared_errors(network);
        let equations = equations.of(network, examples, step.items, step.threads);
        weights.clear();
        weights.extend(network.parameters().values().map(T::widen));
        let still_adapting = self.bayesian
            && damping.reestimate(
                equations.columns(0..size),
                cholesky,
                errors,
                weights,
                rows * outputs,
            );

        let lambda = damping.lambda;
        let objective = errors + lambda * vector::dot(weights, weights);
        let largest_mu =
            1e10 * (0..size).map(|index| equations.get(index, index)).fold(1.0, f64::max);
        let first_mu = damping.mu;
        while damping.mu > 0.0 && damping.mu < largest_mu.min(f64::MAX) {
            trial.clear();
            trial.extend(
                weights
                    .iter()
                    .enumerate()
                    .map(|(index, weight)| equations.get(index, size) + lambda * weight),
            );
            if cholesky.solve(equations.columns(0..size), lambda + damping.mu, trial).is_ok() {
                vector::blend(trial, -1.0, weights, 1.0);
                network.parameters_mut().update(|index, _| T::of(trial[index]));
                let new_errors = squared_errors(network);
                if new_errors + lambda * vector::dot(trial, trial) < objective {
                    damping.mu = (damping.mu / 3.0).max(1e-20);
                    return Outcome::new(new_errors / outputs as f64, rows);
                }
            }
            damping.mu *= 4.0;
        }
        network.parameters_mut().update(|index, _| T::of(weights[index]));
        damping.mu = first_mu;
        Outcome { settled: !still_adapting, ..Outcome::new(errors / outputs as f64, rows) }
    }

    fn score(
        &self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        measure: &Measure,
        scratch: &mut Scratch<T>,
        threads: &Threads,
    ) -> f64 {
        scratch.shards.score(network, examples, Loss::SquaredError, measure, threads)
    }
}
