//! `cargo xtask prop`.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::shell::{self, Result, cargo};

pub fn run(arguments: &[String]) -> Result {
    let cases: u32 = arguments.first().map_or(Ok(1000), |cases| cases.parse())?;
    let seed = std::env::var("PROPTEST_RNG_SEED")
        .unwrap_or(SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs().to_string());
    eprintln!("{cases} cases; PROPTEST_RNG_SEED={seed} repeats this run");
    shell::run(
        cargo("test --all-features --tests")
            .env("PROPTEST_CASES", cases.to_string())
            .env("PROPTEST_RNG_SEED", seed),
    )
}
