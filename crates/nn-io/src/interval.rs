//! Conformal prediction intervals. Of n held-out errors, the ⌈(n + 1)·level⌉-th smallest is a
//! half-width that covers a new row with at least that probability, whatever the noise. That is exact
//! for the network that made the errors; a model that is refitted on more rows tends to exceed it.

use crate::error::Error;

/// For each numeric target, the sizes of a model's errors on rows that it was not trained on.
///
/// ```
/// let calibration = nn_io::Calibration::new([(1..=19).map(f64::from).collect()])?;
/// assert_eq!(calibration.half_widths(0.9)?, [18.0]);
/// assert!(calibration.half_widths(0.99).is_err());
/// # Ok::<(), nn_io::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Calibration(Vec<Vec<f64>>);

impl Calibration {
    /// From each target's errors, of either sign and in any order.
    pub fn new(errors: impl IntoIterator<Item = Vec<f64>>) -> Result<Self, Error> {
        let mut errors: Vec<Vec<f64>> = errors.into_iter().collect();
        for errors in &mut errors {
            nn_core::Error::check_finite("a held-out error", errors)?;
            errors.iter_mut().for_each(|error| *error = error.abs());
            errors.sort_by(f64::total_cmp);
        }
        Ok(Self(errors))
    }

    /// Each target's errors, the smallest first.
    pub fn errors(&self) -> &[Vec<f64>] {
        &self.0
    }

    /// For each target, how far the interval at this level reaches on either side of a prediction.
    pub fn half_widths(&self, level: f64) -> Result<Vec<f64>, Error> {
        nn_core::Error::check_value(
            "the level of an interval",
            "between 0 and 1",
            level,
            level > 0.0 && level < 1.0,
        )?;
        // A level such as 0.9 is stored a little high, which must not raise an exact rank.
        let ceiling = |value: f64| (value * (1.0 - 1e-12)).ceil() as usize;
        let too_few = |found| Error::TooFewForInterval {
            level,
            needed: ceiling(level / (1.0 - level)),
            found,
        };
        if self.0.is_empty() {
            return Err(too_few(0));
        }
        let half_width = |errors: &Vec<f64>| {
            errors
                .get(ceiling((errors.len() + 1) as f64 * level).max(1) - 1)
                .copied()
                .ok_or_else(|| too_few(errors.len()))
        };
        self.0.iter().map(half_width).collect()
    }
}
