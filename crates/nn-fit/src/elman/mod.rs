//! Sequences and forecasts: a linear path on the recent rows, and an Elman network for what it leaves.

mod linear;
mod timeline;
mod training;

use nn_core::Real;
use nn_io::{Family, Table, Trained};

pub(crate) use timeline::Timeline;

use crate::{
    Error, Fit, Recipe, Role,
    columns::{Appetite, find_all},
    error::{check_count, refuse},
    fit::Outcome,
    job::Job,
    options::Options,
};

/// The rules that train an Elman network; see [`nn_learn::Bptt`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElmanRule {
    /// Truncated backpropagation through time, with Adam.
    #[default]
    Bptt,
    /// Elman's own: one step back, at every step.
    Elman,
}

/// Fits a model of rows that are time steps, in file order. A row with a gap stays a step, and the
/// last value stands in for the gap. Validation is the end of the series; unless `validation` or
/// `patience` is set, the model is then trained again on all the rows, and keeps the first run's
/// learning curve.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `horizon` | 1 | The rows up to t, targets included, predict row t + horizon; at 0, the other columns predict the same row |
/// | `sequence` | none | A column whose change starts a new sequence |
/// | `lags` | by Akaike's criterion | The rows that the linear path sees; 0 for none. Classes have none |
/// | `hidden` | 16 to 32 | Hidden units |
/// | `rule`, `window`, `batch` | `Bptt`, 48, up to 32 | |
pub type Elman<'a> = Fit<'a, ElmanSettings>;

/// The settings of [`Elman`].
#[derive(Debug, Clone, Default)]
pub struct ElmanSettings {
    rule: Option<ElmanRule>,
    hidden: Option<usize>,
    window: Option<usize>,
    lags: Option<usize>,
    batch: Option<usize>,
    horizon: Option<usize>,
    sequence: Option<String>,
}

impl Elman<'_> {
    /// A model that forecasts this column one row ahead.
    pub fn new(target: impl Into<String>) -> Self {
        Self::default().targets([target])
    }

    /// The learning rule.
    pub fn rule(self, rule: impl Into<Option<ElmanRule>>) -> Self {
        self.with(|family| family.rule = rule.into())
    }

    /// The number of hidden units, and so of context units.
    pub fn hidden(self, units: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.hidden = units.into())
    }

    /// The steps that an error flows back.
    pub fn window(self, steps: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.window = steps.into())
    }

    /// The rows that the linear path sees.
    pub fn lags(self, rows: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.lags = rows.into())
    }

    /// The sequences, or pieces of one, in an update.
    pub fn batch(self, sequences: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.batch = sequences.into())
    }

    /// How many rows ahead the targets are predicted.
    pub fn horizon(self, rows: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.horizon = rows.into())
    }

    /// The column whose change starts a new sequence.
    pub fn sequence<'n>(self, column: impl Into<Option<&'n str>>) -> Self {
        self.with(|family| family.sequence = column.into().map(String::from))
    }
}

impl Recipe for ElmanSettings {
    const FAMILY: Family = Family::Elman;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse("elman, whose validation is the end of the series", &["folds", "group"])?;
        options.refuse("elman", &["no-bias", "trace"])?;
        check_count("hidden units", 4096, self.hidden)?;
        check_count("steps in a window", 100_000, self.window)?;
        check_count("sequences in a batch", usize::MAX, self.batch)?;
        refuse(
            "Elman's rule, which goes one step back",
            &[(
                "window",
                self.rule == Some(ElmanRule::Elman) && self.window.is_some_and(|steps| steps > 1),
            )],
        )?;
        let shape = [
            ("hidden", self.hidden.is_some()),
            ("lags", self.lags.is_some()),
            ("horizon", self.horizon.is_some()),
            ("sequence", self.sequence.is_some()),
        ];
        options.refuse_reshaping(&shape)
    }

    fn appetite(&self) -> Appetite {
        if self.horizon == Some(0) { Appetite::Everything } else { Appetite::Series }
    }

    fn special_columns(
        &self,
        table: &Table,
        options: &Options<'_>,
        targets: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        let inherited = options.from.map(|model| model.network::<f32>()).transpose()?;
        let sequence = match inherited.as_deref() {
            Some(Trained::Elman(series)) => {
                series.sequence.as_ref().map(|name| table.find_name(name))
            }
            _ => self.sequence.as_ref().map(|name| table.find(name)),
        };
        let (sequence, mut timeline) = (sequence.transpose()?, Timeline::default());
        timeline.extend(
            table,
            table.rows(),
            sequence.map(|index| table.columns()[index].name()),
            None,
        )?;
        let spoken_for = [
            targets,
            sequence.as_slice(),
            &find_all(table, &options.ignore)?,
            &find_all(table, &options.inputs)?,
        ]
        .concat();
        let axes = (0..table.columns().len())
            .filter(|index| !spoken_for.contains(index) && timeline.times(table, *index).is_some());
        Ok(axes
            .map(|index| (index, Role::Time))
            .chain(sequence.map(|index| (index, Role::Sequence)))
            .collect())
    }

    fn train<T: Real>(&self, job: &Job<'_>, _: &[u32]) -> Result<Outcome, Error> {
        refuse(
            "classes",
            &[("lags", job.target.classes().is_some() && self.lags.is_some_and(|lags| lags > 0))],
        )?;
        training::train::<T>(self, job)
    }
}
