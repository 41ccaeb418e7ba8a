//! Running rules as the user asked: with their seed, threads, limits, progress and trace.

use std::{ops::ControlFlow, sync::atomic::Ordering::Relaxed};

use nn_core::{Epoch, Feedforward, History, OneHot, Random, Real, Samples, Threads};
use nn_io::Targets;
use nn_learn::{Goal, Measure, Rule, Trainer, Watch};

use super::{outcome::Traced, trace::Recorder};
use crate::{
    data::{Dataset, Split},
    error::Error,
    options::Options,
    progress::EpochCounter,
};

/// Runs every network of one fit. It holds no data.
#[expect(missing_debug_implementations, reason = "it is not exported, and holds a callback")]
pub struct Runner<'a> {
    pub(crate) options: &'a Options<'a>,
    pub(crate) threads: Threads,
    epochs: EpochCounter<'a>,
}

/// The seeds of the draws that must not be related.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Split,
    Folds,
    /// The network with this index.
    Network(usize),
}

/// What a feedforward rule learns from.
pub(super) struct TrainingSet<'s, D, T: Real> {
    pub data: &'s D,
    pub validation: Option<&'s D>,
    /// The inputs in `data`, and their rows in the table, for a trace.
    pub inputs: &'s Samples<'s, T>,
    /// How the inputs expand, if they have codes of categories.
    pub one_hot: Option<&'s OneHot>,
    pub rows: &'s [u32],
}

impl<'a> Runner<'a> {
    pub(crate) fn new(options: &'a Options<'a>) -> Self {
        Self {
            options,
            threads: options.threads.clone().unwrap_or_else(Threads::all),
            epochs: EpochCounter::new(options.progress),
        }
    }

    pub(crate) fn seed(&self, draw: Draw) -> u64 {
        let stream = match draw {
            Draw::Split => 0,
            Draw::Folds => 1,
            Draw::Network(index) => 2 + index as u64,
        };
        Random::job_seed(self.options.seed, stream)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.options.cancel.is_some_and(|flag| flag.load(Relaxed))
    }

    /// Holds the validation rows out of these.
    pub(super) fn split(&self, data: &Dataset<'_>, rows: &[u32]) -> Split {
        Split::hold_out(
            data,
            rows,
            self.options.validation_share(rows.len()),
            self.seed(Draw::Split),
        )
    }

    /// Gives a trainer the settings that every rule shares.
    pub(super) fn configure<R>(
        &self,
        trainer: Trainer<R>,
        epochs: usize,
        network: usize,
        targets: &Targets,
    ) -> Trainer<R> {
        let trainer = trainer
            .epochs(epochs)
            .seed(self.seed(Draw::Network(network)))
            .patience(self.options.patience.unwrap_or((epochs / 3).max(20)));
        let trainer = if self.options.no_shuffle { trainer.shuffle(false) } else { trainer };
        let measure = match targets {
            Targets::Numbers(quantities) => Measure::SquaredError {
                units: quantities.iter().map(|quantity| quantity.scale.spread).collect(),
            },
            _ => Measure::ErrorRate,
        };
        if let Some(limit) = self.options.goal {
            trainer.goal(Goal { measure, limit })
        } else {
            trainer
        }
    }

    /// Plans a run of `epochs`, and trains it on all the threads.
    pub(super) fn train<'d, T: Real, R: Rule<T>>(
        &self,
        trainer: &Trainer<R>,
        epochs: usize,
        network: &mut R::Network,
        data: &R::Data<'d>,
        validation: Option<&R::Data<'d>>,
    ) -> Result<History, Error> {
        self.plan(epochs);
        let mut on_epoch = self.on_epoch(epochs);
        Ok(trainer.train_with(network, data, self.watch(&mut on_epoch).validation(validation))?)
    }

    /// The same, keeping a trace if the options ask for one.
    pub(super) fn train_traced<'d, T: Real, R: Rule<T, Network: AsRef<Feedforward<T>>>>(
        &self,
        trainer: &Trainer<R>,
        epochs: usize,
        network: &mut R::Network,
        set: &TrainingSet<'_, R::Data<'d>, T>,
    ) -> Result<Traced, Error> {
        if !self.options.trace {
            return Ok(self.train(trainer, epochs, network, set.data, set.validation)?.into());
        }
        let mut recorder = Recorder::new(network.as_ref(), set.inputs, set.one_hot, set.rows)?;
        let mut on_step =
            |after: &R::Network, batch: &[u32]| recorder.record(after.as_ref(), batch);
        self.plan(epochs);
        let mut on_epoch = self.on_epoch(epochs);
        let watch = self.watch(&mut on_epoch).validation(set.validation).on_step(&mut on_step);
        let history = trainer.train_with(network, set.data, watch)?;
        let (trace, note) = recorder.finish();
        Ok(Traced { history, trace: Some(trace), note })
    }

    /// Announces epochs that are about to be run.
    pub(super) fn plan(&self, epochs: usize) {
        self.epochs.plan(epochs);
    }

    /// The callback that reports a run of at most this many of the planned epochs.
    pub(super) fn on_epoch<N>(&self, epochs: usize) -> impl FnMut(&N, &Epoch) -> ControlFlow<()> {
        let mut progress = self.epochs.start_run(epochs);
        move |_, &epoch| {
            progress.report(epoch);
            ControlFlow::Continue(())
        }
    }

    /// A watch on all the threads, which can be cancelled.
    pub(super) fn watch<'w, N, D>(
        &'w self,
        on_epoch: &'w mut impl FnMut(&N, &Epoch) -> ControlFlow<()>,
    ) -> Watch<'w, N, D> {
        Watch::new().threads(&self.threads).cancel(self.options.cancel).on_epoch(on_epoch)
    }
}
