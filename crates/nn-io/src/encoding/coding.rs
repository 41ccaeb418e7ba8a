//! How one column becomes inputs.

use nn_core::{Scale, Transform};
use nn_table::Vocabulary;

use super::step::Step;
use crate::error::Error;

/// The most categories in an input, and classes in a target.
pub const MAX_CATEGORIES: usize = 10_000;

/// A column that a network reads.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// The column's name.
    pub name: String,
    /// How its values become numbers.
    pub coding: Coding,
}

/// The steps from a column's values to a network's inputs.
///
/// ```
/// use nn_io::{Coding, Gap, Transform};
///
/// let transforms = [Transform::Scale { centre: 10.0, spread: 2.0 }, Transform::Clip { limit: 3.0 }];
/// let coding = Coding::transformed(Gap::Value(10.0), transforms);
/// assert_eq!([12.0, f64::NAN, 22.0].map(|value| coding.apply(value)), [1.0, 0.0, 3.75]);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Coding {
    labels: Option<Vocabulary>,
    steps: Vec<Step>,
    seen: Option<(f64, f64)>,
}

/// What stands in for a missing number, in the column's own units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Gap {
    /// This value.
    Value(f64),
    /// The last value in the sequence; before there is one, this value.
    Last(f64),
    /// Nothing: the input is NaN, which a map leaves out.
    Keep,
}

impl Coding {
    /// One input: (x − centre) / spread.
    pub fn number(scale: Scale, gap: Gap) -> Self {
        Self::transformed(gap, [scale.into()])
    }

    /// One input: the number, through each of the `transforms` in turn.
    pub fn transformed(gap: Gap, transforms: impl IntoIterator<Item = Transform>) -> Self {
        let first = match gap {
            Gap::Value(value) => Some(Step::Fill(value)),
            Gap::Last(value) => Some(Step::Carry(value)),
            Gap::Keep => None,
        };
        Self::new(None, first.into_iter().chain(transforms.into_iter().map(Step::from)).collect())
    }

    /// An input for each label and, with `gap`, one more for a missing label.
    pub fn category(labels: Vocabulary, gap: bool) -> Self {
        Self::new(Some(labels), vec![Step::OneHot { gap }])
    }

    pub(crate) fn new(labels: Option<Vocabulary>, steps: Vec<Step>) -> Self {
        Self { labels, steps, seen: None }
    }

    /// The same, with the least and the greatest value in training. Values far outside are noted.
    #[must_use]
    pub fn with_range(self, seen: impl Into<Option<(f64, f64)>>) -> Self {
        Self { seen: seen.into(), ..self }
    }

    /// The least and the greatest value in training, if they are known.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.seen
    }

    /// The labels seen in training, if the column is one of labels.
    pub fn labels(&self) -> Option<&Vocabulary> {
        self.labels.as_ref()
    }

    /// The steps in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The transforms among them.
    pub fn transforms(&self) -> impl DoubleEndedIterator<Item = Transform> + Clone {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Transform(it) = step { Some(*it) } else { None })
    }

    /// What stands in for a missing number.
    pub fn gap(&self) -> Gap {
        match self.steps.first() {
            Some(&Step::Fill(value)) => Gap::Value(value),
            Some(&Step::Carry(value)) => Gap::Last(value),
            _ => Gap::Keep,
        }
    }

    /// Its first scale, or [`Scale::NONE`].
    pub fn scale(&self) -> Scale {
        let scale = |it| {
            if let Transform::Scale { centre, spread } = it {
                Some(Scale { centre, spread })
            } else {
                None
            }
        };
        self.transforms().find_map(scale).unwrap_or(Scale::NONE)
    }

    /// Whether it does no more to a number than that one scale does.
    pub fn is_linear(&self) -> bool {
        self.transforms()
            .enumerate()
            .all(|(at, it)| at == 0 && matches!(it, Transform::Scale { .. }))
    }

    /// Whether it draws in a long tail.
    pub fn is_compressed(&self) -> bool {
        self.transforms().any(|it| matches!(it, Transform::Compress { .. }))
    }

    /// The input for a number; or for a label's place, the input that is 1.
    pub fn apply(&self, mut value: f64) -> f64 {
        self.apply_all(std::slice::from_mut(&mut value));
        value
    }

    #[inline(always)]
    pub(super) fn apply_all(&self, values: &mut [f64]) {
        let labels = self.label_count();
        for step in &self.steps {
            step.apply(values, labels);
        }
    }

    /// The number that gives this input.
    pub fn invert(&self, input: f64) -> f64 {
        self.transforms().rev().fold(input, |value, transform| transform.invert(value))
    }

    /// How many inputs its code chooses among; `None` if it gives a number.
    pub(super) fn choices(&self) -> Option<usize> {
        self.steps.last()?.choices(self.label_count())
    }

    fn label_count(&self) -> usize {
        self.labels.as_ref().map_or(0, |labels| labels.labels().len())
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.seen.iter().flat_map(|seen| [seen.0, seen.1]).try_for_each(check_finite)?;
        for (at, &step) in self.steps.iter().enumerate() {
            let fits = match step {
                Step::Fill(_) | Step::Carry(_) => at == 0 && self.labels.is_none(),
                Step::Transform(transform) => transform.checked().map(|_| self.labels.is_none())?,
                Step::OneHot { .. } => self.labels.is_some() && self.steps.len() == 1,
            };
            Error::unless(
                fits,
                "an input's steps are out of order, or not for its kind of column",
            )?;
        }
        if let Gap::Value(value) | Gap::Last(value) = self.gap() {
            check_finite(value).and(check_finite(f64::from(self.apply(value) as f32)))?;
        }
        match (&self.labels, self.choices()) {
            (None, _) => Ok(()),
            (Some(_), None) => {
                Err(Error::Inconsistent("no step turns an input's labels into numbers"))
            }
            // The rows of one fold may all lack a label.
            (Some(_), Some(1)) => Ok(()),
            (Some(labels), Some(_)) => check_labels(labels),
        }
    }
}

pub(super) fn check_finite(value: f64) -> Result<(), Error> {
    Ok(nn_core::Error::check_value("a number in the encoding", "finite", value, true)?)
}

pub(super) fn check_labels(labels: &Vocabulary) -> Result<(), Error> {
    Ok(nn_core::Error::check_limit("labels", MAX_CATEGORIES, labels.labels().len())?)
}

impl Input {
    /// How many of the network's inputs it takes.
    pub fn width(&self) -> usize {
        self.coding.choices().unwrap_or(1)
    }

    /// A name for each of those inputs, such as `island=Dream`.
    pub fn names(&self) -> Vec<String> {
        let Some(labels) = self.coding.labels() else { return vec![self.name.clone()] };
        let labels = labels.labels().iter().map(String::as_str).chain(["(gap)"]);
        labels.take(self.width()).map(|label| format!("{}={label}", self.name)).collect()
    }
}
