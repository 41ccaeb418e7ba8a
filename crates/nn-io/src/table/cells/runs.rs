//! Adding many rows to a column at once.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Cells, Store};
use crate::Decimal;
use crate::table::long;
use crate::table::meaning::CellRules;
use crate::table::packed::Packed;
use crate::text::trim;

impl Cells {
    /// As [`push`](Self::push) on the `cell` of `text` in each row, of which some are already
    /// `packed` with the decimal `mark`.
    #[inline]
    pub fn extend(
        &mut self,
        packed: impl ExactSizeIterator<Item = Packed> + Clone,
        mark: Decimal,
        text: &str,
        cell: impl Fn(usize) -> Range<usize>,
        rules: &CellRules,
    ) {
        let (start, shares_mark) = (self.len(), self.mark == Some(mark));
        let is_usable = |p: Packed| if shares_mark { p.word().is_none() } else { p.is_whole() };
        match &mut self.store {
            Store::Wide(_) => return self.extend_wide(packed.len(), text, cell, rules),
            Store::Packed(store) if rules.gap_words.is_empty() => {
                store.extend(packed.clone());
                if store[start..].iter().fold(true, |all, &packed| all & is_usable(packed)) {
                    return;
                }
                store.truncate(start);
            }
            Store::Packed(_) => {}
        }
        for (row, packed) in packed.enumerate() {
            let text = &text[cell(row)];
            match &mut self.store {
                Store::Packed(store) if is_usable(packed) && !rules.hides(packed, text) => {
                    store.push(packed)
                }
                _ => self.push(unquoted(text), rules),
            }
        }
    }

    fn extend_wide(
        &mut self,
        rows: usize,
        text: &str,
        cell: impl Fn(usize) -> Range<usize>,
        rules: &CellRules,
    ) {
        // No text has the byte 0xff, so a mark that is not proved yet takes the long way.
        let mark = self.marks.only().map_or(0xff, Decimal::byte);
        let (start, cells) = (self.len(), (0..rows).map(&cell));
        let Store::Wide(store) = &mut self.store else { return };
        dispatch!(Level::new(), _simd => long::parse_all(store, text.as_bytes(), cells, mark));
        if rules.gap_words.is_empty()
            && store[start..].iter().fold(true, |all, v| all & !v.is_nan())
        {
            return;
        }
        for (row, value) in store.split_off(start).into_iter().enumerate() {
            let text = &text[cell(row)];
            let is_usable =
                !value.is_nan() && !rules.gap_values.contains(&value) && !rules.is_marker(text);
            match &mut self.store {
                Store::Wide(store) if is_usable => store.push(value),
                _ => self.push_unpacked(unquoted(text), rules),
            }
        }
    }

    /// The mark with which this column's numbers are packed, if they are.
    pub fn packing(&self) -> Option<Decimal> {
        matches!(self.store, Store::Packed(_)).then_some(self.mark.unwrap_or(Decimal::Point))
    }
}

/// A trimmed cell, from one that has no quotes or only a pair around it.
#[inline]
pub(crate) fn unquoted(cell: &str) -> &str {
    trim(cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell))
}
