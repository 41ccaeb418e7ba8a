//! What each choice is called, in a model's settings and on the command line.

pub use crate::family::{
    elman::ELMAN_RULES,
    hebb::HEBB_RULES,
    hopfield::HOPFIELD_RULES,
    mlp::{LOSSES, MLP_RULES},
    settings::Names,
    som::{NEIGHBORHOODS, SOM_RULES},
};
