//! The `nn` command: arguments in, library calls, text out.

mod args;
mod commands;
mod console;
mod failure;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Command};
use failure::Failure;

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Train { family } => commands::train::run(*family),
        Command::Predict(args) => commands::predict::run(&args),
        Command::Eval(args) => commands::eval::run(&args),
        Command::Inspect(args) => commands::inspect::run(&args),
        Command::Plot(args) => commands::plot::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Import(args) => commands::import::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "nn", &mut script);
            console::result(String::from_utf8_lossy(&script))
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| args::with_better_tip(error).exit());
    match run(cli.command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            if !matches!(failure, Failure::Interrupted) {
                console::say("error", &failure);
            }
            failure.status().into()
        }
    }
}
