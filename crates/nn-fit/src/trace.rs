//! Following a small network through every update, as a textbook's worked example does.

use std::io::Write;

use nn_core::{
    Feedforward, History, Network, Real, Samples,
    math::{Matrix, Order},
};
use nn_io::CsvWriter;
use nn_learn::{Rule, Trainer};

use crate::{Error, Note, job::Job};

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
        let (mut names, mut weights) =
            (["step", "epoch", "row"].map(String::from).to_vec(), Vec::new());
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
        let (mut net, mut signals) = (Matrix::default(), input.to_vec());
        for layer in network.layers() {
            let net_inputs = net.reshape(1, layer.units(), Order::RowMajor);
            layer.net_inputs(net_inputs, network.parameters(), nn_core::math::View::row(&signals));
            signals = net.view().line(0).to_vec();
            layer.activation.apply(&mut signals);
            self.values.extend(net.view().iter().chain(signals.iter().copied()).map(T::widen));
        }
    }
}

/// A run's history, with its trace if one was asked for.
#[derive(Debug, Default)]
pub(crate) struct Traced {
    pub history: History,
    pub trace: Option<Trace>,
    pub note: Option<Note>,
}

/// What a feedforward rule learns from: the data, the inputs in it, and their rows in the table.
pub(crate) struct Lesson<'l, D, T: Real> {
    pub data: &'l D,
    pub validation: Option<&'l D>,
    pub inputs: &'l Samples<'l, T>,
    pub rows: &'l [u32],
}

impl Job<'_> {
    /// [`Job::train`], keeping a trace if the options ask for one.
    pub(crate) fn train_traced<'d, T: Real, R: Rule<T, Network: AsRef<Feedforward<T>>>>(
        &self,
        trainer: &Trainer<R>,
        epochs: usize,
        network: &mut R::Network,
        lesson: &Lesson<'_, R::Data<'d>, T>,
    ) -> Result<Traced, Error> {
        if !self.options.trace {
            return Ok(Traced {
                history: self.train(trainer, epochs, network, lesson.data, lesson.validation)?,
                ..Traced::default()
            });
        }
        crate::error::check_count(
            "weights in a network to trace",
            MOST_WEIGHTS,
            Some(network.parameters().count()),
        )?;
        let (mut trace, mut before) = (Trace::new(network.as_ref()), network.as_ref().clone());
        let (mut steps, mut seen, mut note) = (0, 0, None);
        let (inputs, rows) = (lesson.inputs, lesson.rows);
        let mut record = |after: &R::Network, batch: &[u32]| {
            if trace.values.len() >= MOST_NUMBERS {
                note = Some(Note::TraceCut { updates: steps });
                return;
            }
            steps += 1;
            for &item in batch {
                trace.values.extend(
                    [steps, seen / rows.len() + 1, rows[item as usize] as usize + 1]
                        .map(|count| count as f64),
                );
                trace.add_units(&before, inputs.row(item as usize));
                trace.values.extend(after.parameters().values().map(T::widen));
                seen += 1;
            }
            before.clone_from(after.as_ref());
        };
        self.plan(epochs);
        let history = trainer.train_with(
            network,
            lesson.data,
            self.meter(epochs)
                .watch(&self.threads)
                .validation(lesson.validation)
                .on_step(&mut record),
        )?;
        Ok(Traced { history, trace: Some(trace), note })
    }
}

impl Traced {
    /// The outcome of training on these rows.
    pub(crate) fn outcome<T: Real>(
        self,
        encoding: nn_io::Encoding,
        network: nn_io::Trained<T>,
        rows: &[u32],
        settings: crate::settings::Settings,
    ) -> Result<crate::fit::Outcome, Error> {
        let outcome = crate::fit::Outcome::new(encoding, network, rows, settings, self.history)?;
        Ok(crate::fit::Outcome { trace: self.trace, notes: Vec::from_iter(self.note), ..outcome })
    }
}
