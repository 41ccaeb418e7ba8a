//! Scaling by the median and the quartiles, with a smooth clip: a stray or huge value then moves
//! neither the scale nor, by much, the network.

use nn_core::{Scale, Transform, metrics::Summary};

use crate::data::rows::is_signal;

/// Values within this many spreads of the median are not bent at all.
const LIMIT: f64 = 4.0;
pub(super) const CLIP: Transform = Transform::Clip { limit: LIMIT };

/// The shares of the rows outside a range, on either side, and that range's width in a normal
/// distribution. The second keeps a column whose middle half is nearly one value from being magnified.
const RANGES: [(f64, f64); 2] = [(0.25, 1.349), (0.05, 3.290)];

/// The median of the `values` that are no gaps, and the standard deviation that their quantiles imply.
/// `None` if they are all one value.
pub(super) fn scale(values: &[f64]) -> Option<Scale> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    let centre = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
    let implied = RANGES.map(|(share, width)| {
        let outside = (share * last as f64).ceil().min((last / 2) as f64) as usize;
        (sorted[last - outside] - sorted[outside]) / width
    });
    // A column that is nearly always one value is measured by its other ones.
    let typical_distance = || {
        let mut distances: Vec<f64> = sorted.iter().map(|value| (value - centre).abs()).collect();
        distances.retain(|&distance| is_signal(distance, centre));
        distances.sort_unstable_by(f64::total_cmp);
        distances.get(distances.len().checked_sub(1)? / 2).copied()
    };
    let mut spread = implied[0].max(implied[1]);
    // The quantiles of two values say nothing of how often each occurs.
    if sorted.chunk_by(|a, b| a == b).count() == 2 {
        spread = spread.min(Summary::from_iter(sorted.iter().copied()).deviation());
    }
    let spread = Some(spread).filter(|&spread| is_signal(spread, centre));
    Scale { centre, spread: spread.or_else(typical_distance)? }.checked().ok()
}

/// Whether the clip bends any of the values.
pub(super) fn is_clipped(scale: Scale, values: &[f64]) -> bool {
    values.iter().any(|&value| scale.apply(value).abs() > LIMIT)
}

/// Whether a few values would squeeze the rest of a standardised `column` into a fifth of its room.
pub(super) fn has_strays(scale: Scale, column: &Summary) -> bool {
    column.deviation() > 5.0 * scale.spread || !column.deviation().is_finite()
}

/// The scale, shifted so that the `values` average zero once they are clipped.
pub(super) fn centred(scale: Scale, values: &[f64]) -> Scale {
    let clipped: Summary = values.iter().map(|&value| CLIP.apply(scale.apply(value))).collect();
    Scale { centre: scale.invert(clipped.mean()), ..scale }
}
