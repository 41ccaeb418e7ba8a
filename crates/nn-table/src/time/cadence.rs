//! What leads from one date of a time axis to the next.

use std::iter::successors;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Span};

use super::steps::DAY;
use crate::cell::date::civil;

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
        let fixed = Self::Fixed(civil(step)?.duration_since(civil(0.0)?));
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
