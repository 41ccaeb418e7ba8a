//! `nn plot`.

use std::fs;

use crate::{Desk, QUICK};

#[test]
fn a_picture_has_the_format_of_its_name_and_the_scores_of_eval() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o model.nn"));
    desk.out("plot model.nn --kind learning-curve -o curve.png");
    assert!(fs::read(desk.path("curve.png")).unwrap().starts_with(b"\x89PNG"));

    desk.out("plot model.nn penguins.csv -o confusion.svg");
    let accuracy = desk.json("eval model.nn penguins.csv")["accuracy"].as_f64().unwrap();
    let svg = fs::read_to_string(desk.path("confusion.svg")).unwrap();
    assert!(svg.contains(&format!("344 rows · accuracy {:.1}%", 100.0 * accuracy)));
}

#[test]
fn a_refused_picture_changes_no_file() {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o model.svg"));
    let model = fs::read(desk.path("model.svg")).unwrap();
    desk.fails("plot model.svg -o model.svg", 1, "same file");
    desk.fails("plot absent.nn -o new.gif", 2, ".svg or .png");
    desk.fails("plot model.svg --kind hits -o new.svg", 2, "and with data: confusion");
    desk.fails("plot model.svg --kind confusion -o new.svg", 2, "needs data");
    desk.fails("plot model.svg sunspots.csv -o new.svg", 1, "no column");
    assert!(fs::read(desk.path("model.svg")).unwrap() == model && !desk.path("new.svg").exists());
}
