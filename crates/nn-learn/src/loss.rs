//! What supervised rules lower, and its derivative δ by the output layer's net inputs.

use nn_core::Activation;
use nn_math::{
    Matrix, Real, View, ViewMut, kernel,
    simd::{Lanes, ln},
    vector,
};

use crate::{Error, Measure};

/// The error of outputs y against targets d. Gradients are averaged over the rows of a batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Loss {
    /// ½ Σ (y − d)², so that δ = (y − d)·f′. It is reported as the mean of (y − d)².
    SquaredError,
    /// −Σ d·ln y after softmax, and −Σ (d·ln y + (1 − d)·ln(1 − y)) after sigmoids, so that
    /// δ = y − d. The targets are probabilities.
    CrossEntropy,
}

impl Loss {
    /// The loss that was chosen, or else cross-entropy for softmax and squared error for the rest.
    #[inline]
    pub(crate) fn or_usual(chosen: Option<Self>, output: Activation) -> Self {
        chosen.unwrap_or(if matches!(output, Activation::Softmax) {
            Self::CrossEntropy
        } else {
            Self::SquaredError
        })
    }

    pub(crate) fn check(self, output: Activation) -> Result<(), Error> {
        match (self, output) {
            (Self::SquaredError, _) | (_, Activation::Softmax | Activation::Sigmoid { .. }) => {
                Ok(())
            }
            _ => Err(Error::NotProbabilities(output)),
        }
    }

    /// δ = y − d holds only for targets that are probabilities. Rows of NaN have no target.
    pub(crate) fn check_targets<T: Real>(
        self,
        output: Activation,
        targets: &nn_math::Samples<'_, T>,
    ) -> Result<(), Error> {
        let check = nn_core::Error::check_value;
        for row in targets.iter().filter(|row| self == Self::CrossEntropy && !row[0].is_gap()) {
            for target in row.iter().map(|target| target.widen()) {
                check(
                    "a target of cross-entropy",
                    "from 0 to 1",
                    target,
                    (0.0..=1.0).contains(&target),
                )?;
            }
            if output == Activation::Softmax {
                let sum: f64 = row.iter().map(|target| target.widen()).sum();
                check(
                    "the sum of a row's targets for softmax",
                    "1",
                    sum,
                    (sum - 1.0).abs() < 1e-3,
                )?;
            }
        }
        Ok(())
    }
}

/// The targets of a batch, laid out like the outputs. NaN stands for no target.
#[derive(Debug, Default)]
pub(crate) struct Targets<T: Real> {
    values: Matrix<T>,
    weights: Matrix<T>,
    weighted: bool,
}

impl<T: Real> Targets<T> {
    #[inline]
    pub(crate) fn load(
        &mut self,
        targets: View<'_, T>,
        weights: Option<&[T]>,
        rows: &[u32],
        outputs: View<'_, T>,
    ) {
        let shape = outputs.shape();
        self.values.gather(targets, rows, shape.order());
        self.weighted = weights.is_some();
        if let Some(weights) = weights {
            self.weights
                .reshape(rows.len(), shape.columns(), shape.order())
                .fill_with(|row, _| weights[rows[row] as usize]);
        }
    }

    pub(crate) fn values_mut(&mut self) -> ViewMut<'_, T> {
        self.values.view_mut()
    }

    /// Sets `deltas` to `scale` times the weighted y − d, and returns the sum of the rows' losses.
    #[inline]
    pub(crate) fn differences(
        &self,
        deltas: &mut Matrix<T>,
        outputs: View<'_, T>,
        loss: Loss,
        output: Activation,
        scale: f64,
    ) -> f64 {
        let shape = outputs.shape();
        let comparison = Comparison::new(loss, output, shape.columns(), scale);
        deltas.reshape(shape.rows(), shape.columns(), shape.order());
        compare(deltas.values_mut(), outputs.values(), self, &comparison).widen()
            * comparison.per_row
    }

    /// Sets `deltas` to `scale` times δ, and returns the sum of the rows' losses.
    #[inline]
    pub(crate) fn deltas(
        &self,
        deltas: &mut Matrix<T>,
        outputs: View<'_, T>,
        loss: Loss,
        output: Activation,
        scale: f64,
    ) -> f64 {
        let sum = self.differences(deltas, outputs, loss, output, scale);
        if loss == Loss::SquaredError {
            output.backpropagate_rows(deltas.view_mut(), outputs);
        }
        sum
    }

    /// The sum of the rows' errors.
    pub(crate) fn measure(
        &self,
        scratch: &mut Matrix<T>,
        outputs: View<'_, T>,
        judge: &Judge<'_>,
    ) -> f64 {
        let (targets, columns) = (self.values.view(), outputs.shape().columns());
        let rows = (0..outputs.shape().rows()).filter(|&row| !targets.get(row, 0).is_gap());
        match judge.measure {
            Measure::Loss => self.differences(scratch, outputs, judge.loss, judge.output, 1.0),
            Measure::ErrorRate => {
                let class = |view: View<'_, T>, row| match columns {
                    1 => usize::from(view.get(row, 0).widen() > judge.boundary),
                    _ => vector::argmax((0..columns).map(|column| view.get(row, column))),
                };
                rows.filter(|&row| class(outputs, row) != class(targets, row)).count() as f64
            }
            Measure::SquaredError { units } => {
                let cells = rows.flat_map(|row| (0..columns).map(move |column| (row, column)));
                let errors = cells.filter(|&(row, column)| !targets.get(row, column).is_gap()).map(
                    |(row, column)| {
                        (outputs.get(row, column) - targets.get(row, column)).widen()
                            * units.get(column).unwrap_or(&1.0)
                    },
                );
                errors.map(|error| error * error).sum::<f64>() / columns as f64
            }
        }
    }
}

