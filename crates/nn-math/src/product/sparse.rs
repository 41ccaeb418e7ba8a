//! Products whose left operand is mostly zeros, as pixels, one-hot inputs and rectified outputs are.
//!
//! The other terms are added in the order that `broadcast` has, so the choice changes no result.

use super::{
    Start,
    strip::{Strip, add_multiple, load},
};
use crate::{
    Order, Real, View, kernel,
    simd::{Lanes, MAX_LANES},
};

/// The terms that one mask covers. So many rows of B stay in the first-level cache.
const DEPTH: usize = u64::BITS as usize;
/// The rows whose masks are held at once.
const HEIGHT: usize = 128;
/// The most vectors of sums, which just hide the latency of an addition.
const WIDTH: usize = 8;

/// Whether, to judge by a few lines of A, skipping its zeros is faster.
#[inline(always)]
pub(super) fn pays<V: Lanes>(isa: V::Isa, whole: &Strip<'_, V::Real>) -> bool {
    const LINES: usize = 4;
    let (shape, vectors) = (whole.a.shape(), whole.columns.div_ceil(V::LEN));
    if V::LEN == 1 || shape.lines() * shape.line_len() * vectors < 4096 || shape.line_len() < V::LEN
    {
        return false;
    }
    let mut terms = V::zero(isa);
    for line in 0..LINES {
        for values in whole.a.line(line * shape.lines() / LINES).chunks_exact(V::LEN) {
            terms = terms + nonzero(V::load(isa, values));
        }
    }
    let share = terms.sum().widen() / (LINES * (shape.line_len() / V::LEN * V::LEN)) as f64;
    // In the time of a vector's multiplication: a term costs as much however narrow its strip is.
    let depth = shape.columns().min(DEPTH) as f64;
    (13.0 * share * depth + 60.0) * (vectors.div_ceil(WIDTH) as f64) < depth * vectors as f64
}

/// 1 where a value is not zero.
#[inline(always)]
fn nonzero<V: Lanes>(values: V) -> V {
    let zero = V::zero(values.isa());
    V::select(values.equal(zero), zero, V::of(values.isa(), 1.0))
}

kernel! {
    /// Computes the first `rows` rows.
    pub(super) fn multiply<T, V>(isa, whole: &mut Strip<'_, T>, rows: usize) {
        let (depth, vectors) = (whole.a.shape().columns(), whole.columns.div_ceil(V::LEN));
        let width = vectors.div_ceil(vectors.div_ceil(WIDTH)) * V::LEN;
        let mut masks = [0; HEIGHT];
        for row in (0..rows).step_by(HEIGHT).take_while(|_| V::LEN > 1) {
            let rows = row..rows.min(row + HEIGHT);
            for deep in (0..depth).step_by(DEPTH) {
                let (terms, masks) = (deep..depth.min(deep + DEPTH), &mut masks[..rows.len()]);
                mark::<V>(isa, masks, whole.a.rows(rows.clone()).columns(terms.clone()));
                for column in (0..whole.columns).step_by(width) {
                    let strip = &mut whole.block(rows.clone(), column, width, terms.clone());
                    match strip.columns.div_ceil(V::LEN) {
                        1 => add_terms::<V, 1>(isa, strip, masks),
                        2 => add_terms::<V, 2>(isa, strip, masks),
                        3 => add_terms::<V, 3>(isa, strip, masks),
                        4 => add_terms::<V, 4>(isa, strip, masks),
                        5 => add_terms::<V, 5>(isa, strip, masks),
                        6 => add_terms::<V, 6>(isa, strip, masks),
                        7 => add_terms::<V, 7>(isa, strip, masks),
                        _ => add_terms::<V, WIDTH>(isa, strip, masks),
                    }
                }
            }
        }
    }
}

/// Sets a bit for each element of a row that is not zero.
#[inline(always)]
fn mark<V: Lanes>(isa: V::Isa, masks: &mut [u64], a: View<'_, V::Real>) {
    let (depth, stride) = (a.shape().columns(), a.shape().stride());
    if a.shape().order() == Order::RowMajor {
        for (row, mask) in masks.iter_mut().enumerate() {
            let (line, mut zeros) = (&a.values()[row * stride..], 0);
            for at in (0..depth).step_by(V::LEN) {
                zeros |= V::bits(V::load_some(isa, &line[at..]).equal(V::zero(isa))) << at;
            }
            *mask = !zeros & (u64::MAX >> (DEPTH - depth));
        }
        return;
    }
    // Each lane is a row, and counts up as many bits as a float holds exactly.
    const BITS: usize = 16;
    masks.fill(0);
    for (row, masks) in (0..).step_by(V::LEN).zip(masks.chunks_mut(V::LEN)) {
        for first in (0..depth).step_by(BITS) {
            let (mut bits, mut lanes) = (V::zero(isa), [V::Real::ZERO; MAX_LANES]);
            for term in (first..depth.min(first + BITS)).rev() {
                bits = bits + bits + nonzero(V::load_some(isa, &a.values()[term * stride + row..]));
            }
            bits.store(&mut lanes);
            for (mask, bits) in masks.iter_mut().zip(lanes) {
                *mask |= u64::from(bits.widen() as u16) << first;
            }
        }
    }
}

#[inline(always)]
fn add_terms<V: Lanes, const W: usize>(isa: V::Isa, strip: &mut Strip<'_, V::Real>, masks: &[u64]) {
    let (down, across) = strip.a.shape().steps();
    for (row, &(mut mask)) in masks.iter().enumerate() {
        if mask == 0 && matches!(strip.start, Start::Keep) {
            continue;
        }
        let (mut sums, a) = (strip.first_sums::<V, W>(isa, row), &strip.a.values()[row * down..]);
        while mask != 0 {
            let k = mask.trailing_zeros() as usize;
            add_multiple(
                &mut sums,
                V::splat(isa, a[k * across]),
                &load(isa, &strip.b[k * strip.b_stride..]),
            );
            mask &= mask - 1;
        }
        strip.store(isa, row, sums);
    }
}
