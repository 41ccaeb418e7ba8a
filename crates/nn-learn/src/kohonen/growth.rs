//! A growing map (after Fritzke's growing grid, 1995). A row or a column is inserted beside
//! the unit with the largest error, in the direction in which most of that error lies.

use alloc::{vec, vec::Vec};

use nn_core::{History, Lattice, Som, Stop};
use nn_math::{Real, Samples, Threads, vector};

use crate::{Error, Kohonen, Watch};

/// The epochs that a map gets to settle after each insertion.
const EPOCHS_BETWEEN: usize = 3;
/// A smaller map is laid on the principal plane instead. Trained, it would string out along the
/// first component, and stay folded as it grew.
const FLAT_BELOW: usize = 20;

impl Kohonen {
    /// Grows a flat map until it has at least `units` units, and then trains it. The data decides
    /// its width and height; start from 2×2, or from 2×1 for a chain.
    pub fn grow<'d, T: Real>(
        &self,
        map: &mut Som<T>,
        samples: &Samples<'d, T>,
        units: usize,
        watch: Watch<'_, Som<T>, Samples<'d, T>>,
    ) -> Result<History, Error> {
        if map.lattice().is_torus() {
            return Err(Error::GrowingTorus);
        }
        nn_core::Error::check_limit("map units", nn_core::MAX_MAP_UNITS / 2, units)?;
        nn_core::Error::check_limit(
            "weights",
            nn_core::MAX_PARAMETERS / 2,
            units.saturating_mul(map.inputs()),
        )?;
        // The map stays in order as it grows, so it never needs a wide neighbourhood.
        let settling = |map: &Som<T>| {
            let (first, last) = self.radii(map.lattice());
            self.clone().radius(first.min(2.0 * last), last)
        };
        while map.lattice().units() < units {
            if map.lattice().units() < FLAT_BELOW {
                *map = Som::from_pca(*map.lattice(), samples)?.with_distance(map.distance());
            } else {
                let between = Watch::new().threads(watch.threads).cancel(watch.cancel);
                let history =
                    settling(map).epochs(EPOCHS_BETWEEN).train_with(map, samples, between)?;
                if history.stop == Some(Stop::Interrupted) {
                    return Ok(history);
                }
            }
            *map = with_insertion(map, samples, watch.threads)?;
        }
        settling(map).train_with(map, samples, watch)
    }
}

fn with_insertion<T: Real>(
    map: &Som<T>,
    samples: &Samples<'_, T>,
    threads: &Threads,
) -> Result<Som<T>, Error> {
    let (lattice, codebook) = (map.lattice(), map.codebook());
    let mut errors = vec![0.0; lattice.units()];
    map.for_each_winner(samples, threads, |_, winner| {
        winner
            .into_iter()
            .for_each(|winner| errors[winner.unit] += winner.distance * winner.distance);
    })?;
    let worst = vector::argmax(&errors);
    let (x, y) = lattice.coordinates(worst);
    let in_line = lattice
        .neighbors(worst)
        .filter(|&other| lattice.coordinates(other).0 == x || lattice.coordinates(other).1 == y);
    // Each neighbour in line, the way to it, and how much of the worst unit's error lies that way.
    let own = codebook.row(worst);
    let mut ways: Vec<(usize, Vec<f64>, f64)> =
        in_line.map(|other| (other, difference(codebook.row(other), own).collect(), 0.0)).collect();
    map.for_each_winner(samples, threads, |sample, winner| {
        for (_, way, error) in
            ways.iter_mut().filter(|_| winner.is_some_and(|winner| winner.unit == worst))
        {
            let along: f64 = difference(sample, own).zip(&*way).map(|(miss, way)| miss * way).sum();
            *error += along * along / vector::dot(way, way).max(f64::MIN_POSITIVE);
        }
    })?;
    let toward = ways.get(vector::argmax(ways.iter().map(|(_, _, error)| error)));
    let (other_x, other_y) = lattice.coordinates(toward.map_or(worst, |way| way.0));

    // The index of the new column or row; the other direction gets none.
    let (column, row) = if other_y == y {
        (x.min(other_x) + 1, usize::MAX)
    } else {
        (usize::MAX, y.min(other_y) + 1)
    };
    let (width, height) = (lattice.width(), lattice.height());
    let grown = Lattice::new(
        width + usize::from(other_y == y),
        height + usize::from(other_y != y),
        lattice.cells(),
    )?;
    let weights = Samples::from_fn(grown.units(), map.inputs(), |unit, input| {
        let (x, y) = grown.coordinates(unit);
        let old = |x: usize, y: usize| codebook.row(y * width + x.min(width - 1))[input];
        let before = old(x - usize::from(x >= column), y - usize::from(y >= row));
        let after = old(x - usize::from(x > column), y - usize::from(y > row));
        T::of(0.5) * (before + after)
    });
    Ok(Som::new(grown, weights)?.with_distance(map.distance()))
}

/// a − b, with 0 for a gap.
fn difference<'a, T: Real>(a: &'a [T], b: &'a [T]) -> impl Iterator<Item = f64> + 'a {
    a.iter().zip(b).map(|(&a, &b)| if a.is_gap() { 0.0 } else { (a - b).widen() })
}

#[cfg(test)]
mod tests {
    use nn_core::Cells;

    use super::*;

    #[test]
    fn a_new_line_of_units_lies_halfway_toward_the_error() {
        let square = [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [4.0, 4.0]];
        let map = Som::new(Lattice::new(2, 2, Cells::Rectangular).unwrap(), square).unwrap();
        let grown = |sample| {
            with_insertion(&map, &Samples::from([sample]), Threads::one()).unwrap().codebook()
        };
        assert_eq!(
            grown([3.0, 4.1]),
            Samples::from([[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [0.0, 4.0], [2.0, 4.0], [4.0, 4.0]])
        );
        assert_eq!(
            grown([0.1, 1.0]),
            Samples::from([[0.0, 0.0], [4.0, 0.0], [0.0, 2.0], [4.0, 2.0], [0.0, 4.0], [4.0, 4.0]])
        );
    }
}
