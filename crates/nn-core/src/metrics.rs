//! How well predictions match the truth.

use alloc::{collections::BTreeMap, vec, vec::Vec};

/// How often each class was predicted as each other.
///
/// ```
/// use nn_core::metrics::Confusion;
///
/// let confusion = Confusion::from_iter([(0, 0), (0, 1), (1, 1), (1, 1)]);
/// assert_eq!(confusion.accuracy(), 0.75);
/// assert_eq!((confusion.recall(0), confusion.precision(0)), (Some(0.5), Some(1.0)));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Sparse, since there may be thousands of classes.
    counts: BTreeMap<(usize, usize), usize>,
}

impl Confusion {
    /// Counts one prediction.
    pub fn add(&mut self, actual: usize, predicted: usize) {
        *self.counts.entry((actual, predicted)).or_default() += 1;
    }

    /// How often `actual` was predicted as `predicted`.
    pub fn count(&self, actual: usize, predicted: usize) -> usize {
        self.counts.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    fn sum(&self, wanted: impl Fn(usize, usize) -> bool) -> usize {
        self.counts
            .iter()
            .filter(|&(&(actual, predicted), _)| wanted(actual, predicted))
            .map(|(_, count)| count)
            .sum()
    }

    /// The number of predictions.
    pub fn rows(&self) -> usize {
        self.counts.values().sum()
    }

    /// The number of rows that belong to a class.
    pub fn support(&self, class: usize) -> usize {
        self.counts.range((class, 0)..=(class, usize::MAX)).map(|(_, count)| count).sum()
    }

    /// The share of predictions that are right; NaN if there are none.
    pub fn accuracy(&self) -> f64 {
        self.sum(|actual, predicted| actual == predicted) as f64 / self.rows() as f64
    }

    /// The share of the predictions of a class that are right, if it was ever predicted.
    pub fn precision(&self, class: usize) -> Option<f64> {
        share(self.count(class, class), self.sum(|_, predicted| predicted == class))
    }

    /// The share of the rows of a class that were found, if it has any.
    pub fn recall(&self, class: usize) -> Option<f64> {
        share(self.count(class, class), self.support(class))
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl FromIterator<(usize, usize)> for Confusion {
    /// Counts pairs of the actual and the predicted class.
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        let mut confusion = Self::default();
        pairs.into_iter().for_each(|(actual, predicted)| confusion.add(actual, predicted));
        confusion
    }
}

/// The mean of −ln p over the probabilities that were given to the true classes. Each counts as
/// at least 10⁻¹⁵, so that one sure mistake does not make it infinite.
pub fn log_loss(probabilities: impl IntoIterator<Item = f64>) -> f64 {
    let summary: Summary =
        probabilities.into_iter().map(|p| -libm::log(p.clamp(1e-15, 1.0))).collect();
    summary.mean()
}

/// The errors of numeric predictions. With no rows, each measure is NaN.
///
/// ```
/// use nn_core::metrics::Residuals;
///
/// let residuals = Residuals::from_iter([(1.0, 2.0), (5.0, 4.0)]);
/// assert_eq!((residuals.rmse(), residuals.mae(), residuals.r2()), (1.0, 1.0, 0.75));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Residuals {
    actual: Summary,
    squared: f64,
    absolute: f64,
}

impl Residuals {
    /// Counts one prediction, unless the actual value is NaN.
    pub fn add(&mut self, actual: f64, predicted: f64) {
        if !actual.is_nan() {
            self.actual.add(actual);
            self.squared += (actual - predicted) * (actual - predicted);
            self.absolute += (actual - predicted).abs();
        }
    }

    /// The number of predictions.
    pub fn rows(&self) -> usize {
        self.actual.count()
    }

    /// The root of the mean squared error.
    pub fn rmse(&self) -> f64 {
        libm::sqrt(self.squared / self.rows() as f64)
    }

    /// The mean absolute error.
    pub fn mae(&self) -> f64 {
        self.absolute / self.rows() as f64
    }

    /// R²: the share of the actual values' variance that is explained. NaN if they do not vary.
    pub fn r2(&self) -> f64 {
        let total = self.actual.variance() * self.rows() as f64;
        if total > 0.0 { 1.0 - self.squared / total } else { f64::NAN }
    }
}

impl FromIterator<(f64, f64)> for Residuals {
    /// Counts pairs of the actual and the predicted value.
    fn from_iter<I: IntoIterator<Item = (f64, f64)>>(pairs: I) -> Self {
        let mut residuals = Self::default();
        pairs.into_iter().for_each(|(actual, predicted)| residuals.add(actual, predicted));
        residuals
    }
}

/// The count, mean, spread and extremes of some numbers, leaving out NaN.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Summary {
    count: usize,
    /// Sums are of the distance from the first number, so that a large offset does not cancel.
    first: f64,
    sum: f64,
    squares: f64,
    range: (f64, f64),
}

impl Summary {
    /// The summary of each column of some rows.
    pub fn of_columns<T: nn_math::Real>(samples: &nn_math::Samples<'_, T>) -> Vec<Self> {
        let mut summaries = vec![Self::default(); samples.columns()];
        for row in samples.iter() {
            summaries.iter_mut().zip(row).for_each(|(summary, value)| summary.add(value.widen()));
        }
        summaries
    }

    /// Counts one number.
    #[inline]
    pub fn add(&mut self, value: f64) {
        if value.is_nan() {
            return;
        }
        if self.count == 0 {
            (self.first, self.range) = (value, (value, value));
        }
        self.count += 1;
        self.sum += value - self.first;
        self.squares += (value - self.first) * (value - self.first);
        let (low, high) = self.range;
        self.range =
            (if value < low { value } else { low }, if value > high { value } else { high });
    }

    /// How many numbers there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The mean; NaN if there are no numbers.
    pub fn mean(&self) -> f64 {
        self.first + self.sum / self.count as f64
    }

    /// The mean squared distance from the mean; 0 if there are no numbers.
    pub fn variance(&self) -> f64 {
        let count = self.count.max(1) as f64;
        ((self.squares - self.sum * self.sum / count) / count).clamp(0.0, f64::INFINITY)
    }

    /// The root of the [`variance`](Self::variance).
    pub fn deviation(&self) -> f64 {
        libm::sqrt(self.variance())
    }

    /// The standard error of the mean, for independent numbers.
    pub fn standard_error(&self) -> f64 {
        libm::sqrt(self.variance() / (self.count.max(2) - 1) as f64)
    }

    /// The smallest and the largest number; zeros if there are none.
    pub fn range(&self) -> (f64, f64) {
        self.range
    }
}

impl FromIterator<f64> for Summary {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut summary = Self::default();
        values.into_iter().for_each(|value| summary.add(value));
        summary
    }
}
