//! Clusters of units by Ward's method, joining only neighbours, so that each is one region.
//!
//! The next two clusters to merge are those that add least to the sum of squares:
//! nₐ·nᵦ/(nₐ + nᵦ)·‖mₐ − mᵦ‖², for sizes n and means m.

use alloc::{
    collections::{BTreeSet, BinaryHeap},
    vec,
    vec::Vec,
};
use core::cmp::Reverse;

use nn_math::{Real, vector};

use crate::{Distance, Error, Som};

/// A unit that wins nothing still needs a size, to fall to the cluster nearest to it.
const EMPTY_SIZE: f64 = 0.01;

struct Cluster {
    size: f64,
    mean: Vec<f64>,
    neighbors: BTreeSet<usize>,
    merged_into: Option<usize>,
}

impl<T: Real> Som<T> {
    /// The cluster of each unit, counted from 0 in the order of their first units.
    /// Each unit counts as often as its [`hits`](Self::hits) say.
    pub fn clusters(&self, count: usize, hits: &[usize]) -> Result<Vec<usize>, Error> {
        let units = self.lattice.units();
        Error::check_limit("clusters", units, count)?;
        Error::check_size("counts of hits", units, hits.len())?;
        let of_unit = |(unit, weights): (usize, &[T])| {
            let mut mean: Vec<f64> = weights.iter().map(|weight| weight.widen()).collect();
            if self.distance == Distance::Cosine {
                let length = libm::sqrt(vector::dot(&mean, &mean));
                vector::scale(&mut mean, 1.0 / length.max(f64::MIN_POSITIVE));
            }
            Cluster {
                size: hits[unit] as f64 + EMPTY_SIZE,
                mean,
                neighbors: self.lattice.neighbors(unit).collect(),
                merged_into: None,
            }
        };
        let mut clusters: Vec<Cluster> = self.codebook().iter().enumerate().map(of_unit).collect();

        let mut merges = BinaryHeap::new();
        (0..units).for_each(|cluster| offer_merges(&mut merges, &clusters, cluster));
        while clusters.len() < 2 * units - count {
            let Some(Reverse((_, a, b))) = merges.pop() else { break };
            if clusters[a].merged_into.or(clusters[b].merged_into).is_none() {
                merge(&mut clusters, a, b);
                offer_merges(&mut merges, &clusters, clusters.len() - 1);
            }
        }

        // A merged cluster comes after its parts, so walking backward meets every root first.
        let mut roots = vec![0; clusters.len()];
        for index in (0..clusters.len()).rev() {
            roots[index] = clusters[index].merged_into.map_or(index, |parent| roots[parent]);
        }
        let (mut numbers, mut next) = (vec![None; clusters.len()], 0..);
        Ok(roots[..units]
            .iter()
            .map(|&root| *numbers[root].get_or_insert_with(|| next.next().unwrap_or(0)))
            .collect())
    }
}

/// Offers to merge a cluster with each earlier neighbour. Costs are not negative, so their bits sort as they do.
fn offer_merges(
    merges: &mut BinaryHeap<Reverse<(u64, usize, usize)>>,
    clusters: &[Cluster],
    index: usize,
) {
    let a = &clusters[index];
    for &other in a.neighbors.range(..index) {
        let b = &clusters[other];
        let cost = a.size * b.size / (a.size + b.size) * vector::squared_distance(&a.mean, &b.mean);
        merges.push(Reverse((cost.to_bits(), other, index)));
    }
}

fn merge(clusters: &mut Vec<Cluster>, a: usize, b: usize) {
    let (new, size) = (clusters.len(), clusters[a].size + clusters[b].size);
    let mut merged = Cluster {
        size,
        mean: vec![0.0; clusters[a].mean.len()],
        neighbors: BTreeSet::new(),
        merged_into: None,
    };
    for part in [a, b] {
        let part = &mut clusters[part];
        vector::blend(&mut merged.mean, 1.0, &core::mem::take(&mut part.mean), part.size / size);
        merged.neighbors.append(&mut part.neighbors);
        part.merged_into = Some(new);
    }
    merged.neighbors.retain(|&neighbor| neighbor != a && neighbor != b);
    for &neighbor in &merged.neighbors {
        let theirs = &mut clusters[neighbor].neighbors;
        theirs.remove(&a);
        theirs.remove(&b);
        theirs.insert(new);
    }
    clusters.push(merged);
}
