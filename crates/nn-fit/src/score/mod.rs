//! How well a model does on a table.

mod evaluate;
mod importance;
mod scorer;
mod scores;
mod series;

pub(crate) use evaluate::score;
pub use evaluate::{Evaluation, evaluate};
pub use importance::{Importance, importance};
pub(crate) use scorer::Scorer;
pub use scores::{ClassScores, NumberScores, Scores};
