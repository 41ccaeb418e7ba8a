//! `cargo xtask build`: each crate with only its own features on, as a user's project has it.

use crate::shell::{self, Result, cargo};

/// Each crate with the features to try alone, besides none and the default ones.
const CRATES: &[(&str, &[&str])] = &[
    ("nn-math", &["alloc", "parallel"]),
    ("nn-activations", &["serde"]),
    ("nn-core", &["parallel", "serde"]),
    ("nn-learn", &["parallel", "serde"]),
    ("nn-table", &["table", "workbook", "arrays", "images", "parallel"]),
    ("nn-io", &["json", "codegen", "onnx", "table", "workbook", "arrays", "images", "parallel"]),
    ("nn-fit", &[]),
    ("nn-plot", &["png"]),
    ("nn-cli", &[]),
];

pub fn run(_: &[String]) -> Result {
    for (name, features) in CRATES {
        let lint = |options: &str| {
            shell::run(&mut cargo(&format!("clippy --package {name} {options} -- --deny warnings")))
        };
        lint("")?;
        [&[""], *features]
            .concat()
            .into_iter()
            .try_for_each(|feature| lint(&format!("--no-default-features --features={feature}")))?;
    }
    // With its own panic handler it compiles only if nothing brings in `std`, and as a static
    // library only if nothing needs an allocator.
    for options in ["--crate-type staticlib", "--features nn-learn"] {
        shell::run(
            cargo(&format!("rustc --manifest-path xtask/bare/Cargo.toml {options} --target-dir"))
                .arg(shell::target().join("bare")),
        )?;
    }
    build_fuzz_targets()?;
    check_layers()
}

/// They are a workspace of their own, and take this one's versions.
fn build_fuzz_targets() -> Result {
    let folder = shell::root().join("crates/nn-io/fuzz");
    std::fs::copy(shell::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    ["fmt --check", "clippy -- --deny warnings", "build"].into_iter().try_for_each(|step| {
        let target = shell::target().join("fuzz");
        shell::run(cargo(step).current_dir(&folder).env("CARGO_TARGET_DIR", target))
    })
}

/// A program that only loads and predicts compiles no trainer, and one that reads tables no network.
fn check_layers() -> Result {
    let predictors = ["nn-core", "nn-io", "nn-plot"].map(|name| (name, "nn-learn"));
    for (name, forbidden) in predictors.into_iter().chain([("nn-table", "nn-math")]) {
        let tree =
            cargo(&format!("tree --package {name} --all-features --edges normal")).output()?;
        if !tree.status.success() || String::from_utf8_lossy(&tree.stdout).contains(forbidden) {
            return Err(format!("{name} must not depend on {forbidden}").into());
        }
    }
    Ok(())
}
