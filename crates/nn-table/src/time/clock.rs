//! Counting the steps that a time axis leaves out.

use std::iter::successors;

use super::cadence::Cadence;
use super::steps::median;
use crate::cell::date::civil;
use crate::table::Column;

/// A longer hole is a break in the series, and filling it would only cost time.
const LONGEST_HOLE: usize = 366;

/// Follows a time axis from one table to the next, and finds the steps that have no row.
///
/// ```
/// let years = nn_table::Column::words("year", ["2001", "2002", "2003", "2004", "2005", "2006", "2008"]);
/// let skips = nn_table::Clock::default().skips(&years, (0..7).map(|row| (row, false)));
/// assert_eq!(skips, [0, 0, 0, 0, 0, 0, 1].map(Some));
/// ```
#[derive(Debug, Default)]
pub struct Clock {
    /// It is taken from the first table whose times keep to one, and then holds for the later ones.
    pace: Option<Pace>,
    /// The last time, and the rows since then that had none.
    last: Option<(f64, usize)>,
}

#[derive(Debug, Clone, Copy)]
struct Pace {
    step: f64,
    /// `None` for numbers.
    cadence: Option<Cadence>,
}

/// From one time to the next, past some rows that have none.
#[derive(Clone, Copy)]
struct Stride {
    from: f64,
    to: f64,
    untimed: usize,
}

impl Clock {
    /// For each of these rows, given with whether it starts a sequence, the steps that are missing
    /// just before it. `None` where time skips ahead in a way that cannot be counted.
    pub fn skips(
        &mut self,
        axis: &Column,
        rows: impl Iterator<Item = (usize, bool)>,
    ) -> Vec<Option<usize>> {
        let is_numbers = self.pace.is_some_and(|pace| pace.cadence.is_none());
        let calendar = if is_numbers { None } else { axis.calendar() };
        let stride = |(row, is_start): (usize, bool)| {
            let to = calendar.as_ref().map_or_else(|| axis.number(row), |times| times[row]);
            let last = self.last.filter(|_| !is_start);
            if to.is_nan() {
                self.last = last.map(|(time, untimed)| (time, untimed + 1));
                return None;
            }
            self.last = Some((to, 0));
            last.map(|(from, untimed)| Stride { from, to, untimed })
        };
        let strides: Vec<Option<Stride>> = rows.map(stride).collect();
        let known = || strides.iter().flatten().copied();
        let step = self.pace.map(|pace| pace.step).or_else(|| median(known().map(Stride::length)));
        let Some(step) = step.filter(|&step| step > 0.0) else {
            return vec![Some(0); strides.len()];
        };

        // A mistyped or misplaced date jumps both ways, and leaves out nothing.
        let is_sorted = known().all(|stride| stride.length() >= 0.0);
        let pace = self.pace.or_else(|| Pace::of(known(), step, calendar.is_some()));
        let skip = |stride: Stride| {
            if stride.length() <= 1.5 * step { Some(0) } else { pace?.missing(stride) }
        };
        let mut skips: Vec<_> = strides.iter().map(|stride| stride.map_or(Some(0), skip)).collect();
        // So many holes are the series' own rhythm, as nights are among opening hours.
        let are_few = skips.iter().flatten().sum::<usize>() * 4 <= skips.len();
        if is_sorted && (are_few || self.pace.is_some()) {
            self.pace = pace.filter(|_| self.pace.is_some() || known().count() >= 4);
        } else {
            skips.iter_mut().for_each(|skip| *skip = skip.filter(|&steps| steps == 0));
        }
        skips
    }

    /// Forgets the last time, so that nothing is missing before the next row.
    pub fn restart(&mut self) {
        self.last = None;
    }

    pub(super) fn cadence(&self) -> Option<Cadence> {
        self.pace?.cadence
    }
}

impl Stride {
    /// The time for each row.
    fn length(self) -> f64 {
        (self.to - self.from) / (self.untimed + 1) as f64
    }
}

impl Pace {
    /// That of strides which are usually a `step` long, if five in six keep to one.
    fn of(strides: impl Iterator<Item = Stride>, step: f64, are_dates: bool) -> Option<Self> {
        if are_dates {
            let pairs = strides.filter(|it| it.untimed == 0).map(|it| [it.from, it.to]);
            return Some(Self { step, cadence: Some(Cadence::of(pairs, step)?) });
        }
        let (even, odd): (Vec<f64>, Vec<f64>) =
            strides.map(Stride::length).partition(|length| (length / step - 1.0).abs() < 0.15);
        // Fractions of a year are rounded, so only their mean step is true.
        let step = even.iter().sum::<f64>() / even.len() as f64;
        (even.len() >= 5 * odd.len()).then_some(Self { step, cadence: None })
    }

    fn missing(self, Stride { from, to, untimed }: Stride) -> Option<usize> {
        let steps = match self.cadence {
            None | Some(Cadence::Fixed(_)) => {
                let steps = (to - from) / self.step;
                ((steps - steps.round()).abs() < 0.15).then_some(steps.round() as usize)?
            }
            Some(cadence) => {
                let (times, to) =
                    (successors(civil(from), |&time| cadence.after(time)), civil(to)?);
                let times = times.take(LONGEST_HOLE + untimed + 2);
                times.take_while(|&time| time <= to).position(|time| time == to)?
            }
        };
        Some(steps.saturating_sub(untimed + 1)).filter(|&missing| missing <= LONGEST_HOLE)
    }
}
