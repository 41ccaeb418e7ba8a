//! Predictions as CSV.

use std::io::Write;

use super::{OutputColumn, Prediction, Predictions, Predictor};
use crate::{Coding, CsvWriter, Error, Precision, ReadError, Table, Trained, Value};

fn write_values<W: Write>(csv: &mut CsvWriter<W>, prediction: Prediction<'_>) {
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

fn names(columns: &[OutputColumn]) -> impl Iterator<Item = &str> {
    columns.iter().map(|column| column.name.as_str())
}

impl Predictions {
    /// Writes a header, and a row for each prediction.
    pub fn write_csv(&self, out: impl Write) -> Result<(), Error> {
        let mut csv = CsvWriter::new(out);
        csv.row(names(self.columns()))?;
        for prediction in self.iter() {
            write_values(&mut csv, prediction);
            csv.end_row()?;
        }
        Ok(csv.flush()?)
    }
}

impl Predictor<'_> {
    /// Writes a header, and a row for each row of the chunks, in constant memory. The input's
    /// columns `keep` follow the prediction, with `_input` after a name that is taken.
    pub fn write_csv(
        &mut self,
        chunks: impl IntoIterator<Item = Result<Table, ReadError>>,
        keep: &[String],
        out: impl Write,
    ) -> Result<(), Error> {
        let mut csv = CsvWriter::new(out);
        for (index, table) in chunks.into_iter().enumerate() {
            let table = table?;
            let kept = keep
                .iter()
                .map(|name| Ok(&table.columns()[table.find(name)?]))
                .collect::<Result<Vec<_>, Error>>()?;
            let predictions = self.table(&table)?;
            if index == 0 {
                let mut header: Vec<String> = names(self.columns()).map(String::from).collect();
                for column in &kept {
                    let mut name = column.name().to_owned();
                    while header.contains(&name) {
                        name.push_str("_input");
                    }
                    header.push(name);
                }
                csv.row(header)?;
            }
            for (row, prediction) in predictions.iter().enumerate() {
                write_values(&mut csv, prediction);
                kept.iter().for_each(|column| _ = write_input(&mut csv, column, row));
                csv.end_row()?;
            }
        }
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
                        _ => write_input(&mut csv, column, row),
                    };
                }
                csv.end_row()?;
            }
        }
        Ok(csv.flush()?)
    }
}

/// Writes a cell as it was spelled, but a number with a comma in it with a point, as the rest of the file.
fn write_input<'c, W: Write>(
    csv: &'c mut CsvWriter<W>,
    column: &crate::Column,
    row: usize,
) -> &'c mut CsvWriter<W> {
    let spelling = column.spelling(row);
    if column.is_numeric() && spelling.contains(',') {
        csv.f64(column.number(row))
    } else {
        csv.text(&spelling)
    }
}
