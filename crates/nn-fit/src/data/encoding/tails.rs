//! Choosing which inputs to compress. Standardising a long tail squeezes most rows into a point, but
//! compressing it bends a target that was linear in it. So the target decides:
//!
//! 1. A column with a long tail gets a few forms, from nearly a logarithm to itself.
//! 2. An additive model, a line in one form of each column, is fitted by backfitting: each column in
//!    turn takes the form that best explains what the others leave.
//! 3. Unless that is clearly better than a plain linear model, nothing is compressed.

use nn_core::{Compression, Scale, math::vector, metrics::Summary};
use nn_io::Targets;

use crate::data::{dataset::Dataset, target::Target};

/// The kurtosis of a long tail. A normal distribution has 3, and an exponential one 9.
const LONG_TAIL: f64 = 6.0;
/// Fewer distinct values are levels, which a network tells apart as they are.
const FEWEST_VALUES: usize = 16;
/// Each compression is centred on the narrowest range that holds one in so many of the distinct
/// values, and is so many times as wide. The first is kept unless another form is clearly better.
const COMPRESSIONS: [(usize, f64); 4] = [(4, 4.0), (16, 1.0), (4, 1.0), (4, 16.0)];
/// Clearly better is by so many rows' squared errors, which is about two standard errors.
const CLEAR_GAIN: f64 = 4.0;
const SWEEPS: usize = 10;
/// Lines in long tails settle slowly, but with one form a sweep is cheap.
const PLAIN_SWEEPS: usize = 40;
const MOST_TARGETS: usize = 4;
/// The rows that are looked at, within their bounds, make about so many cells.
const SAMPLE_CELLS: usize = 100_000;
const SAMPLE_ROWS: (usize, usize) = (250, 2000);

/// A way to encode a column, and the sampled rows in it.
struct Form {
    compression: Option<Compression>,
    scale: Scale,
    values: Vec<f64>,
}

/// The columns that these rows call for compressing: each one's place in `columns`, its compression,
/// and the scale that then standardises it.
pub(super) fn choose(
    data: &Dataset<'_>,
    columns: &[usize],
    rows: &[u32],
    targets: &Targets,
) -> Vec<(usize, Compression, Scale)> {
    let count = (SAMPLE_CELLS / columns.len().max(1)).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1);
    let sample: Vec<u32> =
        rows.iter().copied().step_by(rows.len().div_ceil(count).max(1)).collect();
    let forms: Vec<Vec<Form>> = (columns.iter().map(|&index| &data.table.columns()[index]))
        .map(|column| forms(&Vec::from_iter(sample.iter().map(|&row| column.number(row as usize)))))
        .collect();
    if forms.iter().all(|forms| forms.len() == 1) {
        return Vec::new();
    }
    let models = empty_models(&data.target, targets, &sample, forms.len());
    let (any, plain): (Vec<_>, Vec<_>) =
        forms.iter().map(|forms| (&forms[..], &forms[forms.len() - 1..])).unzip();
    let (chosen, error) = backfit(&any, models.clone(), SWEEPS);
    if !error.is_clearly_below(backfit(&plain, models, PLAIN_SWEEPS).1.sum) {
        return Vec::new();
    }
    let places = chosen.into_iter().enumerate();
    places.filter_map(|(place, form)| Some((place, form.compression?, form.scale))).collect()
}

impl Form {
    fn new(raw: &[f64], compression: Option<Compression>) -> Self {
        let mut values: Vec<f64> =
            raw.iter().map(|&x| compression.map_or(x, |it| it.apply(x))).collect();
        let scale = Scale::standard(&values.iter().copied().collect());
        values.iter_mut().for_each(|x| *x = if x.is_nan() { 0.0 } else { scale.apply(*x) });
        Self { compression, scale, values }
    }
}

/// The compressions that a column may take, and last the column itself.
fn forms(raw: &[f64]) -> Vec<Form> {
    let plain = Form::new(raw, None);
    let mut distinct: Vec<f64> = raw.iter().copied().filter(|x| !x.is_nan()).collect();
    if plain.values.iter().map(|z| z * z * z * z).sum::<f64>() <= LONG_TAIL * distinct.len() as f64
    {
        return vec![plain];
    }
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    if distinct.len() < FEWEST_VALUES {
        return vec![plain];
    }
    let compressed = COMPRESSIONS.into_iter().map(|(parts, widening)| {
        let span = (distinct.len() / parts).max(2);
        let first = vector::argmax(distinct.windows(span + 1).map(|range| range[0] - range[span]));
        let half = (distinct[first + span] - distinct[first]) / 2.0;
        Form::new(raw, Some(Compression { centre: distinct[first] + half, width: half * widening }))
    });
    compressed.filter(|form| form.scale.checked().is_ok()).chain([plain]).collect()
}

