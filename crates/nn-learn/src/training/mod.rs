//! The one loop behind every iterative rule: shuffle, step, score, keep the best, stop.

mod goal;
mod rule;
mod run;
mod trainer;
mod watch;

pub use goal::{Goal, Measure};
pub use rule::Rule;
pub(crate) use rule::{Outcome, Step};
pub use run::Run;
pub use trainer::Trainer;
pub use watch::Watch;
