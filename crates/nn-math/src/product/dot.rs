//! Products of lines with lines: dest[i, j] = a[i] · b[j], a vector of results at a time.

use super::broadcast::Strip;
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
    let Strip { ref mut dest, dest_stride, start, a, b, b_stride, columns } = *whole;
    // Four dot products share each load of A, and a vector of results takes up to four such groups.
    let group = V::LEN.min(4);
    let (groups, last) = (V::LEN / group, (vectors - 1) * V::LEN);
    let tail = V::first(isa, a.shape().columns() - last);
    let mut column = 0;
    while column < columns {
        let (wanted, first) = (V::first(isa, columns - column), start.vector::<V>(isa, column));
        for row in 0..a.shape().rows() {
            let (a, a_last) = split::<V>(isa, &a.values()[row * a.shape().stride()..], last);
            let mut partial = [V::zero(isa); 4];
            for (index, partial) in partial[..groups].iter_mut().enumerate() {
                if column + index * group >= columns {
                    break;
                }
                let (mut lines, mut sums) = ([a; 4], [V::zero(isa); 4]);
                for at in 0..group {
                    // The last line stands in for those beyond it.
                    let (line, line_last) = split::<V>(
                        isa,
                        &b[(column + index * group + at).min(columns - 1) * b_stride..],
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
                *partial = merge(sums, group);
            }
            let to = &mut dest[row * dest_stride + column..];
            (first.unwrap_or(V::load(isa, to)) + merge(partial, groups)).keep(wanted).store(to);
        }
        column += V::LEN;
    }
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
