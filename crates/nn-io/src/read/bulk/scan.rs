//! Finding the cells of a text, 64 bytes at a time. Each mask has a bit for each byte.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// What a scan found, besides the starts of cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Scan {
    /// The number of starts.
    pub count: usize,
    /// Where the first byte is that only the record-by-record reader can judge, or else past the end.
    pub first_oddity: usize,
    pub has_returns: bool,
    pub has_quotes: bool,
}

/// A mask as seen from the byte after, also across blocks.
struct Previous(u64);

impl Previous {
    #[inline(always)]
    fn of(&mut self, mask: u64) -> u64 {
        mask << 1 | std::mem::replace(&mut self.0, mask >> 63)
    }
}

/// Lists position 0, and those after each newline and each delimiter outside quotes.
#[inline(always)]
pub(super) fn scan<S: Simd>(simd: S, starts: &mut Vec<u32>, bytes: &[u8], delimiter: u8) -> Scan {
    let (blocks, tail) = bytes.as_chunks::<64>();
    let mut padded = [b'0'; 64];
    padded[..tail.len()].copy_from_slice(tail);
    let mut scan = Scan { count: 1, first_oddity: usize::MAX, ..Scan::default() };
    let (mut after_end, mut after_return, mut after_close) =
        (Previous(1), Previous(0), Previous(0));
    let mut is_in_quotes = false;
    for (block, offset) in blocks.iter().chain([&padded]).zip((0..).step_by(64)) {
        let block = u8x64::from_slice(simd, block);
        let newlines = block.simd_eq(b'\n').to_bitmask();
        let returns = block.simd_eq(b'\r').to_bitmask();
        let quotes = block.simd_eq(b'"').to_bitmask();
        scan.has_returns |= returns != 0;
        scan.has_quotes |= quotes != 0;

        let quoted = if scan.has_quotes { within_quotes(quotes, &mut is_in_quotes) } else { 0 };
        let ends = block.simd_eq(delimiter).to_bitmask() & !quoted | newlines;
        let firsts = after_end.of(ends);
        let mut oddities = after_return.of(returns) & !newlines;
        if scan.has_quotes {
            oddities |= quotes & quoted & !firsts
                | after_close.of(quotes & !quoted) & !(ends | returns)
                | newlines & quoted;
        }
        if delimiter == b' ' {
            // A run of spaces or tabs is one delimiter, so no cell is empty.
            let controls = block.simd_lt(b' ').to_bitmask() & !(newlines | returns);
            oddities |= firsts & (ends | returns) | controls | quotes;
        }
        scan.count += list(starts, scan.count, ends, offset + 1);
        if oddities != 0 {
            scan.first_oddity = (offset + oddities.trailing_zeros()) as usize;
            break;
        }
    }
    scan
}

/// The bytes from each opening quote to just before its closing one.
#[inline(always)]
fn within_quotes(quotes: u64, is_in_quotes: &mut bool) -> u64 {
    let odd = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift);
    let within = if *is_in_quotes { !odd } else { odd };
    *is_in_quotes = within >> 63 == 1;
    within
}

/// Writes the positions of a mask's bits, plus `offset`, from `starts[at]` on, and counts them.
#[inline(always)]
fn list(starts: &mut Vec<u32>, at: usize, mut mask: u64, offset: u32) -> usize {
    if starts.len() < at + 64 {
        starts.resize(2 * at + 64, 0);
    }
    let count = mask.count_ones() as usize;
    // Writing eight at a time, needed or not, spares a branch that no CPU could predict.
    for slots in starts[at..at + 64].as_chunks_mut::<8>().0 {
        for slot in slots {
            *slot = offset + mask.trailing_zeros();
            mask &= mask.wrapping_sub(1);
        }
        if mask == 0 {
            break;
        }
    }
    count
}
