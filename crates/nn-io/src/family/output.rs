//! The values of a prediction, and how a network's outputs become those of its targets.

use nn_core::{Real, Scale};

use crate::{encoding::Targets, error::Error};

/// The float type that a model computes in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    /// Single precision, which is twice as fast.
    #[default]
    F32,
    /// Double precision.
    F64,
}

impl Precision {
    /// `f32` or `f64`.
    pub fn name(self) -> &'static str {
        if self == Self::F32 { "f32" } else { "f64" }
    }

    pub(super) fn of<T: Real>() -> Self {
        if T::DOUBLE { Self::F64 } else { Self::F32 }
    }

    /// That of an output in this scale. The digits of an `f32` come after those of a large offset.
    pub(crate) fn after(self, scale: Scale) -> Self {
        if scale.centre.abs() > 100.0 * scale.spread { Self::F64 } else { self }
    }
}

/// One value of every prediction.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OutputColumn {
    /// Its name in a table's header. No two are alike.
    pub name: String,
    /// For a column of labels, the labels that its values are the indices of.
    pub labels: Option<Vec<String>>,
    /// How many of its digits mean anything.
    pub precision: Precision,
}

impl OutputColumn {
    pub(super) fn numbers(name: impl Into<String>, precision: Precision) -> Self {
        Self { name: name.into(), labels: None, precision }
    }

    pub(super) fn labels(name: &str, labels: &[String], precision: Precision) -> Self {
        Self { labels: Some(labels.to_vec()), ..Self::numbers(name, precision) }
    }
}

/// What a network with an output layer writes besides its targets.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub probabilities: bool,
    pub intervals: bool,
}

/// The columns of a network with so many output `units`.
pub(super) fn columns(
    targets: &Targets,
    units: usize,
    extras: Extras,
    precision: Precision,
) -> Vec<OutputColumn> {
    let number = |name| OutputColumn::numbers(name, precision);
    match targets {
        Targets::None => (1..=units).map(|unit| number(format!("y{unit}"))).collect(),
        Targets::Classes(classes) => {
            let labels = classes.labels.labels();
            let probabilities = labels
                .iter()
                .filter(|_| extras.probabilities)
                .map(|label| number(format!("p_{label}")));
            [OutputColumn::labels(&classes.name, labels, precision)]
                .into_iter()
                .chain(probabilities)
                .collect()
        }
        Targets::Numbers(quantities) => {
            let scaled = |name, scale| OutputColumn::numbers(name, precision.after(scale));
            let ends = quantities.iter().filter(|_| extras.intervals).flat_map(|target| {
                ["low", "high"].map(|end| scaled(format!("{}_{end}", target.name), target.scale))
            });
            quantities
                .iter()
                .map(|target| scaled(target.name.clone(), target.scale))
                .chain(ends)
                .collect()
        }
    }
}

/// Fails unless so many output `units` can stand for the targets.
pub(super) fn check(targets: &Targets, units: usize) -> Result<(), Error> {
    Ok(match targets {
        Targets::None => Ok(()),
        Targets::Numbers(quantities) => {
            nn_core::Error::check_size("targets", units, quantities.len())
        }
        Targets::Classes(classes) => {
            nn_core::Error::check_size("classes", units.max(2), classes.counts.len())
        }
    }?)
}

pub(super) const OTHER_TARGETS: &str = "its targets do not suit its family";

#[inline]
pub(crate) fn write_outputs<T: Real>(
    targets: &Targets,
    half_widths: &[f64],
    outputs: &[T],
    row: &mut [f64],
) -> Result<(), Error> {
    if !outputs.iter().all(|output| output.is_finite()) {
        return Err(Error::Overflow { line: None });
    }
    let widened = |row: &mut [f64]| {
        row.iter_mut().zip(outputs).for_each(|(value, output)| *value = output.widen())
    };
    match targets {
        Targets::None => widened(row),
        Targets::Classes(classes) => {
            row[0] = classes.class(outputs) as f64;
            match (outputs, &mut row[1..]) {
                ([output], [first, second]) => {
                    (*first, *second) = (1.0 - output.widen(), output.widen())
                }
                (_, probabilities) => widened(probabilities),
            }
        }
        Targets::Numbers(quantities) => {
            let (values, ends) = row.split_at_mut(quantities.len());
            for ((value, quantity), output) in values.iter_mut().zip(quantities).zip(outputs) {
                *value = quantity.scale.invert(output.widen());
            }
            for ((ends, value), half_width) in ends.chunks_exact_mut(2).zip(values).zip(half_widths)
            {
                ends.copy_from_slice(&[*value - half_width, *value + half_width]);
            }
        }
    }
    Ok(())
}
