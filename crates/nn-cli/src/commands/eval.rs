//! `nn eval`.

use std::path::PathBuf;

use clap::Args;
use nn_fit::{Model, evaluate, importance};

use crate::{
    args::data::{ReaderArgs, ThreadArgs, read},
    console,
    failure::Failure,
};

#[derive(Debug, Args)]
pub struct EvalArgs {
    /// A file that `nn train` saved
    model: PathBuf,
    /// The rows to score, or - for standard input
    data: PathBuf,
    /// A file with the target of each row, as beside IDX or NumPy inputs
    #[arg(long, value_name = "FILE")]
    target_file: Option<PathBuf>,
    /// Also show how much the score falls when each column is shuffled
    #[arg(long)]
    importance: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Show no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    reader: ReaderArgs,
}

pub fn run(args: &EvalArgs) -> Result<(), Failure> {
    let (model, threads) = (Model::load(&args.model)?, args.threads.start());
    let table =
        read(&model.encoding().adapt(args.reader.reader()), &args.data, args.target_file.as_ref())?;
    let mut evaluation = evaluate(&model, &table, &threads)?;
    if args.importance {
        evaluation.importance = importance(&model, &table, &threads)?;
    }
    console::notes(&evaluation.notes, args.quiet);
    console::result(if args.json { evaluation.to_json() } else { evaluation.to_string() })
}
