//! Products whose right operand is first copied, a panel at a time, into padded rows.

use super::{
    Start,
    broadcast::{DEPTH, Strip, multiply_strip, widest},
};
use crate::{
    Order, Real, View, ViewMut,
    simd::{Lanes, MAX_LANES},
};

#[repr(align(64))]
struct Panel<T, const N: usize>([T; N]);

#[inline(always)]
pub(super) fn multiply<V: Lanes>(
    isa: V::Isa,
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    // The panel is on the stack and must be cleared, so a small job takes a small one.
    let row = widest::<V>() * V::LEN;
    if V::LEN == 1 {
        through::<V>(isa, &mut [Real::ZERO; 64], dest, start, a, b);
    } else if b.shape().rows().next_multiple_of(V::LEN) * row <= 2048 {
        through::<V>(isa, &mut Panel([Real::ZERO; 2048]).0, dest, start, a, b);
    } else {
        through::<V>(isa, &mut Panel([Real::ZERO; DEPTH * 4 * MAX_LANES]).0, dest, start, a, b);
    }
}

#[inline(always)]
fn through<V: Lanes>(
    isa: V::Isa,
    panel: &mut [V::Real],
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    let (shape, depth, width) = (dest.shape(), b.shape().rows(), widest::<V>() * V::LEN);
    let piece = (panel.len() / width).min(2 * DEPTH * 64 / size_of::<V>().max(32) / 2);
    for deep in (0..depth).step_by(piece) {
        let terms = deep..depth.min(deep + piece);
        for column in (0..shape.line_len()).step_by(width) {
            let columns = width.min(shape.line_len() - column);
            pack::<V>(isa, panel, width, b.rows(terms.clone()).columns(column..column + columns));
            multiply_strip(&mut Strip {
                dest: &mut dest.values()[column..],
                dest_stride: shape.stride(),
                start: start.of_block(column, deep),
                a: a.columns(terms.clone()),
                b: panel,
                b_stride: width,
                columns,
            });
        }
    }
}

/// Copies `b` into rows of `width`. What lands beyond its edges is never used.
#[inline(always)]
fn pack<V: Lanes>(isa: V::Isa, panel: &mut [V::Real], width: usize, b: View<'_, V::Real>) {
    let (shape, values) = (b.shape(), b.values());
    for place in (0..shape.line_len()).step_by(V::LEN) {
        if shape.order() == Order::RowMajor {
            for line in 0..shape.lines() {
                V::load_some(isa, &values[line * shape.stride() + place..])
                    .store(&mut panel[line * width + place..]);
            }
            continue;
        }
        for line in (0..shape.lines()).step_by(V::LEN) {
            let mut square = [V::zero(isa); MAX_LANES];
            for (index, vector) in square[..V::LEN].iter_mut().enumerate() {
                let line = (line + index).min(shape.lines() - 1);
                *vector = V::load_some(isa, &values[line * shape.stride() + place..]);
            }
            for (index, vector) in transpose(square)[..V::LEN].iter().enumerate() {
                vector.store(&mut panel[(place + index) * width + line..]);
            }
        }
    }
}

/// Transposes the first `LEN` vectors: each round of unzipping moves one bit of the lane's index
/// into the vector's.
#[inline(always)]
fn transpose<V: Lanes>(mut square: [V; MAX_LANES]) -> [V; MAX_LANES] {
    for _ in 0..V::LEN.ilog2() {
        let before = square;
        for pair in 0..V::LEN / 2 {
            (square[pair], square[pair + V::LEN / 2]) =
                before[2 * pair].unzip(before[2 * pair + 1]);
        }
    }
    square
}
