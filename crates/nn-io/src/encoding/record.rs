//! Encoding one value, and one record of them.

use std::fmt;

use nn_core::{Compression, Real, Scale};

use super::units::Learned;
use super::{Coding, Encoding, Gap, Oddity, Tally, compressed};
use crate::{Error, is_gap};

/// One raw value of a record, or of a prediction.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// A number; NaN is a gap.
    Number(f64),
    /// A label; or a number or a gap, as a file would spell it.
    Text(&'a str),
    /// Nothing.
    Gap,
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Value<'_> {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl From<i32> for Value<'_> {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a, V: Into<Value<'a>>> From<Option<V>> for Value<'a> {
    fn from(value: Option<V>) -> Self {
        value.map_or(Self::Gap, Into::into)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Gap => Ok(()),
        }
    }
}

/// A [`Coding::Number`], ready for many values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NumberStep {
    compression: Option<Compression>,
    centre: f64,
    factor: f64,
    /// Encoded.
    fill: f64,
    /// Whether a value stands in for a gap, now or in its sequence.
    is_filled: bool,
    usual: (f64, f64),
}

impl NumberStep {
    pub(super) fn new(
        compression: Option<Compression>,
        scale: Scale,
        gap: Gap,
        seen: Option<(f64, f64)>,
    ) -> Self {
        let (low, high) = seen.unwrap_or((f64::MIN, f64::MAX));
        let margin = (high - low) / 2.0;
        let fill = if let Gap::Value(value) = gap {
            scale.apply(compressed(compression, value))
        } else {
            f64::NAN
        };
        Self {
            compression,
            centre: scale.centre,
            factor: 1.0 / scale.spread,
            fill,
            is_filled: gap != Gap::Keep,
            usual: (low - margin, high + margin),
        }
    }

    /// The input, and what was odd about the value; or nothing if it is too large for `T`.
    #[inline(always)] // It runs for each cell, and the logarithm makes it look too large to inline.
    pub(super) fn apply<T: Real>(
        &self,
        value: f64,
        markers: &[f64],
    ) -> Option<(T, Option<Oddity>)> {
        let input = T::of((compressed(self.compression, value) - self.centre) * self.factor);
        if value.is_nan() || markers.contains(&value) {
            Some((T::of(self.fill), self.is_filled.then_some(Oddity::Gap)))
        } else {
            let is_usual = value >= self.usual.0 && value <= self.usual.1;
            // Squares of inputs must not overflow either.
            (input * input)
                .is_finite()
                .then_some((input, (!is_usual).then_some(Oddity::FarOutside)))
        }
    }
}

/// What a cell of a [`Coding::Category`] is.
#[derive(Debug, Clone, Copy)]
pub(super) enum Slot {
    At(usize),
    Odd(Oddity),
}

impl Slot {
    pub(super) fn of_gap(labels: usize, has_slot: bool) -> Self {
        if has_slot { Self::At(labels) } else { Self::Odd(Oddity::Gap) }
    }

    pub(super) fn of_label(position: Option<usize>) -> Self {
        position.map_or(Self::Odd(Oddity::Unseen), Self::At)
    }
}

/// An [`Encoding`], ready for many records.
#[derive(Debug, Clone)]
pub(crate) struct Encoder<'e> {
    pub encoding: &'e Encoding,
    /// For each input that is a number.
    pub(super) steps: Vec<Option<NumberStep>>,
    pub(super) learned: Vec<Learned<'e>>,
    markers: Vec<f64>,
    pub width: usize,
}

impl<'e> Encoder<'e> {
    pub(crate) fn new(encoding: &'e Encoding) -> Self {
        let steps = encoding.inputs.iter().map(|input| match input.coding {
            Coding::Number { compression, scale, gap, seen } => {
                Some(NumberStep::new(compression, scale, gap, seen))
            }
            Coding::Category { .. } => None,
        });
        Self {
            encoding,
            steps: steps.collect(),
            learned: encoding
                .inputs
                .iter()
                .map(|input| encoding.learned(&input.name, input.size()))
                .collect(),
            markers: encoding.missing_numbers(),
            width: encoding.width(),
        }
    }

    pub(super) fn is_missing(&self, text: &str) -> bool {
        self.encoding.source.missing.iter().any(|marker| marker == text.trim())
    }

    /// Encodes a value for each input column.
    pub(crate) fn record<'v, T: Real>(
        &self,
        values: impl ExactSizeIterator<Item = Value<'v>>,
        row: &mut Vec<T>,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        nn_core::Error::check_size("values in a record", self.steps.len(), values.len())?;
        row.clear();
        row.reserve(self.width);
        for (index, ((input, step), value)) in
            self.encoding.inputs.iter().zip(&self.steps).zip(values).enumerate()
        {
            let mut note = |oddity| tally.count(index, oddity);
            if let Some(step) = step {
                let (found, markers) = match value {
                    Value::Number(number) => (number, &self.markers[..]),
                    Value::Text(text) if !is_gap(text) && !self.is_missing(text) => {
                        (self.learned[index].read(text, &self.markers)?, &[][..])
                    }
                    _ => (f64::NAN, &[][..]),
                };
                let too_large =
                    || Error::TooLarge { line: None, column: input.name.clone(), found };
                let (encoded, oddity) = step.apply(found, markers).ok_or_else(too_large)?;
                row.push(encoded);
                oddity.into_iter().for_each(note);
            } else if let Coding::Category { labels, gap } = &input.coding {
                let (known, missing) = match value {
                    Value::Text(text) => {
                        (labels.position(text), is_gap(text) || self.is_missing(text))
                    }
                    Value::Number(number) => (
                        position_of_number(labels, number),
                        number.is_nan() || self.markers.contains(&number),
                    ),
                    Value::Gap => (None, true),
                };
                let first = row.len();
                row.resize(first + input.width(), T::ZERO);
                match if missing && known.is_none() {
                    Slot::of_gap(labels.labels().len(), *gap)
                } else {
                    Slot::of_label(known)
                } {
                    Slot::At(slot) => row[first + slot] = T::ONE,
                    Slot::Odd(oddity) => note(oddity),
                }
            }
        }
        Ok(())
    }
}

fn position_of_number(labels: &crate::Vocabulary, number: f64) -> Option<usize> {
    // Spelled on the stack, so that a record allocates nothing.
    let mut spelling = std::io::Cursor::new([0; 32]);
    std::io::Write::write_fmt(&mut spelling, format_args!("{number:e}")).ok()?;
    labels.position(str::from_utf8(&spelling.get_ref()[..spelling.position() as usize]).ok()?)
}
