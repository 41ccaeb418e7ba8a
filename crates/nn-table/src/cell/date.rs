//! The spellings of a date. One list serves reading and writing.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, Weekday, date};
use jiff::fmt::strtime::BrokenDownTime;

use super::format::DateOrder;

/// A spelling is one of these, then one of `CLOCKS`, in the notation of `strftime`.
#[rustfmt::skip]
const DAYS: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%b-%d", "%Y %b %d",
    "%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y", "%d.%m.%Y", "%d.%m.%y",
    "%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y",
    "%d %b %Y", "%d %b %y", "%d-%b-%Y", "%d-%b-%y", "%d/%b/%Y", "%d%b%Y", "%d %B %Y", "%d-%B-%Y",
    "%b %d, %Y", "%b %d %Y", "%b-%d-%Y", "%b. %d, %Y", "%B %d, %Y", "%B %d %Y",
    "%a, %d %b %Y", "%a %d %b %Y", "%a, %b %d, %Y", "%a %b %d %Y", "%a, %B %d, %Y",
    "%A, %B %d, %Y", "%A, %d %B %Y", "%A %d %B %Y",
    "%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S UTC %Y",
    "%Y-%m", "%Y/%m", "%Y%m", "%YM%m", "%m/%Y", "%m-%Y",
    "%b %Y", "%b-%Y", "%b-%y", "%b %y", "%B %Y", "%B-%Y", "%Y-%b", "%Y %b", "%Y %B",
    "%Y-Q%q", "%YQ%q", "%Y Q%q", "Q%q %Y", "Q%q-%Y", "%G-W%V", "%GW%V", "%G W%V", "%G-W%V-%u",
    "",
];
#[rustfmt::skip]
const CLOCKS: &[&str] = &[
    "", " %H:%M", " %H:%M:%S", " %H:%M:%S%.3f", " %H:%M:%S%.6f", " %H:%M:%S,%3f", ":%H:%M:%S",
    " %I:%M %p", " %I:%M:%S %p", ", %H:%M", ", %H:%M:%S", ", %I:%M %p", ", %I:%M:%S %p",
    "T%H", "T%H:%M", "T%H:%M:%S", "T%H:%M:%S%.3f", "T%H:%M:%S%.6f", "T%H%M", "T%H%M%S",
    " 24:00", " 24:00:00",
];
/// These need all their digits, or version numbers and other codes would be dates.
const FIXED_WIDTHS: [(&str, usize); 5] =
    [("%Y%m%d", 8), ("%Y%m", 6), ("%d.%m.%y", 8), ("%d-%m-%y", 8), ("%m-%d-%y", 8)];
const YEARS: std::ops::RangeInclusive<i16> = 1400..=2400;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// A date as one cell has it.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub local: DateTime,
    /// What follows the clock, such as `+01:00` or ` CET`.
    pub zone: &'a str,
    /// The seconds by which it is ahead of UTC. A zone's name counts as none.
    pub offset: i32,
}

impl Moment<'_> {
    /// The seconds since 1970.
    pub fn seconds(self) -> f64 {
        self.local.duration_since(EPOCH).as_secs_f64() - f64::from(self.offset)
    }
}

/// The time that is so many seconds after the start of 1970, to the microsecond.
pub(crate) fn civil(seconds: f64) -> Option<DateTime> {
    let micros = seconds.is_finite().then(|| (seconds * 1e6).round() as i64)?;
    EPOCH.checked_add(SignedDuration::from_micros(micros)).ok()
}

/// Whether `text` is a date or a time of day, in either order of day and month.
pub(crate) fn is_date(text: &str) -> bool {
    spellings(text).next().is_some()
}

