#![doc = include_str!("../README.md")]

// The layers, lowest first. Each uses only those before it.
mod format;
mod progress;
mod role;

mod builder;
mod error;
mod note;
mod options;

mod data;

mod score;

mod family;
#[doc(hidden)] // For the command, whose options must spell choices as models do.
pub mod names;

mod report;

mod fit;

pub use builder::Fit;
pub use data::ColumnUse;
pub use error::Error;
pub use family::{
    elman::{Elman, ElmanRule, ElmanSettings},
    hebb::{Hebb, HebbRule, HebbSettings},
    hopfield::{Hopfield, HopfieldSettings},
    mlp::{Hidden, Mlp, MlpRule, MlpSettings},
    perceptron::{Perceptron, PerceptronSettings},
    recipe::Recipe,
    som::{Som, SomInit, SomRule, SomSettings},
    trace::Trace,
};
pub use fit::Fitted;
pub use nn_core::{Activation, Cells, Distance, Stop, Threads};
pub use nn_io::{self as io, Column, Model, Precision, Reader, Table, Value};
pub use nn_learn::{self as learn, Loss, Neighborhood, Storage as HopfieldRule};
pub use note::Note;
pub use options::{Scaling, Task, Validation};
pub use progress::Progress;
pub use report::{Description, Report};
pub use role::Role;
pub use score::{ClassScores, Evaluation, Importance, NumberScores, Scores, evaluate, importance};
