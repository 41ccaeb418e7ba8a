//! The matrix product that every network and rule is built on.
//!
//! The layout of the operands picks the kernel:
//!
//! | Kernel | When | How |
//! |---|---|---|
//! | `broadcast` | rows of B are lines | a tile of sums stays in registers; each element of A multiplies a row of B |
//! | `sparse` | the same, where most of A is zero | only the other terms are added, a row at a time |
//! | `row` | the same, with one row or one term | more sums for each result, or none at all |
//! | `dot` | columns of B are lines, and A or B is thin | each sum is a dot product of two lines |
//! | `packed` | otherwise | a panel of B is copied into rows, for `broadcast` |

mod broadcast;
mod dot;
mod packed;
pub mod row;
mod sparse;
mod strip;

pub use broadcast::accumulate;
use strip::Strip;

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
/// `a` and `b` has no effect. A zero in `a` may be skipped, even where `b` is not finite. Panics if the shapes disagree.
#[inline(always)]
pub fn product<'v, T: Real>(
    mut dest: ViewMut<'_, T>,
    mut start: Start<'_, T>,
    mut a: View<'v, T>,
    mut b: View<'v, T>,
) {
    let (rows, columns, depth) = (dest.shape().rows(), dest.shape().columns(), b.shape().rows());
    assert!(
        (a.shape().rows(), a.shape().columns(), b.shape().columns()) == (rows, depth, columns),
        "the shapes of a product disagree"
    );
    if rows == 0 || columns == 0 || depth == 0 {
        return without_terms(dest, start);
    }
    if dest.shape().order() == Order::ColumnMajor {
        if let Start::Row(bias) = start {
            crate::vector::fill_lines(&mut dest, bias);
            start = Start::Keep;
        }
        (dest, a, b) = (dest.transpose(), b.transpose(), a.transpose());
    }

    let shape = dest.shape();
    let (dest, dest_stride, columns) = (dest.values(), shape.stride(), shape.line_len());
    let strip = &mut Strip {
        dest,
        dest_stride,
        start,
        a,
        b: b.values(),
        b_stride: b.shape().stride(),
        columns,
    };
    if b.shape().order() == Order::ColumnMajor {
        if a.shape().order() == Order::RowMajor && (shape.lines() < 8 || columns <= 4) {
            by_dots(strip)
        } else {
            by_packing(strip, Order::ColumnMajor)
        }
    } else if (depth - 1) * strip.b_stride
        + columns.next_multiple_of(crate::view::vector_len::<T>())
        > strip.b.len()
    {
        // The last row cannot be read in whole vectors.
        by_packing(strip, Order::RowMajor);
    } else if depth == 1 || shape.lines() == 1 {
        by_rows(strip);
    } else {
        by_broadcasts(strip);
    }
}

#[cold]
fn without_terms<T: Real>(mut dest: ViewMut<'_, T>, start: Start<'_, T>) {
    match start {
        Start::Zero => dest.values().fill(T::ZERO),
        Start::Row(bias) => dest.fill_with(|_, column| bias[column]),
        Start::Keep => {}
    }
}

impl<'a, T: Real> Start<'a, T> {
    /// The vector that sums from `column` on begin with, unless they begin with the destination.
    #[inline(always)]
    fn vector<V: Lanes<Real = T>>(&self, isa: V::Isa, column: usize) -> Option<V> {
        match self {
            Start::Zero => Some(V::zero(isa)),
            Start::Row(bias) => Some(V::load_some(isa, &bias[column..])),
            Start::Keep => None,
        }
    }

    /// The start for the block of a product that begins at this column and depth.
    #[inline(always)]
    fn of_block(&self, column: usize, depth: usize) -> Start<'a, T> {
        match self {
            Start::Zero if depth == 0 => Start::Zero,
            Start::Row(bias) if depth == 0 => Start::Row(&bias[column..]),
            _ => Start::Keep,
        }
    }
}

kernel! {
    fn by_broadcasts<T, V>(isa, whole: &mut Strip<'_, T>) {
        broadcast::multiply::<V>(isa, whole);
    }

    fn by_rows<T, V>(isa, whole: &mut Strip<'_, T>) {
        if whole.a.shape().columns() == 1 { row::outer::<V>(isa, whole) } else { row::across::<V>(isa, whole) }
    }

    fn by_dots<T, V>(isa, whole: &mut Strip<'_, T>) {
        dot::multiply::<V>(isa, whole);
    }

    fn by_packing<T, V>(isa, whole: &mut Strip<'_, T>, order: Order) {
        packed::multiply::<V>(isa, whole, order);
    }
}
