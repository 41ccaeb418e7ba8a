//! The records of how the training file was written.

use std::collections::BTreeMap;

use nn_table::{CellFormat, DateOrder, Decimal, Gaps, Source, Unit};
use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::error::Error;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::file) struct SourceRecord {
    columns: Vec<Text>,
    had_header: bool,
    starts_with_data: bool,
    keeps_totals: bool,
    durations_in_days: bool,
    encoding: Option<Text>,
    delimiter: Option<char>,
    sheet: Option<Text>,
    image_shape: Option<(usize, usize)>,
    missing: Vec<Text>,
    not_missing: Vec<Text>,
    formats: BTreeMap<Text, FormatRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FormatRecord {
    decimal: Option<DecimalRecord>,
    thousands: bool,
    unit: Option<Text>,
    day_first: Option<bool>,
    missing: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum DecimalRecord {
    Point,
    Comma,
}

impl Default for SourceRecord {
    fn default() -> Self {
        Self::of(&Source { had_header: true, ..Source::default() })
    }
}

impl Default for FormatRecord {
    fn default() -> Self {
        Self::of(&CellFormat::default())
    }
}

impl SourceRecord {
    pub fn of(source: &Source) -> Self {
        Self {
            columns: Text::list(&source.columns),
            had_header: source.had_header,
            starts_with_data: source.starts_with_data,
            keeps_totals: source.keeps_totals,
            durations_in_days: source.durations_in_days,
            encoding: source.encoding.as_ref().map(Text::of),
            delimiter: source.delimiter,
            sheet: source.sheet.as_ref().map(Text::of),
            image_shape: source.image_shape,
            missing: Text::list(source.gaps.added()),
            not_missing: Text::list(source.gaps.removed()),
            formats: source
                .formats
                .iter()
                .map(|(name, it)| (Text::of(name), FormatRecord::of(it)))
                .collect(),
        }
    }

    pub fn restore(self) -> Result<Source, Error> {
        let gaps = self.missing.iter().fold(Gaps::default(), |gaps, text| gaps.with(&text.0));
        let formats = self.formats.into_iter().map(|(name, it)| Ok((name.0, it.restore()?)));
        Ok(Source {
            columns: Text::strings(self.columns),
            had_header: self.had_header,
            starts_with_data: self.starts_with_data,
            keeps_totals: self.keeps_totals,
            durations_in_days: self.durations_in_days,
            encoding: self.encoding.map(|text| text.0),
            delimiter: self.delimiter,
            sheet: self.sheet.map(|text| text.0),
            image_shape: self.image_shape,
            gaps: self.not_missing.iter().fold(gaps, |gaps, text| gaps.without(&text.0)),
            formats: formats.collect::<Result<_, Error>>()?,
        })
    }
}

impl FormatRecord {
    fn of(format: &CellFormat) -> Self {
        Self {
            decimal: format.decimal.map(|mark| match mark {
                Decimal::Point => DecimalRecord::Point,
                Decimal::Comma => DecimalRecord::Comma,
            }),
            thousands: format.thousands,
            unit: format.unit.map(Text::of),
            day_first: format.dates.map(|order| order == DateOrder::DayFirst),
            missing: format.missing.clone(),
        }
    }

    fn restore(self) -> Result<CellFormat, Error> {
        let unit = |name: Text| {
            Unit::named(&name.0).ok_or(Error::UnknownPart { what: "unit", name: name.0 })
        };
        let mut format = CellFormat::default();
        format.decimal = self.decimal.map(|mark| match mark {
            DecimalRecord::Point => Decimal::Point,
            DecimalRecord::Comma => Decimal::Comma,
        });
        format.thousands = self.thousands;
        format.unit = self.unit.map(unit).transpose()?;
        format.dates =
            self.day_first.map(|it| if it { DateOrder::DayFirst } else { DateOrder::MonthFirst });
        format.missing = self.missing;
        Ok(format)
    }
}
