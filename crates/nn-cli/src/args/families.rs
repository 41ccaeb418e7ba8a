//! Each family's own options.

use clap::{Args, Subcommand};
use nn_fit::{
    Activation, Cells, Distance, ElmanRule, HebbRule, Hidden, HopfieldRule, Loss, MlpRule,
    Neighborhood, SomInit, SomRule, names,
};

use super::{
    training::{Common, Iterative, Splits, Supervised, Textbook},
    values::{batch, grid, hidden, one_of},
};

#[derive(Debug, Subcommand)]
pub enum Family {
    /// A multilayer feedforward network, for classes or numbers
    #[command(after_help = "Example:\n  nn train mlp penguins.csv --target species -o penguins.nn")]
    Mlp(MlpArgs),
    /// One layer, by the Delta rule
    #[command(after_help = "Example:\n  nn train perceptron gates.csv --target and --inputs a,b")]
    Perceptron(PerceptronArgs),
    /// One layer without targets, which finds the principal components
    #[command(after_help = "Example:\n  nn train hebb penguins.csv --units 2 -o components.nn")]
    Hebb(HebbArgs),
    /// A recurrent network, for sequences and forecasts
    #[command(
        after_help = "Example:\n  nn train elman sunspots.csv --target sunspots -o sunspots.nn"
    )]
    Elman(ElmanArgs),
    /// An associative memory of two-valued patterns
    #[command(
        after_help = "Example:\n  nn train hopfield letters.csv --label letter -o letters.nn"
    )]
    Hopfield(HopfieldArgs),
    /// A self-organizing map
    #[command(
        after_help = "Example:\n  nn train som penguins.csv --label species --clusters 3 -o map.nn"
    )]
    Som(SomArgs),
}

