//! A column's dates as seconds since 1970.

use super::steps::{DAY, uneven_steps};
use crate::cell::date::{Moment, order_of, read, spellings};
use crate::cell::{DateOrder, Unit};
use crate::table::{Column, ColumnKind};

/// Reads the dates of one column, in order.
struct Dates {
    order: Option<DateOrder>,
    /// The spellings that earlier cells had, which are tried first.
    known: Vec<String>,
    year: Option<i16>,
}

impl Dates {
    fn read<'a>(&mut self, text: &'a str) -> Option<Moment<'a>> {
        let is_known =
            self.known.iter().enumerate().find_map(|(at, it)| Some((at, read(it, text)?)));
        let (at, mut moment) = is_known.or_else(|| {
            let fits =
                |spelling: &String| order_of(spelling).is_none_or(|it| Some(it) == self.order);
            self.known.push(spellings(text).find(fits)?);
            Some((self.known.len() - 1, read(self.known.last()?, text)?))
        })?;
        // A year of two digits is the nearest to that of the row above.
        if let Some(last) = self.year.filter(|_| self.known[at].contains("%y")) {
            let year = last - 50 + (moment.local.year() - last + 50).rem_euclid(100);
            moment.local = moment.local.with().year(year).build().unwrap_or(moment.local);
        }
        self.year = Some(moment.local.year());
        Some(moment)
    }
}

impl Column {
    /// Each row's date in seconds since 1970, with NaN for a gap.
    ///
    /// `None` if a cell is no date, or if nothing says whether `01/02/2024` has the day or the
    /// month first.
    ///
    /// ```
    /// let column = nn_table::Column::words("day", ["02/01/1970", "13/01/1970"]);
    /// assert_eq!(column.times(), Some(vec![86_400.0, 12.0 * 86_400.0]));
    /// ```
    pub fn times(&self) -> Option<Vec<f64>> {
        self.times_in(self.date_order())
    }

    fn times_in(&self, order: Option<DateOrder>) -> Option<Vec<f64>> {
        let mut dates = Dates { order, known: Vec::new(), year: None };
        let time =
            |row| self.text(row).map_or(Some(f64::NAN), |it| Some(dates.read(&it)?.seconds()));
        (0..self.len()).map(time).collect::<Option<_>>().filter(|_| self.gaps() < self.len())
    }

    /// The order of day and month: its format's, or else the only one that gives valid dates, or
    /// else the one that gives even steps, as where `12/01/2023` and `01/01/2024` end a run of months.
    pub fn date_order(&self) -> Option<DateOrder> {
        use DateOrder::{DayFirst, MonthFirst};
        self.format().dates.or_else(|| {
            *self.cache.date_order.get_or_init(|| {
                let mut words = self.distinct_words().take(200);
                if !words.any(|word| spellings(word).any(|it| order_of(&it).is_some())) {
                    return None;
                }
                let [days, months] = [DayFirst, MonthFirst].map(|it| self.times_in(Some(it)));
                let (days, months) = match (days, months) {
                    (Some(days), Some(months)) => (days, months),
                    (days, months) => {
                        return days.and(Some(DayFirst)).or(months.and(Some(MonthFirst)));
                    }
                };
                let (by_days, by_months) = (uneven_steps(&days), uneven_steps(&months));
                let is_even = by_days.min(by_months) * 10 < days.len();
                (is_even && by_days != by_months).then_some(if by_days < by_months {
                    DayFirst
                } else {
                    MonthFirst
                })
            })
        })
    }

    /// The [`times`](Self::times) of a time axis: dates, months such as `202401`, or times of day,
    /// which run on past midnight. Elsewhere the last two are numbers.
    pub fn calendar(&self) -> Option<Vec<f64>> {
        if self.format().unit.is_some_and(Unit::is_time) {
            let (mut days, mut last) = (0.0, 0.0);
            let mut times = self.times()?;
            for time in times.iter_mut().filter(|time| !time.is_nan()) {
                days += if *time < std::mem::replace(&mut last, *time) { DAY } else { 0.0 };
                *time += days;
            }
            return Some(times);
        }
        let is_month = |value: f64| (140_001.0..=240_012.0).contains(&value);
        let are_months = self.is_numeric() && self.values().all(is_month);
        if are_months || self.kind() == ColumnKind::Date { self.times() } else { None }
    }
}
