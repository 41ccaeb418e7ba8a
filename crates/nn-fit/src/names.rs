//! What each choice is called, in a model's settings and on the command line.

use crate::{ElmanRule, HebbRule, HopfieldRule, Loss, MlpRule, Neighborhood, SomRule};

/// Each value of a choice, with its name.
pub type Names<C> = &'static [(&'static str, C)];

/// The rules of an mlp.
pub const MLP_RULES: Names<MlpRule> = &[
    ("bp", MlpRule::Bp),
    ("adam", MlpRule::Adam),
    ("rprop", MlpRule::Rprop),
    ("lm", MlpRule::Lm),
    ("bayes", MlpRule::Bayes),
    ("genetic", MlpRule::Genetic),
];
/// The losses. Of two names, the first is the one that is stored.
pub const LOSSES: Names<Loss> = &[
    ("squared-error", Loss::SquaredError),
    ("mse", Loss::SquaredError),
    ("cross-entropy", Loss::CrossEntropy),
];
/// The Hebbian rules.
pub const HEBB_RULES: Names<HebbRule> =
    &[("hebb", HebbRule::Hebb), ("oja", HebbRule::Oja), ("sanger", HebbRule::Sanger)];
/// The rules of an Elman network.
pub const ELMAN_RULES: Names<ElmanRule> = &[("bptt", ElmanRule::Bptt), ("elman", ElmanRule::Elman)];
/// The storage rules of a Hopfield network.
pub const HOPFIELD_RULES: Names<HopfieldRule> = &[
    ("hebb", HopfieldRule::Hebb),
    ("storkey", HopfieldRule::Storkey),
    ("projection", HopfieldRule::Projection),
];
/// The rules of a map.
pub const SOM_RULES: Names<SomRule> = &[("batch", SomRule::Batch), ("online", SomRule::Online)];
/// The neighbourhoods of a map.
pub const NEIGHBORHOODS: Names<Neighborhood> =
    &[("gaussian", Neighborhood::Gaussian), ("bubble", Neighborhood::Bubble)];

pub(crate) fn of<C: PartialEq>(names: Names<C>, choice: C) -> &'static str {
    names.iter().find(|known| known.1 == choice).map_or("", |known| known.0)
}
