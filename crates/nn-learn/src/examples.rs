//! Inputs with the outputs that they should give.

use alloc::{vec, vec::Vec};

use nn_core::{Feedforward, OneHot};
use nn_math::{Real, Samples, vector};

use crate::{
    Error,
    error::{check_finite, check_not_negative, check_positive, check_size},
    inputs::Inputs,
};

/// Training data for a supervised rule. Every input and target is finite.
///
/// ```
/// let xor = nn_learn::Examples::new(
///     [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]],
///     [[0.0], [1.0], [1.0], [0.0]],
/// )?;
/// assert_eq!(xor.rows(), 4);
/// # Ok::<(), nn_learn::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Examples<'a, T: Real = f32> {
    inputs: Inputs<'a, T>,
    targets: Samples<'a, T>,
    /// With a mean of 1.
    weights: Option<Vec<T>>,
}

impl<'a, T: Real> Examples<'a, T> {
    /// Pairs each row of inputs with a row of targets.
    pub fn new(
        inputs: impl Into<Samples<'a, T>>,
        targets: impl Into<Samples<'a, T>>,
    ) -> Result<Self, Error> {
        Self::pair(Inputs::plain(inputs.into())?, targets.into())
    }

    /// The same, for rows that hold one code for each category. They are expanded a batch at a
    /// time, and every rule gives the same bits as on the [expanded](OneHot::expand) rows.
    ///
    /// A code may be NaN, which is no label. A number may not, and the error then gives its place
    /// in the expanded row.
    ///
    /// ```
    /// use nn_learn::{Examples, OneHot};
    ///
    /// let one_hot = OneHot::new([None, Some(3)]);
    /// let examples = Examples::coded([[0.5, 2.0], [0.7, 0.0]], one_hot, [[1.0], [0.0]])?;
    /// assert_eq!(examples.width(), 4);
    /// assert_eq!(examples.inputs().row(0), [0.5, 2.0]);
    /// assert_eq!(examples.expanded_row(0, &mut Vec::new()), [0.5, 0.0, 0.0, 1.0]);
    /// # Ok::<(), nn_learn::Error>(())
    /// ```
    pub fn coded(
        coded_inputs: impl Into<Samples<'a, T>>,
        one_hot: OneHot,
        targets: impl Into<Samples<'a, T>>,
    ) -> Result<Self, Error> {
        Self::pair(Inputs::coded(coded_inputs.into(), one_hot)?, targets.into())
    }

    fn pair(inputs: Inputs<'a, T>, targets: Samples<'a, T>) -> Result<Self, Error> {
        check_size("rows of targets", inputs.stored().rows(), targets.rows())?;
        check_finite("targets", &targets, false)?;
        Ok(Self { inputs, targets, weights: None })
    }

    /// Pairs each row with its class, counted from 0: a target of 1 among `count` − 1 zeros.
    pub fn classes(
        inputs: impl Into<Samples<'a, T>>,
        classes: &[usize],
        count: usize,
    ) -> Result<Self, Error> {
        let needed = classes.iter().max().map_or(1, |last| last.saturating_add(1));
        nn_core::Error::check_limit(
            "classes",
            (u32::MAX as usize / classes.len().max(1)).min(1 << 24),
            count,
        )?;
        nn_core::Error::check_limit("classes", count, needed)?;
        let one_hot = |row: usize, class| if classes[row] == class { T::ONE } else { T::ZERO };
        Self::new(inputs, Samples::from_fn(classes.len(), count, one_hot))
    }

    /// Makes each row count in proportion to its weight, on top of any weights so far.
    pub fn weighted(self, weights: &[f64]) -> Result<Self, Error> {
        check_size("row weights", self.rows(), weights.len())?;
        weights.iter().try_for_each(|&weight| check_not_negative("a row's weight", weight))?;
        let combined =
            || weights.iter().enumerate().map(|(row, weight)| weight * self.weight(row).widen());
        let mean = combined().sum::<f64>() / self.rows() as f64;
        check_positive("the mean of the row weights", mean)?;
        Ok(Self { weights: Some(combined().map(|weight| T::of(weight / mean)).collect()), ..self })
    }

