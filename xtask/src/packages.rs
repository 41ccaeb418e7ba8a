//! `cargo xtask packages`: each library as the only dependency of an outside project.

use std::{collections::HashSet, fs, path::PathBuf, process::Command};

use crate::shell::{self, Result, cargo, command};

/// A program in `xtask/consumers`, its one dependency, and the features that it turns on.
const CONSUMERS: &[(&str, &str, &[&str])] = &[
    ("math", "nn-math", &[]),
    ("activations", "nn-activations", &[]),
    ("core", "nn-core", &[]),
    ("learn", "nn-learn", &[]),
    ("read", "nn-table", &[]),
    ("record", "nn-io", &[]),
    ("table", "nn-io", &["table"]),
    ("fit", "nn-fit", &[]),
    ("plot", "nn-plot", &[]),
];

pub fn run(arguments: &[String]) -> Result {
    let outside = Outside::new()?;
    match arguments {
        [] => {
            outside.check(&outside.git()?, "")?;
            outside.check(&format!("version = \"{}\"", version()?), &outside.archives()?)
        }
        [option] if option == "--measure" => outside.measure(&outside.git()?),
        _ => Err("usage: cargo xtask packages [--measure]".into()),
    }
}

fn version() -> Result<String> {
    let id = shell::output(&mut cargo("pkgid nn-core"))?;
    Ok(id.rsplit(['#', '@']).next().unwrap_or_default().into())
}

fn dependency(name: &str, source: &str, features: &[&str]) -> String {
    let features =
        if features.is_empty() { String::new() } else { format!(", features = {features:?}") };
    format!("{name} = {{ {source}{features} }}")
}

/// The folder of a project that is no part of the workspace.
struct Outside(PathBuf);

impl Outside {
    fn new() -> Result<Self> {
        let outside = Self(shell::target().join("outside"));
        fs::create_dir_all(&outside.0)?;
        fs::copy(shell::root().join("docs/data/penguins.csv"), outside.0.join("penguins.csv"))?;
        let train = "train mlp penguins.csv --target species --inputs 2,3,4,5,6 --hidden 8 --quiet -o penguins.nn";
        shell::output(outside.here(&mut command(shell::release_command()?, train)))?;
        Ok(outside)
    }

    fn here<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.join("target"))
    }

    /// Commits the working tree to a repository of its own, and gives that as a dependency's source.
    fn git(&self) -> Result<String> {
        let repository = self.0.join("nn.git");
        shell::output(command("git", "init --bare").arg(&repository))?;
        for step in ["add --all", "commit --allow-empty --no-gpg-sign --message=snapshot"] {
            let mut git =
                command("git", &format!("-c user.name=xtask -c user.email= --work-tree=. {step}"));
            shell::output(git.env("GIT_DIR", &repository))?;
        }
        Ok(format!("git = 'file://{}'", repository.display()))
    }

    /// Unpacks each library's archive, and gives the lines that put those in place of a registry's.
    fn archives(&self) -> Result<String> {
        let mut names: Vec<&str> = CONSUMERS.iter().map(|(_, name, _)| *name).collect();
        names.dedup();
        let package =
            format!("package --no-verify --allow-dirty --package {}", names.join(" --package "));
        shell::run(&mut cargo(&package))?;
        let (mut patches, version) = ("[patch.crates-io]\n".to_owned(), version()?);
        for name in names {
            let unpacked = format!("{name}-{version}");
            _ = fs::remove_dir_all(self.0.join(&unpacked));
            // Archives carry no times, and cargo must see that their files have changed.
            let archive = shell::target().join(format!("package/{unpacked}.crate"));
            shell::run(self.here(command("tar", "-xmzf").arg(archive)))?;
            patches += &format!("{name}.path = \"{unpacked}\"\n");
        }
        Ok(patches)
    }

    /// Makes the project this program, with these dependencies at the versions that the workspace locks.
    fn write(&self, program: &str, dependencies: &str) -> Result {
        let manifest = format!(
            "[package]\nname = \"outside\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [[bin]]\nname = \"outside\"\npath = \"main.rs\"\n\n\
             [profile.dev]\ndebug = false\n\n[profile.release]\nstrip = true\n\n[dependencies]\n{dependencies}\n"
        );
        fs::write(self.0.join("Cargo.toml"), manifest)?;
        fs::write(
            self.0.join("main.rs"),
            fs::read(shell::root().join(format!("xtask/consumers/{program}.rs")))?,
        )?;
        fs::copy(shell::root().join("Cargo.lock"), self.0.join("Cargo.lock"))?;
        shell::output(self.here(&mut cargo("fetch"))).map(drop)
    }

    fn check(&self, source: &str, patches: &str) -> Result {
        for (program, name, features) in CONSUMERS {
            let line = dependency(name, source, features);
            eprintln!("{program}.rs with {line}");
            self.write(program, &format!("{line}\n\n{patches}"))?;
            // As a wrapper of the build, clippy needs no second pass over the dependencies.
            let mut run = cargo("run --quiet");
            shell::run(
                self.here(&mut run)
                    .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
                    .env("CLIPPY_ARGS", "-Dwarnings"),
            )?;
        }
        Ok(())
    }

    /// Prints the table in docs/embedding.md.
    fn measure(&self, source: &str) -> Result {
        self.write("nothing", "")?;
        let (_, least_size) = self.clean_build()?;
        println!("| Program | Cargo.toml | Other crates | Clean build, CPU s | Added size, kB |");
        println!("|---|---|--:|--:|--:|");
        for (program, name, features) in CONSUMERS {
            self.write(program, &dependency(name, source, features))?;
            let tree =
                shell::output(self.here(&mut cargo("tree --edges normal,build --prefix none")))?;
            let others = tree.lines().skip(1).filter(|line| !line.starts_with("nn-"));
            let others =
                others.map(|line| line.trim_end_matches(" (*)")).collect::<HashSet<_>>().len();
            let ((seconds, size), line) =
                (self.clean_build()?, dependency(name, "git = \"URL\"", features));
            println!(
                "| `{program}.rs` | `{line}` | {others} | {seconds:.0} | {} |",
                size.saturating_sub(least_size) / 1000
            );
        }
        Ok(())
    }

    /// The processor's seconds, which other work on the machine changes little, and the program's size.
    fn clean_build(&self) -> Result<(f64, u64)> {
        shell::output(self.here(&mut cargo("clean --release")))?;
        let script = "TIMEFORMAT='%U %S'; { time cargo build --release --quiet 2>&3; } 3>&2 2>&1";
        let times = shell::output(self.here(command("bash", "-c").arg(script)).env("LC_ALL", "C"))?;
        let seconds =
            times.split(' ').map(str::parse::<f64>).sum::<std::result::Result<f64, _>>()?;
        Ok((seconds, fs::metadata(self.0.join("target/release/outside"))?.len()))
    }
}
