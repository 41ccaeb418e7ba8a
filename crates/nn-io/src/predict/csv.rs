//! Predictions as CSV.

use std::{borrow::Cow, io::Write};

use super::{OutputColumn, Prediction, Predictions, Predictor};
use crate::{
    Coding, Column, CsvWriter, Error, Format, Precision, ReadError, Table, Trained, Value,
    parse_number,
    table::cells::spell,
    text::amount::divisor,
    text::number::{Reading, read_number},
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

/// A filled gap, in its column's unit and with the file's decimal `mark`.
fn filled_text(number: f64, precision: Precision, unit: Option<&str>, mark: &str) -> String {
    let number = number * divisor(unit);
    let mut text = if is_single(number, precision) { spell(number as f32) } else { spell(number) };
    // A fourth decimal shows that these are no thousands.
    if matches!(read_number(&text), Some(Reading::Either { .. })) {
        text.push('0');
    }
    text = text.replace('.', mark);
    match unit {
        None => text,
        Some("%") => text + "%",
        Some(unit) => format!("{text} {unit}"),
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
    /// Semicolons, the decimal mark and units stay as the file has them.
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
            let predictions = self.table(&table)?;
            // For each column that the map has a weight for: which weight, its scale and its markers.
            let (mut fillers, mut place) = (vec![None; table.columns().len()], 0);
            for input in &encoding.inputs {
                if let Coding::Number { scale, .. } = input.coding {
                    let at = table.find_name(&input.name)?;
                    fillers[at] =
                        Some((place, scale, encoding.missing_numbers_in(&table.columns()[at])));
                }
                place += input.width();
            }
            let mark = if table.has_decimal_commas() { "," } else { "." };
            if index == 0 {
                if mark == ","
                    || matches!(table.format(), Format::Text { delimiter: Some(';'), .. })
                {
                    csv.use_semicolons();
                }
                csv.row(table.columns().iter().map(|column| column.name()))?;
            }
            for (row, unit) in
                predictions.iter().map(|prediction| prediction.values()[0]).enumerate()
            {
                for (column, filler) in table.columns().iter().zip(&fillers) {
                    let value = column.number(row);
                    match filler {
                        Some((place, scale, markers))
                            if (value.is_nan() || markers.contains(&value)) && !unit.is_nan() =>
                        {
                            let weight = map.som.components().get(*place, unit as usize);
                            let precision = super::columns::precision(self.model, *scale);
                            csv.text(&filled_text(
                                scale.invert(weight),
                                precision,
                                column.unit(),
                                mark,
                            ))
                        }
                        _ => csv.text(&respelled(column, row, mark)),
                    };
                }
                csv.end_row()?;
            }
            table.footer.iter().try_for_each(|totals| csv.row(totals))?;
        }
        Ok(csv.flush()?)
    }
}

/// A cell as it was spelled, but a plain number with a decimal point and no separators, as the rest of the output.
pub(super) fn input_text(column: &Column, row: usize) -> Cow<'_, str> {
    let (spelling, number) = (column.spelling(row), column.number(row));
    let is_plain = column.is_numeric() && !column.has_unit() && !number.is_nan();
    let is_grouped = || spelling.contains('.') && parse_number(&spelling) != Some(number);
    if is_plain && (spelling.contains(',') || is_grouped()) {
        spell(number).into()
    } else {
        spelling
    }
}

/// The [`input_text`], with this decimal `mark` in a plain number.
fn respelled<'a>(column: &'a Column, row: usize, mark: &str) -> Cow<'a, str> {
    let text = input_text(column, row);
    let is_plain = mark != "." && column.is_numeric() && !column.has_unit();
    if is_plain { text.replace('.', mark).into() } else { text }
}
