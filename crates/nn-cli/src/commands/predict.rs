//! `nn predict`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::Ordering,
};

use clap::Args;
use nn_io::{Model, networks::Dynamics};

use crate::{
    args::data::{ReaderArgs, ThreadArgs, columns},
    console,
    failure::Failure,
};

#[derive(Debug, Args)]
pub struct PredictArgs {
    /// A file that `nn train` saved
    model: PathBuf,
    /// The rows to predict, or - for standard input; the model finds its columns by name
    data: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Columns of the input to append
    #[arg(long, value_name = "COL,…")]
    keep: Vec<String>,
    /// For an mlp regression: add limits that hold the truth with this probability, such as 0.9
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    interval: Option<f64>,
    /// For an elman model: write instead the N values after the last row, with their dates
    #[arg(long, value_name = "N", conflicts_with = "fill", value_parser = clap::value_parser!(u32).range(1..))]
    steps: Option<u32>,
    /// For a som: write instead the input, with its gaps filled
    #[arg(long, conflicts_with = "keep")]
    fill: bool,
    /// For a hopfield model: update all units at once, not one at a time
    #[arg(long)]
    synchronous: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Show no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    reader: ReaderArgs,
}

fn level(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&level| level > 0.0 && level < 1.0)
        .ok_or("expected a number between 0 and 1, such as 0.9")
}

pub fn run(args: &PredictArgs) -> Result<(), Failure> {
    let model = Model::load(&args.model)?;
    let Some(path) = args.output.as_ref().filter(|path| *path != Path::new("-")) else {
        return predict(args, &model, &mut io::stdout().lock(), || false);
    };
    let (mut file, interrupt) =
        (console::output(path, [&*args.model, &*args.data])?, console::catch_interrupt());
    predict(args, &model, &mut file, || interrupt.load(Ordering::Relaxed))?;
    Ok(file.commit()?)
}

fn predict(
    args: &PredictArgs,
    model: &Model,
    out: &mut dyn Write,
    is_interrupted: impl Fn() -> bool,
) -> Result<(), Failure> {
    let mut predictor = model.predictor().threads(&args.threads.start());
    if let Some(level) = args.interval {
        predictor = predictor.interval(level)?;
    }
    if args.synchronous {
        predictor = predictor.dynamics(Dynamics::Synchronous)?;
    }
    let reader = model
        .encoding()
        .adapt(args.reader.reader())
        .as_text(columns(&args.keep, None))
        .as_text(&args.keep);
    let mut chunks =
        if args.fill { reader.all_as_text() } else { reader }.chunks(&args.data)?.peekable();
    let keep = columns(&args.keep, chunks.peek().and_then(|chunk| chunk.as_ref().ok()));
    let chunks = chunks
        .take_while(|_| !is_interrupted())
        .inspect(|chunk| console::notes(chunk.iter().flat_map(|table| table.notes()), args.quiet));

    if let Some(steps) = args.steps {
        predictor.write_forecast(chunks, steps as usize, &keep, out)?;
    } else if args.fill {
        predictor.write_filled(chunks, out)?;
    } else {
        predictor.write_csv(chunks, &keep, out)?;
    }
    console::notes(predictor.notes(), args.quiet);
    if is_interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
}
