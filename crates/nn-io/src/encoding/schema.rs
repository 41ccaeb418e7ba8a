//! All that stands between a table's columns and a network.

use nn_core::{Compression, OneHot, Real, Scale, Scaler, Transform};
use nn_table::Source;

use super::coding::{Coding, Gap, Input, check_finite};
use super::targets::Targets;
use crate::error::Error;

/// The steps between a table's columns and a network. A model applies them itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encoding {
    /// The columns that are read, in the order of the network's inputs.
    pub inputs: Vec<Input>,
    /// What the network's outputs stand for.
    pub targets: Targets,
    /// How the training file was written, with the format of each column.
    pub source: Source,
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

    /// The coding behind each of the network's inputs.
    pub fn codings(&self) -> impl Iterator<Item = &Coding> {
        self.inputs.iter().flat_map(|input| std::iter::repeat_n(&input.coding, input.width()))
    }

    /// The scale of each of the network's inputs; a category's is [`Scale::NONE`]. It leaves out
    /// any compression or clip, which [`scaler`](Self::scaler) includes.
    pub fn scales(&self) -> Vec<Scale> {
        self.codings().map(Coding::scale).collect()
    }

    /// From raw numbers, with a 0 or 1 for each label, to the network's inputs.
    pub fn scaler(&self) -> Result<Scaler, Error> {
        let (mut compressions, mut scales, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for (input, coding) in self.codings().enumerate() {
            let mut transforms = coding.transforms().peekable();
            compressions.push(transforms.next_if_map(|first| match first {
                Transform::Compress { centre, width } => Ok(Compression { centre, width }),
                other => Err(other),
            }));
            let has_scale =
                transforms.next_if(|it| matches!(it, Transform::Scale { .. })).is_some();
            scales.push(if has_scale { coding.scale() } else { Scale::NONE });
            later.extend(transforms.map(|transform| (input, transform)));
        }
        Ok(Scaler::new(scales)?.with_compressions(compressions)?.then(later)?)
    }

    /// How a row with a code for each category spreads out into the network's inputs.
    pub fn one_hot(&self) -> OneHot {
        OneHot::new(self.inputs.iter().map(|input| input.coding.choices()))
    }

    /// Fills the gaps in one sequence's encoded `steps`, which lie end to end, with the last value.
    pub fn fill_sequence<T: Real>(&self, steps: &mut [T]) {
        let mut last = self.before_sequence();
        steps.chunks_mut(last.len().max(1)).for_each(|step| carry_forward(step, &mut last));
    }

    /// The encoded row that a sequence's gaps are filled from before its first step.
    pub(crate) fn before_sequence<T: Real>(&self) -> Vec<T> {
        let first = |coding: &Coding| match coding.gap() {
            Gap::Last(value) => T::of(coding.apply(value)),
            Gap::Value(_) | Gap::Keep => T::ZERO,
        };
        self.codings().map(first).collect()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.inputs.iter().try_for_each(|input| input.coding.check())?;
        self.targets.check()?;
        self.source
            .formats
            .values()
            .flat_map(|it| &it.missing)
            .try_for_each(|&code| check_finite(code))?;
        let is_image =
            |(height, width): (usize, usize)| height.checked_mul(width) == Some(self.width());
        Error::unless(
            self.source.image_shape.is_none_or(is_image),
            "the image's size is not the number of inputs",
        )
    }
}

/// Fills each NaN of an encoded step with the value before it, and makes the step the new `last`.
/// Start `last` from [`Encoding::before_sequence`].
pub(crate) fn carry_forward<T: Real>(step: &mut [T], last: &mut [T]) {
    for (value, last) in step.iter_mut().zip(last) {
        if value.is_gap() { *value = *last } else { *last = *value }
    }
}
