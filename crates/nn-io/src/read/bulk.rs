//! The fast path: a run of plain lines at once, with threads if there are any.
//!
//! A plain line has exactly one cell for each column, quotes only around whole cells, and is
//! surely data. First the cells are found and short numbers read, piece by piece; then each column
//! takes its own. No column depends on another, so threads cannot change the result. The first line that is
//! not plain is left to the record-by-record reader.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use memchr::{memchr, memchr_iter};

use super::records::Record;
use crate::table::cells::Cells;
use crate::table::cells::runs::unquoted;
use crate::table::meaning::CellRules;
use crate::table::packed::Packed;
use crate::{Decimal, limits};

/// Bytes in a piece, which stays in the cache while its columns are read.
const PIECE: usize = 1 << 15;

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
        let count = self.cut(text, line.saturating_mul(target.most_rows));
        let pieces = &mut self.pieces[..count];
        let is_large = count > 2;
        let marks = target.columns.iter().filter_map(Cells::packing);
        let mark = marks.max_by_key(|&mark| mark == Decimal::Comma);
        for_each(pieces, is_large, |_, piece| {
            let text = &text[piece.span.clone()];
            piece.scan(text, delimiter, width, header);
            piece.packed.resize(piece.rows * width, Packed::UNKNOWN);
            match mark {
                Some(mark) => dispatch!(Level::new(), _simd => piece.pack(text, mark.byte())),
                None => piece.packed.fill(Packed::UNKNOWN),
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
                for (column, cells) in (index * group..).zip(columns.iter_mut()) {
                    let packed =
                        piece.packed.chunks_exact(width).take(piece.rows).map(|row| row[column]);
                    let cell = |row| piece.cell(text, row * width + column);
                    cells.extend(packed, mark.unwrap_or(Decimal::Point), text, cell, rules);
                }
            }
        });

        let is_poor = !is_plain && used <= 2;
        self.last_rest = if is_poor { (2 * self.last_rest).clamp(8, 8192) } else { 0 };
        self.rest = self.last_rest;
        taken
    }

    /// Cuts about the first `wanted` bytes into pieces of whole lines, and counts them.
    fn cut(&mut self, text: &str, wanted: usize) -> usize {
        let (mut start, mut count) = (0, 0);
        while start < text.len().min(wanted) {
            let least = (start + PIECE).min(text.len());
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

#[derive(Default)]
struct Piece {
    span: Range<usize>,
    /// Where each cell starts, and then where the next would.
    starts: Vec<u32>,
    /// The cells that are short numbers, row after row.
    packed: Vec<Packed>,
    /// The number of plain lines at its start.
    rows: usize,
    has_returns: bool,
}

impl Piece {
    fn scan(&mut self, text: &str, delimiter: u8, width: usize, header: Option<&Record>) {
        let bytes = text.as_bytes();
        let starts = &mut self.starts;
        let count = dispatch!(Level::new(), simd => find_starts(simd, starts, bytes, delimiter));
        self.has_returns = memchr(b'\r', bytes).is_some();
        let lone_return = memchr_iter(b'\r', bytes).find(|at| bytes.get(at + 1) != Some(&b'\n'));
        let has_quotes = memchr(b'"', bytes).is_some();

        let is_plain = |&(row, newline): &(usize, usize)| {
            let cells = row * width..(row + 1) * width;
            let cell = |index| &text[self.cell(text, index)];
            cells.end < count
                && self.starts[cells.end] as usize == newline + 1
                && lone_return.is_none_or(|at| at > newline)
                && limits::CELL_BYTES.check(newline - self.starts[cells.start] as usize).is_ok()
                && (!has_quotes || cells.clone().map(cell).all(is_simply_quoted))
                && is_data(cells.map(cell).map(unquoted), header)
        };
        self.rows = memchr_iter(b'\n', bytes).enumerate().take_while(is_plain).count();
    }

    #[inline(always)]
    fn pack(&mut self, text: &str, mark: u8) {
        const BATCH: usize = 64;
        let bytes = text.as_bytes();
        let (mut ends, mut lengths, mut firsts) = ([0; BATCH], [0; BATCH], [0; BATCH]);
        for (batch, packed) in self.packed.chunks_mut(BATCH).enumerate() {
            let bounds = self.starts[batch * BATCH..].windows(2).take(packed.len());
            for (at, bounds) in (0..BATCH).zip(bounds) {
                let cell = span(bytes, bounds, self.has_returns);
                // Without eight bytes before its end, a cell is all zero bytes and so no number.
                let eight = bytes.get(..cell.end).and_then(<[u8]>::last_chunk);
                ends[at] = eight.map_or(0, |eight| u64::from_le_bytes(*eight));
                lengths[at] = cell.end.wrapping_sub(cell.start) as u64;
                firsts[at] = u64::from(bytes[cell.start]);
            }
            for (at, packed) in (0..BATCH).zip(packed) {
                *packed = Packed::parse_short(ends[at], lengths[at], firsts[at], mark);
            }
        }
    }

    #[inline]
    fn cell(&self, text: &str, index: usize) -> Range<usize> {
        span(text.as_bytes(), &self.starts[index..index + 2], self.has_returns)
    }

    fn bytes(&self, width: usize) -> usize {
        self.starts[self.rows * width] as usize
    }
}

/// The cell between two starts, without the delimiter or line end.
#[inline(always)]
fn span(bytes: &[u8], starts: &[u32], has_returns: bool) -> Range<usize> {
    let (start, end) = (starts[0] as usize, starts[1] as usize - 1);
    start..end - usize::from(has_returns && end > start && bytes[end - 1] == b'\r')
}

/// Lists position 0 and those after each delimiter and newline, and gives their number.
#[inline(always)]
fn find_starts<S: Simd>(simd: S, starts: &mut Vec<u32>, bytes: &[u8], delimiter: u8) -> usize {
    let (blocks, tail) = bytes.as_chunks::<64>();
    let mut padded = [b'0'; 64];
    padded[..tail.len()].copy_from_slice(tail);
    let mut count = 1;
    for (block, after) in blocks.iter().chain([&padded]).zip((1..).step_by(64)) {
        let block = u8x64::from_slice(simd, block);
        let mut found = (block.simd_eq(delimiter) | block.simd_eq(b'\n')).to_bitmask();
        if starts.len() < count + 64 {
            starts.resize(2 * count + 64, 0);
        }
        let slots = starts[count..count + 64].as_chunks_mut::<8>().0;
        count += found.count_ones() as usize;
        // Writing eight at a time, needed or not, spares a branch that no CPU could predict.
        for slots in slots {
            for slot in slots {
                *slot = after + found.trailing_zeros();
                found &= found.wrapping_sub(1);
            }
            if found == 0 {
                break;
            }
        }
    }
    count
}

fn is_simply_quoted(cell: &str) -> bool {
    let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    !inner.unwrap_or(cell).bytes().any(|byte| byte == b'"')
}

/// Whether a row cannot be empty, a comment or a copy of the header.
fn is_data<'a>(cells: impl Iterator<Item = &'a str>, header: Option<&Record>) -> bool {
    cells.enumerate().find(|(_, cell)| !cell.is_empty()).is_some_and(|(column, cell)| {
        !matches!(cell.as_bytes(), [b'#' | b'%' | b'`' | b'/', ..])
            && header.is_none_or(|header| header.cell(column) != cell)
    })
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
