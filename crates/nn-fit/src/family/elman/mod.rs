//! Sequences and forecasts: a linear path on the recent rows, and an Elman network for what it leaves.

mod linear;
mod settings;
mod stage;
mod steps;
mod training;

use nn_core::Real;
use nn_io::{Family, Table, Trained};

pub use settings::{ELMAN_RULES, Elman, ElmanRule, ElmanSettings};

use super::{outcome::Outcome, recipe::Recipe, runner::Runner};
use crate::{
    data::{Dataset, InputKinds, RowKind, TableUse, TargetUse, Timeline, find_all, time_axis},
    error::{Error, refuse},
    options::Options,
    role::Role,
};

impl Recipe for ElmanSettings {
    const FAMILY: Family = Family::Elman;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        self.validate(options)
    }

    fn table_use(&self) -> TableUse {
        let inputs = if self.horizon == Some(0) {
            InputKinds::NumbersAndCategories
        } else {
            InputKinds::WithPastTargets
        };
        TableUse { rows: RowKind::TimeSteps, target: TargetUse::Predicted, inputs }
    }

    fn special_columns(
        &self,
        table: &Table,
        options: &Options<'_>,
        targets: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        let inherited = options.inherited_network::<f32>()?;
        let sequence = match inherited.as_deref() {
            Some(Trained::Elman(series)) => {
                series.sequence.as_ref().map(|name| table.find_name(name))
            }
            _ => self.sequence.as_ref().map(|name| table.find(name)),
        };
        let sequence = sequence.transpose()?;
        let mut timeline = Timeline::default();
        timeline.extend(
            table,
            table.rows(),
            sequence.map(|index| table.columns()[index].name()),
            None,
        )?;
        let spoken_for = [
            targets,
            sequence.as_slice(),
            &find_all(table, &options.ignore)?,
            &find_all(table, &options.inputs)?,
        ]
        .concat();
        let axes = (0..table.columns().len()).filter(|index| {
            !spoken_for.contains(index) && time_axis::times(&timeline, table, *index).is_some()
        });
        Ok(axes
            .map(|index| (index, Role::Time))
            .chain(sequence.map(|index| (index, Role::Sequence)))
            .collect())
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        _: &[u32],
    ) -> Result<Outcome, Error> {
        refuse(
            "classes",
            &[("lags", data.target.classes().is_some() && self.lags.is_some_and(|lags| lags > 0))],
        )?;
        training::train::<T>(self, data, runner)
    }
}
