//! `cargo xtask cross`: the lower crates and generated code on other processors, and on the oldest Rust.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    shell::{self, Result, command},
    toolchain::Toolchain,
};

type Part = fn(&Path) -> Result;

const PARTS: &[(&str, Part)] = &[
    ("cortex-m4-c", cortex_m4_c),
    ("cortex-m4-rust", cortex_m4_rust),
    ("wasm32", wasm32),
    ("aarch64", aarch64),
    ("rust-version", rust_version),
];

/// Each model's name, and how it is trained. The programs in `xtask/devices` know these names.
const MODELS: &[(&str, &str)] = &[
    ("penguins", "mlp penguins.csv --target species --inputs 3,4,5,6 --hidden 8"),
    ("mass", "mlp penguins.csv --target body_mass_g --activation tanh --hidden 8,8 --epochs 50"),
    ("gate", "perceptron gates.csv --target and --inputs a,b"),
    ("components", "hebb penguins.csv --units 2"),
    ("sunspots", "elman sunspots.csv --target sunspots --epochs 20"),
    ("letters", "hopfield letters.csv --label letter"),
    ("map", "som penguins.csv --label species --clusters 3"),
];

const DEVICES: &str = "--release --locked --manifest-path xtask/devices/Cargo.toml";

pub fn run(filter: &[String]) -> Result {
    let is_wanted = |name: &str| filter.first().is_none_or(|filter| name.contains(filter));
    let parts: Vec<_> = PARTS.iter().filter(|(name, _)| is_wanted(name)).collect();
    if parts.is_empty() {
        let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
        return Err(format!("expected one of {}", names.join(", ")).into());
    }
    parts.into_iter().try_for_each(|(_, part)| part(&shell::target().join("cross")))
}

/// Trains the first so many models, and exports each with every suffix and its options.
fn export(folder: &Path, count: usize, exports: &[(&str, &str)]) -> Result<PathBuf> {
    let (nn, generated) = (shell::release_command()?, folder.join("generated"));
    fs::create_dir_all(&generated)?;
    for (name, training) in &MODELS[..count] {
        let model = generated.join(format!("{name}.nn"));
        let mut train = command(&nn, &format!("train {training} --quiet -o"));
        shell::output(train.arg(&model).current_dir(shell::root().join("docs/data")))?;
        for (suffix, options) in exports {
            let arguments = format!("export {name}.nn -o {name}{suffix} {options}");
            shell::run(command(&nn, &arguments).current_dir(&generated))?;
        }
    }
    Ok(generated)
}

fn emulate_cortex_m4(program: &Path) -> Result {
    let board = "-machine mps2-an386 -nic none -display none -monitor none -serial none";
    shell::run(command("qemu-system-arm", &format!("{board} -semihosting -kernel")).arg(program))
}

fn cortex_m4_c(folder: &Path) -> Result {
    let generated = export(folder, MODELS.len(), &[(".c", "--self-test")])?;
    let files = |extension| MODELS.iter().map(move |(name, _)| format!("{name}.{extension}"));
    let tool = |name: &str, arguments: &str| {
        let mut tool = command(format!("arm-none-eabi-{name}"), arguments);
        tool.current_dir(&generated);
        tool
    };
    let options = "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard -Os -std=c99 -Wall -Wextra -pedantic -Werror";
    shell::run(tool("gcc", &format!("{options} -c")).args(files("c")))?;
    shell::run(tool("size", "").args(files("o")))?;
    // The processor has no `double`, so any use of it is a call to one of these.
    let called = shell::output(tool("nm", "--undefined-only").args(files("o")))?;
    if called.contains("__aeabi_d") || called.contains("__aeabi_f2d") {
        return Err(format!("an f32 model computes in double:\n{called}").into());
    }
    let link =
        format!("{options} -I. --specs=rdimon.specs -Wl,--section-start=.vectors=0 -o models.elf");
    let main = shell::root().join("xtask/devices/models.c");
    shell::run(tool("gcc", &link).arg(main).args(files("o")).arg("-lm"))?;
    emulate_cortex_m4(&generated.join("models.elf"))
}

/// Lints and builds one of the programs in `xtask/devices`, and gives its path.
fn device(folder: &Path, program: &str, target: &str, flags: &str) -> Result<PathBuf> {
    let generated = export(folder, 1, &[(".rs", "--self-test"), ("_weights.rs", "--constants")])?;
    let (toolchain, folder) = (Toolchain::for_target(target)?, folder.join(program));
    let cargo = |arguments: String| -> Command {
        let mut cargo = toolchain.cargo(&arguments, target, &folder);
        cargo.env("NN_GENERATED", &generated).env("RUSTFLAGS", flags);
        cargo
    };
    shell::run(&mut cargo(format!("clippy {DEVICES} --bin {program} -- --deny warnings")))?;
    shell::run(&mut cargo(format!("build {DEVICES} --bin {program}")))?;
    Ok(folder.join(target).join("release").join(program))
}

fn cortex_m4_rust(folder: &Path) -> Result {
    let firmware = device(folder, "firmware", "thumbv7em-none-eabihf", "")?;
    shell::run(command("arm-none-eabi-size", "").arg(&firmware))?;
    emulate_cortex_m4(&firmware)
}

fn wasm32(folder: &Path) -> Result {
    ["", "-Ctarget-feature=+simd128"].into_iter().try_for_each(|flags| {
        let module =
            device(folder, "wasm", "wasm32-unknown-unknown", flags)?.with_extension("wasm");
        shell::run(command("node", "xtask/devices/run.mjs").arg(module))
    })
}

fn aarch64(folder: &Path) -> Result {
    let (target, settings) =
        ("aarch64-unknown-linux-gnu", "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU");
    let test = "test --all-features --tests -p nn-math -p nn-activations -p nn-core -p nn-learn";
    shell::run(
        Toolchain::for_target(target)?
            .cargo(test, target, &folder.join("aarch64"))
            .env(format!("{settings}_LINKER"), "aarch64-linux-gnu-gcc")
            .env(format!("{settings}_RUNNER"), "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    )
}

fn rust_version(folder: &Path) -> Result {
    let toolchain = Toolchain::of_version(env!("CARGO_PKG_RUST_VERSION"))?;
    let mut check = toolchain.tool("cargo", "check --workspace --all-features --locked");
    shell::run(check.env("CARGO_TARGET_DIR", folder.join("rust-version")))
}
