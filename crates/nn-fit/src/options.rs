//! The settings that the families share.

use std::{borrow::Cow, sync::atomic::AtomicBool};

use nn_core::{Real, Threads};
use nn_io::{Model, Precision, Table, Trained};

use crate::{
    error::{Error, check, check_count, refuse},
    progress::Callback,
};

/// The share of the rows that is held out when none is given.
const USUAL_SHARE: f64 = 0.2;
/// No more rows than this are needed to tell when to stop.
const ENOUGH_HELD_OUT: f64 = 5000.0;
const KEEPS_SHAPE: &str = "--from, which keeps the model's encoding and shape";

/// Whether a target is one of some labels, or a quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Classes.
    Classify,
    /// Numbers.
    Regress,
}

/// How numeric columns are brought to a common size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// To mean 0 and standard deviation 1.
    Standard,
    /// To run from 0 to 1.
    Range,
    /// Not at all.
    None,
}

/// The rows that decide when training stops.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Validation<'a> {
    /// This share of the table, from 0 up to 1. With 0 every row trains.
    Fraction(f64),
    /// Another table.
    Table(&'a Table),
}

impl From<f64> for Validation<'_> {
    fn from(fraction: f64) -> Self {
        Self::Fraction(fraction)
    }
}

impl<'a> From<&'a Table> for Validation<'a> {
    fn from(table: &'a Table) -> Self {
        Self::Table(table)
    }
}

#[derive(Clone, Default)]
#[expect(missing_debug_implementations, reason = "it is not exported, and holds a callback")]
pub struct Options<'a> {
    pub(crate) targets: Vec<String>,
    pub(crate) inputs: Vec<String>,
    pub(crate) ignore: Vec<String>,
    pub(crate) categorical: Vec<String>,
    pub(crate) task: Option<Task>,
    pub(crate) scaling: Option<Scaling>,
    pub(crate) seed: u64,
    pub(crate) precision: Option<Precision>,
    pub(crate) epochs: Option<usize>,
    pub(crate) rate: Option<f64>,
    pub(crate) patience: Option<usize>,
    pub(crate) validation: Option<Validation<'a>>,
    pub(crate) goal: Option<f64>,
    pub(crate) test: Option<&'a Table>,
    pub(crate) folds: Option<usize>,
    pub(crate) group: Option<String>,
    pub(crate) from: Option<&'a Model>,
    pub(crate) no_shuffle: bool,
    pub(crate) no_bias: bool,
    pub(crate) trace: bool,
    pub(crate) threads: Option<Threads>,
    pub(crate) cancel: Option<&'a AtomicBool>,
    pub(crate) progress: Option<Callback<'a>>,
}

/// A shared option, for asking whether it was given.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Flag {
    Target,
    Inputs,
    Ignore,
    Categorical,
    Task,
    Scale,
    Epochs,
    Rate,
    Patience,
    Validation,
    Goal,
    Folds,
    Group,
    From,
    NoShuffle,
    NoBias,
    Trace,
}

impl Flag {
    /// As the command spells it.
    fn name(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Inputs => "inputs",
            Self::Ignore => "ignore",
            Self::Categorical => "categorical",
            Self::Task => "task",
            Self::Scale => "scale",
            Self::Epochs => "epochs",
            Self::Rate => "rate",
            Self::Patience => "patience",
            Self::Validation => "validation",
            Self::Goal => "goal",
            Self::Folds => "folds",
            Self::Group => "group",
            Self::From => "from",
            Self::NoShuffle => "no-shuffle",
            Self::NoBias => "no-bias",
            Self::Trace => "trace",
        }
    }
}

