//! Going on with a time axis past its last row, in the spelling that it has.

use std::iter::successors;

use jiff::civil::DateTime;

use super::cadence::Cadence;
use super::clock::Clock;
use super::steps::{DAY, uneven_steps, usual_step};
use crate::cell::date::{civil, paddings, read, spellings};
use crate::cell::{CellFormat, Decimal};
use crate::table::{Column, ColumnKind};

impl Clock {
    /// The cells that would follow the `last` ones of the axis that this clock has followed, if they
    /// are dates, or numbers that rise evenly. `format` is that of the axis.
    pub fn continuation(
        &self,
        name: &str,
        last: &[String],
        format: &CellFormat,
    ) -> Option<Box<dyn Iterator<Item = String>>> {
        let axis = Column::words(name, last).with_format(format.clone(), Default::default());
        let end = (0..axis.len()).rfind(|&row| axis.text(row).is_some())? + 1;
        let start = (0..end).rfind(|&row| axis.text(row).is_none()).map_or(0, |gap| gap + 1);
        let (cells, gaps_at_end) = (&last[start..end], axis.len() - end);
        if let Some(times) = axis.calendar() {
            Some(Box::new(self.later_dates(&times[start..end], cells)?.skip(gaps_at_end)))
        } else if axis.kind() == ColumnKind::Date {
            None
        } else {
            let numbers: Vec<f64> = (start..end).map(|row| axis.number(row)).collect();
            Some(Box::new(later_numbers(&numbers, cells, format)?.skip(gaps_at_end)))
        }
    }

    fn later_dates(
        &self,
        times: &[f64],
        cells: &[String],
    ) -> Option<impl Iterator<Item = String> + use<>> {
        let last = cells.last()?;
        let zone = read(&spellings(last).next()?, last)?;
        let local: Vec<f64> = times.iter().map(|time| time + f64::from(zone.offset)).collect();
        let dates: Vec<DateTime> = local.iter().copied().map(civil).collect::<Option<_>>()?;
        let step = usual_step(times).filter(|&step| step > 0.0)?;
        // The days to come must be those that were counted as steps.
        let counted = self.cadence().filter(|_| step == DAY);
        let pairs = local.windows(2).map(|pair| [pair[0], pair[1]]);
        let cadence = counted.or_else(|| Cadence::of(pairs, step))?;

        // One cell cannot show the padding, nor a midnight that is written as a bare date.
        let recent = cells.iter().rev().take(2).flat_map(|cell| spellings(cell));
        let candidates: Vec<String> = recent.flat_map(|spelling| paddings(&spelling)).collect();
        let zone = zone.zone.to_owned();
        let spell =
            move |date: &DateTime, spelling: &str| format!("{}{zone}", date.strftime(spelling));
        let hits = |spelling: &&String| {
            dates.iter().zip(cells).filter(|(date, cell)| spell(date, spelling) == **cell).count()
        };
        let spelling = candidates.iter().rev().max_by_key(hits)?.clone();
        let later = successors(dates.last().copied(), move |&date| cadence.after(date));
        Some(later.skip(1).map(move |date| spell(&date, &spelling)))
    }
}

/// Only numbers without a single jump go on, since week `202452` is not followed by `202453`.
fn later_numbers(
    numbers: &[f64],
    cells: &[String],
    format: &CellFormat,
) -> Option<impl Iterator<Item = String> + use<>> {
    let [first, .., last] = *numbers else { return None };
    let step = (last - first) / (numbers.len() - 1) as f64;
    let mark = char::from(format.decimal.unwrap_or(Decimal::Point).byte());
    let decimals = |cell: &String| cell.rsplit_once(mark).map_or(0, |(_, rest)| rest.len());
    let decimals = cells.iter().map(decimals).max()?.min(12);
    let format = format.clone();
    let spell = move |value: f64| match format.unit {
        Some(_) => format.write(value, true),
        None => format!("{value:.decimals$}"),
    };
    let later = (1..).map(move |count| spell(last + step * f64::from(count)));
    (step > 0.0 && uneven_steps(numbers) == 0).then_some(later)
}
