//! When the error is small enough.

use alloc::vec::Vec;

/// A way to measure a network's error on some data. Only the loss counts rows by their weights.
/// Rules without targets have no other measure than their loss.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Measure {
    /// The loss that the rule lowers.
    Loss,
    /// The share of rows that are given the wrong class.
    ErrorRate,
    /// The mean squared error in other units than the network's.
    SquaredError {
        /// What each output's error is multiplied by; 1 for those beyond the list.
        units: Vec<f64>,
    },
}

/// A training error to stop at. A plain number is a limit on the loss.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Goal {
    /// How the error is measured, on the whole training set after each epoch.
    pub measure: Measure,
    /// The error that is good enough.
    pub limit: f64,
}

impl From<f64> for Goal {
    fn from(limit: f64) -> Self {
        Self { measure: Measure::Loss, limit }
    }
}
