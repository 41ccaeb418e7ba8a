//! What an exported model takes and gives: a float for each column, with a code for each label.

use std::collections::HashSet;

use nn_core::Scale;
use nn_table::{Vocabulary, label_value};

use super::curves::{markers, raw_scale};
use crate::{Input, Model, Precision};

/// So many spreads from zero, rounding to `f32` moves a value by 0.000015 of a spread.
const LARGE_OFFSET: f64 = 256.0;
/// Whole numbers, such as years, are not rounded at all. That a column's least and greatest are whole
/// only suggests that the rest are, so this is trusted no further than a few times the tolerance.
const LARGE_OFFSET_OF_WHOLE_NUMBERS: f64 = 4096.0;

#[derive(Debug)]
pub(super) struct Column {
    pub name: String,
    /// Each label with its code; none for a number.
    pub labels: Option<Vec<(String, f64)>>,
    /// Whether the labels are numbers, and so their own codes. Otherwise codes count from 0.
    pub self_coded: bool,
}

impl Column {
    fn new(name: &str, labels: Option<&[String]>) -> Self {
        let mut seen = HashSet::new();
        let own_code =
            |label: &String| label_value(label).filter(|code| seen.insert(code.to_bits()));
        let own: Option<Vec<f64>> = labels.and_then(|labels| labels.iter().map(own_code).collect());
        let code = |index: usize| own.as_ref().map_or(index as f64, |codes| codes[index]);
        let coded = |labels: &[String]| {
            labels.iter().cloned().zip((0..).map(code).take(labels.len())).collect()
        };
        Self { name: name.into(), labels: labels.map(coded), self_coded: own.is_some() }
    }

    pub fn codes(&self) -> impl Iterator<Item = f64> + '_ {
        self.labels.iter().flatten().map(|&(_, code)| code)
    }

    /// Whether it holds text.
    pub fn is_text(&self) -> bool {
        self.labels.is_some() && !self.self_coded
    }
}

/// The inputs, or the outputs, with the narrowest float that holds them all.
#[derive(Debug)]
pub(super) struct Columns {
    pub list: Vec<Column>,
    pub precision: Precision,
}

impl Columns {
    pub fn inputs(model: &Model) -> Self {
        let encoding = model.encoding();
        let column =
            |input: &Input| Column::new(&input.name, input.coding.labels().map(Vocabulary::labels));
        let fits = |input: &Input| {
            let is_whole = |end: f64| end.fract() == 0.0 && is_exact(end.abs() + 1.0);
            let are_whole =
                input.coding.range().is_some_and(|(low, high)| is_whole(low) && is_whole(high));
            let most = if are_whole { LARGE_OFFSET_OF_WHOLE_NUMBERS } else { LARGE_OFFSET };
            scale_fits(raw_scale(&input.coding), most)
                && markers(encoding, input).into_iter().all(is_in_range)
        };
        let list = encoding.inputs.iter().map(column).collect();
        Self::new(model, list, encoding.inputs.iter().all(fits))
    }

    pub fn outputs(model: &Model) -> Self {
        let predictor = model.predictor();
        let list = predictor.columns().iter();
        let list = list.map(|column| Column::new(&column.name, column.labels.as_deref())).collect();
        let fits = output_scales(model).into_iter().all(|scale| scale_fits(scale, LARGE_OFFSET));
        Self::new(model, list, fits)
    }

    fn new(model: &Model, list: Vec<Column>, fits: bool) -> Self {
        let codes_differ = |column: &Column| {
            let mut seen = HashSet::new();
            column.codes().all(|code| {
                (is_exact(code) || code.fract() != 0.0) && seen.insert((code as f32).to_bits())
            })
        };
        let fits = fits && list.iter().all(codes_differ);
        Self { list, precision: if fits { model.precision() } else { Precision::F64 } }
    }

    /// `value` as this float holds it.
    pub fn round(&self, value: f64) -> f64 {
        if self.precision == Precision::F32 { f64::from(value as f32) } else { value }
    }
}

/// The scales of the first outputs: those that are in the data's own units.
pub(super) fn output_scales(model: &Model) -> Vec<Scale> {
    if model.family() == crate::Family::Hopfield {
        return model.encoding().scales();
    }
    model.encoding().targets.quantities().iter().map(|quantity| quantity.scale).collect()
}

fn scale_fits(Scale { centre, spread }: Scale, most_spreads: f64) -> bool {
    centre.abs() <= most_spreads * spread && is_in_range(spread)
}

/// Whether it is far enough from the ends of `f32` to compute with.
fn is_in_range(value: f64) -> bool {
    value == 0.0 || (1e-30..1e30).contains(&value.abs())
}

fn is_exact(value: f64) -> bool {
    value.abs() <= f64::from(1 << f32::MANTISSA_DIGITS)
}
