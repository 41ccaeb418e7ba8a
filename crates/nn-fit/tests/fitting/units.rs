//! A model reads numbers as its training file wrote them, or refuses.

use super::*;

/// A model of y = 2·x for x from −10 to 29, with each x spelled by `cell`. It has been through its file.
fn line(reader: Reader, cell: impl Fn(i32) -> String) -> Model {
    let rows: String = (-10..30).map(|x| format!("{};{},0\n", cell(x), 2 * x)).collect();
    let table = reader.read_from("t", format!("x %;y\n{rows}").as_bytes()).unwrap();
    let fit = Mlp::new("y").inputs(["x %"]).hidden([]).rule(MlpRule::Lm);
    Model::from_bytes(&fit.fit(&table).unwrap().model.to_bytes()).unwrap()
}

fn predicted(model: &Model, file: &str) -> Result<f64, io::Error> {
    let table = model.encoding().reader().read_from("new.csv", file.as_bytes())?;
    Ok(values_of(model.predict(&table)?.iter().next().unwrap()))
}

fn values_of(prediction: io::Prediction<'_>) -> f64 {
    (prediction.values()[0] * 10.0).round() / 10.0
}

/// The prediction for one cell, or the complaint: from a file, and from a record.
fn both(model: &Model, cell: &str) -> [Result<f64, io::Error>; 2] {
    let record = model.predictor().record(&[cell]).map(values_of);
    [predicted(model, &format!("x %;k\n{cell};1\n")), record]
}

#[track_caller]
fn assert_gives(model: &Model, cell: &str, expected: f64) {
    assert_eq!(both(model, cell).map(Result::unwrap), [expected; 2]);
}

#[track_caller]
fn assert_refuses(model: &Model, cell: &str, part: &str) {
    for found in both(model, cell).map(message) {
        assert!(found.contains(part), "{found}");
    }
}

#[test]
fn a_percentage_is_a_fraction_and_never_a_hundred_times_that() {
    let signed = line(Reader::new(), |x| format!("{x}%"));
    let stored = line(Reader::new(), |x| format!("{}", f64::from(x) / 100.0).replace('.', ","));
    for model in [&signed, &stored] {
        assert_gives(model, "25%", 50.0);
        assert_gives(model, "0.25", 50.0);
    }
    assert_refuses(&signed, "25", "found \"25\", but the model was trained on percentages");
    assert_refuses(&line(Reader::new(), |x| x.to_string()), "25%", "trained on bare numbers");
}

#[test]
fn another_unit_is_refused() {
    let model = line(Reader::new(), |x| format!("${x}"));
    assert_gives(&model, "$20", 40.0);
    assert_gives(&model, "(5)", -10.0);
    assert_refuses(&model, "¥20", "trained on \"$\", not \"¥\"");
    assert_refuses(&model, "20%", "trained on \"$\", not \"%\"");

    let prices = generated("x,y", 40, |row, _| format!("{row}.5,${row}"));
    let model = quick("y").fit(&prices).unwrap().model;
    assert!(message(model.encoding().actual(&csv("x,y\n1,€1\n"))).contains("line 2, column \"y\""));
}

#[test]
fn points_separate_thousands_where_they_did_in_training() {
    let large = line(Reader::new(), |x| format!("{x}.000").replace("0.000", "0000"));
    assert_eq!(predicted(&large, "x %;k\n6.500;1\n").unwrap(), 13.0);
    assert_gives(&large, "6.500", 13.0);
    for file in ["x %\n6.500\n", "x %\tk\n6.500\t1\n", "x %,k\n6500,1\n"] {
        assert_eq!(predicted(&large, file).unwrap(), 13.0);
    }
    assert_eq!(predicted(&large, "x %,k\n6.500,1\n").unwrap(), 0.0);
    let small = line(Reader::new(), |x| x.to_string());
    assert!(message(predicted(&small, "x %;k\n6.500;1\n")).contains("--decimal"));
}

#[test]
fn a_marker_is_compared_with_what_is_written() {
    let model = line(Reader::new().missing("-1"), |x| format!("{}%", 10 * x));
    assert_gives(&model, "-100%", -20.0);
    assert_gives(&model, "-1", predicted(&model, "x %;k\nNA;1\n").unwrap());

    let rows = (0..40).fold("x,y\n".to_owned(), |text, row| text + &format!("{row}.5,-{row}0%\n"));
    let table = Reader::new().missing("-1").read_from("t", rows.as_bytes()).unwrap();
    let model = quick("y").fit(&table).unwrap().model;
    assert_eq!(model.encoding().actual(&table).unwrap().values()[10], -1.0);
}

#[test]
fn a_filled_file_reads_back() {
    let row = "-1.731,25 €;12,5 %;6.771;0,5\n-1.731,75 €;13,5 %;6.773;0,7\n";
    let whole = format!("a;b;c;d\n{}", row.repeat(10));
    let model = Som::new().grid((2, 2)).epochs(5).fit(&csv(&whole)).unwrap().model;
    let (gappy, mut written) = (csv(&format!("{whole};;;0,5\n")), Vec::new());
    model.predictor().write_filled([Ok(gappy)], &mut written).unwrap();
    let written = String::from_utf8(written).unwrap();
    assert!(written.starts_with("a;b;c;d\n-1.731,25 €;12,5 %;6.771;0,5\n"), "{written}");
    // A unit's weight is a mean of rows, so it lies between them.
    let ranges = [(-1731.76, -1731.24), (0.124, 0.136), (6770.9, 6773.1)];
    for (column, (low, high)) in csv(&written).columns().iter().zip(ranges) {
        assert!((0..21).all(|row| (low..high).contains(&column.number(row))), "{written}");
    }
}
