//! The `'` that keeps a spreadsheet from running a cell as a formula. What is written with it is
//! read without it.

use super::numeral::read_numeral;
use crate::text::trim;

/// Whether `text` needs the guard. `-1`, `-$5`, `+` and `<=50K` do not.
pub(crate) fn is_formula(text: &str) -> bool {
    const STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = trim(text);
    // `-A$1` would be a cell's address.
    let is_number = || {
        read_numeral(text)
            .is_some_and(|numeral| numeral.unit.is_none() || !text.contains(char::is_alphabetic))
    };
    text.starts_with(STARTS) && !text.trim_start_matches(STARTS).is_empty() && !is_number()
}

/// A trimmed cell without its guard.
#[inline]
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).map_or(cell, trim)
}
