//! Forecasting past the last row, by taking each prediction as the value that it predicts.

use nn_core::Real;

use super::{Engines, OutputColumn, Prediction, Predictions, Predictor, engine::Engine};
use crate::{Error, Tally, Trained, Value, model::either};

/// The most steps in one forecast.
const MAX_STEPS: usize = 10_000_000;

impl Predictor<'_> {
    /// The targets in the `steps` rows after those that an Elman model has been given. The
    /// predictor stays where it was in the sequence. Rows of gaps at the end are forecast too, on the way.
    pub fn forecast(&mut self, steps: usize) -> Result<Predictions, Error> {
        nn_core::Error::check_limit("steps", MAX_STEPS, steps)?;
        let values = either!(Engines, &mut self.engine, engine => {
            let before = engine.sequence.clone();
            let mut blank = 0;
            if let Some((rows, known)) = engine.sequence.blank.take() {
                (blank, engine.sequence) = (rows, *known);
            }
            let values = engine.forecast(blank + steps, &self.columns);
            engine.sequence = before;
            values?.split_off(blank * self.columns.len())
        });
        Ok(Predictions { columns: self.columns.clone(), values })
    }

    /// Fails if [`forecast`](Self::forecast) cannot work for this model, whatever rows it is given.
    pub fn check_forecast(&self) -> Result<(), Error> {
        either!(Engines, &self.engine, engine => engine.feedback().map(drop))
    }
}

impl<T: Real> Engine<'_, T> {
    /// The horizon, and the target that each input is.
    fn feedback(&self) -> Result<(usize, Vec<usize>), Error> {
        let horizon = match self.network {
            Trained::Elman(series) if series.horizon > 0 => series.horizon,
            _ => {
                return Err(Error::NotApplicable {
                    what: "a forecast",
                    needs: "an elman model with a horizon of 1 or more",
                });
            }
        };
        let (inputs, targets) =
            (&self.encoder.encoding.inputs, self.encoder.encoding.targets.names());
        let target = |name: &String| {
            targets
                .iter()
                .position(|target| target == name)
                .ok_or_else(|| Error::NeedsFuture(name.clone()))
        };
        Ok((horizon, inputs.iter().map(|input| target(&input.name)).collect::<Result<_, _>>()?))
    }

    fn forecast(&mut self, steps: usize, columns: &[OutputColumn]) -> Result<Vec<f64>, Error> {
        let ((horizon, sources), width) = (self.feedback()?, columns.len());
        if self.sequence.pending.len() < horizon * width {
            return Err(Error::NotApplicable {
                what: "a forecast",
                needs: "at least as many rows as the model's horizon",
            });
        }
        let mut values: Vec<f64> = self.sequence.pending.iter().copied().collect();
        let (mut next, mut tally) = (vec![0.0; width], Tally::new(sources.len()));
        for step in 0..steps.saturating_sub(horizon) {
            let known = Prediction::new(columns, &values[step * width..][..width]);
            let record = sources
                .iter()
                .map(|&target| known.iter().nth(target).map_or(Value::Gap, |(_, value)| value));
            self.record(record, &mut next, &mut tally)?;
            values.extend(&next);
        }
        values.truncate(steps * width);
        Ok(values)
    }
}
