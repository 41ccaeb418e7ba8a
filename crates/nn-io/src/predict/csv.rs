//! Predictions as CSV.

use std::{borrow::Cow, io::Write};

use super::{OutputColumn, Prediction, Predictions, Predictor};
use crate::{
    Coding, Column, CsvWriter, Error, Precision, ReadError, Table, Trained, Value,
    table::cells::spell,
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
    if precision == Precision::F32 && (number as f32).is_normal() {
        csv.f32(number as f32)
    } else {
        csv.f64(number)
    }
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
    /// columns `keep` follow the prediction, with `_input` after a name that is taken. A closing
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
                csv.row(columns().map(|column| input_text(column, row)))?;
            }
            for totals in &table.footer {
                predictions.columns().iter().for_each(|_| _ = csv.empty());
                csv.row(kept.iter().map(|&at| totals.get(at).map_or("", String::as_str)))?;
            }
            Ok(())
        })?;
        Ok(csv.flush()?)
    }

    /// Writes the chunks again, with each gap in a map's numeric inputs filled from the row's winner.
    pub fn write_filled(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        out: impl Write,
    ) -> Result<(), Error> {
        let (network, encoding) = (self.model.network::<f64>()?, self.model.encoding());
        let Trained::Som(map) = &*network else {
            return Err(Error::NotApplicable { what: "filling gaps", needs: "a som model" });
        };
        let (mut csv, markers) = (CsvWriter::new(out), encoding.missing_numbers());
        for (index, table) in chunks.into_iter().enumerate() {
            let table = table?;
            let predictions = self.table(&table)?;
            // For each column that the map has a weight for: which weight, and its scale.
            let (mut fillers, mut place) = (vec![None; table.columns().len()], 0);
            for input in &encoding.inputs {
                if let Coding::Number { scale, .. } = input.coding {
                    fillers[table.find_name(&input.name)?] = Some((place, scale));
                }
                place += input.width();
            }
            if index == 0 {
                csv.row(table.columns().iter().map(|column| column.name()))?;
            }
            for (row, unit) in
                predictions.iter().map(|prediction| prediction.values()[0]).enumerate()
            {
                for (column, filler) in table.columns().iter().zip(&fillers) {
                    let value = column.number(row);
                    match filler {
                        Some((place, scale))
                            if (value.is_nan() || markers.contains(&value)) && !unit.is_nan() =>
                        {
                            let weight = map.som.components().get(*place, unit as usize);
                            write_number(
                                &mut csv,
                                scale.invert(weight),
                                super::columns::precision(self.model, *scale),
                            )
                        }
                        _ => csv.text(&input_text(column, row)),
                    };
                }
                csv.end_row()?;
            }
            table.footer.iter().try_for_each(|totals| csv.row(totals))?;
        }
        Ok(csv.flush()?)
    }
}

/// A cell as it was spelled, but a plain number with a comma in it with a point, as the rest of the output.
pub(super) fn input_text(column: &Column, row: usize) -> Cow<'_, str> {
    let (spelling, number) = (column.spelling(row), column.number(row));
    let is_plain = column.is_numeric() && !column.has_unit() && !number.is_nan();
    if is_plain && spelling.contains(',') { spell(number).into() } else { spelling }
}
