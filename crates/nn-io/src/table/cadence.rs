//! Going on with a time axis past its last row, in the spelling that it has.

use std::iter::successors;

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Span};

use super::dates::{DAY, uneven_steps, usual_step};
use super::{Clock, Column, ColumnKind};

const DATE_FORMS: &str = "%Y-%m-%d|%Y-%m|%Y/%m/%d|%Y/%m|%Y/%-m/%-d|%Y-%-m|%Y.%m.%d|%Y%m%d|%Y%m|%YM%m|\
    %d/%m/%Y|%m/%d/%Y|%-d/%-m/%Y|%-m/%-d/%Y|%d/%m/%y|%m/%d/%y|%-d/%-m/%y|%-m/%-d/%y|%m/%Y|%-m/%Y|\
    %d.%m.%Y|%-d.%-m.%Y|%d.%m.%y|%d-%m-%Y|%m-%d-%Y|%m-%Y|%b-%y|%b-%Y|%b %Y|%B %Y|%Y-%b|%Y %b|\
    %d-%b-%y|%-d-%b-%y|%d-%b-%Y|%d %b %Y|%-d %b %Y|%-d %B %Y|%b %-d, %Y|%B %-d, %Y|\
    %Y-Q%q|%YQ%q|%Y Q%q|Q%q %Y|";
const CLOCK_FORMS: &str = "| %H:%M| %-H:%M| %H:%M:%S|T%H:%M|T%H:%M:%S|T%H:%M:%SZ| %-I:%M %p";

/// What leads from one date to the next.
#[derive(Debug, Clone, Copy)]
pub(super) enum Cadence {
    /// To this day of the month, or to the last of a shorter month.
    Months {
        count: i32,
        day: i8,
    },
    Fixed(SignedDuration),
    /// To the next of these days of the week, from Monday.
    Weekdays([bool; 7]),
}

impl Cadence {
    /// The one that best explains these `pairs` of times, which are usually a `step` apart, if it
    /// does so but for holidays and the like.
    pub(super) fn of(pairs: impl Iterator<Item = [f64; 2]>, step: f64) -> Option<Self> {
        let pairs: Vec<[DateTime; 2]> =
            pairs.map(|[from, to]| Some([civil(from)?, civil(to)?])).collect::<Option<_>>()?;
        let dates = || pairs.iter().flatten();
        let day = dates().map(|date| date.day()).max()?;
        let months = Self::Months { count: (step / (30.44 * DAY)).round().max(1.0) as i32, day };
        let fixed = Self::Fixed(SignedDuration::try_from_secs_f64(step).ok()?);
        let working = Self::Weekdays([true, true, true, true, true, false, false]);

        let mut counts = [0; 7];
        dates().for_each(|date| counts[weekday(*date)] += 1);
        let (most, span) =
            (counts.into_iter().max()?, dates().max()?.duration_since(*dates().min()?));
        // It takes a week to show which days are left out, and one open Sunday makes no rule.
        let usual = (span.as_secs_f64() >= 7.0 * DAY)
            .then(|| Self::Weekdays(counts.map(|count| count * 8 > most)));
        let hits = |cadence: &Self| {
            pairs.iter().filter(|[from, to]| cadence.after(*from) == Some(*to)).count()
        };
        // The last of equals wins.
        let best = usual.into_iter().chain([working, fixed, months]).max_by_key(hits)?;
        (hits(&best) * 6 >= pairs.len() * 5).then_some(best)
    }

    pub(super) fn after(self, time: DateTime) -> Option<DateTime> {
        match self {
            Self::Months { count, day } => {
                let month = time.checked_add(Span::new().try_months(count).ok()?).ok()?;
                month.with().day(day.min(month.days_in_month())).build().ok()
            }
            Self::Fixed(step) => time.checked_add(step).ok(),
            Self::Weekdays(days) => successors(time.tomorrow().ok(), |day| day.tomorrow().ok())
                .find(|&day| days[weekday(day)]),
        }
    }
}

fn weekday(time: DateTime) -> usize {
    time.weekday().to_monday_zero_offset() as usize
}

pub(super) fn civil(seconds: f64) -> Option<DateTime> {
    let since = SignedDuration::try_from_secs_f64(seconds).ok()?;
    date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()
}

impl Column {
    /// The cells that would follow this column's, if it is dates or numbers that rise evenly.
    /// `clock` has followed the whole axis, of which this is the end.
    pub(crate) fn continuation(&self, clock: &Clock) -> Option<Box<dyn Iterator<Item = String>>> {
        let end = (0..self.len()).rfind(|&row| self.text(row).is_some())? + 1;
        let start = (0..end).rfind(|&row| self.text(row).is_none()).map_or(0, |gap| gap + 1);
        let cells: Vec<String> = (start..end).map(|row| self.spelling(row).into()).collect();
        let gaps_at_end = self.len() - end;
        Some(if let Some(times) = self.calendar() {
            Box::new(later_dates(&times[start..end], &cells, clock)?.skip(gaps_at_end))
        } else if self.kind() == ColumnKind::Date {
            return None;
        } else {
            let numbers: Vec<f64> = (start..end).map(|row| self.number(row)).collect();
            Box::new(later_numbers(&numbers, &cells)?.skip(gaps_at_end))
        })
    }
}

fn later_dates(
    times: &[f64],
    cells: &[String],
    clock: &Clock,
) -> Option<impl Iterator<Item = String> + use<>> {
    let dates: Vec<DateTime> = times.iter().copied().map(civil).collect::<Option<_>>()?;
    let step = usual_step(times).filter(|&step| step > 0.0)?;
    // The days to come must be those that were counted as steps.
    let counted = clock.cadence().filter(|_| step == DAY);
    let cadence =
        counted.or_else(|| Cadence::of(times.windows(2).map(|pair| [pair[0], pair[1]]), step))?;

    let spell = |date: &DateTime, form: &str| date.strftime(form.trim_start()).to_string();
    let hits = |form: &String| {
        dates.iter().zip(cells).filter(|(date, cell)| spell(date, form) == **cell).count()
    };
    let forms = DATE_FORMS.split('|').rev();
    let forms = forms
        .flat_map(|date| CLOCK_FORMS.split('|').rev().map(move |clock| [date, clock].concat()));
    let form = forms.max_by_key(hits).filter(|form| hits(form) * 2 > cells.len())?;
    let later = successors(dates.last().copied(), move |&date| cadence.after(date));
    Some(later.skip(1).map(move |date| spell(&date, &form)))
}

/// Only numbers without a single jump go on, since week `202452` is not followed by `202453`.
fn later_numbers(
    numbers: &[f64],
    cells: &[String],
) -> Option<impl Iterator<Item = String> + use<>> {
    let [first, .., last] = *numbers else { return None };
    let step = (last - first) / (numbers.len() - 1) as f64;
    let decimals = |cell: &String| cell.rsplit_once(['.', ',']).map_or(0, |(_, rest)| rest.len());
    let decimals = cells.iter().map(decimals).max()?.min(12);
    let later = (1..).map(move |count| format!("{:.decimals$}", last + step * f64::from(count)));
    (step > 0.0 && uneven_steps(numbers) == 0).then_some(later)
}
