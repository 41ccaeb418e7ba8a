//! The operands that the kernels share, and how their sums are started, added to and stored.

use core::ops::Range;

use super::Start;
use crate::{Real, View, simd::Lanes};

/// The operands of a product, or of a strip of its columns. The lines of `dest` are its rows.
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

impl<T: Real> Strip<'_, T> {
    /// A copy to pass to a call, which lets the original stay in registers.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Strip<'_, T> {
        Strip { dest: self.dest, ..*self }
    }

    /// At most `width` columns from `column` on, for some of the rows and some of the terms.
    #[inline(always)]
    pub(super) fn block(
        &mut self,
        rows: Range<usize>,
        column: usize,
        width: usize,
        terms: Range<usize>,
    ) -> Strip<'_, T> {
        Strip {
            dest: &mut self.dest[rows.start * self.dest_stride + column..],
            dest_stride: self.dest_stride,
            start: self.start.of_block(column, terms.start),
            b: &self.b[terms.start * self.b_stride + column..],
            a: self.a.rows(rows).columns(terms),
            b_stride: self.b_stride,
            columns: width.min(self.columns - column),
        }
    }

    #[inline(always)]
    pub(super) fn first_sums<V: Lanes<Real = T>, const W: usize>(
        &self,
        isa: V::Isa,
        row: usize,
    ) -> [V; W] {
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
    pub(super) fn store<V: Lanes<Real = T>, const W: usize>(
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
pub(super) fn load<V: Lanes, const W: usize>(isa: V::Isa, values: &[V::Real]) -> [V; W] {
    let values = &values[..W * V::LEN];
    let mut vectors = [V::zero(isa); W];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = V::load(isa, &values[index * V::LEN..]);
    }
    vectors
}

#[inline(always)]
pub(super) fn add_multiple<V: Lanes, const W: usize>(
    sums: &mut [V; W],
    factor: V,
    vectors: &[V; W],
) {
    for (sum, vector) in sums.iter_mut().zip(vectors) {
        *sum = factor.mul_add(*vector, *sum);
    }
}
