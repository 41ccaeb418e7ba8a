//! What a user can ask of a model of a series.

use crate::{
    builder::Fit,
    error::{Error, check_count, refuse},
    family::settings::Names,
    options::{Flag, Options},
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

/// The rules of an Elman network.
pub const ELMAN_RULES: Names<ElmanRule> = &[("bptt", ElmanRule::Bptt), ("elman", ElmanRule::Elman)];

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
    pub(super) rule: Option<ElmanRule>,
    pub(super) hidden: Option<usize>,
    pub(super) window: Option<usize>,
    pub(super) lags: Option<usize>,
    pub(super) batch: Option<usize>,
    pub(super) horizon: Option<usize>,
    pub(super) sequence: Option<String>,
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

impl ElmanSettings {
    pub(super) fn validate(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse(
            "elman, whose validation is the end of the series",
            &[Flag::Folds, Flag::Group],
        )?;
        options.refuse("elman", &[Flag::NoBias, Flag::Trace])?;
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
}
