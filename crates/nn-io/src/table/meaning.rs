//! What a cell can mean, and what that depends on.

use super::packed::Packed;
use crate::{Decimal, parse_number};

/// What a cell means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    Gap,
    Number(f64),
    Word,
    Infinite,
    /// `1,234`, while nothing says whether `mark` is the decimal mark.
    Ambiguous {
        value: f64,
        mark: Decimal,
    },
}

impl Cell {
    pub fn of(value: f64) -> Self {
        match value {
            _ if value.is_finite() => Self::Number(value),
            _ if value.is_nan() => Self::Gap,
            _ => Self::Infinite,
        }
    }

    #[inline]
    pub fn number(self) -> f64 {
        if let Self::Number(value) = self { value } else { f64::NAN }
    }

    pub(super) fn settled(self, decimal: Option<Decimal>) -> Self {
        match (self, decimal) {
            (Self::Ambiguous { value, mark }, Some(decimal)) => {
                Self::Number(if mark == decimal { value } else { (value * 1e3).round() })
            }
            _ => self,
        }
    }
}

/// What the user has said about cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellRules {
    pub decimal: Option<Decimal>,
    pub gap_words: Vec<String>,
    pub gap_values: Vec<f64>,
}

impl CellRules {
    pub fn add_gap(&mut self, marker: &str) {
        let infinite = || marker.parse().ok().filter(|value: &f64| value.is_infinite());
        self.gap_words.push(marker.to_owned());
        self.gap_values.extend(parse_number(marker).or_else(infinite));
    }

    /// Whether a number is one of the user's gaps.
    #[inline]
    pub(super) fn hides(&self, number: Packed, text: &str) -> bool {
        !self.gap_words.is_empty()
            && (self.gap_values.contains(&number.value()) || self.is_marker(text))
    }

    pub fn is_marker(&self, text: &str) -> bool {
        self.gap_words.iter().any(|marker| marker == text)
    }
}

/// The decimal marks that numbers have proved to be in use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub point: bool,
    pub comma: bool,
}

impl Marks {
    pub(super) fn add(&mut self, mark: Option<Decimal>) {
        self.point |= mark == Some(Decimal::Point);
        self.comma |= mark == Some(Decimal::Comma);
    }

    pub(super) fn has(self, mark: Decimal) -> bool {
        if mark == Decimal::Point { self.point } else { self.comma }
    }

    pub fn only(self) -> Option<Decimal> {
        (self.point != self.comma).then_some(if self.point {
            Decimal::Point
        } else {
            Decimal::Comma
        })
    }
}
