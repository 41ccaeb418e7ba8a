//! Recognising dates, so that they never become categories and their order can be checked.

use jiff::civil::{Date, date};

use super::{Column, ColumnKind};

pub(super) const DAY: f64 = 86_400.0;
/// A first year of two digits lies within 50 years of this one, as in POSIX.
const USUAL_YEAR: i16 = 2019;

impl Column {
    /// Each row's date in seconds since 1970, with NaN for a gap.
    ///
    /// `None` if a cell is no date, or if nothing in the column says whether `01/02/2024` has the
    /// day or the month first. Even steps do: `12/01/2023` and `01/01/2024` end a run of months.
    ///
    /// ```
    /// let column = nn_io::Column::words("day", ["02/01/1970", "13/01/1970"]);
    /// assert_eq!(column.times(), Some(vec![86_400.0, 12.0 * 86_400.0]));
    /// ```
    pub fn times(&self) -> Option<Vec<f64>> {
        let read = |day_first| {
            let mut style = Style { day_first, near_year: USUAL_YEAR };
            let time = |row| self.text(row).map_or(Some(f64::NAN), |text| style.seconds(&text));
            (0..self.len()).map(time).collect::<Option<Vec<f64>>>()
        };
        match (read(true), read(false)) {
            (Some(a), Some(b)) if a.iter().zip(&b).all(|(a, b)| a.is_nan() || a == b) => Some(a),
            (Some(a), Some(b)) => {
                let (of_a, of_b) = (uneven_steps(&a), uneven_steps(&b));
                (of_a != of_b && of_a.min(of_b) * 10 < a.len()).then_some(if of_a < of_b {
                    a
                } else {
                    b
                })
            }
            (a, b) => a.or(b),
        }
        .filter(|_| self.gaps() < self.len())
    }

    /// The [`times`](Self::times) of a time axis that is of dates, or of months such as `202401`.
    /// Elsewhere such months are numbers.
    pub fn calendar(&self) -> Option<Vec<f64>> {
        if self.kind() == ColumnKind::Date {
            return self.times();
        }
        let month = |row| match self.number(row) {
            number if number.is_nan() => self.text(row).is_none().then_some(number),
            number @ 140_001.0..=240_012.0 if number.fract() == 0.0 => {
                let first = Date::new((number / 100.0) as i16, (number % 100.0) as i8, 1);
                first.ok().map(seconds)
            }
            _ => None,
        };
        (0..self.len()).map(month).collect()
    }
}

fn seconds(day: Date) -> f64 {
    day.duration_since(date(1970, 1, 1)).as_secs_f64()
}

fn steps(times: &[f64]) -> impl Iterator<Item = f64> {
    times.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| !step.is_nan())
}

/// The median time from one row to the next.
pub(super) fn usual_step(times: &[f64]) -> Option<f64> {
    median(steps(times))
}

