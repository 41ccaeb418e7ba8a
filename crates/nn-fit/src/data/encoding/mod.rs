//! Learning an encoding from the training rows alone. A family states an [`EncodingPlan`], and only
//! this file builds a [`Coding`].

mod levels;
mod tails;

use nn_core::{Activation, Compression, Scale, metrics::Summary};
use nn_io::{Categories, Coding, Column, Encoding, Gap, Input, Source, Targets};

use super::{
    dataset::Dataset,
    rows::{labels_in, scale_of, summarize},
};
use crate::{
    error::Error,
    options::{Options, Scaling},
};

/// What a family wants of an encoding.
#[derive(Debug, Clone, Copy)]
pub(crate) struct EncodingPlan {
    /// The output layer's activation, into whose range the targets are scaled.
    pub output: Activation,
    /// How numbers are scaled, unless the user says.
    pub scaling: Scaling,
    pub missing: MissingValue,
    /// Whether long tails may be compressed, unless the user chose a scaling.
    pub compress_tails: bool,
    /// Whether each pixel is centred on its own mean, unless the user chose a scaling.
    pub centre_pixels: bool,
    /// Whether a column far from zero is shifted, so that its offset does not use up the digits.
    pub remove_offsets: bool,
}

impl EncodingPlan {
    /// Standardised numbers, with the mean for a missing one.
    pub fn standard(output: Activation) -> Self {
        Self {
            output,
            scaling: Scaling::Standard,
            missing: MissingValue::Mean,
            compress_tails: false,
            centre_pixels: false,
            remove_offsets: false,
        }
    }
}

/// What a missing number becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MissingValue {
    Mean,
    /// The last value in its sequence; before there is one, the mean.
    LastValue,
    /// NaN, for a network that can leave an input out.
    Unknown,
}

/// The encoding of the model to go on from, or else one that is fitted on these rows.
pub(crate) fn fit(
    data: &Dataset<'_>,
    options: &Options<'_>,
    rows: &[u32],
    plan: EncodingPlan,
) -> Result<Encoding, Error> {
    if let Some(model) = options.from {
        return Ok(inherited(model.encoding(), plan.missing));
    }
    let columns = data.table.columns();
    let selected = &data.selection.inputs;
    let targets = data.target.fit(rows, plan.output, options.scaling);

    // All pixels share one scale, since a corner that hardly varies must not be magnified.
    let is_pixel =
        |index: usize| columns[index].is_pixels() && options.scaling != Some(Scaling::Standard);
    let numeric = selected.iter().filter(|input| input.categories.is_none());
    let (pixels, others): (Vec<usize>, Vec<usize>) =
        numeric.map(|input| input.index).partition(|&index| is_pixel(index));
    let mut others = fit_numbers(data, &others, rows, &targets, options.scaling, plan)?.into_iter();
    let mut pixels = fit_pixels(data, &pixels, rows, options.scaling, plan)?.into_iter();

    let mut inputs = Vec::new();
    for input in selected {
        let column = &columns[input.index];
        let coding = match &input.categories {
            Some(categories) => category(column, categories, rows)?,
            None => {
                let fitted = if is_pixel(input.index) { &mut pixels } else { &mut others };
                let number = fitted.next().expect("each numeric input was fitted");
                if plan.remove_offsets { number.without_offset() } else { number }
                    .coding(plan.missing)
            }
        };
        inputs.push(Input { name: column.name().to_owned(), coding });
    }
    let mut source = Source::of(data.table, &input_indices(data));
    if selected.iter().any(|input| input.categories.is_some()) {
        source.image_shape = None;
    }
    Ok(Encoding { inputs, targets, source })
}

