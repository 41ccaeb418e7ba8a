//! Products whose right operand is first copied, a panel at a time, into padded rows.

use super::{
    broadcast::{DEPTH, widest},
    by_broadcasts,
    strip::Strip,
};
use crate::{
    Order, Real,
    simd::{Lanes, MAX_LANES},
};

#[repr(align(64))]
struct Panel<T, const N: usize>([T; N]);

/// The lines of `whole.b` are in this `order`.
#[inline(always)]
pub(super) fn multiply<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>, order: Order) {
    // The panel is on the stack and must be cleared, so a small job takes a small one.
    let (mut tiny, mut small, mut large);
    let panel: &mut [V::Real] = if V::LEN == 1 {
        tiny = [Real::ZERO; 64];
        &mut tiny
    } else if whole.a.shape().columns().next_multiple_of(V::LEN) * widest::<V>() * V::LEN <= 2048 {
        small = Panel([Real::ZERO; 2048]);
        &mut small.0
    } else {
        large = Panel([Real::ZERO; DEPTH * 4 * MAX_LANES]);
        &mut large.0
    };
    let (depth, width) = (whole.a.shape().columns(), widest::<V>() * V::LEN);
    let piece = (panel.len() / width).min(DEPTH * 64 / size_of::<V>().max(32));
    for deep in (0..depth).step_by(piece) {
        let terms = deep..depth.min(deep + piece);
        for column in (0..whole.columns).step_by(width) {
            let columns = width.min(whole.columns - column);
            if order == Order::RowMajor {
                copy::<V>(
                    isa,
                    panel,
                    &whole.b[deep * whole.b_stride + column..],
                    whole.b_stride,
                    terms.len(),
                    columns,
                );
            } else {
                turn::<V>(
                    isa,
                    panel,
                    &whole.b[column * whole.b_stride + deep..],
                    whole.b_stride,
                    terms.len(),
                    columns,
                );
            }
            by_broadcasts(&mut Strip {
                dest: &mut whole.dest[column..],
                dest_stride: whole.dest_stride,
                start: whole.start.of_block(column, deep),
                a: whole.a.columns(terms.clone()),
                b: panel,
                b_stride: width,
                columns,
            });
        }
    }
}

/// Copies rows into the panel. Here and in `turn`, what lands beyond their edges is never used.
#[inline(always)]
fn copy<V: Lanes>(
    isa: V::Isa,
    panel: &mut [V::Real],
    b: &[V::Real],
    stride: usize,
    rows: usize,
    columns: usize,
) {
    for (row, line) in panel.chunks_exact_mut(widest::<V>() * V::LEN).take(rows).enumerate() {
        for place in (0..columns).step_by(V::LEN) {
            V::load_some(isa, &b[row * stride + place..]).store(&mut line[place..]);
        }
    }
}

/// Copies columns into the panel's rows, a square at a time.
#[inline(always)]
fn turn<V: Lanes>(
    isa: V::Isa,
    panel: &mut [V::Real],
    b: &[V::Real],
    stride: usize,
    rows: usize,
    columns: usize,
) {
    let width = widest::<V>() * V::LEN;
    for column in (0..columns).step_by(V::LEN) {
        for row in (0..rows).step_by(V::LEN) {
            let (b, mut square) = (&b[column * stride + row..], [V::zero(isa); MAX_LANES]);
            if b.len() >= (V::LEN - 1) * stride + V::LEN {
                for (index, vector) in square[..V::LEN].iter_mut().enumerate() {
                    *vector = V::load(isa, &b[index * stride..]);
                }
            } else {
                let mut edge = [Real::ZERO; MAX_LANES * MAX_LANES];
                for (index, line) in
                    edge.chunks_exact_mut(V::LEN).take(V::LEN.min(columns - column)).enumerate()
                {
                    V::load_some(isa, &b[index * stride..]).store(line);
                }
                for (index, vector) in square[..V::LEN].iter_mut().enumerate() {
                    *vector = V::load(isa, &edge[index * V::LEN..]);
                }
            }
            // Each round of unzipping moves one bit of the lane's index into the vector's.
            let square = unzipped(unzipped(unzipped(unzipped(square, 2), 4), 8), 16);
            let to = &mut panel[row * width + column..][..(V::LEN - 1) * width + V::LEN];
            for (index, vector) in square[..V::LEN].iter().enumerate() {
                vector.store(&mut to[index * width..]);
            }
        }
    }
}

/// One round of a transposition, which only vectors of at least `lanes` lanes need.
#[inline(always)]
fn unzipped<V: Lanes>(before: [V; MAX_LANES], lanes: usize) -> [V; MAX_LANES] {
    let mut square = before;
    for pair in 0..if V::LEN >= lanes { V::LEN / 2 } else { 0 } {
        (square[pair], square[pair + V::LEN / 2]) = before[2 * pair].unzip(before[2 * pair + 1]);
    }
    square
}
