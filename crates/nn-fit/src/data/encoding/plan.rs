//! What a family wants of an encoding.

use nn_core::Activation;

use crate::options::Scaling;

#[derive(Debug, Clone, Copy)]
pub(crate) struct EncodingPlan {
    /// The output layer's activation, into whose range the targets are scaled.
    pub output: Activation,
    /// How numbers are scaled, unless the user says.
    pub scaling: Scaling,
    pub missing: MissingValue,
    /// What is done about far values, unless the user chose a scaling.
    pub outliers: Outliers,
    /// Whether each pixel is centred on its own mean, unless the user chose a scaling.
    pub centre_pixels: bool,
    /// Whether a column far from zero is shifted, so that its offset does not use up the digits.
    pub remove_offsets: bool,
}

impl EncodingPlan {
    /// Standardised numbers, for a network that is read as linear in them.
    pub fn standard(output: Activation) -> Self {
        Self {
            output,
            scaling: Scaling::Standard,
            missing: MissingValue::Middle,
            outliers: Outliers::ClipStrays,
            centre_pixels: false,
            remove_offsets: false,
        }
    }
}

/// What a missing number becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MissingValue {
    /// The mean, or the median of a column that is clipped.
    Middle,
    /// The last value in its sequence; before there is one, the middle.
    LastValue,
    /// NaN, for a network that can leave an input out.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outliers {
    /// Every input stays linear in its column.
    Keep,
    /// Only a column that a few values would squeeze into a point is clipped.
    ClipStrays,
    /// Every column is clipped, and a long tail may be compressed first.
    ClipAndCompress,
}
