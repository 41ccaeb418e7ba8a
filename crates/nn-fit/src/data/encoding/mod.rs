//! Learning an encoding from the training rows alone. A family states an [`EncodingPlan`], and only
//! this folder builds a [`Coding`].

mod levels;
mod numbers;
mod plan;
mod robust;
mod tails;

use nn_core::Scale;
use nn_io::{Categories, Coding, Column, Encoding, Gap, Input, Source};
use numbers::Numbers;
pub(crate) use plan::{EncodingPlan, MissingValue, Outliers};

use super::{dataset::Dataset, rows::labels_in};
use crate::{
    error::Error,
    options::{Options, Scaling},
};

/// The encoding of the model to go on from, or else one that is fitted on these rows.
pub(crate) fn fit(
    data: &Dataset<'_>,
    options: &Options<'_>,
    rows: &[u32],
    plan: EncodingPlan,
) -> Result<Encoding, Error> {
    if let Some(model) = options.from {
        return Ok(inherited(data, model.encoding(), plan.missing));
    }
    let (columns, selected) = (data.table.columns(), &data.selection.inputs);
    let targets = data.target.fit(data.table, rows, plan.output, options.scaling)?;

    let is_pixel =
        |index: usize| columns[index].is_pixels() && options.scaling != Some(Scaling::Standard);
    let numeric = selected.iter().filter(|input| input.categories.is_none());
    let (pixels, others): (Vec<usize>, Vec<usize>) =
        numeric.map(|input| input.index).partition(|&index| is_pixel(index));
    let numbers = Numbers { data, rows, plan, scaling: options.scaling };
    let mut others = numbers.fit(&others, &targets)?.into_iter();
    let mut pixels = numbers.fit_pixels(&pixels)?.into_iter();

    let mut inputs = Vec::new();
    for input in selected {
        let column = &columns[input.index];
        let coding = match &input.categories {
            Some(categories) => category(column, categories, rows)?,
            None => {
                let fitted = if is_pixel(input.index) { &mut pixels } else { &mut others };
                fitted.next().expect("each numeric input was fitted")
            }
        };
        inputs.push(Input { name: column.name().to_owned(), coding });
    }
    Ok(Encoding { inputs, targets, source: source(data) })
}

/// For patterns: maps the table's lower value to −1 and its higher to 1, in every column alike.
pub(crate) fn fit_bipolar(data: &Dataset<'_>, rows: &[u32]) -> Result<Encoding, Error> {
    let columns: Vec<usize> = data.selection.inputs.iter().map(|input| input.index).collect();
    let (low, high) = levels::find(data.table, &columns, rows)?;
    let scale = Scale { centre: (low + high) / 2.0, spread: (high - low) / 2.0 };
    let inputs = columns.iter().map(|&column| Input {
        name: data.table.columns()[column].name().to_owned(),
        coding: Coding::number(scale, Gap::Keep).with_range((low, high)),
    });
    Ok(Encoding { inputs: inputs.collect(), source: source(data), ..Encoding::default() })
}

/// The inputs form an image only if they are just its pixels, in order.
fn source(data: &Dataset<'_>) -> Source {
    let mut source = Source::of(data.table);
    let numbers =
        data.selection.inputs.iter().map(|it| it.categories.is_none().then_some(it.index));
    source.image_shape.take_if(|&mut (height, width)| !numbers.eq((0..height * width).map(Some)));
    source
}

/// The table may have new codes for a missing value; and a series carries its last value forward,
/// even if the model to go on from did not.
fn inherited(data: &Dataset<'_>, encoding: &Encoding, missing: MissingValue) -> Encoding {
    let mut encoding = encoding.clone();
    for column in data.table.columns().iter().filter(|it| !it.format().missing.is_empty()) {
        let format = encoding.source.formats.entry(column.name().into()).or_default();
        format.missing.clone_from(&column.format().missing);
    }
    for Input { coding, .. } in &mut encoding.inputs {
        if let (MissingValue::LastValue, Gap::Value(middle)) = (missing, coding.gap()) {
            *coding = Coding::transformed(Gap::Last(middle), coding.transforms())
                .with_range(coding.range());
        }
    }
    encoding
}

fn category(column: &Column, categories: &Categories, rows: &[u32]) -> Result<Coding, Error> {
    let (labels, counts) = labels_in(column, categories, rows)?;
    Ok(Coding::category(labels, counts.iter().sum::<usize>() < rows.len()))
}
