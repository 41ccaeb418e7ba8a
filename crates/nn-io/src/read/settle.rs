//! Deciding what `1,234` means, from the other numbers in its column and file.

use crate::table::cells::{Cell, Cells, Marks};
use crate::{Decimal, Format, ReadNote};

pub(super) struct Settler {
    given: Option<Decimal>,
    /// What the file has proved so far.
    marks: Marks,
    /// A workbook's numbers are stored with points, whatever its text cells show.
    is_workbook: bool,
    has_semicolons: bool,
    /// The columns whose thousands separators have been noted.
    noted: Vec<usize>,
}

impl Settler {
    pub fn new(format: &Format, given: Option<Decimal>) -> Self {
        Self {
            given,
            marks: Marks::default(),
            is_workbook: matches!(format, Format::Workbook { .. }),
            has_semicolons: matches!(format, Format::Text { delimiter: Some(';'), .. }),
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
        let is_point = mark == Decimal::Point;
        if own.only() == Some(mark) || (is_point && self.is_workbook) {
            Some(mark)
        } else if self.marks.point && self.marks.comma {
            (is_point && !own.comma).then_some(mark)
        } else if self.is_workbook {
            own.only()
        } else {
            // With semicolons, `987` beside `1.234` suggests a country where points group thousands.
            let has_whole =
                || (0..column.len()).any(|row| matches!(column.cell(row), Cell::Number(_)));
            let unproved = (is_point && !(self.has_semicolons && has_whole())).then_some(mark);
            self.marks.only().or(unproved)
        }
    }
}
