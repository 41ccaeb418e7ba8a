//! A cell in four bytes, with both its exact value and its spelling.

use crate::cell::Decimal;
use crate::cell::number::{Mark, Number};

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
impl Packed {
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

    #[inline(always)]
    fn new(negative: bool, digits: u64, decimals: usize) -> Self {
        Self((digits as u32) << 5 | (u32::from(negative) * NEGATIVE) | decimals as u32)
    }

    #[inline]
    pub fn word(self) -> Option<usize> {
        (self.0 & 15 == WORD).then_some((self.0 >> 4) as usize)
    }

    #[inline]
    pub fn number(self, mark: Decimal) -> Number {
        let magnitude = f64::from(self.0 >> 5) / POWERS_OF_TEN[(self.0 & 15) as usize];
        let value = f64::from_bits(magnitude.to_bits() | u64::from(self.0 & NEGATIVE) << 59);
        let mark = match (self.has_mark(), self.could_be_thousands()) {
            (false, _) => Mark::None,
            (true, false) => Mark::Proves(mark),
            (true, true) => Mark::Ambiguous(mark),
        };
        Number { value, mark, is_grouped: false }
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
