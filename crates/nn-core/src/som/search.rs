//! The winners of many samples, through a product: ½‖x − w‖² = ½‖x‖² + (½‖w‖² − x·w).
//!
//! The bracket ranks the units, but cancels badly. So both sides are centred first, and every unit
//! within rounding of the best is measured again from the definition.

use alloc::vec::Vec;

use nn_math::{
    Buffer, Matrix, Order, Real, Samples, Start, Threads, View, kernel, product,
    simd::{Lanes, always_inline},
    vector,
};

use crate::{Distance, Distances, Error, Som, Winner};

/// The most samples whose scores are held at once.
const BLOCK: usize = 96;
/// The samples whose winners are held at once.
const ROUND: usize = 1 << 15;

/// A sample's winner, and its runner-up if that was asked for.
pub(super) type Found = Option<(Winner, Option<usize>)>;

struct Search<'a, T: Real> {
    map: &'a Som<T>,
    runner_up: bool,
    /// A unit to a row; of length 1 for the cosine distance, which is then half the squared Euclidean.
    codebook: Matrix<T>,
    centre: Buffer<T>,
    /// −w, centred, as inputs × units.
    negated: Matrix<T>,
    /// ½‖w‖², centred.
    offsets: Buffer<T>,
    /// A unit of length 0 has no direction, so only the definition can place it.
    by_definition: bool,
    /// Few enough samples for a small map's scores to stay in the cache, or enough to repay reading a large one.
    block: usize,
}

#[derive(Default)]
struct Scratch<T: Real> {
    samples: Matrix<T>,
    centred: Matrix<T>,
    scores: Matrix<T>,
    distances: Distances<T>,
}

impl<T: Real> Som<T> {
    /// The winner of each sample; none for a sample with no values.
    pub fn winners(
        &self,
        samples: &Samples<'_, T>,
        threads: &Threads,
    ) -> Result<Vec<Option<Winner>>, Error> {
        let mut winners = Vec::with_capacity(samples.rows());
        self.for_each_winner(samples, threads, |_, winner| winners.push(winner))?;
        Ok(winners)
    }

    /// Calls `visit` with each sample and its winner, in order, in constant memory.
    pub fn for_each_winner(
        &self,
        samples: &Samples<'_, T>,
        threads: &Threads,
        mut visit: impl FnMut(&[T], Option<Winner>),
    ) -> Result<(), Error> {
        self.search(samples, false, threads, |sample, found| {
            visit(sample, found.map(|(winner, _)| winner))
        })
    }

    pub(super) fn search(
        &self,
        samples: &Samples<'_, T>,
        runner_up: bool,
        threads: &Threads,
        mut visit: impl FnMut(&[T], Found),
    ) -> Result<(), Error> {
        Error::check_size("inputs", self.inputs(), samples.columns())?;
        let (search, cost) = (Search::new(self, runner_up), self.parameters.padded().len());
        let job = BLOCK * (8 * Threads::WORTH_A_THREAD).div_ceil(BLOCK * cost).max(2);
        let threads =
            threads.only_if(samples.rows().saturating_mul(cost) > 16 * Threads::WORTH_A_THREAD);
        let mut results: Vec<(Result<(), Error>, Vec<Found>)> = Vec::new();
        for first in (0..samples.rows()).step_by(ROUND) {
            let round = samples.slice(first..samples.rows().min(first + ROUND));
            results.resize(round.rows().div_ceil(job), (Ok(()), Vec::new()));
            threads.each(&mut results, |index, (result, found)| {
                found.clear();
                *result = search
                    .find(&round.slice(index * job..round.rows().min((index + 1) * job)), found);
            });
            results.iter().try_for_each(|(result, _)| result.clone())?;
            let found = results.iter().flat_map(|(_, found)| found);
            round.iter().zip(found).for_each(|(sample, &found)| visit(sample, found));
        }
        Ok(())
    }
}

/// Returns false for a row without direction, which becomes NaN.
fn normalize<T: Real>(row: &mut [T]) -> bool {
    let length = vector::dot(row, row).sqrt();
    let has_direction = length > T::ZERO && length.is_finite();
    vector::scale(row, if has_direction { length.recip() } else { T::NAN });
    has_direction
}

