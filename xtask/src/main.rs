//! The project's tasks. It has no dependencies, so that it starts at once.

mod bench;
mod build;
mod cross;
mod lint;
mod packages;
mod prop;
mod reference;
mod shell;
mod test;
mod toolchain;

use std::process::ExitCode;

type Task = fn(&[String]) -> shell::Result;

const TASKS: &[(&str, &str, Task)] = &[
    ("test", "Unit, doc, property and command tests; needs only Rust", test::run),
    ("lint", "rustfmt, clippy and rustdoc; ruff and mypy for the Python scripts", lint::run),
    ("build", "Each crate alone, with and without its features", build::run),
    (
        "cross",
        "[PART]  Cortex-M4, wasm32 and aarch64 under emulators, and the oldest Rust",
        cross::run,
    ),
    (
        "packages",
        "[--measure]  Each library as the only dependency of an outside project",
        packages::run,
    ),
    ("prop", "[CASES]  The property tests, longer and with a fresh seed", prop::run),
    ("bench", "[--peers] [FILTER]  Our benchmarks, or side by side with the peers", bench::run),
    (
        "reference",
        "--data DIR [FILTER]  Checks against published results and peers",
        reference::run,
    ),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((.., run)) =
        TASKS.iter().find(|(name, ..)| arguments.first().is_some_and(|asked| asked == name))
    else {
        eprintln!("Usage: cargo xtask TASK\n");
        TASKS.iter().for_each(|(name, purpose, _)| eprintln!("  {name:10} {purpose}"));
        return ExitCode::from(if arguments.first().is_some_and(|asked| asked == "--help") {
            0
        } else {
            2
        });
    };
    match run(&arguments[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
