//! What a model file holds, as plain data.
//!
//! Released files depend on the order and the names of every field and variant here. The records
//! are apart from the types that programs use so that those can change freely, and are read through
//! validating constructors.

mod encoding;
mod network;
mod source;
mod text;

pub(super) use encoding::{InputRecord, TargetsRecord, one};
pub(super) use network::NetworkRecord;
use nn_core::{Epoch, History, Real, Stop};
use serde::{Deserialize, Serialize};
pub(super) use source::SourceRecord;
pub(super) use text::Text;

use crate::{
    encoding::Encoding,
    error::Error,
    family::Trained,
    interval::Calibration,
    model::{Model, SizeTrial, Training},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelRecord<T> {
    pub inputs: Vec<InputRecord>,
    #[serde(default)]
    pub targets: TargetsRecord,
    pub network: NetworkRecord<T>,
    #[serde(default)]
    pub source: SourceRecord,
    #[serde(default)]
    pub training: TrainingRecord,
    #[serde(default)]
    pub held_out_errors: Vec<Vec<f64>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TrainingRecord {
    rows: usize,
    settings: Vec<(Text, Text)>,
    stop: Option<Text>,
    /// Epoch, training error, validation error.
    kept: Option<(usize, f64, Option<f64>)>,
    curve: Vec<(usize, f64, Option<f64>)>,
    /// Hidden units, error, standard error.
    sizes: Vec<(usize, f64, f64)>,
}

impl<T: Real> ModelRecord<T> {
    pub(super) fn of(model: &Model, network: &Trained<T>) -> Self {
        let (encoding, Training { rows, settings, history, sizes }) =
            (model.encoding(), model.training());
        // JSON has no way to write an error that is not finite, so neither form keeps one.
        let point = |epoch: &Epoch| {
            let validation = epoch.validation.filter(|error| error.is_finite());
            epoch.error.is_finite().then_some((epoch.number, epoch.error, validation))
        };
        Self {
            inputs: encoding.inputs.iter().map(InputRecord::of).collect(),
            targets: TargetsRecord::of(&encoding.targets),
            network: NetworkRecord::of(network),
            source: SourceRecord::of(&encoding.source),
            training: TrainingRecord {
                rows: *rows,
                settings: settings
                    .iter()
                    .map(|(name, value)| (Text::of(name), Text::of(value)))
                    .collect(),
                stop: history.stop.map(|stop| Text::of(stop.name())),
                kept: history.kept.as_ref().and_then(point),
                curve: history.curve.iter().filter_map(point).collect(),
                sizes: sizes
                    .iter()
                    .filter(|size| size.error.is_finite() && size.standard_error.is_finite())
                    .map(|size| (size.hidden, size.error, size.standard_error))
                    .collect(),
            },
            held_out_errors: model.calibration().errors().to_vec(),
        }
    }

    pub(super) fn restore(self) -> Result<Model, Error> {
        let inputs = self.inputs.into_iter().map(InputRecord::restore).collect::<Result<_, _>>()?;
        let encoding =
            Encoding { inputs, targets: self.targets.restore(), source: self.source.restore()? };
        let TrainingRecord { rows, settings, stop, kept, curve, sizes } = self.training;
        let epoch = |(number, error, validation)| Epoch { number, error, validation };
        let stop = stop.and_then(|name| Stop::from_name(&name.0));
        let training = Training {
            rows,
            settings: settings.into_iter().map(|(name, value)| (name.0, value.0)).collect(),
            history: History {
                curve: curve.into_iter().map(epoch).collect(),
                kept: kept.map(epoch),
                stop,
            },
            sizes: sizes
                .into_iter()
                .map(|(hidden, error, standard_error)| SizeTrial { hidden, error, standard_error })
                .collect(),
        };
        let calibration = Calibration::new(self.held_out_errors)?;
        Model::new(encoding, self.network.restore()?)?
            .with_training(training)
            .with_calibration(calibration)
    }
}
