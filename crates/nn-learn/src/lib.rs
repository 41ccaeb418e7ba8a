#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod backprop;
mod blocks;
mod bptt;
mod delta;
mod error;
mod examples;
mod genetic;
mod gradient;
mod hebb;
mod inputs;
mod jacobian;
mod kohonen;
mod levenberg;
mod loss;
mod optimizer;
mod pass;
mod rprop;
mod sample;
mod schedule;
mod sequences;
mod shards;
mod signals;
mod storage;
mod training;
mod window;

pub use backprop::{Backprop, BackpropSettings};
pub use bptt::{Bptt, BpttSettings};
pub use delta::{Delta, DeltaSettings};
pub use error::Error;
pub use examples::Examples;
pub use genetic::{Fitness, Genetic, GeneticSettings};
pub use hebb::{Hebb, HebbSettings};
pub use kohonen::{BatchSums, Kohonen, KohonenSettings, Neighborhood, OnlineMap};
pub use levenberg::{LevenbergMarquardt, LevenbergMarquardtSettings, MAX_SECOND_ORDER_WEIGHTS};
pub use loss::Loss;
pub use nn_core::{
    self as networks, Activation, Cells, Elman, Epoch, Feedforward, History, Hopfield, Lattice,
    Layer, Network, OneHot, Random, Real, Samples, Som, Stop, Threads, nalgebra,
};
pub use optimizer::Optimizer;
pub use rprop::{Rprop, RpropSettings};
pub use schedule::Schedule;
pub use sequences::{Sequences, Span};
pub use storage::Storage;
pub use training::{Goal, Measure, Rule, Run, Trainer, Watch};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/textbook.md")]
struct Textbook;
