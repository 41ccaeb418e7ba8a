//! The linear path: least squares on the last few rows and those of a season ago, with as many
//! as Akaike's criterion favours.

use nn_core::{
    Activation, Layer, Real, Recent, Samples,
    math::{Cholesky, Matrix, Order, Shape, Start, View, product, vector},
};
use nn_learn::Span;

use crate::error::{Error, check_count};

/// The most inputs that a search gives the linear path.
const MOST_FEATURES: usize = 200;
/// Three years of months, and a little more.
const MOST_LAGS: usize = 40;

/// The rows that the linear path weighs, counted back from the newest, which is 0.
#[derive(Clone, Copy)]
pub(super) struct Lags {
    /// The first so many.
    recent: usize,
    /// The row that is a season before the target. As many rows before it count as recent ones do.
    seasonal: Option<usize>,
}

impl Lags {
    pub fn recent(recent: usize) -> Self {
        Self { recent, seasonal: None }
    }

    /// How many rows it looks back over, weighed or not.
    pub fn reach(self) -> usize {
        self.seasonal.map_or(0, |lag| lag + 1) + self.recent
    }

    /// The places of the bias and of the weighed inputs in [1, xₜ, xₜ₋₁, …].
    fn places(self, width: usize) -> Vec<usize> {
        let lags = (0..self.reach())
            .filter(|&lag| lag < self.recent || self.seasonal.is_some_and(|first| lag >= first));
        [0].into_iter().chain(lags.flat_map(|lag| 1 + lag * width..1 + (lag + 1) * width)).collect()
    }
}

/// The steps to learn from.
pub(super) struct Past<'a, T: Real> {
    pub inputs: &'a Samples<'a, T>,
    pub targets: &'a Samples<'a, T>,
    pub spans: &'a [Span],
}

/// The sums of products of [1, xₜ, xₜ₋₁, …, targets], over the steps that have all of them.
struct Moments {
    sums: Matrix<f64>,
    steps: usize,
    width: usize,
    targets: usize,
}

impl Moments {
    fn of<T: Real>(&Past { inputs, targets, spans }: &Past<'_, T>, lags: usize) -> Self {
        let size = 1 + lags * inputs.columns() + targets.columns();
        let mut moments = Self {
            sums: Matrix::zeros(size, size, Order::RowMajor),
            steps: 0,
            width: inputs.columns(),
            targets: targets.columns(),
        };
        let mut block = Vec::new();
        let mut recent = Recent::default();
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
        let rows = View::new(block, Shape::dense(block.len() / size, size));
        product(self.sums.view_mut(), Start::Keep, rows.transpose(), rows);
        self.steps += block.len() / size;
        block.clear();
    }

    /// For one target: the bias and the weights over the whole reach, and the sum of squared errors.
    fn solve(&self, lags: Lags, target: usize) -> Result<(Vec<f64>, f64), Error> {
        let places = lags.places(self.width);
        let sums = self.sums.view();
        let size = places.len();
        let line = sums.line(sums.shape().rows() - self.targets + target);
        let pairs = places.iter().flat_map(|&row| places.iter().map(move |&column| (row, column)));
        let products: Vec<f64> = pairs.map(|(row, column)| sums.get(row, column)).collect();
        let mut solution: Vec<f64> = places.iter().map(|&place| line[place]).collect();
        // A slight ridge, since categories and trends make inputs that depend on each other.
        let ridge = 1e-8 * places.iter().map(|&at| sums.get(at, at)).sum::<f64>() / size as f64;
        Cholesky::default().solve(
            View::new(&products, Shape::dense(size, size)),
            ridge,
            &mut solution,
        )?;
        let mut weights = vec![0.0; 1 + lags.reach() * self.width];
        places.iter().zip(solution).for_each(|(&place, weight)| weights[place] = weight);
        let total = line[line.len() - self.targets + target];
        let errors = (total - vector::dot(&weights, line)).max(1e-9 * total).max(f64::MIN_POSITIVE);
        Ok((weights, errors))
    }

    /// The candidate with the best corrected AIC, among those that there are enough steps for.
    fn best(&self, candidates: impl IntoIterator<Item = Lags>) -> Result<Option<Lags>, Error> {
        let steps = self.steps as f64;
        let mut best = (None, f64::INFINITY);
        for lags in candidates {
            let count = (lags.places(self.width).len() + 1) as f64;
            if count + 2.0 < steps {
                let of_target = |target| {
                    Ok(steps * libm::log(self.solve(lags, target)?.1)
                        + 2.0 * count * steps / (steps - count - 1.0))
                };
                let criterion = (0..self.targets).map(of_target).sum::<Result<f64, Error>>()?;
                best = if criterion < best.1 { (Some(lags), criterion) } else { best };
            }
        }
        Ok(best.0)
    }
}

impl<T: Real> Past<'_, T> {
    /// The best lags for sequences of this `length`, whose calendar may repeat in any of `seasons` rows.
    pub fn choose_lags(
        &self,
        length: usize,
        seasons: &[usize],
        horizon: usize,
    ) -> Result<Lags, Error> {
        let rows = self.spans.iter().map(|span| span.rows.len()).sum::<usize>();
        let width = self.inputs.columns();
        let most = MOST_LAGS.min(length / 3).min(MOST_FEATURES.min(rows / 4) / width);
        let plain =
            Moments::of(self, most).best((1..=most).map(Lags::recent))?.unwrap_or(Lags::recent(0));

        // A few years cannot pay for a weight on every month of the last, but can for two or three.
        let of_season = |&season: &usize| {
            let seasonal = Some(horizon.next_multiple_of(season) - horizon);
            (0..=2).map(move |recent| Lags { recent, seasonal })
        };
        let fits = |lags: &Lags| {
            lags.reach() * 5 <= length * 3 && lags.reach() * width <= 2 * MOST_FEATURES
        };
        let seasonal: Vec<Lags> =
            seasons.iter().filter(|_| horizon > 0).flat_map(of_season).filter(fits).collect();
        let Some(reach) = seasonal.iter().map(|lags| lags.reach()).max() else { return Ok(plain) };
        let moments = Moments::of(self, reach.max(plain.reach()));
        Ok(moments.best([plain].into_iter().chain(seasonal))?.unwrap_or(plain))
    }

    pub fn fit(&self, lags: Lags) -> Result<Layer<T>, Error> {
        let width = self.inputs.columns();
        check_count("inputs of the linear path", 4000, Some(lags.reach().saturating_mul(width)))?;
        let moments = Moments::of(self, lags.reach());
        Error::at_least(
            lags.places(width).len(),
            moments.steps,
            "steps with a full history",
            "a linear path with so many lags",
        )?;
        let solutions = (0..self.targets.columns())
            .map(|target| Ok(moments.solve(lags, target)?.0.into_iter().map(T::of).collect()));
        let solutions: Vec<Vec<T>> = solutions.collect::<Result<_, Error>>()?;
        let biases: Vec<T> = solutions.iter().map(|solution| solution[0]).collect();
        Ok(Layer::new(
            Samples::from_rows(solutions.iter().map(|solution| &solution[1..]))?,
            Some(&biases),
            Activation::LINEAR,
        )?)
    }
}

/// Takes the linear path's predictions off the targets, which leaves what the network is to learn.
pub(super) fn subtract<T: Real>(
    linear: &Layer<T>,
    inputs: &Samples<'_, T>,
    targets: &mut Samples<'_, T>,
    sequences: &[std::ops::Range<usize>],
) -> Result<(), Error> {
    let mut recent = Recent::default();
    let mut workspace = nn_core::Workspace::new();
    let width = targets.columns();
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
