//! The linear path: least squares on the last few rows, with as many as Akaike's criterion favours.

use nn_core::{
    Activation, Layer, Real, Recent, Samples,
    math::{Cholesky, Matrix, Order, Start, product, vector},
};
use nn_learn::Span;

use crate::Error;

/// The most inputs that a search gives the linear path.
const MOST_FEATURES: usize = 200;
/// Three years of months, and a little more.
const MOST_LAGS: usize = 40;

/// The sums of products of [1, xₜ, xₜ₋₁, …, targets], over the steps that have all of them.
struct Moments {
    sums: Matrix<f64>,
    steps: usize,
    width: usize,
    targets: usize,
}

impl Moments {
    fn of<T: Real>(
        inputs: &Samples<'_, T>,
        targets: &Samples<'_, T>,
        spans: &[Span],
        lags: usize,
    ) -> Self {
        let size = 1 + lags * inputs.columns() + targets.columns();
        let mut moments = Self {
            sums: Matrix::zeros(size, size, Order::RowMajor),
            steps: 0,
            width: inputs.columns(),
            targets: targets.columns(),
        };
        let (mut block, mut recent) = (Vec::new(), Recent::default());
        for span in spans {
            recent.reset();
            for row in span.rows.clone() {
                let recent = recent.push(inputs.row(row), lags);
                if row + 1 >= span.rows.start + lags
                    && !targets.row(row).iter().any(|target| target.is_gap())
                {
                    block.extend(
                        [1.0].into_iter().chain(
                            recent.iter().chain(targets.row(row)).map(|value| value.widen()),
                        ),
                    );
                }
                if block.len() >= 192 * size {
                    moments.add(&mut block);
                }
            }
        }
        moments.add(&mut block);
        moments
    }

    fn add(&mut self, block: &mut Vec<f64>) {
        let size = self.sums.shape().rows();
        let rows =
            nn_core::math::View::new(block, nn_core::math::Shape::dense(block.len() / size, size));
        product(self.sums.view_mut(), Start::Keep, rows.transpose(), rows);
        self.steps += block.len() / size;
        block.clear();
    }

    /// For one target and the first `lags` rows: the bias and the weights, and the sum of squared errors.
    fn solve(&self, lags: usize, target: usize) -> Result<(Vec<f64>, f64), Error> {
        let (size, sums) = (1 + lags * self.width, self.sums.view());
        let line = sums.line(sums.shape().rows() - self.targets + target);
        let mut weights = line[..size].to_vec();
        // A slight ridge, since categories and trends make inputs that depend on each other.
        let ridge = 1e-8 * (0..size).map(|index| sums.get(index, index)).sum::<f64>() / size as f64;
        Cholesky::default().solve(sums.rows(0..size).columns(0..size), ridge, &mut weights)?;
        let total = line[line.len() - self.targets + target];
        let errors = (total - vector::dot(&weights, line)).max(1e-9 * total).max(f64::MIN_POSITIVE);
        Ok((weights, errors))
    }
}

/// The number of lags with the best corrected AIC, among those that sequences of this length allow.
pub(super) fn choose_lags<T: Real>(
    inputs: &Samples<'_, T>,
    targets: &Samples<'_, T>,
    spans: &[Span],
    length: usize,
) -> Result<usize, Error> {
    let rows: usize = spans.iter().map(|span| span.rows.len()).sum();
    let most = MOST_LAGS.min(length / 3).min(MOST_FEATURES.min(rows / 4) / inputs.columns());
    let moments = Moments::of(inputs, targets, spans, most);
    let (steps, mut best) = (moments.steps as f64, (0, f64::INFINITY));
    for lags in (1..=most).take_while(|lags| lags * inputs.columns() + 4 < moments.steps) {
        let count = (lags * inputs.columns() + 2) as f64;
        let of_target = |target| {
            Ok(steps * libm::log(moments.solve(lags, target)?.1)
                + 2.0 * count * steps / (steps - count - 1.0))
        };
        let criterion = (0..targets.columns()).map(of_target).sum::<Result<f64, Error>>()?;
        best = if criterion < best.1 { (lags, criterion) } else { best };
    }
    Ok(best.0)
}

pub(super) fn fit<T: Real>(
    inputs: &Samples<'_, T>,
    targets: &Samples<'_, T>,
    spans: &[Span],
    lags: usize,
) -> Result<Layer<T>, Error> {
    crate::error::check_count(
        "inputs of the linear path",
        4000,
        Some(lags.saturating_mul(inputs.columns())),
    )?;
    let moments = Moments::of(inputs, targets, spans, lags);
    Error::at_least(
        lags * inputs.columns() + 1,
        moments.steps,
        "steps with a full history",
        "a linear path with so many lags",
    )?;
    let solutions = (0..targets.columns())
        .map(|target| Ok(moments.solve(lags, target)?.0.into_iter().map(T::of).collect()));
    let solutions: Vec<Vec<T>> = solutions.collect::<Result<_, Error>>()?;
    let biases: Vec<T> = solutions.iter().map(|solution| solution[0]).collect();
    Ok(Layer::new(
        Samples::from_rows(solutions.iter().map(|solution| &solution[1..]))?,
        Some(&biases),
        Activation::LINEAR,
    )?)
}

/// Takes the linear path's predictions off the targets, which leaves what the network is to learn.
pub(super) fn subtract<T: Real>(
    linear: &Layer<T>,
    inputs: &Samples<'_, T>,
    targets: &mut Samples<'_, T>,
    sequences: &[std::ops::Range<usize>],
) -> Result<(), Error> {
    let (mut recent, mut workspace, width) =
        (Recent::default(), nn_core::Workspace::new(), targets.columns());
    for rows in sequences {
        recent.reset();
        for row in rows.clone() {
            let outputs = linear.network().predict_with(
                recent.push(inputs.row(row), linear.inputs() / inputs.columns()),
                &mut workspace,
            )?;
            targets.values_mut()[row * width..]
                .iter_mut()
                .zip(outputs)
                .for_each(|(target, &output)| *target -= output);
        }
    }
    Ok(())
}
