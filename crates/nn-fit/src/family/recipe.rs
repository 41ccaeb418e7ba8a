//! All that differs between the families.

use nn_core::Real;
use nn_io::{Family, Table};

use super::{outcome::Outcome, runner::Runner};
use crate::{
    data::{Dataset, TableUse},
    error::Error,
    options::Options,
    role::Role,
};

/// A family's settings. Only this crate implements it; use it through a [`Fit`](crate::Fit).
pub trait Recipe: Sync {
    /// The family that it trains.
    const FAMILY: Family;

    /// Refuses settings that are out of range, or cannot apply.
    #[doc(hidden)]
    fn check(&self, options: &Options<'_>) -> Result<(), Error>;

    /// What it takes a table's rows and columns for.
    #[doc(hidden)]
    fn table_use(&self) -> TableUse;

    /// The columns that the family itself gives a role.
    #[doc(hidden)]
    fn special_columns(
        &self,
        _: &Table,
        _: &Options<'_>,
        _targets: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        Ok(Vec::new())
    }

    /// Trains a model on these rows, which may be those of one fold.
    #[doc(hidden)]
    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error>;
}
