//! `nn import`.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use clap::Args;
use nn_io::{Error, Model};

use super::export::extension;
use crate::{console, failure::Failure};

#[derive(Debug, Args)]
pub struct ImportArgs {
    /// A model as .json, or a SOM_PAK map as .cod
    file: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

pub fn run(args: &ImportArgs) -> Result<(), Failure> {
    let kind = extension(&args.file, &["json", "cod"])?;
    let output = console::output(&args.output, [args.file.as_path()])?;
    let read = || match kind {
        "json" => Model::from_json(&fs::read_to_string(&args.file)?),
        _ => Model::from_cod(File::open(&args.file)?),
    };
    let in_file =
        |error| Error::InFile { file: args.file.display().to_string(), error: Box::new(error) };
    Ok(read().map_err(in_file)?.save_to(output)?)
}
