//! The report on a fit.

use nn_core::metrics::Summary;
use nn_io::{Family, Model, Targets, Training};

use super::network;
use crate::{
    data::{ColumnUse, Dataset},
    note::Note,
    options::Task,
    score::Scores,
};

/// What a fit read, chose and scored. It displays as a short report, without its notes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The family of the model.
    pub family: Family,
    /// The table's name.
    pub source: String,
    /// What kind of file it was.
    pub format: String,
    /// The rows in the table.
    pub rows: usize,
    /// How each column was used.
    pub columns: Vec<ColumnUse>,
    /// What was predicted, if anything.
    pub task: Option<Task>,
    /// The network in a few words.
    pub network: String,
    /// The settings, the learning curve and any search for a size.
    pub training: Training,
    /// The scores on the rows that the model learned from.
    pub train: Scores,
    /// The scores on rows that the network being scored did not learn from, but that chose its
    /// settings or when to stop, and so flatter it a little.
    pub validation: Option<Scores>,
    /// The scores on the test table, which chose nothing.
    pub test: Option<Scores>,
    /// The scores of each fold of a cross-validation, whose rows chose nothing either.
    pub folds: Vec<Scores>,
    /// What the user should hear of.
    pub notes: Vec<Note>,
    /// How long it took.
    pub seconds: f64,
    pub(super) targets: Targets,
    pub(super) is_series: bool,
}

impl Report {
    /// The report on a model with these training scores, and so far no others.
    pub(crate) fn new(data: &Dataset<'_>, model: &Model, train: Scores) -> Self {
        Self {
            family: model.family(),
            source: data.table.source().to_owned(),
            format: data.table.format().to_string(),
            rows: data.table.rows(),
            columns: data.selection.uses(data.table, model.encoding()),
            task: data.target.task().filter(|_| data.usage.is_supervised()),
            network: network::describe(model),
            training: model.training().clone(),
            train,
            validation: None,
            test: None,
            folds: Vec::new(),
            notes: Vec::new(),
            seconds: 0.0,
            targets: data.target.kind.clone(),
            is_series: data.usage.is_series(),
        }
    }

    /// Each of the [figures](Scores::figures), over the folds.
    pub fn fold_summaries(&self) -> Vec<(&'static str, Summary)> {
        let names = self.folds.iter().take(1).flat_map(Scores::figures).map(|(name, _)| name);
        names
            .map(|name| (name, self.folds.iter().filter_map(|fold| fold.get(name)).collect()))
            .collect()
    }

    /// The error and the baseline's, on the rows that say most about new ones.
    pub(super) fn held_out_errors(&self) -> Option<(f64, f64)> {
        let mean = |part: fn((f64, f64)) -> f64| {
            self.folds.iter().map(|fold| part(fold.errors())).collect::<Summary>().mean()
        };
        let folds =
            (!self.folds.is_empty()).then(|| (mean(|errors| errors.0), mean(|errors| errors.1)));
        self.test
            .as_ref()
            .map(Scores::errors)
            .or(folds)
            .or(self.validation.as_ref().map(Scores::errors))
    }
}
