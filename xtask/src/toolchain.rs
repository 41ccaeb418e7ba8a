//! Finding an installed Rust toolchain that can do a job.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use crate::shell::{self, Result, command};

/// A toolchain, by its sysroot.
pub struct Toolchain(PathBuf);

impl Toolchain {
    /// The current one, then the folders that `NN_TOOLCHAINS` lists as `PATH` does, then rustup's others.
    fn all() -> impl Iterator<Item = Self> {
        let sysroot = |choice: &str| {
            shell::output(&mut command("rustc", &format!("{choice} --print sysroot"))).ok()
        };
        let listed: Vec<_> =
            env::var_os("NN_TOOLCHAINS").iter().flat_map(env::split_paths).collect();
        let rustup =
            shell::output(&mut command("rustup", "toolchain list --quiet")).unwrap_or_default();
        let others: Vec<_> =
            rustup.lines().filter_map(|name| sysroot(&format!("+{name}"))).collect();
        let current = sysroot("").map(PathBuf::from);
        current.into_iter().chain(listed).chain(others.into_iter().map(PathBuf::from)).map(Self)
    }

    fn has(&self, part: &str) -> bool {
        self.0.join("lib/rustlib").join(part).is_dir()
    }

    /// One with this target's standard library, or else one with the source to build a bare target's.
    pub fn for_target(target: &str) -> Result<Self> {
        let from_source =
            || Self::all().find(|it| target.contains("-none-") && it.has("src/rust/library"));
        let found = Self::all().find(|it| it.has(target)).or_else(from_source);
        Ok(found.ok_or(format!("no toolchain has {target}; run `rustup target add {target}`"))?)
    }

    pub fn of_version(version: &str) -> Result<Self> {
        let is_it = |it: &Self| {
            shell::output(&mut it.tool("rustc", "--version"))
                .is_ok_and(|found| found.starts_with(&format!("rustc {version}.")))
        };
        Ok(Self::all().find(is_it).ok_or(format!(
            "Rust {version} is missing; run `rustup toolchain install {version}`"
        ))?)
    }

    pub fn tool(&self, name: &str, arguments: &str) -> Command {
        let bin = self.0.join("bin");
        let path = env::var_os("PATH").unwrap_or_default();
        let mut tool = command(bin.join(name), arguments);
        tool.env("CARGO", bin.join("cargo")).env("RUSTC", bin.join("rustc"));
        tool.env(
            "PATH",
            env::join_paths([bin].into_iter().chain(env::split_paths(&path))).unwrap_or(path),
        );
        // Cargo points this at the libraries of the toolchain that started us.
        tool.env_remove("LD_LIBRARY_PATH");
        tool
    }

    /// A cargo command for a target, which builds in `folder`.
    pub fn cargo(&self, arguments: &str, target: &str, folder: &Path) -> Command {
        let name = if arguments.starts_with("clippy") { "cargo-clippy" } else { "cargo" };
        let mut cargo = self.tool(name, arguments);
        cargo.env("CARGO_BUILD_TARGET", target).env("CARGO_TARGET_DIR", folder);
        if !self.has(target) {
            cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_STD", "core,alloc");
        }
        cargo
    }
}
