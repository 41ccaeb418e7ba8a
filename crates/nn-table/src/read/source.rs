//! What a table tells of its file, for reading later ones.

use crate::cell::{CellFormat, Source};
use crate::note::Format;
use crate::table::column::Data;
use crate::table::evidence::Evidence;
use crate::table::{Column, Table};

impl Source {
    /// How the file behind this table is written.
    pub fn of(table: &Table) -> Self {
        let named = |column: &Column| Some((column.name().to_owned(), as_written(column)?));
        let mut source = Self {
            columns: table.columns().iter().map(|column| column.name().to_owned()).collect(),
            formats: table.columns().iter().filter_map(named).collect(),
            ..table.about.clone()
        };
        match table.format() {
            Format::Text { delimiter, .. } => source.delimiter = *delimiter,
            Format::Workbook { sheet } => source.sheet = Some(sheet.clone()),
            _ => {}
        }
        source
    }
}

/// The format of a column of numbers or dates. It has thousands separators only if some cell does,
/// so that a later `1,234` is not read by a habit that the file never showed.
fn as_written(column: &Column) -> Option<CellFormat> {
    let format = column.format().clone();
    let Data::Text(cells) = &column.data else {
        return (!format.missing.is_empty()).then_some(format);
    };
    if !column.is_numeric() {
        return column
            .date_order()
            .map(|order| CellFormat { dates: Some(order), ..CellFormat::default() });
    }
    let has_thousands = || Evidence::of(cells, &column.gap_spellings).has_thousands(&format);
    let thousands = *column.cache.has_thousands.get_or_init(has_thousands);
    Some(CellFormat { thousands, ..format })
}
