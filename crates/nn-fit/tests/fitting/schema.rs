//! A model reads its training file, any row of it, and its own output, as training did.

use super::*;

fn saved(fitted: Result<Fitted, Error>) -> Model {
    Model::from_bytes(&fitted.unwrap().model.to_bytes()).unwrap()
}

fn written(model: &Model, file: &[u8], keep: &[String], chunk_rows: usize) -> String {
    let (folder, mut out) = (tempfile::tempdir().unwrap(), Vec::new());
    std::fs::write(folder.path().join("new.csv"), file).unwrap();
    let reader = model.encoding().reader().as_text(keep).chunk_rows(chunk_rows);
    model
        .predictor()
        .write_csv(reader.chunks(folder.path().join("new.csv")).unwrap(), keep, &mut out)
        .unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_file_its_chunks_its_rows_and_their_records_agree() {
    // Only the last amount shows what the comma is, and the towns are in windows-1252.
    let rows = (0..300).map(|row| {
        let amount = if row == 299 { "2,500.5".into() } else { format!("1,{row:03}") };
        (
            amount,
            ["São Paulo", "Forlì", "Genève", "Málaga"][row % 4],
            format!("0:{:02}:30", row % 60),
        )
    });
    let rows: Vec<_> = rows.collect();
    let line =
        |row: usize| format!("\"{}\",{},{},{}.5\n", rows[row].0, rows[row].1, rows[row].2, row % 7);
    let file = |rows: std::ops::Range<usize>| -> Vec<u8> {
        rows.map(line)
            .fold("amount,town,lap,y\n".to_owned(), |text, line| text + &line)
            .chars()
            .map(|c| c as u8)
            .collect()
    };
    let table = Reader::new().read_from("old.csv", &file(0..300)[..]).unwrap();
    let model = saved(quick("y").fit(&table));
    assert_eq!(table.columns()[0].number(11), 1011.0);
    let (expected, read) = (values(&model, &table), |text: String| values_in(&csv(&text)));
    for chunk_rows in [1, 7, 1000] {
        assert!(are_close(&read(written(&model, &file(0..300), &[], chunk_rows)), &expected, 1e-5));
    }
    for row in [0, 1, 299] {
        let (amount, town, lap) = &rows[row];
        let record = model.predictor().record(&[amount, *town, lap]).unwrap().values().to_vec();
        assert!(are_close(&[record], &expected[row..=row], 1e-5));
        assert!(are_close(
            &read(written(&model, &file(row..row + 1), &[], 9)),
            &expected[row..=row],
            1e-5
        ));
    }
}

fn values_in(table: &Table) -> Vec<Vec<f64>> {
    (0..table.rows()).map(|row| vec![table.columns()[0].number(row)]).collect()
}

#[test]
fn its_own_output_reads_back_and_kept_cells_are_as_written() {
    let file = (0..40).fold("x;note;test\n".to_owned(), |text, row| {
        text + &format!("1.{row:03},50;=1+1;{}\n", if row < 20 { "-ve" } else { "+ve" })
    });
    let model = saved(Mlp::new("test").hidden([]).fit(&csv(&file)));
    let output = written(&model, file.as_bytes(), &["x".into(), "note".into()], 100);
    assert!(
        output
            .lines()
            .nth(1)
            .is_some_and(|it| it.starts_with("'-ve,") && it.ends_with(",\"1.000,50\",'=1+1")),
        "{output}"
    );
    let again = model.encoding().reader().read_from("out.csv", output.as_bytes()).unwrap();
    assert_eq!(evaluate(&model, &again, Threads::one()).unwrap().scores.get("accuracy"), Some(1.0));
}

#[test]
fn a_class_that_spells_a_gap_is_named_and_can_be_kept() {
    let file = (0..60).fold("x,y\n".to_owned(), |text, row| {
        text + &format!("{row}.5,{}\n", ["EMEA", "NA", "APAC"][row / 20])
    });
    let notes = quick("y").fit(&csv(&file)).unwrap().report.notes;
    assert!(notes.iter().any(|note| note.to_string().contains("20 rows have \"NA\"")
        && note.to_string().contains("--not-missing NA")));
    let table = Reader::new().not_missing("NA").read_from("t", file.as_bytes()).unwrap();
    let model = saved(Mlp::new("y").hidden([]).fit(&table));
    assert_eq!(model.predictor().record(&[30.0]).unwrap().label(), Some("NA"));
    assert_eq!(evaluate(&model, &csv(&file), Threads::one()).unwrap().scores.rows, 60);
}

#[test]
fn a_duration_is_a_number_as_input_and_as_target() {
    let table = generated("lap,minutes", 50, |row, _| format!("0:{:02}:30,{row}.5", row));
    let line = |target| saved(Mlp::new(target).hidden([]).rule(MlpRule::Lm).fit(&table));
    let predicted =
        |model: &Model, cell| model.predictor().record(&[cell]).map(|it| it.values()[0]);
    assert!((predicted(&line("minutes"), "0:29:24").unwrap() - 29.4).abs() < 0.01);
    assert!((predicted(&line("lap"), "29.4").unwrap() - 1764.0).abs() < 1.0);
    assert!(message(predicted(&line("minutes"), "29:24")).contains("\"h:mm:ss\", not \"h:mm\""));
}

#[test]
fn dim_pixels_fill_the_range_of_the_inputs() {
    let names = Vec::from_iter((0..64).map(|at| format!("pixel{at}"))).join(",");
    let table = generated(&format!("{names},y"), 4, |row, _| {
        format!("{}{}", format!("{},", 50 * row).repeat(64), row % 2)
    });
    let model = quick("y").fit(&table).unwrap().model;
    assert_eq!(
        [0.0, 150.0].map(|pixel| model.encoding().inputs[9].coding.apply(pixel)),
        [0.0, 1.0]
    );
}

#[test]
fn many_labels_take_no_room_for_each_row() {
    let table =
        generated("shop,y", 10_000, |row, random| format!("s{},{}", row % 2000, random.normal()));
    let fit = quick("y").epochs(1).threads(Threads::one().clone());
    let counted = allocation_counter::measure(|| assert!(fit.fit(&table).is_ok()));
    // One `f32` for each row and label would be 80 MB.
    assert!(counted.bytes_max < 20_000_000, "{counted:?}");
}
