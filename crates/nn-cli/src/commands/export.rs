//! `nn export`.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use clap::Args;
use nn_io::{CCode, CFiles, Model, OutputError, SelfTest};

use crate::{console, failure::Failure};

#[derive(Debug, Args)]
pub struct ExportArgs {
    /// A file that `nn train` saved
    model: PathBuf,
    /// The file to write: .c (with a .h beside it), .rs, .onnx, .json or .cod
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// For C: the prefix of every name [default: from the file's name]
    #[arg(long)]
    name: Option<String>,
    /// For C and Rust: add a function that checks the code on the device
    #[arg(long)]
    self_test: bool,
    /// For Rust: write weights and scalers that nn-core loads, so that a device can go on learning
    #[arg(long, conflicts_with = "self_test")]
    constants: bool,
}

/// A path's extension in lower case, if it is one of `known`.
pub fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str, Failure> {
    let found = path.extension().unwrap_or_default();
    known.iter().copied().find(|&known| found.eq_ignore_ascii_case(known)).ok_or_else(|| {
        Failure::Usage(format!(
            "expected a file name that ends in .{}, found {path:?}",
            known.join(" or .")
        ))
    })
}

pub fn run(args: &ExportArgs) -> Result<(), Failure> {
    let kind = extension(&args.output, &["c", "rs", "onnx", "json", "cod"])?;
    for (option, given, kinds) in [
        ("--name", args.name.is_some(), &["c"][..]),
        ("--self-test", args.self_test, &["c", "rs"]),
        ("--constants", args.constants, &["rs"]),
    ] {
        if given && !kinds.contains(&kind) {
            return Err(Failure::Usage(format!(
                "{option} applies only to a .{} file",
                kinds.join(" or .")
            )));
        }
    }
    let header = args.output.with_extension("h");
    let paths = [&args.output].into_iter().chain((kind == "c").then_some(&header));
    let files = paths.map(|path| console::output(path, [args.model.as_path()]));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;

    let model = Model::load(&args.model)?;
    let self_test = if args.self_test { SelfTest::Include } else { SelfTest::Omit };
    let contents: Vec<Vec<u8>> = match kind {
        "c" => {
            refuse_other_header(&header)?;
            let code = CCode::new(header.file_name().unwrap_or_default().to_string_lossy());
            let c = model.to_c(&args.name.iter().fold(code, CCode::name).self_test(self_test))?;
            vec![c.source.into(), c.header.into()]
        }
        "rs" if args.constants => vec![model.to_rust_constants()?.into()],
        "rs" => vec![model.to_rust(self_test)?.into()],
        "onnx" => vec![model.to_onnx()?],
        "json" => vec![model.to_json().into()],
        _ => {
            let codebook = model.to_cod()?;
            codebook.losses.iter().for_each(|loss| console::say("warning", loss));
            vec![codebook.text.into()]
        }
    };
    // Neither of two files takes its place until both are written.
    for (file, bytes) in files.iter_mut().zip(contents) {
        let written = file.write_all(&bytes).and_then(|()| file.flush());
        written.map_err(|error| OutputError::Io { path: file.path().into(), error })?;
    }
    Ok(files.into_iter().try_for_each(|file| file.commit())?)
}

/// The user did not name the header, so one that they wrote must not be lost.
fn refuse_other_header(path: &Path) -> Result<(), Failure> {
    if path.is_file() && fs::read(path).is_ok_and(|old| !old.is_empty() && !CFiles::is_header(&old))
    {
        let error = std::io::Error::other(
            "nn did not generate the header that is there; move it, or choose another name",
        );
        return Err(OutputError::Io { path: path.into(), error }.into());
    }
    Ok(())
}
