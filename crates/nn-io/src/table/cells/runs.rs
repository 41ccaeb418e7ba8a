//! Adding many rows to a column at once.

use super::{Cells, Store};
use crate::Decimal;
use crate::table::meaning::CellRules;
use crate::table::packed::Packed;

impl Cells {
    /// As [`push`](Self::push) on the `cell` in each row, of which some are already `packed` with
    /// the decimal `mark`.
    #[inline]
    pub fn extend_packed<'t>(
        &mut self,
        packed: impl Iterator<Item = Packed> + Clone,
        mark: Decimal,
        cell: impl Fn(usize) -> &'t str,
        rules: &CellRules,
    ) {
        let (start, shares_mark) = (self.len(), self.mark == Some(mark));
        let is_usable = |p: Packed| if shares_mark { p.word().is_none() } else { p.is_whole() };
        let has_markers = !rules.gap_words.is_empty();
        if let Store::Packed(store) = &mut self.store
            && !has_markers
        {
            store.extend(packed.clone());
            let (gap, mut are_all_known) =
                (self.empty.map_or(Packed::UNKNOWN, Packed::from_word), true);
            for packed in &mut store[start..] {
                let is_gap = *packed == Packed::EMPTY;
                are_all_known &= is_usable(*packed) | (is_gap & self.empty.is_some());
                *packed = if is_gap { gap } else { *packed };
            }
            if are_all_known {
                return;
            }
            store.truncate(start);
        }
        for (row, packed) in packed.enumerate() {
            let is_hidden = || has_markers && rules.hides(packed, cell(row));
            match &mut self.store {
                Store::Packed(store) if is_usable(packed) && !is_hidden() => store.push(packed),
                _ => self.push(cell(row), rules),
            }
        }
    }

    /// The same for a column of long numbers, given their `values` with NaN for any other cell.
    #[inline]
    pub fn extend_long<'t>(
        &mut self,
        values: impl Iterator<Item = f64> + Clone,
        cell: impl Fn(usize) -> &'t str,
        rules: &CellRules,
    ) {
        let (start, has_markers) = (self.len(), !rules.gap_words.is_empty());
        if let Store::Wide(store) = &mut self.store
            && !has_markers
        {
            store.extend(values.clone());
            if store[start..].iter().fold(true, |all, value| all & !value.is_nan()) {
                return;
            }
            store.truncate(start);
        }
        for (row, value) in values.enumerate() {
            let is_hidden =
                || has_markers && (rules.gap_values.contains(&value) || rules.is_marker(cell(row)));
            match &mut self.store {
                Store::Wide(store) if !value.is_nan() && !is_hidden() => store.push(value),
                _ => self.push_unpacked(cell(row), rules),
            }
        }
    }

    /// Fills `out` with the numbers from row `first` on, and NaN for any other cell.
    pub fn copy_numbers(&self, first: usize, out: &mut [f64]) {
        if let Store::Packed(cells) = &self.store
            && (self.mark.is_none() || self.mark == self.decimal)
        {
            let mut has_words = false;
            for (out, packed) in out.iter_mut().zip(&cells[first..]) {
                *out = packed.value();
                has_words |= packed.word().is_some();
            }
            if !has_words {
                return;
            }
        }
        out.iter_mut().zip(first..).for_each(|(out, row)| *out = self.cell(row).number());
    }

    /// Makes room for about this many more rows, if there is any.
    pub fn reserve(&mut self, rows: usize) {
        let _ = match &mut self.store {
            Store::Packed(cells) => cells.try_reserve(rows),
            Store::Wide(cells) => cells.try_reserve(rows),
        };
    }

    /// The mark with which this column's numbers are packed, if they are.
    pub fn packing(&self) -> Option<Decimal> {
        matches!(self.store, Store::Packed(_)).then_some(self.mark.unwrap_or(Decimal::Point))
    }

    /// The decimal mark in this column's numbers, if they are too long to pack.
    pub fn long_mark(&self) -> Option<u8> {
        // No text has the byte 0xff, so a mark that is not proved yet takes the long way.
        matches!(self.store, Store::Wide(_)).then(|| self.marks.only().map_or(0xff, Decimal::byte))
    }
}
