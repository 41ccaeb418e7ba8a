//! The options of `nn train` that several families share.

use std::path::PathBuf;

use clap::Args;
use nn_fit::{Precision, Scaling, Task};

use super::{
    data::{ReaderArgs, ThreadArgs},
    values::one_of,
};

#[derive(Debug, Args)]
pub struct Common {
    /// The table: CSV, a workbook, ARFF, .npy, IDX, FANN, SOM_PAK, a folder of images, or - for standard input
    pub data: PathBuf,
    /// Where to save the model; without it, nothing is saved
    #[arg(short, long, value_name = "MODEL")]
    pub output: Option<PathBuf>,
    /// The input columns, by name or number [default: all that look useful]
    #[arg(long, value_name = "COL,…")]
    pub inputs: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COL,…")]
    pub ignore: Vec<String>,
    /// A file with a target or a label for each row, as beside IDX or NumPy inputs
    #[arg(long, value_name = "FILE")]
    pub target_file: Option<PathBuf>,
    /// A table to score once, at the end
    #[arg(long, value_name = "FILE")]
    pub test: Option<PathBuf>,
    /// The --target-file of the test table
    #[arg(long, value_name = "FILE", requires = "test")]
    pub test_target_file: Option<PathBuf>,
    /// Go on from this model's weights, keeping its encoding
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,
    /// Decides every random draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The float type [default: f32]
    #[arg(long, value_name = "TYPE", value_parser = one_of(&[("f32", Precision::F32), ("f64", Precision::F64)]))]
    pub precision: Option<Precision>,
    #[command(flatten)]
    pub threads: ThreadArgs,
    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Show no progress, notes or text report
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub reader: ReaderArgs,
}

/// For every family that learns in epochs.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Training (chosen from the data unless given)")]
pub struct Iterative {
    /// Columns whose numbers are codes for categories
    #[arg(long, value_name = "COL,…")]
    pub categorical: Vec<String>,
    /// How numbers are scaled [default: standard, and an mlp first compresses long tails; 0 to 1 for pixels]
    #[arg(long, value_name = "HOW", value_parser = one_of(&[("standard", Scaling::Standard), ("range", Scaling::Range), ("none", Scaling::None)]))]
    pub scale: Option<Scaling>,
    /// The most passes over the data
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// The learning rate
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    pub rate: Option<f64>,
    /// Take the rows in file order
    #[arg(long)]
    pub no_shuffle: bool,
}

/// For every family that has targets.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Targets and validation")]
pub struct Supervised {
    /// The column to predict, or several numeric ones
    #[arg(short, long, value_name = "COL,…")]
    pub target: Vec<String>,
    /// What the target is [default: classes if it is text, two values, or up to 20 whole numbers that recur]
    #[arg(long, value_parser = one_of(&[("classify", Task::Classify), ("regress", Task::Regress)]))]
    pub task: Option<Task>,
    /// The share of rows, or the table, that decides when to stop; with 0 every row trains
    #[arg(long, value_name = "FRACTION|FILE", allow_negative_numbers = true)]
    pub validation: Option<String>,
    /// The epochs to wait for a better validation error
    #[arg(long, value_name = "N")]
    pub patience: Option<usize>,
    /// Stop at this training error: the mean squared error in the target's units, or the error rate
    #[arg(long, value_name = "ERROR", allow_negative_numbers = true)]
    pub goal: Option<f64>,
}

/// For supervised families whose rows are independent.
#[derive(Debug, Default, Args)]
pub struct Splits {
    /// Also report scores cross-validated in K folds; the model then trains on all rows, but for any --validation
    #[arg(long, value_name = "K")]
    pub folds: Option<usize>,
    /// Keep each group of this column on one side of every split
    #[arg(long, value_name = "COL")]
    pub group: Option<String>,
}

/// For feedforward families.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Training (chosen from the data unless given)")]
pub struct Textbook {
    /// Give the units no thresholds
    #[arg(long)]
    pub no_bias: bool,
    /// Write net input, output and weights at each update as CSV, for small networks; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

/// The shared options, with those that a family does not take left unset.
#[derive(Debug)]
pub struct Shared {
    pub common: Common,
    pub iterative: Iterative,
    pub supervised: Supervised,
    pub splits: Splits,
    pub textbook: Textbook,
}

impl From<Common> for Shared {
    fn from(common: Common) -> Self {
        Self {
            common,
            iterative: Iterative::default(),
            supervised: Supervised::default(),
            splits: Splits::default(),
            textbook: Textbook::default(),
        }
    }
}
