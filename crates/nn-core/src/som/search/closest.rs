//! From a sample's scores, or lower bounds of them, to the unit that is nearest by the definition.

use nn_math::{Real, kernel, nalgebra::ComplexField, simd::Lanes};

use super::{Scratch, Search};
use crate::{Distance, Winner};

#[derive(Clone, Copy)]
pub(super) struct Nearest<T> {
    pub unit: u32,
    pub squared: T,
    pub runner_up: Option<u32>,
}

impl<T: Real> Nearest<T> {
    #[inline]
    pub fn found(self, distance: Distance) -> (Winner, Option<usize>) {
        let squared = self.squared.widen();
        let distance =
            if distance == Distance::Cosine { squared / 2.0 } else { libm::sqrt(squared) };
        (Winner { unit: self.unit as usize, distance }, self.runner_up.map(|unit| unit as usize))
    }
}

kernel! {
    /// Sets `nearest` for each scored sample; to none if it has gaps. Returns how many units it measured.
    pub(super) fn pick<T, V>(isa, nearest: &mut [Option<Nearest<T>>], search: &Search<'_, T>, scratch: &mut Scratch<T>) -> usize {
        let (shape, mut measured) = (scratch.scores.shape(), 0);
        let samples = scratch.samples.values().chunks_exact(scratch.samples.shape().stride());
        let rows = scratch.scores.values_mut().chunks_exact_mut(shape.stride()).zip(samples);
        for (nearest, (scores, sample)) in nearest.iter_mut().zip(rows) {
            let (scores, sample) = (&mut scores[..shape.columns()], &sample[..scratch.samples.shape().columns().next_multiple_of(V::LEN)]);
            let size = squared_distance::<V>(isa, sample, &search.centre);
            *nearest = None;
            if let Some((unit, squared)) = closest::<V>(isa, search, scores, sample, size, &mut measured) {
                scores[unit] = T::INFINITY;
                let second = if search.runner_up { closest::<V>(isa, search, scores, sample, size, &mut measured) } else { None };
                *nearest = Some(Nearest { unit: unit as u32, squared, runner_up: second.map(|(unit, _)| unit as u32) });
            }
        }
        measured
    }
}

/// Measures the unit with the least score, and then each one whose score lets it be as near.
#[inline(always)]
fn closest<V: Lanes>(
    isa: V::Isa,
    search: &Search<'_, V::Real>,
    scores: &[V::Real],
    sample: &[V::Real],
    size: V::Real,
    measured: &mut usize,
) -> Option<(usize, V::Real)> {
    let (mut lows, mut here) = (Lows::<V>::new(isa), V::indices(isa));
    for scores in scores.chunks_exact(V::LEN) {
        lows.admit(V::load(isa, scores), here);
        here = here + V::of(isa, V::LEN as f64);
    }
    let is_least = lows.least.equal(V::splat(isa, lows.least.smallest()));
    let first = lows.unit.keep(is_least).largest().widen() as u32 as usize;
    let mut best = (first, measure::<V>(isa, search, sample, first));
    *measured += 1;
    let mut limit = limit::<V>(search, V::splat(isa, size), V::splat(isa, best.1));
    let within = V::bits(lows.least.less(limit));
    // A sample with gaps, or one too large to square, has no finite score or limit.
    if within == 0 || !(size + best.1).is_finite() {
        return None;
    }
    if !within.is_power_of_two() || V::bits(lows.second.less(limit)) != 0 {
        for (index, scores) in scores.chunks_exact(V::LEN).enumerate() {
            let mut candidates = V::bits(V::load(isa, scores).less(limit));
            while candidates != 0 {
                let unit = index * V::LEN + candidates.trailing_zeros() as usize;
                let squared = if unit == first {
                    V::Real::INFINITY
                } else {
                    measure::<V>(isa, search, sample, unit)
                };
                *measured += 1;
                if (squared, unit) < (best.1, best.0) {
                    best = (unit, squared);
                    limit = self::limit::<V>(search, V::splat(isa, size), V::splat(isa, squared));
                }
                candidates &= candidates - 1;
            }
        }
    }
    Some(best)
}

/// A unit that is within this `squared` distance of a sample scores less. `size` is the centred sample's square.
#[inline(always)]
pub(super) fn limit<V: Lanes>(search: &Search<'_, V::Real>, size: V, squared: V) -> V {
    let isa = size.isa();
    let margin =
        V::splat(isa, search.rounding).mul_add(size + squared, V::splat(isa, Real::MIN_POSITIVE));
    V::of(isa, 0.5).mul_add(squared - size, margin)
}

/// Each lane's least score so far, its unit, and its second least.
#[derive(Clone, Copy)]
pub(super) struct Lows<V> {
    pub least: V,
    pub unit: V,
    pub second: V,
}

impl<V: Lanes> Lows<V> {
    #[inline(always)]
    pub fn new(isa: V::Isa) -> Self {
        let none = V::splat(isa, Real::INFINITY);
        Self { least: none, unit: V::zero(isa), second: none }
    }

    #[inline(always)]
    pub fn admit(&mut self, scores: V, units: V) {
        self.unit = V::select(scores.less(self.least), units, self.unit);
        self.second = self.second.at_most(scores.at_least(self.least));
        self.least = self.least.at_most(scores);
    }
}

/// The squared distance from a sample, in whole vectors, to a unit.
#[inline(always)]
pub(super) fn measure<V: Lanes>(
    isa: V::Isa,
    search: &Search<'_, V::Real>,
    sample: &[V::Real],
    unit: usize,
) -> V::Real {
    squared_distance::<V>(
        isa,
        sample,
        &search.codebook.values()[unit * search.codebook.shape().stride()..],
    )
}

/// For slices of whole vectors.
#[inline(always)]
fn squared_distance<V: Lanes>(isa: V::Isa, a: &[V::Real], b: &[V::Real]) -> V::Real {
    let mut sums = [V::zero(isa); 2];
    for (a, b) in a.chunks_exact(V::LEN).zip(b.chunks_exact(V::LEN)) {
        let difference = V::load(isa, a) - V::load(isa, b);
        // Two sums take turns, to hide the latency of each.
        sums = [sums[1], difference.mul_add(difference, sums[0])];
    }
    (sums[0] + sums[1]).sum()
}
