//! Predictions as CSV.

use std::io::Write;

use nn_table::{Column, CsvWriter, Decimal, Format, ReadError, Table};

use super::{Prediction, Predictions, Predictor};
use crate::{
    encoding::Value,
    error::Error,
    family::{OutputColumn, Precision, Trained},
};

pub(super) fn write_values<W: Write>(csv: &mut CsvWriter<W>, prediction: Prediction<'_>) {
    for (column, value) in prediction.iter() {
        match value {
            Value::Text(label) => csv.text(label),
            Value::Number(number) => write_number(csv, number, column.precision),
            Value::Gap => csv.empty(),
        };
    }
}

fn write_number<W: Write>(
    csv: &mut CsvWriter<W>,
    number: f64,
    precision: Precision,
) -> &mut CsvWriter<W> {
    if is_single(number, precision) { csv.f32(number as f32) } else { csv.f64(number) }
}

fn is_single(number: f64, precision: Precision) -> bool {
    precision == Precision::F32 && (number as f32).is_normal()
}

/// The predictions' names, and then those of `more` columns, with `_input` after one that is taken.
pub(super) fn header<'a>(
    columns: &[OutputColumn],
    more: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    let mut header: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    for mut name in more.into_iter().map(String::from) {
        while header.contains(&name) {
            name.push_str("_input");
        }
        header.push(name);
    }
    header
}

impl Predictions {
    /// Writes a header, and a row for each prediction.
    pub fn write_csv(&self, out: impl Write) -> Result<(), Error> {
        let mut csv = CsvWriter::new(out);
        csv.row(header(self.columns(), []))?;
        for prediction in self.iter() {
            write_values(&mut csv, prediction);
            csv.end_row()?;
        }
        Ok(csv.flush()?)
    }
}

impl Predictor<'_> {
    /// Writes a header, and a row for each row of the chunks, in constant memory. The input's
    /// columns `keep` follow the prediction as they are written, with `_input` after a name that is taken. A closing
    /// row of totals keeps its place, with an empty prediction.
    pub fn write_csv(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        keep: &[String],
        out: impl Write,
    ) -> Result<(), Error> {
        let (mut csv, mut is_first) = (CsvWriter::new(out), true);
        self.each_chunk(chunks, |table, _, predictions| {
            let kept = keep.iter().map(|name| table.find(name)).collect::<Result<Vec<_>, _>>()?;
            let columns = || kept.iter().map(|&at| &table.columns()[at]);
            if std::mem::take(&mut is_first) {
                csv.row(header(predictions.columns(), columns().map(Column::name)))?;
            }
            for (row, prediction) in predictions.iter().enumerate() {
                write_values(&mut csv, prediction);
                csv.row(columns().map(|column| column.spelling(row)))?;
            }
            for totals in table.footer() {
                predictions.columns().iter().for_each(|_| _ = csv.empty());
                csv.row(kept.iter().map(|&at| totals.get(at).map_or("", String::as_str)))?;
            }
            Ok(())
        })?;
        Ok(csv.flush()?)
    }

    /// Writes the chunks again, with each gap in a map's numeric inputs filled from the row's winner,
    /// in its column's format. Every other cell stays as it is written, and so do semicolons.
    pub fn write_filled(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        out: impl Write,
    ) -> Result<(), Error> {
        let (network, encoding) = (self.model.network::<f64>()?, self.model.encoding());
        let Trained::Som(map) = &*network else {
            return Err(Error::NotApplicable { what: "filling gaps", needs: "a som model" });
        };
        let mut csv = CsvWriter::new(out);
        for (index, table) in chunks.into_iter().enumerate() {
            let table = table?;
            let table = table.with_gaps_of(&encoding.source);
            let predictions = self.table(&table)?;
            // For each column that the map has a weight for: which weight, and its coding.
            let (mut fillers, mut place) = (vec![None; table.columns().len()], 0);
            for input in &encoding.inputs {
                if input.coding.labels().is_none() {
                    fillers[table.find_name(&input.name)?] = Some((place, &input.coding));
                }
                place += input.width();
            }
            if index == 0 {
                if let Format::Text { delimiter: Some(';'), .. }
                | Format::Text { decimal: Decimal::Comma, .. } = table.format()
                {
                    csv.use_semicolons();
                }
                csv.row(table.columns().iter().map(Column::name))?;
            }
            for (row, unit) in predictions.iter().map(|it| it.values()[0]).enumerate() {
                for (column, filler) in table.columns().iter().zip(&fillers) {
                    match filler.filter(|_| column.number(row).is_nan() && !unit.is_nan()) {
                        Some((place, coding)) => {
                            let value =
                                coding.invert(map.som.components().get(place, unit as usize));
                            let precision = self.model.precision().after(coding.scale());
                            csv.text(&column.format().write(value, is_single(value, precision)))
                        }
                        None => csv.text(&column.spelling(row)),
                    };
                }
                csv.end_row()?;
            }
            table.footer().iter().try_for_each(|totals| csv.row(totals))?;
        }
        Ok(csv.flush()?)
    }
}
