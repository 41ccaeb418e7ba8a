//! Money and percentages.

use nn_table::{ColumnKind, CsvWriter, Decimal, Reader};

use crate::{assert_has, complaint, contents, read, read_with};

#[test]
fn amounts_are_numbers() {
    for (file, expected) in [
        ("p,n\n\"$6,096\",1\n$12,2\n", "p: 6096 12 | n: 1 2"),
        ("p,n\n\"€6,096\",1.5\n7,2\n", "p: 6096 7 | n: 1.5 2"),
        ("p;n\n1 234,50 €;1\n-1.200\u{a0}€;2\n", "p: 1234.5 -1200 | n: 1 2"),
        ("p\n12,50 €\n3,25 €\n", "p: 12.5 3.25"),
        ("p\n-$5\n$-6\n($7.50)\n$(8)\n $ - \nNA\n$.5\n", "p: -5 -6 -7.5 -8 0 _ 0.5"),
        ("p,n\nCHF 1'200.50,1\nCHF 3,2\n", "p: 1200.5 3 | n: 1 2"),
        ("rate,n\n12%,1\n-2.5 %,2\n0,3\n", "rate: 0.12 -0.025 0 | n: 1 2 3"),
        ("rate (%),n\n12%,1\n50%,2\n", "rate (%): 0.12 0.5 | n: 1 2"),
        ("x;n\n270;1\n(191);2\n(1.200,5);3\n", "x: 270 -191 -1200.5 | n: 1 2 3"),
        ("x,n\n(191),1\n", "x: -191 | n: 1"),
        ("p,n\n(7),1\n$5,2\n", "p: -7 5 | n: 1 2"),
        ("at,n\n\"(1,2)\",1.234\n\"(3,4)\",2\n", "at: (1,2) (3,4) | n: 1.234 2"),
        ("$5,10%\n$6,20%\n", "c1: 5 6 | c2: 0.1 0.2"),
        ("10%,90%\n1,2\n3,4\n", "10%: 1 3 | 90%: 2 4"),
        ("k,n\nCAD1,1\nCAD2,2\n", "k: CAD1 CAD2 | n: 1 2"),
    ] {
        assert_eq!(contents(&read(file)), expected, "{file:?}");
    }
    let marked = read_with(&Reader::new().missing("-999"), "p\n$5\n-$999\n");
    assert_eq!(contents(&marked), "p: 5 _");
}

#[test]
fn amounts_are_noted_keep_their_spelling_and_are_no_ids() {
    let table = read((1..=30).fold("rate\n".to_owned(), |text, row| text + &format!("{row}%\n")));
    assert_has(&table.notes()[0], "such as 0.01 for \"1%\"");
    assert_eq!(table.columns()[0].spelling(29), "30%");
    let prices = nn_table::Column::words("p", (1..=30).map(|row| format!("${row}")));
    assert_eq!((prices.kind(), prices.number(29)), (ColumnKind::Number, 30.0));

    let mut csv = CsvWriter::new(Vec::new());
    csv.row(["-$5", "-5%", "-A$5"]).unwrap();
    assert_eq!(csv.finish().unwrap(), b"-$5,-5%,'-A$5\n");
}

#[test]
fn doubtful_amounts_are_refused_with_a_way_out() {
    for (file, part) in [
        ("p;n\n1.234 €;1\n5.678 €;2\n", "\"1.234 €\" may have a decimal mark"),
        ("p;n\n1,234 €;1\n", "\"1,234 €\" may have a decimal mark"),
        ("p;n\n$1,234;1\n", "\"$1,234\" may have a decimal mark"),
        ("p,n\n$5,1\n€5,2\n", "line 3, column \"p\": the column mixes \"$\" with \"€\""),
        ("p,n\n12%,1\n0.5,2\n", "line 3, column \"p\": the column mixes \"%\" with bare"),
        ("p,n\n12%,1\n(5),2\n", "with bare numbers, first in \"(5)\""),
        ("p,n\n$5,1\n$6,2\nfree,3\n", "line 4, column \"p\": expected a number"),
    ] {
        assert_has(complaint(file), part);
        assert_has(complaint(file), "--ignore");
    }
    let told = read_with(&Reader::new().decimal(Decimal::Comma), "p;n\n1.234 €;1\n");
    assert_eq!(contents(&told), "p: 1234 | n: 1");
}

#[test]
fn text_never_runs_as_a_formula() {
    let mut csv = CsvWriter::new(Vec::new());
    csv.row(["=1+1", "@SUM(A1)", "-2+3", " +cmd", "a;=1", "=\"x\""]).unwrap();
    csv.row(["-1", "+1.5", "+", "--", "<=50K", "a-b"]).unwrap();
    csv.f32(0.1).f64(-3.0).f64(1e-7).f32(f32::NAN).end_row().unwrap();
    csv.empty().end_row().unwrap();
    let expected = "'=1+1,'@SUM(A1),'-2+3,' +cmd,\"a;=1\",\"'=\"\"x\"\"\"\n\
                    -1,+1.5,+,--,<=50K,a-b\n0.1,-3,1e-7,\n\"\"\n";
    assert_eq!(String::from_utf8(csv.finish().unwrap()).unwrap(), expected);
}
