#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod compression;
mod connection;
mod elman;
mod error;
mod feedforward;
mod forecaster;
mod history;
mod hopfield;
mod layer;
pub mod metrics;
mod neuron;
mod one_hot;
mod parameters;
mod scale;
mod scaler;
mod som;
mod transform;

pub use compression::Compression;
pub use connection::{Connection, Weights, WeightsMut};
pub use elman::{Context, Elman, ElmanWeights};
pub use error::Error;
pub use feedforward::{Feedforward, FeedforwardBuilder, Workspace};
pub use forecaster::{ForecastState, Forecaster, Recent};
pub use history::{Epoch, History, Stop};
pub use hopfield::{Dynamics, Hopfield, MAX_HOPFIELD_UNITS, Reached, Recall};
pub use layer::Layer;
pub use neuron::Neuron;
pub use nn_activations::{self as activations, Activation};
pub use nn_math::{self as math, Random, Real, Samples, Threads, nalgebra};
pub use one_hot::OneHot;
pub use parameters::{Block, MAX_PARAMETERS, Network, Parameters};
pub use scale::Scale;
pub use scaler::Scaler;
pub use som::{Cells, Distance, Distances, Lattice, MAX_MAP_UNITS, MapErrors, Som, Winner};
pub use transform::Transform;
