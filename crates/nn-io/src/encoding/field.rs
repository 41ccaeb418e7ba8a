//! From one cell to its value: a number, or a label's place. Records and tables both come here.

use nn_table::{Cell, CellFormat, Flaw, Gaps, Source, Unit, Vocabulary};

use super::step::UNSEEN;
use super::units::objection;
use super::value::Value;
use crate::error::Error;

/// A column that a model reads, as an input or as a target.
#[derive(Debug, Clone)]
pub(super) struct Field<'e> {
    pub name: &'e str,
    pub labels: Option<&'e Vocabulary>,
    format: CellFormat,
    gaps: &'e Gaps,
    /// The largest magnitude in training, if it is known.
    size: Option<f64>,
}

impl<'e> Field<'e> {
    pub fn new(
        name: &'e str,
        labels: Option<&'e Vocabulary>,
        range: Option<(f64, f64)>,
        source: &'e Source,
    ) -> Self {
        let size = range.map(|(low, high)| low.abs().max(high.abs()));
        Self { name, labels, format: source.format(name), gaps: &source.gaps, size }
    }

    /// The value of one cell of a record, with NaN for a gap.
    #[inline]
    pub fn read(&self, value: Value<'_>) -> Result<f64, Error> {
        let number = |number| self.format.read_number(number, self.gaps);
        match (value, self.labels) {
            (Value::Gap, _) => Ok(f64::NAN),
            (Value::Number(given), None) => {
                Ok(if number(given) == Cell::Gap { f64::NAN } else { given })
            }
            (Value::Text(text), None) => self.read_number(text),
            (Value::Number(given), Some(labels)) => {
                Ok(place(position_of_number(labels, given), number(given) == Cell::Gap))
            }
            (Value::Text(text), Some(labels)) => {
                let known = labels.position(text);
                Ok(place(known, known.is_none() && self.format.read(text, self.gaps) == Cell::Gap))
            }
        }
    }

    fn read_number(&self, text: &str) -> Result<f64, Error> {
        let named = || (self.name.to_owned(), text.to_owned());
        match self.format.read_alone(text, self.gaps) {
            (Cell::Gap, _) => Ok(f64::NAN),
            (Cell::Number(value), unit) => {
                self.check_unit(unit, value, || (None, text.into())).map(|()| value)
            }
            (Cell::Flawed(Flaw::Ambiguous), _) => {
                let (column, found) = named();
                Err(Error::AmbiguousNumber { column, found })
            }
            _ => {
                let (column, found) = named();
                Err(Error::NotANumber { column, found })
            }
        }
    }

    /// `cell` gives the line and the text, for the error.
    fn check_unit(
        &self,
        unit: Option<Unit>,
        value: f64,
        cell: impl FnOnce() -> (Option<usize>, String),
    ) -> Result<(), Error> {
        let Some(trained) = objection(self.format.unit, self.size, unit, value) else {
            return Ok(());
        };
        let (line, found) = cell();
        Err(Error::OtherUnit { line, column: self.name.into(), found, trained })
    }
}

#[cfg(feature = "table")]
impl Field<'_> {
    /// The index of its column of numbers in `table`, once every cell is known to fit.
    pub fn find_numbers(&self, table: &nn_table::Table) -> Result<usize, Error> {
        let index = table.find_name(self.name)?;
        let column = &table.columns()[index];
        column.require_numbers()?;
        if column.is_text() && column.format().unit != self.format.unit {
            for row in (0..column.len()).filter(|&row| column.cell(row) != Cell::Gap) {
                let cell = || (Some(table.line(row)), column.spelling(row).into_owned());
                let checked = self.check_unit(column.format().unit, column.number(row), cell);
                checked.map_err(|error| error.in_file(table.source()))?;
            }
        }
        Ok(index)
    }

    /// Its column of labels in `table`: each row's spelling, and each spelling's value.
    pub fn find_labels(&self, table: &nn_table::Table) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let column = &table.columns()[table.find_name(self.name)?];
        let spellings = column.spellings();
        let value = |&row: &usize| {
            let known = self.labels.and_then(|labels| labels.position(&column.spelling(row)));
            place(known, column.cell(row) == Cell::Gap)
        };
        let values = spellings.first_rows.iter().map(value).collect();
        Ok((spellings.codes, values))
    }
}

/// A known label is itself, even if it spells a gap.
fn place(known: Option<usize>, is_gap: bool) -> f64 {
    known.map_or(if is_gap { f64::NAN } else { UNSEEN }, |place| place as f64)
}

fn position_of_number(labels: &Vocabulary, number: f64) -> Option<usize> {
    // Spelled on the stack, so that a record allocates nothing.
    let mut spelling = std::io::Cursor::new([0; 32]);
    std::io::Write::write_fmt(&mut spelling, format_args!("{number:e}")).ok()?;
    labels.position(str::from_utf8(&spelling.get_ref()[..spelling.position() as usize]).ok()?)
}
