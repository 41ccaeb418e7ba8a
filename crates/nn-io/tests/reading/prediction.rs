//! Reading for a model: its names decide, and every row stays.

use nn_io::ColumnType::{Number, Text};
use nn_io::{Reader, Table};

use crate::{assert_has, contents, read_with};

fn for_model() -> Reader {
    Reader::new().expect([("x", Number), ("kind", Text)], true)
}

fn chunks(reader: &Reader, file: &str) -> Vec<Result<Table, nn_io::ReadError>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.csv"), file).unwrap();
    reader.chunks(folder.path().join("t.csv")).unwrap().collect()
}

#[test]
fn the_models_names_find_the_header() {
    for (file, expected) in [
        ("KIND;extra;X\noak;b;1,5\n", "KIND: oak | extra: b | X: 1.5"),
        ("x,kind\n,kind\n", "x: _ | kind: kind"),
        ("New,trees\nx,kind\n?,oak\n", "x: _ | kind: oak"),
        ("1.5,oak\n", "x: 1.5 | kind: oak"),
    ] {
        assert_eq!(contents(&read_with(&for_model(), file)), expected);
    }
    let numbered = Reader::new().expect([("400", Number), ("410", Number)], true);
    assert_eq!(contents(&read_with(&numbered, "410,400\n1,2\n")), "410: 1 | 400: 2");
    let table = read_with(&for_model(), "kind,y\noak,1\n");
    assert_has(table.find_name("x").unwrap_err(), "t.csv: there is no column \"x\"");
}

#[test]
fn a_model_without_names_is_matched_by_position() {
    let reader = Reader::new().expect([("c2", Text), ("c3", Text)], false);
    for (file, expected) in [
        ("a,b,c\n", "c1: a | c2: b | c3: c"),
        ("b,c\n", "c2: b | c3: c"),
        ("u,v\n1,2\n", "c2: 1 | c3: 2"),
        (",u,v\n0,1,2\n", "index: 0 | c2: 1 | c3: 2"),
    ] {
        assert_eq!(contents(&read_with(&reader, file)), expected);
    }
}

#[test]
fn rows_of_gaps_stay_and_layout_goes() {
    for (file, expected) in [
        ("x,kind\n,\n1,oak\n\n,\n2,elm\n,\n\n", "x: _ 1 _ 2 _ | kind: _ oak _ elm _"),
        ("x,kind\n1,oak\n,\n,\n,\n", "x: 1 | kind: oak"),
        ("x,kind\n,\n,\n", "x: _ _ | kind: _ _"),
        ("x,kind\n1,a\n2,b\n3,Total\n", "x: 1 2 3 | kind: a b Total"),
        ("x\n\n1\n\n2\n\n", "x: _ 1 _ 2"),
    ] {
        assert_eq!(contents(&read_with(&for_model(), file)), expected, "{file:?}");
    }
}

#[test]
fn chunks_hold_every_row_in_order_with_its_line() {
    let rows: String = (0..20_000).map(|row| format!("{row},\"oak\ntree\"\r\n")).collect();
    let tables = chunks(&for_model(), &format!("x,kind\n{rows}"));
    assert!(tables.len() > 1);
    let mut next = 0;
    for table in tables.into_iter().map(Result::unwrap) {
        for row in 0..table.rows() {
            assert_eq!(
                (table.columns()[0].number(row), table.line(row)),
                (next as f64, 2 * next + 2)
            );
            next += 1;
        }
    }
    assert_eq!(next, 20_000);
}

#[test]
fn chunks_end_at_an_error_and_give_a_header_alone_no_rows() {
    let tables = chunks(&for_model(), &format!("x,kind\n{}1\n2,b\n", "1,a\n".repeat(9000)));
    assert!(tables[0].is_ok());
    assert_has(tables.last().unwrap().as_ref().unwrap_err(), "t.csv, line 9002");

    let [Ok(table)] = &chunks(&for_model(), "x,kind\n")[..] else { panic!("expected one table") };
    assert_eq!((table.rows(), table.columns().len()), (0, 2));
}
