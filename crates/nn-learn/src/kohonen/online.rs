//! wᵢ ← wᵢ + α·h(c, i)·(x − wᵢ), for one sample x.

use nn_core::{Distances, Som, Winner};
use nn_math::{Matrix, Order, Real, ViewMut, kernel};

use super::{Neighborhood, neighborhood::Positions};
use crate::{Error, error::check_positive};

/// Kohonen's online rule a sample at a time, with the rate and radius in the caller's hands.
/// Once warm, it allocates nothing.
///
/// ```
/// use nn_learn::{Cells, Lattice, Neighborhood, OnlineMap, Som};
///
/// let mut chain = Som::new(Lattice::new(3, 1, Cells::Rectangular)?, [[0.0], [4.0], [8.0]])?;
/// OnlineMap::new(Neighborhood::Bubble).update(&mut chain, &[-2.0], 0.5, 1.0)?;
/// assert_eq!(chain.codebook().values(), [-1.0, 1.0, 8.0]);
/// # Ok::<(), nn_learn::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct OnlineMap<T: Real = f32> {
    pub(super) neighborhood: Neighborhood,
    positions: Option<Positions<T>>,
    distances: Distances<T>,
    strengths: Matrix<T>,
}

impl<T: Real> OnlineMap<T> {
    /// The rule with this shape of neighbourhood.
    pub fn new(neighborhood: Neighborhood) -> Self {
        Self { neighborhood, ..Self::default() }
    }

    /// Pulls the map toward a sample, and returns its winner; none if the sample has no values.
    pub fn update(
        &mut self,
        map: &mut Som<T>,
        sample: &[T],
        rate: f64,
        radius: f64,
    ) -> Result<Option<Winner>, Error> {
        check_rate(rate)?;
        check_positive("the radius", radius)?;
        let Some(winner) = map.winner_with(sample, &mut self.distances)? else { return Ok(None) };
        let lattice = *map.lattice();
        self.positions.take_if(|positions| positions.lattice != lattice);
        let positions =
            self.positions.get_or_insert_with(|| Positions::of(lattice, 0..lattice.units()));
        self.strengths.reshape(1, lattice.units(), Order::RowMajor);
        positions.strengths(
            self.strengths.values_mut(),
            winner.unit,
            self.neighborhood,
            radius,
            rate,
        );
        pull(&mut map.components_mut(), sample, self.strengths.values());
        Ok(Some(winner))
    }
}

pub(super) fn check_rate(rate: f64) -> Result<(), Error> {
    Ok(nn_core::Error::check_value(
        "the learning rate",
        "above 0, and at most 1",
        rate,
        rate > 0.0 && rate <= 1.0,
    )?)
}

kernel! {
    fn pull<T, V>(isa, components: &mut ViewMut<'_, T>, sample: &[T], strengths: &[T]) {
        // Once the radius is small, most of the map is out of reach.
        let (mut start, mut end) = (usize::MAX, 0);
        for (index, strengths) in strengths.chunks_exact(V::LEN).enumerate() {
            if V::bits(V::zero(isa).less(V::load(isa, strengths))) != 0 {
                (start, end) = (start.min(index * V::LEN), (index + 1) * V::LEN);
            }
        }
        let (stride, start) = (components.shape().stride(), start.min(end));
        for (line, &x) in components.values().chunks_exact_mut(stride).zip(sample) {
            if !x.is_gap() {
                for (weights, strengths) in line[start..end].chunks_exact_mut(V::LEN).zip(strengths[start..end].chunks_exact(V::LEN)) {
                    let w = V::load(isa, weights);
                    V::load(isa, strengths).mul_add(V::splat(isa, x) - w, w).store(weights);
                }
            }
        }
    }
}
