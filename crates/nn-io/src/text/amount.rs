//! Money and percentages: a number with a sign such as `$` or `%` beside it.

use super::number::{Reading, SIGNS, read_number};

const CURRENCY_CODES: [&str; 12] =
    ["USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "kr", "zł", "Kč"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount<'a> {
    /// The number as it is written, so 12 for `12%`.
    pub reading: Reading,
    /// Empty for an accountant's negative, such as `(191)`.
    pub unit: &'a str,
}

/// Reads a trimmed cell such as `$6,096`, `-1 234,50 €`, `($5)`, `(5)`, `CHF 20` or `12%`.
pub(crate) fn read_amount(cell: &str) -> Option<Amount<'_>> {
    let is_bracketed = cell.starts_with('(');
    let (cell, is_negative) = without_sign(cell);
    let (number, unit) = if is_bracketed && read_number(cell).is_some() {
        (cell, "")
    } else if cell.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        let (number, unit) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
        let unit = unit.trim_start();
        (unit == "%" || is_currency_sign(unit) || CURRENCY_CODES.contains(&unit))
            .then_some((number, unit))?
    } else {
        let starts_number = |c: char| c.is_ascii_digit() || SIGNS.contains(&c) || "(.".contains(c);
        let (spaced, number) = cell.split_at(cell.find(starts_number)?);
        let unit = spaced.trim_end();
        // Without the space, `CAD1` is a label.
        (is_currency_sign(unit) || (unit != spaced && CURRENCY_CODES.contains(&unit)))
            .then_some((number, unit))?
    };
    // Accountants write zero as a dash.
    let (number, is_negative_too) = if number == "-" { ("0", false) } else { without_sign(number) };
    if (is_negative && is_negative_too) || !number.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut reading = read_number(number)?;
    let (Reading::Sure { value, .. } | Reading::Either { value, .. }) = &mut reading;
    if is_negative || is_negative_too {
        *value = -*value;
    }
    Some(Amount { reading, unit })
}

/// The text within a sign or accountants' brackets, and whether they make it negative.
fn without_sign(text: &str) -> (&str, bool) {
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    match bracketed.or_else(|| text.strip_prefix(SIGNS)) {
        Some(inner) => (inner, !text.starts_with('+')),
        None => (text, false),
    }
}

fn is_currency_sign(unit: &str) -> bool {
    let mut characters = unit.chars();
    matches!(unit, "US$" | "R$" | "A$" | "C$" | "CA$" | "HK$" | "NZ$")
        || (matches!(
            characters.next(),
            Some('$' | '£' | '¥' | '￥' | '฿' | '\u{20a0}'..='\u{20c0}')
        ) && characters.next().is_none())
}

/// What divides the numbers in this `unit`: 12% is 0.12, as a workbook stores it.
pub(crate) fn divisor(unit: Option<&str>) -> f64 {
    if unit == Some("%") { 100.0 } else { 1.0 }
}
