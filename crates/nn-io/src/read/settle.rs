//! Deciding what `1,234` means, from the other numbers in its column and file.

use crate::table::cells::Cells;
use crate::table::meaning::{Cell, Marks};
use crate::{Decimal, Format, ReadNote, Reader};

pub(super) struct Settler {
    given: Option<Decimal>,
    expects_commas: bool,
    /// What the file has proved so far.
    marks: Marks,
    /// Whether the file may come from a country where points group thousands.
    may_be_local: bool,
    /// The columns whose thousands separators have been noted.
    noted: Vec<usize>,
}

impl Settler {
    pub fn new(format: &Format, reader: &Reader, proves_point: bool) -> Self {
        Self {
            given: reader.cells.decimal,
            expects_commas: reader.expects_commas,
            marks: Marks { point: proves_point, comma: false },
            may_be_local: matches!(format, Format::Text { delimiter: Some(';'), .. }),
            noted: Vec::new(),
        }
    }

    /// Ends each column, and gives the file's decimal mark.
    pub fn settle<'a>(
        &mut self,
        columns: &mut [Cells],
        names: impl Iterator<Item = &'a str>,
        notes: &mut Vec<ReadNote>,
    ) -> Decimal {
        // A number among many words is a code or a version, and proves nothing.
        for column in columns.iter().filter(|column| column.words().nth(5).is_none()) {
            let marks = column.marks();
            self.marks.point |= marks.point;
            self.marks.comma |= marks.comma;
        }
        for (index, (column, name)) in columns.iter_mut().zip(names).enumerate() {
            let decimal = self.given.or_else(|| self.decimal_of(column));
            let is_thousands = column.ambiguous_mark().zip(decimal).is_some_and(|(a, b)| a != b);
            if is_thousands && !self.noted.contains(&index) {
                self.noted.push(index);
                notes.push(ReadNote::Thousands { column: name.to_owned() });
            }
            column.settle(decimal);
        }
        self.given.or(self.marks.only()).unwrap_or(Decimal::Point)
    }

    fn decimal_of(&self, column: &Cells) -> Option<Decimal> {
        let own = column.marks();
        let Some(mark) = column.ambiguous_mark() else { return own.only() };
        if own.only() == Some(mark) {
            return Some(mark);
        }
        // Thousands are read only where the whole file agrees. Otherwise a point is taken as the
        // decimal mark, unless something casts doubt on it, as `987` does beside `1.234`.
        let has_whole = || (0..column.len()).any(|row| matches!(column.cell(row), Cell::Number(_)));
        let is_doubtful = own.comma || ((self.may_be_local || self.marks.comma) && has_whole());
        // A few rows prove nothing, but semicolons and the model's own training file together do.
        let is_known = if mark == Decimal::Point {
            !is_doubtful
        } else {
            self.may_be_local && self.expects_commas && !self.marks.point
        };
        self.marks.only().or(is_known.then_some(mark))
    }
}