#[derive(Debug, Args)]
pub struct MlpArgs {
    #[command(flatten)]
    pub supervised: Supervised,
    #[command(flatten)]
    pub splits: Splits,
    #[command(flatten)]
    pub iterative: Iterative,
    #[command(flatten)]
    pub textbook: Textbook,
    /// The learning rule; bp is textbook gradient descent
    #[arg(long, value_parser = one_of(names::MLP_RULES))]
    pub rule: Option<MlpRule>,
    /// The units in each hidden layer; auto searches for the smallest good size; none has no hidden layer
    #[arg(long, value_name = "N,…|auto|none", value_parser = hidden)]
    pub hidden: Option<Hidden>,
    /// That of the hidden layers: linear, ramp, threshold, sign, sigmoid, bipolar-sigmoid, tanh, relu, leaky-relu or softsign; parameters follow a colon, as in sigmoid:2
    #[arg(long, value_name = "NAME")]
    pub activation: Option<Activation>,
    /// That of the output layer: any of those, or softmax
    #[arg(long, value_name = "NAME")]
    pub output_activation: Option<Activation>,
    /// The error to lower
    #[arg(long, value_parser = one_of(names::LOSSES))]
    pub loss: Option<Loss>,
    /// The rows in one update
    #[arg(long, value_name = "N|all", value_parser = batch)]
    pub batch: Option<usize>,
    /// The momentum of --rule bp
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub momentum: Option<f64>,
    /// The weight decay
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub decay: Option<f64>,
    /// Let each class count alike, however many rows it has
    #[arg(long)]
    pub balance: bool,
    /// The column that says how much each row counts
    #[arg(long, value_name = "COL")]
    pub row_weights: Option<String>,
    #[command(flatten, next_help_heading = None)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct PerceptronArgs {
    #[command(flatten)]
    pub supervised: Supervised,
    #[command(flatten)]
    pub splits: Splits,
    #[command(flatten)]
    pub iterative: Iterative,
    #[command(flatten)]
    pub textbook: Textbook,
    /// Such as sign or sigmoid; linear is Adaline [default: threshold]
    #[arg(long, value_name = "NAME")]
    pub activation: Option<Activation>,
    /// Multiply each change by the activation's derivative
    #[arg(long)]
    pub derivative: bool,
    /// The first weights, unit by unit, for the scaled inputs; the biases may follow
    #[arg(long, value_name = "W,…", value_delimiter = ',', allow_hyphen_values = true)]
    pub initial: Vec<f64>,
    #[command(flatten, next_help_heading = None)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct HebbArgs {
    #[command(flatten)]
    pub iterative: Iterative,
    #[command(flatten)]
    pub textbook: Textbook,
    /// hebb is the textbook rule: one pass, in file order, unscaled [default: sanger]
    #[arg(long, value_parser = one_of(names::HEBB_RULES))]
    pub rule: Option<HebbRule>,
    /// The number of outputs
    #[arg(long, value_name = "N")]
    pub units: Option<usize>,
    /// Such as sign or bipolar-sigmoid [default: linear]
    #[arg(long, value_name = "NAME")]
    pub activation: Option<Activation>,
    /// The share of each weight that an update forgets
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub decay: Option<f64>,
    /// The first weights, unit by unit
    #[arg(long, value_name = "W,…", value_delimiter = ',', allow_hyphen_values = true)]
    pub initial: Vec<f64>,
    #[command(flatten, next_help_heading = None)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct ElmanArgs {
    #[command(flatten)]
    pub supervised: Supervised,
    /// Predict this many rows ahead; with 0, the other columns predict the same row [default: 1]
    #[arg(long, value_name = "N")]
    pub horizon: Option<usize>,
    /// The column whose change starts a new sequence
    #[arg(long, value_name = "COL")]
    pub sequence: Option<String>,
    #[command(flatten)]
    pub iterative: Iterative,
    /// elman goes one step back [default: bptt]
    #[arg(long, value_parser = one_of(names::ELMAN_RULES))]
    pub rule: Option<ElmanRule>,
    /// The number of hidden units
    #[arg(long, value_name = "N")]
    pub hidden: Option<usize>,
    /// The steps that an error flows back
    #[arg(long, value_name = "N")]
    pub window: Option<usize>,
    /// The rows that the linear path sees; 0 for none
    #[arg(long, value_name = "N")]
    pub lags: Option<usize>,
    /// The sequences, or pieces of one, in an update
    #[arg(long, value_name = "N|all", value_parser = batch)]
    pub batch: Option<usize>,
    #[command(flatten, next_help_heading = None)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct HopfieldArgs {
    /// The column that names the patterns
    #[arg(long, value_name = "COL")]
    pub label: Option<String>,
    /// How patterns are stored [default: projection]
    #[arg(long, value_parser = one_of(names::HOPFIELD_RULES))]
    pub rule: Option<HopfieldRule>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
pub struct SomArgs {
    /// A column of classes to label the units by
    #[arg(long, value_name = "COL")]
    pub label: Option<String>,
    /// Group the units into K regions
    #[arg(long, value_name = "K")]
    pub clusters: Option<usize>,
    #[command(flatten)]
    pub iterative: Iterative,
    /// [default: batch]
    #[arg(long, value_parser = one_of(names::SOM_RULES))]
    pub rule: Option<SomRule>,
    /// The map's width and height; Nx1 is a chain
    #[arg(long, value_name = "WxH", value_parser = grid)]
    pub grid: Option<(usize, usize)>,
    /// [default: hex]
    #[arg(long, value_parser = one_of(&[("hex", Cells::Hexagonal), ("rect", Cells::Rectangular)]))]
    pub lattice: Option<Cells>,
    /// Join opposite edges
    #[arg(long)]
    pub torus: bool,
    /// [default: gaussian]
    #[arg(long, value_name = "SHAPE", value_parser = one_of(names::NEIGHBORHOODS))]
    pub neighborhood: Option<Neighborhood>,
    /// The neighbourhood's first radius
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    pub radius: Option<f64>,
    /// Its last radius; a smaller one fits closer, and folds the map more
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    pub final_radius: Option<f64>,
    /// [default: euclidean]
    #[arg(long, value_parser = one_of(&[("euclidean", Distance::Euclidean), ("cosine", Distance::Cosine)]))]
    pub distance: Option<Distance>,
    /// Where the units start [default: pca]
    #[arg(long, value_parser = one_of(&[("pca", SomInit::Pca), ("random", SomInit::Random)]))]
    pub init: Option<SomInit>,
    /// Start small, and insert rows and columns where the error is highest, up to the grid's number of units
    #[arg(long)]
    pub grow: bool,
    #[command(flatten, next_help_heading = None)]
    pub common: Common,
}
