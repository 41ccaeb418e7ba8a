//! From values to coded rows, which have a number for each column: its input, or a category's code.

use nn_core::{OneHot, Real};

use super::coding::{Coding, Gap};
use super::field::Field;
use super::note::{Oddity, Tally};
use super::schema::Encoding;
use super::value::Value;
use crate::error::Error;

/// An [`Encoding`], ready for many rows.
#[derive(Debug, Clone)]
pub(crate) struct Encoder<'e> {
    pub encoding: &'e Encoding,
    pub one_hot: OneHot,
    pub(super) columns: Vec<ColumnEncoder<'e>>,
}

#[derive(Debug, Clone)]
pub(super) struct ColumnEncoder<'e> {
    pub field: Field<'e>,
    coding: &'e Coding,
    /// Whether something else stands in for a gap.
    is_filled: bool,
    /// What a value is that lies outside the `usual` ones.
    oddity: Oddity,
    usual: (f64, f64),
}

impl<'e> Encoder<'e> {
    pub fn new(encoding: &'e Encoding) -> Self {
        let columns = encoding.inputs.iter().map(|input| {
            let coding = &input.coding;
            let field = Field::new(&input.name, coding.labels(), coding.range(), &encoding.source);
            let (is_filled, oddity, usual) = match coding.labels() {
                Some(labels) => {
                    (input.width() == labels.labels().len(), Oddity::Unseen, (0.0, f64::MAX))
                }
                None => {
                    let (low, high) = coding.range().unwrap_or((f64::MIN, f64::MAX));
                    let margin = (high - low) / 2.0;
                    (coding.gap() != Gap::Keep, Oddity::FarOutside, (low - margin, high + margin))
                }
            };
            ColumnEncoder { field, coding, is_filled, oddity, usual }
        });
        Self { encoding, one_hot: encoding.one_hot(), columns: columns.collect() }
    }

    /// Encodes a value for each input column. `coded` is scratch space.
    pub fn record<'v, T: Real>(
        &self,
        values: impl ExactSizeIterator<Item = Value<'v>>,
        [inputs, coded]: [&mut Vec<T>; 2],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        nn_core::Error::check_size("values in a record", self.columns.len(), values.len())?;
        coded.resize(self.columns.len(), T::ZERO);
        for (index, ((column, value), coded)) in
            self.columns.iter().zip(values).zip(&mut *coded).enumerate()
        {
            let found = column.field.read(value)?;
            let encoded = column.encode(&mut [found], [coded], index, tally);
            encoded.map_err(|_| column.too_large(None, found))?;
        }
        inputs.resize(self.one_hot.width(), T::ZERO);
        self.one_hot.expand(inputs, coded);
        Ok(())
    }
}

impl ColumnEncoder<'_> {
    /// Takes some `values` of this, the input at `index`, through its steps and into `coded`.
    /// It fails with the place of the first that is too large for `T`.
    #[inline(always)] // A record gives one value, for which the loops then vanish.
    pub fn encode<'c, T: Real>(
        &self,
        values: &mut [f64],
        coded: impl IntoIterator<Item = &'c mut T>,
        index: usize,
        tally: &mut Tally,
    ) -> Result<(), usize> {
        let (mut gaps, mut unusual) = (0, 0);
        for &value in &*values {
            gaps += usize::from(value.is_nan());
            unusual += usize::from((value < self.usual.0) | (value > self.usual.1));
        }
        if gaps + unusual > 0 {
            tally.count(index, Oddity::Gap, if self.is_filled { gaps } else { 0 });
            tally.count(index, self.oddity, unusual);
        }
        self.coding.apply_all(values);
        for (at, (coded, &value)) in coded.into_iter().zip(&*values).enumerate() {
            *coded = T::of(value);
            // Squares of inputs must not overflow either.
            if !(*coded * *coded).is_finite() && !value.is_nan() {
                return Err(at);
            }
        }
        Ok(())
    }

    pub fn too_large(&self, line: Option<usize>, found: f64) -> Error {
        Error::TooLarge { line, column: self.field.name.into(), found }
    }
}
