//! A network in the other float type, by way of its record.

use std::{any::Any, borrow::Cow};

use nn_core::Real;

use super::record::NetworkRecord;
use crate::{
    error::Error,
    family::Trained,
    model::{Either, Model, either},
};

impl Model {
    /// The network: borrowed in the model's own precision, and converted for the other, which
    /// fails only if a weight is too large for `f32`.
    pub fn network<T: Real>(&self) -> Result<Cow<'_, Trained<T>>, Error> {
        either!(Either, &self.network, network => match (network as &dyn Any).downcast_ref() {
            Some(same) => Ok(Cow::Borrowed(same)),
            None => NetworkRecord::of(network).restore().map(Cow::Owned),
        })
    }
}
