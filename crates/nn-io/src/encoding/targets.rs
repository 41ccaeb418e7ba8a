//! What a network's outputs stand for.

use nn_core::{Real, Scale};
use nn_table::Vocabulary;

use super::coding::{check_finite, check_labels};
use crate::error::Error;

/// What a network predicts.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Targets {
    /// Nothing that was given to it.
    #[default]
    None,
    /// An output for each of these columns.
    Numbers(Vec<Quantity>),
    /// One of the labels of a column.
    Classes(Classes),
}

/// A numeric target.
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// The column's name.
    pub name: String,
    /// The value is output · spread + centre.
    pub scale: Scale,
    /// The mean in training: the prediction to beat.
    pub mean: f64,
}

/// A target of labels. The largest output names the class; a lone output names the second of two
/// classes when it is above the middle of `levels`.
#[derive(Debug, Clone, PartialEq)]
pub struct Classes {
    /// The column's name.
    pub name: String,
    /// The labels, as they were spelled in training.
    pub labels: Vocabulary,
    /// How many training rows each class had.
    pub counts: Vec<usize>,
    /// The outputs that mean "no" and "yes".
    pub levels: (f64, f64),
}

impl Classes {
    /// The class that some outputs name.
    pub fn class<T: Real>(&self, outputs: &[T]) -> usize {
        match outputs {
            [output] => usize::from(output.widen() > (self.levels.0 + self.levels.1) / 2.0),
            _ => nn_core::math::vector::argmax(outputs),
        }
    }
}

impl Targets {
    /// The names of the target columns.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::None => Vec::new(),
            Self::Numbers(quantities) => {
                quantities.iter().map(|quantity| quantity.name.as_str()).collect()
            }
            Self::Classes(classes) => vec![&classes.name],
        }
    }

    /// The classes, if that is what is predicted.
    pub fn classes(&self) -> Option<&Classes> {
        if let Self::Classes(classes) = self { Some(classes) } else { None }
    }

    /// The numeric targets; none if it predicts anything else.
    pub fn quantities(&self) -> &[Quantity] {
        if let Self::Numbers(quantities) = self { quantities } else { &[] }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for quantity in self.quantities() {
            quantity.scale.checked()?;
            check_finite(quantity.mean)?;
        }
        let Some(Classes { labels, counts, levels, .. }) = self.classes() else { return Ok(()) };
        check_labels(labels).and(check_finite(levels.0 + levels.1))?;
        Ok(nn_core::Error::check_size("counts of classes", labels.labels().len(), counts.len())?)
    }
}
