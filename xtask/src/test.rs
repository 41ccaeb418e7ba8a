//! `cargo xtask test`.

use crate::shell::{self, Result, cargo};

pub fn run(arguments: &[String]) -> Result {
    shell::run(cargo("test --all-features").args(arguments))
}
