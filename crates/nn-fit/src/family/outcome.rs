//! What a family's training gives.

use nn_core::{History, Real};
use nn_io::{Encoding, Model, Trained, Training};

use super::{settings::Settings, trace::Trace};
use crate::{error::Error, note::Note, score::Scores};

/// A model, with what its training found out.
#[derive(Debug)]
pub struct Outcome {
    pub(crate) model: Model,
    /// The rows that it learned from.
    pub(crate) rows: Vec<u32>,
    pub(crate) validation: Option<Scores>,
    pub(crate) trace: Option<Trace>,
    pub(crate) notes: Vec<Note>,
}

impl Outcome {
    pub(crate) fn new<T: Real>(
        encoding: Encoding,
        network: Trained<T>,
        rows: &[u32],
        settings: Settings,
        history: History,
    ) -> Result<Self, Error> {
        let mut training = Training::default();
        training.rows = rows.len();
        training.settings = settings.0;
        training.history = history;
        Ok(Self {
            model: Model::new(encoding, network)?.with_training(training),
            rows: rows.to_vec(),
            validation: None,
            trace: None,
            notes: Vec::new(),
        })
    }

    /// Changes what the model records of its training.
    pub(crate) fn edit_training(self, change: impl FnOnce(&mut Training)) -> Self {
        let mut training = self.model.training().clone();
        change(&mut training);
        Self { model: self.model.with_training(training), ..self }
    }
}

/// A run's history, with its trace if one was asked for.
#[derive(Debug, Default)]
pub(crate) struct Traced {
    pub history: History,
    pub trace: Option<Trace>,
    pub note: Option<Note>,
}

impl From<History> for Traced {
    fn from(history: History) -> Self {
        Self { history, ..Self::default() }
    }
}

impl Traced {
    /// The outcome of training on these rows.
    pub(crate) fn outcome<T: Real>(
        self,
        encoding: Encoding,
        network: Trained<T>,
        rows: &[u32],
        settings: Settings,
    ) -> Result<Outcome, Error> {
        let outcome = Outcome::new(encoding, network, rows, settings, self.history)?;
        Ok(Outcome { trace: self.trace, notes: Vec::from_iter(self.note), ..outcome })
    }
}
