//! A table's rows as time steps: where sequences start, and where their known values end.

use super::{Engines, Predictions, Predictor};
use crate::{Error, Oddity, PredictNote, ReadError, Table, Trained, model::either};

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub is_start: bool,
    /// Whether it has no target; and once [`settle`]d, that no later row of its sequence has one.
    pub is_future: bool,
    /// The steps just before it that have no row.
    pub skipped: usize,
}

/// Leaves `is_future` only on the rows that end a sequence. `ends` says whether the last one does.
pub(super) fn settle(steps: &mut [Step], mut ends: bool) {
    for step in steps.iter_mut().rev() {
        step.is_future &= ends;
        ends = step.is_future || step.is_start;
    }
}

impl Predictor<'_> {
    /// The step that each of these rows is; none unless the model is of a series.
    pub(super) fn steps(&mut self, table: &Table, rows: &[u32]) -> Result<Vec<Step>, Error> {
        let (names, time, reads_targets) = either!(Engines, &self.engine, engine => {
            let Trained::Elman(series) = engine.network else { return Ok(Vec::new()) };
            let targets = engine.encoder.encoding.targets.names().len();
            (&series.sequence, &series.time, series.horizon > 0 && engine.fed_by.iter().flatten().count() == targets)
        });
        let names = names.as_ref().map(|name| table.find_name(name)).transpose()?;
        let actual = reads_targets.then(|| self.model.encoding().actual(table)).transpose()?;
        let step = |row: usize| Step {
            is_start: names.is_some_and(|at| self.stream.sequences.at(&table.columns()[at], row)),
            is_future: actual.as_ref().is_some_and(|all| all.row(row).iter().all(|v| v.is_nan())),
            skipped: 0,
        };
        let rows = rows.iter().map(|&row| row as usize);
        let mut steps: Vec<Step> = rows.clone().map(step).collect();
        let Some(axis) = time.as_ref().and_then(|name| table.find_name(name).ok()) else {
            self.stream.clock.restart();
            return Ok(steps);
        };
        let rows = rows.zip(steps.iter().map(|step| step.is_start));
        let skips = self.stream.clock.skips(&table.columns()[axis], rows);
        for (step, skip) in steps.iter_mut().zip(skips) {
            step.skipped = skip.unwrap_or(0);
            self.stream.skipped += step.skipped;
            self.stream.uncounted += usize::from(skip.is_none());
        }
        Ok(steps)
    }

    /// What the time axis has left out so far.
    pub(super) fn time_notes(&self) -> impl Iterator<Item = PredictNote> {
        let time = either!(Engines, &self.engine, engine => match engine.network {
            Trained::Elman(series) => series.time.as_ref(),
            _ => None,
        });
        [(Oddity::SkippedStep, self.stream.skipped), (Oddity::UnevenTime, self.stream.uncounted)]
            .into_iter()
            .filter(|&(_, rows)| rows > 0)
            .filter_map(move |(oddity, rows)| {
                Some(PredictNote { column: time?.clone(), oddity, rows })
            })
    }

    /// Gives each chunk to `take` with its steps and predictions, which are those of the whole file.
    /// So a chunk that ends in gaps waits until it is known whether a value follows.
    pub(super) fn each_chunk(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        mut take: impl FnMut(&Table, &[Step], Predictions) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let all_rows = |table: &Table| Vec::from_iter(0..table.rows() as u32);
        let mut release = |predictor: &mut Self, waiting: &mut Vec<(Table, Vec<Step>)>, ends| {
            waiting.drain(..).try_for_each(|(table, mut steps)| {
                settle(&mut steps, ends);
                take(&table, &steps, predictor.run(&table, &all_rows(&table), &steps)?)
            })
        };
        let mut waiting = Vec::new();
        for table in chunks {
            let table = table?;
            let steps = self.steps(&table, &all_rows(&table))?;
            if let Some(step) = steps.iter().find(|step| step.is_start || !step.is_future) {
                release(self, &mut waiting, step.is_start)?;
            }
            let must_wait = steps.last().is_some_and(|step| step.is_future);
            waiting.push((table, steps));
            if !must_wait {
                release(self, &mut waiting, true)?;
            }
        }
        release(self, &mut waiting, true)
    }
}
