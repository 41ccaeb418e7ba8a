//! A model applies its own encoding to whatever it is given.

use nn_fit::io::Oddity;

use super::*;

fn record<'t>(
    model: &Model,
    table: &'t Table,
    row: usize,
    spellings: &'t mut Vec<String>,
) -> Vec<Value<'t>> {
    *spellings = model
        .encoding()
        .inputs
        .iter()
        .map(|input| table.columns()[table.find(&input.name).unwrap()].spelling(row).into_owned())
        .collect();
    spellings.iter().map(|text| Value::Text(text)).collect()
}

#[test]
fn records_give_what_tables_give_and_allocate_nothing() {
    for (model, table) in every_family(Precision::F32, Threads::one()) {
        let (mut predictor, mut spellings) = (model.predictor(), Vec::new());
        let one_by_one: Vec<Vec<f64>> = (0..table.rows())
            .map(|row| {
                predictor
                    .record(&record(&model, &table, row, &mut spellings))
                    .unwrap()
                    .values()
                    .to_vec()
            })
            .collect();
        assert!(are_close(&one_by_one, &values(&model, &table), 1e-4), "{:?}", model.family());
        let first = record(&model, &table, 0, &mut spellings);
        let allocations =
            allocation_counter::measure(|| _ = predictor.record(&first).unwrap()).count_total;
        assert!(allocations == 0 || model.family() == io::Family::Hopfield, "{:?}", model.family());
        assert!(message(predictor.record(&[0.0; 99])).contains("found 99"));
    }
}

#[test]
fn another_order_case_or_dialect_changes_nothing() {
    let model = quick("species")
        .inputs(["island", "bill_length_mm"])
        .fit(&shipped("penguins"))
        .unwrap()
        .model;
    let read =
        |text: &str| model.encoding().reader().read_from("new.csv", text.as_bytes()).unwrap();
    let clean = values(&model, &read("island,bill_length_mm\nDream,49.5\n"));
    assert_eq!(values(&model, &read("extra;BILL_LENGTH_MM;Island\r\nx;49,5; dream")), clean);
    assert!(
        message(model.predict(&read("island,other\nDream,1\n")))
            .contains("no column \"bill_length_mm\"")
    );
    let far = values(&model, &read("island,bill_length_mm\nDream,1e9\nDream,1e300\n"));
    assert!(are_close(&far[..1], &far[1..], 1e-5));

    let mut predictor = model.predictor();
    assert_eq!(
        predictor
            .table(&read("island,bill_length_mm\nAtlantis,49\nAtlantis,\nDream,4900\n"))
            .unwrap()
            .rows(),
        3
    );
    let notes: Vec<_> =
        predictor.notes().into_iter().map(|note| (note.oddity, note.rows)).collect();
    assert_eq!(notes, [(Oddity::Unseen, 2), (Oddity::Gap, 1), (Oddity::FarOutside, 1)]);
}

#[test]
fn a_record_takes_money_and_percentages_as_a_file_does() {
    let model = quick("y").inputs(["a", "b"]).fit(&plane(50, 0.1)).unwrap().model;
    let plain = values(&model, &csv("a,b\n-1.5,0.25\n"));
    assert_eq!(values(&model, &csv("a,b\n-$1.50,25%\n")), plain);
    let record = model.predictor().record(&["-$1.50", "25%"]).unwrap().values().to_vec();
    assert!(are_close(&[record], &plain, 1e-6));
}

#[test]
fn a_marker_for_gaps_is_remembered() {
    let text = (0..40)
        .fold("x,y\n-999,1.5\n".to_owned(), |text, row| text + &format!("{row}.5,{row}.25\n"));
    let model = quick("y")
        .validation(0.0)
        .fit(&Reader::new().missing("-999").read_from("log", text.as_bytes()).unwrap())
        .unwrap()
        .model;
    assert_eq!(model.encoding().inputs[0].coding.range(), Some((0.5, 39.5)));
    let [marked, empty, mean] = &values(&model, &csv("x,z\n-999.0,1\n,1\n20,1\n"))[..] else {
        panic!("three rows")
    };
    assert!(
        marked == empty
            && empty == mean
            && model.predictor().record(&[-999]).unwrap().values() == mean
    );
}

#[test]
fn large_offsets_keep_their_digits() {
    let table = generated("time,y", 100, |_, random| {
        let seconds = random.uniform(0.0, 60.0);
        format!("{},{}", 1.7e9 + seconds, 5e9 + 2.0 * seconds)
    });
    let model = Mlp::new("y").hidden([]).rule(MlpRule::Lm).fit(&table).unwrap().model;
    let mut written = Vec::new();
    model.predict(&csv("time\n1700000010.25\n")).unwrap().write_csv(&mut written).unwrap();
    assert!(
        (String::from_utf8(written).unwrap().lines().nth(1).unwrap().parse::<f64>().unwrap()
            - 5_000_000_020.5)
            .abs()
            < 0.01
    );
}

#[test]
fn labels_come_back_as_they_were_spelled_and_formulas_stay_text() {
    let labels = ["+1", "007", "<=50K", "=SUM(A1)", "Yes", "YES", "Yes"];
    let table =
        generated("x,y", 70, |row, _| format!("{},{}", (row % 7).min(4) * 10, labels[row % 7]));
    let fitted = Mlp::new("y").fit(&table).unwrap();
    assert!(fitted.report.notes.contains(&Note::Merged {
        column: "y".into(),
        spellings: vec![("YES".into(), "Yes".into())]
    }));
    let mut written = Vec::new();
    fitted.model.predictor().write_csv([Ok(table)], &["y".into()], &mut written).unwrap();
    let written = String::from_utf8(written).unwrap();
    let firsts: Vec<&str> =
        written.lines().take(7).map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(firsts, ["y", "+1", "007", "<=50K", "'=SUM(A1)", "Yes", "Yes"]);
    assert!(written.lines().next().unwrap().ends_with("p_Yes,y_input"));
}
