//! Columns as time axes: their dates, their steps, and how they go on.

mod axis;
mod cadence;
mod clock;
mod continuation;
mod steps;

pub use clock::Clock;
