//! What every family's training shares: the table, its columns and its splits.

use std::sync::{OnceLock, atomic::Ordering::Relaxed};

use nn_core::{History, Random, Real, Samples, Threads};
use nn_io::{Encoding, Table, Targets};
use nn_learn::{Examples, Goal, Measure, Rule, Trainer};

use crate::{
    Error, Role, Validation,
    columns::Selection,
    meter::EpochCount,
    options::Options,
    split::{Bundles, Split},
    target::{Target, desired},
};

/// The share of the rows that is held out when none is given.
const USUAL_SHARE: f64 = 0.2;
/// No more rows than this are needed to tell when to stop.
const ENOUGH_HELD_OUT: f64 = 5000.0;

/// A table with the roles of its columns decided.
pub struct Job<'a> {
    pub(crate) table: &'a Table,
    pub(crate) options: &'a Options<'a>,
    pub(crate) threads: Threads,
    pub(crate) selection: Selection,
    pub(crate) target: Target,
    bundles: OnceLock<Bundles>,
    pub(crate) epochs: EpochCount,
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
            epochs: EpochCount::default(),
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
        self.options.from.is_some() && self.options.validation_table().is_none()
    }

    pub(crate) fn column(&self, role: Role) -> Option<usize> {
        self.columns(role).next()
    }

    pub(crate) fn columns(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.selection.roles.len()).filter(move |&index| self.selection.roles[index] == role)
    }

    pub(crate) fn bundles(&self) -> &Bundles {
        self.bundles.get_or_init(|| {
            let categories: Vec<_> = self
                .columns(Role::Category)
                .map(|index| (index, self.table.columns()[index].categories()))
                .collect();
            let inputs = self
                .columns(Role::Number)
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
            desired(&encoding.targets, actual, &rows, outputs),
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

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").finish_non_exhaustive()
    }
}

pub(crate) fn all_rows(table: &Table) -> Vec<u32> {
    (0..table.rows() as u32).collect()
}
