//! What was odd about the rows that a model was given.

use std::fmt;

use nn_table::printable;

use super::coding::Input;

/// A kind of cell that a model copes with, but that makes its answer less sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Oddity {
    /// A missing value, for which another stood in.
    Gap,
    /// A category that training never saw.
    Unseen,
    /// A number that lies beyond the training range by more than half of that range.
    FarOutside,
    /// A row that a series lacks to get through its warm-up before a forecast.
    ShortHistory,
    /// A step of a regular time axis that has no row, and counts as a row of gaps.
    SkippedStep,
    /// A row whose time skips ahead by what cannot be counted in steps.
    UnevenTime,
}

const ODDITIES: [Oddity; 3] = [Oddity::Gap, Oddity::Unseen, Oddity::FarOutside];

/// How often a column had an [`Oddity`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PredictNote {
    /// The column's name.
    pub column: String,
    /// What was odd.
    pub oddity: Oddity,
    /// In how many rows.
    pub rows: usize,
}

impl fmt::Display for PredictNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = printable(&self.column);
        let what = match self.oddity {
            Oddity::ShortHistory => {
                let (rows, plural) = (self.rows, if self.rows == 1 { "" } else { "s" });
                return write!(
                    f,
                    "column \"{column}\": the series is {rows} row{plural} too short for the model's warm-up, so the forecast is unreliable"
                );
            }
            Oddity::SkippedStep => {
                let (steps, plural) = (self.rows, if self.rows == 1 { "" } else { "s" });
                return write!(
                    f,
                    "column \"{column}\": the time skips {steps} step{plural}, counted as gaps"
                );
            }
            Oddity::UnevenTime => "a time that skips ahead; each row still counts as one step",
            Oddity::Gap => "a gap, which was filled",
            Oddity::Unseen => {
                "a category that training never saw, which counts as none of the known ones"
            }
            Oddity::FarOutside => {
                "a value far outside the training range, where predictions are unreliable"
            }
        };
        let rows = if self.rows == 1 { "row has" } else { "rows have" };
        write!(f, "column \"{column}\": {} {rows} {what}", self.rows)
    }
}

/// Counts of each [`Oddity`], for each input.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally(Vec<[usize; ODDITIES.len()]>);

impl Tally {
    pub(crate) fn new(inputs: usize) -> Self {
        Self(vec![Default::default(); inputs])
    }

    #[inline]
    pub(crate) fn count(&mut self, input: usize, oddity: Oddity, rows: usize) {
        self.0[input][oddity as usize] += rows;
    }

    #[cfg(feature = "table")]
    pub(crate) fn add(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .flatten()
            .zip(other.0.iter().flatten())
            .for_each(|(count, more)| *count += more);
    }

    /// A note for each count that is not zero.
    pub(crate) fn notes(&self, inputs: &[Input]) -> Vec<PredictNote> {
        let counts = inputs.iter().zip(&self.0).flat_map(|(input, counts)| {
            ODDITIES.into_iter().zip(*counts).map(move |(oddity, rows)| (input, oddity, rows))
        });
        counts
            .filter(|&(.., rows)| rows > 0)
            .map(|(input, oddity, rows)| PredictNote { column: input.name.clone(), oddity, rows })
            .collect()
    }
}
