//! What a cell's text means. Tables and record-by-record prediction share these rules.

pub(crate) mod amount;
pub(crate) mod number;
pub(crate) mod vocabulary;

use std::borrow::Cow;

pub(crate) const GAPS: [&str; 10] =
    ["", "?", "NA", "na", "NaN", "nan", "NAN", "NaT", "<NA>", "\\N"];
pub(crate) const GAPS_IN_ANY_CASE: [&str; 4] = ["n/a", "#n/a", "null", "-nan"];

/// Whether `cell` spells a missing value: nothing, `NA`, `N/A`, `NaN`, `null`, `?` and the like.
///
/// `None` is a word, and so are `Na` (sodium) and `Nan` (a name).
///
/// ```
/// assert!(nn_io::is_gap(" n/a "));
/// assert!(!nn_io::is_gap("None"));
/// ```
pub fn is_gap(cell: &str) -> bool {
    let cell = trim(cell);
    GAPS.contains(&cell) || GAPS_IN_ANY_CASE.iter().any(|gap| cell.eq_ignore_ascii_case(gap))
}

/// `text` with control and bidirectional characters escaped, so that a terminal only shows it.
///
/// ```
/// assert_eq!(nn_io::printable("a\tb\u{1b}"), r"a\tb\u{1b}");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if acts(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// `cell` without the spaces and invisible padding around it.
#[inline]
pub(crate) fn trim(cell: &str) -> &str {
    let bytes = cell.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic)
        && bytes.last().is_some_and(u8::is_ascii_graphic)
    {
        return cell;
    }
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}
