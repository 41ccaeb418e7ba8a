//! The command line.

pub mod data;
pub mod families;
pub mod training;
mod values;

use clap::{Parser, Subcommand};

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
