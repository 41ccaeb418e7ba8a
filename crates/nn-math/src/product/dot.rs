//! Products of lines with lines: dest[i, j] = a[i] · b[j], a vector of results at a time.

use super::Start;
use crate::{View, ViewMut, simd::Lanes};

#[inline(always)]
pub(super) fn multiply<V: Lanes>(
    isa: V::Isa,
    dest: &mut ViewMut<'_, V::Real>,
    start: &Start<'_, V::Real>,
    a: &View<'_, V::Real>,
    b: &View<'_, V::Real>,
) {
    let shape = dest.shape();
    // Four dot products share each load of A, and a vector of results takes up to four such groups.
    let group = V::LEN.min(4);
    let groups = V::LEN / group;
    for column in (0..shape.line_len()).step_by(V::LEN) {
        let columns = V::LEN.min(shape.line_len() - column);
        let (wanted, first) = (V::first(isa, columns), start.vector::<V>(isa, column));
        for row in 0..shape.lines() {
            let a = &a.values()[row * a.shape().stride()..];
            let mut partial = [V::zero(isa); 4];
            for (index, partial) in partial[..groups].iter_mut().enumerate() {
                if index * group < columns {
                    *partial = merge(four_dots::<V>(isa, a, b, column + index * group), group);
                }
            }
            let to = &mut dest.values()[row * shape.stride() + column..];
            (first.unwrap_or(V::load(isa, to)) + merge(partial, groups)).keep(wanted).store(to);
        }
    }
}

/// The lane-wise products of `a` with the lines of `b` from `line` on, its last one standing in
/// for those that it lacks.
#[inline(always)]
fn four_dots<V: Lanes>(isa: V::Isa, a: &[V::Real], b: &View<'_, V::Real>, line: usize) -> [V; 4] {
    let (depth, group) = (b.shape().line_len(), V::LEN.min(4));
    let whole = depth / V::LEN * V::LEN;
    let mut lines = [a; 4];
    for (index, values) in lines[..group].iter_mut().enumerate() {
        *values = &b.values()[(line + index).min(b.shape().lines() - 1) * b.shape().stride()..];
    }
    let mut sums = [V::zero(isa); 4];
    if whole < depth {
        let tail = V::first(isa, depth - whole);
        let a = V::load_some(isa, &a[whole..]).keep(tail);
        for (sum, line) in sums[..group].iter_mut().zip(lines) {
            *sum = (a * V::load_some(isa, &line[whole..])).keep(tail);
        }
    }
    for line in &mut lines {
        *line = &line[..whole];
    }
    for (index, a) in a[..whole].chunks_exact(V::LEN).enumerate() {
        let a = V::load(isa, a);
        for (sum, line) in sums[..group].iter_mut().zip(lines) {
            *sum = a.mul_add(V::load(isa, &line[index * V::LEN..]), *sum);
        }
    }
    sums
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
