//! The table reader and its companions, through their public interface.

mod amounts;
mod codes;
mod columns;
mod dialects;
mod exercise;
mod formats;
#[cfg(feature = "images")]
mod images;
mod later_files;
mod properties;
mod times;
mod totals;
#[cfg(feature = "workbook")]
mod workbooks;
#[cfg(feature = "workbook")]
mod xlsx;

use nn_table::{Column, ReadError, Reader, Source, Table};

/// A reader for files like one that had these columns, and of which nothing else is known.
fn expecting(columns: &[&str], had_header: bool) -> Reader {
    let columns = columns.iter().map(|&name| name.into()).collect();
    Reader::new().expect(Source { columns, had_header, ..Source::default() })
}

fn chunks(reader: &Reader, file: impl AsRef<[u8]>) -> Vec<Result<Table, ReadError>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.csv"), file).unwrap();
    reader.chunks(folder.path().join("t.csv")).map_or_else(|error| vec![Err(error)], Vec::from_iter)
}

#[cfg(any(feature = "arrays", feature = "images", feature = "workbook"))]
fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/tables/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn try_read(file: impl AsRef<[u8]>) -> Result<Table, ReadError> {
    Reader::new().read_from("t.csv", file.as_ref())
}

fn read(file: impl AsRef<[u8]>) -> Table {
    read_with(&Reader::new(), file)
}

fn read_with(reader: &Reader, file: impl AsRef<[u8]>) -> Table {
    let file = file.as_ref();
    let shown = || String::from_utf8_lossy(&file[..file.len().min(200)]);
    reader.read_from("t.csv", file).unwrap_or_else(|error| panic!("{error} in {:?}", shown()))
}

/// Each column's name and values, as in `x: 1 _ | kind: a b`.
fn contents(table: &Table) -> String {
    let column = |column: &Column| {
        let cell = |row| match (column.number(row), column.text(row)) {
            (_, None) => "_".into(),
            (value, Some(text)) if value.is_nan() => text.into_owned(),
            (value, _) => value.to_string(),
        };
        let cells: Vec<String> = (0..table.rows()).map(cell).collect();
        format!("{}: {}", column.name(), cells.join(" "))
    };
    table.columns().iter().map(column).collect::<Vec<_>>().join(" | ")
}

/// The message for a file that is refused, or that has a column with more than numbers.
fn complaint(file: impl AsRef<[u8]>) -> String {
    let checked =
        try_read(file).and_then(|t| t.columns().iter().try_for_each(Column::require_numbers));
    checked.expect_err("the file should be refused").to_string()
}

#[track_caller]
fn assert_has(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(bytes, flate2::Compression::default());
    std::io::copy(&mut encoder, &mut packed).unwrap();
    packed
}