impl<'a, T: Real> Search<'a, T> {
    fn new(map: &'a Som<T>, runner_up: bool) -> Self {
        let (units, inputs) = (map.lattice.units(), map.inputs());
        let mut codebook = Matrix::copy_of(map.components().transpose());
        let (mut centre, mut by_definition) = (Buffer::zeros(codebook.shape().stride()), false);
        for unit in 0..units {
            by_definition |=
                map.distance == Distance::Cosine && !normalize(codebook.view_mut().line(unit));
            vector::blend(
                &mut centre[..inputs],
                T::ONE,
                codebook.view().line(unit),
                T::of(1.0 / units as f64),
            );
        }
        let mut negated = Matrix::zeros(inputs, units, Order::RowMajor);
        negated
            .view_mut()
            .fill_with(|input, unit| centre[input] - codebook.view().get(unit, input));
        let mut offsets = Buffer::zeros(negated.shape().stride());
        for (unit, offset) in offsets[..units].iter_mut().enumerate() {
            *offset = T::of(0.5) * vector::squared_distance(codebook.view().line(unit), &centre);
        }
        Self {
            map,
            runner_up: runner_up && units > 1,
            codebook,
            centre,
            negated,
            offsets,
            by_definition,
            block: if inputs >= 64 { BLOCK } else { BLOCK / 8 },
        }
    }

    fn find(&self, samples: &Samples<'_, T>, found: &mut Vec<Found>) -> Result<(), Error> {
        let in_order: [u32; BLOCK] = core::array::from_fn(|row| row as u32);
        let mut scratch = Scratch::default();
        let mut nearest = [None; BLOCK];
        for first in (0..samples.rows()).step_by(self.block) {
            let rows = self.block.min(samples.rows() - first);
            scratch.samples.gather(
                samples.view().rows(first..samples.rows()),
                &in_order[..rows],
                Order::RowMajor,
            );
            if self.map.distance == Distance::Cosine {
                (0..rows).for_each(|row| _ = normalize(scratch.samples.view_mut().line(row)));
            }
            scratch.centred.reshape(rows, samples.columns(), Order::RowMajor);
            subtract_row(scratch.centred.values_mut(), &scratch.samples.view(), &self.centre);
            let scores = scratch.scores.reshape(rows, self.map.lattice.units(), Order::RowMajor);
            product(scores, Start::Row(&self.offsets), scratch.centred.view(), self.negated.view());
            pick_nearest(&mut nearest[..rows], self, &mut scratch);

            for (row, nearest) in nearest[..rows].iter().enumerate() {
                found.push(match nearest.filter(|_| !self.by_definition) {
                    Some((unit, squared, second)) => {
                        let squared = squared.widen();
                        let distance = if self.map.distance == Distance::Cosine {
                            squared / 2.0
                        } else {
                            libm::sqrt(squared)
                        };
                        Some((Winner { unit, distance }, second))
                    }
                    None => self
                        .map
                        .winner_with(samples.row(first + row), &mut scratch.distances)?
                        .map(|winner| {
                            (
                                winner,
                                scratch
                                    .distances
                                    .take_nearest(self.map.distance)
                                    .map(|second| second.unit),
                            )
                        }),
                });
            }
        }
        Ok(())
    }
}

