//! `cargo xtask lint`.

use crate::shell::{self, Result, cargo, command};

pub fn run(_: &[String]) -> Result {
    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("clippy --workspace --all-targets --all-features -- --deny warnings"))?;
    shell::run(cargo("doc --no-deps --all-features").env("RUSTDOCFLAGS", "--deny warnings"))?;
    let python = shell::peers_python()?;
    ["ruff check", "ruff format --check", "mypy"]
        .into_iter()
        .try_for_each(|tool| shell::run(&mut command(&python, &format!("-m {tool}"))))
}
