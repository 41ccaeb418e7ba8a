//! `cargo xtask test`.

use crate::shell::{self, Result, cargo};

pub fn run(arguments: &[String]) -> Result {
    shell::run(cargo("test --all-features").args(arguments))?;
    if !arguments.is_empty() {
        return Ok(());
    }
    // The tests have built the examples; this runs them.
    for package in ["nn-learn", "nn-fit"] {
        for example in
            std::fs::read_dir(shell::root().join("crates").join(package).join("examples"))?
        {
            let name = example?.path().with_extension(std::env::consts::EXE_EXTENSION);
            let program =
                shell::target().join("debug/examples").join(name.file_name().unwrap_or_default());
            shell::run(shell::command(program, "").stdout(std::process::Stdio::null()))?;
        }
    }
    Ok(())
}
