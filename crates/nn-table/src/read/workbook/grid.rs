//! The values of one sheet, as text.

use std::collections::BTreeMap;
use std::ops::Range;

use calamine::{Data, Dimensions, ExcelDateTime};
use jiff::SignedDuration;

use crate::cell::Decimal;
use crate::cell::number::spell;
use crate::cell::numeral::{read_numeral, spell_time};
use crate::error::Result;
use crate::limits;
use crate::read::options::Options;
use crate::read::records::{Batches, Records};

/// The cells that are handed on at a time, unless the table is too wide for that to show its head.
const BATCH_CELLS: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Grid {
    pub name: String,
    decimal: Option<Decimal>,
    durations_in_days: bool,
    /// The text of each cell with a value, by row and column.
    cells: BTreeMap<(u32, u32), Box<str>>,
    bytes: usize,
    /// The rectangle around them, less the rows that have been handed on.
    rows: Range<u32>,
    columns: Range<u32>,
    has_numbers: bool,
    pub has_fractions: bool,
    /// The first cell whose formula has no stored value.
    pub uncalculated: Option<String>,
}

impl Grid {
    pub fn new(name: &str, options: &Options) -> Self {
        let durations_in_days = options.expected.as_ref().is_some_and(|it| it.durations_in_days);
        Self { name: name.into(), decimal: options.decimal, durations_in_days, ..Self::default() }
    }

    pub fn add(&mut self, place: (u32, u32), value: &Data) -> Result<()> {
        let value = match value {
            Data::DateTime(time) if time.is_duration() && self.durations_in_days => {
                &Data::Float(time.as_f64())
            }
            _ => value,
        };
        self.has_numbers |= matches!(value, Data::Float(_) | Data::Int(_));
        self.has_fractions |= matches!(value, Data::Float(value) if value.fract() != 0.0);
        let text = text_of(value, self.decimal);
        if text.trim().is_empty() { Ok(()) } else { self.insert(place, text.into()) }
    }

    fn insert(&mut self, (row, column): (u32, u32), text: Box<str>) -> Result<()> {
        // One long shared string can be used by every cell.
        self.bytes += text.len();
        limits::WORKBOOK_BYTES.check(self.bytes)?;
        limits::COLUMNS.check(u64::from(column) + 1)?;
        limits::ROWS.check(row)?;
        self.cells.entry((row, column)).or_insert(text);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Self> {
        let span = |places: &mut dyn Iterator<Item = u32>| {
            places.map(|at| at..at + 1).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        };
        self.rows = span(&mut self.cells.keys().map(|place| place.0)).unwrap_or_default();
        self.columns = span(&mut self.cells.keys().map(|place| place.1)).unwrap_or_default();
        limits::SHEET_CELLS.check(self.rows.len() as u64 * self.columns.len() as u64)?;
        Ok(self)
    }

    pub fn size(&self) -> usize {
        self.cells.len()
    }

    pub fn is_numeric_table(&self) -> bool {
        self.has_numbers && self.columns.len() > 1
    }

    /// Gives a merged cell's value to each of its rows; and to each of its columns too, if it stands
    /// beside a number, and so is no title.
    pub fn fill_merged(&mut self, merged: &[Dimensions]) -> Result<()> {
        let mut filled = 0;
        for &Dimensions { start: (top, left), end: (bottom, right) } in merged {
            let Some(text) = self.cells.get(&(top, left)).cloned() else { continue };
            let mut beside =
                self.cells.range((top, 0)..(top + 1, 0)).filter(|(at, _)| at.1 != left);
            let is_data = right > left && beside.any(|(_, text)| read_numeral(text).is_some());
            let rows = top..=bottom.min(self.rows.end - 1);
            let columns = left..=if is_data { right.min(self.columns.end - 1) } else { left };
            for place in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
                filled += 1u64;
                limits::SHEET_CELLS.check(filled)?;
                self.insert(place, text.clone())?;
            }
        }
        Ok(())
    }

    /// How many of these rows, and of these columns, lie among the values.
    pub fn count_within(&self, rows: &[Range<u32>], columns: &[Range<u32>]) -> (usize, usize) {
        let count = |parts: &[Range<u32>], all: &Range<u32>| {
            parts.iter().map(|part| (part.start.max(all.start)..part.end.min(all.end)).len()).sum()
        };
        (count(rows, &self.rows), count(columns, &self.columns))
    }
}

impl Batches for Grid {
    fn next(&mut self) -> Result<Vec<Records>> {
        let mut records = Records::default();
        for row in self.rows.by_ref().take((BATCH_CELLS / self.columns.len().max(1)).max(16)) {
            let cell = |column| {
                let first = self.cells.first_entry().filter(|first| *first.key() == (row, column));
                first.map(|first| first.remove()).unwrap_or_default()
            };
            records.push(row as usize + 1, self.columns.clone().map(cell));
        }
        Ok(if records.rows.is_empty() { Vec::new() } else { vec![records] })
    }
}

fn text_of(value: &Data, decimal: Option<Decimal>) -> String {
    // A given decimal mark is for numbers stored as text, and must not turn real ones into words.
    let number = |value: f64| match decimal {
        Some(Decimal::Comma) => spell(value).replace('.', ","),
        _ => spell(value),
    };
    match value {
        Data::Empty => String::new(),
        Data::Int(value) => value.to_string(),
        Data::Float(value) => number(*value),
        Data::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        Data::String(text) | Data::DateTimeIso(text) => text.clone(),
        Data::DurationIso(text) => {
            text.parse().map_or(text.clone(), |time: SignedDuration| spell_time(time.as_secs_f64()))
        }
        Data::DateTime(time) => date_or_time(time).unwrap_or_else(|| number(time.as_f64())),
        Data::Error(error) => error.to_string(),
    }
}

/// `None` outside the years that a workbook can show.
fn date_or_time(time: &ExcelDateTime) -> Option<String> {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let days = time.as_f64();
    if time.is_duration() || days.abs() < 1.0 {
        return Some(spell_time(86_400.0 * days));
    }
    (0.0..DAYS_TO_YEAR_10000).contains(&days).then(|| {
        let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
        let seconds = 3600.0 * f64::from(hour) + 60.0 * f64::from(minute) + f64::from(second);
        let clock = spell_time(seconds + f64::from(milli) / 1e3);
        format!("{year:04}-{month:02}-{day:02} {clock}").trim_end_matches(" 00:00:00").to_owned()
    })
}
