//! `cargo xtask build`: each crate with only its own features on, as a user's project has it.

use crate::shell::{self, Result, cargo};

/// Each crate with the features to try alone, besides none and the default ones.
const CRATES: &[(&str, &[&str])] = &[
    ("nn-math", &["alloc", "parallel"]),
    ("nn-activations", &["serde"]),
    ("nn-core", &["parallel", "serde"]),
    ("nn-learn", &["parallel", "serde"]),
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
    check_layers()
}

/// A program that only loads and predicts must compile no trainer.
fn check_layers() -> Result {
    for name in ["nn-core", "nn-io", "nn-plot"] {
        let tree =
            cargo(&format!("tree --package {name} --all-features --edges normal")).output()?;
        if !tree.status.success() || String::from_utf8_lossy(&tree.stdout).contains("nn-learn") {
            return Err(format!("{name} must not depend on nn-learn").into());
        }
    }
    Ok(())
}
