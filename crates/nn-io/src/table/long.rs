//! Numbers of up to 19 digits, as NumPy and pandas write them, read sixteen at a time.
//!
//! Such a number is m / p, for a whole m and a power of ten p that `f64` holds exactly. With
//! m = high + low, q = high / p and the exact remainder r = high - q·p, it is q + (r + low) / p.
//! The second term is tiny, so its own rounding matters only next to a tie, which is detected.

use std::ops::Range;

use super::packed::{POWERS_OF_TEN, digit_values, join_digits, non_digits};

const LANES: usize = 16;

/// Appends the correctly rounded value of each of the `cells` of `text`, or NaN where a general
/// parser is needed.
#[inline(always)]
pub(super) fn parse_all(
    out: &mut Vec<f64>,
    text: &[u8],
    mut cells: impl ExactSizeIterator<Item = Range<usize>>,
    mark: u8,
) {
    let mut batch = Batch::default();
    while cells.len() > 0 {
        let count = cells.len().min(LANES);
        for (lane, cell) in (0..LANES).zip(cells.by_ref()) {
            if batch.load(lane, text, cell, mark).is_none() {
                batch.divisor[lane] = f64::NAN;
            }
        }
        let mut values = [0.0; LANES];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = batch.value(lane);
        }
        out.extend_from_slice(&values[..count]);
    }
}

/// The parts of some numbers, each in its own array so that they are worked on in SIMD.
#[derive(Default)]
struct Batch {
    /// The values of the digits before the mark.
    whole: [u64; LANES],
    /// The 24 bytes that end with the last digit, and how many of them follow the mark.
    tail: [[u64; LANES]; 3],
    tail_length: [u64; LANES],
    /// Ten to the power of that length.
    scale: [u64; LANES],
    /// The power of ten to divide by, with the number's sign.
    divisor: [f64; LANES],
}

impl Batch {
    #[inline(always)]
    fn load(&mut self, lane: usize, text: &[u8], cell: Range<usize>, mark: u8) -> Option<()> {
        let negative = *text.get(cell.start)? == b'-';
        let start = cell.start + usize::from(negative);
        let (end, exponent) = match *text.get(..cell.end)?.last_chunk()? {
            [b'e' | b'E', sign @ (b'+' | b'-'), tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                let size = isize::from((tens - b'0') * 10 + (ones - b'0'));
                (cell.end - 4, if sign == b'-' { -size } else { size })
            }
            _ => (cell.end, 0),
        };
        let head = digit_values(u64::from_le_bytes(*text.get(start..)?.first_chunk()?));
        let digits = non_digits(head).trailing_zeros() as usize / 8;
        let has_mark = *text.get(start + digits)? == mark;
        let (whole, tail_start) = if has_mark { (digits, start + digits + 1) } else { (0, start) };
        let length = end.checked_sub(tail_start).filter(|length| (1..=24).contains(length))?;
        let decimals = if has_mark { length } else { 0 };
        let divisor = POWERS_OF_TEN.get(decimals.checked_add_signed(-exponent)?)?;

        let words = text.get(..end)?.last_chunk::<24>()?.as_chunks::<8>().0;
        for (tail, word) in self.tail.iter_mut().zip(words) {
            tail[lane] = u64::from_le_bytes(*word);
        }
        self.whole[lane] = head.unbounded_shl(64 - 8 * whole as u32);
        self.tail_length[lane] = length as u64;
        self.scale[lane] = WHOLE_POWERS_OF_TEN[length.min(19)];
        self.divisor[lane] = f64::from_bits(divisor.to_bits() | u64::from(negative) << 63);
        Some(())
    }

    #[inline(always)]
    fn value(&self, lane: usize) -> f64 {
        let (mut tail, mut flaws, mut top) = (0u64, 0, 0);
        for word in 0..3 {
            let outside = (24 - 8 * word as u64).saturating_sub(self.tail_length[lane]);
            let inside = if outside < 8 { u64::MAX << (8 * outside % 64) } else { 0 };
            let values = digit_values(self.tail[word][lane]) & inside;
            flaws |= non_digits(values);
            tail = tail.wrapping_mul(100_000_000).wrapping_add(join_digits(values));
            top = if word == 0 { tail } else { top };
        }
        let (whole, scale) = (join_digits(self.whole[lane]), self.scale[lane]);
        let fits = (top < 1000)
            & ((whole == 0) | (self.tail_length[lane] < 19))
            & (f64::from(whole as u32) * scale as f64 <= 1e19);
        let digits = whole.wrapping_mul(scale).wrapping_add(tail);

        let upper = f64::from((digits >> 32) as u32) * 4_294_967_296.0;
        let lower = f64::from(digits as u32);
        let high = upper + lower;
        let low = lower - (high - upper);
        let divisor = self.divisor[lane];
        let quotient = high / divisor;
        let rest = ((-quotient).mul_add(divisor, high) + low) / divisor;
        let [value, other] = [1.0 + 1e-14, 1.0 - 1e-14].map(|margin| quotient + rest * margin);
        if (flaws == 0) & fits & (value == other) { value } else { f64::NAN }
    }
}

const WHOLE_POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = powers[at - 1] * 10;
        at += 1;
    }
    powers
};
