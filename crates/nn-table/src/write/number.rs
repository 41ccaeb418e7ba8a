//! A number as a column would have it.

use crate::cell::number::{Mark, read_number, spell};
use crate::cell::numeral::spell_time;
use crate::cell::{CellFormat, Decimal, Unit};

impl CellFormat {
    /// The text that this format reads as `value`: with the digits of an `f32`, if `is_single`.
    pub fn write(&self, value: f64, is_single: bool) -> String {
        let spelled = |value: f64| {
            let mut text = if is_single { spell(value as f32) } else { spell(value) };
            // A fourth decimal shows that these are no thousands.
            if read_number(&text).is_some_and(|number| matches!(number.mark, Mark::Ambiguous(_))) {
                text.push('0');
            }
            if self.decimal == Some(Decimal::Comma) { text.replace('.', ",") } else { text }
        };
        match self.unit {
            None => spelled(value),
            Some(Unit::Percent) => spelled(100.0 * value) + "%",
            Some(Unit::Currency(sign)) => format!("{} {sign}", spelled(value)),
            Some(Unit::HoursMinutesSeconds) => spell_time(value),
            Some(Unit::HoursMinutes) => {
                let text = spell_time(60.0 * (value / 60.0).round());
                text.strip_suffix(":00").unwrap_or(&text).into()
            }
        }
    }
}
