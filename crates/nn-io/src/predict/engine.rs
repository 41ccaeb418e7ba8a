//! From encoded inputs, through a network of one float type, to the values of a prediction.

use nn_core::{Distances, Dynamics, Real, Workspace};

use crate::{
    encoding::{Encoder, Input, Tally, Value},
    error::Error,
    family::{Sequence, Trained, write_outputs, write_recall, write_winner},
    model::Model,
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
    pub coded: Vec<T>,
    workspace: Workspace<T>,
    distances: Distances<T>,
}

impl<'m, T: Real> Engine<'m, T> {
    pub fn new(model: &'m Model, network: &'m Trained<T>) -> Self {
        let targets = model.encoding().targets.names();
        let target = |input: &Input| targets.iter().position(|&name| name == input.name);
        Self {
            network,
            encoder: Encoder::new(model.encoding()),
            half_widths: Vec::new(),
            dynamics: Dynamics::default(),
            sequence: Sequence::new(model.encoding()),
            fed_by: model.encoding().inputs.iter().map(target).collect(),
            coded: Vec::new(),
            inputs: Vec::new(),
            workspace: Workspace::new(),
            distances: Distances::new(),
        }
    }

    pub fn record<'v>(
        &mut self,
        values: impl ExactSizeIterator<Item = Value<'v>>,
        row: &mut [f64],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        self.encoder.record(values, [&mut self.inputs, &mut self.coded], tally)?;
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
                write_recall(
                    self.encoder.encoding,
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
}
