//! What only the whole table shows: empty margins, and columns of pixels.

use crate::table::Column;
use crate::table::column::Role;

/// Removes columns that have neither a name nor a value. Without a header only those at the right
/// go, so that `c3` stays the third.
pub(super) fn drop_empty_margins(columns: &mut Vec<Column>, has_header: bool) {
    let is_blank = |column: &Column| (0..column.len()).all(|row| column.spelling(row).is_empty());
    if has_header {
        columns.retain(|column| column.role != Role::RowNames || !is_blank(column));
    } else {
        while columns.pop_if(|column| is_blank(column)).is_some() {}
    }
}

/// Marks columns named `pixel0`, `pixel1`… as pixels, if they are many and all hold bytes.
pub(super) fn mark_pixels(columns: &mut [Column]) {
    let is_named = |column: &&mut Column| column.name().to_lowercase().starts_with("pixel");
    let mut pixels: Vec<&mut Column> = columns.iter_mut().filter(is_named).collect();
    let holds_bytes = |column: &&mut Column| {
        column.is_numeric() && column.values().all(|value| f64::from(value as u8) == value)
    };
    let is_bright = |column: &&mut Column| column.values().any(|value| value > 127.0);
    if pixels.len() >= 64 && pixels.iter().all(holds_bytes) {
        let role = if pixels.iter().any(is_bright) { Role::Pixel } else { Role::Element };
        pixels.iter_mut().for_each(|column| column.role = role);
    }
}

/// Whether these are two columns of whole numbers that could be the halves of `12,5`.
pub(super) fn could_be_one_column(columns: &[Column]) -> bool {
    let [wholes, fractions] = columns else { return false };
    let is_pair = |row| {
        let (whole, fraction) = (wholes.number(row), fractions.number(row));
        whole.fract() == 0.0 && fraction.fract() == 0.0 && fraction >= 0.0
    };
    (0..wholes.len()).all(is_pair)
}
