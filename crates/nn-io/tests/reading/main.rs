//! The table reader and its companions, through their public interface.

mod amounts;
mod columns;
mod dialects;
mod exercise;
mod formats;
mod output;
mod prediction;
mod properties;
mod totals;
#[cfg(feature = "workbook")]
mod xlsx;

use nn_io::{Column, ReadError, Reader, Table};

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
