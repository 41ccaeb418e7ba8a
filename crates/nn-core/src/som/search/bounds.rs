//! Lower bounds of the scores, from a few directions.
//!
//! A map is smooth, so its units lie near a subspace of few dimensions. Split x into coordinates a in
//! that subspace and a rest r, and w into b and s. Then x·w = a·b + r·s ≤ a·b + ‖r‖·‖s‖: the product of
//! two short *sketches*, (a, ‖r‖) and (b, ‖s‖). The bound holds for any subspace, and is tight for a good one.

use nn_math::{Matrix, Order, Random, Real, Start, View, leading_subspace, product, vector};

/// The values in a sketch.
const WIDTH: usize = 64;
/// Fewer samples do not repay finding the subspace.
const FEWEST_SAMPLES: usize = 16 * WIDTH;
/// Measuring a unit by itself costs as much as scoring so many in a product.
const MEASURE_COST: usize = 6;

pub(super) struct Bounds<T: Real> {
    /// A direction in each column, and zeros in the last.
    basis: Matrix<T>,
    /// The sketch of −w in each column, with the sign of its rest turned too.
    negated: Matrix<T>,
    rounding: T,
}

impl<T: Real> Bounds<T> {
    /// The bounds for these centred and negated units, if they could save half the work on so many samples.
    pub fn of(negated: View<'_, T>, samples: usize, rounding: T) -> Option<Self> {
        let (units, inputs) = (negated.shape().rows(), negated.shape().columns());
        if samples < FEWEST_SAMPLES || 2 * WIDTH * (units + inputs) > units * inputs {
            return None;
        }
        let negated = Matrix::copy_of(negated);
        let directions = leading_subspace(negated.view(), WIDTH - 1, 1, &mut Random::new(0));
        let mut basis = Matrix::zeros(inputs, WIDTH, Order::RowMajor);
        for (column, direction) in directions.iter().enumerate() {
            for (input, &value) in direction.iter().enumerate() {
                *basis.view_mut().at(input, column) = T::of(value);
            }
        }
        let (mut bounds, mut sketches) =
            (Self { basis, negated: Matrix::default(), rounding }, Matrix::default());
        bounds.negated =
            Matrix::copy_of(bounds.factors(negated.view(), &mut sketches).0.transpose());
        vector::scale(bounds.negated.view_mut().line(WIDTH - 1), -T::ONE);
        Some(bounds)
    }

    /// How many units a sample may leave to measure, before scoring them all is faster.
    pub fn affordable(&self) -> usize {
        let (units, inputs) = (self.negated.shape().columns(), self.basis.shape().rows());
        (units - WIDTH * (units + inputs) / inputs) / MEASURE_COST
    }

    /// The two matrices whose product is at most −x·w, for these centred samples.
    pub fn factors<'a>(
        &'a self,
        centred: View<'_, T>,
        sketches: &'a mut Matrix<T>,
    ) -> (View<'a, T>, View<'a, T>) {
        let rows = centred.shape().rows();
        product(
            sketches.reshape(rows, WIDTH, Order::RowMajor),
            Start::Zero,
            centred,
            self.basis.view(),
        );
        for row in 0..rows {
            let (whole, mut sketches) = (centred.line(row), sketches.view_mut());
            let (size, sketch) = (vector::dot(whole, whole), sketches.line(row));
            // The difference cancels, and the rest must not come out too short.
            let rest = (size - vector::dot(sketch, sketch)).abs() + self.rounding * size;
            sketch[WIDTH - 1] = rest.sqrt();
        }
        (sketches.view(), self.negated.view())
    }
}

#[cfg(test)]
mod tests {
    use nn_math::{Matrix, Random, Samples, Threads};

    use super::{super::Search, FEWEST_SAMPLES};
    use crate::{Cells, Distance, Lattice, Som};

    const INPUTS: usize = 300;

    /// Rows that lie near a subspace of so many dimensions, far from the origin.
    fn near_subspace(rows: usize, dimensions: usize, blur: f32, seed: u64) -> Samples<'static> {
        let noise = |rows, columns, seed| {
            let mut random = Random::new(seed);
            Samples::from_fn(rows, columns, |_, _| random.normal() as f32)
        };
        let (inside, rest) = (noise(rows, dimensions, seed), noise(rows, INPUTS, seed + 1));
        let flat = Matrix::product(inside.view(), noise(dimensions, INPUTS, 0).view());
        Samples::from_fn(rows, INPUTS, |row, input| {
            5.0 + flat.view().get(row, input) + blur * rest.row(row)[input]
        })
    }

    #[test]
    fn bounds_are_taken_only_where_they_help_and_change_no_winner() {
        for (dimensions, distance) in
            [(3, Distance::Euclidean), (8, Distance::Cosine), (INPUTS, Distance::Euclidean)]
        {
            let (mut codebook, mut samples) = (
                near_subspace(323, dimensions, 0.1, 1),
                near_subspace(FEWEST_SAMPLES, dimensions, 1.0, 3),
            );
            // Twin units, a sample on top of them, and a gap.
            codebook.values_mut().copy_within(..INPUTS, 200 * INPUTS);
            samples.values_mut()[..INPUTS].copy_from_slice(codebook.row(0));
            samples.values_mut()[5 * INPUTS] = f32::NAN;
            let lattice = Lattice::new(19, 17, Cells::Rectangular).unwrap();
            let map = Som::new(lattice, codebook).unwrap().with_distance(distance);

            let mut search = Search::new(&map, true);
            search.try_bounds(&samples);
            assert_eq!(search.bounds.is_some(), dimensions < INPUTS);
            let unit =
                |found: super::super::Found| found.map(|(winner, second)| (winner.unit, second));
            map.search(&samples, true, Threads::one(), |sample, found| {
                assert_eq!(
                    unit(found),
                    unit(search.define(sample, &mut Default::default()).unwrap())
                );
            })
            .unwrap();
        }
    }
}
