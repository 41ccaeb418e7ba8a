//! Nothing is lost.

use std::process::Stdio;

use super::*;

#[test]
fn outputs_are_checked_first_and_never_replace_an_input() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o model.nn"));
    desk.fails("train mlp absent.csv --target y -o nowhere/model.nn", 1, "nowhere");
    for arguments in [
        &format!("{QUICK} -o ./penguins.csv"),
        &format!("{QUICK} --trace penguins.csv"),
        "predict model.nn penguins.csv -o penguins.csv",
        "predict model.nn penguins.csv -o model.nn",
    ] {
        desk.fails(arguments, 1, "same file");
    }
    assert_eq!(
        fs::read(desk.path("penguins.csv")).unwrap(),
        fs::read(desk.path("docs/data/penguins.csv")).unwrap()
    );
}

#[test]
fn a_failed_run_leaves_the_old_file_and_no_other() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} --inputs bill_length_mm -o model.nn"));
    fs::write(desk.path("late.csv"), format!("bill_length_mm\n{}oops\n", "40.5\n".repeat(300_000)))
        .unwrap();
    let (files, model) =
        (fs::read_dir(desk.path("")).unwrap().count(), fs::read(desk.path("model.nn")).unwrap());
    desk.fails("predict model.nn late.csv -o out.csv", 1, "line 300002");
    desk.fails(
        "train mlp penguins.csv --target body_mass_g --rule bp --rate 99 -o model.nn",
        1,
        "diverged",
    );
    assert_eq!(
        (fs::read_dir(desk.path("")).unwrap().count(), fs::read(desk.path("model.nn")).unwrap()),
        (files, model)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} --inputs bill_length_mm -o model.nn"));
    fs::write(desk.path("long.csv"), format!("bill_length_mm\n{}", "40.5\n".repeat(50_000)))
        .unwrap();
    let mut child = desk
        .command("predict model.nn long.csv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_keeps_the_best_model_beside_a_finished_one() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o model.nn"));
    let finished = fs::read(desk.path("model.nn")).unwrap();
    let child = desk
        .command(
            "train mlp penguins.csv --target species --epochs 100000000 --validation 0 -o model.nn",
        )
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The signal is sent once the process has a handler for it: bit 1 of the mask is SIGINT.
    let is_caught = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status
            .lines()
            .filter_map(|line| line.strip_prefix("SigCgt:"))
            .any(|mask| u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0)
    };
    while !is_caught() {
        std::thread::yield_now();
    }
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(fs::read(desk.path("model.nn")).unwrap(), finished);
    assert_eq!(desk.json("inspect model.interrupted.nn")["stop"], "interrupted");
    assert!(desk.json("train mlp penguins.csv --from model.interrupted.nn --epochs 30")["train"]["accuracy"].as_f64() > Some(0.97));
}
