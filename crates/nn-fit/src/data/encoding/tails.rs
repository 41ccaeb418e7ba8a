//! Choosing how each input treats its far values. Clipping or compressing a long tail keeps it from
//! squeezing most rows into a point, but bends a target that was linear in it. So the target decides:
//!
//! 1. A column with a long tail gets a few forms: compressed, clipped, and as it is.
//! 2. An additive model, a line in one form of each column, is fitted by backfitting: each column in
//!    turn takes the form that best explains what the others leave.
//! 3. Unless that is clearly better than such a model without compressions, nothing is compressed.

use nn_core::{Compression, Scale, Transform, math::vector, metrics::Summary};
use nn_io::Targets;

use super::robust::{self, CLIP};
use crate::data::target::Target;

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
/// Lines in long tails settle slowly, but with few forms a sweep is cheap.
const PLAIN_SWEEPS: usize = 40;
const MOST_TARGETS: usize = 4;

/// A way to encode a column, and the sampled rows in it.
pub(super) struct Form {
    pub transforms: Vec<Transform>,
    /// Standardised, with 0 for a gap.
    values: Vec<f64>,
}

/// One of each column's `forms`, which are of the rows in `sample`: the first, unless another is
/// clearly better. Those that compress come before those that do not.
pub(super) fn choose<'f>(
    forms: &'f [Vec<Form>],
    target: &Target,
    targets: &Targets,
    sample: &[u32],
) -> Vec<&'f Form> {
    if forms.iter().all(|forms| forms.len() == 1) {
        return forms.iter().map(|forms| &forms[0]).collect();
    }
    let models = empty_models(target, targets, sample, forms.len());
    let uncompressed =
        |forms: &'f [Form]| &forms[forms.iter().take_while(|it| it.is_compressed()).count()..];
    let (any, plain): (Vec<_>, Vec<_>) =
        forms.iter().map(|forms| (&forms[..], uncompressed(forms))).unzip();
    let (without, least) = backfit(&plain, models.clone(), PLAIN_SWEEPS);
    if !forms.iter().any(|forms| forms[0].is_compressed()) {
        return without;
    }
    let (with, error) = backfit(&any, models, SWEEPS);
    if error.is_clearly_below(least.sum) { with } else { without }
}

impl Form {
    pub fn new(raw: &[f64], transforms: Vec<Transform>) -> Self {
        let values = raw.iter().map(|&x| transforms.iter().fold(x, |x, it| it.apply(x)));
        Self { values: standardised(values.collect()), transforms }
    }

    fn is_compressed(&self) -> bool {
        matches!(self.transforms[0], Transform::Compress { .. })
    }
}

fn standardised(mut values: Vec<f64>) -> Vec<f64> {
    let scale = Scale::standard(&values.iter().copied().collect());
    values.iter_mut().for_each(|x| *x = if x.is_nan() { 0.0 } else { scale.apply(*x) });
    values
}

/// The compressions that a column may take; none unless it has a long tail.
pub(super) fn compressed_forms(raw: &[f64]) -> Vec<Form> {
    let mut distinct: Vec<f64> = raw.iter().copied().filter(|x| !x.is_nan()).collect();
    let fourth_powers: f64 = standardised(raw.to_vec()).iter().map(|z| z * z * z * z).sum();
    if fourth_powers <= LONG_TAIL * distinct.len() as f64 {
        return Vec::new();
    }
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    if distinct.len() < FEWEST_VALUES {
        return Vec::new();
    }
    let form = |(parts, widening): (usize, f64)| {
        let span = (distinct.len() / parts).max(2);
        let first = vector::argmax(distinct.windows(span + 1).map(|range| range[0] - range[span]));
        let half = (distinct[first + span] - distinct[first]) / 2.0;
        let compression = Compression { centre: distinct[first] + half, width: half * widening }
            .checked()
            .ok()?;
        let scale = robust::scale(&Vec::from_iter(raw.iter().map(|&x| compression.apply(x))))?;
        Some(Form::new(raw, vec![compression.into(), scale.into(), CLIP]))
    };
    COMPRESSIONS.into_iter().filter_map(form).collect()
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
        let count = targets.quantities().len().min(MOST_TARGETS);
        return (0..count)
            .map(|target| model(vec![0.0; sample.len()], standardised(actual(target).collect())))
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
