//! Reports, as values that display as text and convert to JSON.

mod classes;
mod description;
mod json;
mod layout;
mod text;

use nn_core::metrics::Summary;
use nn_io::{Family, Model, Targets, Training};

pub use description::Description;
pub(crate) use layout::list;

use crate::{ColumnUse, Note, Scores, Task, job::Job};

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
    targets: Targets,
}

impl Report {
    pub(crate) fn new(
        job: &Job<'_>,
        model: &Model,
        train: Scores,
        validation: Option<Scores>,
        test: Option<Scores>,
        folds: Vec<Scores>,
        mut notes: Vec<Note>,
    ) -> Self {
        let task = job.target.task().filter(|_| model.family() != Family::Som);
        if task.is_some()
            && validation.is_none()
            && job.options.fraction() != Some(0.0)
            && !job.is_cancelled()
        {
            notes.push(Note::TooFewToSplit {
                distinct: if model.family() == Family::Elman {
                    job.table.rows()
                } else {
                    job.bundles().distinct
                },
            });
        }
        notes.extend(
            (validation.is_some() && job.may_have_seen_rows()).then_some(Note::MayHaveSeenRows),
        );
        Self {
            family: model.family(),
            source: job.table.source().to_owned(),
            format: job.table.format().to_string(),
            rows: job.table.rows(),
            columns: job.selection.uses(job.table, model.encoding()),
            task,
            network: Description::new(model).network(),
            training: model.training().clone(),
            train,
            validation,
            test,
            folds,
            notes,
            seconds: 0.0,
            targets: job.target.kind.clone(),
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
    pub(crate) fn held_out_errors(&self) -> Option<(f64, f64)> {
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
