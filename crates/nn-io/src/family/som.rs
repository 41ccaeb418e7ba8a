//! A self-organizing map, whose prediction is a row's winner.

use nn_core::{Real, Som, Winner};

use super::output::{OTHER_TARGETS, OutputColumn, Precision};
use crate::{
    encoding::{Encoding, Targets},
    error::Error,
};

/// A self-organizing map, with what is known of each unit.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Map<T: Real = f32> {
    /// The map.
    pub som: Som<T>,
    /// How many training rows each unit wins, if that is known.
    pub hits: Option<Vec<usize>>,
    /// The class of each unit, if the model has classes.
    pub labels: Option<Vec<usize>>,
    /// The cluster of each unit, if they were clustered.
    pub clusters: Option<Vec<usize>>,
    /// For each cluster, the mean of each encoded input over its training rows, if that is known.
    pub means: Option<Vec<Vec<T>>>,
}

impl<T: Real> Map<T> {
    /// A map with nothing known of its units.
    pub fn new(som: Som<T>) -> Self {
        Self { som, hits: None, labels: None, clusters: None, means: None }
    }

    pub(super) fn columns(&self, targets: &Targets) -> Vec<OutputColumn> {
        let precision = Precision::of::<T>();
        let number = |name| OutputColumn::numbers(name, precision);
        let class = targets
            .classes()
            .map(|it| OutputColumn::labels("label", it.labels.labels(), precision));
        let cluster = self.clusters.as_ref().map(|_| number("cluster"));
        ["unit", "x", "y", "distance"].map(number).into_iter().chain(class).chain(cluster).collect()
    }

    pub(super) fn check(&self, encoding: &Encoding) -> Result<(), Error> {
        Error::unless(!matches!(encoding.targets, Targets::Numbers(_)), OTHER_TARGETS)?;
        let (units, classes) = (
            self.som.lattice().units(),
            encoding.targets.classes().map(|classes| classes.counts.len()),
        );
        Error::unless(
            self.labels.is_some() == classes.is_some(),
            "a map must have both classes and labelled units, or neither",
        )?;
        for (list, limit) in [
            (&self.hits, usize::MAX / units),
            (&self.labels, classes.unwrap_or(0)),
            (&self.clusters, units),
        ] {
            let fits = list
                .as_ref()
                .is_none_or(|list| list.len() == units && list.iter().all(|&entry| entry < limit));
            Error::unless(fits, "the hits, labels or clusters are not those of the map's units")?;
        }
        let count = self.clusters.iter().flatten().max().map(|last| last + 1);
        let fits = |mean: &Vec<T>| {
            mean.len() == self.som.inputs() && nn_core::math::vector::all_finite(mean)
        };
        Error::unless(
            self.means
                .as_ref()
                .is_none_or(|means| Some(means.len()) == count && means.iter().all(fits)),
            "the means are not those of the map's clusters",
        )
    }
}

pub(crate) fn write_winner<T: Real>(map: &Map<T>, winner: Option<Winner>, row: &mut [f64]) {
    let Some(Winner { unit, distance }) = winner else { return row.fill(f64::NAN) };
    let (x, y) = map.som.lattice().coordinates(unit);
    let extras = [&map.labels, &map.clusters].into_iter().flatten().map(|list| list[unit] as f64);
    let values = [unit as f64, x as f64, y as f64, distance].into_iter().chain(extras);
    row.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
}
