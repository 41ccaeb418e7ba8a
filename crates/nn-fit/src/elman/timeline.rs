//! A table's rows as time steps: where its sequences start, and which prediction is for which row.

use std::ops::Range;

use nn_core::Real;
use nn_io::{Clock, Column, ColumnKind, Model, Predictor, Table, Trained};

use crate::{
    Error, Note,
    job::all_rows,
    scores::{Scorer, baseline},
};

/// The rows of each sequence, over one table or several in turn.
#[derive(Debug, Default)]
pub(crate) struct Timeline {
    pub sequences: Vec<Range<usize>>,
    /// The name of the last one.
    name: Option<String>,
    /// Each row's step, which is past its number once time has skipped some.
    places: Vec<usize>,
    clock: Clock,
}

impl Timeline {
    /// Appends a table's first `rows` rows. Without a column that names sequences, they go on from the last.
    pub(crate) fn extend(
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
    pub(super) fn place(&self, row: usize) -> usize {
        self.places
            .get(row)
            .copied()
            .unwrap_or_else(|| self.places.last().map_or(0, |last| last + 1))
    }

    /// The steps of each sequence.
    pub(super) fn runs(&self) -> Vec<Range<usize>> {
        self.sequences.iter().map(|rows| self.place(rows.start)..self.place(rows.end)).collect()
    }

    /// Moves each row of `width` values to its step, and leaves gaps in the steps between.
    pub(super) fn spread<T: Real>(&self, values: &mut Vec<T>, width: usize) {
        values.resize(self.place(self.places.len()) * width, T::NAN);
        for (row, &place) in
            self.places.iter().enumerate().rev().take_while(|(row, place)| row != *place)
        {
            values.copy_within(row * width..(row + 1) * width, place * width);
            values[row * width..(row + 1) * width].fill(T::NAN);
        }
    }

    /// Scores the predictions for a run of `rows`, coming to them through the tables `before` and the
    /// table's own earlier rows. Returns the warm-up.
    pub(crate) fn score(
        scorer: &mut Scorer,
        model: &Model,
        predictor: &mut Predictor<'_>,
        before: &[&Table],
        table: &Table,
        rows: &[u32],
    ) -> Result<usize, Error> {
        let network = model.network::<f32>()?;
        let (Trained::Elman(series), Some(&first), Some(&last)) =
            (&*network, rows.first(), rows.last())
        else {
            return Ok(0);
        };
        let (mut timeline, mut predicted, mut actual) = (Self::default(), Vec::new(), Vec::new());
        for (table, rows) in
            before.iter().map(|&table| (table, table.rows())).chain([(table, last as usize + 1)])
        {
            timeline.extend(table, rows, series.sequence.as_deref(), series.time.as_deref())?;
            predictor.clear_notes();
            predicted.extend(
                predictor
                    .rows(table, &all_rows(table)[..rows])?
                    .iter()
                    .flat_map(|prediction| prediction.values()),
            );
            actual.extend_from_slice(model.encoding().actual(table)?.slice(0..rows).values());
        }
        let (first, usual) = (
            before.iter().map(|table| table.rows()).sum::<usize>() + first as usize,
            baseline(model),
        );
        let actual: Vec<&[f64]> = actual.chunks_exact(usual.len()).collect();
        let predicted: Vec<&[f64]> = predicted.chunks_exact(predictor.columns().len()).collect();
        for sequence in &timeline.sequences {
            let mut last_known = usual.clone();
            for row in sequence.clone() {
                // At a horizon of 0 the row's own target is what is asked for.
                let known = if series.horizon > 0 {
                    Some(row)
                } else {
                    (row > sequence.start).then(|| row - 1)
                };
                for (last, &value) in last_known
                    .iter_mut()
                    .zip(known.map_or(&[][..], |row| actual[row]))
                    .filter(|(_, value)| !value.is_nan())
                {
                    *last = value;
                }
                let (place, later) = (timeline.places[row], &timeline.places[row..sequence.end]);
                // The step that it predicts may have no row.
                if let Ok(ahead) = later.binary_search(&(place + series.horizon))
                    && place >= timeline.places[sequence.start] + series.warm_up
                    && row + ahead >= first
                {
                    scorer.add(actual[row + ahead], predicted[row], &last_known);
                }
            }
        }
        Ok(series.warm_up)
    }

    /// The time in each row, if this column is a time axis: dates, or numbers that change evenly.
    pub(super) fn times(&self, table: &Table, index: usize) -> Option<Vec<f64>> {
        let column = &table.columns()[index];
        if column.kind() == ColumnKind::Date {
            return Some(column.times().unwrap_or_default());
        }
        let times = times_or_numbers(column);
        let steps: Vec<f64> = self.steps(&times).map(|(_, step)| step).collect();
        let usual = median(&steps)
            .filter(|&usual| usual != 0.0 && column.is_numeric() && steps.len() >= 4)?;
        // Fractions of a year are rounded, and a row may be missing here and there.
        let even = steps.iter().filter(|&&step| (step / usual - 1.0).abs() < 0.15).count();
        (even * 10 >= steps.len() * 9
            && steps.iter().filter(|&&step| step * usual <= 0.0).count() * 100 <= steps.len())
        .then_some(times)
    }

    /// Each row that follows another in its sequence, with the time between them.
    fn steps<'t>(&'t self, times: &'t [f64]) -> impl Iterator<Item = (usize, f64)> + 't {
        let rows = self.sequences.iter().flat_map(|rows| rows.start + 1..rows.end.min(times.len()));
        rows.map(|row| (row, times[row] - times[row - 1])).filter(|(_, step)| !step.is_nan())
    }

    /// Time that mostly runs backward would train a model of the past, so it is an error.
    pub(super) fn check_order(&self, table: &Table, index: usize) -> Result<Vec<Note>, Error> {
        let (times, column) = (
            self.times(table, index).unwrap_or_default(),
            table.columns()[index].name().to_owned(),
        );
        let steps: Vec<f64> = self.steps(&times).map(|(_, step)| step).collect();
        let backward = steps.iter().filter(|&&step| step < 0.0).count();
        if let Some((row, _)) = self.steps(&times).find(|&(_, step)| step < 0.0) {
            let line = table.line(row);
            return if backward * 4 > steps.len() {
                Err(Error::Backward { line, column })
            } else {
                Ok(vec![Note::TimeGoesBack { column, line, times: backward }])
            };
        }
        let rows =
            self.sequences.iter().flat_map(|rows| rows.clone().map(|row| (row, row == rows.start)));
        let skips = Clock::default().skips(&table.columns()[index], rows);
        // Only the first of several axes has its skips counted.
        let counted = |row: usize| self.places[row] - self.places[row - 1] - 1;
        let is_counted = |row: &usize| skips[*row] == Some(counted(*row));
        let skipping = || (1..skips.len()).filter(|&row| skips[row] != Some(0));
        let steps = skipping().filter(is_counted).map(counted).sum();
        let filled = skipping().find(is_counted).map(|row| Note::SkippedSteps {
            column: column.clone(),
            line: table.line(row),
            steps,
        });
        let uneven = skipping()
            .find(|row| !is_counted(row))
            .map(|row| Note::UnevenTime { column, line: table.line(row) });
        Ok(filled.into_iter().chain(uneven).collect())
    }

    /// The rows in which the calendar may repeat, going by the steps of a time axis.
    pub(super) fn seasons(&self, table: &Table, index: usize) -> &'static [usize] {
        const DAY: f64 = 86_400.0;
        const OF_DATES: &[(f64, &[usize])] = &[
            (DAY / 96.0, &[96]),
            (DAY / 48.0, &[48]),
            (DAY / 24.0, &[24]),
            (DAY, &[5, 6, 7]),
            (7.0 * DAY, &[52]),
            (30.0 * DAY, &[12]),
            (91.0 * DAY, &[4]),
        ];
        const OF_YEARS: &[(f64, &[usize])] = &[(1.0 / 12.0, &[12]), (0.25, &[4])];
        let times = self.times(table, index).unwrap_or_default();
        let usual = median(&self.steps(&times).map(|(_, step)| step).collect::<Vec<_>>());
        let known = if table.columns()[index].calendar().is_some() { OF_DATES } else { OF_YEARS };
        let is_usual = |step: f64| usual.is_some_and(|usual| (usual / step - 1.0).abs() < 0.1);
        known.iter().find(|(step, _)| is_usual(*step)).map_or(&[], |(_, seasons)| seasons)
    }

    /// The length of a middling sequence.
    pub(super) fn usual_length(&self) -> usize {
        median(&self.sequences.iter().map(|rows| rows.len() as f64).collect::<Vec<_>>())
            .unwrap_or(0.0) as usize
    }
}

/// Whether a table's times begin after those of `axis`, as far as they tell.
pub(super) fn follows(axis: &Column, later: &Table) -> bool {
    let times = |column: &Column| column.times().unwrap_or_else(|| numbers(column));
    let Ok(index) = later.find_name(axis.name()) else { return true };
    let last = times(axis).into_iter().rfind(|time| !time.is_nan());
    let first = times(&later.columns()[index]).into_iter().find(|time| !time.is_nan());
    first.zip(last).is_none_or(|(first, last)| first > last)
}

fn times_or_numbers(column: &Column) -> Vec<f64> {
    column.calendar().unwrap_or_else(|| numbers(column))
}

fn numbers(column: &Column) -> Vec<f64> {
    (0..column.len()).map(|row| column.number(row)).collect()
}

fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty())
        .then(|| *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1)
}
