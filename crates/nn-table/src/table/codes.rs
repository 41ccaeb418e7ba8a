//! Finding the numbers, such as −999, that stand for a missing value.

use foldhash::HashSet;

use super::column::{Column, ColumnKind};
use crate::cell::parse_number;

/// A column has at most this many codes, such as −999 and −9999.
const MOST_CODES: usize = 3;
/// Distinct values past this number tell no more of how densely they lie.
const ENOUGH_VALUES: usize = 100;

/// A column's least or greatest value, and the rest of the column as seen from there.
struct End {
    value: f64,
    rows: usize,
    /// The nearest, the furthest and the mean of the other values.
    next: f64,
    far: f64,
    mean: f64,
}

impl Column {
    /// The same column with its codes for a missing value as gaps, and each code with its rows.
    pub(super) fn without_codes(&self) -> (Self, Vec<(f64, usize)>) {
        let (mut column, mut codes) = (self.clone(), Vec::new());
        while codes.len() < MOST_CODES
            && let Some(code) = column.code()
        {
            let mut format = column.format().clone();
            format.missing.push(code.value);
            codes.push((code.value, code.rows));
            column = column.with_format(format, column.gap_spellings.clone());
        }
        (column, codes)
    }

    fn code(&self) -> Option<End> {
        let has_unit = self.format().unit.is_some();
        if self.is_pixels() || has_unit || self.kind() != ColumnKind::Number {
            return None;
        }
        let (least, most) = self.values().fold((f64::MAX, f64::MIN), |(low, high), it| {
            (if it < low { it } else { low }, if it > high { it } else { high })
        });
        let is_said_to_be_real = |value: f64| {
            self.gap_spellings.removed().iter().any(|text| parse_number(text) == Some(value))
        };
        [(least, most), (most, least)]
            .into_iter()
            .filter(|&(value, _)| is_nines(value) || is_whole_and_negative(value))
            .filter(|&(value, _)| !is_said_to_be_real(value))
            .map(|(value, far)| End::of(self, value, far))
            .find(|end| end.is_code() && end.stands_apart(self))
    }
}

impl End {
    fn of(column: &Column, value: f64, far: f64) -> Self {
        let mut end = Self { value, rows: 0, next: far, far, mean: far };
        let (mut sum, mut others) = (0.0, 0.0);
        for other in column.values() {
            if other == value {
                end.rows += 1;
                continue;
            }
            (sum, others) = (sum + other, others + 1.0);
            if (other - value).abs() < (end.next - value).abs() {
                end.next = other;
            }
        }
        Self { mean: sum / others, ..end }
    }

    fn is_code(&self) -> bool {
        let (distance, range) = ((self.next - self.value).abs(), (self.far - self.next).abs());
        let is_lone_negative = self.value <= -99.0 && self.next >= 0.0;
        let is_below = |range: f64| self.value < self.next && distance > 2.0 * range;
        let recurs = self.rows > 1 && is_whole_and_negative(self.value);
        // A real extreme at the other end must not hide nines.
        let usual_range = range.min(2.0 * (self.mean - self.next).abs());
        (is_nines(self.value)
            && (is_lone_negative || is_below(usual_range) || distance > 5.0 * range))
            || (recurs && (is_lone_negative || is_below(range)))
    }

    /// Whether there are other values to judge by, and it is not just the next step of their scale.
    fn stands_apart(&self, column: &Column) -> bool {
        let mut others = HashSet::default();
        let mut values = column.values().filter(|&value| value != self.value);
        while others.len() < ENOUGH_VALUES
            && let Some(value) = values.next()
        {
            others.insert(value.to_bits());
        }
        let steps = others.len().saturating_sub(1) as f64;
        steps >= 2.0 && (self.next - self.value).abs() * steps >= 5.0 * (self.far - self.next).abs()
    }
}

/// −1 and the like are too often real, or say something of their own.
fn is_whole_and_negative(value: f64) -> bool {
    value <= -9.0 && value.fract() == 0.0
}

/// Whether it is written in nines alone: −99, −99.9, 999, 9999.99.
fn is_nines(value: f64) -> bool {
    // As `f32`, so that an array's −99.9 is found too.
    let digits = (value.abs() as f32).to_string();
    (value <= -99.0 || value >= 999.0) && digits.bytes().all(|byte| matches!(byte, b'9' | b'.'))
}
