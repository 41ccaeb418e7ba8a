//! `cargo xtask lint`.

use crate::shell::{self, Result, cargo, command};

pub fn run(_: &[String]) -> Result {
    shell::run(&mut cargo("fmt --all --check"))?;
    // `cross` and `packages` run clippy on these, since they include models.
    shell::run(&mut cargo("fmt --check --manifest-path xtask/devices/Cargo.toml"))?;
    let consumers = std::fs::read_dir(shell::root().join("xtask/consumers"))?;
    let consumers = consumers.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    shell::run(command("rustfmt", "--check --edition 2024").args(consumers))?;
    shell::run(&mut cargo("clippy --workspace --all-targets --all-features -- --deny warnings"))?;
    shell::run(cargo("doc --no-deps --all-features").env("RUSTDOCFLAGS", "--deny warnings"))?;
    let python = shell::peers_python()?;
    ["ruff check", "ruff format --check", "mypy"]
        .into_iter()
        .try_for_each(|tool| shell::run(&mut command(&python, &format!("-m {tool}"))))
}
