//! Kernels on slices.

use crate::{
    Order, View, ViewMut, kernel,
    simd::{Lanes, sweep},
};

kernel! {
    /// `values ← keep·values + add·other`. Panics if `other` is shorter.
    pub fn blend<T, V>(isa, values: &mut [T], keep: T, other: &[T], add: T) {
        let (keep, add) = (V::splat(isa, keep), V::splat(isa, add));
        sweep::<V, 1, 1>(isa, [values], [other], #[inline(always)] |[y], [x]| [x.mul_add(add, y * keep)]);
    }

    /// `dest ← a + b`. Panics if either is shorter.
    pub fn add<T, V>(isa, dest: &mut [T], a: &[T], b: &[T]) {
        sweep::<V, 1, 2>(isa, [dest], [a, b], #[inline(always)] |_, [a, b]| [a + b]);
    }

    /// `values ← factor·values`.
    pub fn scale<T, V>(isa, values: &mut [T], factor: T) {
        let factor = V::splat(isa, factor);
        sweep::<V, 1, 0>(isa, [values], [], #[inline(always)] |[y], []| [y * factor]);
    }

    /// `sums ← sums + values`, as far as both go. The compiler vectorises it for each instruction set.
    #[doc(hidden)]
    pub fn add_widened<T, V>(_isa, sums: &mut [f64], values: &[T]) {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum += value.widen();
        }
    }

    /// Fills each line with its value, and its padding with zeros.
    pub(crate) fn fill_lines<T, V>(isa, dest: &mut ViewMut<'_, T>, values: &[T]) {
        let shape = dest.shape();
        for place in (0..shape.line_len()).step_by(V::LEN) {
            let inside = V::first(isa, shape.line_len() - place);
            for (line, &value) in values[..shape.lines()].iter().enumerate() {
                V::splat(isa, value).keep(inside).store(&mut dest.values()[line * shape.stride() + place..]);
            }
        }
    }

    /// Σ aᵢ·bᵢ. Panics if `b` is shorter.
    pub fn dot<T, V>(isa, a: &[T], b: &[T]) -> T {
        total::<V>(isa, a, b, #[inline(always)] |a, b, sum| a.mul_add(b, sum))
    }

    /// Σ (aᵢ − bᵢ)², leaving out the places where `a` is NaN. Panics if `b` is shorter.
    pub fn squared_distance<T, V>(isa, a: &[T], b: &[T]) -> T {
        total::<V>(isa, a, b, #[inline(always)] |a, b, sum| {
            let difference = (a - b).keep(a.equal(a));
            difference.mul_add(difference, sum)
        })
    }

    /// Whether no value is NaN or infinite.
    pub fn all_finite<T, V>(isa, values: &[T]) -> bool {
        let zero = V::zero(isa);
        total::<V>(isa, values, values, #[inline(always)] |x, _, sum| x.mul_add(zero, sum)) == T::ZERO
    }

    /// Copies the given rows of the row-major `source` to `dest`. Panics if the shapes disagree.
    #[doc(hidden)]
    pub fn gather<T, V>(isa, dest: &mut ViewMut<'_, T>, source: &View<'_, T>, rows: &[u32]) {
        let (shape, columns) = (dest.shape(), source.shape().columns());
        assert!(source.shape().order() == Order::RowMajor);
        assert!((shape.rows(), shape.columns()) == (rows.len(), columns));
        let (values, stride) = (source.values(), source.shape().stride());
        let (dest, to_stride) = (dest.values(), shape.stride());
        if shape.order() == Order::ColumnMajor {
            for column in 0..columns {
                let values = &values[column..];
                for (value, &row) in dest[column * to_stride..][..rows.len()].iter_mut().zip(rows) {
                    *value = values[row as usize * stride];
                }
            }
            return;
        }
        let last = columns.saturating_sub(1) / V::LEN * V::LEN;
        let tail = V::first(isa, columns - last);
        for (line, &row) in rows.iter().enumerate() {
            let (to, from) = (&mut dest[line * to_stride..][..last + V::LEN], &values[row as usize * stride..]);
            for at in (0..last / V::LEN).map(|index| index * V::LEN) {
                V::load(isa, &from[at..]).store(&mut to[at..]);
            }
            V::load_some(isa, &from[last..]).keep(tail).store(&mut to[last..]);
        }
    }
}

/// Folds pairs of vectors into several running sums, to hide the latency of each.
#[inline(always)]
fn total<V: Lanes>(
    isa: V::Isa,
    a: &[V::Real],
    b: &[V::Real],
    add: impl Fn(V, V, V) -> V,
) -> V::Real {
    let mut sums = [V::zero(isa); 4];
    let (a, b) = (a.chunks_exact(4 * V::LEN), b[..a.len()].chunks_exact(4 * V::LEN));
    for (a, b) in a.remainder().chunks(V::LEN).zip(b.remainder().chunks(V::LEN)) {
        sums[0] = add(V::load_some(isa, a), V::load_some(isa, b), sums[0]);
    }
    for (a, b) in a.zip(b) {
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum =
                add(V::load(isa, &a[index * V::LEN..]), V::load(isa, &b[index * V::LEN..]), *sum);
        }
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).sum()
}

/// The index of the largest value, the first of equals; 0 if there are none.
pub fn argmax<T: PartialOrd>(values: impl IntoIterator<Item = T>) -> usize {
    let larger = |best: (usize, T), next: (usize, T)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().reduce(larger).map_or(0, |(index, _)| index)
}