    /// Weights each row by its class. With several outputs, a row's class is its largest target;
    /// with one, it is 1 for a target above 0 and otherwise 0.
    pub fn class_weighted(self, weights: &[f64]) -> Result<Self, Error> {
        check_size("class weights", self.targets.columns().max(2), weights.len())?;
        let by_row: Vec<f64> = (0..self.rows()).map(|row| weights[self.class(row)]).collect();
        self.weighted(&by_row)
    }

    /// Weights the classes so that each counts alike, however many rows it has.
    pub fn balanced(self) -> Result<Self, Error> {
        let mut totals = vec![0.0; self.targets.columns().max(2)];
        (0..self.rows()).for_each(|row| totals[self.class(row)] += self.weight(row).widen());
        totals.iter_mut().filter(|total| **total > 0.0).for_each(|total| *total = total.recip());
        self.class_weighted(&totals)
    }

    fn class(&self, row: usize) -> usize {
        match self.targets.row(row) {
            &[target] => usize::from(target > T::ZERO),
            targets => vector::argmax(targets),
        }
    }

    /// The number of examples.
    #[inline]
    pub fn rows(&self) -> usize {
        self.inputs().rows()
    }

    /// The number of inputs that a network needs for these examples.
    #[inline]
    pub fn width(&self) -> usize {
        self.inputs.width()
    }

    /// The inputs as they were given, so [coded](Self::coded) rows still hold their codes. For what
    /// a network sees, use [`expanded_row`](Self::expanded_row).
    #[inline]
    pub fn inputs(&self) -> &Samples<'a, T> {
        self.inputs.stored()
    }

    /// How the rows of [`inputs`](Self::inputs) expand, or `None` if they hold no codes.
    #[inline]
    pub fn one_hot(&self) -> Option<&OneHot> {
        self.inputs.one_hot()
    }

    /// One row's inputs as a network sees them. Only a row with codes is written to `scratch`,
    /// which grows to fit. Panics if there is no such row, as indexing a slice does.
    #[inline]
    pub fn expanded_row<'s>(&'s self, row: usize, scratch: &'s mut Vec<T>) -> &'s [T] {
        &self.inputs.starting_at(row, scratch)[..self.width()]
    }

    /// Where a rule fetches inputs from, whether or not they are coded.
    #[inline]
    pub(crate) fn source(&self) -> &Inputs<'a, T> {
        &self.inputs
    }

    /// The targets.
    #[inline]
    pub fn targets(&self) -> &Samples<'a, T> {
        &self.targets
    }

    #[inline]
    pub(crate) fn weights(&self) -> Option<&[T]> {
        self.weights.as_deref()
    }

    #[inline]
    pub(crate) fn weight(&self, row: usize) -> T {
        self.weights().map_or(T::ONE, |weights| weights[row])
    }

    /// Whether so many rows of inputs can be asked for at once, without waiting for most of them.
    #[inline]
    pub(crate) fn can_prefetch(&self, rows: usize) -> bool {
        rows * self.inputs().columns() * size_of::<T>() <= 8 * 1024
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, rows: &[u32]) {
        if self.can_prefetch(rows.len()) {
            self.inputs().view().prefetch(rows);
        }
        if rows.len() <= 64 {
            self.targets.view().prefetch(rows);
        }
    }

    pub(crate) fn check_fits(&self, network: &Feedforward<T>) -> Result<(), Error> {
        check_size("inputs", network.inputs(), self.width())?;
        check_size("targets", network.outputs(), self.targets.columns())
    }
}

/// A rate at which no sample can make a linear unit overshoot: at most 1/‖x‖² for every x.
/// `bias` is 1 for a layer with biases, whose input is always 1.
pub(crate) fn stable_rate<T: Real>(squared_lengths: impl Iterator<Item = T>, bias: f64) -> f64 {
    let lengths: nn_core::metrics::Summary =
        squared_lengths.map(|squared| squared.widen() + bias).collect();
    1.0 / lengths.range().1.max(10.0 * lengths.mean()).max(f64::MIN_POSITIVE)
}
