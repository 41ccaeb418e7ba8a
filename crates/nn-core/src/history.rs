//! How a training run went.

use alloc::vec::Vec;
use core::fmt;

/// Why training ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stop {
    /// The training error reached the goal.
    Goal,
    /// The validation error stopped improving.
    Patience,
    /// The last epoch allowed was run.
    Epochs,
    /// The rule can make no further step.
    Settled,
    /// A callback asked to stop.
    Callback,
    /// The run was cancelled.
    Interrupted,
}

impl Stop {
    const ALL: [Self; 6] = [
        Self::Goal,
        Self::Patience,
        Self::Epochs,
        Self::Settled,
        Self::Callback,
        Self::Interrupted,
    ];

    /// One word for it, as in files and JSON.
    pub fn name(self) -> &'static str {
        ["goal", "patience", "epochs", "settled", "callback", "interrupted"][self as usize]
    }

    /// The reason with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stop| stop.name() == name)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Goal => "the error goal was reached",
            Self::Patience => "the validation error stopped improving",
            Self::Epochs => "the epoch limit was reached",
            Self::Settled => "no further step lowers the error",
            Self::Callback => "a callback stopped it",
            Self::Interrupted => "it was interrupted",
        })
    }
}

/// The errors after one pass over the data, in the rule's own loss.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Epoch {
    /// Counted from 1.
    pub number: usize,
    /// The error on the training rows. Most rules average it over the pass, as the weights change.
    pub error: f64,
    /// The error on the validation rows at the end of the pass, if there are any.
    pub validation: Option<f64>,
}

/// The report of a training run.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct History {
    /// The learning curve. A long run keeps evenly spaced epochs, and the last.
    pub curve: Vec<Epoch>,
    /// The epoch whose weights the network has.
    pub kept: Option<Epoch>,
    /// Why training ended, once it has.
    pub stop: Option<Stop>,
}

impl History {
    /// How many epochs were run.
    pub fn epochs(&self) -> usize {
        self.curve.last().map_or(0, |epoch| epoch.number)
    }

    /// The training error of the epoch that was kept; NaN before the first.
    pub fn error(&self) -> f64 {
        self.kept.map_or(f64::NAN, |epoch| epoch.error)
    }

    /// Adds an epoch, thinning the curve to about `most` points.
    #[doc(hidden)]
    pub fn record(&mut self, epoch: Epoch, most: usize) {
        let spacing = |epochs: usize| epochs.div_ceil(most.max(1)).next_power_of_two();
        let (before, now) = (spacing(self.epochs()), spacing(epoch.number));
        let is_kept = |point: &Epoch| point.number.wrapping_sub(1).is_multiple_of(now);
        if now != before {
            self.curve.retain(is_kept);
        }
        self.curve.pop_if(|last| !is_kept(last));
        self.curve.push(epoch);
    }
}
