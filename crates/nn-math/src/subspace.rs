//! Bases of the directions that data lies in.

use alloc::{vec, vec::Vec};

use nalgebra::SymmetricEigen;

use crate::{Error, Matrix, Order, Random, Real, Samples, View, vector};

/// Makes each row a unit vector at right angles to the rows before it, by Gram-Schmidt; or zero,
/// if it is a combination of them.
#[doc(hidden)]
pub fn orthonormalize(rows: &mut Samples<'_, f64>) {
    let (count, len) = (rows.rows(), rows.columns());
    let mut independent = Vec::new();
    for index in 0..count {
        let (earlier, rest) = rows.values_mut().split_at_mut(index * len);
        let row = &mut rest[..len];
        let before = vector::dot(row, row);
        // A second round removes what rounding left of the first.
        for basis in independent
            .iter()
            .chain(&independent)
            .map(|&other: &usize| &earlier[other * len..][..len])
        {
            let along = vector::dot(row, basis);
            vector::blend(row, 1.0, basis, -along);
        }
        let after = vector::dot(row, row);
        let is_new = after > 1e-20 * before && independent.len() < len;
        vector::scale(row, if is_new { 1.0 / libm::sqrt(after) } else { 0.0 });
        independent.extend(is_new.then_some(index));
    }
}

/// `width` rows at right angles that roughly span the directions in which `rows` reach furthest, after
/// so many `rounds` of subspace iteration. It needs no columns × columns matrix.
#[doc(hidden)]
pub fn leading_subspace<T: Real>(
    rows: View<'_, T>,
    width: usize,
    rounds: usize,
    random: &mut Random,
) -> Samples<'static, f64> {
    let mut basis =
        Samples::from_fn(width, rows.shape().columns(), |_, _| random.uniform(-1.0, 1.0));
    for _ in 0..rounds {
        let scores = Matrix::product(rows, basis.cast().view().transpose());
        basis = Samples::from(Matrix::product(scores.view().transpose(), rows).view()).cast();
        orthonormalize(&mut basis);
    }
    orthonormalize(&mut basis);
    basis
}

/// The directions in which samples vary most.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PrincipalComponents {
    /// The mean of each column.
    pub mean: Vec<f64>,
    /// A unit vector in each row, the most variable first, with its largest element positive.
    /// A direction without variance may be zero.
    pub directions: Samples<'static, f64>,
    /// The variance along each direction.
    pub variances: Vec<f64>,
}

impl PrincipalComponents {
    /// Finds the first `count` components, or as many as there are columns. NaN counts as its
    /// column's mean. Of data with over two million values, a fixed random draw of rows is used.
    pub fn of<T: Real>(samples: &Samples<'_, T>, count: usize) -> Result<Self, Error> {
        let (columns, mut random) = (samples.columns(), Random::new(0));
        let rows = samples.rows().min(((1 << 21) / columns.max(1)).max(256));
        if rows == 0 {
            return Err(Error::Unfactorisable);
        }
        let mut centred = Matrix::<f64>::zeros(rows, columns, Order::RowMajor);
        let (mut mean, mut present) = (vec![0.0; columns], vec![0.0f64; columns]);
        for row in 0..rows {
            let source =
                samples.row(if rows < samples.rows() { random.below(samples.rows()) } else { row });
            for (column, (to, value)) in
                centred.view_mut().line(row).iter_mut().zip(source).enumerate()
            {
                *to = value.widen();
                if !to.is_nan() {
                    mean[column] += *to;
                    present[column] += 1.0;
                }
            }
        }
        mean.iter_mut().zip(present).for_each(|(sum, present)| *sum /= present.max(1.0));
        for row in 0..rows {
            for (value, mean) in centred.view_mut().line(row).iter_mut().zip(&mean) {
                *value = if value.is_nan() { 0.0 } else { *value - mean };
            }
        }

        // Spare directions make the wanted ones converge quickly.
        let width = columns.min(count + 14);
        let basis = leading_subspace(
            centred.view(),
            width,
            if width < columns { 12 } else { 0 },
            &mut random,
        );
        let scores = Matrix::product(centred.view(), basis.view().transpose());
        let scatter = Matrix::product(scores.view().transpose(), scores.view());
        let finite =
            vector::all_finite(scatter.values()).then(|| scatter.view().to_nalgebra().into_owned());
        let eigen =
            finite.and_then(|scatter| SymmetricEigen::try_new(scatter, f64::EPSILON, 10_000));
        let eigen = eigen.ok_or(Error::Unfactorisable)?;

        let mut order: Vec<usize> = (0..width).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        order.truncate(count);
        let rotation = Samples::from_fn(order.len(), width, |row, column| {
            eigen.eigenvectors[(column, order[row])]
        });
        let mut directions = Samples::zeros(order.len(), columns);
        if !order.is_empty() {
            Matrix::product(rotation.view(), basis.view()).view().copy_to(directions.values_mut());
        }
        for direction in directions.values_mut().chunks_exact_mut(columns) {
            let largest = direction[vector::argmax(direction.iter().map(|value| value.abs()))];
            vector::scale(direction, largest.signum());
        }
        let variances =
            order.iter().map(|&index| eigen.eigenvalues[index].max(0.0) / rows as f64).collect();
        Ok(Self { mean, directions, variances })
    }
}
