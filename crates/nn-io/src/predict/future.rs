//! A forecast as CSV, with the date or number of each step.

use std::io::Write;

use nn_table::{CellFormat, Column, CsvWriter, ReadError, Table};

use super::csv::{header, write_values};
use super::steps::Step;
use super::{Engines, Predictor};
use crate::{error::Error, model::either};

/// Enough days to show weekends, and whether the day or the month comes first.
const RECENT_ROWS: usize = 64;

/// The last cells of a column, in the last sequence.
struct Recent {
    name: String,
    format: CellFormat,
    cells: Vec<String>,
}

impl Recent {
    fn extend(&mut self, column: &Column, steps: &[Step]) {
        let start = steps.iter().rposition(|step| step.is_start);
        if start.is_some() {
            self.cells.clear();
        }
        let first = start.unwrap_or(0).max(column.len().saturating_sub(RECENT_ROWS));
        let cell = |row| column.text(row).map(String::from);
        self.cells.extend((first..column.len()).map(|row| cell(row).unwrap_or_default()));
        self.cells.drain(..self.cells.len().saturating_sub(RECENT_ROWS));
    }

    /// The one value that it has, or else nothing.
    fn constant(&self) -> &str {
        let mut values = self.cells.iter().filter(|cell| !cell.is_empty());
        values.next().filter(|&first| values.all(|cell| cell == first)).map_or("", String::as_str)
    }
}

impl Predictor<'_> {
    /// Runs through the chunks, and writes the [`forecast`](Self::forecast) of `steps` rows after them.
    ///
    /// After the targets comes the time axis, continued; or `step`, from 1, if there is no even one.
    /// Then come the input's columns `keep`, each with its value if that has not changed of late, as
    /// a sequence's name has not.
    pub fn write_forecast(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        steps: usize,
        keep: &[String],
        out: impl Write,
    ) -> Result<(), Error> {
        self.check_forecast(steps)?;
        let time = either!(Engines, &self.engine, engine => engine.series()?.time.as_ref());
        let (mut axis, mut kept) = (None, Vec::new());
        let recent = |column: &Column| Recent {
            name: column.name().into(),
            format: column.format().clone(),
            cells: Vec::new(),
        };
        self.each_chunk(chunks, |table, steps, _| {
            if let Some(at) = time.and_then(|name| table.find_name(name).ok()) {
                let column = &table.columns()[at];
                axis.get_or_insert_with(|| recent(column)).extend(column, steps);
            }
            for (index, name) in keep.iter().enumerate() {
                let column = &table.columns()[table.find(name)?];
                kept.extend((index == kept.len()).then(|| recent(column)));
                kept[index].extend(column, steps);
            }
            Ok(())
        })?;
        let forecast = self.forecast(steps)?;

        let continued = |axis: Recent| {
            let times = self.stream.clock.continuation(&axis.name, &axis.cells, &axis.format)?;
            kept.retain(|column| column.name != axis.name);
            Some((axis.name, times))
        };
        let counted = || ("step".into(), Box::new((1..).map(|step: u32| step.to_string())) as _);
        let (name, mut times) = axis.and_then(continued).unwrap_or_else(counted);
        let mut csv = CsvWriter::new(out);
        let names = [&name].into_iter().chain(kept.iter().map(|column| &column.name));
        csv.row(header(self.columns(), names.map(String::as_str)))?;
        let constants: Vec<&str> = kept.iter().map(Recent::constant).collect();
        for prediction in forecast.iter() {
            write_values(&mut csv, prediction);
            csv.text(&times.next().unwrap_or_default()).row(&constants)?;
        }
        Ok(csv.flush()?)
    }
}
