#![doc = include_str!("../README.md")]

mod draw;
mod error;
mod kind;
mod picture;
mod plot;
#[cfg(feature = "png")]
mod png;
mod views;

pub use error::Error;
pub use kind::Kind;
pub use nn_io::{self as io, Model, OutputFile, Table, Threads};
pub use picture::{Format, Picture};
pub use plot::Plot;
