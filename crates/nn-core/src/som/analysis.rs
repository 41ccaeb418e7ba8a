//! Reading a trained map: its errors, U-matrix, hits and labels.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use nn_math::{Real, Samples, Threads, vector};

use crate::{Cells, Distance, Error, Lattice, Som};

/// The most votes that a unit's neighbours have together in its label: they can overrule a lead of one.
const NEIGHBORS_SAY: f64 = 1.5;
/// Neighbours with this many samples have half of that say.
const DOUBT: f64 = 3.0;

/// How well a map fits some samples. Samples with no values are left out.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MapErrors {
    /// The samples that were counted.
    pub rows: usize,
    /// The mean distance from a sample to its winner.
    pub quantization: f64,
    /// The share of samples whose two nearest units are not neighbours: how folded the map is.
    pub topographic: f64,
}

impl<T: Real> Som<T> {
    /// The quantization and topographic errors.
    pub fn errors(&self, samples: &Samples<'_, T>, threads: &Threads) -> Result<MapErrors, Error> {
        let (mut rows, mut distances, mut folds) = (0, 0.0, 0);
        self.search(samples, true, threads, |_, found| {
            if let Some((winner, second)) = found {
                rows += 1;
                distances += winner.distance;
                folds += usize::from(
                    second.is_some_and(|second| !self.lattice.are_neighbors(winner.unit, second)),
                );
            }
        })?;
        Ok(MapErrors {
            rows,
            quantization: distances / rows as f64,
            topographic: folds as f64 / rows as f64,
        })
    }

    /// How many of the samples each unit wins.
    pub fn hits(&self, samples: &Samples<'_, T>, threads: &Threads) -> Result<Vec<usize>, Error> {
        let mut hits = vec![0; self.lattice.units()];
        self.for_each_winner(samples, threads, |_, winner| {
            winner.into_iter().for_each(|winner| hits[winner.unit] += 1)
        })?;
        Ok(hits)
    }

    /// The U-matrix: each unit's mean distance to its neighbours. Ridges part clusters.
    pub fn u_matrix(&self) -> Vec<f64> {
        let codebook = self.codebook();
        let mean_distance = |unit| {
            let distances = self
                .lattice
                .neighbors(unit)
                .map(|other| self.distance.between(codebook.row(unit), codebook.row(other)));
            distances.sum::<f64>() / self.lattice.neighbors(unit).count().max(1) as f64
        };
        (0..self.lattice.units()).map(mean_distance).collect()
    }

    /// A class for each unit, so that the map classifies: the commonest among the samples that it
    /// wins, or else the class of the nearest unit that won any. Many neighbouring samples of one
    /// class settle a tie, or a lead of a single sample. A sample may have no class.
    pub fn labels(
        &self,
        samples: &Samples<'_, T>,
        classes: &[Option<usize>],
        threads: &Threads,
    ) -> Result<Vec<usize>, Error> {
        Error::check_size("classes", samples.rows(), classes.len())?;
        let (mut votes, mut classes) = (BTreeMap::new(), classes.iter());
        self.for_each_winner(samples, threads, |_, winner| {
            if let (Some(&Some(class)), Some(winner)) = (classes.next(), winner) {
                *votes.entry((winner.unit, class)).or_insert(0usize) += 1;
            }
        })?;
        let votes_at = |unit: usize| {
            votes
                .range((unit, 0)..=(unit, usize::MAX))
                .map(|(&(_, class), &count)| (class, count as f64))
        };
        let leader = |unit: usize| {
            let mut totals: BTreeMap<usize, f64> = votes_at(unit).collect();
            if totals.is_empty() {
                return None;
            }
            let around = || self.lattice.neighbors(unit).flat_map(votes_at);
            let weight = NEIGHBORS_SAY / (around().map(|(_, count)| count).sum::<f64>() + DOUBT);
            around().for_each(|(class, count)| *totals.entry(class).or_default() += weight * count);
            totals.keys().nth(vector::argmax(totals.values())).copied()
        };
        self.spread_labels(&(0..self.lattice.units()).map(leader).collect::<Vec<_>>(), threads)
    }

    /// Gives each unit without a class that of the nearest unit with one.
    pub fn spread_labels(
        &self,
        labels: &[Option<usize>],
        threads: &Threads,
    ) -> Result<Vec<usize>, Error> {
        Error::check_size("labels", self.lattice.units(), labels.len())?;
        let (units, classes): (Vec<u32>, Vec<usize>) =
            (0..).zip(labels).filter_map(|(unit, &class)| Some((unit, class?))).unzip();
        Error::check_limit("labelled units", self.lattice.units(), units.len())?;
        let codebook = self.codebook();
        let labelled =
            Som::new(Lattice::new(units.len(), 1, Cells::Rectangular)?, codebook.select(&units))?;
        let nearest = labelled.with_distance(self.distance).winners(&codebook, threads)?;
        Ok(labels
            .iter()
            .zip(nearest)
            .map(|(own, nearest)| own.unwrap_or(classes[nearest.map_or(0, |winner| winner.unit)]))
            .collect())
    }
}

impl Distance {
    /// The distance between two vectors without gaps. Panics if `b` is shorter.
    pub fn between<T: Real>(self, a: &[T], b: &[T]) -> f64 {
        match self {
            Self::Euclidean => libm::sqrt(vector::squared_distance(a, b).widen()),
            Self::Cosine => {
                let lengths = libm::sqrt(vector::dot(a, a).widen() * vector::dot(b, b).widen());
                if lengths > 0.0 {
                    (1.0 - vector::dot(a, b).widen() / lengths).max(0.0)
                } else {
                    1.0
                }
            }
        }
    }
}
