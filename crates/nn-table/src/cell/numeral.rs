//! A number with its unit: money, a percentage, a clock time or a duration.

use std::fmt;

use super::number::{Mark, Number, SIGNS, read_number};

const CURRENCIES: [&str; 46] = [
    "$", "€", "£", "¥", "￥", "฿", "₹", "₩", "₽", "₺", "₪", "₫", "₱", "₦", "₴", "₡", "₲", "₵", "₸",
    "₼", "₾", "₿", "₨", "₭", "₮", "₣", "₤", "US$", "R$", "A$", "C$", "CA$", "HK$", "NZ$", "USD",
    "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "kr", "zł", "Kč",
];

/// What is written with a column's numbers. It displays as the sign or the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// `12%`, whose value is 0.12, as a workbook stores it.
    Percent,
    /// `$6,096` or `20 CHF`.
    Currency(&'static str),
    /// `13:05` or `1:05 PM`, whose value is in seconds.
    HoursMinutes,
    /// `0:29:24` or `29:24.5`, whose value is in seconds.
    HoursMinutesSeconds,
}

impl Unit {
    /// The unit that displays as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let others = [Self::Percent, Self::HoursMinutes, Self::HoursMinutesSeconds];
        let mut units = CURRENCIES.into_iter().map(Self::Currency).chain(others);
        units.find(|unit| unit.name() == name)
    }

    /// Whether it is that of a clock time or a duration.
    pub fn is_time(self) -> bool {
        matches!(self, Self::HoursMinutes | Self::HoursMinutesSeconds)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Percent => "%",
            Self::Currency(sign) => sign,
            Self::HoursMinutes => "h:mm",
            Self::HoursMinutesSeconds => "h:mm:ss",
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Numeral {
    /// As it is written, so 12 for `12%`.
    pub number: Number,
    pub unit: Option<Unit>,
}

/// Reads a trimmed cell that is a number, bare or with a unit.
#[inline]
pub(crate) fn read_numeral(cell: &str) -> Option<Numeral> {
    match read_number(cell) {
        Some(number) => Some(Numeral { number, unit: None }),
        None => read_amount(cell).or_else(|| read_time(cell)),
    }
}

/// Reads `$6,096`, `-1 234,50 €`, `($5)`, `CHF 20`, `12%`, or an accountant's negative `(5)`.
fn read_amount(cell: &str) -> Option<Numeral> {
    let (signless, is_negative) = without_sign(cell);
    let (digits, unit) = if cell.starts_with('(') && read_number(signless).is_some() {
        (signless, None)
    } else if signless.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let (digits, unit) = signless.split_at(signless.rfind(|c: char| c.is_ascii_digit())? + 1);
        (digits, Some(Unit::named(unit.trim_start()).filter(|unit| !unit.is_time())?))
    } else {
        let starts_number = |c: char| c.is_ascii_digit() || SIGNS.contains(&c) || "(.".contains(c);
        let (spaced, digits) = signless.split_at(signless.find(starts_number)?);
        // Without a space, `CAD1` is a label.
        if spaced.ends_with(char::is_alphabetic) {
            return None;
        }
        let sign = CURRENCIES.into_iter().find(|&sign| sign == spaced.trim_end())?;
        (digits, Some(Unit::Currency(sign)))
    };
    // Accountants write zero as a dash.
    let (digits, is_negative_too) = if digits == "-" { ("0", false) } else { without_sign(digits) };
    if (is_negative && is_negative_too) || !digits.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut number = read_number(digits)?;
    if is_negative || is_negative_too {
        number.value = -number.value;
    }
    Some(Numeral { number, unit })
}

/// Reads `13:05`, `1:05:30 PM`, `-100:29:24` or `29:24.5` as seconds.
fn read_time(cell: &str) -> Option<Numeral> {
    let (signless, is_negative) = without_sign(cell);
    let (digits, suffix) = signless.split_at(signless.rfind(|c: char| c.is_ascii_digit())? + 1);
    let (first, rest) = digits.split_once(':')?;
    let first = f64::from(first.parse::<u32>().ok()?);
    let sixtieths = |field: &str| {
        let [b'0'..=b'5', b'0'..=b'9', fraction @ ..] = field.as_bytes() else { return None };
        matches!(fraction, [] | [b'.' | b',', ..]).then_some(read_number(field)?.value)
    };
    let (hours, seconds, unit) = match rest.split_once(':') {
        None if rest.len() == 2 => (first, 60.0 * sixtieths(rest)?, Unit::HoursMinutes),
        None => (0.0, 60.0 * first + sixtieths(rest)?, Unit::HoursMinutesSeconds),
        Some((minutes, seconds)) if minutes.len() == 2 => {
            (first, 60.0 * sixtieths(minutes)? + sixtieths(seconds)?, Unit::HoursMinutesSeconds)
        }
        Some(_) => return None,
    };
    let hours = match suffix.trim_start() {
        "" => hours,
        "am" | "AM" if hours <= 12.0 => hours % 12.0,
        "pm" | "PM" if hours <= 12.0 => hours % 12.0 + 12.0,
        _ => return None,
    };
    let value = (3600.0 * hours + seconds) * if is_negative { -1.0 } else { 1.0 };
    let number = Number { value, mark: Mark::None, is_grouped: false };
    Some(Numeral { number, unit: Some(unit) })
}

/// Seconds as `h:mm:ss`, with any milliseconds.
#[cfg(feature = "table")]
pub(crate) fn spell_time(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let millis = (seconds.abs() * 1e3).round() as u64;
    let (hours, minutes) = (millis / 3_600_000, millis / 60_000 % 60);
    let fraction = format!(".{:03}", millis % 1000).replace(".000", "");
    format!("{sign}{hours:02}:{minutes:02}:{:02}{fraction}", millis / 1000 % 60)
}

/// The text within a sign or accountants' brackets, and whether they make it negative.
fn without_sign(text: &str) -> (&str, bool) {
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    match bracketed.or_else(|| text.strip_prefix(SIGNS)) {
        Some(inner) => (inner, !text.starts_with('+')),
        None => (text, false),
    }
}

/// The text before and after a number whose unit is not known, as in `Rs 3.50`, `<0.1` or `39 mm`.
#[cfg(feature = "table")]
pub(crate) fn decoration(word: &str) -> Option<(&str, &str)> {
    let start = word.find(|c: char| c.is_ascii_digit())?;
    let end = word.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (word[..start].trim_end_matches(['-', '+']), &word[end..]);
    let has_cents = matches!(word.as_bytes()[start..end], [.., b'.' | b',', _, _]);
    let letters = before.chars().filter(char::is_ascii_alphabetic).count();
    // Letters in front make a code such as `N12`, unless cents follow.
    let is_code = before.contains('#') || (letters > 0 && !has_cents);
    let is_short = before.chars().count() <= 4 && after.len() <= 12;
    (is_short && !is_code && read_number(&word[start..end]).is_some()).then_some((before, after))
}
