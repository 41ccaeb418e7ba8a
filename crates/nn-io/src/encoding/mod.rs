//! From raw values to a network's inputs, and from its outputs back to units and labels.

mod note;
mod record;
#[cfg(feature = "table")]
mod rows;
mod units;

use nn_core::{Compression, Real, Scale, Scaler};

pub(crate) use note::Tally;
pub use note::{Oddity, PredictNote};
pub(crate) use record::Encoder;
pub use record::Value;
#[cfg(feature = "table")]
pub(crate) use rows::Matched;

use crate::{Error, Vocabulary};

/// The most categories in an input, and classes in a target.
pub const MAX_CATEGORIES: usize = 10_000;

/// The steps between a table's columns and a network. A model applies them itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encoding {
    /// The columns that are read, in the order of the network's inputs.
    pub inputs: Vec<Input>,
    /// What the network's outputs stand for.
    pub targets: Targets,
    /// What is known of the training file.
    pub source: Source,
}

/// A column that a network reads.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// The column's name.
    pub name: String,
    /// How its values become numbers.
    pub coding: Coding,
}

/// How a column becomes inputs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Coding {
    /// One input: (x − centre) / spread.
    Number {
        /// What draws in a long tail, before the scale. Only an mlp has any.
        compression: Option<Compression>,
        /// The centre and the spread.
        scale: Scale,
        /// What stands in for a gap.
        gap: Gap,
        /// The least and the greatest value in training, if they are known.
        seen: Option<(f64, f64)>,
    },
    /// An input for each label, which is 1 for that label and otherwise 0.
    Category {
        /// The labels seen in training. Any other leaves all the inputs 0.
        labels: Vocabulary,
        /// Whether one more input follows, for a gap. Without it, a gap leaves all the inputs 0.
        gap: bool,
    },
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

/// The file that a model was trained on, which tells how to read later ones.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Source {
    /// All its columns, in order, used or not.
    pub columns: Vec<String>,
    /// Whether it named them.
    pub had_header: bool,
    /// The height and width of the image that the inputs form, if they do.
    pub image_shape: Option<(usize, usize)>,
    /// The user's own spellings of a gap.
    pub missing: Vec<String>,
    /// Whether its decimal mark was a comma.
    pub decimal_comma: bool,
    /// The name and sign of each column of money or percentages. Another sign is refused.
    pub units: Vec<(String, String)>,
}

impl Input {
    /// How many of the network's inputs it takes.
    pub fn width(&self) -> usize {
        match &self.coding {
            Coding::Number { .. } => 1,
            Coding::Category { labels, gap } => labels.labels().len() + usize::from(*gap),
        }
    }

    /// What draws in its long tail, if anything does.
    pub fn compression(&self) -> Option<Compression> {
        if let Coding::Number { compression, .. } = self.coding { compression } else { None }
    }

    /// A name for each of those inputs, such as `island=Dream`.
    pub fn names(&self) -> Vec<String> {
        let Coding::Category { labels, .. } = &self.coding else { return vec![self.name.clone()] };
        let labels = labels.labels().iter().map(String::as_str).chain(["(gap)"]);
        labels.take(self.width()).map(|label| format!("{}={label}", self.name)).collect()
    }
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
}

impl Encoding {
    /// How many inputs the network has.
    pub fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    /// A name for each of the network's inputs.
    pub fn names(&self) -> Vec<String> {
        self.inputs.iter().flat_map(Input::names).collect()
    }

    /// The scale of each of the network's inputs; a category's is [`Scale::NONE`]. An mlp's may
    /// follow compressions, which [`scaler`](Self::scaler) includes.
    pub fn scales(&self) -> Vec<Scale> {
        let scale = |input: &Input| {
            if let Coding::Number { scale, .. } = input.coding { scale } else { Scale::NONE }
        };
        self.inputs
            .iter()
            .flat_map(|input| std::iter::repeat_n(scale(input), input.width()))
            .collect()
    }

    /// From raw numbers, with a 0 or 1 for each label, to the network's inputs.
    pub fn scaler(&self) -> Result<Scaler, Error> {
        let compressions = (self.inputs.iter())
            .flat_map(|input| std::iter::repeat_n(input.compression(), input.width()));
        Ok(Scaler::new(self.scales())?.with_compressions(compressions)?)
    }

    /// The numbers among the user's own spellings of a gap.
    pub fn missing_numbers(&self) -> Vec<f64> {
        self.source.missing.iter().filter_map(|marker| crate::parse_number(marker)).collect()
    }

    /// Fills the gaps in one sequence's encoded `steps`, which lie end to end, with the last value.
    pub fn fill_sequence<T: Real>(&self, steps: &mut [T]) {
        let mut last = self.before_sequence();
        steps.chunks_mut(last.len().max(1)).for_each(|step| carry_forward(step, &mut last));
    }

    /// The encoded row that a sequence's gaps are filled from before its first step.
    pub(crate) fn before_sequence<T: Real>(&self) -> Vec<T> {
        let first = |input: &Input| match input.coding {
            Coding::Number { scale, gap: Gap::Last(value), .. } => T::of(scale.apply(value)),
            _ => T::ZERO,
        };
        self.inputs
            .iter()
            .flat_map(|input| std::iter::repeat_n(first(input), input.width()))
            .collect()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let finite = |value: f64| {
            nn_core::Error::check_value("a number in the encoding", "finite", value, true)
        };
        let few = |labels: &Vocabulary| {
            nn_core::Error::check_limit("labels", MAX_CATEGORIES, labels.labels().len())
        };
        for input in &self.inputs {
            match &input.coding {
                Coding::Number { compression, scale, gap, seen } => {
                    compression.map(Compression::checked).transpose()?;
                    scale.checked()?;
                    seen.iter().flat_map(|seen| [seen.0, seen.1]).try_for_each(finite)?;
                    if let Gap::Value(value) | Gap::Last(value) = gap {
                        finite(f64::from(scale.apply(compressed(*compression, *value)) as f32))?;
                    }
                }
                Coding::Category { gap: true, labels } if labels.labels().is_empty() => {}
                Coding::Category { labels, .. } => few(labels)?,
            }
        }
        for quantity in self.targets.quantities() {
            quantity.scale.checked().and(finite(quantity.mean))?;
        }
        if let Some(classes) = self.targets.classes() {
            few(&classes.labels).and(finite(classes.levels.0 + classes.levels.1))?;
            nn_core::Error::check_size(
                "counts of classes",
                classes.labels.labels().len(),
                classes.counts.len(),
            )?;
        }
        let is_image =
            |(height, width): (usize, usize)| height.checked_mul(width) == Some(self.width());
        Error::unless(
            self.source.image_shape.is_none_or(is_image),
            "the image's size is not the number of inputs",
        )
    }
}

#[inline]
fn compressed(compression: Option<Compression>, value: f64) -> f64 {
    compression.map_or(value, |compression| compression.apply(value))
}

/// Fills each NaN of an encoded step with the value before it, and makes the step the new `last`.
/// Start `last` from [`Encoding::before_sequence`].
pub(crate) fn carry_forward<T: Real>(step: &mut [T], last: &mut [T]) {
    for (value, last) in step.iter_mut().zip(last) {
        if value.is_gap() { *value = *last } else { *last = *value }
    }
}
