//! Numbers as people write them: either decimal mark, thousands separators, a typographic minus.

use super::trim;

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

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// A column that stayed below this in training has no thousands, so its `1.234` is a decimal.
pub(crate) const SMALL: f64 = 100.0;

/// What one cell says when it is seen alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// It has one possible value, perhaps infinite, and may prove which decimal mark is in use.
    Sure { value: f64, proves: Option<Decimal> },
    /// `1,234` or `1.234`: `value` if `mark` is the decimal mark, else a thousand times that.
    Either { value: f64, mark: Decimal },
}

/// The finite number that `cell` spells, or `None` for a gap, a word or an ambiguous `1,234`.
///
/// ```
/// assert_eq!(nn_io::parse_number(" 1,234.5"), Some(1234.5));
/// assert_eq!(nn_io::parse_number("0,25"), Some(0.25));
/// assert_eq!(nn_io::parse_number("1,234"), None);
/// ```
pub fn parse_number(cell: &str) -> Option<f64> {
    read_number(trim(cell))?.value()
}

impl Reading {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Sure { value, .. } | Self::Either { value, mark: Decimal::Point } => {
                value.is_finite().then_some(value)
            }
            Self::Either { mark: Decimal::Comma, .. } => None,
        }
    }
}

/// Reads a trimmed cell.
#[inline]
pub(crate) fn read_number(cell: &str) -> Option<Reading> {
    match fast_float2::parse::<f64, _>(cell) {
        Ok(value) if value.is_nan() => None,
        Ok(value) => Some(with_mark(cell, value, cell.contains('.').then_some(Decimal::Point))),
        Err(_) => read_local_number(cell),
    }
}

pub(super) const SIGNS: [char; 3] = ['-', '+', '\u{2212}'];

/// The reading of a number with no separator but, perhaps, one `mark`.
fn with_mark(cell: &str, value: f64, mark: Option<Decimal>) -> Reading {
    let could_be_thousands = |mark: Decimal| {
        cell.len() <= 10 && is_grouped(cell.trim_start_matches(SIGNS), mark.byte().into())
    };
    match mark {
        Some(mark) if could_be_thousands(mark) => Reading::Either { value, mark },
        proves => Reading::Sure { value, proves },
    }
}

/// Whether `digits` is a whole number with `separator` between its thousands.
fn is_grouped(digits: &str, separator: char) -> bool {
    let is_group = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    digits.split_once(separator).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && is_group(first)
            && rest.split(separator).all(|group| group.len() == 3 && is_group(group))
    })
}

/// Rewrites a number in the plain form, on the stack, and reads that.
fn read_local_number(cell: &str) -> Option<Reading> {
    let is_separator =
        |c: char| matches!(c, '.' | ',' | ' ' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}');
    let unsigned = cell.strip_prefix(SIGNS).unwrap_or(cell);
    // A comma at either end belongs to a list, as in `1, 2`.
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') || cell.ends_with(',') {
        return None;
    }
    let last = unsigned.chars().rfind(|&c| is_separator(c));
    let mark = last.filter(|&c| Decimal::of(c).is_some() && unsigned.matches(c).count() == 1);
    let whole = mark.and_then(|c| unsigned.split(c).next()).unwrap_or(unsigned);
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
    Some(match thousands {
        None => with_mark(cell, value, mark),
        Some(c) => Reading::Sure { value, proves: mark.or(Decimal::of(c).map(Decimal::other)) },
    })
}
