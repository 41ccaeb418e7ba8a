//! Clock times, durations, and time axes that go on as they are spelled.

use nn_table::{CellFormat, Clock, Column, ColumnKind, Reader};

use crate::{assert_has, complaint, contents, read, read_with};

#[test]
fn clock_times_and_durations_are_seconds() {
    for (file, expected) in [
        ("t,n\n0:29:24,1\n100:00:01.5,2\n-0:00:07,3\n", "t: 1764 360001.5 -7 | n: 1 2 3"),
        ("t\n13:05\n12:30 AM\n1:05 pm\n", "t: 47100 1800 47100"),
        ("t\n1:02.5\n", "t: 62.5"),
        ("odds\n3:1\n5:2\n", "odds: 3:1 5:2"),
    ] {
        assert_eq!(contents(&read(file)), expected);
    }
    assert_has(
        complaint("t\n1:02:10\n59:30\n"),
        "line 3, column \"t\": the column mixes \"h:mm:ss\" with \"h:mm\"",
    );
}

/// Two times an hour apart, and the one after them.
const HOURS: [[&str; 3]; 14] = [
    ["20240101T220000", "20240101T230000", "20240102T000000"],
    ["20240101T220000Z", "20240101T230000Z", "20240102T000000Z"],
    ["2024-01-01T22", "2024-01-01T23", "2024-01-02T00"],
    ["2024-01-01 22:00:00,123", "2024-01-01 23:00:00,123", "2024-01-02 00:00:00,123"],
    ["2024-01-01 22:00:00 CET", "2024-01-01 23:00:00 CET", "2024-01-02 00:00:00 CET"],
    ["2024-01-01T22:00:00.000Z", "2024-01-01T23:00:00.000Z", "2024-01-02T00:00:00.000Z"],
    ["2024-01-01 22:00:00+01:00", "2024-01-01 23:00:00+01:00", "2024-01-02 00:00:00+01:00"],
    ["2024-03-31T01:00+0100", "2024-03-31T03:00+0200", "2024-03-31T04:00+0200"],
    ["01/13/2024 10:00:00 PM", "01/13/2024 11:00:00 PM", "01/14/2024 12:00:00 AM"],
    ["1/13/2024 8:00", "1/13/2024 9:00", "1/13/2024 10:00"],
    ["Mon Jan 01 22:00:00 2024", "Mon Jan 01 23:00:00 2024", "Tue Jan 02 00:00:00 2024"],
    [
        "Mon, 01 Jan 2024 22:00:00 GMT",
        "Mon, 01 Jan 2024 23:00:00 GMT",
        "Tue, 02 Jan 2024 00:00:00 GMT",
    ],
    ["2024-01-01 23:00", "2024-01-01 24:00", "2024-01-02 01:00"],
    ["22:00", "23:00", "00:00"],
];

fn next_after(cells: &[&str]) -> Option<String> {
    let cells: Vec<String> = cells.iter().map(|&cell| cell.into()).collect();
    let format: CellFormat = Column::words("t", &cells).format().clone();
    Clock::default().continuation("t", &cells, &format)?.next()
}

#[test]
fn every_spelling_is_read_and_written() {
    for [first, second, third] in HOURS {
        let times = Column::words("t", [first, second]).calendar().expect(first);
        assert_eq!(times[1] - times[0], 3600.0, "{first}");
        assert_eq!(next_after(&[first, second]).as_deref(), Some(third));
    }
    // 2020 had 53 ISO weeks.
    assert_eq!(next_after(&["2020-W52", "2020-W53"]).unwrap(), "2021-W01");
    assert_eq!(next_after(&["Q3 2020", "Q4 2020"]).unwrap(), "Q1 2021");
    assert_eq!(Column::words("t", HOURS[0]).kind(), ColumnKind::Date);
}

#[test]
fn the_order_of_day_and_month_is_remembered() {
    let earlier = read("t,x\n13/01/1970,1\n");
    let later = |file| read_with(&Reader::new().like(&earlier), file).columns()[0].times();
    assert_eq!(later("t,x\n02/01/1970,1\n"), Some(vec![86_400.0]));
    assert_eq!(later("t,x\n01/02/1970,1\n01/13/1970,2\n"), Some(vec![86_400.0, 12.0 * 86_400.0]));
}
