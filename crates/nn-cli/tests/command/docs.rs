//! The manual's commands.
//!
//! In a `sh` block, each line that starts with `nn` must succeed. In a `console` block it follows
//! `$`, and each line after it must begin a line of what it prints. Every page may use `penguins.nn`.

use super::*;

/// Each `nn` command of a page, with the lines that it must print.
fn commands(page: &str) -> Vec<(String, Vec<String>)> {
    let (mut commands, mut block) = (Vec::<(String, Vec<String>)>::new(), None);
    for line in page.replace("\\\n", " ").lines() {
        let command =
            line.strip_prefix("$ ").unwrap_or(line).split(" #").next().unwrap_or_default();
        let command =
            command.strip_prefix("nn ").or(command.strip_prefix("cargo run --release -- "));
        match (line.strip_prefix("```"), block, command) {
            (Some(language), None, _) => {
                block = Some(
                    ["sh", "console"]
                        .into_iter()
                        .find(|known| *known == language)
                        .unwrap_or("other"),
                )
            }
            (Some(_), ..) => block = None,
            (_, Some("sh" | "console"), Some(arguments)) => {
                commands.push((arguments.to_owned(), Vec::new()))
            }
            (_, Some("console"), None) => commands.last_mut().unwrap().1.push(line.to_owned()),
            _ => {}
        }
    }
    commands
}

#[test]
fn every_command_in_the_manual_runs_and_prints_what_it_shows() {
    let pages = fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root().join("README.md")]);
    let pages: Vec<_> =
        pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    let run_page = |page: &Path| {
        let (desk, commands) = (Desk::new(), commands(&fs::read_to_string(page).unwrap()));
        desk.out(&format!("{QUICK} -o penguins.nn"));
        for (arguments, expected) in &commands {
            let output = desk.run(arguments);
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            let shown = expected
                .iter()
                .all(|line| printed.lines().any(|printed| printed.starts_with(line)));
            assert!(
                output.status.success() && shown,
                "{}: nn {arguments}\n{printed}",
                page.display()
            );
        }
        commands.len()
    };
    assert!(pages.iter().map(|page| run_page(page)).sum::<usize>() > 20);
}

#[test]
fn the_readmes_program_is_the_example_that_is_run() {
    let example = fs::read_to_string(root().join("crates/nn-fit/examples/penguins.rs")).unwrap();
    assert!(
        fs::read_to_string(root().join("README.md"))
            .unwrap()
            .contains(example.split_once('\n').unwrap().1)
    );
}
