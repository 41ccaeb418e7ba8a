//! Reading a file like an earlier one: its names and formats decide, and every row stays.

use nn_table::{Decimal, Reader, Table};

use crate::{assert_has, chunks, contents, expecting, read, read_with};

fn for_model() -> Reader {
    expecting(&["x", "kind"], true)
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
    let numbered = expecting(&["400", "410"], true);
    assert_eq!(contents(&read_with(&numbered, "410,400\n1,2\n")), "410: 1 | 400: 2");
    let table = read_with(&for_model(), "kind,y\noak,1\n");
    assert_has(table.find_name("x").unwrap_err(), "t.csv: there is no column \"x\"");
}

#[test]
fn a_model_without_names_is_matched_by_position() {
    let reader = expecting(&["c2", "c3"], false);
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
        ("x\n\n1\n\n2\n\n", "x: _ 1 _ 2"),
    ] {
        assert_eq!(contents(&read_with(&for_model(), file)), expected, "{file:?}");
    }
}

#[test]
fn chunks_hold_every_row_in_order_with_its_line() {
    let rows: String = (0..20_000).map(|row| format!("{row},\"oak\ntree\"\r\n")).collect();
    let tables = chunks(&for_model(), format!("x,kind\n{rows}"));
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
    let tables = chunks(&for_model(), format!("x,kind\n{}1\n2,b\n", "1,a\n".repeat(9000)));
    assert!(tables[0].is_ok());
    assert_has(tables.last().unwrap().as_ref().unwrap_err(), "t.csv, line 9002");

    let [Ok(table)] = &chunks(&for_model(), "x,kind\n")[..] else { panic!("expected one table") };
    assert_eq!((table.rows(), table.columns().len()), (0, 2));
}

#[test]
fn a_unit_holds_from_one_chunk_to_the_next() {
    for (usual, last, second) in [("$30", "¥30", "\"¥\""), ("30%", "30", "bare numbers")] {
        let file = format!("x,kind\n{}{last},a\n", format!("{usual},a\n").repeat(9000));
        let tables = chunks(&for_model(), &file);
        let [Ok(first), Ok(next)] = &tables[..] else { panic!("expected two tables") };
        first.columns()[0].require_numbers().unwrap();
        let error = next.columns()[0].require_numbers().unwrap_err();
        assert_eq!(error.line(), Some(9002));
        assert_has(error, second);
    }
}

#[test]
fn closing_totals_are_no_rows_for_a_model_either() {
    for (end, expected) in [
        ("4,Total\n", "x: 1 3 | kind: a b"),
        (",\n4,TOTAL 2024:\n2,Average\n", "x: 1 3 | kind: a b"),
        ("5,Total\n", "x: 1 3 5 | kind: a b Total"),
        ("4,Totality\n", "x: 1 3 4 | kind: a b Totality"),
        (
            "2,average\n2,average\n2,a\n2,average\n",
            "x: 1 3 2 2 2 2 | kind: a b average average a average",
        ),
    ] {
        assert_eq!(
            contents(&read_with(&for_model(), format!("x,kind\n1,a\n3,b\n{end}"))),
            expected
        );
    }
    let by_chance = "x,kind,year,flag\n1,good,2007,0\n9,poor,2007,1\n2,average,2007,1\n";
    assert_eq!(read_with(&for_model(), by_chance).rows(), 3);
}

#[test]
fn totals_are_found_wherever_the_chunks_end() {
    for rows in 8189..8195 {
        let data: String = (1..=rows).map(|row| format!("{row},a\n")).collect();
        let (sum, mean) = (rows * (rows + 1) / 2, (rows + 1) as f64 / 2.0);
        let tables = chunks(&for_model(), format!("x,kind\n{data},\n{sum},Total\n{mean},Mean\n"));
        let tables: Vec<Table> = tables.into_iter().map(Result::unwrap).collect();
        assert_eq!(tables.iter().map(Table::rows).sum::<usize>(), rows);
        assert_has(&tables.last().unwrap().notes()[0], &format!("totals on line {}", rows + 3));
    }
}

