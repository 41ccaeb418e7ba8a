//! A recurrent network, and its place in a sequence.

use std::collections::VecDeque;

use nn_core::{ForecastState, Forecaster, Real};

use super::output::{OTHER_TARGETS, write_outputs};
use crate::{
    encoding::{Encoding, Targets, carry_forward},
    error::Error,
};

/// A model of rows that are time steps.
#[derive(Debug, Clone, PartialEq)]
pub struct Series<T: Real = f32> {
    /// The network and its linear path.
    pub forecaster: Forecaster<T>,
    /// The prediction at a row is for the target this many rows later.
    pub horizon: usize,
    /// How many predictions at the start of a sequence are too early to score.
    pub warm_up: usize,
    /// The column whose change starts a new sequence.
    pub sequence: Option<String>,
    /// The column that was the time axis.
    pub time: Option<String>,
}

impl<T: Real> Series<T> {
    pub(super) fn check(&self, targets: &Targets) -> Result<(), Error> {
        Error::unless(*targets != Targets::None, OTHER_TARGETS)?;
        Error::unless(
            self.horizon.max(self.warm_up) <= 1 << 24,
            "its horizon or warm-up is too long",
        )?;
        Error::unless(
            self.forecaster.linear().is_none() || targets.classes().is_none(),
            "classes have no linear path",
        )
    }
}

/// An Elman model's place in a sequence.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sequence<T: Real> {
    state: ForecastState<T>,
    first: Vec<T>,
    last: Vec<T>,
    /// The predictions for rows that have not come yet, end to end.
    pub pending: VecDeque<f64>,
    /// How many rows it has had, besides its own forecasts.
    pub given: usize,
}

impl<T: Real> Sequence<T> {
    pub fn new(encoding: &Encoding) -> Self {
        let first = encoding.before_sequence();
        Self { last: first.clone(), first, ..Self::default() }
    }

    pub fn reset(&mut self) {
        self.given = 0;
        self.state.reset();
        self.last.copy_from_slice(&self.first);
        self.pending.clear();
    }

    pub fn step(
        &mut self,
        series: &Series<T>,
        targets: &Targets,
        inputs: &mut [T],
        row: &mut [f64],
    ) -> Result<(), Error> {
        carry_forward(inputs, &mut self.last);
        write_outputs(targets, &[], series.forecaster.step(inputs, &mut self.state)?, row)?;
        self.pending.extend(&*row);
        self.pending.drain(..self.pending.len().saturating_sub(series.horizon * row.len()));
        Ok(())
    }
}
