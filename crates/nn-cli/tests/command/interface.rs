//! The names, columns and exit statuses that scripts rely on.

use std::{io::Write, process::Stdio};

use super::*;

#[test]
fn every_family_trains_predicts_scores_and_is_inspected() {
    let desk = Desk::new();
    for (train, data, rows, header, figure) in [
        (
            "mlp penguins.csv --target species --epochs 20",
            "penguins.csv",
            344,
            "species,p_Adelie,p_Chinstrap,p_Gentoo",
            "accuracy",
        ),
        (
            "mlp penguins.csv --target 3,4 --rule lm --epochs 5 --precision f64",
            "penguins.csv",
            344,
            "bill_length_mm,bill_depth_mm",
            "r2",
        ),
        ("perceptron gates.csv --target or --inputs a,b", "gates.csv", 4, "or", "accuracy"),
        ("hebb penguins.csv --units 3", "penguins.csv", 344, "y1,y2,y3", "explained_variance"),
        (
            "elman sunspots.csv --target sunspots --epochs 5",
            "sunspots.csv",
            309,
            "sunspots",
            "rmse",
        ),
        (
            "hopfield letters.csv --label letter",
            "letters.csv",
            26,
            "r12c12,outcome,match,energy",
            "stored",
        ),
        (
            "som penguins.csv --label species --clusters 3",
            "penguins.csv",
            344,
            "unit,x,y,distance,label,cluster",
            "topographic_error",
        ),
    ] {
        let report = desk.json(&format!("train {train} --test {data} -o model.nn"));
        assert!(
            report["rows"] == rows
                && report["epochs"].is_u64()
                && report["stop"].is_string()
                && report["seconds"].is_f64(),
            "{train}"
        );
        let (predictions, scores) = (
            desk.out(&format!("predict model.nn {data}")),
            desk.json(&format!("eval model.nn {data}")),
        );
        assert!(
            predictions.lines().next().unwrap().ends_with(header)
                && predictions.lines().count() == rows + 1,
            "{train}"
        );
        assert!(
            report["train"][figure].is_f64()
                && (scores[figure] == report["test"][figure] || train.starts_with("elman")),
            "{train}"
        );
        assert!(
            train.starts_with(desk.json("inspect model.nn")["family"].as_str().unwrap())
                && desk.out("inspect model.nn").contains("Network")
        );
    }
}

#[test]
fn the_report_says_what_was_read_chosen_and_scored() {
    let report = Desk::new().out(QUICK);
    for fact in [
        "344 rows",
        "Adelie (152)",
        "Categories  island, sex (11 gaps)",
        "epoch limit",
        "validation",
        "baseline",
        "Nothing was saved",
    ] {
        assert!(report.contains(fact), "{fact} is not in {report}");
    }
}

#[test]
fn the_hebb_example_matches_at_every_step() {
    let desk = Desk::new();
    let with_sign =
        [[3.0, 2.0, -3.0, 1.5, 0.5], [-0.25, 1.0, -2.5, 3.5, 2.0], [-3.0, 1.0, -3.5, 4.5, 0.5]];
    let with_sigmoid = [
        [0.9051, 1.9051, -2.8103, 1.3577, 0.5],
        [-0.0774, 1.8277, -2.7716, 1.5126, 0.6161],
        [-0.9329, 1.8277, -3.7044, 2.4454, -0.7832],
    ];
    for (activation, first, steps) in [("sign", 3, with_sign), ("bipolar-sigmoid", 4, with_sigmoid)]
    {
        desk.out(&format!("train hebb hebb.csv --rule hebb --rate 1 --activation {activation} --initial 1,-1,0,0.5 --trace steps.csv"));
        let trace = fs::read_to_string(desk.path("steps.csv")).unwrap();
        assert_eq!(trace.lines().count(), 4);
        for (line, expected) in trace.lines().skip(1).zip(steps) {
            let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            assert!(
                [first, 5, 6, 7, 8]
                    .iter()
                    .zip(expected)
                    .all(|(&at, expected)| (cells[at] - expected).abs() < 1e-4),
                "{line}"
            );
        }
    }
}

#[test]
fn data_may_come_from_standard_input() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} --inputs bill_length_mm,bill_depth_mm -o model.nn"));
    let mut child = desk
        .command("predict model.nn - --keep tag")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"tag;bill_depth_mm;bill_length_mm\n0012;14,5;48\n")
        .unwrap();
    let written = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        written
            .lines()
            .nth(1)
            .is_some_and(|row| row.starts_with("Gentoo,") && row.ends_with(",0012")),
        "{written}"
    );
}

#[test]
fn bad_arguments_end_with_2_and_bad_data_with_1() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o model.nn"));
    desk.fails("train mlp penguins.csv", 2, "--target");
    desk.fails(&format!("{QUICK} --rate NaN"), 2, "rate");
    desk.fails(&format!("{QUICK} --rule rprop --momentum 0.9"), 2, "--momentum does not apply");
    desk.fails(&format!("{QUICK} --rule bp --activation threshold"), 2, "genetic");
    desk.fails("train mlp penguins.csv --target species --hidden 0", 2, "hidden units");
    desk.fails("train som penguins.csv --grid 9999x9999", 2, "map units");
    desk.fails("train hopfield letters.csv --epochs 3", 2, "--epochs");
    desk.fails("predict model.nn penguins.csv --interval 0.9", 2, "regression");
    desk.fails("predict model.nn penguins.csv --steps 3", 2, "elman");
    desk.fails("train mlp penguins.csv --target specis", 1, "did you mean \"species\"");
    desk.fails("train mlp absent.csv --target y", 1, "absent.csv");
    desk.fails("predict model.nn gates.csv", 1, "\"island\"");
    desk.fails("predict penguins.csv model.nn", 1, "not an nn model");
}

#[test]
fn names_cannot_steer_the_terminal() {
    let desk = Desk::new();
    fs::write(desk.path("odd.csv"), "x\u{1b}[2J,y\n1.5,a\u{1b}[31m\n2.5,b\n").unwrap();
    for arguments in [
        "train mlp odd.csv --target y --epochs 1 -o model.nn",
        "inspect model.nn",
        "eval model.nn odd.csv --importance",
        "predict model.nn gates.csv",
    ] {
        let output = desk.run(arguments);
        let shown = [output.stdout, output.stderr].concat();
        assert!(
            !shown.contains(&0x1b) && String::from_utf8_lossy(&shown).contains("\\u{1b}"),
            "{arguments}"
        );
    }
}

#[test]
fn each_command_has_an_example_and_there_are_completions() {
    let desk = Desk::new();
    for parent in ["", "train"] {
        let help = desk.out(&format!("{parent} --help"));
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        for name in
            listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help")
        {
            assert!(desk.out(&format!("{parent} {name} --help")).contains("Example"), "{name}");
        }
    }
    assert!(desk.out("completions bash").contains("--output-activation"));
}

#[test]
fn a_refusal_names_what_is_really_wrong() {
    let desk = Desk::new();
    desk.fails("train som penguins.csv --hidden 3", 2, "for: mlp, elman\n");
    desk.fails("train hebb penguins.csv -t sex", 2, "for: mlp, perceptron, elman\n");
    desk.fails("train som penguins.csv --clusters 500", 1, "at least 500 rows, but there are 344");
    desk.fails(&format!("{QUICK} --decay 1e9"), 2, "weight decay of 1000000000 would");
    desk.fails(&format!("{QUICK} --rule bp --rate 0.5 --decay 2"), 2, "must be below 2");
}
