//! Multilayer feedforward networks.
//!
//! With a rule or a way of stopping set, one network is trained as asked (`single`). Otherwise the
//! weight decay is chosen by cross-validation, and the model is refitted on all the rows (`tuned`).

mod design;
mod merge;
mod settings;
mod single;
mod sizes;
mod tuned;
mod validation;
mod weighting;

use std::ops::ControlFlow;

use nn_core::Real;
use nn_io::{Family, Table};

pub use settings::{Hidden, LOSSES, MLP_RULES, Mlp, MlpRule, MlpSettings};

use super::{outcome::Outcome, recipe::Recipe, runner::Runner};
use crate::{
    data::{Dataset, TableUse},
    error::{Error, refuse},
    options::Options,
    role::Role,
};
use design::Design;

impl Recipe for MlpSettings {
    const FAMILY: Family = Family::Mlp;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        self.validate(options)
    }

    fn table_use(&self) -> TableUse {
        TableUse::SUPERVISED
    }

    fn special_columns(
        &self,
        table: &Table,
        _: &Options<'_>,
        _: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        let Some(index) = self.row_weights.as_ref().map(|name| table.find(name)).transpose()?
        else {
            return Ok(Vec::new());
        };
        match (0..table.rows()).find(|&row| {
            table.columns()[index].number(row).partial_cmp(&0.0).is_none_or(|order| order.is_lt())
        }) {
            Some(row) => Err(Error::cell(table, index, row, "a row's weight of 0 or more")),
            None => Ok(vec![(index, Role::RowWeights)]),
        }
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        refuse(
            "a numeric target",
            &[("balance", self.balance && data.target.classes().is_none())],
        )?;
        let mut design = Design::new(self, data, runner.options, rows.len())?;
        let mut sizes = Vec::new();
        if self.hidden == Some(Hidden::Auto) {
            match sizes::search::<T>(self, data, runner, rows, &design)? {
                ControlFlow::Continue(found) => (design, sizes) = found,
                ControlFlow::Break(best_so_far) => return Ok(best_so_far),
            }
        }
        let outcome = match tuned::Search::plan(self, data, runner, rows, &design) {
            Some(search) => search.run::<T>(data, runner, rows, &design)?,
            None => single::train::<T>(data, runner, rows, &design)?,
        };
        Ok(outcome.edit_training(|training| training.sizes = sizes))
    }
}
