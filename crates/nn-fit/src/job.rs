//! What every family's training shares: the table, its columns, the encoding, and the watch on a run.

use std::{
    ops::ControlFlow,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use nn_core::{Activation, Epoch, History, Random, Real, Samples, Threads, metrics::Summary};
use nn_io::{Coding, Encoding, Input, Scaling, Source, Table, Targets, summarize};
use nn_learn::{Examples, Goal, Measure, Rule, Trainer, Watch};

use crate::{
    Error, Role, Validation,
    columns::Selection,
    options::Options,
    split::{Bundles, Split},
    target::Target,
};

/// The share of the rows that is held out when none is given.
const USUAL_SHARE: f64 = 0.2;
/// No more rows than this are needed to tell when to stop.
const ENOUGH_HELD_OUT: f64 = 5000.0;

/// How far training has come. The plan grows if one stage leads to another.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The epochs done, over all the networks that are trained.
    pub done: usize,
    /// The epochs planned.
    pub planned: usize,
    /// The epoch that has just ended.
    pub epoch: Epoch,
}

/// A table with the roles of its columns decided.
pub struct Job<'a> {
    pub(crate) table: &'a Table,
    pub(crate) options: &'a Options<'a>,
    pub(crate) threads: Threads,
    pub(crate) selection: Selection,
    pub(crate) target: Target,
    bundles: OnceLock<Bundles>,
    done: AtomicUsize,
    planned: AtomicUsize,
}

/// The seeds of the draws that must not be related.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Split,
    Folds,
    /// The network with this index.
    Network(usize),
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        table: &'a Table,
        options: &'a Options<'a>,
        selection: Selection,
        target: Target,
    ) -> Self {
        let threads = options.threads.clone().unwrap_or_else(Threads::all);
        Self {
            table,
            options,
            threads,
            selection,
            target,
            bundles: OnceLock::new(),
            done: 0.into(),
            planned: 0.into(),
        }
    }

    pub(crate) fn seed(&self, draw: Draw) -> u64 {
        let job = match draw {
            Draw::Split => 0,
            Draw::Folds => 1,
            Draw::Network(index) => 2 + index as u64,
        };
        Random::job_seed(self.options.seed, job)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.options.cancel.is_some_and(|flag| flag.load(Relaxed))
    }

    /// Whether the model to go on from may have learned the rows that are now held out.
    pub(crate) fn may_have_seen_rows(&self) -> bool {
        self.options.from.is_some()
            && !matches!(self.options.validation, Some(Validation::Table(_)))
    }

    pub(crate) fn column(&self, role: Role) -> Option<usize> {
        self.selection.roles.iter().position(|&known| known == role)
    }

    pub(crate) fn bundles(&self) -> &Bundles {
        self.bundles.get_or_init(|| {
            let with_role = |role| {
                (0..self.table.columns().len())
                    .filter(move |&index| self.selection.roles[index] == role)
            };
            let categories: Vec<_> = with_role(Role::Category)
                .map(|index| (index, self.table.columns()[index].categories()))
                .collect();
            let inputs = with_role(Role::Number)
                .map(|index| (index, None))
                .chain(categories.iter().map(|(index, found)| (*index, Some(found))));
            Bundles::find(
                self.table,
                &inputs.collect::<Vec<_>>(),
                &self.target,
                self.column(Role::Group),
            )
        })
    }

    /// The share of so many rows that validation takes.
    pub(crate) fn validation_share(&self, rows: usize) -> f64 {
        match self.options.validation {
            Some(Validation::Fraction(share)) => share,
            Some(Validation::Table(_)) => 0.0,
            None => USUAL_SHARE.min(ENOUGH_HELD_OUT / rows as f64),
        }
    }

    /// Holds the validation rows out of these, unless the table is too small.
    pub(crate) fn split(&self, rows: &[u32]) -> Split {
        let share = self.validation_share(rows.len());
        if share == 0.0 || self.bundles().too_few {
            return Split::none(rows);
        }
        self.bundles().hold_out(rows, &self.target, share, self.seed(Draw::Split))
    }

    /// The table and the rows of it that validate a split, if any do.
    pub(crate) fn validation(&self, split: &Split) -> Option<(&'a Table, Vec<u32>)> {
        match self.options.validation {
            Some(Validation::Table(table)) if split.held_out.is_empty() => {
                Some((table, all_rows(table)))
            }
            _ => (!split.held_out.is_empty()).then(|| (self.table, split.held_out.clone())),
        }
    }

    /// The encoding of the model to go on from, or else one that is fitted on these rows.
    pub(crate) fn encoding(
        &self,
        rows: &[u32],
        usual: Scaling,
        output: Activation,
    ) -> Result<Encoding, Error> {
        if let Some(model) = self.options.from {
            return Ok(model.encoding().clone());
        }
        let (columns, chosen) = (self.table.columns(), self.options.scaling);
        // All pixels share one scale, since a corner that hardly varies must not be magnified.
        let is_pixel =
            |index: usize| columns[index].is_pixels() && chosen != Some(Scaling::Standard);
        let numbers = self
            .selection
            .inputs
            .iter()
            .filter(|(index, categories)| categories.is_none() && !is_pixel(*index));
        let mut summaries =
            summarize(self.table, &numbers.map(|input| input.0).collect::<Vec<_>>(), rows)?
                .into_iter();
        let inputs =
            self.selection.inputs.iter().map(|&(index, ref categories)| match categories {
                Some(categories) => Input::category(&columns[index], categories, rows),
                None if is_pixel(index) => Ok(Input::number(
                    columns[index].name(),
                    &Summary::from_iter([0.0, 255.0]),
                    chosen.unwrap_or(Scaling::Range),
                )),
                None => Ok(Input::number(
                    columns[index].name(),
                    &summaries.next().unwrap_or_default(),
                    chosen.unwrap_or(usual),
                )),
            });
        let indices: Vec<usize> = self.selection.inputs.iter().map(|input| input.0).collect();
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let mut source = Source::of(self.table, &indices);
        source.image_shape.take_if(|_| {
            inputs.iter().any(|input| matches!(input.coding, Coding::Category { .. }))
        });
        Ok(Encoding { inputs, targets: self.target.fit(rows, output, chosen), source })
    }

    pub(crate) fn samples<T: Real>(
        &self,
        encoding: &Encoding,
        rows: &[u32],
    ) -> Result<Samples<'static, T>, Error> {
        Ok(encoding.encode(self.table, rows, &self.threads)?.0)
    }

    /// Those of these rows of any table that have targets which the network can give.
    pub(crate) fn examples<T: Real>(
        &self,
        encoding: &Encoding,
        table: &Table,
        rows: &[u32],
        outputs: usize,
    ) -> Result<Examples<'static, T>, Error> {
        let other =
            if std::ptr::eq(table, self.table) { None } else { Some(encoding.actual(table)?) };
        let actual = other.as_ref().unwrap_or(&self.target.actual);
        let limit = self.target.classes().map_or(f64::INFINITY, |classes| classes as f64);
        let rows: Vec<u32> = rows
            .iter()
            .copied()
            .filter(|&row| actual.row(row as usize).iter().all(|&value| value < limit))
            .collect();
        Error::at_least(1, rows.len(), "row with a target", "validation")?;
        Ok(Examples::new(
            encoding.encode(table, &rows, &self.threads)?.0,
            encoding.desired(actual, &rows, outputs),
        )?)
    }

    /// Gives a trainer the settings that every rule shares.
    pub(crate) fn configure<R>(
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

    /// Announces epochs that are about to be run.
    pub(crate) fn plan(&self, epochs: usize) {
        self.planned.fetch_add(epochs, Relaxed);
    }

    /// The meter for a run of at most this many of the epochs that were planned.
    pub(crate) fn meter<N>(
        &self,
        epochs: usize,
    ) -> Meter<'_, impl FnMut(&N, &Epoch) -> ControlFlow<()>> {
        let mut share = Share { job: self, left: epochs };
        let report = move |_: &N, &epoch: &Epoch| {
            share.report(epoch);
            ControlFlow::Continue(())
        };
        Meter { job: self, report }
    }

    /// Plans a run of `epochs`, and trains it on all the threads.
    pub(crate) fn train<'d, T: Real, R: Rule<T>>(
        &self,
        trainer: &Trainer<R>,
        epochs: usize,
        network: &mut R::Network,
        data: &R::Data<'d>,
        validation: Option<&R::Data<'d>>,
    ) -> Result<History, Error> {
        self.plan(epochs);
        Ok(trainer.train_with(
            network,
            data,
            self.meter(epochs).watch(&self.threads).validation(validation),
        )?)
    }
}

