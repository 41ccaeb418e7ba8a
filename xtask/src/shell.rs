//! Running programs.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The workspace's folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where cargo builds.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A program that starts in the workspace's folder, with arguments that are split at spaces.
pub fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(root());
    command
}

pub fn cargo(arguments: &str) -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()), arguments)
}

/// Shows a command, runs it, and fails if it does.
pub fn run(command: &mut Command) -> Result {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let shown = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {shown}");
    let status = command.status().map_err(|error| format!("cannot run `{shown}`: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{shown}` failed: {status}").into()) }
}

/// Runs a command quietly, and gives what it prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?.trim_end().into())
}

/// A Python with the packages of this requirements file: `NN_PYTHON`, or one that is set up under `target`.
pub fn python(requirements: &str) -> Result<PathBuf> {
    if let Some(python) = env::var_os("NN_PYTHON") {
        return Ok(python.into());
    }
    let folder = target().join("python");
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        run(command("python3", "-m venv").arg(&folder))?;
    }
    run(command(&python, "-m pip install --quiet --requirement").arg(requirements))?;
    Ok(python)
}

/// A Python with every peer.
pub fn peers_python() -> Result<PathBuf> {
    python("benches/peers/requirements.txt")
}

/// The command: `NN_COMMAND`, or one that is built for release.
pub fn release_command() -> Result<PathBuf> {
    if let Some(command) = env::var_os("NN_COMMAND") {
        return Ok(command.into());
    }
    run(&mut cargo("build --release --package nn-cli"))?;
    Ok(target().join("release").join(format!("nn{}", env::consts::EXE_SUFFIX)))
}
