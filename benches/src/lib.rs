//! What the benchmarks and the reference checks share.

pub mod cases;
pub mod work;

use std::{
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

/// Any failure ends the run.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The workspace's folder.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Runs a script of `benches/peers` with the Python that `NN_PYTHON` names, and reads a JSON value from each line it prints.
pub fn python(script: &str, arguments: &[&str], input: &str) -> Result<Vec<Value>> {
    let mut command = Command::new(std::env::var_os("NN_PYTHON").unwrap_or("python3".into()));
    let mut child = command
        .arg(root().join("benches/peers").join(script))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("{script} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?
        .lines()
        .map(serde_json::from_str)
        .collect::<std::result::Result<_, _>>()?)
}