pub(super) fn median(steps: impl Iterator<Item = f64>) -> Option<f64> {
    let mut steps: Vec<f64> = steps.collect();
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// How many steps differ from the usual one by more than months do.
pub(super) fn uneven_steps(times: &[f64]) -> usize {
    let usual = usual_step(times).unwrap_or_default();
    steps(times).filter(|step| (step - usual).abs() > 0.15 * usual.abs()).count()
}

/// Whether `text` is a date, a time of day or both, in any order of day and month.
pub(crate) fn is_date(text: &str) -> bool {
    let reads = |day_first| Style { day_first, near_year: USUAL_YEAR }.seconds(text).is_some();
    reads(true) || reads(false)
}

struct Style {
    day_first: bool,
    /// The year of the row before, which gives a two-digit year its century.
    near_year: i16,
}

#[derive(Clone, Copy)]
enum Part {
    /// One or two digits.
    Small(i8),
    Year(i16),
    Month(i8),
    /// The `Q`, `M` or `W` before the number of a quarter, month or week.
    Period(u8),
}

impl Style {
    fn seconds(&mut self, text: &str) -> Option<f64> {
        if text.len() > 48 || !text.is_ascii() {
            return None;
        }
        let Some(colon) = text.find(':') else { return self.midnight(text) };
        let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let clock = clock(&text[day.len()..])?;
        match day.trim_end_matches(['T', ' ', ',']) {
            "" => Some(clock),
            day => Some(self.midnight(day)? + clock),
        }
    }

    fn midnight(&mut self, text: &str) -> Option<f64> {
        use Part::{Month, Period, Small, Year};
        if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.midnight(&[&text[..4], &text[4..6], &text[6..]].join("-"));
        }
        let dotted = text.contains('.');
        let joined = text.contains(['-', '/']);
        let in_order =
            |year, a, b| if self.day_first || dotted { (year, b, a) } else { (year, a, b) };
        let century = |year: i8| {
            let earliest = self.near_year - 50;
            earliest + (i16::from(year) - earliest).rem_euclid(100)
        };
        let mut weeks = 0;
        let (year, month, day) = match parts(text)?[..] {
            [Year(y), Small(m), Small(d)] if joined || dotted => (y, m, d),
            [Year(y), Month(m), Small(d)]
            | [Small(d), Month(m), Year(y)]
            | [Month(m), Small(d), Year(y)] => (y, m, d),
            [Small(d), Month(m), Small(y)] | [Month(m), Small(d), Small(y)] => (century(y), m, d),
            [Small(a), Small(b), Year(y)] if joined || dotted => in_order(y, a, b),
            // Shorter ones are version numbers and the like.
            [Small(a), Small(b), Small(y)] if text.contains('/') || text.len() == 8 => {
                (joined || dotted).then(|| in_order(century(y), a, b))?
            }
            [Year(y), Small(m)] | [Small(m), Year(y)] if joined => (y, m, 1),
            [Year(y), Month(m)] | [Month(m), Year(y)] | [Year(y), Period(b'm'), Small(m)] => {
                (y, m, 1)
            }
            [Month(m), Small(y)] => (century(y), m, 1),
            [Year(y), Period(b'q'), Small(q @ 1..=4)]
            | [Period(b'q'), Small(q @ 1..=4), Year(y)] => (y, 3 * q - 2, 1),
            [Year(y), Period(b'w'), Small(week @ 1..=53)] => {
                weeks = week - 1;
                (y, 1, 1)
            }
            _ => return None,
        };
        let since_1970 = seconds(Date::new(year, month, day).ok()?);
        self.near_year = year;
        Some(since_1970 + f64::from(weeks) * 7.0 * DAY)
    }
}

/// The numbers and names in a date, without weekdays and the `th` of `4th`.
fn parts(text: &str) -> Option<Vec<Part>> {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
    let text = text.to_ascii_lowercase();
    let same_class = |a: &u8, b: &u8| {
        (a.is_ascii_digit() && b.is_ascii_digit())
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    };
    let mut parts = Vec::new();
    for run in text.as_bytes().chunk_by(same_class) {
        let run = std::str::from_utf8(run).ok()?;
        let among =
            |names: &str| names.split(' ').position(|n| run.len() > 2 && n.starts_with(run));
        parts.push(match (run, run.parse::<i16>()) {
            ("-" | "/" | "." | "," | " " | "st" | "nd" | "rd" | "th", _) => continue,
            ("q" | "m" | "w", _) => Part::Period(run.as_bytes()[0]),
            (_, Ok(small)) if run.len() <= 2 => Part::Small(small as i8),
            (_, Ok(year @ 1400..=2400)) => Part::Year(year),
            _ if among(WEEKDAYS).is_some() => continue,
            _ => Part::Month(among(MONTHS)? as i8 + 1),
        });
    }
    Some(parts)
}

/// The seconds since midnight UTC in `13:05`, `1:05:30 PM` or `13:05:30.25+01:00`.
fn clock(text: &str) -> Option<f64> {
    let end = text.find(|c: char| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(text.len());
    let mut fields = text[..end].split(':');
    let hours = fields.next()?.parse::<u8>().ok().filter(|&hours| hours <= 24)?;
    let minutes = fields.next().filter(|minutes| minutes.len() == 2)?.parse::<u8>().ok()?;
    let seconds = fields.next().map_or(Some(0.0), |seconds| seconds.parse::<f64>().ok())?;
    if minutes > 59 || seconds >= 61.0 || fields.next().is_some() {
        return None;
    }
    let (hours, minutes_ahead) = match text[end..].trim().to_ascii_lowercase().as_str() {
        "" | "z" | "utc" | "gmt" => (hours, 0),
        "am" => (hours % 12, 0),
        "pm" => (hours % 12 + 12, 0),
        zone if zone.starts_with(['+', '-']) => {
            let offset = zone.replace(':', "").parse::<i16>().ok()?;
            (hours, if zone.len() <= 3 { offset * 60 } else { offset / 100 * 60 + offset % 100 })
        }
        _ => return None,
    };
    Some((f64::from(hours) * 60.0 + f64::from(minutes) - f64::from(minutes_ahead)) * 60.0 + seconds)
}
