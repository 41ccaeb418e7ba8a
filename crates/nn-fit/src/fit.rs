//! The one pipeline: choose the columns, train, cross-validate if asked, score and diagnose.

use std::time::Instant;

use nn_io::{Model, Precision, Table};

use crate::{
    builder::Fit,
    data::{Dataset, Split},
    error::Error,
    family::{
        outcome::Outcome,
        recipe::Recipe,
        runner::{Draw, Runner},
        trace::Trace,
    },
    note::Note,
    report::{self, Report},
    score::{Scores, evaluate_after, score},
};

/// A trained model, and what there is to say about it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fitted {
    /// The model, ready to predict or to save.
    pub model: Model,
    /// What was read, chosen and scored.
    pub report: Report,
    /// Every update, if that was asked for.
    pub trace: Option<Trace>,
}

impl<F: Recipe> Fit<'_, F> {
    /// Checks the settings alone, which is worth doing before a large table is read.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(model) = self.options.from.filter(|model| model.family() != F::FAMILY) {
            return Err(Error::OtherFamily {
                expected: F::FAMILY.name(),
                found: model.family().name(),
            });
        }
        self.family.check(&self.options).and_then(|()| self.options.check())
    }

    /// Trains a model on the table.
    pub fn fit(&self, table: &Table) -> Result<Fitted, Error> {
        self.check()?;
        let started = Instant::now();
        let options = &self.options;
        let data = self.dataset(table)?;
        // Only the columns that are used are searched for codes, and without those the rest may differ.
        let without_codes = data.table_without_codes();
        let data = without_codes.as_ref().map_or(Ok(data), |table| self.dataset(table))?;
        let table = data.table;
        let runner = Runner::new(options);

        let mut notes = data.notes();
        let rows = data.usable_rows();
        Error::at_least(1, rows.len(), "row", "training")?;
        if let Some(folds) = options.folds {
            Error::at_least(
                folds,
                data.groups().count(&rows),
                "distinct rows or groups",
                "cross-validation in so many folds",
            )?;
        }
        if let Some(test) = options.test {
            // A test table that does not fit must not cost a whole training.
            data.check_test_table(test)?;
        }

        // The model comes first, so that there is one to keep if the folds are interrupted.
        let outcome = self.train(&data, &runner, &rows)?;
        let folds = match options.folds {
            Some(count) => self.cross_validate(&data, &runner, &rows, count)?,
            None => Vec::new(),
        };

        let model = outcome.model;
        let train = score(&model, &[], table, &outcome.rows, &runner.threads)?;
        notes.extend(
            train.notes.into_iter().filter(|note| matches!(note, Note::WithoutValues { .. })),
        );
        let mut report = Report::new(&data, &model, train.scores);
        report.validation = outcome.validation;
        report.folds = folds;
        let mut test_notes = Vec::new();
        if let Some(test) = options.test {
            let earlier: Vec<&Table> =
                [table].into_iter().chain(options.validation_table()).collect();
            match evaluate_after(&model, &earlier, test, &runner.threads) {
                Ok(evaluation) => {
                    report.test = Some(evaluation.scores);
                    test_notes = evaluation.notes;
                }
                // By now there is a model, which a fault in the test table must not cost.
                Err(cause) => notes.push(Note::TestFailed { cause: cause.to_string() }),
            }
        }

        notes.extend(outcome.notes);
        notes.extend(test_notes);
        notes.extend(report::validation_note(&data, options, &report, runner.is_cancelled()));
        if data.usage.is_supervised() && !runner.is_cancelled() {
            notes.extend(report::failures(&data, options, &model, &report, &rows));
        }
        report.notes = notes;
        report.seconds = started.elapsed().as_secs_f64();
        Ok(Fitted { model, report, trace: outcome.trace })
    }

    fn dataset<'t>(&self, table: &'t Table) -> Result<Dataset<'t>, Error> {
        Dataset::new(table, &self.options, self.family.table_use(), |targets| {
            self.family.special_columns(table, &self.options, targets)
        })
    }

    fn train(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        let inherited = self.options.from.map(Model::precision);
        match self.options.precision.or(inherited).unwrap_or_default() {
            Precision::F32 => self.family.train::<f32>(data, runner, rows),
            Precision::F64 => self.family.train::<f64>(data, runner, rows),
        }
    }

    /// The scores of the whole procedure, encoding and choices included, on each fold's unseen rows.
    fn cross_validate(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
        count: usize,
    ) -> Result<Vec<Scores>, Error> {
        let splits = Split::folds(data, rows, count, runner.seed(Draw::Folds));
        let scores = runner.threads.map(count, |fold| {
            if runner.is_cancelled() {
                return Ok(Scores::default());
            }
            let Split { training, held_out } = &splits[fold];
            let model = self.train(data, runner, training)?.model;
            Ok(score(&model, &[], data.table, held_out, &runner.threads)?.scores)
        });
        if runner.is_cancelled() { Ok(Vec::new()) } else { scores.into_iter().collect() }
    }
}
