//! Some lines that stay in the cache while their cells are found and their numbers read.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use memchr::memchr_iter;

use super::scan::{Scan, scan};
use crate::limits;
use crate::read::records::Record;
use crate::table::long::{Batch, LANES};
use crate::table::packed::Packed;
use crate::text::trim;

#[derive(Default)]
pub(super) struct Piece {
    pub span: Range<usize>,
    /// The number of plain lines at its start.
    pub rows: usize,
    /// Every cell as a short number, row after row.
    pub packed: Vec<Packed>,
    /// The cells of the columns of long numbers, row after row.
    pub long: Vec<f64>,
    /// Where each cell starts, and then where the next would.
    starts: Vec<u32>,
    scan: Scan,
}

impl Piece {
    pub fn find_cells(&mut self, text: &str, delimiter: u8, width: usize, header: Option<&Record>) {
        let (bytes, starts) = (text.as_bytes(), &mut self.starts);
        self.scan = dispatch!(Level::new(), simd => scan(simd, starts, bytes, delimiter));
        let is_plain = |&(row, newline): &(usize, usize)| {
            let cells = row * width..(row + 1) * width;
            newline < self.scan.first_oddity
                && cells.end < self.scan.count
                && self.starts[cells.end] as usize == newline + 1
                && limits::CELL_BYTES.check(newline - self.starts[cells.start] as usize).is_ok()
                && is_data(cells.map(|index| self.cell(text, index)), header)
        };
        self.rows = memchr_iter(b'\n', bytes).enumerate().take_while(is_plain).count();
    }

    #[inline(always)]
    pub fn pack(&mut self, text: &str, width: usize, mark: u8) {
        let bytes = text.as_bytes();
        self.packed.resize(self.rows * width, Packed::UNKNOWN);
        let (mut ends, mut lengths, mut firsts) = ([0; LANES], [0; LANES], [0; LANES]);
        for (batch, packed) in self.packed.chunks_mut(LANES).enumerate() {
            let bounds = self.starts[batch * LANES..].windows(2).take(packed.len());
            for (at, bounds) in (0..LANES).zip(bounds) {
                let cell = span(bytes, bounds, self.scan);
                // Without eight bytes before its end, a cell is all zero bytes and so no number.
                let eight = bytes.get(..cell.end).and_then(<[u8]>::last_chunk);
                ends[at] = eight.map_or(0, |eight| u64::from_le_bytes(*eight));
                lengths[at] = cell.end.wrapping_sub(cell.start) as u64;
                firsts[at] = u64::from(bytes[cell.start]);
            }
            for (at, packed) in (0..LANES).zip(packed) {
                *packed = Packed::parse_short(ends[at], lengths[at], firsts[at], mark);
            }
        }
    }

    /// Reads these `columns`, each with its decimal mark.
    #[inline(always)]
    pub fn read_long(&mut self, text: &str, width: usize, columns: &[(usize, u8)]) {
        let (bytes, scan, mut batch) = (text.as_bytes(), self.scan, Batch::new());
        // Another core read these last. One sweep wins them back much sooner than scattered stores.
        self.long.clear();
        self.long.resize(self.rows * columns.len(), 0.0);
        let mut batches = self.long.chunks_mut(LANES);
        let mut filled = 0;
        for row in 0..self.rows {
            let (starts, mut rest) = (&self.starts[row * width..=(row + 1) * width], columns);
            while !rest.is_empty() {
                let now;
                (now, rest) = rest.split_at(rest.len().min(LANES - filled));
                let mut load = |scan| {
                    for (lane, &(column, mark)) in (filled..LANES).zip(now) {
                        batch.load(
                            lane,
                            bytes,
                            span(bytes, &starts[column..column + 2], scan),
                            mark,
                        );
                    }
                };
                // The usual case gets a loop without these tests.
                if scan.has_returns || scan.has_quotes {
                    load(scan)
                } else {
                    load(Scan::default())
                }
                filled = (filled + now.len()) % LANES;
                if filled == 0 {
                    batch.write(batches.next().unwrap_or_default());
                }
            }
        }
        batch.write(batches.next().unwrap_or_default());
    }

    /// The trimmed cell at this place, counted row after row.
    #[inline]
    pub fn cell<'t>(&self, text: &'t str, index: usize) -> &'t str {
        trim(&text[span(text.as_bytes(), &self.starts[index..index + 2], self.scan)])
    }

    /// The length of its plain lines.
    pub fn bytes(&self, width: usize) -> usize {
        self.starts[self.rows * width] as usize
    }
}

/// The cell between two starts, without its quotes, delimiter or line end.
#[inline(always)]
fn span(bytes: &[u8], starts: &[u32], scan: Scan) -> Range<usize> {
    let (start, end) = (starts[0] as usize, starts[1] as usize - 1);
    let end = end - usize::from(scan.has_returns && end > start && bytes[end - 1] == b'\r');
    let quotes = usize::from(scan.has_quotes && bytes[start] == b'"');
    start + quotes..end - quotes
}

/// Whether a row cannot be empty, a comment or a copy of the header.
fn is_data<'a>(cells: impl Iterator<Item = &'a str>, header: Option<&Record>) -> bool {
    cells.enumerate().find(|(_, cell)| !cell.is_empty()).is_some_and(|(column, cell)| {
        !matches!(cell.as_bytes(), [b'#' | b'%' | b'`' | b'/', ..])
            && header.is_none_or(|header| header.cell(column) != cell)
    })
}
