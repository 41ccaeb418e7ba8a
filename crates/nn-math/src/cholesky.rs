//! Solving (A + λI)·X = B for a symmetric, positive definite A, by the factorisation UᵀU.
//!
//! It runs at every iteration of a second-order rule, so unlike nalgebra's it is blocked, goes
//! through [`product`], and allocates nothing once warm.

use core::ops::Range;

use crate::{Error, Matrix, Order, Start, View, product, vector};

/// Rows that are eliminated together: a multiple of the tile's height and of the vector's length.
const BLOCK: usize = 24;

/// Reusable memory for the factorisation.
#[derive(Debug, Clone, Default)]
pub struct Cholesky {
    /// [U | U⁻ᵀB]. What lies below the diagonal is never read.
    work: Matrix<f64>,
    sums: Matrix<f64>,
}

impl Cholesky {
    /// Replaces `b` with the x for which (A + `shift`·I)·x = b. Reads only the upper triangle of the
    /// row-major `a`, and fails if the matrix is not positive definite.
    pub fn solve(&mut self, a: View<'_, f64>, shift: f64, b: &mut [f64]) -> Result<(), Error> {
        let size = b.len();
        self.factor(a, shift, 1, |row, right| right[0] = b[row])?;
        for row in (0..size).rev() {
            let line = self.work.view().line(row);
            b[row] = (line[size] - vector::dot(&line[row + 1..size], &b[row + 1..])) / line[row];
        }
        Ok(())
    }

    /// The trace of (A + `shift`·I)⁻¹, which is the sum of the squares of U⁻ᵀ.
    pub fn inverse_trace(&mut self, a: View<'_, f64>, shift: f64) -> Result<f64, Error> {
        let size = a.shape().rows();
        self.factor(a, shift, size, |row, right| {
            right.fill(0.0);
            right[row] = 1.0;
        })?;
        let rows = (0..size).map(|row| &self.work.view().line(row)[size..]);
        Ok(rows.map(|row| vector::dot(row, row)).sum())
    }

    fn factor(
        &mut self,
        a: View<'_, f64>,
        shift: f64,
        extra: usize,
        mut fill: impl FnMut(usize, &mut [f64]),
    ) -> Result<(), Error> {
        let size = a.shape().rows();
        let mut work = self.work.reshape(size, size + extra, Order::RowMajor);
        for row in 0..size {
            let (left, right) = work.line(row).split_at_mut(size);
            left[row / BLOCK * BLOCK..row].fill(0.0);
            left[row..].copy_from_slice(&a.line(row)[row..size]);
            left[row] += shift;
            fill(row, right);
        }
        for first in (0..size).step_by(BLOCK) {
            let end = size.min(first + BLOCK);
            self.eliminate(first..end, 0..first, first);
            for row in first..end {
                self.eliminate(row..row + 1, first..row, first);
                let mut work = self.work.view_mut();
                let pivot = work.line(row)[row];
                if !(pivot > 0.0 && pivot.is_finite()) {
                    return Err(Error::Unfactorisable);
                }
                vector::scale(&mut work.line(row)[first..], 1.0 / libm::sqrt(pivot));
            }
        }
        Ok(())
    }

    /// Takes the `finished` rows' share out of `rows`, from `column` on.
    fn eliminate(&mut self, rows: Range<usize>, finished: Range<usize>, column: usize) {
        if finished.is_empty() {
            return;
        }
        let (above, width) = (self.work.view().rows(finished), self.work.shape().columns());
        let sums = self.sums.reshape(rows.len(), width - column, Order::RowMajor);
        product(
            sums,
            Start::Zero,
            above.columns(rows.clone()).transpose(),
            above.columns(column..width),
        );
        for (index, row) in rows.enumerate() {
            vector::blend(
                &mut self.work.view_mut().line(row)[column..],
                1.0,
                self.sums.view().line(index),
                -1.0,
            );
        }
    }
}