/// The additive model of one target.
#[derive(Clone)]
struct Additive {
    /// For a class, 1 in its rows and −1 in the others; for a number, zeros.
    sides: Vec<f64>,
    residuals: Vec<f64>,
    /// What each column adds now.
    lines: Vec<Line>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    slope: f64,
    intercept: f64,
}

/// An empty model for each of the first targets, or for each of the commonest classes against the rest.
fn empty_models(
    target: &Target,
    targets: &Targets,
    sample: &[u32],
    columns: usize,
) -> Vec<Additive> {
    let actual =
        |index: usize| sample.iter().map(move |&row| target.actual.row(row as usize)[index]);
    let model =
        |sides, residuals| Additive { sides, residuals, lines: vec![Line::default(); columns] };
    let Some(classes) = targets.classes() else {
        let standardised = |target| Form::new(&Vec::from_iter(actual(target)), None).values;
        let count = targets.quantities().len().min(MOST_TARGETS);
        return (0..count)
            .map(|target| model(vec![0.0; sample.len()], standardised(target)))
            .collect();
    };
    let mut order = Vec::from_iter(0..classes.counts.len());
    order.sort_by_key(|&class| std::cmp::Reverse(classes.counts[class]));
    order.truncate(if order.len() == 2 { 1 } else { MOST_TARGETS });
    let against_rest = |class: usize| {
        let sides: Vec<f64> =
            actual(0).map(|found| if found == class as f64 { 1.0 } else { -1.0 }).collect();
        model(sides.clone(), sides)
    };
    order.into_iter().map(against_rest).collect()
}

impl Additive {
    /// Whether a row with this residual is an error. One that is beyond its class's side is not, or
    /// the far rows of a straight border would ask for compression.
    fn counts(&self, row: usize, residual: f64) -> bool {
        residual * self.sides[row] >= 0.0
    }

    fn counted_rows(&self) -> Vec<usize> {
        (0..self.sides.len()).filter(|&row| self.counts(row, self.residuals[row])).collect()
    }

    /// Adds a line in these values to the residuals, or takes it off.
    fn shift(&mut self, sign: f64, line: Line, values: &[f64]) {
        for (residual, value) in self.residuals.iter_mut().zip(values) {
            *residual += sign * (line.slope * value + line.intercept);
        }
    }

    /// The least-squares line through the residuals of these rows, and the squared error that it leaves.
    fn try_form(&self, values: &[f64], rows: &[usize]) -> (Line, f64) {
        let x = Summary::from_iter(rows.iter().map(|&row| values[row]));
        let residuals = &self.residuals;
        let Scale { centre, spread } = Scale::standard(&x);
        let count = rows.len().max(1) as f64;
        let (sum, product) = rows.iter().fold((0.0, 0.0), |(sum, product), &row| {
            (sum + residuals[row], product + residuals[row] * (values[row] - centre))
        });
        let slope = product / (count * spread * spread);
        let intercept = sum / count - slope * centre;
        let left =
            (0..values.len()).map(|row| (row, residuals[row] - slope * values[row] - intercept));
        let errors =
            left.filter(|&(row, left)| self.counts(row, left)).map(|(_, left)| left * left);
        (Line { slope, intercept }, errors.sum())
    }
}

struct SquaredError {
    sum: f64,
    rows: usize,
}

impl SquaredError {
    fn is_clearly_below(&self, other: f64) -> bool {
        other - self.sum > CLEAR_GAIN * self.sum / self.rows.max(1) as f64
    }
}

/// The form that each column ends with, and the squared error that is left.
fn backfit<'f>(
    columns: &[&'f [Form]],
    mut models: Vec<Additive>,
    sweeps: usize,
) -> (Vec<&'f Form>, SquaredError) {
    let mut left = SquaredError { sum: 0.0, rows: 0 };
    let mut chosen: Vec<&Form> = columns.iter().map(|forms| &forms[0]).collect();
    for (column, forms) in (0..sweeps).flat_map(|_| columns.iter().enumerate()) {
        let rows: Vec<Vec<usize>> = models.iter().map(Additive::counted_rows).collect();
        for model in &mut models {
            model.shift(1.0, model.lines[column], &chosen[column].values);
        }
        let trial = |form: &Form| -> (Vec<Line>, Vec<f64>) {
            models.iter().zip(&rows).map(|(model, rows)| model.try_form(&form.values, rows)).unzip()
        };
        let trials: Vec<_> = forms.iter().map(trial).collect();
        let error = |form: usize| SquaredError {
            sum: trials[form].1.iter().sum(),
            rows: rows.iter().map(Vec::len).sum(),
        };
        let best = vector::argmax((0..forms.len()).map(|form| -error(form).sum));
        let form = if error(best).is_clearly_below(error(0).sum) { best } else { 0 };
        (chosen[column], left) = (&forms[form], error(form));
        for (model, &line) in models.iter_mut().zip(&trials[form].0) {
            model.lines[column] = line;
            model.shift(-1.0, line, &forms[form].values);
        }
    }
    (chosen, left)
}
