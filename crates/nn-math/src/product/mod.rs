//! The matrix product that every network and rule is built on.
//!
//! The layout of the operands picks the kernel:
//!
//! | Kernel | When | How |
//! |---|---|---|
//! | `broadcast` | rows of B are lines | a tile of sums stays in registers; each element of A multiplies a row of B |
//! | `dot` | columns of B are lines, and A or B is thin | each sum is a dot product of two lines |
//! | `packed` | otherwise | a panel of B is copied into rows, for `broadcast` |

mod broadcast;
mod dot;
mod packed;

use crate::{Order, Real, View, ViewMut, kernel, simd::Lanes};

/// What a product is added to.
#[derive(Debug, Clone, Copy)]
pub enum Start<'a, T> {
    /// Nothing: the destination is overwritten.
    Zero,
    /// This row, for every row of the destination: a bias.
    Row(&'a [T]),
    /// What the destination holds.
    Keep,
}

/// `dest ← start + a·b`. The padding of `dest` is zeroed where it is touched, and the padding of
/// `a` and `b` has no effect. Panics if the shapes disagree.
#[inline]
pub fn product<T: Real>(
    mut dest: ViewMut<'_, T>,
    mut start: Start<'_, T>,
    a: View<'_, T>,
    b: View<'_, T>,
) {
    let (rows, columns) = (dest.shape().rows(), dest.shape().columns());
    assert!(
        (a.shape().rows(), a.shape().columns(), b.shape().columns())
            == (rows, b.shape().rows(), columns),
        "the shapes of a product disagree"
    );
    if dest.shape().order() == Order::RowMajor {
        return row_major(&mut dest, &start, &a, &b);
    }
    if let Start::Row(bias) = start {
        bias[..columns]
            .iter()
            .enumerate()
            .for_each(|(column, &value)| dest.line(column).fill(value));
        start = Start::Keep;
    }
    row_major(&mut dest.transpose(), &start, &b.transpose(), &a.transpose());
}

#[inline(always)]
fn row_major<T: Real>(
    dest: &mut ViewMut<'_, T>,
    start: &Start<'_, T>,
    a: &View<'_, T>,
    b: &View<'_, T>,
) {
    let (rows, columns, depth) =
        (dest.shape().lines(), dest.shape().line_len(), a.shape().columns());
    if rows == 0 || columns == 0 {
        return;
    }
    if depth == 0 {
        return without_terms(dest, start);
    }
    if b.shape().order() == Order::RowMajor {
        if !has_whole_vectors(b) {
            by_packing(dest, start, a, b);
        } else if depth == 1 {
            by_outer_product(dest, start, a, b);
        } else if rows == 1 {
            by_single_row(dest, start, a, b);
        } else {
            by_broadcasts(dest, start, a, b);
        }
    } else if a.shape().order() == Order::RowMajor && (rows < 8 || columns <= 4) {
        by_dots(dest, start, a, b);
    } else {
        by_packing(dest, start, a, b);
    }
}

/// Whether the last row, too, can be read in whole vectors.
#[inline(always)]
fn has_whole_vectors<T: Real>(b: &View<'_, T>) -> bool {
    let padded = crate::Shape::padded::<T>(1, b.shape().line_len(), Order::RowMajor);
    (b.shape().lines() - 1) * b.shape().stride() + padded.stride() <= b.values().len()
}

#[cold]
fn without_terms<T: Real>(dest: &mut ViewMut<'_, T>, start: &Start<'_, T>) {
    match start {
        Start::Zero => dest.values().fill(T::ZERO),
        Start::Row(bias) => dest.fill_with(|_, column| bias[column]),
        Start::Keep => {}
    }
}

impl<T: Real> Start<'_, T> {
    /// The vector that sums from `column` on begin with, unless they begin with the destination.
    #[inline(always)]
    fn vector<V: Lanes<Real = T>>(&self, isa: V::Isa, column: usize) -> Option<V> {
        match self {
            Start::Zero => Some(V::zero(isa)),
            Start::Row(bias) => Some(V::load_some(isa, &bias[column..])),
            Start::Keep => None,
        }
    }
}

kernel! {
    fn by_broadcasts<T, V>(isa, dest: &mut ViewMut<'_, T>, start: &Start<'_, T>, a: &View<'_, T>, b: &View<'_, T>) {
        broadcast::blocked::<V>(isa, dest, start, a, b);
    }

    fn by_single_row<T, V>(isa, dest: &mut ViewMut<'_, T>, start: &Start<'_, T>, a: &View<'_, T>, b: &View<'_, T>) {
        broadcast::single_row::<V>(isa, dest, start, a, b);
    }

    fn by_outer_product<T, V>(isa, dest: &mut ViewMut<'_, T>, start: &Start<'_, T>, a: &View<'_, T>, b: &View<'_, T>) {
        broadcast::outer::<V>(isa, dest, start, a, b);
    }

    fn by_dots<T, V>(isa, dest: &mut ViewMut<'_, T>, start: &Start<'_, T>, a: &View<'_, T>, b: &View<'_, T>) {
        dot::multiply::<V>(isa, dest, start, a, b);
    }

    fn by_packing<T, V>(isa, dest: &mut ViewMut<'_, T>, start: &Start<'_, T>, a: &View<'_, T>, b: &View<'_, T>) {
        packed::multiply::<V>(isa, dest, start, a, b);
    }
}
