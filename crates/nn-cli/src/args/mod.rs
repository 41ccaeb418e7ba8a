//! The command line.

pub mod data;
pub mod families;
pub mod training;
mod values;

use clap::{
    CommandFactory, Parser, Subcommand,
    error::{ContextKind, ContextValue, ErrorKind},
};

use crate::commands::{
    eval::EvalArgs, export::ExportArgs, import::ImportArgs, inspect::InspectArgs, plot::PlotArgs,
    predict::PredictArgs,
};

/// Classic neural networks for tables, series and patterns.
#[derive(Debug, Parser)]
#[command(
    name = "nn",
    version,
    after_help = "Example:\n  nn train mlp penguins.csv --target species -o penguins.nn\n  nn predict penguins.nn new.csv"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Train a model on a table
    #[command(after_help = "Example:\n  nn train mlp penguins.csv --target species -o penguins.nn")]
    Train {
        #[command(subcommand)]
        family: Box<families::Family>,
    },
    /// Write a model's prediction for each row, as CSV
    #[command(
        after_help = "Example:\n  nn predict penguins.nn new.csv --keep id -o predictions.csv"
    )]
    Predict(PredictArgs),
    /// Score a model on rows whose targets are known
    #[command(after_help = "Example:\n  nn eval penguins.nn test.csv --importance")]
    Eval(EvalArgs),
    /// Show what a model reads and predicts, and how it was trained
    #[command(after_help = "Example:\n  nn inspect penguins.nn")]
    Inspect(InspectArgs),
    /// Draw a model, alone or with data, as SVG or PNG
    #[command(
        after_help = "Example:\n  nn plot map.nn -o map.png\n  nn plot penguins.nn test.csv --kind confusion -o confusion.svg"
    )]
    Plot(PlotArgs),
    /// Write a model as C, Rust, ONNX, JSON or a SOM_PAK map
    #[command(
        after_help = "Examples:\n  nn export penguins.nn -o penguins.c --self-test\n  nn export penguins.nn -o penguins.onnx\n  nn export penguins.nn -o weights.rs --constants"
    )]
    Export(ExportArgs),
    /// Make a model from JSON or a SOM_PAK map
    #[command(after_help = "Example:\n  nn import network.json -o network.nn")]
    Import(ImportArgs),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(nn completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Clap's tip to pass an unknown option as a value misleads: it is mostly another family's.
pub fn with_better_tip(mut error: clap::Error) -> clap::Error {
    error.remove(ContextKind::Suggested);
    let is_training = std::env::args_os().nth(1).is_some_and(|command| command == "train");
    let option = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let is_it = |known: &clap::Arg| {
        let long = known.get_long().map(|long| format!("--{long}"));
        [long, known.get_short().map(|short| format!("-{short}"))].contains(&Some(option.clone()))
    };
    let command = Cli::command();
    let families =
        command.find_subcommand("train").into_iter().flat_map(clap::Command::get_subcommands);
    let takers: Vec<&str> = families
        .filter(|family| family.get_arguments().any(is_it))
        .map(clap::Command::get_name)
        .collect();
    if is_training && error.kind() == ErrorKind::UnknownArgument && !takers.is_empty() {
        let tip = format!("'{option}' is an option of 'nn train' for: {}", takers.join(", "));
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
