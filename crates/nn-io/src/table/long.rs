//! Numbers of up to 19 digits, as NumPy and pandas write them, read a batch at a time.
//!
//! Such a number is m·p, for a whole m and a power of ten p. Each is the sum of two `f64`, which
//! gives the product to 100 bits. That decides the rounding except next to a tie, which is detected.

use std::ops::Range;

use super::packed::{EACH, digit_values, join_digits, non_digits};

pub(crate) const LANES: usize = 64;

/// Some cells on their way to numbers. Each step is a short loop over arrays, which compiles to SIMD.
#[repr(align(64))]
pub(crate) struct Batch {
    /// The 32 bytes that end with the cell.
    words: [Lanes; 4],
    /// The cell's length, its first byte and its decimal mark, from the highest bits down.
    about: Lanes,
    /// The values of the last 24 bytes before any exponent.
    digits: [Lanes; 3],
    /// The length without sign and exponent.
    lengths: Lanes,
    /// The power of ten, in two's complement.
    powers: Lanes,
    /// ±1, or NaN for a cell that is no such number.
    signs: [f64; LANES],
}

type Lanes = [u64; LANES];

impl Batch {
    pub fn new() -> Self {
        let zeros = [0; LANES];
        Self {
            words: [zeros; 4],
            digits: [zeros; 3],
            about: zeros,
            lengths: zeros,
            powers: zeros,
            signs: [0.0; LANES],
        }
    }

    #[inline(always)]
    pub fn load(&mut self, lane: usize, text: &[u8], cell: Range<usize>, mark: u8) {
        self.about[lane] = 0;
        if let Some(bytes) =
            text.get(cell.end.wrapping_sub(32)..).and_then(<[u8]>::first_chunk::<32>)
        {
            for (words, word) in self.words.iter_mut().zip(bytes.as_chunks().0) {
                words[lane] = u64::from_le_bytes(*word);
            }
            // The first byte is wrong only for a cell that is empty or too long anyway.
            let length = cell.end.wrapping_sub(cell.start);
            let first = bytes[length.wrapping_neg() % 32];
            self.about[lane] = (length as u64) << 16 | u64::from(first) << 8 | u64::from(mark);
        }
    }

    /// Fills `values` with the correctly rounded value of each cell, or NaN where a general parser is needed.
    #[inline(always)]
    pub fn write(&mut self, values: &mut [f64]) {
        for lane in 0..LANES {
            self.trim(lane);
        }
        for lane in 0..LANES {
            self.close_up(lane);
        }
        let mut factors = [[0.0; 2]; LANES];
        for (factor, &power) in factors.iter_mut().zip(&self.powers) {
            *factor = POWERS_OF_TEN[usize::from(power as u8)];
        }
        for lane in 0..LANES {
            self.join(lane);
        }
        for (lane, value) in (0..LANES).zip(values) {
            *value = self.signs[lane] * rounded_product(self.digits[0][lane], factors[lane]);
        }
    }

    /// Takes off the sign and exponent.
    #[inline(always)]
    fn trim(&mut self, lane: usize) {
        let is_negative = self.about[lane] >> 8 & 0xff == u64::from(b'-');
        let (has_exponent, exponent) = exponent(self.words[3][lane]);
        let length = (self.about[lane] >> 16)
            .wrapping_sub(u64::from(is_negative) + 4 * u64::from(has_exponent));
        for at in 0..3 {
            let (earlier, word) = (self.words[at][lane], self.words[at + 1][lane]);
            let word = if has_exponent { earlier >> 32 | word << 32 } else { word };
            let outside = (24 - 8 * at as u64).saturating_sub(length);
            self.digits[at][lane] =
                digit_values(word) & if outside < 8 { u64::MAX << (8 * outside % 64) } else { 0 };
        }
        (self.lengths[lane], self.powers[lane]) = (length, exponent);
        self.signs[lane] = if is_negative { -1.0 } else { 1.0 };
    }

