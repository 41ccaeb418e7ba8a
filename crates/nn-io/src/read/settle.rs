//! Deciding what `1,234` means, from the other numbers in its column and file.

use foldhash::{HashMap, HashSet};

use crate::table::cells::{Cells, spell};
use crate::table::meaning::{Cell, CellRules, Marks};
use crate::table::names::NameIndex;
use crate::text::number::SMALL;
use crate::{Decimal, Format, ReadNote, Reader};

pub(super) struct Settler {
    expects_commas: bool,
    /// The model's numeric inputs, and the largest magnitude that each had in training.
    sizes: (NameIndex, Vec<f64>),
    /// What the file has proved so far.
    marks: Marks,
    /// Whether the file may come from a country where points group thousands.
    may_be_local: bool,
    is_comma_separated: bool,
    /// The decimal mark that only the model's training file has shown.
    assumed: Option<Decimal>,
    /// The unit that each column has had so far.
    units: HashMap<usize, Box<str>>,
    /// The columns whose thousands separators have been noted, and those whose units have.
    noted_thousands: HashSet<usize>,
    noted_units: HashSet<usize>,
}

impl Settler {
    pub fn new(format: &Format, reader: &Reader, proves_point: bool) -> Self {
        Self {
            expects_commas: reader.expects_commas,
            sizes: (
                NameIndex::new(reader.sizes.iter().map(|(name, _)| name)),
                reader.sizes.iter().map(|&(_, size)| size).collect(),
            ),
            marks: Marks { point: proves_point, comma: false },
            may_be_local: matches!(format, Format::Text { delimiter: Some(';'), .. }),
            is_comma_separated: matches!(format, Format::Text { delimiter: Some(','), .. }),
            assumed: None,
            units: HashMap::default(),
            noted_thousands: HashSet::default(),
            noted_units: HashSet::default(),
        }
    }

    /// Ends each column, and gives the file's decimal mark.
    pub fn settle<'a>(
        &mut self,
        columns: &mut [Cells],
        names: impl Iterator<Item = &'a str>,
        rules: &CellRules,
        notes: &mut Vec<ReadNote>,
    ) -> Decimal {
        let is_local = self.may_be_local || rules.decimal == Some(Decimal::Comma);
        for (index, column) in columns.iter_mut().enumerate() {
            column.read_amounts(rules, self.units.get(&index).map(|unit| &**unit), is_local);
            if let Some(unit) = column.unit() {
                self.units.insert(index, unit.into());
            }
        }
        // A number among many words is a code or a version, and proves nothing.
        for column in columns.iter().filter(|column| column.words().nth(5).is_none()) {
            let marks = column.marks();
            self.marks.point |= marks.point;
            self.marks.comma |= marks.comma;
        }
        for (index, (column, name)) in columns.iter_mut().zip(names).enumerate() {
            let decimal = rules.decimal.or_else(|| self.decimal_of(column, name));
            if self.marks == Marks::default() && decimal == Some(Decimal::Comma) {
                self.assumed = decimal;
            }
            let is_thousands = column.ambiguous_mark().zip(decimal).is_some_and(|(a, b)| a != b);
            if is_thousands && self.noted_thousands.insert(index) {
                notes.push(ReadNote::Thousands { column: name.to_owned() });
            }
            column.settle(decimal);
            if let Some((cell, value)) = column.first_amount()
                && self.noted_units.insert(index)
            {
                notes.push(ReadNote::Amounts {
                    column: name.into(),
                    cell: cell.into(),
                    value: spell(value as f32),
                });
            }
        }
        rules.decimal.or(self.marks.only()).or(self.assumed).unwrap_or(Decimal::Point)
    }

    fn decimal_of(&self, column: &Cells, name: &str) -> Option<Decimal> {
        let own = column.marks();
        let Some(mark) = column.ambiguous_mark() else { return own.only() };
        if own.only() == Some(mark) {
            return Some(mark);
        }
        // Thousands are read only where the whole file agrees. Otherwise a point is taken as the
        // decimal mark, unless something casts doubt on it, as `987` does beside `1.234`.
        let has_whole = || (0..column.len()).any(|row| matches!(column.cell(row), Cell::Number(_)));
        // Prices with three decimals are rarer than prices in thousands.
        let is_money = column.unit().is_some_and(|unit| unit != "%");
        let size = self.sizes.0.by_name(name).map(|at| self.sizes.1[at]);
        let is_small = size.is_some_and(|size| size < SMALL);
        let may_group = self.may_be_local || (self.expects_commas && !self.is_comma_separated);
        let is_doubtful =
            own.comma || is_money || (may_group && !is_small) || (self.marks.comma && has_whole());
        // A few rows prove nothing, but semicolons and the model's own training file together do.
        let is_as_trained = self.may_be_local && self.expects_commas && !self.marks.point;
        let known = match mark {
            Decimal::Point if !is_doubtful => Some(mark),
            Decimal::Point if size.is_some_and(|size| size < 1e3) => None,
            _ => is_as_trained.then_some(Decimal::Comma),
        };
        let is_english = mark == Decimal::Comma
            && matches!(column.unit(), Some("$" | "£"))
            && !(self.may_be_local || self.marks.comma);
        self.marks.only().or(known).or(is_english.then_some(Decimal::Point))
    }
}
