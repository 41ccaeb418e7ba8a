//! Forecasting past the last row, by taking each prediction as the value that it predicts.

use nn_core::Real;

use super::{Engines, Prediction, Predictions, Predictor, engine::Engine};
use crate::{
    Error, Oddity, OutputColumn, PredictNote, Series, Trained, Value, encoding::Tally,
    model::either,
};

/// The most steps in one forecast.
const MAX_STEPS: usize = 10_000_000;

impl Predictor<'_> {
    /// The targets in the `steps` rows after those that an Elman model has been given. The
    /// predictor stays where it was in the sequence.
    pub fn forecast(&mut self, steps: usize) -> Result<Predictions, Error> {
        self.check_forecast(steps)?;
        let values = either!(Engines, &mut self.engine, engine => {
            let before = engine.sequence.clone();
            let values = engine.forecast(steps, &self.columns);
            engine.sequence = before;
            let rows = (engine.series()?.warm_up + 1).saturating_sub(engine.sequence.given);
            let (column, oddity) = (self.columns[0].name.clone(), Oddity::ShortHistory);
            self.forecast_note = (rows > 0).then_some(PredictNote { column, oddity, rows });
            values?
        });
        Ok(Predictions { columns: self.columns.clone(), values })
    }

    /// Fails if such a forecast cannot work for this model, whatever rows it is given.
    pub(super) fn check_forecast(&self, steps: usize) -> Result<(), Error> {
        nn_core::Error::check_limit("steps", MAX_STEPS, steps)?;
        either!(Engines, &self.engine, engine => {
            engine.series()?;
            let other = engine.fed_by.iter().position(Option::is_none);
            other.map_or(Ok(()), |at| Err(Error::NeedsFuture(self.model.encoding().inputs[at].name.clone())))
        })
    }
}

impl<'m, T: Real> Engine<'m, T> {
    /// The series, if it predicts later rows.
    pub fn series(&self) -> Result<&'m Series<T>, Error> {
        match self.network {
            Trained::Elman(series) if series.horizon > 0 => Ok(series),
            _ => Err(Error::NotApplicable {
                what: "a forecast",
                needs: "an elman model with a horizon of 1 or more",
            }),
        }
    }

    /// Whether an earlier step has predicted the next row.
    pub fn can_feed_back(&self, columns: &[OutputColumn]) -> bool {
        self.series()
            .is_ok_and(|series| self.sequence.pending.len() == series.horizon * columns.len())
    }

    /// Puts what was predicted for the next row into those of its encoded `inputs` that are targets.
    pub fn feed_back(&mut self, inputs: &mut [T], columns: &[OutputColumn]) -> Result<(), Error> {
        let predicted: Vec<f64> =
            self.sequence.pending.iter().take(columns.len()).copied().collect();
        let predicted = Prediction::new(columns, &predicted);
        let value = |target: &Option<usize>| {
            target.and_then(|at| predicted.iter().nth(at)).map_or(Value::Gap, |(_, value)| value)
        };
        let mut unheard = Tally::new(self.fed_by.len());
        self.encoder.record(
            self.fed_by.iter().map(value),
            [&mut self.inputs, &mut self.coded],
            &mut unheard,
        )?;
        let mut start = 0;
        for (input, target) in self.encoder.encoding.inputs.iter().zip(&self.fed_by) {
            let places = start..start + input.width();
            start = places.end;
            if target.is_some() {
                inputs[places.clone()].copy_from_slice(&self.inputs[places]);
            }
        }
        Ok(())
    }

    fn forecast(&mut self, steps: usize, columns: &[OutputColumn]) -> Result<Vec<f64>, Error> {
        let (series, targets) = (self.series()?, &self.encoder.encoding.targets);
        if !self.can_feed_back(columns) {
            return Err(Error::NotApplicable {
                what: "a forecast",
                needs: "at least as many rows as the model's horizon",
            });
        }
        let mut values: Vec<f64> = self.sequence.pending.iter().copied().collect();
        let (mut inputs, mut next) =
            (vec![T::ZERO; self.encoder.one_hot.width()], vec![0.0; columns.len()]);
        for _ in series.horizon..steps {
            self.feed_back(&mut inputs, columns)?;
            self.sequence.step(series, targets, &mut inputs, &mut next)?;
            values.extend(&next);
        }
        values.truncate(steps * columns.len());
        Ok(values)
    }
}
