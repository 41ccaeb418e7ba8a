//! Products whose right operand is read in rows: sums[i] += a[i, k] · b[k], a tile at a time.

use super::Start;
use crate::{Order, View, ViewMut, kernel, simd::Lanes};

/// How many rows of B a panel has, so that it stays in the first-level cache.
pub(super) const DEPTH: usize = 128;
/// How many rows of A meet each panel in turn, so that they stay in the second-level cache.
const HEIGHT: usize = 384;

/// The most vectors across a tile.
#[inline(always)]
pub(super) fn widest<V: Lanes>() -> usize {
    if V::REGISTERS >= 32 { 4 } else { 2 }
}

/// A strip of columns of a product, at most `widest` vectors across.
pub(super) struct Strip<'a, T> {
    /// From the strip's first element on.
    pub dest: &'a mut [T],
    pub dest_stride: usize,
    /// With a bias that begins at the strip's first column.
    pub start: Start<'a, T>,
    pub a: View<'a, T>,
    pub b: &'a [T],
    pub b_stride: usize,
    pub columns: usize,
}

impl<'a, T> Start<'a, T> {
    /// The start for the block of a product that begins at this column and depth.
    #[inline(always)]
    pub(super) fn of_block(&self, column: usize, depth: usize) -> Start<'a, T> {
        match self {
            Start::Zero if depth == 0 => Start::Zero,
            Start::Row(bias) if depth == 0 => Start::Row(&bias[column..]),
            _ => Start::Keep,
        }
    }
}

/// The length of the pieces, all alike and none above `most`, that `len` is cut into.
#[inline(always)]
pub(super) fn even_piece(len: usize, most: usize) -> usize {
    if len <= most { len } else { len.div_ceil(len.div_ceil(most)) }
}

#[inline(always)]
pub(super) fn blocked<V: Lanes>(
    _: V::Isa,
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    let (shape, depth) = (dest.shape(), b.shape().lines());
    let (width, b_stride) = (widest::<V>() * V::LEN, b.shape().stride());
    let panel_bytes = size_of::<V>() * widest::<V>().min(shape.line_len().div_ceil(V::LEN));
    let piece = even_piece(
        depth,
        if depth <= 2 * DEPTH { depth } else { DEPTH * 256 / panel_bytes.max(64) },
    );
    for row in (0..shape.lines()).step_by(HEIGHT) {
        let a = a.rows(row..shape.lines().min(row + HEIGHT));
        let mut deep = 0;
        while deep < depth {
            for column in (0..shape.line_len()).step_by(width) {
                multiply_strip(&mut Strip {
                    dest: &mut dest.values()[row * shape.stride() + column..],
                    dest_stride: shape.stride(),
                    start: start.of_block(column, deep),
                    a: a.columns(deep..depth.min(deep + piece)),
                    b: &b.values()[deep * b_stride + column..],
                    b_stride,
                    columns: width.min(shape.line_len() - column),
                });
            }
            deep += piece;
        }
    }
}

