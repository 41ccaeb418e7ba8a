//! Settling the format of each of a file's columns.

use crate::cell::number::spell;
use crate::cell::numeral::read_numeral;
use crate::cell::{CellFormat, Decimal, Flaw, Gaps, Source};
use crate::note::ReadNote;
use crate::table::Column;
use crate::table::cells::Cells;
use crate::table::column::Data;
use crate::table::evidence::{Dialect, Evidence, has_flaw};
use crate::table::names::NameIndex;

/// The formats that these `columns` show, and what they prove of the file.
pub(super) fn shown(
    columns: &[Cells],
    dialect: Dialect,
    gaps: &Gaps,
) -> (Vec<CellFormat>, Dialect) {
    let evidence: Vec<Evidence> = columns.iter().map(|cells| Evidence::of(cells, gaps)).collect();
    let dialect = dialect.shown_by(&evidence);
    (evidence.iter().map(|column| dialect.format(column)).collect(), dialect)
}

/// A later file's first rows.
pub(super) struct Head<'a> {
    pub names: NameIndex,
    pub columns: &'a [Cells],
    pub gaps: &'a Gaps,
    pub delimiter: Option<char>,
    /// Whether the user has named the decimal mark.
    pub is_mark_given: bool,
}

impl Head<'_> {
    /// Changes the `formats` that the head shows to those of the `expected` file, as far as the
    /// head fits them.
    pub fn inherit(&self, formats: &mut [CellFormat], expected: &Source) {
        let stored = expected.formats.iter();
        let stored: Vec<(usize, &CellFormat)> =
            stored.filter_map(|(name, format)| Some((self.names.by_name(name)?, format))).collect();
        let misfits =
            |at: usize, format, flaw| has_flaw(&self.columns[at], format, self.gaps, flaw);
        // Commas between cells go with decimal points, and semicolons with decimal commas.
        let doubted = match self.delimiter.filter(|_| self.delimiter != expected.delimiter) {
            Some(',') => Some(Decimal::Comma),
            Some(';') => Some(Decimal::Point),
            _ => None,
        };
        let keeps_marks = !self.is_mark_given
            && !stored.iter().any(|&(at, it)| {
                doubted.is_some_and(|mark| it.decimal == Some(mark))
                    || misfits(at, it, Flaw::Ambiguous)
                    || misfits(at, it, Flaw::OtherMark)
            });
        for (at, stored) in stored {
            let format = &mut formats[at];
            if keeps_marks {
                // Numbers may have grown into the thousands since.
                format.thousands =
                    stored.thousands || (format.thousands && format.decimal == stored.decimal);
                format.decimal = stored.decimal;
            }
            let with_unit = CellFormat { unit: stored.unit, ..format.clone() };
            if !has_flaw(&self.columns[at], &with_unit, self.gaps, Flaw::OtherUnit) {
                *format = with_unit;
            }
            (format.dates, format.missing) = (stored.dates, stored.missing.clone());
        }
    }
}

/// Settles the order of day and month for the whole file, by a `column` of its head: the stored
/// order, unless the dates are not valid in it.
pub(super) fn settle_dates(format: &mut CellFormat, column: &Column) {
    if format.dates.is_none() || column.times().is_none() {
        let undecided = CellFormat { dates: None, ..format.clone() };
        format.dates = column
            .with_format(undecided, column.gap_spellings.clone())
            .date_order()
            .or(format.dates);
    }
}

/// What is worth saying of how a column's numbers were read.
pub(super) fn notes(column: &Column) -> Vec<ReadNote> {
    let (Data::Text(cells), format) = (&column.data, column.format()) else { return Vec::new() };
    let mut notes = Vec::new();
    let has_other_mark = || {
        format.decimal.is_some_and(|it| cells.mark() != Some(it)) || cells.words().next().is_some()
    };
    if has_other_mark()
        && column.is_numeric()
        && Evidence::of(cells, &column.gap_spellings).has_lone_separator(format)
    {
        notes.push(ReadNote::Thousands { column: column.name().into() });
    }
    if format.unit.is_some() && column.is_numeric() {
        let has_unit =
            |word: &&str| read_numeral(word).is_some_and(|numeral| numeral.unit.is_some());
        let amounts = cells
            .words()
            .filter(has_unit)
            .map(|it| (it, format.read(it, &column.gap_spellings).number()));
        notes.extend(amounts.filter(|(_, value)| !value.is_nan()).take(1).map(|(cell, value)| {
            ReadNote::Amounts {
                column: column.name().into(),
                cell: cell.into(),
                value: spell(value as f32),
            }
        }));
    }
    notes
}
