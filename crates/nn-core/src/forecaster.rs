//! An Elman network beside a linear path: yₜ = Elman(xₜ) + A·[xₜ, xₜ₋₁, …] + a.
//!
//! Saturating units cannot follow a trend out of the range that they were trained on, and are slow
//! to learn a season. A linear autoregression does both, and leaves the network what is not linear.

use alloc::vec::Vec;

use nn_math::Real;

use crate::{Context, Elman, Error, Layer, Workspace};

/// An [`Elman`] network, and perhaps a layer over the last few rows whose outputs are added to its own.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "(Elman<T>, Option<Layer<T>>)", into = "(Elman<T>, Option<Layer<T>>)")
)]
pub struct Forecaster<T: Real = f32> {
    network: Elman<T>,
    linear: Option<Layer<T>>,
}

/// The last few rows of a sequence, the newest first. The first row stands in for those before it.
#[derive(Debug, Clone, Default)]
#[doc(hidden)]
pub struct Recent<T>(Vec<T>);

impl<T: Real> Recent<T> {
    /// Takes the next row, and returns the last `lags` rows, end to end.
    pub fn push(&mut self, row: &[T], lags: usize) -> &[T] {
        let len = lags * row.len();
        if self.0.len() != len {
            self.0.clear();
            self.0.extend(row.iter().cycle().take(len));
        } else if len > 0 {
            self.0.copy_within(..len - row.len(), row.len());
            self.0[..row.len()].copy_from_slice(row);
        }
        &self.0
    }

    /// Forgets the sequence so far.
    pub fn reset(&mut self) {
        self.0.clear();
    }
}

/// What a [`Forecaster`] remembers of a sequence.
#[derive(Debug, Clone, Default)]
pub struct ForecastState<T: Real = f32> {
    context: Context<T>,
    recent: Recent<T>,
    workspace: Workspace<T>,
    outputs: Vec<T>,
}

impl<T: Real> ForecastState<T> {
    /// The state at the start of a sequence.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the sequence so far.
    pub fn reset(&mut self) {
        self.context.reset();
        self.recent.reset();
    }
}

impl<T: Real> Forecaster<T> {
    /// Joins the two paths. The inputs of `linear` are the last few rows end to end, the newest first.
    /// The first row of a sequence stands in for those before it.
    pub fn new(network: Elman<T>, linear: Option<Layer<T>>) -> Result<Self, Error> {
        if let Some(linear) = &linear {
            Error::check_size("outputs of the linear path", network.outputs(), linear.outputs())?;
            Error::check_size(
                "inputs of the linear path",
                linear.inputs().next_multiple_of(network.inputs()),
                linear.inputs(),
            )?;
        }
        Ok(Self { network, linear })
    }

    /// The recurrent path.
    pub fn network(&self) -> &Elman<T> {
        &self.network
    }

    /// The linear path.
    pub fn linear(&self) -> Option<&Layer<T>> {
        self.linear.as_ref()
    }

    /// How many rows the linear path sees.
    pub fn lags(&self) -> usize {
        self.linear.as_ref().map_or(0, |linear| linear.inputs() / self.network.inputs())
    }

    /// Takes one step, and returns its outputs. It allocates nothing once the state has been used.
    pub fn step<'s>(&self, input: &[T], state: &'s mut ForecastState<T>) -> Result<&'s [T], Error> {
        let recurrent = self.network.step(input, &mut state.context)?;
        let Some(linear) = &self.linear else { return Ok(recurrent) };
        let linear = linear
            .network()
            .predict_with(state.recent.push(input, self.lags()), &mut state.workspace)?;
        state.outputs.clear();
        state
            .outputs
            .extend(recurrent.iter().zip(linear).map(|(&recurrent, &linear)| recurrent + linear));
        Ok(&state.outputs)
    }
}

impl<T: Real> TryFrom<(Elman<T>, Option<Layer<T>>)> for Forecaster<T> {
    type Error = Error;

    fn try_from((network, linear): (Elman<T>, Option<Layer<T>>)) -> Result<Self, Error> {
        Self::new(network, linear)
    }
}

impl<T: Real> From<Forecaster<T>> for (Elman<T>, Option<Layer<T>>) {
    fn from(forecaster: Forecaster<T>) -> Self {
        (forecaster.network, forecaster.linear)
    }
}
