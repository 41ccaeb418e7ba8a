//! Predicting the rows of a table, or of one chunk of a table after another.

use nn_core::{Real, Samples, Threads};

use super::{
    Engines, Predictions, Predictor,
    engine::{Engine, write_outputs, write_winner},
};
use crate::{Column, Error, Model, Table, Trained, Vocabulary, encoding::Matched, model::either};

/// What carries over from one chunk to the next.
#[derive(Debug, Default)]
pub(super) struct Stream {
    threads: Threads,
    sequences: SequenceStarts,
}

/// Finds the rows at which the column that names sequences changes. A gap is no change, as where
/// a name is written on a sequence's first row only.
#[derive(Debug, Default)]
pub struct SequenceStarts {
    name: Option<Vocabulary>,
}

impl SequenceStarts {
    /// Whether this row, which follows those asked about so far, begins a new sequence.
    pub fn is_start(&mut self, column: &Column, row: usize) -> bool {
        let changed = |name: &std::borrow::Cow<'_, str>| {
            self.name.as_ref().is_none_or(|last| last.position(name).is_none())
        };
        let Some(name) = column.text(row).filter(changed) else { return false };
        self.name = Some(Vocabulary::new([name]));
        true
    }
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

    /// A prediction for each row. An Elman model goes on from the rows that it was given before.
    pub fn table(&mut self, table: &Table) -> Result<Predictions, Error> {
        self.rows(table, &(0..table.rows() as u32).collect::<Vec<_>>())
    }

    /// A prediction for each of these rows. Panics if a row does not exist.
    pub fn rows(&mut self, table: &Table, rows: &[u32]) -> Result<Predictions, Error> {
        let (mut values, width) = (vec![0.0; rows.len() * self.columns.len()], self.columns.len());
        either!(Engines, &mut self.engine, engine => {
            let encoder = engine.encoder.clone();
            let matched = Matched::new(&encoder, table)?;
            // A round at a time, so that the encoded rows never take much memory.
            let round = ((1 << 21) / encoder.width).max(96);
            for (rows, values) in rows.chunks(round).zip(values.chunks_mut(round * width)) {
                let inputs = matched.samples(rows, &mut self.tally, &self.stream.threads)?;
                engine.rows(inputs, table, rows, values, &mut self.stream)?;
            }
        });
        Ok(Predictions { columns: self.columns.clone(), values })
    }
}

impl<T: Real> Engine<'_, T> {
    /// Predicts the rows of `table` with these numbers, whose encoding is `inputs`.
    fn rows(
        &mut self,
        mut inputs: Samples<'_, T>,
        table: &Table,
        numbers: &[u32],
        values: &mut [f64],
        stream: &mut Stream,
    ) -> Result<(), Error> {
        let (targets, width, threads) =
            (&self.encoder.encoding.targets, inputs.columns(), &stream.threads);
        let mut rows = values.chunks_exact_mut(values.len() / inputs.rows());
        let overflow =
            |row: usize| Error::Overflow { line: Some(table.line(row)) }.in_file(table.source());
        let network = match self.network {
            Trained::Mlp(network) => network,
            Trained::Perceptron(layer) | Trained::Hebb(layer) => layer.network(),
            Trained::Elman(series) => {
                let names =
                    series.sequence.as_ref().map(|name| table.find_name(name)).transpose()?;
                for ((inputs, values), row) in inputs
                    .values_mut()
                    .chunks_exact_mut(width)
                    .zip(rows)
                    .zip(numbers.iter().map(|&row| row as usize))
                {
                    if names.is_some_and(|column| {
                        stream.sequences.is_start(&table.columns()[column], row)
                    }) {
                        self.reset();
                    }
                    self.sequence
                        .step(series, targets, inputs, values)
                        .map_err(|_| overflow(row))?;
                }
                return Ok(());
            }
            Trained::Hopfield(memory) => {
                let recalls = memory.network.recall_all(&inputs, self.dynamics, threads)?;
                recalls
                    .iter()
                    .zip(rows)
                    .for_each(|(recall, values)| self.write_recall(recall, values));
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
