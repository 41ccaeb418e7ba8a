//! What an export needs to know of one column's coding.

use nn_core::{Scale, Transform};

use crate::encoding::{Coding, Encoding, Input};

/// What a transform does after it has shifted and divided.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curve {
    Straight,
    Logarithm,
    /// The smooth clip with this limit.
    Clip(f64),
}

pub(super) fn lowered(transform: Transform) -> (Scale, Curve) {
    match transform {
        Transform::Scale { centre, spread } => (Scale { centre, spread }, Curve::Straight),
        Transform::Compress { centre, width } => {
            (Scale { centre, spread: width }, Curve::Logarithm)
        }
        Transform::Clip { limit } => (Scale::NONE, Curve::Clip(limit)),
    }
}

/// The scale that a raw number meets first.
pub(super) fn raw_scale(coding: &Coding) -> Scale {
    coding.transforms().next().map_or(Scale::NONE, |first| lowered(first).0)
}

/// The numbers that are gaps in an input's column, besides NaN.
pub(super) fn markers(encoding: &Encoding, input: &Input) -> Vec<f64> {
    let of_file = encoding.source.gaps.numbers().iter().copied().filter(|it| it.is_finite());
    of_file.chain(encoding.source.format(&input.name).missing).collect()
}