#[test]
fn an_unlabelled_total_and_its_footnote_are_found_wherever_the_chunks_end() {
    for (rows, space) in (8189..8195).flat_map(|rows| [(rows, ""), (rows, ",\n")]) {
        let data: String = (1..=rows).map(|row| format!("{row},a\n")).collect();
        let file = format!("x,kind\n{data}{},\n{space}Source: us,\n", rows * (rows + 1) / 2);
        let tables = chunks(&for_model(), &file);
        assert_eq!(tables.into_iter().map(|table| table.unwrap().rows()).sum::<usize>(), rows);
    }
}

#[cfg(feature = "workbook")]
#[test]
fn a_sheets_empty_rows_and_totals_are_no_rows() {
    let row = |(number, x, kind): (usize, &str, &str)| {
        let cell = |at, text| format!("<c r=\"{at}{number}\" t=\"str\"><v>{text}</v></c>");
        format!("<row r=\"{number}\">{}{}</row>", cell('A', x), cell('B', kind))
    };
    let rows = [(1, "x", "kind"), (2, "1", "a"), (4, "2", "b"), (6, "3", "Total")].map(row);
    let sheet = format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.concat());
    let table = read_with(&for_model(), crate::xlsx::workbook([sheet.as_bytes()]));
    assert_eq!(contents(&table), "x: 1 2 | kind: a b");
    assert_has(&table.notes()[0], "skipped 2 empty");
}

/// Files whose first rows, or any one row, could be read in another way.
fn doubtful_files() -> Vec<(Reader, Vec<u8>)> {
    let long =
        |head: &str, row: &str, last: &str| format!("{head}{}{last}", row.repeat(300)).into_bytes();
    let polish = b"miasto;x\n\xa3\xf3d\x9f;5\nWroc\xb3aw;6\nGda\xf1sk;7\n\xa3eba;8\n";
    vec![
        (Reader::new(), long("x,k\n", "\"1,011\",a\n", "\"2,500.5\",b\n")),
        (Reader::new(), long("x;k\n", "1.011;a\n", "2.500,5;b\n")),
        (Reader::new(), long("x;y\n", "1,011;0.5\n", "2,5;7\n")),
        (Reader::new(), long("x\n", "1,011\n", "2,5\n")),
        (Reader::new(), long("x,k\n", "0,a\n", "25%,b\n")),
        (Reader::new().decimal(Decimal::Comma), long("x\tk\n", "1.011\ta\n", "12\tb\n")),
        (Reader::new().delimiter(':').not_missing("NA"), long("x:k\n", "1:NA\n", "2:a,b\n")),
        (Reader::new(), polish.into()),
    ]
}

#[test]
fn a_file_and_any_one_row_of_it_read_again_as_they_did() {
    for (reader, file) in doubtful_files() {
        let table = read_with(&reader, &file);
        let (again, lines) =
            (Reader::new().like(&table), Vec::from_iter(file.split_inclusive(|&it| it == b'\n')));
        assert!(table.columns().iter().any(|column| column.is_numeric()));
        assert_eq!(contents(&read_with(&again, &file)), contents(&table));
        for row in [0, table.rows() - 1] {
            let alone = read_with(&again, [lines[0], lines[row + 1]].concat());
            for (own, alone) in table.columns().iter().zip(alone.columns()) {
                assert_eq!((alone.cell(0), alone.spelling(0)), (own.cell(row), own.spelling(row)));
            }
        }
    }
}

#[test]
fn a_head_that_shows_another_dialect_settles_it_for_the_whole_file() {
    let reader = Reader::new().like(&read("x,y\n0.5,1.5\n"));
    assert_eq!(contents(&read_with(&reader, "x;y\n0,5;1.234\n")), "x: 0.5 | y: 1234");
    assert_eq!(contents(&read_with(&reader, "x,y\n0.5,\"1,234\"\n")), "x: 0.5 | y: 1234");
    let refusal = |file: &str| read_with(&reader, file).columns()[0].require_numbers().unwrap_err();
    for doubtful in ["x,y\n\"1,234\",1\n", "x;y\n1.234;1\n"] {
        assert_has(refusal(doubtful), "may have a decimal mark or a thousands separator");
    }
    assert_has(
        refusal(&format!("x,y\n{}\"0,5\",1\n", "0.5,1\n".repeat(300))),
        "line 302, column \"x\": \"0,5\" has another decimal mark",
    );
}
