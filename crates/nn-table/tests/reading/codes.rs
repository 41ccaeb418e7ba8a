//! Numbers that stand for a missing value, and extremes that do not.

use nn_table::{Reader, Table};

use crate::{assert_has, read_with};

/// The codes in a column of fifty values from `low` to `high`, and then `more`.
fn codes(reader: Reader, (low, high): (f64, f64), more: &str) -> Table {
    let value = |row| format!("{:.1}\n", low + (high - low) * f64::from(row) / 49.0);
    let file = format!("x\n{}{}\n", String::from_iter((0..50).map(value)), more.replace(' ', "\n"));
    read_with(&reader, file).with_missing_codes([0])
}

#[test]
fn codes_are_told_from_real_extremes() {
    for (range, more, expected) in [
        ((5.0, 90.0), "-999", &[-999.0][..]),
        ((-20.0, 35.0), "-999 -999.0 -9999", &[-9999.0, -999.0]),
        ((-20.0, 35.0), "-200 -200", &[-200.0]),
        ((600.0, 2000.0), "-200 -200", &[-200.0]),
        ((0.0, 100.0), "999", &[999.0]),
        ((0.0, 360.0), "9999.9", &[9999.9]),
        ((0.0, 30.0), "-999 -999 -0.1 1200", &[-999.0]),
        ((1.0, 5.0), "-9 -9", &[-9.0]),
        ((0.0, 29.0), "-10 -10", &[]),
        ((5.0, 90.0), "-200", &[]),
        ((5.0, 90.0), "5000 5000", &[]),
        ((0.0, 900.0), "999 999", &[]),
        ((-900.0, 900.0), "-999 -999", &[]),
        ((0.0, 400.0), "-1 -1 -1", &[]),
        ((0.0, 490.0), "-10 -10", &[]),
        ((100.0, 100.0), "-100 -100", &[]),
    ] {
        let table = codes(Reader::new(), range, more);
        assert_eq!(table.columns()[0].format().missing, expected, "{more}");
    }
}

#[test]
fn a_code_is_noted_and_can_be_kept() {
    let table = codes(Reader::new(), (5.0, 90.0), "-999 -999");
    assert_eq!(table.columns()[0].gaps(), 2);
    assert_has(&table.notes()[0], "took -999 as a missing value in 2 rows (--not-missing -999");
    assert_eq!(read_with(&Reader::new().like(&table), "x\n-999\n").columns()[0].gaps(), 1);
    assert_eq!(
        codes(Reader::new().not_missing("-999"), (5.0, 90.0), "-999").columns()[0].gaps(),
        0
    );
}
