//! h(c, i): how strongly a winner c takes unit i with it.

use nn_core::Lattice;
use nn_math::{
    Matrix, Order, Real, kernel,
    simd::{exp, sweep},
};

/// The shape of h, for units a distance d apart on the lattice and a radius r.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Neighborhood {
    /// exp(−d²/2r²).
    #[default]
    Gaussian,
    /// 1 where d ≤ r, and 0 beyond.
    Bubble,
}

/// The positions of some units of a lattice, a line of x and a line of y.
#[derive(Debug, Clone)]
pub(super) struct Positions<T: Real> {
    pub lattice: Lattice,
    lines: Matrix<T>,
}

impl<T: Real> Positions<T> {
    pub fn of(lattice: Lattice, units: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut lines = Matrix::zeros(2, units.len(), Order::RowMajor);
        for (index, (x, y)) in units.map(|unit| lattice.position(unit)).enumerate() {
            *lines.view_mut().at(0, index) = T::of(x);
            *lines.view_mut().at(1, index) = T::of(y);
        }
        Self { lattice, lines }
    }

    /// Sets `strengths`, a padded line, to `height`·h(`centre`, i) for each of these units.
    pub fn strengths(
        &self,
        strengths: &mut [T],
        centre: usize,
        neighborhood: Neighborhood,
        radius: f64,
        height: f64,
    ) {
        let count = self.lines.shape().columns();
        fill(strengths, self, self.lattice.position(centre), neighborhood, radius, height);
        strengths[count..].fill(T::ZERO);
    }
}

kernel! {
    fn fill<T, V>(isa, strengths: &mut [T], positions: &Positions<T>, centre: (f64, f64), neighborhood: Neighborhood, radius: f64, height: f64) {
        let (xs, ys) = positions.lines.values().split_at(positions.lines.shape().stride());
        let (period, height) = (positions.lattice.period(), V::of(isa, height));
        let falloff = V::of(isa, -0.5 / (radius * radius).max(1e-20));
        // Neighbours on a hexagonal lattice are 1 apart only up to rounding.
        let reach = V::of(isa, radius * radius + 1e-3);
        // A pull too weak to count would only make subnormal numbers.
        let negligible = V::of(isa, if T::DOUBLE { -300.0 } else { -40.0 });
        sweep::<V, 1, 2>(isa, [strengths], [xs, ys], #[inline(always)] |_, [x, y]| {
            let (dx, dy) = ((x - V::of(isa, centre.0)).abs(), (y - V::of(isa, centre.1)).abs());
            let (dx, dy) = (dx.at_most(V::of(isa, period.0) - dx), dy.at_most(V::of(isa, period.1) - dy));
            let squared = dx.mul_add(dx, dy * dy);
            let exponent = falloff * squared;
            [match neighborhood {
                Neighborhood::Bubble => height.keep(squared.less(reach)),
                Neighborhood::Gaussian if V::bits(negligible.less(exponent)) == 0 => V::zero(isa),
                Neighborhood::Gaussian => (height * exp(exponent.at_least(negligible))).keep(negligible.less(exponent)),
            }]
        });
    }
}
