//! Products with a single sample, for kernels that take it through a whole network at once.
//!
//! At this size a call costs as much as the arithmetic, so these are inlined into their caller.
//! They are the kernels that [`product`](crate::product) itself uses for such shapes. Every slice
//! that is written, or read in vectors, must be padded to whole ones.

use super::{Start, broadcast::row_tile, by_dots, by_rows, dot, strip::Strip};
use crate::{Order, View, ViewMut, simd::Lanes};

/// `dest ← start + x·matrix`.
#[inline(always)]
pub fn times<V: Lanes>(
    isa: V::Isa,
    dest: &mut [V::Real],
    start: Start<'_, V::Real>,
    x: &[V::Real],
    matrix: View<'_, V::Real>,
) {
    let shape = matrix.shape();
    let a = View::new(x, crate::Shape::dense(1, shape.rows()));
    let whole = &mut Strip {
        dest,
        dest_stride: 0,
        start,
        a,
        b: matrix.values(),
        b_stride: shape.stride(),
        columns: shape.columns(),
    };
    // The loops for a wider product would slow the narrow ones down, and it repays a call.
    match shape.order() {
        Order::RowMajor if whole.columns <= 4 * V::LEN => row_strip::<V>(isa, whole),
        Order::RowMajor => by_rows(&mut whole.reborrow()),
        Order::ColumnMajor if whole.columns <= V::LEN.min(4) => dot::few::<V>(isa, whole),
        Order::ColumnMajor => by_dots(&mut whole.reborrow()),
    }
}

/// `dest ← start + columnᵀ·row`, where the start is no bias.
#[inline(always)]
pub fn outer_product<V: Lanes>(
    isa: V::Isa,
    mut dest: ViewMut<'_, V::Real>,
    start: Start<'_, V::Real>,
    column: &[V::Real],
    row: &[V::Real],
) {
    let shape = dest.shape();
    let (a, b) = if shape.order() == Order::RowMajor { (column, row) } else { (row, column) };
    let a = View::new(a, crate::Shape::dense(shape.lines(), 1));
    let whole = &mut Strip {
        dest: dest.values(),
        dest_stride: shape.stride(),
        start,
        a,
        b,
        b_stride: 0,
        columns: shape.line_len(),
    };
    if whole.columns <= 4 * V::LEN {
        outer_strip::<V>(isa, whole)
    } else {
        by_rows(&mut whole.reborrow())
    }
}

/// A product of one row. Wide strips read the matrix in the order of its memory.
#[inline(always)]
pub(super) fn across<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>) {
    let (mut column, depth) = (0, whole.a.shape().columns());
    while whole.columns - column >= 8 * V::LEN {
        row_tile::<V, 8>(isa, &mut whole.block(0..1, column, 8 * V::LEN, 0..depth), 0);
        column += 8 * V::LEN;
    }
    while column < whole.columns {
        row_strip::<V>(isa, &mut whole.block(0..1, column, 4 * V::LEN, 0..depth));
        column += 4 * V::LEN;
    }
}

#[inline(always)]
fn row_strip<V: Lanes>(isa: V::Isa, strip: &mut Strip<'_, V::Real>) {
    match strip.columns.div_ceil(V::LEN) {
        1 => row_tile::<V, 1>(isa, strip, 0),
        2 => row_tile::<V, 2>(isa, strip, 0),
        3 => row_tile::<V, 3>(isa, strip, 0),
        _ => row_tile::<V, 4>(isa, strip, 0),
    }
}

/// A product of one term.
#[inline(always)]
pub(super) fn outer<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>) {
    for column in (0..whole.columns).step_by(4 * V::LEN) {
        outer_strip::<V>(
            isa,
            &mut whole.block(0..whole.a.shape().rows(), column, 4 * V::LEN, 0..1),
        );
    }
}

#[inline(always)]
fn outer_strip<V: Lanes>(isa: V::Isa, strip: &mut Strip<'_, V::Real>) {
    match strip.columns.div_ceil(V::LEN) {
        1 => outer_tile::<V, 1>(isa, strip),
        2 => outer_tile::<V, 2>(isa, strip),
        3 => outer_tile::<V, 3>(isa, strip),
        _ => outer_tile::<V, 4>(isa, strip),
    }
}

#[inline(always)]
fn outer_tile<V: Lanes, const W: usize>(isa: V::Isa, strip: &mut Strip<'_, V::Real>) {
    let (mut b, mut first) = ([V::zero(isa); W], [V::zero(isa); W]);
    for index in 0..W {
        b[index] = V::load_some(isa, &strip.b[index * V::LEN..]);
        first[index] = strip.start.vector(isa, index * V::LEN).unwrap_or(first[index]);
    }
    let (tail, keeps) =
        (V::first(isa, strip.columns - (W - 1) * V::LEN), matches!(strip.start, Start::Keep));
    let (a, down) = (strip.a.values(), strip.a.shape().steps().0);
    for row in 0..strip.a.shape().rows() {
        let (factor, line) = (
            V::splat(isa, a[row * down]),
            &mut strip.dest[row * strip.dest_stride..][..W * V::LEN],
        );
        for (index, to) in line.chunks_exact_mut(V::LEN).enumerate() {
            let sum = factor.mul_add(b[index], if keeps { V::load(isa, to) } else { first[index] });
            if index + 1 == W { sum.keep(tail) } else { sum }.store(to);
        }
    }
}
