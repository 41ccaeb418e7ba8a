//! Kohonen's rules for a self-organizing map. A sample x pulls its winner c, and the units near c on
//! the lattice by the neighbourhood h, whose radius shrinks as the map settles:
//!
//! online: wᵢ ← wᵢ + α·h(c, i)·(x − wᵢ)  batch: wᵢ ← Σ h(c, i)·x / Σ h(c, i), over all samples

mod batch;
mod growth;
mod neighborhood;
mod online;

use nn_core::Som;
use nn_math::{Random, Real, Samples, Threads};

pub use batch::BatchSums;
pub use neighborhood::Neighborhood;
pub use online::OnlineMap;

use crate::{
    Error, Measure, Rule, Trainer,
    error::{check_finite, check_positive, check_size},
    training::{Outcome, Step},
};

/// The share of a run over which the radius shrinks; in the rest, the map settles at its last radius.
const SHRINKING: f64 = 0.75;

/// Kohonen learning for a [`Som`]. NaN in a sample is a missing value, which pulls nothing. Its
/// error is the quantization error. Besides the settings of every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `neighborhood` | Gaussian | The shape of h | |
/// | `radius` | a third of the longer side, to 0.85; for a bubble, half of it, to 1 | Falls by a constant factor over three quarters of the run | positive |
/// | `rate` | 0.3 to 0.005 | α of the online rule; falls by a constant factor | up to 1 |
/// | `epochs` | 30 for `batch`, 20 for `online` | | |
///
/// ```
/// use nn_learn::{Cells, Kohonen, Lattice, Samples, Som};
///
/// // A chain sorts itself along a line.
/// let line = Samples::from_fn(100, 1, |row, _| row as f32);
/// let mut chain = Som::from_samples(Lattice::new(5, 1, Cells::Rectangular)?, &line, 0)?;
/// Kohonen::batch().train(&mut chain, &line)?;
/// let weights = chain.codebook();
/// assert!(weights.values().is_sorted() || weights.values().iter().rev().is_sorted());
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Kohonen = Trainer<KohonenSettings>;

/// The settings of [`Kohonen`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KohonenSettings {
    online: bool,
    neighborhood: Neighborhood,
    radius: Option<(f64, f64)>,
    rate: (f64, f64),
}

impl Kohonen {
    /// The batch rule, which needs no rate, does not depend on the order of the rows, and uses threads.
    pub fn batch() -> Self {
        Self::of(
            KohonenSettings {
                online: false,
                neighborhood: Neighborhood::Gaussian,
                radius: None,
                rate: (0.3, 0.005),
            },
            30,
        )
    }

    /// The online rule. For a stream, or a schedule of your own, see [`OnlineMap`].
    pub fn online() -> Self {
        Self::batch().with(|rule| rule.online = true).epochs(20)
    }

    /// The shape of the neighbourhood.
    pub fn neighborhood(self, neighborhood: Neighborhood) -> Self {
        self.with(|rule| rule.neighborhood = neighborhood)
    }

    /// The neighbourhood's first and last radius, in units of the lattice. A smaller last radius
    /// fits the data more closely, and folds the map more.
    pub fn radius(self, first: f64, last: f64) -> Self {
        self.with(|rule| rule.radius = Some((first, last)))
    }

    /// The online rule's first and last rate.
    pub fn rate(self, first: f64, last: f64) -> Self {
        self.with(|rule| rule.rate = (first, last))
    }

    /// The first and last radius that it uses on this lattice.
    pub fn radii(&self, lattice: &nn_core::Lattice) -> (f64, f64) {
        self.rule.radii(lattice)
    }
}

impl KohonenSettings {
    fn radii(&self, lattice: &nn_core::Lattice) -> (f64, f64) {
        self.radius.unwrap_or_else(|| {
            let side = lattice.width().max(lattice.height()) as f64;
            // A bubble pulls nothing beyond its radius, where a Gaussian still does.
            let reach = if self.neighborhood == Neighborhood::Bubble { 1.5 } else { 1.0 };
            let last = (side / 5.0).min(1.0) * if reach > 1.0 { 1.0 } else { 0.85 };
            ((reach * side / 3.0).max(last), last)
        })
    }
}

/// From `first` to `last` by a constant factor, as `done` goes from 0 to 1.
fn between((first, last): (f64, f64), done: f64) -> f64 {
    first * libm::exp(libm::log(last / first) * done.min(1.0))
}

/// The online rule's memory, with the rate and radius that it last worked out and when.
#[derive(Debug, Default)]
pub struct Scratch<T: Real> {
    online: OnlineMap<T>,
    pull: Option<(u64, f64, f64)>,
}

impl<T: Real> Rule<T> for KohonenSettings {
    type Network = Som<T>;
    type Data<'a> = Samples<'a, T>;
    type State = ();
    type Scratch = Scratch<T>;

    fn items(samples: &Samples<'_, T>) -> usize {
        samples.rows()
    }

    fn batch_size(&self) -> usize {
        if self.online { 1 } else { usize::MAX }
    }

    #[inline]
    fn prefetch(samples: &Samples<'_, T>, rows: &[u32]) {
        samples.view().prefetch(rows);
    }

    fn check(&self, map: &Som<T>, samples: &Samples<'_, T>) -> Result<(), Error> {
        let (first, last) = self.radii(map.lattice());
        [first, last].into_iter().try_for_each(|radius| check_positive("the radius", radius))?;
        [self.rate.0, self.rate.1].into_iter().try_for_each(online::check_rate)?;
        check_size("inputs", map.inputs(), samples.columns())
    }

    fn begin(&self, _: &Som<T>, samples: &Samples<'_, T>, _: &mut Random) -> Result<(), Error> {
        check_finite("samples", samples, true)
    }

    fn step(
        &self,
        map: &mut Som<T>,
        samples: &Samples<'_, T>,
        (): &mut (),
        scratch: &mut Scratch<T>,
        step: Step<'_>,
    ) -> Outcome {
        let radius_at = |done: f64| between(self.radii(map.lattice()), done / SHRINKING);
        let result = if self.online {
            // The schedule moves in 4,096 stages, which spares most samples its exponentials.
            let stage = (step.elapsed / step.epochs as f64 * 4096.0) as u64;
            let current = scratch.pull.filter(|pull| pull.0 == stage);
            let done = stage as f64 / 4096.0;
            let (_, rate, radius) = *scratch.pull.insert(
                current.unwrap_or_else(|| (stage, between(self.rate, done), radius_at(done))),
            );
            scratch.online.neighborhood = self.neighborhood;
            step.items.iter().try_fold(Outcome::default(), |mut outcome, &row| {
                let winner = scratch.online.update(map, samples.row(row as usize), rate, radius)?;
                winner.into_iter().for_each(|winner| outcome.add(Outcome::new(winner.distance, 1)));
                Ok(outcome)
            })
        } else {
            let radius = radius_at(if step.epochs > 1 {
                step.elapsed / (step.epochs - 1) as f64
            } else {
                1.0
            });
            let mut sums = BatchSums::new(map);
            sums.add(map, samples, step.threads)
                .and_then(|()| sums.apply(map, self.neighborhood, radius, step.threads))
                .map(|()| sums.distances)
        };
        result.unwrap_or(Outcome::new(f64::NAN, 1))
    }

    fn score(
        &self,
        map: &Som<T>,
        samples: &Samples<'_, T>,
        _: &Measure,
        _: &mut Scratch<T>,
        threads: &Threads,
    ) -> f64 {
        map.errors(samples, threads).map_or(f64::NAN, |errors| errors.quantization)
    }
}
