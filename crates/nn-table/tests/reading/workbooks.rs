//! What a spreadsheet stores besides plain values.

use nn_table::{ReadNote, Reader, Source, Table};

use crate::xlsx::{archive, workbook};
use crate::{assert_has, contents, fixture, read, read_with, try_read};

const LAPS: &str = "region: north north south | x: 1.5 2 3 | lap: 1764 633 7";
const HIDDEN: ReadNote = ReadNote::Hidden { rows: 1, columns: 0 };

#[test]
fn merged_cells_fill_their_rows_and_times_are_seconds() {
    let new = Table::read(fixture("merged.xlsx")).unwrap();
    assert_eq!(contents(&new), LAPS);
    assert!(new.notes().contains(&HIDDEN));
    assert_eq!(contents(&Table::read(fixture("merged.xls")).unwrap()), LAPS);
}

#[test]
fn a_duration_is_seconds_but_days_for_a_model_that_learned_days() {
    let shift = |reader: Reader| contents(&reader.read(fixture("durations.xlsx")).unwrap());
    assert_eq!(shift(Reader::new()), "shift: 129600");
    let earlier = Source { durations_in_days: true, ..Source::default() };
    assert!(shift(Reader::new().expect(earlier)).ends_with(": 1.5"));
}

#[test]
fn an_open_document_sheet_reads_alike() {
    let text = |text: &str, more: &str| {
        format!(
            r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let values = |x: f64, lap: &str| {
        format!(
            r#"<table:table-cell office:value-type="float" office:value="{x}"/><table:table-cell office:value-type="time" office:time-value="{lap}"/>"#
        )
    };
    let row =
        |more: &str, cells: String| format!("<table:table-row {more}>{cells}</table:table-row>");
    let rows = [
        row("", text("Laps", r#"table:number-columns-spanned="3""#)),
        row(r#"table:number-rows-repeated="2""#, "<table:table-cell/>".into()),
        row("", ["region", "x", "lap"].map(|name| text(name, "")).concat()),
        row("", text("north", r#"table:number-rows-spanned="2""#) + &values(1.5, "PT00H29M24S")),
        row("", "<table:covered-table-cell/>".to_owned() + &values(2.0, "PT00H10M33S")),
        row(r#"table:visibility="collapse""#, text("south", "") + &values(3.0, "PT00H00M07S")),
    ];
    let content = format!(
        r#"<office:spreadsheet><table:table table:name="S">{}</table:table></office:spreadsheet>"#,
        rows.concat()
    );
    let table = read(archive([
        ("mimetype", &b"application/vnd.oasis.opendocument.spreadsheet"[..]),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ]));
    assert_eq!(contents(&table), LAPS);
    assert!(table.notes().contains(&HIDDEN));
}

#[test]
fn a_formula_needs_its_stored_value() {
    let with = |cell: &str| {
        let rows = format!(
            r#"<row r="1"><c r="AB1" t="str"><v>x</v></c></row><row r="2">{cell}</row><row r="3"><c r="AB3"><v>4</v></c></row>"#
        );
        workbook([format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").as_bytes()])
    };
    assert_eq!(contents(&read(with(r#"<c r="AB2"><f>1+2</f><v>3</v></c>"#))), "x: 3 4");
    assert_eq!(contents(&read(with(r#"<c r="AB2" t="str"><f>""</f><v></v></c>"#))), "x: _ 4");
    let error = try_read(with(r#"<c r="AB2"><f>1+2</f><v/></c>"#)).unwrap_err();
    assert_has(error, "cell AB2 has a formula with no stored value; open the workbook");
}

#[test]
fn a_later_workbook_is_read_from_the_same_sheet() {
    let notes = Reader::new().sheet("Notes").header(false).read(fixture("report.xlsx")).unwrap();
    let again =
        read_with(&Reader::new().like(&notes), std::fs::read(fixture("report.xlsx")).unwrap());
    assert_eq!(contents(&again), "c1: Read me first");
}
