//! `cargo xtask bench`.

use crate::shell::{self, Result, cargo};

pub fn run(arguments: &[String]) -> Result {
    let (peers, rest): (Vec<_>, Vec<_>) =
        arguments.iter().partition(|argument| *argument == "--peers");
    if peers.is_empty() {
        return shell::run(cargo("bench --package nn-benches --bench library --").args(rest));
    }
    shell::run(
        cargo("run --release --package nn-benches --bin compare --")
            .args(rest)
            .env("NN_PYTHON", shell::peers_python()?),
    )
}
