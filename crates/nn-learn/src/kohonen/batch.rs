//! The batch rule in two halves: sum the samples by winner, then smooth the sums over the lattice.
//!
//! wᵢ ← Σ h(c, i)·Sᶜ / Σ h(c, i)·nᶜ, where unit c won nᶜ samples whose sum is Sᶜ

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nn_core::{Som, Winner};
use nn_math::{Matrix, Order, Real, Samples, Start, Threads, ViewMut, kernel, product, vector};

use super::{Neighborhood, neighborhood::Positions};
use crate::{
    Error,
    error::{check_positive, check_size},
    training::Outcome,
};

/// The units whose neighbourhoods are held at once.
const BLOCK: usize = 24;
/// The samples whose winners are held at once.
const ROUND: usize = 1 << 16;

/// The sums of one epoch of the batch rule. Chunks of data can be added one by one, or summed
/// apart and merged, so the data need not fit in memory.
///
/// ```
/// use nn_learn::{BatchSums, Cells, Lattice, Neighborhood, Samples, Som, Threads};
///
/// let mut chain = Som::new(Lattice::new(2, 1, Cells::Rectangular)?, [[0.0], [10.0]])?;
/// let mut sums = BatchSums::new(&chain);
/// for chunk in [[[1.0], [8.0]], [[3.0], [6.0]]] {
///     sums.add(&chain, &Samples::from(chunk), Threads::one())?;
/// }
/// sums.apply(&mut chain, Neighborhood::Bubble, 0.5, Threads::one())?;
/// assert_eq!(chain.codebook().values(), [2.0, 7.0]);
/// # Ok::<(), nn_learn::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BatchSums {
    /// For each unit: the sum of each input, its number of samples, and each input's number of gaps.
    sums: Matrix<f64>,
    has_gaps: bool,
    pub(super) distances: Outcome,
}

impl BatchSums {
    /// Empty sums for this map.
    pub fn new<T: Real>(map: &Som<T>) -> Self {
        let sums = Matrix::zeros(map.lattice().units(), 2 * map.inputs() + 1, Order::RowMajor);
        Self { sums, has_gaps: false, distances: Outcome::default() }
    }

    fn check(&self, units: usize, inputs: usize) -> Result<(), Error> {
        check_size("map units", self.sums.shape().rows(), units)?;
        check_size("inputs", self.sums.shape().columns() / 2, inputs)
    }

    /// Adds each sample to the sums of its winner.
    pub fn add<T: Real>(
        &mut self,
        map: &Som<T>,
        samples: &Samples<'_, T>,
        threads: &Threads,
    ) -> Result<(), Error> {
        self.check(map.lattice().units(), map.inputs())?;
        let (units, has_gaps) = (map.lattice().units(), AtomicBool::new(self.has_gaps));
        for first in (0..samples.rows()).step_by(ROUND) {
            let samples = samples.slice(first..samples.rows().min(first + ROUND));
            let winners = map.winners(&samples, threads)?;
            for winner in winners.iter().flatten() {
                self.distances.add(Outcome::new(winner.distance, 1));
            }
            // An addition from memory costs as much as many multiplications in a product.
            let cost = 16 * samples.values().len() / units;
            threads.share(self.sums.view_mut(), units, cost, |units, mut sums| {
                if add_samples(&mut sums, units.start, &samples, &winners) {
                    has_gaps.store(true, Relaxed);
                }
            });
        }
        self.has_gaps = has_gaps.into_inner();
        Ok(())
    }

