//! From encoded inputs, through a network of one float type, to the values of a prediction.

use std::collections::VecDeque;

use nn_core::{
    Distances, Dynamics, ForecastState, Reached, Real, Recall, Scale, Winner, Workspace,
};

use crate::{
    Error, Input, Map, Model, Series, Targets, Trained, Value,
    encoding::{Encoder, Tally, carry_forward},
};

#[derive(Debug)]
pub(super) struct Engine<'m, T: Real> {
    pub network: &'m Trained<T>,
    pub encoder: Encoder<'m>,
    pub half_widths: Vec<f64>,
    pub dynamics: Dynamics,
    pub sequence: Sequence<T>,
    /// For each input column, the target that it is the past of.
    pub fed_by: Vec<Option<usize>>,
    pub inputs: Vec<T>,
    scales: Vec<Scale>,
    workspace: Workspace<T>,
    distances: Distances<T>,
}

/// An Elman model's place in a sequence.
#[derive(Debug, Clone, Default)]
pub(super) struct Sequence<T: Real> {
    state: ForecastState<T>,
    first: Vec<T>,
    last: Vec<T>,
    /// The predictions for rows that have not come yet, end to end.
    pub pending: VecDeque<f64>,
    /// How many rows it has had, besides its own forecasts.
    pub given: usize,
}

impl<'m, T: Real> Engine<'m, T> {
    pub fn new(model: &'m Model, network: &'m Trained<T>) -> Self {
        let (first, targets) =
            (model.encoding().before_sequence(), model.encoding().targets.names());
        let target = |input: &Input| targets.iter().position(|&name| name == input.name);
        Self {
            network,
            encoder: Encoder::new(model.encoding()),
            half_widths: Vec::new(),
            dynamics: Dynamics::default(),
            sequence: Sequence { last: first.clone(), first, ..Sequence::default() },
            fed_by: model.encoding().inputs.iter().map(target).collect(),
            scales: model.encoding().scales(),
            inputs: Vec::new(),
            workspace: Workspace::new(),
            distances: Distances::new(),
        }
    }

    pub fn reset(&mut self) {
        let Sequence { state, first, last, pending, given } = &mut self.sequence;
        *given = 0;
        state.reset();
        last.copy_from_slice(first);
        pending.clear();
    }

    pub fn record<'v>(
        &mut self,
        values: impl ExactSizeIterator<Item = Value<'v>>,
        row: &mut [f64],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        self.encoder.record(values, &mut self.inputs, tally)?;
        let network = match self.network {
            Trained::Mlp(network) => network,
            Trained::Perceptron(layer) | Trained::Hebb(layer) => layer.network(),
            Trained::Elman(series) => {
                self.sequence.given += 1;
                return self.sequence.step(
                    series,
                    &self.encoder.encoding.targets,
                    &mut self.inputs,
                    row,
                );
            }
            Trained::Hopfield(memory) => {
                self.write_recall(
                    &memory.network.recall_with(&self.inputs, self.dynamics, |_| {})?,
                    row,
                );
                return Ok(());
            }
            Trained::Som(map) => {
                write_winner(map, map.som.winner_with(&self.inputs, &mut self.distances)?, row);
                return Ok(());
            }
        };
        let outputs = network.predict_with(&self.inputs, &mut self.workspace)?;
        write_outputs(&self.encoder.encoding.targets, &self.half_widths, outputs, row)
    }

    pub fn write_recall(&self, recall: &Recall<T>, row: &mut [f64]) {
        let (cells, rest) = row.split_at_mut(recall.state.len());
        for ((cell, unit), scale) in cells.iter_mut().zip(&recall.state).zip(&self.scales) {
            *cell = scale.invert(unit.widen());
        }
        let index = |index: Option<usize>| index.map_or(f64::NAN, |index| index as f64);
        let outcome = Reached::NAMES.iter().position(|&name| name == recall.reached.name());
        rest.copy_from_slice(&[index(outcome), index(recall.reached.pattern()), recall.energy]);
    }
}

impl<T: Real> Sequence<T> {
    pub fn step(
        &mut self,
        series: &Series<T>,
        targets: &Targets,
        inputs: &mut [T],
        row: &mut [f64],
    ) -> Result<(), Error> {
        carry_forward(inputs, &mut self.last);
        write_outputs(targets, &[], series.forecaster.step(inputs, &mut self.state)?, row)?;
        self.pending.extend(&*row);
        self.pending.drain(..self.pending.len().saturating_sub(series.horizon * row.len()));
        Ok(())
    }
}

#[inline]
pub(super) fn write_outputs<T: Real>(
    targets: &Targets,
    half_widths: &[f64],
    outputs: &[T],
    row: &mut [f64],
) -> Result<(), Error> {
    if !outputs.iter().all(|output| output.is_finite()) {
        return Err(Error::Overflow { line: None });
    }
    let widened = |row: &mut [f64]| {
        row.iter_mut().zip(outputs).for_each(|(value, output)| *value = output.widen())
    };
    match targets {
        Targets::None => widened(row),
        Targets::Classes(classes) => {
            row[0] = classes.class(outputs) as f64;
            match (outputs, &mut row[1..]) {
                ([output], [first, second]) => {
                    (*first, *second) = (1.0 - output.widen(), output.widen())
                }
                (_, probabilities) => widened(probabilities),
            }
        }
        Targets::Numbers(quantities) => {
            let (values, ends) = row.split_at_mut(quantities.len());
            for ((value, quantity), output) in values.iter_mut().zip(quantities).zip(outputs) {
                *value = quantity.scale.invert(output.widen());
            }
            for ((ends, value), half_width) in ends.chunks_exact_mut(2).zip(values).zip(half_widths)
            {
                ends.copy_from_slice(&[*value - half_width, *value + half_width]);
            }
        }
    }
    Ok(())
}

pub(super) fn write_winner<T: Real>(map: &Map<T>, winner: Option<Winner>, row: &mut [f64]) {
    let Some(Winner { unit, distance }) = winner else { return row.fill(f64::NAN) };
    let (x, y) = map.som.lattice().coordinates(unit);
    let extras = [&map.labels, &map.clusters].into_iter().flatten().map(|list| list[unit] as f64);
    let values = [unit as f64, x as f64, y as f64, distance].into_iter().chain(extras);
    row.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
}
