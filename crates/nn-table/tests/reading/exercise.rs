//! Asks a table everything, for the property tests and the fuzz targets.

use nn_table::{Categories, Decimal, Reader, Source};

/// Reads `file` with the options in the bits of `options`, and checks whatever comes of it.
pub fn exercise(name: &str, file: &[u8], options: u8) {
    let mut reader = Reader::new();
    if options & 1 != 0 {
        let earlier: &[u8] =
            if options & 2 == 0 { b"1.234,5;2,5;x\n" } else { b"a,c2\n$5,01/13/2024\n" };
        reader = reader.like(&Reader::new().read_from("earlier", earlier).unwrap());
    }
    reader = match options >> 2 & 7 {
        1 => reader.header(true),
        2 => reader.header(false),
        3 => reader.decimal(Decimal::Comma),
        4 => reader.missing("1"),
        5 => reader.delimiter(' '),
        _ => reader,
    };
    let table = match reader.read_from(name, file) {
        Ok(table) => table,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!(table.notes().iter().all(|note| !note.to_string().contains(char::is_control)));
    assert!(table.declared_targets().iter().all(|&target| target < table.columns().len()));
    let table = table.with_missing_codes(0..table.columns().len().min(32));
    let _ = Source::of(&table);
    let rows: Vec<u32> = (0..table.rows() as u32).collect();
    let mut gathered = vec![0.0; rows.len()];
    for (index, column) in table.columns().iter().enumerate().take(32) {
        assert_eq!(column.len(), table.rows());
        assert_eq!(table.find(column.name()).ok(), Some(index));
        assert_eq!(column.require_numbers().is_ok(), column.is_numeric());
        let codes = column.categories().codes;
        assert_eq!(codes.iter().filter(|&&code| code == Categories::GAP).count(), column.gaps());
        table.gather(&[index], &rows, &mut gathered);
        let agrees = |(row, value): (usize, &f64)| value.total_cmp(&column.number(row)).is_eq();
        assert!(gathered.iter().enumerate().all(agrees));
        let _ = (column.kind(), column.calendar(), column.classes());
    }
}
