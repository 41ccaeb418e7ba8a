//! The steps from a column's value to a network's inputs.

use nn_core::Transform;

use crate::error::Error;

/// One step of a [`Coding`](crate::Coding). It takes a number, or a label's place among the known
/// ones; NaN is a missing value.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// A missing number becomes this one.
    Fill(f64),
    /// A missing number becomes the last one in its sequence; before there is one, this one.
    Carry(f64),
    /// A rising function of a number.
    Transform(Transform),
    /// An input for each label, which is 1 for that label and otherwise 0. An unseen label leaves
    /// them all 0.
    OneHot {
        /// Whether one more input follows, for a missing label. Without it, that is like an unseen one.
        gap: bool,
    },
}

impl Step {
    /// Its name and numbers in a model's file. Released names never change their meaning.
    pub fn to_parts(self) -> (&'static str, Vec<f64>) {
        match self {
            Self::Fill(value) => ("fill", vec![value]),
            Self::Carry(value) => ("carry", vec![value]),
            Self::Transform(Transform::Scale { centre, spread }) => ("scale", vec![centre, spread]),
            Self::Transform(Transform::Compress { centre, width }) => {
                ("compress", vec![centre, width])
            }
            Self::Transform(Transform::Clip { limit }) => ("clip", vec![limit]),
            Self::OneHot { gap: false } => ("one_hot", Vec::new()),
            Self::OneHot { gap: true } => ("one_hot_with_gap", Vec::new()),
        }
    }

    pub(crate) fn from_parts(name: &str, numbers: &[f64]) -> Result<Self, Error> {
        Ok(match (name, numbers) {
            ("fill", &[value]) => Self::Fill(value),
            ("carry", &[value]) => Self::Carry(value),
            ("scale", &[centre, spread]) => Self::Transform(Transform::Scale { centre, spread }),
            ("compress", &[centre, width]) => {
                Self::Transform(Transform::Compress { centre, width })
            }
            ("clip", &[limit]) => Self::Transform(Transform::Clip { limit }),
            ("one_hot", []) => Self::OneHot { gap: false },
            ("one_hot_with_gap", []) => Self::OneHot { gap: true },
            _ => {
                let name = format!("{name} of {} numbers", numbers.len());
                return Err(Error::UnknownPart { what: "step", name });
            }
        })
    }

    /// How many inputs its code chooses among, in a column of so many `labels`; `None` if it gives
    /// a number.
    pub(super) fn choices(self, labels: usize) -> Option<usize> {
        match self {
            Self::Fill(_) | Self::Carry(_) | Self::Transform(_) => None,
            Self::OneHot { gap } => Some(labels + usize::from(gap)),
        }
    }

    /// Takes each of a column's `values` through this step. Carrying needs the rows in order, so
    /// it is left to the sequence.
    #[inline(always)]
    pub(super) fn apply(self, values: &mut [f64], labels: usize) {
        let filler = match self {
            Self::Fill(value) => value,
            Self::OneHot { gap: true } => labels as f64,
            Self::OneHot { gap: false } => UNSEEN,
            Self::Carry(_) => return,
            Self::Transform(transform) => {
                for value in values {
                    *value = transform.apply(*value);
                }
                return;
            }
        };
        for value in values {
            *value = if value.is_nan() { filler } else { *value };
        }
    }
}

/// The place of a label that training never saw.
pub(super) const UNSEEN: f64 = -1.0;

impl From<Transform> for Step {
    fn from(transform: Transform) -> Self {
        Self::Transform(transform)
    }
}
