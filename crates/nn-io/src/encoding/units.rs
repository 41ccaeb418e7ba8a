//! Whether a number is written in the unit that a model learned.

use super::{Coding, Encoding, Input};
use crate::Error;
use crate::text::amount::{divisor, read_amount};
use crate::text::number::{Reading, SMALL, read_number};
use crate::{Decimal, text::trim};

/// How a numeric column was written in training.
#[derive(Debug, Clone, Copy)]
pub(super) struct Learned<'e> {
    name: &'e str,
    unit: Option<&'e str>,
    /// The largest magnitude, if it is known.
    size: Option<f64>,
    decimal_comma: bool,
}

impl Input {
    /// The largest magnitude in training, if it is known.
    pub(super) fn size(&self) -> Option<f64> {
        let Coding::Number { seen, .. } = self.coding else { return None };
        seen.map(|(low, high)| low.abs().max(high.abs()))
    }
}

impl Encoding {
    pub(super) fn learned<'e>(&'e self, name: &'e str, size: Option<f64>) -> Learned<'e> {
        let unit = self.source.units.iter().find(|(column, _)| column == name);
        let unit = unit.map(|(_, unit)| unit.as_str());
        Learned { name, unit, size, decimal_comma: self.source.decimal_comma }
    }
}

impl Learned<'_> {
    /// The number that a record's `text` spells, or NaN if it is written as one of the `markers`.
    pub fn read(&self, text: &str, markers: &[f64]) -> Result<f64, Error> {
        let cell = trim(text);
        let amount = || read_amount(cell).map(|amount| (amount.reading, amount.unit));
        let found = read_number(cell).map(|reading| (reading, "")).or_else(amount);
        let Some((reading, written, unit)) =
            found.and_then(|(reading, unit)| Some((reading, reading.value()?, unit)))
        else {
            return Err(Error::NotANumber { column: self.name.into(), found: text.into() });
        };
        if markers.contains(&written) {
            return Ok(f64::NAN);
        }
        let unit = Some(unit).filter(|unit| !unit.is_empty());
        let value = written / divisor(unit);
        let may_be_thousands = self.decimal_comma
            && matches!(reading, Reading::Either { mark: Decimal::Point, .. })
            && self.size.is_none_or(|size| size >= SMALL);
        let thousands = || {
            "decimal commas, so the point may separate thousands; leave it out, or write a comma"
                .into()
        };
        match self.objection(unit, value.abs()).or_else(|| may_be_thousands.then(thousands)) {
            Some(trained) => Err(self.error(None, text, trained)),
            None => Ok(value),
        }
    }

    /// Fails if a `column` of numbers is in another unit. Its `markers` are gaps.
    #[cfg(feature = "table")]
    pub fn check(&self, column: &crate::Column, markers: &[f64]) -> Result<(), Error> {
        // A program's own numbers were never written in a unit.
        let is_computed = column.origin.file.is_none() && !column.has_unit();
        if column.unit() == self.unit || is_computed {
            return Ok(());
        }
        let numbers = (0..column.len()).map(|row| (row, column.number(row)));
        let numbers = numbers.filter(|(_, value)| !value.is_nan() && !markers.contains(value));
        let size = |(_, value): &(usize, f64)| value.abs();
        let is_telling = |&(row, _): &(usize, f64)| {
            !column.has_unit() || read_amount(&column.spelling(row)).is_some()
        };
        // The first of the largest.
        let largest = numbers.filter(is_telling).min_by(|a, b| size(b).total_cmp(&size(a)));
        let Some((row, value)) = largest else { return Ok(()) };
        let Some(trained) = self.objection(column.unit(), value.abs()) else { return Ok(()) };
        let error = self.error(Some(column.origin.line(row)), &column.spelling(row), trained);
        Err(error.in_file(column.origin.file.as_deref().unwrap_or("table")))
    }

    /// What training had instead and what to do, if numbers in `unit` up to `size` do not fit it.
    ///
    /// A workbook stores 25% as a bare 0.25, and people write it as a bare 25. Only the size tells
    /// which of the two a bare number is.
    fn objection(&self, unit: Option<&str>, size: f64) -> Option<String> {
        match (self.unit, unit) {
            (Some(learned), Some(unit)) if learned != unit => {
                Some(format!("\"{learned}\", not \"{unit}\"; convert the column"))
            }
            (Some("%"), None) => {
                // Well past training, and either 100% or nearer to a hundred times too large.
                let most = self.size?;
                (size > 1.5 * most && size >= (10.0 * most).min(1.0))
                    .then(|| "percentages; write 25% with its sign, or as the fraction 0.25".into())
            }
            (None, Some("%")) => {
                // Training went past 100%, and the number before the sign is of its size.
                let most = self.size?;
                (most > 1.0 && size > 0.0 && 100.0 * size <= 5.0 * most).then(|| {
                    format!("bare numbers up to {most}, and 25% is read as 0.25; write the column as it was written then")
                })
            }
            _ => None,
        }
    }

    fn error(&self, line: Option<usize>, found: &str, trained: String) -> Error {
        Error::OtherUnit { line, column: self.name.into(), found: found.into(), trained }
    }
}
