//! A table's rows as time steps: where its sequences start, and which steps have no row.

use std::ops::Range;

use nn_core::Real;
use nn_io::{Clock, Table};

use crate::error::Error;

/// The rows of each sequence, over one table or several in turn.
#[derive(Debug, Default)]
pub(crate) struct Timeline {
    pub sequences: Vec<Range<usize>>,
    /// The name of the last one.
    name: Option<String>,
    /// Each row's step, which is past its number once time has skipped some.
    pub places: Vec<usize>,
    clock: Clock,
}

impl Timeline {
    /// Appends a table's first `rows` rows. Without a column that names sequences, they go on from the last.
    pub fn extend(
        &mut self,
        table: &Table,
        rows: usize,
        sequence: Option<&str>,
        time: Option<&str>,
    ) -> Result<(), Error> {
        let names = sequence
            .map(|name| table.find_name(name))
            .transpose()?
            .map(|index| &table.columns()[index]);
        let starts = names.map_or(Vec::new(), |column| column.changes(self.name.as_deref()));
        let rows = (0..rows).map(|row| (row, starts.binary_search(&row).is_ok()));
        let skips = match time.and_then(|name| table.find_name(name).ok()) {
            Some(axis) => self.clock.skips(&table.columns()[axis], rows.clone()),
            None => {
                self.clock.restart();
                Vec::new()
            }
        };
        for (row, is_start) in rows {
            let skipped = skips.get(row).copied().flatten().unwrap_or(0);
            self.places.push(self.place(self.places.len()) + skipped);
            if is_start {
                self.name = names.map(|column| column.spelling(row).into_owned());
            }
            match self.sequences.last_mut() {
                Some(last) if !is_start => last.end += 1,
                last => {
                    let start = last.map_or(0, |last| last.end);
                    self.sequences.push(start..start + 1);
                }
            }
        }
        Ok(())
    }

    /// The step that a row is; past the last row, the number of steps.
    pub fn place(&self, row: usize) -> usize {
        self.places
            .get(row)
            .copied()
            .unwrap_or_else(|| self.places.last().map_or(0, |last| last + 1))
    }

    /// The steps of each sequence.
    pub fn runs(&self) -> Vec<Range<usize>> {
        self.sequences.iter().map(|rows| self.place(rows.start)..self.place(rows.end)).collect()
    }

    /// Moves each row of `width` values to its step, and leaves gaps in the steps between.
    pub fn spread<T: Real>(&self, values: &mut Vec<T>, width: usize) {
        values.resize(self.place(self.places.len()) * width, T::NAN);
        for (row, &place) in
            self.places.iter().enumerate().rev().take_while(|(row, place)| row != *place)
        {
            values.copy_within(row * width..(row + 1) * width, place * width);
            values[row * width..(row + 1) * width].fill(T::NAN);
        }
    }

    /// The length of a middling sequence.
    pub fn usual_length(&self) -> usize {
        median(&self.sequences.iter().map(|rows| rows.len() as f64).collect::<Vec<_>>())
            .unwrap_or(0.0) as usize
    }
}

pub(super) fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty())
        .then(|| *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1)
}
