//! An associative memory, whose prediction is the pattern that it recalls.

use nn_core::{Hopfield, Reached, Real, Recall};

use super::output::{OTHER_TARGETS, OutputColumn, Precision};
use crate::{
    encoding::{Encoding, Targets},
    error::Error,
};

/// A Hopfield network whose patterns have names.
#[derive(Debug, Clone, PartialEq)]
pub struct Memory<T: Real = f32> {
    /// The network.
    pub network: Hopfield<T>,
    /// A name for each of its patterns.
    pub names: Vec<String>,
}

impl<T: Real> Memory<T> {
    pub(super) fn check(&self, encoding: &Encoding) -> Result<(), Error> {
        Error::unless(encoding.targets == Targets::None, OTHER_TARGETS)?;
        let are_cells = encoding.codings().all(|it| it.labels().is_none() && it.is_linear());
        Error::unless(are_cells, "the cells of patterns are numbers, and are only scaled")?;
        Ok(nn_core::Error::check_size(
            "names of patterns",
            self.network.patterns().rows(),
            self.names.len(),
        )?)
    }

    pub(super) fn columns(&self, encoding: &Encoding) -> Vec<OutputColumn> {
        let cells =
            encoding.inputs.iter().map(|input| OutputColumn::numbers(&input.name, Precision::F64));
        let precision = Precision::of::<T>();
        let others = [
            OutputColumn::labels("outcome", &Reached::NAMES.map(String::from), precision),
            OutputColumn::labels("match", &self.names, precision),
            OutputColumn::numbers("energy", precision),
        ];
        cells.chain(others).collect()
    }
}

pub(crate) fn write_recall<T: Real>(encoding: &Encoding, recall: &Recall<T>, row: &mut [f64]) {
    let (cells, rest) = row.split_at_mut(recall.state.len());
    for ((cell, unit), input) in cells.iter_mut().zip(&recall.state).zip(&encoding.inputs) {
        *cell = input.coding.invert(unit.widen());
    }
    let index = |index: Option<usize>| index.map_or(f64::NAN, |index| index as f64);
    let outcome = Reached::NAMES.iter().position(|&name| name == recall.reached.name());
    rest.copy_from_slice(&[index(outcome), index(recall.reached.pattern()), recall.energy]);
}