/// All that a [`Measure`] needs to know.
pub(crate) struct Judge<'a> {
    measure: &'a Measure,
    loss: Loss,
    output: Activation,
    /// A lone output is a class by its side of this.
    boundary: f64,
}

impl<'a> Judge<'a> {
    pub(crate) fn new<T: Real>(
        measure: &'a Measure,
        loss: Loss,
        output: Activation,
        targets: &[T],
    ) -> Self {
        let (mut low, mut high) = output.range();
        if *measure == Measure::ErrorRate && !(low + high).is_finite() {
            (low, high) = targets
                .iter()
                .map(|target| target.widen())
                .collect::<nn_core::metrics::Summary>()
                .range();
        }
        Self { measure, loss, output, boundary: (low + high) / 2.0 }
    }
}

#[derive(Clone, Copy)]
enum Form {
    Squared,
    Binary,
    Categorical,
}

/// The formula of a loss, for one output activation.
#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    form: Form,
    scale: f64,
    /// What turns a sum over the outputs into a row's loss.
    pub per_row: f64,
}

impl Comparison {
    #[inline]
    pub(crate) fn new(loss: Loss, output: Activation, outputs: usize, scale: f64) -> Self {
        match (loss, output) {
            (Loss::SquaredError, _) => {
                Self { form: Form::Squared, scale, per_row: 1.0 / outputs as f64 }
            }
            (_, Activation::Sigmoid { gain }) => {
                Self { form: Form::Binary, scale: scale * gain, per_row: 1.0 }
            }
            _ => Self { form: Form::Categorical, scale, per_row: 1.0 },
        }
    }

    /// The weighted loss, and the weighted and scaled y − d.
    #[inline(always)]
    pub(crate) fn of<V: Lanes>(&self, y: V, d: V, weight: V) -> (V, V) {
        // A probability that has rounded to 0 or 1 must not make the loss infinite.
        let (one, least) = (V::of(y.isa(), 1.0), V::splat(y.isa(), Real::EPSILON));
        let loss = match self.form {
            Form::Squared => (y - d) * (y - d),
            Form::Categorical => -d * ln(y.at_least(least)),
            Form::Binary => (d - one) * ln((one - y).at_least(least)) - d * ln(y.at_least(least)),
        };
        (weight * loss, V::of(y.isa(), self.scale) * weight * (y - d))
    }
}

kernel! {
    fn compare<T, V>(isa, deltas: &mut [T], outputs: &[T], targets: &Targets<T>, comparison: &Comparison) -> T {
        let (shape, values, weights) = (targets.values.shape(), targets.values.values(), targets.weights.values());
        let mut sum = V::zero(isa);
        for place in (0..shape.line_len()).step_by(V::LEN) {
            let inside = V::first(isa, shape.line_len() - place);
            for line in 0..shape.lines() {
                let at = line * shape.stride() + place;
                let (y, d) = (V::load(isa, &outputs[at..]), V::load(isa, &values[at..]));
                let (loss, difference) = comparison.of(y, d, if targets.weighted { V::load(isa, &weights[at..]) } else { V::of(isa, 1.0) });
                sum = sum + loss.keep(inside).keep(d.equal(d));
                difference.keep(inside).keep(d.equal(d)).store(&mut deltas[at..]);
            }
        }
        sum.sum()
    }
}