kernel! {
    pub(super) fn multiply_strip<T, V>(isa, strip: &mut Strip<'_, T>) {
        // A tile leaves registers for one row of B and one element of A.
        match strip.columns.div_ceil(V::LEN) {
            1 => tiles::<V, 8, 1>(isa, strip),
            _ if V::REGISTERS < 32 => tiles::<V, 6, 2>(isa, strip),
            2 => tiles::<V, 8, 2>(isa, strip),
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
    // Only the last `rows % 4` rows are summed in another order, wherever threads cut the rows.
    let tall = if H == 6 { rows - rows % 12 } else { rows - rows % H };
    while row < tall {
        tile::<V, H, W>(isa, strip, row);
        row += H;
    }
    while rows - row >= 4 {
        tile::<V, 4, W>(isa, strip, row);
        row += 4;
    }
    while row < rows {
        row_tile::<V, W>(isa, strip, row);
        row += 1;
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
pub(crate) fn accumulate<V: Lanes, const H: usize, const W: usize>(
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
fn row_tile<V: Lanes, const W: usize>(isa: V::Isa, strip: &mut Strip<'_, V::Real>, row: usize) {
    let hands = if W <= 2 { 4 } else { 2 };
    let (depth, (down, across)) = (strip.a.shape().columns(), strip.a.shape().steps());
    let (a, b, stride) = (&strip.a.values()[row * down..], strip.b, strip.b_stride);
    let mut sums = [[V::zero(isa); W]; 4];
    sums[0] = strip.first_sums(isa, row);
    let mut k = 0;
    while k + hands <= depth {
        for (hand, sums) in sums[..hands].iter_mut().enumerate() {
            let k = k + hand;
            add_multiple(sums, V::splat(isa, a[k * across]), &load(isa, &b[k * stride..]));
        }
        k += hands;
    }
    for k in k..depth {
        add_multiple(&mut sums[1], V::splat(isa, a[k * across]), &load(isa, &b[k * stride..]));
    }
    let [mut total, second, third, fourth] = sums;
    for at in 0..W {
        total[at] = total[at] + second[at];
        if hands == 4 {
            total[at] = total[at] + (third[at] + fourth[at]);
        }
    }
    strip.store(isa, row, total);
}

/// A product with one row, without the cost of blocking.
#[inline(always)]
pub(super) fn single_row<V: Lanes>(
    isa: V::Isa,
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    let columns = dest.shape().line_len();
    for column in (0..columns).step_by(4 * V::LEN) {
        let strip = &mut Strip {
            dest: &mut dest.values()[column..],
            dest_stride: 0,
            start: start.of_block(column, 0),
            a: *a,
            b: &b.values()[column..],
            b_stride: b.shape().stride(),
            columns: (4 * V::LEN).min(columns - column),
        };
        match strip.columns.div_ceil(V::LEN) {
            1 => row_tile::<V, 1>(isa, strip, 0),
            2 => row_tile::<V, 2>(isa, strip, 0),
            3 => row_tile::<V, 3>(isa, strip, 0),
            _ => row_tile::<V, 4>(isa, strip, 0),
        }
    }
}

/// A column times a row: the weight change of a single sample.
#[inline(always)]
pub(super) fn outer<V: Lanes>(
    isa: V::Isa,
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    let (shape, down) = (dest.shape(), a.shape().steps().0);
    let last = (shape.line_len() - 1) / V::LEN * V::LEN;
    let tail = V::first(isa, shape.line_len() - last);
    let (head, b_last) = (&b.values()[..last], V::load(isa, &b.values()[last..]));
    let (a, dest) = (a.values(), dest.values());
    for row in 0..shape.lines() {
        let factor = V::splat(isa, a[row * down]);
        let (line, end) = dest[row * shape.stride()..][..last + V::LEN].split_at_mut(last);
        for (index, (to, b)) in
            line.chunks_exact_mut(V::LEN).zip(head.chunks_exact(V::LEN)).enumerate()
        {
            let sum = start.vector(isa, index * V::LEN).unwrap_or(V::load(isa, to));
            factor.mul_add(V::load(isa, b), sum).store(to);
        }
        let sum = start.vector(isa, last).unwrap_or(V::load(isa, end));
        factor.mul_add(b_last, sum).keep(tail).store(end);
    }
}

impl<T: crate::Real> Strip<'_, T> {
    #[inline(always)]
    fn first_sums<V: Lanes<Real = T>, const W: usize>(&self, isa: V::Isa, row: usize) -> [V; W] {
        let mut sums = [V::zero(isa); W];
        match self.start {
            Start::Zero => {}
            Start::Row(bias) => {
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum = V::load_some(isa, &bias[index * V::LEN..]);
                }
            }
            Start::Keep => sums = load(isa, &self.dest[row * self.dest_stride..]),
        }
        sums
    }

    #[inline(always)]
    fn store<V: Lanes<Real = T>, const W: usize>(
        &mut self,
        isa: V::Isa,
        row: usize,
        mut sums: [V; W],
    ) {
        sums[W - 1] = sums[W - 1].keep(V::first(isa, self.columns - (W - 1) * V::LEN));
        let line = &mut self.dest[row * self.dest_stride..][..W * V::LEN];
        for (index, sum) in sums.iter().enumerate() {
            sum.store(&mut line[index * V::LEN..]);
        }
    }
}

#[inline(always)]
fn load<V: Lanes, const W: usize>(isa: V::Isa, values: &[V::Real]) -> [V; W] {
    let values = &values[..W * V::LEN];
    let mut vectors = [V::zero(isa); W];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = V::load(isa, &values[index * V::LEN..]);
    }
    vectors
}

#[inline(always)]
fn add_multiple<V: Lanes, const W: usize>(sums: &mut [V; W], factor: V, vectors: &[V; W]) {
    for (sum, vector) in sums.iter_mut().zip(vectors) {
        *sum = factor.mul_add(*vector, *sum);
    }
}