kernel! {
    fn subtract_row<T, V>(isa, dest: &mut [T], rows: &View<'_, T>, row: &[T]) {
        let (stride, len) = (rows.shape().stride(), rows.shape().line_len());
        for (dest, from) in dest.chunks_exact_mut(stride).zip(rows.values().chunks_exact(stride)) {
            for at in (0..len).step_by(V::LEN) {
                (V::load(isa, &from[at..]) - V::load(isa, &row[at..])).store(&mut dest[at..]);
            }
        }
    }

    /// Each sample's winner, its squared distance and its runner-up; none for a sample with gaps.
    fn pick_nearest<T, V>(isa, nearest: &mut [Option<(usize, T, Option<usize>)>], search: &Search<'_, T>, scratch: &mut Scratch<T>) {
        let (units, stride) = (scratch.scores.shape().columns(), scratch.scores.shape().stride());
        let (inputs, sample_stride) = (scratch.samples.shape().columns(), scratch.samples.shape().stride());
        let rounding = T::EPSILON * T::of(8.0 + 4.0 * libm::sqrt(inputs as f64));
        let rows = scratch.scores.values_mut().chunks_exact_mut(stride).zip(scratch.samples.values().chunks_exact(sample_stride));
        for (nearest, (scores, sample)) in nearest.iter_mut().zip(rows) {
            let (scores, sample) = (&mut scores[..units.next_multiple_of(V::LEN)], &sample[..inputs.next_multiple_of(V::LEN)]);
            let last = scores.len() - V::LEN;
            V::select(V::first(isa, units - last), V::load(isa, &scores[last..]), V::splat(isa, T::INFINITY)).store(&mut scores[last..]);
            let size = squared_distance::<V>(isa, sample, &search.centre);
            *nearest = None;
            if let Some((unit, squared)) = closest::<V>(isa, scores, sample, &search.codebook, size, rounding) {
                scores[unit] = T::INFINITY;
                let second = if search.runner_up { closest::<V>(isa, scores, sample, &search.codebook, size, rounding) } else { None };
                *nearest = Some((unit, squared, second.map(|(unit, _)| unit)));
            }
        }
    }
}

/// Of the units whose score is within rounding of the least, the nearest by the definition.
#[inline(always)]
fn closest<V: Lanes>(
    isa: V::Isa,
    scores: &[V::Real],
    sample: &[V::Real],
    codebook: &Matrix<V::Real>,
    size: V::Real,
    rounding: V::Real,
) -> Option<(usize, V::Real)> {
    // Each lane's least score, its unit, and its second least.
    let (mut lows, mut seconds) = (V::splat(isa, Real::INFINITY), V::splat(isa, Real::INFINITY));
    let (mut units, mut here) = (V::zero(isa), V::indices(isa));
    for scores in scores.chunks_exact(V::LEN) {
        let scores = V::load(isa, scores);
        units = V::select(scores.less(lows), here, units);
        seconds = seconds.at_most(scores.at_least(lows));
        lows = lows.at_most(scores);
        here = here + V::of(isa, V::LEN as f64);
    }
    let least = V::splat(isa, lows.smallest());
    let limit = least
        + V::splat(isa, rounding) * (V::splat(isa, size) + least.abs())
        + V::splat(isa, Real::MIN_POSITIVE);
    let measure = always_inline(
        #[inline(always)]
        |unit: usize| {
            squared_distance::<V>(
                isa,
                sample,
                &codebook.values()[unit * codebook.shape().stride()..],
            )
        },
    );
    if V::bits(lows.less(limit)).is_power_of_two() && V::bits(seconds.less(limit)) == 0 {
        let unit = units.keep(lows.less(limit)).largest().widen() as u32 as usize;
        return Some((unit, measure(unit))).filter(|found| found.1 < Real::INFINITY);
    }

    let mut best = (0, V::Real::INFINITY);
    for (index, scores) in scores.chunks_exact(V::LEN).enumerate() {
        let mut candidates = V::bits(V::load(isa, scores).less(limit));
        while candidates != 0 {
            let unit = index * V::LEN + candidates.trailing_zeros() as usize;
            let squared = measure(unit);
            if squared < best.1 {
                best = (unit, squared);
            }
            candidates &= candidates - 1;
        }
    }
    (best.1 < Real::INFINITY).then_some(best)
}

/// For slices of whole vectors.
#[inline(always)]
fn squared_distance<V: Lanes>(isa: V::Isa, a: &[V::Real], b: &[V::Real]) -> V::Real {
    let mut sum = V::zero(isa);
    for (a, b) in a.chunks_exact(V::LEN).zip(b.chunks_exact(V::LEN)) {
        let difference = V::load(isa, a) - V::load(isa, b);
        sum = difference.mul_add(difference, sum);
    }
    sum.sum()
}
