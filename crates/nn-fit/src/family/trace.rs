//! Following a small network through every update, as a textbook's worked example does.

use std::io::Write;

use nn_core::{
    Feedforward, Network, OneHot, Real, Samples,
    math::{Matrix, Order},
};
use nn_io::CsvWriter;

use crate::{
    error::{Error, check_count},
    note::Note,
};

const MOST_WEIGHTS: usize = 1000;
const MOST_NUMBERS: usize = 20_000_000;

/// A line for each row of each update: `step`, `epoch` and `row`, counted from 1; each unit's `net`
/// input and output `y` before the update; and the weights `w` and biases `b` after it, all in the
/// network's scaled units. Where a network has several, names go on with layer, unit and input.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    names: Vec<String>,
    values: Vec<f64>,
    is_single: bool,
}

impl Trace {
    /// The name of each value in a line.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The lines in order.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.names.len().max(1))
    }

    /// Writes it with a header.
    pub fn write_csv(&self, out: impl Write) -> std::io::Result<()> {
        let mut csv = CsvWriter::new(out);
        csv.row(&self.names)?;
        for line in self.lines() {
            line.iter().for_each(|&value| {
                _ = if self.is_single { csv.f32(value as f32) } else { csv.f64(value) }
            });
            csv.end_row()?;
        }
        csv.flush()
    }

    fn new<T: Real>(network: &Feedforward<T>) -> Self {
        let mut names = ["step", "epoch", "row"].map(String::from).to_vec();
        let mut weights = Vec::new();
        for (index, layer) in network.layers().iter().enumerate() {
            let name = |letter: &str, unit: usize, input: Option<usize>| {
                let places = [
                    (network.layers().len() > 1).then_some(index),
                    (layer.units() > 1 || network.layers().len() > 1).then_some(unit),
                    input,
                ];
                format!(
                    "{letter}{}",
                    places
                        .iter()
                        .flatten()
                        .map(|place| (place + 1).to_string())
                        .collect::<Vec<_>>()
                        .join("_")
                )
            };
            names.extend(
                ["net", "y"].into_iter().flat_map(|letter| {
                    (0..layer.units()).map(move |unit| name(letter, unit, None))
                }),
            );
            weights.extend((0..layer.units()).flat_map(|unit| {
                (0..layer.inputs()).map(move |input| name("w", unit, Some(input)))
            }));
            weights.extend(
                (0..layer.units())
                    .filter(|_| layer.biases.is_some())
                    .map(|unit| name("b", unit, None)),
            );
        }
        Self { names: [names, weights].concat(), values: Vec::new(), is_single: !T::DOUBLE }
    }

    fn add_units<T: Real>(&mut self, network: &Feedforward<T>, input: &[T]) {
        let mut net = Matrix::default();
        let mut signals = input.to_vec();
        for layer in network.layers() {
            let net_inputs = net.reshape(1, layer.units(), Order::RowMajor);
            layer.net_inputs(net_inputs, network.parameters(), nn_core::math::View::row(&signals));
            signals = net.view().line(0).to_vec();
            layer.activation.apply(&mut signals);
            self.values.extend(net.view().iter().chain(signals.iter().copied()).map(T::widen));
        }
    }
}

/// Writes a [`Trace`] as training goes.
pub(super) struct Recorder<'r, T: Real> {
    trace: Trace,
    inputs: &'r Samples<'r, T>,
    one_hot: Option<&'r OneHot>,
    /// Each input's row in the table.
    rows: &'r [u32],
    /// The network before the next update.
    before: Feedforward<T>,
    updates: usize,
    /// The lines so far.
    lines: usize,
    is_cut: bool,
}

impl<'r, T: Real> Recorder<'r, T> {
    pub fn new(
        network: &Feedforward<T>,
        inputs: &'r Samples<'r, T>,
        one_hot: Option<&'r OneHot>,
        rows: &'r [u32],
    ) -> Result<Self, Error> {
        check_count(
            "weights in a network to trace",
            MOST_WEIGHTS,
            Some(network.parameters().count()),
        )?;
        Ok(Self {
            trace: Trace::new(network),
            inputs,
            one_hot,
            rows,
            before: network.clone(),
            updates: 0,
            lines: 0,
            is_cut: false,
        })
    }

    /// Adds the update that learned from this batch of the inputs.
    pub fn record(&mut self, after: &Feedforward<T>, batch: &[u32]) {
        if self.trace.values.len() >= MOST_NUMBERS {
            self.is_cut = true;
            return;
        }
        self.updates += 1;
        for &item in batch {
            let epoch = self.lines / self.rows.len() + 1;
            let row = self.rows[item as usize] as usize + 1;
            self.trace.values.extend([self.updates, epoch, row].map(|count| count as f64));
            let mut inputs = self.inputs.row(item as usize).to_vec();
            if let Some(one_hot) = self.one_hot {
                inputs.resize(one_hot.width(), T::ZERO);
                one_hot.expand(&mut inputs, self.inputs.row(item as usize));
            }
            self.trace.add_units(&self.before, &inputs);
            self.trace.values.extend(after.parameters().values().map(T::widen));
            self.lines += 1;
        }
        self.before.clone_from(after);
    }

    /// The trace, with a note if it had no room for every update.
    pub fn finish(self) -> (Trace, Option<Note>) {
        (self.trace, self.is_cut.then_some(Note::TraceCut { updates: self.updates }))
    }
}
