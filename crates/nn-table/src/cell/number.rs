//! Numbers as people write them: either decimal mark, thousands separators, a typographic minus.

use crate::text::trim;

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Decimal {
    pub(crate) fn of(mark: char) -> Option<Self> {
        match mark {
            '.' => Some(Self::Point),
            ',' => Some(Self::Comma),
            _ => None,
        }
    }

    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// What a number's points and commas show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    None,
    /// This is the decimal mark, as in `0.5` and `1,234,567`.
    Proves(Decimal),
    /// `1,234` or `1.234`: this is the decimal mark, or else it separates thousands.
    Ambiguous(Decimal),
}

/// What one cell says when it is seen alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    /// It may be infinite. An ambiguous mark is taken as the decimal one.
    pub value: f64,
    pub mark: Mark,
    /// Whether it surely has separators between its thousands.
    pub is_grouped: bool,
}

/// The finite number that `cell` spells, or `None` for a gap, a word or an ambiguous `1,234`.
///
/// ```
/// assert_eq!(nn_table::parse_number(" 1,234.5"), Some(1234.5));
/// assert_eq!(nn_table::parse_number("0,25"), Some(0.25));
/// assert_eq!(nn_table::parse_number("1,234"), None);
/// ```
pub fn parse_number(cell: &str) -> Option<f64> {
    let Number { value, mark, .. } = read_number(trim(cell))?;
    (value.is_finite() && mark != Mark::Ambiguous(Decimal::Comma)).then_some(value)
}

/// Reads a trimmed cell.
#[inline]
pub(crate) fn read_number(cell: &str) -> Option<Number> {
    match fast_float2::parse::<f64, _>(cell) {
        Ok(value) if value.is_nan() => None,
        Ok(value) => {
            let has_point = cell.bytes().any(|byte| byte == b'.');
            Some(ungrouped(cell, value, has_point.then_some(Decimal::Point)))
        }
        Err(_) => read_local_number(cell),
    }
}

pub(super) const SIGNS: [char; 3] = ['-', '+', '\u{2212}'];

/// A number with no separator but, perhaps, one `mark`.
#[inline]
fn ungrouped(cell: &str, value: f64, mark: Option<Decimal>) -> Number {
    let could_be_thousands = |mark: Decimal| {
        cell.len() <= 10 && is_grouped(cell.trim_start_matches(SIGNS), mark.byte().into())
    };
    let mark = match mark {
        Some(mark) if could_be_thousands(mark) => Mark::Ambiguous(mark),
        Some(mark) => Mark::Proves(mark),
        None => Mark::None,
    };
    Number { value, mark, is_grouped: false }
}

/// Whether `digits` is a whole number in groups: `123,456`, or as in India `1,23,456`.
fn is_grouped(digits: &str, separator: char) -> bool {
    let Some((upper, last)) = digits.rsplit_once([separator]) else { return false };
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let has_groups_of = |length: usize| {
        let mut groups = upper.split([separator]);
        groups.next().is_some_and(|first| (1..=length).contains(&first.len()))
            && groups.all(|group| group.len() == length)
    };
    last.len() == 3
        && !upper.starts_with('0')
        && digits.split([separator]).all(is_digits)
        && (has_groups_of(3) || (separator == ',' && has_groups_of(2)))
}

/// Rewrites a number in the plain form, on the stack, and reads that.
fn read_local_number(cell: &str) -> Option<Number> {
    let is_separator =
        |c: char| matches!(c, '.' | ',' | ' ' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}');
    let unsigned = cell.strip_prefix(SIGNS).unwrap_or(cell);
    // A comma at either end belongs to a list, as in `1, 2`.
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') || cell.ends_with(',') {
        return None;
    }
    let last = unsigned.chars().rfind(|&c| is_separator(c));
    let mark = last.filter(|&c| Decimal::of(c).is_some() && unsigned.matches([c]).count() == 1);
    let whole = mark.and_then(|c| unsigned.split([c]).next()).unwrap_or(unsigned);
    let thousands = whole.chars().find(|&c| is_separator(c));
    if thousands.is_some_and(|separator| !is_grouped(whole, separator)) {
        return None;
    }

    let mut plain = [0; 64];
    let mut length = 0;
    for c in cell.chars().filter(|&c| Some(c) != thousands) {
        *plain.get_mut(length)? = match c {
            '\u{2212}' => b'-',
            _ if Some(c) == mark => b'.',
            _ => u8::try_from(c).ok()?,
        };
        length += 1;
    }
    let value = fast_float2::parse(&plain[..length]).ok()?;
    let mark = mark.and_then(Decimal::of);
    let Some(separator) = thousands else { return Some(ungrouped(cell, value, mark)) };
    let proved = mark.or(Decimal::of(separator).map(Decimal::other));
    Some(Number { value, mark: proved.map_or(Mark::None, Mark::Proves), is_grouped: true })
}

/// The shortest text that reads back as `value`; a whole number has no `.0`.
#[cfg(feature = "table")]
pub(crate) fn spell(value: impl zmij::Float) -> String {
    let mut buffer = zmij::Buffer::new();
    buffer.format(value).trim_end_matches(".0").to_owned()
}
