//! `nn inspect`.

use std::path::PathBuf;

use clap::Args;
use nn_fit::{Description, Model};

use crate::{console, failure::Failure};

#[derive(Debug, Args)]
pub struct InspectArgs {
    /// A file that `nn train` saved
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &InspectArgs) -> Result<(), Failure> {
    let model = Model::load(&args.model)?;
    let description = Description::new(&model);
    console::result(if args.json { description.to_json() } else { description.to_string() })
}
