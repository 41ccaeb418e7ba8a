//! The fast path: a run of plain lines at once, with threads if there are any.
//!
//! A plain line has exactly one cell for each column, quotes only around whole cells, and is
//! surely data. First the cells are found and numbers read, piece by piece; then each column takes
//! its own. No column depends on another, so threads cannot change the result. The first line that
//! is not plain is left to the record-by-record reader.

mod piece;
mod scan;

use fearless_simd::{Level, dispatch};
use memchr::memchr;

use super::records::Record;
use crate::Decimal;
use crate::table::cells::Cells;
use crate::table::meaning::CellRules;
use piece::Piece;

/// Bytes in a piece: few enough for the cache, unless a wide table would then get too few rows.
const PIECE: usize = 1 << 17;
const WIDE_PIECE: usize = 1 << 19;

/// How much of a text was read.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    pub bytes: usize,
    pub rows: usize,
}

#[derive(Default)]
pub(super) struct Bulk {
    /// Kept for their memory.
    pieces: Vec<Piece>,
    /// Rows to leave to the other reader after a poor run, and how many that was last time.
    rest: usize,
    last_rest: usize,
}

/// The table that rows are added to.
pub(super) struct Target<'a> {
    pub columns: &'a mut [Cells],
    pub rules: &'a CellRules,
    pub header: Option<&'a Record>,
    pub most_rows: usize,
}

impl Bulk {
    /// Whether it is worth trying after this row.
    pub fn is_due(&mut self) -> bool {
        self.rest = self.rest.saturating_sub(1);
        self.rest == 0
    }

    /// Adds the plain lines at the start of `text` to `target`.
    pub fn read(&mut self, text: &str, delimiter: u8, target: &mut Target) -> Taken {
        let (width, header, rules) = (target.columns.len(), target.header, target.rules);
        let line = memchr(b'\n', text.as_bytes()).unwrap_or(0) + 1;
        let count = self.cut(
            text,
            line.saturating_mul(target.most_rows),
            (16 * line).clamp(PIECE, WIDE_PIECE),
        );
        let pieces = &mut self.pieces[..count];
        let is_large = count > 2;
        let marks = target.columns.iter().filter_map(Cells::packing);
        let mark = marks.max_by_key(|&mark| mark == Decimal::Comma);
        let long = |(column, cells): (usize, &Cells)| Some((column, cells.long_mark()?));
        let long: Vec<(usize, u8)> = target.columns.iter().enumerate().filter_map(long).collect();
        for_each(pieces, is_large, |_, piece| {
            let text = &text[piece.span.clone()];
            piece.find_cells(text, delimiter, width, header);
            if let Some(mark) = mark {
                dispatch!(Level::new(), _simd => piece.pack(text, width, mark.byte()));
            }
            if !long.is_empty() {
                dispatch!(Level::new(), _simd => piece.read_long(text, width, &long));
            }
        });

        let (mut taken, mut used, mut is_plain) = (Taken::default(), 0, true);
        while used < count && is_plain && taken.rows < target.most_rows {
            let piece = &mut pieces[used];
            is_plain = piece.bytes(width) == piece.span.len();
            piece.rows = piece.rows.min(target.most_rows - taken.rows);
            taken =
                Taken { bytes: taken.bytes + piece.bytes(width), rows: taken.rows + piece.rows };
            used += 1;
        }
        let pieces = &pieces[..used];
        let group = width.div_ceil(2 * threads(is_large));
        let mut groups: Vec<&mut [Cells]> = target.columns.chunks_mut(group).collect();
        for_each(&mut groups, is_large, |index, columns| {
            for piece in pieces {
                let text = &text[piece.span.clone()];
                let mut slot = long.partition_point(|&(column, _)| column < index * group);
                for (column, cells) in (index * group..).zip(columns.iter_mut()) {
                    let cell = |row| piece.cell(text, row * width + column);
                    if long.get(slot).is_some_and(|&(next, _)| next == column) {
                        let rows = piece.long.chunks_exact(long.len()).take(piece.rows);
                        cells.extend_long(rows.map(|row| row[slot]), cell, rules);
                        slot += 1;
                    } else if let Some(mark) = mark {
                        let rows = piece.packed.chunks_exact(width).take(piece.rows);
                        cells.extend_packed(rows.map(|row| row[column]), mark, cell, rules);
                    }
                }
            }
        });

        let is_poor = !is_plain && used <= 1;
        self.last_rest = if is_poor { (2 * self.last_rest).clamp(8, 8192) } else { 0 };
        self.rest = self.last_rest;
        taken
    }

    /// Cuts about the first `wanted` bytes into pieces of whole lines, and counts them.
    fn cut(&mut self, text: &str, wanted: usize, size: usize) -> usize {
        let (mut start, mut count) = (0, 0);
        while start < text.len().min(wanted) {
            let least = (start + size).min(text.len());
            let end =
                memchr(b'\n', &text.as_bytes()[least..]).map_or(text.len(), |at| least + at + 1);
            if count == self.pieces.len() {
                self.pieces.push(Piece::default());
            }
            self.pieces[count].span = start..end;
            (start, count) = (end, count + 1);
        }
        count
    }
}

#[cfg(feature = "parallel")]
fn threads(is_large: bool) -> usize {
    if is_large { rayon::current_num_threads() } else { 1 }
}

#[cfg(not(feature = "parallel"))]
fn threads(_is_large: bool) -> usize {
    1
}

/// Does `work` on each item and its index.
fn for_each<T: Send>(items: &mut [T], is_large: bool, work: impl Fn(usize, &mut T) + Sync) {
    let work = |(index, item)| work(index, item);
    match threads(is_large) {
        #[cfg(feature = "parallel")]
        2.. => {
            use rayon::prelude::*;
            items.par_iter_mut().enumerate().for_each(work);
        }
        _ => items.iter_mut().enumerate().for_each(work),
    }
}

/// Does `work`, and meanwhile `here` on this thread.
pub(super) fn beside<T>(is_large: bool, work: impl FnOnce() + Send, here: impl FnOnce() -> T) -> T {
    match threads(is_large) {
        #[cfg(feature = "parallel")]
        2.. => rayon::in_place_scope(|scope| {
            scope.spawn(|_| work());
            here()
        }),
        _ => {
            work();
            here()
        }
    }
}
