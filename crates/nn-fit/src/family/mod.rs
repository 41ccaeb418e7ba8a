//! A [`Recipe`](recipe::Recipe) for each family of networks, and what they share.

pub(crate) mod outcome;
pub(crate) mod recipe;
pub(crate) mod runner;
pub(crate) mod settings;
pub(crate) mod trace;

pub(crate) mod elman;
pub(crate) mod hebb;
pub(crate) mod hopfield;
pub(crate) mod mlp;
pub(crate) mod perceptron;
pub(crate) mod som;