/// For patterns: maps the table's lower value to −1 and its higher to 1, in every column alike.
pub(crate) fn fit_bipolar(data: &Dataset<'_>, rows: &[u32]) -> Result<Encoding, Error> {
    let columns = input_indices(data);
    let (low, high) = levels::find(data.table, &columns, rows)?;
    let centre = (low + high) / 2.0;
    let cell = Number {
        compression: None,
        scale: Scale { centre, spread: (high - low) / 2.0 },
        mean: centre,
        seen: Some((low, high)),
    };
    let inputs = columns.iter().map(|&column| Input {
        name: data.table.columns()[column].name().to_owned(),
        coding: cell.coding(MissingValue::Unknown),
    });
    Ok(Encoding {
        inputs: inputs.collect(),
        source: Source::of(data.table, &columns),
        ..Encoding::default()
    })
}

fn input_indices(data: &Dataset<'_>) -> Vec<usize> {
    data.selection.inputs.iter().map(|input| input.index).collect()
}

/// A series carries its last value forward, even if the model to go on from did not.
fn inherited(encoding: &Encoding, missing: MissingValue) -> Encoding {
    let mut encoding = encoding.clone();
    for input in &mut encoding.inputs {
        if missing == MissingValue::LastValue
            && let Coding::Number { gap, .. } = &mut input.coding
            && let Gap::Value(mean) = *gap
        {
            *gap = Gap::Last(mean);
        }
    }
    encoding
}

/// What was learned of a numeric column.
#[derive(Clone, Copy)]
struct Number {
    compression: Option<Compression>,
    scale: Scale,
    /// Taken after any compression, but in the column's own units.
    mean: f64,
    seen: Option<(f64, f64)>,
}

impl Number {
    fn new(column: &Summary, scaling: Scaling) -> Self {
        Self {
            compression: None,
            scale: scale_of(column, scaling),
            mean: Scale::standard(column).centre,
            seen: (column.count() > 0).then(|| column.range()),
        }
    }

    fn without_offset(mut self) -> Self {
        if let Some((low, high)) = self.seen
            && (low - self.scale.centre).abs() > 1000.0 * (high - low)
        {
            self.scale.centre = low;
        }
        self
    }

    fn coding(self, missing: MissingValue) -> Coding {
        let gap = match missing {
            MissingValue::Mean => Gap::Value(self.mean),
            MissingValue::LastValue => Gap::Last(self.mean),
            MissingValue::Unknown => Gap::Keep,
        };
        Coding::Number { compression: self.compression, scale: self.scale, gap, seen: self.seen }
    }
}

fn fit_numbers(
    data: &Dataset<'_>,
    columns: &[usize],
    rows: &[u32],
    targets: &Targets,
    chosen: Option<Scaling>,
    plan: EncodingPlan,
) -> Result<Vec<Number>, Error> {
    let scaling = chosen.unwrap_or(plan.scaling);
    let summaries = summarize(data.table, columns, rows)?;
    let mut numbers: Vec<Number> =
        summaries.iter().map(|summary| Number::new(summary, scaling)).collect();
    if plan.compress_tails && chosen.is_none() {
        for (index, compression, scale) in tails::choose(data, columns, rows, targets) {
            let mean = compression.invert(scale.centre);
            numbers[index] =
                Number { compression: Some(compression), scale, mean, ..numbers[index] };
        }
    }
    Ok(numbers)
}

fn fit_pixels(
    data: &Dataset<'_>,
    columns: &[usize],
    rows: &[u32],
    chosen: Option<Scaling>,
    plan: EncodingPlan,
) -> Result<Vec<Number>, Error> {
    let pixel = Number::new(&Summary::from_iter([0.0, 255.0]), chosen.unwrap_or(Scaling::Range));
    let mut pixels = vec![pixel; columns.len()];
    if plan.centre_pixels && chosen.is_none() {
        for (pixel, summary) in pixels.iter_mut().zip(summarize(data.table, columns, rows)?) {
            pixel.scale.centre = summary.mean();
        }
    }
    Ok(pixels)
}

fn category(column: &Column, categories: &Categories, rows: &[u32]) -> Result<Coding, Error> {
    let (labels, counts) = labels_in(column, categories, rows)?;
    Ok(Coding::Category { labels, gap: counts.iter().sum::<usize>() < rows.len() })
}