impl<'a> Options<'a> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_count("epochs", 1_000_000_000, self.epochs)?;
        check_count("epochs of patience", usize::MAX, self.patience)?;
        check(
            "the number of folds",
            "from 2 to 10000",
            self.folds.map(|folds| folds as f64),
            |folds| (2.0..=1e4).contains(&folds),
        )?;
        check("the learning rate", "positive and finite", self.rate, |rate| rate > 0.0)?;
        check("the goal", "0 or more, and finite", self.goal, |goal| goal >= 0.0)?;
        check(
            "the share of validation rows",
            "from 0 up to, but not, 1",
            self.fraction(),
            |share| (0.0..1.0).contains(&share),
        )?;
        if self.fraction() == Some(0.0) {
            self.refuse("--validation 0", &[Flag::Patience])?;
        }
        if self.folds.is_none()
            && self.validation.is_some()
            && self.fraction().is_none_or(|share| share == 0.0)
        {
            self.refuse("a run that splits no rows", &[Flag::Group])?;
        }
        if self.from.is_some() {
            use Flag::{Categorical, Ignore, Inputs, NoBias, Scale, Task};
            self.refuse(KEEPS_SHAPE, &[Inputs, Ignore, Categorical, Task, Scale, NoBias])?;
            self.refuse("--from, since the model may have seen the rows", &[Flag::Folds])?;
        }
        Ok(())
    }

    /// The network of the model to go on from.
    pub(crate) fn inherited_network<T: Real>(&self) -> Result<Option<Cow<'a, Trained<T>>>, Error> {
        Ok(self.from.map(Model::network).transpose()?)
    }

    /// A setting of the model to go on from. Of a committee's several values, it is the middle one.
    pub(crate) fn inherited<S: std::str::FromStr>(&self, name: &str) -> Option<S> {
        let values: Vec<&str> = self.from?.training().setting(name)?.split('/').collect();
        values[values.len() / 2].parse().ok()
    }

    /// The choice that was given, or else that of the model to go on from.
    pub(crate) fn or_inherited<C: Copy>(
        &self,
        given: Option<C>,
        name: &str,
        names: &[(&str, C)],
    ) -> Option<C> {
        let inherited = self.inherited::<String>(name);
        given.or_else(|| {
            names
                .iter()
                .find(|(known, _)| Some(*known) == inherited.as_deref())
                .map(|known| known.1)
        })
    }

    /// Refuses, when going on from a model, the first of these options that was given.
    pub(crate) fn refuse_reshaping(&self, options: &[(&'static str, bool)]) -> Result<(), Error> {
        if self.from.is_some() { refuse(KEEPS_SHAPE, options) } else { Ok(()) }
    }

    /// The share of validation rows, if one was given.
    pub(crate) fn fraction(&self) -> Option<f64> {
        if let Some(Validation::Fraction(fraction)) = self.validation {
            Some(fraction)
        } else {
            None
        }
    }

    /// The validation table, if one was given.
    pub(crate) fn validation_table(&self) -> Option<&'a Table> {
        if let Some(Validation::Table(table)) = self.validation { Some(table) } else { None }
    }

    /// The share of so many rows that validation takes.
    pub(crate) fn validation_share(&self, rows: usize) -> f64 {
        match self.validation {
            Some(Validation::Fraction(share)) => share,
            Some(Validation::Table(_)) => 0.0,
            None => USUAL_SHARE.min(ENOUGH_HELD_OUT / rows as f64),
        }
    }

    /// Whether the user said when to stop. The model is then not trained again on all the rows.
    pub(crate) fn sets_early_stopping(&self) -> bool {
        self.any_given(&[Flag::Validation, Flag::Patience])
    }

    /// Whether the model to go on from may have learned the rows that are now held out.
    pub(crate) fn may_have_seen_rows(&self) -> bool {
        self.from.is_some() && self.validation_table().is_none()
    }

    fn is_given(&self, flag: Flag) -> bool {
        match flag {
            Flag::Target => !self.targets.is_empty(),
            Flag::Inputs => !self.inputs.is_empty(),
            Flag::Ignore => !self.ignore.is_empty(),
            Flag::Categorical => !self.categorical.is_empty(),
            Flag::Task => self.task.is_some(),
            Flag::Scale => self.scaling.is_some(),
            Flag::Epochs => self.epochs.is_some(),
            Flag::Rate => self.rate.is_some(),
            Flag::Patience => self.patience.is_some(),
            Flag::Validation => self.validation.is_some(),
            Flag::Goal => self.goal.is_some(),
            Flag::Folds => self.folds.is_some(),
            Flag::Group => self.group.is_some(),
            Flag::From => self.from.is_some(),
            Flag::NoShuffle => self.no_shuffle,
            Flag::NoBias => self.no_bias,
            Flag::Trace => self.trace,
        }
    }

    pub(crate) fn any_given(&self, flags: &[Flag]) -> bool {
        flags.iter().any(|&flag| self.is_given(flag))
    }

    /// Refuses the first of these options that was given.
    pub(crate) fn refuse(&self, context: &'static str, flags: &[Flag]) -> Result<(), Error> {
        flags.iter().try_for_each(|&flag| refuse(context, &[(flag.name(), self.is_given(flag))]))
    }

    /// Refuses what only a network with targets can use.
    pub(crate) fn refuse_supervised(&self, context: &'static str) -> Result<(), Error> {
        use Flag::{Folds, Goal, Group, Patience, Task, Validation};
        self.refuse(context, &[Task, Patience, Validation, Goal, Folds, Group])
    }
}
