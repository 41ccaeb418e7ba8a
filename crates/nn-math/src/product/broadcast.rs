//! Products whose right operand is read in rows: sums[i] += a[i, k] · b[k], a tile at a time.

use super::{
    Start, sparse,
    strip::{Strip, add_multiple, load},
};
use crate::{Order, View, kernel, simd::Lanes};

/// How many rows of B a panel has, so that it stays in the first-level cache.
pub(super) const DEPTH: usize = 128;
/// How many rows of A meet each panel in turn, so that they stay in the second-level cache.
const HEIGHT: usize = 384;

/// The most vectors across a tile.
#[inline(always)]
pub(super) fn widest<V: Lanes>() -> usize {
    if V::REGISTERS >= 32 { 4 } else { 2 }
}

#[inline(always)]
pub(super) fn multiply<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>) {
    let (rows, depth, width) =
        (whole.a.shape().rows(), whole.a.shape().columns(), widest::<V>() * V::LEN);
    let deepest =
        DEPTH * 256 / (size_of::<V>() * widest::<V>().min(whole.columns.div_ceil(V::LEN))).max(64);
    let piece = if depth <= 2 * DEPTH { depth } else { depth.div_ceil(depth.div_ceil(deepest)) };
    let (mut row, mut deep, mut column) = (0, 0, 0);
    if sparse::pays::<V>(isa, whole) {
        // A last single row has its own order, below.
        row = rows - usize::from(rows % 4 == 1);
        sparse::multiply(&mut whole.reborrow(), row);
    }
    while row < rows {
        let strip = &mut whole.block(
            row..rows.min(row + HEIGHT),
            column,
            width,
            deep..depth.min(deep + piece),
        );
        match strip.columns.div_ceil(V::LEN) {
            1 => tiles::<V, 8, 1>(isa, strip),
            2 if V::REGISTERS >= 32 => tiles::<V, 8, 2>(isa, strip),
            _ => full_tiles(strip),
        }
        // Columns fastest, then the depth, then the rows.
        column += width;
        if column >= whole.columns {
            (column, deep) = (0, deep + piece);
            if deep >= depth {
                (deep, row) = (0, row + HEIGHT);
            }
        }
    }
}

kernel! {
    /// These tiles leave registers only for one row of B and one element of A, so they are compiled
    /// apart from the loops around them.
    fn full_tiles<T, V>(isa, strip: &mut Strip<'_, T>) {
        match strip.columns.div_ceil(V::LEN) {
            _ if V::REGISTERS < 32 => tiles::<V, 6, 2>(isa, strip),
            3 => tiles::<V, 8, 3>(isa, strip),
            _ => tiles::<V, 6, 4>(isa, strip),
        }
    }
}

/// Covers a strip of `W` vectors with tiles of `H` rows, then lower ones.
#[inline(always)]
fn tiles<V: Lanes, const H: usize, const W: usize>(isa: V::Isa, strip: &mut Strip<'_, V::Real>) {
    let rows = strip.a.shape().rows();
    let mut row = 0;
    // Only a last single row is summed in another order, so threads may cut at any multiple of 4.
    let tall = if H == 6 { rows - rows % 12 } else { rows - rows % H };
    while row < tall {
        tile::<V, H, W>(isa, strip, row);
        row += H;
    }
    while rows - row >= 4 {
        tile::<V, 4, W>(isa, strip, row);
        row += 4;
    }
    match rows - row {
        0 => {}
        1 => row_tile::<V, W>(isa, strip, row),
        2 => tile::<V, 2, W>(isa, strip, row),
        _ => tile::<V, 3, W>(isa, strip, row),
    }
}

#[inline(always)]
fn tile<V: Lanes, const H: usize, const W: usize>(
    isa: V::Isa,
    strip: &mut Strip<'_, V::Real>,
    row: usize,
) {
    let mut sums = [[V::zero(isa); W]; H];
    if matches!(strip.start, Start::Keep) {
        for (index, sums) in sums.iter_mut().enumerate() {
            *sums = load(isa, &strip.dest[(row + index) * strip.dest_stride..]);
        }
    } else {
        sums = [strip.first_sums(isa, row); H];
    }
    accumulate(isa, &mut sums, strip.a, row, strip.b, strip.b_stride);
    for (index, sums) in sums.iter().enumerate() {
        strip.store(isa, row + index, *sums);
    }
}

/// Adds the product of `H` rows of `a`, from `row` on, and `W` vectors of each row of `b`.
#[inline(always)]
pub fn accumulate<V: Lanes, const H: usize, const W: usize>(
    isa: V::Isa,
    sums: &mut [[V; W]; H],
    a: View<'_, V::Real>,
    row: usize,
    b: &[V::Real],
    b_stride: usize,
) {
    let (depth, a_stride) = (a.shape().columns(), a.shape().stride());
    if a.shape().order() == Order::RowMajor {
        let mut lines = [&a.values()[..depth]; H];
        for (index, line) in lines.iter_mut().enumerate() {
            *line = &a.values()[(row + index) * a_stride..][..depth];
        }
        for k in 0..depth {
            let b = load::<V, W>(isa, &b[k * b_stride..]);
            for (sums, line) in sums.iter_mut().zip(lines) {
                add_multiple(sums, V::splat(isa, line[k]), &b);
            }
        }
    } else {
        let a = &a.values()[row..];
        for k in 0..depth {
            let b = load::<V, W>(isa, &b[k * b_stride..]);
            for (sums, &factor) in sums.iter_mut().zip(&a[k * a_stride..][..H]) {
                add_multiple(sums, V::splat(isa, factor), &b);
            }
        }
    }
}

/// One row has too few sums to hide the latency of an addition, so its depth is dealt out to more.
#[inline(always)]
pub(super) fn row_tile<V: Lanes, const W: usize>(
    isa: V::Isa,
    strip: &mut Strip<'_, V::Real>,
    row: usize,
) {
    let hands = (8 / W).clamp(1, 4);
    let (depth, (down, across)) = (strip.a.shape().columns(), strip.a.shape().steps());
    let (a, b, stride) = (&strip.a.values()[row * down..], strip.b, strip.b_stride);
    let mut sums = [[V::zero(isa); W]; 4];
    sums[0] = strip.first_sums(isa, row);
    let mut k = 0;
    if across == 1 {
        // Walking the slices leaves one check of bounds for a whole round.
        let (mut rest, span) = (b, (hands - 1) * stride + W * V::LEN);
        for factors in a[..depth].chunks_exact(hands) {
            let rows = &rest[..span];
            for (hand, (sums, &factor)) in sums.iter_mut().zip(factors).enumerate() {
                add_multiple(sums, V::splat(isa, factor), &load(isa, &rows[hand * stride..]));
            }
            rest = rest.get(hands * stride..).unwrap_or_default();
        }
        k = depth / hands * hands;
    }
    while k + hands <= depth {
        for (hand, sums) in sums[..hands].iter_mut().enumerate() {
            add_multiple(
                sums,
                V::splat(isa, a[(k + hand) * across]),
                &load(isa, &b[(k + hand) * stride..]),
            );
        }
        k += hands;
    }
    for k in k..depth {
        add_multiple(
            &mut sums[hands - 1],
            V::splat(isa, a[k * across]),
            &load(isa, &b[k * stride..]),
        );
    }
    let [mut total, second, third, fourth] = sums;
    for at in 0..W {
        if hands >= 2 {
            total[at] = total[at] + second[at];
        }
        if hands == 4 {
            total[at] = total[at] + (third[at] + fourth[at]);
        }
    }
    strip.store(isa, row, total);
}