    /// Moves the digits before the mark up a byte, into its place.
    #[inline(always)]
    fn close_up(&mut self, lane: usize) {
        let others = [0, 1, 2].map(|at| non_digits(self.digits[at][lane]));
        let marks = count_ones(others[0] + others[1] + others[2]);
        let mark = EACH * (self.about[lane] & 0xff ^ 0x30);
        let (mut carried, mut decimals, mut flaws, mut is_past_mark) = (0, 0, 0, marks == 0);
        for (words, others) in self.digits.iter_mut().zip(others) {
            let (values, at_mark) = (words[lane], (others << 8).wrapping_sub(others));
            let before = if is_past_mark { 0 } else { others.wrapping_sub(1) };
            let after = !(before | at_mark);
            words[lane] = (values & before) << 8 | carried | values & after;
            carried = (values & before) >> 56;
            decimals += after & EACH;
            flaws |= (values ^ mark) & at_mark;
            is_past_mark |= others != 0;
        }
        let (length, decimals) =
            (self.lengths[lane], if marks == 0 { 0 } else { count_ones(decimals) });
        // A twentieth digit would be in the first five bytes.
        let fits = (length <= 24) & (self.digits[0][lane] << 24 == 0);
        let is_number = (flaws == 0) & (marks <= 1) & (length > marks) & fits;
        self.powers[lane] = self.powers[lane].wrapping_sub(decimals);
        self.signs[lane] = if is_number { self.signs[lane] } else { f64::NAN };
    }

    /// Leaves all the digits as one whole number, in the first word.
    #[inline(always)]
    fn join(&mut self, lane: usize) {
        let [high, middle, low] = [0, 1, 2].map(|at| join_digits(self.digits[at][lane]));
        self.digits[0][lane] =
            (high * 100_000_000 + middle).wrapping_mul(100_000_000).wrapping_add(low);
    }
}

/// The sum of a word's bytes.
#[inline(always)]
fn count_ones(bytes: u64) -> u64 {
    bytes.wrapping_mul(EACH) >> 56
}

/// Whether a word ends in an exponent such as `e-05`, and its value in two's complement.
#[inline(always)]
fn exponent(word: u64) -> (bool, u64) {
    let (letter, sign) = (word >> 32 & 0xff | 0x20, word >> 40 & 0xff);
    let (tens, ones) = (word >> 48 & 0xff ^ 0x30, word >> 56 ^ 0x30);
    let is_negative = sign == u64::from(b'-');
    let is_there = (letter == u64::from(b'e'))
        & (is_negative | (sign == u64::from(b'+')))
        & (tens < 10)
        & (ones < 10);
    let size = if is_there { tens * 10 + ones } else { 0 };
    (is_there, if is_negative { size.wrapping_neg() } else { size })
}

/// `digits` · (`high` + `low`), or NaN if that is too near a tie to be sure of its rounding.
#[inline(always)]
fn rounded_product(digits: u64, [high, low]: [f64; 2]) -> f64 {
    let (upper, lower) =
        (f64::from((digits >> 32) as u32) * 4_294_967_296.0, f64::from(digits as u32));
    let most = upper + lower;
    let rest = lower - (most - upper);
    let product = most * high;
    let correction = most.mul_add(high, -product) + (most * low + rest * high);
    let margin = product * 1e-28;
    let value = product + (correction + margin);
    if value == product + (correction - margin) { value } else { f64::NAN }
}

/// 10ᵏ as the sum of two numbers, at `k as u8` for each k from -127 to 127.
static POWERS_OF_TEN: [[f64; 2]; 256] = {
    let mut powers = [[1.0, 0.0]; 256];
    // Each is a whole number of about 120 bits, times a power of two.
    let (mut up, mut down) = ((1u128 << 120, -120), (1u128 << 120, -120));
    let mut k = 1;
    while k < 128 {
        (up, down) = (normalised(up.0 * 10, up.1), normalised(down.0 * 16 / 10, down.1 - 4));
        (powers[k], powers[256 - k]) = (split(up), split(down));
        k += 1;
    }
    powers
};

const fn normalised(whole: u128, twos: i64) -> (u128, i64) {
    let excess = whole.ilog2() - 120;
    (whole >> excess, twos + excess as i64)
}

const fn split((whole, twos): (u128, i64)) -> [f64; 2] {
    let (high, scale) = (whole as f64, f64::from_bits(((1023 + twos) as u64) << 52));
    [high * scale, (whole as i128 - high as i128) as f64 * scale]
}
