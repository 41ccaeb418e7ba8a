//! Going on with a time axis past its last row, in the spelling that it has.

use std::iter::successors;

use jiff::civil::{DateTime, Weekday, date};
use jiff::{SignedDuration, Span};

use super::dates::{DAY, uneven_steps, usual_step};
use super::{Column, ColumnKind};

const DATE_FORMS: &str = "%Y-%m-%d|%Y-%m|%Y/%m/%d|%Y/%m|%Y/%-m/%-d|%Y-%-m|%Y.%m.%d|%Y%m%d|%YM%m|\
    %d/%m/%Y|%m/%d/%Y|%-d/%-m/%Y|%-m/%-d/%Y|%d/%m/%y|%m/%d/%y|%-d/%-m/%y|%-m/%-d/%y|%m/%Y|%-m/%Y|\
    %d.%m.%Y|%-d.%-m.%Y|%d.%m.%y|%d-%m-%Y|%m-%d-%Y|%m-%Y|%b-%y|%b-%Y|%b %Y|%B %Y|%Y-%b|%Y %b|\
    %d-%b-%y|%-d-%b-%y|%d-%b-%Y|%d %b %Y|%-d %b %Y|%-d %B %Y|%b %-d, %Y|%B %-d, %Y|\
    %Y-Q%q|%YQ%q|%Y Q%q|Q%q %Y|";
const CLOCK_FORMS: &str = "| %H:%M| %-H:%M| %H:%M:%S|T%H:%M|T%H:%M:%S|T%H:%M:%SZ| %-I:%M %p";

/// What leads from one date to the next.
#[derive(Clone, Copy)]
enum Cadence {
    /// To this day of the month, or to the last of a shorter month.
    Months {
        count: i32,
        day: i8,
    },
    Fixed(SignedDuration),
    Weekdays,
}

impl Cadence {
    /// The one that best explains `dates`, if it does so but for holidays and the like.
    fn of(dates: &[DateTime], step: f64) -> Option<Self> {
        let day = dates.iter().map(|date| date.day()).max()?;
        let months = Self::Months { count: (step / (30.44 * DAY)).round().max(1.0) as i32, day };
        let fixed = Self::Fixed(SignedDuration::try_from_secs_f64(step).ok()?);
        let hits = |cadence: &Self| {
            dates.windows(2).filter(|pair| cadence.after(pair[0]) == Some(pair[1])).count()
        };
        // The last of equals wins.
        let best = [Self::Weekdays, fixed, months].into_iter().max_by_key(hits)?;
        (hits(&best) * 6 >= (dates.len() - 1) * 5).then_some(best)
    }

    fn after(self, time: DateTime) -> Option<DateTime> {
        match self {
            Self::Months { count, day } => {
                let month = time.checked_add(Span::new().try_months(count).ok()?).ok()?;
                month.with().day(day.min(month.days_in_month())).build().ok()
            }
            Self::Fixed(step) => time.checked_add(step).ok(),
            Self::Weekdays => successors(time.tomorrow().ok(), |day| day.tomorrow().ok())
                .find(|day| !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday)),
        }
    }
}

impl Column {
    /// The cells that would follow this column's, if it is dates or numbers that rise evenly.
    pub(crate) fn continuation(&self) -> Option<Box<dyn Iterator<Item = String>>> {
        let end = (0..self.len()).rfind(|&row| self.text(row).is_some())? + 1;
        let start = (0..end).rfind(|&row| self.text(row).is_none()).map_or(0, |gap| gap + 1);
        let cells: Vec<String> = (start..end).map(|row| self.spelling(row).into()).collect();
        let gaps_at_end = self.len() - end;
        Some(if self.kind() == ColumnKind::Date {
            Box::new(later_dates(&self.times()?[start..end], &cells)?.skip(gaps_at_end))
        } else {
            let numbers: Vec<f64> = (start..end).map(|row| self.number(row)).collect();
            Box::new(later_numbers(&numbers, &cells)?.skip(gaps_at_end))
        })
    }
}

fn later_dates(times: &[f64], cells: &[String]) -> Option<impl Iterator<Item = String> + use<>> {
    let civil = |&seconds: &f64| {
        let since = SignedDuration::try_from_secs_f64(seconds).ok()?;
        date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()
    };
    let dates: Vec<DateTime> = times.iter().map(civil).collect::<Option<_>>()?;
    let cadence = Cadence::of(&dates, usual_step(times).filter(|&step| step > 0.0)?)?;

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

/// Only numbers without a single jump go on, since `202412` is not followed by `202413`.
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
