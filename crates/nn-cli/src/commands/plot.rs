//! `nn plot`.

use std::path::PathBuf;

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use nn_plot::{Format, Kind, Model, Plot};

use crate::{
    args::data::{ReaderArgs, ThreadArgs, read},
    console,
    failure::Failure,
};

#[derive(Debug, Args)]
#[command(mut_group("ReaderArgs", |group| group.requires("data")))]
pub struct PlotArgs {
    /// A file that `nn train` saved
    model: PathBuf,
    /// The rows to show with it, or - for standard input
    data: Option<PathBuf>,
    /// The picture: a name that ends in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What to show [default: the most useful view of the model]
    #[arg(long, value_parser = kinds())]
    kind: Option<Kind>,
    /// A file with the target of each row, as beside IDX or NumPy inputs
    #[arg(long, value_name = "FILE", requires = "data")]
    target_file: Option<PathBuf>,
    /// For a series: the rows to forecast [default: a tenth of the data, from 3 to 50]
    #[arg(long, value_name = "N", requires = "data")]
    steps: Option<usize>,
    /// For a projection: the column that marks the points [default: the first with labels that is no input]
    #[arg(long, value_name = "COL", requires = "data")]
    label: Option<String>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Show no notes
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    reader: ReaderArgs,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let names =
        Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).aliases(&kind.names()[1..]));
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub fn run(args: &PlotArgs) -> Result<(), Failure> {
    Format::of(&args.output)?;
    let inputs = [&args.model].into_iter().chain(&args.data).chain(&args.target_file);
    let file = console::output(&args.output, inputs.map(PathBuf::as_path))?;
    let (model, threads) = (Model::load(&args.model)?, args.threads.start());
    let reader = model.encoding().adapt(args.reader.reader());
    let table = args.data.as_ref().map(|path| read(&reader, path, args.target_file.as_ref()));
    let table = table.transpose()?;

    let plot = table.iter().fold(Plot::new(&model).threads(&threads), Plot::data);
    let plot =
        args.steps.into_iter().fold(args.kind.into_iter().fold(plot, Plot::kind), Plot::steps);
    let picture = args.label.as_deref().into_iter().fold(plot, Plot::label).draw()?;
    console::notes(picture.notes(), args.quiet);
    Ok(picture.save_to(file)?)
}
