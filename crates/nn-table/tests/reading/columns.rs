//! What columns say of themselves: kinds, labels, dates and names.

use nn_table::ColumnKind::{Category, Constant, Date, Empty, FlawedNumber, FreeText, Id, Number};
use nn_table::{Categories, Column, Table, Vocabulary};

use crate::{assert_has, read};

fn listed(name: &str, cells: &str) -> Column {
    Column::words(name, cells.split('|'))
}

fn hundred(name: &str, cell: impl Fn(usize) -> String) -> Column {
    Column::words(name, (0..100).map(cell))
}

#[test]
fn kinds_follow_names_and_cells() {
    let scattered = |row: usize| (row * 7919 % 1000).to_string();
    let cases = [
        (listed("x", "1|2|3|4"), Number),
        (hundred("x", |row| (row + 5).to_string()), Number),
        (hundred("No", |row| (row + 1).to_string()), Id),
        (hundred("x", |row| (row * 37 % 100).to_string()), Number),
        (hundred("hour", |row| (row % 24).to_string()), Number),
        (hundred("PassengerId", scattered), Id),
        (hundred("Sample Number", |row| (row % 40).to_string()), Id),
        (hundred("store_id", |row| (row % 3).to_string()), Number),
        (hundred("acid", scattered), Number),
        (hundred("heat index", scattered), Number),
        (hundred("Reynolds number", scattered), Number),
        (hundred("x", |row| format!("N{row}")), Id),
        (hundred("x", |row| format!("car model {}", row % 70)), FreeText),
        (listed("Comments", "Not enough blood for it|||Not enough blood for it"), FreeText),
        (hundred("x", |row| if row == 50 { "abc".into() } else { scattered(row) }), FlawedNumber),
        (
            hundred("x", |row| if row == 50 { "O".into() } else { (row % 2).to_string() }),
            FlawedNumber,
        ),
        (hundred("x", |row| if row % 3 > 0 { "low".into() } else { scattered(row) }), FlawedNumber),
        (hundred("x", |row| format!("{} mm", row % 30)), FlawedNumber),
        (hundred("x", |row| format!("~{row}")), FlawedNumber),
        (hundred("x", |row| format!("Ł{row}")), FlawedNumber),
        (hundred("x", |row| format!("Rs {row}.50")), FlawedNumber),
        (hundred("x", |row| format!("{}{row}", ["$", "€", "¥"][row % 3])), FlawedNumber),
        (listed("x", "1.1|1.10|1.1"), Category),
        (listed("x", "1|inf|2"), FlawedNumber),
        (hundred("x", |row| ["0", "1", "2", "3+"][row % 4].into()), Category),
        (hundred("x", |row| ["36 months", "60 months"][row % 2].into()), Category),
        (hundred("x", |row| ["16:9", "4:3", "16:10", "21:9"][row % 4].into()), Category),
        (listed("x", "10-19|20-29|10-19"), Category),
        (listed("x", "May|June|May"), Category),
        (listed("x", "None|Some|None"), Category),
        (listed("x", "yes||yes"), Category),
        (listed("x", "01/02/2024|03/04/2024|soon"), Date),
        (listed("date", "20240130|20240131"), Date),
        (listed("x", "5|5.0|"), Constant),
        (listed("x", "0.3|0.30000000000000004|0.30000001192"), Constant),
        (listed("x", "0|5.551115123125783e-17|-2.220446049250313e-16"), Constant),
        (listed("x", "1.6e-19|3.2e-19"), Number),
        (listed("x", "1700000000.001|1700000000.002"), Number),
        (listed("x", "0:29:24|0:10:33"), Number),
        (listed("x", "Anvers|ANVERS"), Constant),
        (listed("x", "|NA|?"), Empty),
    ];
    for (column, kind) in cases {
        assert_eq!(column.kind(), kind, "{} starting {:?}", column.name(), column.spelling(0));
    }
    assert_eq!(read(",x\n0,5\n7,6\n9,5\n").columns()[0].kind(), Id);
}

#[test]
fn labels_merge_by_case_and_value_but_codes_do_not() {
    for (cells, labels) in [
        ("oak| Oak|OAK |elm|oak", "elm|oak"),
        ("mWh|MWh|kWh|kWh", "MWh|kWh|mWh"),
        ("New York|new york|NEW YORK|New york|New York", "New York"),
        ("No|no|Yes|yes|No", "No|Yes"),
        ("a|A|Aa|aa|AaBb|aabb", "A|Aa|AaBb|a|aa|aabb"),
        ("caf\u{e9}|cafe\u{301}", "caf\u{e9}"),
        ("10|9|+1|1|+1|-1|02", "-1|+1|02|9|10"),
        ("1.0|0.0|-0|1.0", "0.0|1.0"),
        ("1.1|1.10|1.2|2|2.00", "1.1|1.10|1.2|2"),
        ("<=50K|<=50K.|>50K.|>50K|>50K", "<=50K|>50K"),
        (".-|.-.|.|..", ".|.-|.-.|.."),
        ("9007199254740992|9007199254740993", "9007199254740992|9007199254740993"),
    ] {
        assert_eq!(listed("x", cells).categories().labels.join("|"), labels);
    }
    let found = listed("x", "Oak|elm|oak|oak|NA").categories();
    assert_eq!(found.codes, [1, 0, 1, 1, Categories::GAP]);
    assert_eq!(found.counts, [1, 3]);
    assert_eq!(found.merged, [("Oak".into(), "oak".into())]);
    assert_eq!(found.gap_words, [("NA".into(), 1)]);
}