    /// Adds sums that were made apart, for the same map.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        self.check(other.sums.shape().rows(), other.sums.shape().columns() / 2)?;
        vector::blend(self.sums.values_mut(), 1.0, other.sums.values(), 1.0);
        self.has_gaps |= other.has_gaps;
        self.distances.add(other.distances);
        Ok(())
    }

    /// The mean distance of the samples so far from their winners.
    pub fn quantization_error(&self) -> f64 {
        self.distances.mean()
    }

    /// Moves each unit to the mean of the samples in its neighbourhood. A weight that no sample
    /// reaches stays as it is.
    pub fn apply<T: Real>(
        &self,
        map: &mut Som<T>,
        neighborhood: Neighborhood,
        radius: f64,
        threads: &Threads,
    ) -> Result<(), Error> {
        let (lattice, inputs) = (*map.lattice(), map.inputs());
        self.check(lattice.units(), inputs)?;
        check_positive("the radius", radius)?;
        let winners: Vec<u32> = (0..lattice.units() as u32)
            .filter(|&unit| self.sums.view().get(unit as usize, inputs) > 0.0)
            .collect();
        let mut sums = Matrix::default();
        sums.gather(
            self.sums.view().columns(0..if self.has_gaps { 2 * inputs + 1 } else { inputs + 1 }),
            &winners,
            Order::RowMajor,
        );
        // Gaps become counts of values before smoothing, where the difference would cancel.
        for row in (0..winners.len()).filter(|_| self.has_gaps) {
            let mut sums = sums.view_mut();
            let samples = sums.line(row)[inputs];
            sums.line(row)[inputs + 1..].iter_mut().for_each(|gaps| *gaps = samples - *gaps);
        }

        let positions = Positions::<f64>::of(lattice, winners.iter().map(|&unit| unit as usize));
        let mut smooth = Matrix::zeros(lattice.units(), sums.shape().columns(), Order::RowMajor);
        let cost = sums.shape().size() + 16 * winners.len();
        threads.share(smooth.view_mut(), lattice.units(), cost, |units, mut smooth| {
            let mut strengths = Matrix::default();
            for block in nn_math::blocks(units.clone(), BLOCK) {
                let (first, count) = (block.start, block.len());
                let mut block = strengths.reshape(count, winners.len(), Order::RowMajor);
                let stride = block.shape().stride();
                for (line, unit) in block.values().chunks_exact_mut(stride).zip(first..) {
                    positions.strengths(line, unit, neighborhood, radius, 1.0);
                }
                let lines = first - units.start..first - units.start + count;
                product(smooth.reborrow().lines(lines), Start::Zero, block.view(), sums.view());
            }
        });

        let mut components = map.components_mut();
        for unit in 0..lattice.units() {
            let (sums, counts) = smooth.view().line(unit).split_at(inputs);
            for (input, sum) in sums.iter().enumerate() {
                let count = counts[if self.has_gaps { 1 + input } else { 0 }];
                if count > 0.0 {
                    *components.at(input, unit) = T::of(sum / count);
                }
            }
        }
        Ok(())
    }
}

kernel! {
    /// Adds the samples that the units of `sums`, from `first` on, have won. Returns whether any had a gap.
    fn add_samples<T, V>(isa, sums: &mut ViewMut<'_, f64>, first: usize, samples: &Samples<'_, T>, winners: &[Option<Winner>]) -> bool {
        let (inputs, units, mut has_gaps) = (samples.columns(), sums.shape().lines(), false);
        for (start, winners) in (0..).step_by(64).zip(winners.chunks(64)) {
            // Whose sample it is cannot be predicted, so they are listed without a branch.
            let (mut own, mut count) = ([(0, 0); 64], 0);
            for (row, winner) in (start..).zip(winners) {
                own[count] = (row, winner.map_or(units, |winner| winner.unit.wrapping_sub(first)));
                count += usize::from(own[count].1 < units);
            }
            for &(row, unit) in &own[..count] {
                let (sample, (sums, counts)) = (samples.row(row), sums.line(unit).split_at_mut(inputs));
                counts[0] += 1.0;
                let (mut total, rest) = (V::zero(isa), &samples.values()[row * inputs..]);
                for at in (0..inputs).step_by(V::LEN) {
                    total = total + V::load_some(isa, &rest[at..]).keep(V::first(isa, inputs - at));
                }
                if !total.sum().is_gap() {
                    sums.iter_mut().zip(sample).for_each(|(sum, value)| *sum += value.widen());
                    continue;
                }
                has_gaps = true;
                for ((sum, gaps), value) in sums.iter_mut().zip(&mut counts[1..]).zip(sample) {
                    *sum += if value.is_gap() { 0.0 } else { value.widen() };
                    *gaps += f64::from(value.is_gap());
                }
            }
        }
        has_gaps
    }
}
