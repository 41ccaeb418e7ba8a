//! SOM_PAK codebooks.

use nn_io::{CodebookLoss, Model, Reader, Value, networks::Distance};

const MAP: &str = "2 rect 2 2 bubble\n0.0 0.0 low\n1.0 0.25 low\n0.0 10.0 high\n1.0 10.0 high\n";

fn read(text: &str) -> Model {
    Model::from_cod(text.as_bytes()).unwrap()
}

#[test]
fn a_codebook_comes_back_as_it_was() {
    let codebook = read(MAP).to_cod().unwrap();
    assert_eq!((codebook.text.as_str(), codebook.losses), (MAP, vec![]));
}

#[test]
fn labels_spread_and_a_hand_written_file_reads_like_a_clean_one() {
    let typed = "\u{feff}# a map\r\n2 RECT 2 2 bubble \r\n0 0 low other\r\n\r\n1\t.25\r\n# upper\r\n0 1e1\r\n1 10 high";
    assert_eq!(read(typed), read(MAP));
}

#[test]
fn an_imported_map_reads_som_pak_data() {
    let model = read(MAP);
    let table = model
        .encoding()
        .adapt(Reader::new())
        .read_from("t.dat", &b"2\n4 14\nx 0.25\n"[..])
        .unwrap();
    let predictions = model.predict(&table).unwrap();
    assert_eq!(predictions.row(0).values(), [3.0, 1.0, 1.0, 5.0, 1.0]);
    assert_eq!(predictions.row(1).values(), [1.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_large_offset_keeps_its_digits() {
    let text = "1 hexa 2 1 gaussian\n1700000001.0\n1700000002.0\n";
    let model = read(text);
    assert_eq!(
        model.predictor().record(&[1700000001.75]).unwrap().get("unit"),
        Some(Value::Number(1.0))
    );
    assert_eq!(model.to_cod().unwrap().text, text);
}

#[test]
fn what_a_codebook_cannot_hold_is_named_and_labels_stay_apart() {
    use CodebookLoss::{Categories, Spelling, Torus};
    let codebook = crate::models::map(Distance::Euclidean, 1.0).to_cod().unwrap();
    assert_eq!(codebook.losses, [Torus, Categories, Spelling]);
    assert_eq!(read(&codebook.text).encoding().targets.classes().unwrap().counts.len(), 7);
}

#[test]
fn a_map_whose_winners_would_change_is_refused_with_the_remedy() {
    for (distance, spread, remedy) in [
        (Distance::Euclidean, 3.0, "--scale none"),
        (Distance::Cosine, 1.0, "without --distance cosine"),
    ] {
        let message = crate::models::map(distance, spread).to_cod().unwrap_err().to_string();
        assert!(message.contains(remedy), "{message}");
    }
}

#[test]
fn a_bad_codebook_is_refused_with_its_line() {
    for (text, complaint) in [
        ("", "line 1: expected a line such as"),
        ("2\n1 2\n", "line 1: expected a line such as"),
        ("2 rect 2 1 bubble\n1 2\n", "line 2: expected 2 units, found 1"),
        ("2 rect 2 1 bubble\n1 2\n1 x\n", "line 3: expected 2 numbers"),
        ("2 rect 1 1 bubble\n1 inf\n", "line 2: expected 2 numbers"),
        ("1 rect 1 1 bubble\n1\n2\n", "line 3: expected nothing after 1 units"),
        ("1 rect 99999999 99999999 bubble\n", "map units"),
        ("0 rect 1 1 bubble\n", "columns"),
    ] {
        let message = Model::from_cod(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(complaint), "{message}");
    }
}