/// A run's part of the planned epochs. What it does not use counts as done when it ends.
struct Share<'j> {
    job: &'j Job<'j>,
    left: usize,
}

impl Share<'_> {
    fn report(&mut self, epoch: Epoch) {
        if let Some(progress) = self.job.options.progress.filter(|_| self.left > 0) {
            self.left -= 1;
            progress(Progress {
                done: self.job.done.fetch_add(1, Relaxed) + 1,
                planned: self.job.planned.load(Relaxed),
                epoch,
            });
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.job.done.fetch_add(self.left, Relaxed);
    }
}

/// Reports one run's progress.
pub(crate) struct Meter<'j, F> {
    job: &'j Job<'j>,
    report: F,
}

impl<F> Meter<'_, F> {
    /// A watch that can be cancelled, and that reports to this meter.
    pub(crate) fn watch<'w, N, D>(&'w mut self, threads: &'w Threads) -> Watch<'w, N, D>
    where
        F: FnMut(&N, &Epoch) -> ControlFlow<()>,
    {
        Watch::new().threads(threads).cancel(self.job.options.cancel).on_epoch(&mut self.report)
    }
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").finish_non_exhaustive()
    }
}

pub(crate) fn all_rows(table: &Table) -> Vec<u32> {
    (0..table.rows() as u32).collect()
}

/// A rule's settings, as a model keeps them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Settings(pub Vec<(String, String)>);

impl Settings {
    pub fn rule(name: &str) -> Self {
        Self::default().with("rule", name)
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.with_some(name, Some(value))
    }

    pub fn with_some(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
        self
    }
}

/// A setting that was worked out, to two digits, so that it can be typed again.
pub(crate) fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