/// Every spelling that reads `text`.
pub(crate) fn spellings(text: &str) -> impl Iterator<Item = String> {
    let starts_like_one = || {
        text.starts_with(|c: char| c.is_ascii_digit() || c == 'Q')
            || ["%b", "%a"].iter().any(|name| parse_prefix(name, text).is_some())
    };
    // `16:9` and `4:3` are ratios.
    let is_ratio = || matches!(text.as_bytes(), [_, b':', _] | [_, _, b':', _]);
    let could_be = text.len() <= 48
        && text.contains(|c: char| c.is_ascii_digit())
        && starts_like_one()
        && !is_ratio();
    let starts_text = move |day: &&&str| {
        let width = FIXED_WIDTHS.iter().find(|(fixed, _)| fixed == *day);
        parse_prefix(day, text).is_some_and(|(_, used)| width.is_none_or(|width| width.1 == used))
    };
    let days = if could_be { DAYS } else { &[] }.iter().filter(starts_text);
    let spellings = days.flat_map(|day| {
        CLOCKS.iter().map(move |clock| [day, *clock].concat().trim_start().to_owned())
    });
    spellings.filter(move |spelling| read(spelling, text).is_some())
}

/// The order that a spelling stands for, if another spelling is its mirror image.
pub(crate) fn order_of(spelling: &str) -> Option<DateOrder> {
    match spelling.get(..5)? {
        "%d/%m" | "%d-%m" => Some(DateOrder::DayFirst),
        "%m/%d" | "%m-%d" => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

pub(crate) fn read<'a>(spelling: &str, text: &'a str) -> Option<Moment<'a>> {
    let (mut fields, used) = parse_prefix(spelling, text)?;
    let zone = text.get(used..)?;
    let has_clock = fields.hour().is_some();
    let offset = if zone.is_empty() { 0 } else { offset_of(zone).filter(|_| has_clock)? };
    if fields.iso_week().is_some() {
        fields.set_weekday(fields.weekday().or(Some(Weekday::Monday)));
    } else if fields.day().is_none() {
        fields.set_day(Some(1)).ok()?;
    }
    let is_clock_alone = has_clock && (fields.year(), fields.iso_week()) == (None, None);
    let day = if is_clock_alone { EPOCH.date() } else { fields.to_date().ok()? };
    let day = if spelling.contains(" 24:") { day.tomorrow().ok()? } else { day };
    let time = if has_clock { fields.to_time().ok()? } else { Time::midnight() };
    YEARS.contains(&day.year()).then_some(Moment { local: day.to_datetime(time), zone, offset })
}

/// jiff writes quarters, but does not read them, so each of the four is tried.
fn parse_prefix(spelling: &str, text: &str) -> Option<(BrokenDownTime, usize)> {
    if !spelling.contains("%q") {
        return BrokenDownTime::parse_prefix(spelling, text).ok();
    }
    (1..=4).find_map(|quarter: i8| {
        let (mut fields, used) = parse_prefix(&spelling.replace("%q", &quarter.to_string()), text)?;
        fields.set_month(Some(3 * quarter - 2)).ok()?;
        Some((fields, used))
    })
}

fn offset_of(zone: &str) -> Option<i32> {
    let zone = zone.trim_start();
    let is_name = zone == "Z"
        || ((3..=5).contains(&zone.len()) && zone.bytes().all(|byte| byte.is_ascii_uppercase()));
    let parsed = |form| Some(BrokenDownTime::parse(form, zone).ok()?.offset()?.seconds());
    if is_name { Some(0) } else { ["%:::z", "%z", "%z UTC"].into_iter().find_map(parsed) }
}

/// A spelling as it is, and without its leading zeros in each usual way. All are read alike.
pub(crate) fn paddings(spelling: &str) -> impl Iterator<Item = String> + use<> {
    let bare_day = spelling.replace("%d", "%-d");
    let bare_month = bare_day.replace("%m", "%-m");
    let days = [spelling.to_owned(), bare_month, bare_day, spelling.replace("%d", "%e")];
    days.into_iter().flat_map(|day| [day.clone(), day.replace("%H", "%-H").replace("%I", "%-I")])
}
