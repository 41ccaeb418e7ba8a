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
    let mut exchange = shell::command(&python, "-m exchange");
    exchange.arg(&data).current_dir(shell::root().join("benches/peers"));
    exchange.env("NN_COMMAND", &nn).env("NN_TARGET", shell::target());
    if filter == ["exchange"] {
        return shell::run(&mut exchange);
    }
    shell::run(
        cargo("run --release --package nn-benches --bin reference --")
            .arg(data)
            .args(filter)
            .env("NN_PYTHON", python)
            .env("NN_COMMAND", nn),
    )?;
    if filter.is_empty() { shell::run(&mut exchange) } else { Ok(()) }
}