#[test]
fn na_is_a_class_only_among_codes() {
    assert_eq!(listed("region", "EU|NA|AS|").classes().codes, [1, 2, 0, Categories::GAP]);
    assert_eq!(listed("sex", "M|F|NA").classes().labels, ["F", "M"]);
    let told = crate::read_with(&nn_table::Reader::new().not_missing("NA"), "y\nEMEA\nNA\n?\n");
    assert_eq!(told.columns()[0].classes().labels, ["EMEA", "NA"]);
}

#[test]
fn a_vocabulary_prefers_the_closest_spelling_and_allocates_nothing() {
    let known = Vocabulary::new(["01", "1", "Éclair", "éclair", "M"]);
    let cases = [
        ("1", Some(1)),
        ("1.0", Some(0)),
        ("éclair", Some(3)),
        (" ÉCLAIR", Some(2)),
        ("M ", Some(4)),
        ("m", None),
    ];
    let counted = allocation_counter::measure(|| {
        cases.iter().for_each(|&(word, position)| assert_eq!(known.position(word), position));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_later_file_may_respell_a_code_or_add_a_full_stop() {
    let known = Vocabulary::new(["1.1", "1.10", "2.50", "<=50K", "no."]);
    let found = ["1,10", "1,1", "2.5", "<=50K.", "No"].map(|word| known.position(word));
    assert_eq!(found, [1, 0, 2, 3, 4].map(Some));
    assert_eq!(listed("run", "1.1|1.10|1.10|2|2.0").changes(None), [0, 1, 3]);
}

#[test]
fn even_steps_tell_the_month_from_the_day() {
    let months = |form: fn(usize, usize) -> String| {
        Column::words("t", (0..30).map(|row| form(row % 12 + 1, 1970 + row / 12))).times()
    };
    let iso = months(|month, year| format!("{year}-{month:02}"));
    assert!(iso.is_some());
    assert_eq!(months(|month, year| format!("{month}/1/{year}")), iso);
    assert_eq!(months(|month, year| format!("01/{month:02}/{year}")), iso);
}

#[test]
fn dates_give_seconds_since_1970() {
    // 19,753 days pass from 1970 to 31 January 2024.
    let day = 19_753.0;
    for (cell, days) in [
        ("2024-01-31", day),
        ("2024/1/31", day),
        ("31/01/2024", day),
        ("1/31/24", day),
        ("31.01.2024", day),
        ("31-Jan-24", day),
        ("Wed, January 31, 2024", day),
        ("2024-01-31T12:00:00Z", day + 0.5),
        ("2024-01-31 12:00+06:00", day + 0.25),
        ("1/31/2024 6:00 PM", day + 0.75),
        ("2024-02", day + 1.0),
        ("Feb 2024", day + 1.0),
        ("2024-Q1", day - 30.0),
    ] {
        assert_eq!(listed("t", cell).times(), Some(vec![days * 86_400.0]), "{cell}");
    }
    for cells in
        ["01/02/2024|02/02/2024", "13/01/2024|01/13/2024", "2023-02-29", "1.2.10", "12", ""]
    {
        assert_eq!(listed("t", cells).times(), None, "{cells}");
    }
    assert!(listed("t", "Jan-68|Jan-69|Jan-99|Jan-00").times().unwrap().is_sorted());
}

#[test]
fn columns_are_found_by_name_then_loosely_then_by_number() {
    let table = read("Bill Length,x,X,1\n1.5,2,3,9\n");
    for (wanted, index) in [("bill_length", 0), ("x", 1), ("X", 2), ("1", 3), ("2", 1)] {
        assert_eq!(table.find(wanted).unwrap(), index);
    }
    assert!(table.find("5").is_err() && table.find("0").is_err() && table.find_name("2").is_err());
    assert_has(
        table.find("bill lenght").unwrap_err(),
        r#"(did you mean "Bill Length"?); the columns are "Bill Length", "x""#,
    );
}

#[test]
fn a_built_table_gathers_blocks_and_checks_its_shape() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let columns = [Column::numbers("a", vec![1.0, 2.0]), listed("b", "3|x")];
    let table = shared(Table::from_columns(columns.clone()).unwrap());
    let mut block = [0.0; 9];
    table.gather(&[1, 0, 7], &[1, 0, 7], &mut block);
    assert_eq!(format!("{block:?}"), "[NaN, 2.0, NaN, 3.0, 1.0, NaN, NaN, NaN, NaN]");
    let uneven = Table::from_columns(columns.into_iter().chain([listed("c", "1")]));
    assert_has(uneven.unwrap_err(), "column \"c\": expected 2 rows, found 1");
}

#[test]
fn long_numbers_keep_their_spelling_only_on_request() {
    let rows: String = (0..500).map(|row| format!("{row}.5000000000,{row:05}\n")).collect();
    let file = format!("x,code\n{rows}oops,00000\n");
    let plain = read(&file);
    assert_eq!(plain.columns()[0].spelling(3), "3.5");
    assert_eq!(plain.columns()[0].spelling(500), "oops");
    assert_eq!(plain.columns()[1].spelling(499), "00499");
    let kept = crate::read_with(&nn_table::Reader::new().as_text(["X"]), &file);
    assert_eq!(kept.columns()[0].spelling(499), "499.5000000000");
    assert_eq!(kept.columns()[0].number(499), 499.5);
}
