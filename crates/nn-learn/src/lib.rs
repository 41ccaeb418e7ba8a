#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod backprop;
mod error;
mod examples;
mod loss;
mod optimizer;
mod pass;
mod schedule;
mod shards;
mod training;

pub use backprop::{Backprop, BackpropRule};
pub use error::Error;
pub use examples::Examples;
pub use loss::Loss;
pub use nn_core::{
    self as networks, Activation, Epoch, Feedforward, History, Layer, Network, Random, Real,
    Samples, Stop, Threads,
};
pub use optimizer::Optimizer;
pub use schedule::Schedule;
pub use training::{Goal, Measure, Rule, Run, Trainer, Watch};
