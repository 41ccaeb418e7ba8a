//! How well a model does on a table.

mod evaluate;
mod importance;
mod scorer;
mod scores;
mod series;

pub use evaluate::{Evaluation, evaluate};
pub(crate) use evaluate::{evaluate_after, score};
pub use importance::{Importance, importance};
pub(crate) use scorer::Scorer;
pub use scores::{ClassScores, NumberScores, Scores};
