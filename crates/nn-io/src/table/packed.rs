//! A cell in four bytes, with both its exact value and its spelling.

/// A plain decimal number of up to eight digits, or the index of a word.
///
/// From the lowest bit: four for the count of decimals (or `WORD`), one for the sign, and 27 for
/// the digits. Digits and powers of ten are exact in `f64`, so their quotient is the correctly
/// rounded value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packed(pub u32);

const WORD: u32 = 15;
const NEGATIVE: u32 = 16;
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/// A one in each byte.
pub(super) const EACH: u64 = 0x0101_0101_0101_0101;

/// Eight characters, with each digit turned into its value.
#[inline(always)]
pub(super) fn digit_values(characters: u64) -> u64 {
    characters ^ (EACH * 0x30)
}

/// A one in each byte that is not the value of a digit, and perhaps in the byte after it.
#[inline(always)]
pub(super) fn non_digits(values: u64) -> u64 {
    (values.wrapping_add(EACH * 0x76) | values) >> 7 & EACH
}

/// The number whose eight digits are these bytes: neighbours join into pairs, fours and the whole.
#[inline(always)]
pub(super) fn join_digits(values: u64) -> u64 {
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

impl Packed {
    /// A cell that has yet to be read in full.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// An empty cell, before its column has said which word that is.
    pub const EMPTY: Self = Self(u32::MAX - 16);

    pub fn from_word(index: usize) -> Self {
        Self((index as u32) << 4 | WORD)
    }

    /// Packs `text` if [`spell`](Self::spell) would give it back: not `+1`, `01`, `.5` or `1e3`.
    #[inline]
    pub fn parse(text: &[u8], mark: u8) -> Option<Self> {
        let negative = text.first() == Some(&b'-');
        let text = &text[usize::from(negative)..];
        if text.len() > 16 {
            return None;
        }
        let mut digits = 0u64;
        let mut take_digits = |text: &[u8]| {
            let run = text.iter().map(|byte| byte.wrapping_sub(b'0')).take_while(|&d| d < 10);
            run.fold(0, |count, digit| {
                digits = digits * 10 + u64::from(digit);
                count + 1
            })
        };
        let whole = take_digits(text);
        let decimals = match &text[whole..] {
            [] => 0,
            [first, rest @ ..] if *first == mark && !rest.is_empty() => {
                (take_digits(rest) == rest.len()).then_some(rest.len())?
            }
            _ => return None,
        };
        let is_plain = (whole == 1) | (whole > 1 && text[0] != b'0');
        (is_plain && digits < 1 << 27).then(|| Self::new(negative, digits, decimals))
    }

    /// As [`parse`](Self::parse) for a cell of up to eight characters after its sign, and
    /// [`EMPTY`](Self::EMPTY) or [`UNKNOWN`](Self::UNKNOWN) for any other. It takes the eight bytes
    /// that end with the cell, and has no branch, so that a loop over it compiles to SIMD.
    #[inline(always)]
    pub fn parse_short(last_eight: u64, length: u64, first: u64, mark: u8) -> Self {
        let (negative, other) =
            (first == u64::from(b'-'), if length == 0 { Self::EMPTY } else { Self::UNKNOWN });
        let length = length.wrapping_sub(u64::from(negative));
        let shift = length.wrapping_neg().wrapping_mul(8) % 64;
        // Masks of bytes: the cell, its first character, its mark, and what is before and after.
        let (cell, lead) = (u64::MAX << shift, 0xff << shift);
        let values = digit_values(last_eight) & cell;
        let others = non_digits(values);
        let before = others.wrapping_sub(1);
        let at_mark = (others << 8).wrapping_sub(others);
        let after = !(before | at_mark);
        let is_plain = (length.wrapping_sub(1) < 8)
            & (others & before == 0)
            & ((values ^ (EACH * u64::from(mark ^ 0x30))) & at_mark == 0)
            & ((others == 0) | (after != 0))
            & (cell & before != 0)
            & ((cell & before == lead) | (values & lead != 0));

        let closed_up = (values & before) << 8 | values & after;
        let digits = join_digits(if others == 0 { values } else { closed_up });
        let decimals = (after & EACH).wrapping_mul(EACH) >> 56;
        if is_plain { Self::new(negative, digits, decimals as usize) } else { other }
    }

    #[inline(always)]
    fn new(negative: bool, digits: u64, decimals: usize) -> Self {
        Self((digits as u32) << 5 | (u32::from(negative) * NEGATIVE) | decimals as u32)
    }

    #[inline]
    pub fn word(self) -> Option<usize> {
        (self.0 & 15 == WORD).then_some((self.0 >> 4) as usize)
    }

    #[inline]
    pub fn value(self) -> f64 {
        let magnitude = f64::from(self.0 >> 5) / POWERS_OF_TEN[(self.0 & 15) as usize];
        f64::from_bits(magnitude.to_bits() | u64::from(self.0 & NEGATIVE) << 59)
    }

    /// Whether it is a number without a mark.
    #[inline]
    pub fn is_whole(self) -> bool {
        self.0 & 15 == 0
    }

    /// Whether it is a number with a mark in it.
    pub fn has_mark(self) -> bool {
        !matches!(self.0 & 15, 0 | WORD)
    }

    /// Whether its mark could separate thousands, as in `1,234`.
    pub fn could_be_thousands(self) -> bool {
        self.0 & 15 == 3 && (1_000..1_000_000).contains(&(self.0 >> 5))
    }

    pub fn spell(self, mark: u8) -> String {
        let decimals = (self.0 & 15) as usize;
        let sign = if self.0 & NEGATIVE == 0 { "" } else { "-" };
        let mut text = format!("{sign}{:0width$}", self.0 >> 5, width = decimals + 1);
        if decimals > 0 {
            text.insert(text.len() - decimals, char::from(mark));
        }
        text
    }
}
