//! Results go to standard output; progress, notes and errors to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use indicatif::{ProgressBar, ProgressStyle};
use nn_io::OutputFile;

use crate::failure::{Failure, INTERRUPTED};

pub fn result(text: impl Display) -> Result<(), Failure> {
    Ok(writeln!(io::stdout().lock(), "{}", text.to_string().trim_end())?)
}

/// There is nowhere left to report a failure to write this.
pub fn say(kind: &str, message: impl Display) {
    _ = writeln!(io::stderr().lock(), "{kind}: {message}");
}

pub fn notes(notes: impl IntoIterator<Item = impl Display>, quiet: bool) {
    notes.into_iter().filter(|_| !quiet).for_each(|note| say("note", note));
}

/// Checks that a file can be written and is none of the inputs, before the work that fills it.
pub fn output<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<OutputFile, Failure> {
    OutputFile::refuse_inputs(path, inputs)?;
    Ok(OutputFile::create(path)?)
}

/// A bar that is drawn only on a terminal.
pub fn progress_bar(quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("training {bar:30} {percent:>3}% {elapsed:>4}  {msg}");
    if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() }
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// From now on Ctrl-C sets the flag, and a second Ctrl-C ends the process.
pub fn catch_interrupt() -> &'static AtomicBool {
    static FLAG: AtomicBool = AtomicBool::new(false);
    // Without a handler Ctrl-C just ends the process, which loses no file either.
    _ = ctrlc::set_handler(|| {
        if FLAG.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
    &FLAG
}
