//! Finding the column that tells the time, and checking the order of the rows by it.

use nn_io::{Clock, Column, ColumnKind, Table, tables::Unit};

use super::timeline::{Timeline, median};
use crate::{error::Error, note::Note};

/// The time in each row, if this column is a time axis: dates, or numbers that change evenly.
pub(crate) fn times(timeline: &Timeline, table: &Table, index: usize) -> Option<Vec<f64>> {
    let column = &table.columns()[index];
    if column.kind() == ColumnKind::Date {
        return Some(column.times().unwrap_or_default());
    }
    let times = times_or_numbers(column);
    let steps: Vec<f64> = intervals(timeline, &times).map(|(_, step)| step).collect();
    let usual =
        median(&steps).filter(|&usual| usual != 0.0 && column.is_numeric() && steps.len() >= 4)?;
    // Fractions of a year are rounded, and a row may be missing here and there.
    let even = steps.iter().filter(|&&step| (step / usual - 1.0).abs() < 0.15).count();
    // Times of day also skip the nights between opening hours.
    let tenths = if column.format().unit.is_some_and(Unit::is_time) { 7 } else { 9 };
    (even * 10 >= steps.len() * tenths
        && steps.iter().filter(|&&step| step * usual <= 0.0).count() * 100 <= steps.len())
    .then_some(times)
}

/// Each row that follows another in its sequence, with the time between them.
fn intervals<'t>(
    timeline: &'t Timeline,
    times: &'t [f64],
) -> impl Iterator<Item = (usize, f64)> + 't {
    let rows = timeline.sequences.iter().flat_map(|rows| rows.start + 1..rows.end.min(times.len()));
    rows.map(|row| (row, times[row] - times[row - 1])).filter(|(_, step)| !step.is_nan())
}

/// Time that mostly runs backward would train a model of the past, so it is an error.
pub(crate) fn check_order(
    timeline: &Timeline,
    table: &Table,
    index: usize,
) -> Result<Vec<Note>, Error> {
    let times = times(timeline, table, index).unwrap_or_default();
    let column = table.columns()[index].name().to_owned();
    let steps: Vec<f64> = intervals(timeline, &times).map(|(_, step)| step).collect();
    let backward = steps.iter().filter(|&&step| step < 0.0).count();
    if let Some((row, _)) = intervals(timeline, &times).find(|&(_, step)| step < 0.0) {
        let line = table.line(row);
        return if backward * 4 > steps.len() {
            Err(Error::Backward { line, column })
        } else {
            Ok(vec![Note::TimeGoesBack { column, line, times: backward }])
        };
    }
    let rows =
        timeline.sequences.iter().flat_map(|rows| rows.clone().map(|row| (row, row == rows.start)));
    let skips = Clock::default().skips(&table.columns()[index], rows);
    // Only the first of several axes has its skips counted.
    let counted = |row: usize| timeline.places[row] - timeline.places[row - 1] - 1;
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
pub(crate) fn seasons(timeline: &Timeline, table: &Table, index: usize) -> &'static [usize] {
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
    let times = times(timeline, table, index).unwrap_or_default();
    let usual = median(&intervals(timeline, &times).map(|(_, step)| step).collect::<Vec<_>>());
    let known = if table.columns()[index].calendar().is_some() { OF_DATES } else { OF_YEARS };
    let is_usual = |step: f64| usual.is_some_and(|usual| (usual / step - 1.0).abs() < 0.1);
    known.iter().find(|(step, _)| is_usual(*step)).map_or(&[], |(_, seasons)| seasons)
}

/// Whether a table's times begin after those of `axis`, as far as they tell.
pub(crate) fn follows(axis: &Column, later: &Table) -> bool {
    let Ok(index) = later.find_name(axis.name()) else { return true };
    let last = times_or_numbers(axis).into_iter().rfind(|time| !time.is_nan());
    let first = times_or_numbers(&later.columns()[index]).into_iter().find(|time| !time.is_nan());
    first.zip(last).is_none_or(|(first, last)| first > last)
}

fn times_or_numbers(column: &Column) -> Vec<f64> {
    column.calendar().unwrap_or_else(|| numbers(column))
}

fn numbers(column: &Column) -> Vec<f64> {
    (0..column.len()).map(|row| column.number(row)).collect()
}
