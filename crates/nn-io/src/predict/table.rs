//! Predicting the rows of a table, or of one chunk of a table after another.

use nn_core::{Real, Samples, Threads};
use nn_table::{Changes, Clock, Table};

use super::{
    Engines, Predictions, Predictor,
    engine::Engine,
    steps::{Step, settle},
};
use crate::{
    encoding::Matched,
    error::Error,
    family::{OutputColumn, Trained, write_outputs, write_recall, write_winner},
    model::{Model, either},
};

/// What carries over from one chunk to the next.
#[derive(Debug, Default)]
pub(super) struct Stream {
    threads: Threads,
    pub sequences: Changes,
    pub clock: Clock,
    /// The steps that had no row, and the skips in time that could not be counted.
    pub skipped: usize,
    pub uncounted: usize,
}

impl Model {
    /// A prediction for each row, on the calling thread. Inputs are found by name; to read a file
    /// as the model expects it, use its encoding's [`reader`](crate::Encoding::reader).
    pub fn predict(&self, table: &Table) -> Result<Predictions, Error> {
        self.predictor().table(table)
    }
}

impl Predictor<'_> {
    /// Uses these threads for large tables.
    #[must_use]
    pub fn threads(mut self, threads: &Threads) -> Self {
        self.stream.threads = threads.clone();
        self
    }

    /// A prediction for each row. An Elman model goes on from the rows that it was given before,
    /// and takes its own forecasts for the targets that are missing at the end of a sequence or table.
    pub fn table(&mut self, table: &Table) -> Result<Predictions, Error> {
        self.rows(table, &(0..table.rows() as u32).collect::<Vec<_>>())
    }

    /// A prediction for each of these rows. Panics if a row does not exist.
    pub fn rows(&mut self, table: &Table, rows: &[u32]) -> Result<Predictions, Error> {
        let mut steps = self.steps(table, rows)?;
        settle(&mut steps, true);
        self.run(table, rows, &steps)
    }

    pub(super) fn run(
        &mut self,
        table: &Table,
        rows: &[u32],
        steps: &[Step],
    ) -> Result<Predictions, Error> {
        let (mut values, width) = (vec![0.0; rows.len() * self.columns.len()], self.columns.len());
        either!(Engines, &mut self.engine, engine => {
            let encoder = engine.encoder.clone();
            let matched = Matched::new(&encoder, table)?;
            // A round at a time, so that the encoded rows never take much memory.
            let round = ((1 << 21) / encoder.one_hot.width()).max(96);
            let mut steps = steps.chunks(round);
            for (rows, values) in rows.chunks(round).zip(values.chunks_mut(round * width)) {
                let inputs = matched.samples(rows, &mut self.tally, &self.stream.threads)?;
                let part = Part { table, numbers: rows, steps: steps.next().unwrap_or_default() };
                engine.rows(inputs, part, values, &self.columns, &self.stream.threads)?;
            }
        });
        Ok(Predictions { columns: self.columns.clone(), values })
    }
}

/// Some rows of a table.
struct Part<'a> {
    table: &'a Table,
    numbers: &'a [u32],
    steps: &'a [Step],
}

impl<T: Real> Engine<'_, T> {
    /// Predicts the rows whose encoding is `inputs`.
    fn rows(
        &mut self,
        mut inputs: Samples<'_, T>,
        Part { table, numbers, steps }: Part<'_>,
        values: &mut [f64],
        columns: &[OutputColumn],
        threads: &Threads,
    ) -> Result<(), Error> {
        let (targets, width) = (&self.encoder.encoding.targets, inputs.columns());
        let mut rows = values.chunks_exact_mut(values.len() / inputs.rows());
        let overflow =
            |row: usize| Error::Overflow { line: Some(table.line(row)) }.in_file(table.source());
        let network = match self.network {
            Trained::Mlp(network) => network,
            Trained::Perceptron(layer) | Trained::Hebb(layer) => layer.network(),
            Trained::Elman(series) => {
                let inputs = inputs.values_mut().chunks_exact_mut(width);
                for ((inputs, values), (step, &row)) in
                    inputs.zip(rows).zip(steps.iter().zip(numbers))
                {
                    if step.is_start {
                        self.sequence.reset();
                    }
                    let mut take = |inputs: &mut [T]| {
                        if step.is_future && self.can_feed_back(columns) {
                            self.feed_back(inputs, columns)?;
                        } else {
                            self.sequence.given += 1;
                        }
                        self.sequence.step(series, targets, inputs, values)
                    };
                    (0..step.skipped)
                        .try_for_each(|_| take(&mut vec![T::NAN; width]))
                        .and_then(|()| take(inputs))
                        .map_err(|_| overflow(row as usize))?;
                }
                return Ok(());
            }
            Trained::Hopfield(memory) => {
                let recalls = memory.network.recall_all(&inputs, self.dynamics, threads)?;
                recalls.iter().zip(rows).for_each(|(recall, values)| {
                    write_recall(self.encoder.encoding, recall, values)
                });
                return Ok(());
            }
            Trained::Som(map) => {
                let write = |_: &[T], winner| {
                    rows.next().into_iter().for_each(|values| write_winner(map, winner, values))
                };
                return Ok(map.som.for_each_winner(&inputs, threads, write)?);
            }
        };
        for ((outputs, values), row) in network
            .predict_all(&inputs, threads)?
            .iter()
            .zip(rows)
            .zip(numbers.iter().map(|&row| row as usize))
        {
            write_outputs(targets, &self.half_widths, outputs, values)
                .map_err(|_| overflow(row))?;
        }
        Ok(())
    }
}
