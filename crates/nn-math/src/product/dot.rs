//! Products of lines with lines: dest[i, j] = a[i] · b[j], a vector of results at a time.

use super::strip::Strip;
use crate::simd::Lanes;

#[inline(always)]
pub(super) fn multiply<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>) {
    // Short lines, the usual ones, get loops that the compiler unrolls.
    match whole.a.shape().columns().div_ceil(V::LEN) {
        1 => with_depth::<V>(isa, whole, 1),
        2 => with_depth::<V>(isa, whole, 2),
        vectors => with_depth::<V>(isa, whole, vectors),
    }
}

#[inline(always)]
fn with_depth<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>, vectors: usize) {
    // A vector of results takes up to four groups.
    let (group, mut column) = (V::LEN.min(4), 0);
    let stride = whole.b_stride;
    while column < whole.columns {
        let is_short_and_whole =
            vectors <= 2 && vectors * V::LEN <= stride && column + V::LEN <= whole.columns;
        let lines =
            whole.b.get(column * stride..(column + V::LEN) * stride).filter(|_| is_short_and_whole);
        for row in 0..whole.a.shape().rows() {
            if let Some(lines) = lines {
                store(whole, row, column, short_dots::<V>(isa, whole, row, lines, vectors));
                continue;
            }
            let mut partial = [V::zero(isa); 4];
            for (index, partial) in partial[..V::LEN / group].iter_mut().enumerate() {
                if column + index * group < whole.columns {
                    *partial = dots::<V>(isa, whole, row, column + index * group, vectors);
                }
            }
            store(whole, row, column, merge(partial, V::LEN / group));
        }
        column += V::LEN;
    }
}

/// A vector of results from padded `lines` of one or two vectors, which need no care at the edges.
#[inline(always)]
fn short_dots<V: Lanes>(
    isa: V::Isa,
    whole: &Strip<'_, V::Real>,
    row: usize,
    mut lines: &[V::Real],
    vectors: usize,
) -> V {
    let (group, last) = (V::LEN.min(4), (vectors - 1) * V::LEN);
    let (a, tail) = (
        &whole.a.values()[row * whole.a.shape().stride()..],
        V::first(isa, whole.a.shape().columns() - last),
    );
    let (a_first, a_last) = (V::load_some(isa, a), V::load_some(isa, &a[last..]));
    let mut sums = [[V::zero(isa); 4]; 4];
    for sum in &mut sums.as_flattened_mut()[..V::LEN] {
        let line;
        (line, lines) = lines.split_at(whole.b_stride);
        *sum = (a_last * V::load(isa, &line[last..])).keep(tail);
        if vectors == 2 {
            *sum = a_first.mul_add(V::load(isa, line), *sum);
        }
    }
    let [a, b, c, d] = sums;
    merge([merge(a, group), merge(b, group), merge(c, group), merge(d, group)], V::LEN / group)
}

/// One row, and no more columns than a group.
#[inline(always)]
pub(super) fn few<V: Lanes>(isa: V::Isa, whole: &mut Strip<'_, V::Real>) {
    let partial = dots::<V>(isa, whole, 0, 0, whole.a.shape().columns().div_ceil(V::LEN));
    store(whole, 0, 0, merge([partial; 4], V::LEN / V::LEN.min(4)));
}

/// A group of up to four dot products that share each load of A, merged into one vector.
#[inline(always)]
fn dots<V: Lanes>(
    isa: V::Isa,
    whole: &Strip<'_, V::Real>,
    row: usize,
    column: usize,
    vectors: usize,
) -> V {
    let (group, last) = (V::LEN.min(4), (vectors - 1) * V::LEN);
    let tail = V::first(isa, whole.a.shape().columns() - last);
    let (a, a_last) = split::<V>(isa, &whole.a.values()[row * whole.a.shape().stride()..], last);
    let (mut lines, mut sums) = ([a; 4], [V::zero(isa); 4]);
    for at in 0..group {
        // The last line stands in for those beyond it.
        let (line, line_last) = split::<V>(
            isa,
            &whole.b[(column + at).min(whole.columns - 1) * whole.b_stride..],
            last,
        );
        (lines[at], sums[at]) = (line, (a_last * line_last).keep(tail));
    }
    for place in (0..vectors - 1).map(|vector| vector * V::LEN) {
        let a = V::load(isa, &a[place..]);
        for at in 0..group {
            sums[at] = a.mul_add(V::load(isa, &lines[at][place..]), sums[at]);
        }
    }
    merge(sums, group)
}

#[inline(always)]
fn store<V: Lanes>(whole: &mut Strip<'_, V::Real>, row: usize, column: usize, sums: V) {
    let (isa, to) = (sums.isa(), &mut whole.dest[row * whole.dest_stride + column..]);
    let first = whole.start.vector(isa, column).unwrap_or(V::load(isa, to));
    (first + sums).keep(V::first(isa, whole.columns - column)).store(to);
}

/// A line's whole vectors before `last`, and the vector there.
#[inline(always)]
fn split<V: Lanes>(isa: V::Isa, line: &[V::Real], last: usize) -> (&[V::Real], V) {
    let (head, end) = line.split_at(last);
    (head, V::load_some(isa, end))
}

/// Lays the first `count` vectors (1, 2 or 4) end to end, and adds neighbours until one is left.
#[inline(always)]
fn merge<V: Lanes>([a, b, c, d]: [V; 4], count: usize) -> V {
    match count {
        1 => a,
        2 => add_neighbours(a, b),
        _ => add_neighbours(add_neighbours(a, b), add_neighbours(c, d)),
    }
}

#[inline(always)]
fn add_neighbours<V: Lanes>(first: V, second: V) -> V {
    let (even, odd) = first.unzip(second);
    even + odd
}
