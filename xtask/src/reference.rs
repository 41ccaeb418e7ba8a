//! `cargo xtask reference`. A missing file or peer is a failure.

use crate::shell::{self, Result, cargo};

pub fn run(arguments: &[String]) -> Result {
    let [option, data, filter @ ..] = arguments else {
        return Err("usage: cargo xtask reference --data DIR [FILTER]".into());
    };
    let data = std::fs::canonicalize(data)
        .ok()
        .filter(|_| option == "--data")
        .ok_or(format!("expected --data and a folder, found {option} {data}"))?;
    let (python, nn) = (shell::peers_python()?, shell::release_command()?);
    shell::run(
        cargo("run --release --package nn-benches --bin reference --")
            .arg(data)
            .args(filter)
            .env("NN_PYTHON", python)
            .env("NN_COMMAND", nn),
    )
}
