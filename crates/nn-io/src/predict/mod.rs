//! Running a model on raw values: a record at a time, or a table.

#[cfg(feature = "table")]
mod csv;
mod engine;
mod forecast;
#[cfg(feature = "table")]
mod future;
mod predictions;
#[cfg(feature = "table")]
mod steps;
#[cfg(feature = "table")]
mod table;

use std::sync::Arc;

use engine::Engine;
pub use predictions::{Prediction, Predictions};

use crate::{
    Error, Family, Model, OutputColumn, PredictNote, Value,
    encoding::Tally,
    model::{Either, either},
};

#[derive(Debug)]
enum Engines<'m> {
    F32(Engine<'m, f32>),
    F64(Engine<'m, f64>),
}

/// A model at work. It holds the scratch space, and an Elman network's place in its sequence, so
/// give each thread its own. Once warm, a record allocates nothing, except for a Hopfield recall.
#[derive(Debug)]
pub struct Predictor<'m> {
    model: &'m Model,
    engine: Engines<'m>,
    columns: Arc<[OutputColumn]>,
    tally: Tally,
    forecast_note: Option<PredictNote>,
    /// The last prediction.
    row: Vec<f64>,
    #[cfg(feature = "table")]
    stream: table::Stream,
}

impl Model {
    /// A predictor, at the start of a sequence.
    pub fn predictor(&self) -> Predictor<'_> {
        let engine = match &self.network {
            Either::F32(network) => Engines::F32(Engine::new(self, network)),
            Either::F64(network) => Engines::F64(Engine::new(self, network)),
        };
        let columns: Arc<[_]> =
            either!(Either, &self.network, it => it.columns(self.encoding(), false)).into();
        Predictor {
            model: self,
            engine,
            tally: Tally::new(self.encoding().inputs.len()),
            forecast_note: None,
            row: vec![0.0; columns.len()],
            columns,
            #[cfg(feature = "table")]
            stream: table::Stream::default(),
        }
    }
}

impl Predictor<'_> {
    /// Adds the columns `NAME_low` and `NAME_high`, between which the truth lies with this probability.
    pub fn interval(mut self, level: f64) -> Result<Self, Error> {
        if self.model.family() != Family::Mlp
            || self.model.encoding().targets.quantities().is_empty()
        {
            return Err(Error::NotApplicable { what: "an interval", needs: "an mlp regression" });
        }
        let half_widths = self.model.calibration().half_widths(level)?;
        either!(Engines, &mut self.engine, engine => engine.half_widths = half_widths);
        self.columns =
            either!(Either, &self.model.network, it => it.columns(self.model.encoding(), true))
                .into();
        self.row.resize(self.columns.len(), 0.0);
        Ok(self)
    }

    /// Sets the order in which a Hopfield network updates its units.
    pub fn dynamics(mut self, dynamics: nn_core::Dynamics) -> Result<Self, Error> {
        if self.model.family() != Family::Hopfield {
            return Err(Error::NotApplicable {
                what: "an order of recall",
                needs: "a hopfield model",
            });
        }
        either!(Engines, &mut self.engine, engine => engine.dynamics = dynamics);
        Ok(self)
    }

    /// What each value of a prediction is.
    pub fn columns(&self) -> &[OutputColumn] {
        &self.columns
    }

    /// Predicts from one value for each of the encoding's [inputs](crate::Encoding::inputs), in
    /// their order. For an Elman model it is the next step of the sequence, and a gap repeats the
    /// last value.
    pub fn record<'v>(
        &mut self,
        values: &[impl Into<Value<'v>> + Copy],
    ) -> Result<Prediction<'_>, Error> {
        #[cfg(feature = "table")]
        self.stream.clock.restart();
        let values = values.iter().map(|&value| value.into());
        either!(Engines, &mut self.engine, engine => engine.record(values, &mut self.row, &mut self.tally))?;
        Ok(Prediction::new(&self.columns, &self.row))
    }

    /// Starts a new sequence.
    pub fn reset(&mut self) {
        either!(Engines, &mut self.engine, engine => engine.sequence.reset());
        #[cfg(feature = "table")]
        self.stream.clock.restart();
    }

    /// Starts the counts behind [`notes`](Self::notes) again.
    pub fn clear_notes(&mut self) {
        self.tally = Tally::new(self.model.encoding().inputs.len());
        self.forecast_note = None;
        #[cfg(feature = "table")]
        {
            (self.stream.skipped, self.stream.uncounted) = (0, 0);
        }
    }

    /// What was odd about the values so far, and about the last forecast.
    pub fn notes(&self) -> Vec<PredictNote> {
        let mut notes = self.tally.notes(&self.model.encoding().inputs);
        #[cfg(feature = "table")]
        notes.extend(self.time_notes());
        notes.extend(self.forecast_note.clone());
        notes
    }
}
