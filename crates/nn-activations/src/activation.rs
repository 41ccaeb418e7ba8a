//! The choice of function.

use nn_math::{Order, Real, Shape, View, ViewMut};

use crate::{Error, formulas, softmax};

/// The function f that turns a neuron's net input x into its output.
///
/// | Name | f(x) | f′, in terms of y = f(x) |
/// |---|---|---|
/// | `linear:k` | k·x | k |
/// | `ramp:k,low,high` | k·x, held between the limits | k between the limits, else 0 |
/// | `threshold:c,low,high` | high if x ≥ c, else low | 0 |
/// | `sign` | 1 if x ≥ 0, else −1 | 0 |
/// | `sigmoid:λ` | 1/(1 + e^(−λx)) | λ·y·(1 − y) |
/// | `bipolar-sigmoid:λ` | 2/(1 + e^(−λx)) − 1 | λ·(1 − y²)/2 |
/// | `tanh` | tanh x | 1 − y² |
/// | `relu` | max(0, x) | 1 if y > 0, else 0 |
/// | `leaky-relu:k` | x if x > 0, else k·x | 1 if y > 0, else k |
/// | `softsign` | x/(1 + \|x\|) | (1 − \|y\|)² |
/// | `softmax` | e^xᵢ / Σ e^xⱼ | ∂yᵢ/∂xⱼ = yᵢ·(δᵢⱼ − yⱼ) |
///
/// Names are parsed and displayed as in the table; parameters may be left off from the end.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Activation {
    /// A straight line through the origin.
    Linear {
        /// k, which is not 0.
        slope: f64,
    },
    /// A straight line that saturates.
    Ramp {
        /// k, above 0.
        slope: f64,
        /// The lowest output.
        low: f64,
        /// The highest output.
        high: f64,
    },
    /// A step. A net input of exactly `cutoff` gives `high`: a neuron fires on reaching its threshold.
    Threshold {
        /// Where the output jumps.
        cutoff: f64,
        /// The output below the cut-off.
        low: f64,
        /// The output from the cut-off on.
        high: f64,
    },
    /// The logistic function, from 0 to 1.
    Sigmoid {
        /// The steepness λ, above 0.
        gain: f64,
    },
    /// The logistic function stretched to run from −1 to 1.
    BipolarSigmoid {
        /// The steepness λ, above 0.
        gain: f64,
    },
    /// The hyperbolic tangent.
    Tanh,
    /// The rectifier.
    Relu,
    /// The rectifier with a slope below zero.
    LeakyRelu {
        /// k, from 0 on.
        slope: f64,
    },
    /// A sigmoid that nears −1 and 1 slowly.
    Softsign,
    /// Probabilities over all the units of an output layer.
    Softmax,
}

impl Activation {
    /// The identity.
    pub const LINEAR: Self = Self::Linear { slope: 1.0 };
    /// The identity between −1 and 1.
    pub const RAMP: Self = Self::Ramp { slope: 1.0, low: -1.0, high: 1.0 };
    /// 0 below zero, and 1 from zero on.
    pub const THRESHOLD: Self = Self::Threshold { cutoff: 0.0, low: 0.0, high: 1.0 };
    /// −1 below zero, and 1 from zero on.
    pub const SIGN: Self = Self::Threshold { cutoff: 0.0, low: -1.0, high: 1.0 };
    /// The sigmoid with gain 1.
    pub const SIGMOID: Self = Self::Sigmoid { gain: 1.0 };
    /// The bipolar sigmoid with gain 1.
    pub const BIPOLAR_SIGMOID: Self = Self::BipolarSigmoid { gain: 1.0 };
    /// The leaky rectifier with slope 0.01.
    pub const LEAKY_RELU: Self = Self::LeakyRelu { slope: 0.01 };

    /// Itself, if its parameters are finite and in range.
    pub fn checked(self) -> Result<Self, Error> {
        let in_range = match self {
            Self::Linear { slope } => slope != 0.0,
            Self::Ramp { slope, low, high } => slope > 0.0 && low < high,
            Self::Threshold { low, high, .. } => low < high,
            Self::Sigmoid { gain } | Self::BipolarSigmoid { gain } => gain > 0.0,
            Self::LeakyRelu { slope } => slope >= 0.0,
            Self::Tanh | Self::Relu | Self::Softsign | Self::Softmax => true,
        };
        let finite = self.parameters().all(|parameter| (parameter as f32).is_finite());
        if in_range && finite { Ok(self) } else { Err(self.usage()) }
    }

    /// The lowest and highest output that it reaches or nears, which may be infinite.
    pub fn range(self) -> (f64, f64) {
        match self {
            Self::Linear { .. } | Self::LeakyRelu { .. } => (f64::NEG_INFINITY, f64::INFINITY),
            Self::Ramp { low, high, .. } | Self::Threshold { low, high, .. } => (low, high),
            Self::Sigmoid { .. } | Self::Softmax => (0.0, 1.0),
            Self::BipolarSigmoid { .. } | Self::Tanh | Self::Softsign => (-1.0, 1.0),
            Self::Relu => (0.0, f64::INFINITY),
        }
    }

    /// Whether an error can be propagated back through it: all but the threshold.
    pub fn has_gradient(self) -> bool {
        !matches!(self, Self::Threshold { .. })
    }

    /// f(x). The softmax of a lone number is 1.
    pub fn value<T: Real>(self, x: T) -> T {
        let mut values = [x];
        self.apply(&mut values);
        values[0]
    }

    /// f′(x).
    pub fn derivative<T: Real>(self, x: T) -> T {
        let mut deltas = [T::ONE];
        self.backpropagate(&mut deltas, &[self.value(x)]);
        deltas[0]
    }

    /// Replaces the net inputs of one sample with its outputs.
    #[inline]
    pub fn apply<T: Real>(self, values: &mut [T]) {
        match self {
            Self::Softmax => softmax::along_rows(values, &Shape::dense(1, values.len())),
            _ => formulas::apply(&self, values),
        }
    }

    /// Turns one sample's derivatives by the outputs into derivatives by the net inputs: δ ← δ·f′.
    /// Panics if there are fewer outputs than deltas.
    #[inline]
    pub fn backpropagate<T: Real>(self, deltas: &mut [T], outputs: &[T]) {
        match self {
            Self::Softmax => softmax::backpropagate(deltas, outputs, Shape::dense(1, deltas.len())),
            _ => formulas::backpropagate(&self, deltas, outputs),
        }
    }

    /// [`apply`](Self::apply) for a sample in each row.
    #[inline]
    pub fn apply_rows<T: Real>(self, mut values: ViewMut<'_, T>) {
        let shape = values.shape();
        match (self, shape.order()) {
            (Self::LINEAR, _) => {}
            (Self::Softmax, Order::RowMajor) => softmax::along_rows(values.values(), &shape),
            (Self::Softmax, Order::ColumnMajor) => softmax::across_columns(values.values(), &shape),
            _ => formulas::apply(&self, values.values()),
        }
    }

    /// [`backpropagate`](Self::backpropagate) for a sample in each row. Panics if the shapes differ.
    #[inline]
    pub fn backpropagate_rows<T: Real>(self, mut deltas: ViewMut<'_, T>, outputs: View<'_, T>) {
        assert!(deltas.shape() == outputs.shape(), "deltas and outputs differ in shape");
        match self {
            Self::LINEAR => {}
            Self::Softmax => {
                softmax::backpropagate(deltas.values(), outputs.values(), outputs.shape())
            }
            _ => formulas::backpropagate(&self, deltas.values(), outputs.values()),
        }
    }
}
