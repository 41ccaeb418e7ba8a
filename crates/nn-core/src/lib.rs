#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod connection;
mod error;
mod feedforward;
mod history;
mod layer;
pub mod metrics;
mod neuron;
mod parameters;
mod scaler;

pub use connection::{Connection, Weights, WeightsMut};
pub use error::Error;
pub use feedforward::{Feedforward, FeedforwardBuilder, Workspace};
pub use history::{Epoch, History, Stop};
pub use layer::Layer;
pub use neuron::Neuron;
pub use nn_activations::{self as activations, Activation};
pub use nn_math::{self as math, Random, Real, Samples, Threads, nalgebra};
pub use parameters::{Block, MAX_PARAMETERS, Network, Parameters};
pub use scaler::{Scale, Scaler};
