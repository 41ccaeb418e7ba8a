//! The winners of many samples, through a product: ½‖x − w‖² = ½‖x‖² + (½‖w‖² − x·w).
//!
//! The bracket is a unit's *score*. It ranks the units, but cancels badly. So both sides are centred
//! first, and `closest` measures every unit within rounding of the best again, from the definition.
//!
//! Two short cuts leave the result as it is. For few inputs, `screen` settles the clear cases without
//! storing a score. For many, `bounds` replaces the scores with lower bounds that cost far less.

mod bounds;
mod closest;
mod screen;

use alloc::vec::Vec;

use nn_math::{
    Buffer, Matrix, Order, Real, Samples, Start, Threads, View, kernel, product, simd::MAX_LANES,
    vector,
};

use crate::{Distance, Distances, Error, Som, Winner};
use bounds::Bounds;
use closest::Nearest;

/// The samples that are searched together.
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
    /// −w, centred, as inputs × units. Units of zeros fill the last vector.
    negated: Matrix<T>,
    /// ½‖w‖², centred; infinite for the filling.
    offsets: Buffer<T>,
    bounds: Option<Bounds<T>>,
    /// A unit of length 0 has no direction, so only the definition can place it.
    by_definition: bool,
    /// How far a score may be off, as a share of the squares that went into it.
    rounding: T,
}

#[derive(Default)]
struct Scratch<T: Real> {
    samples: Matrix<T>,
    centred: Matrix<T>,
    sketches: Matrix<T>,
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
        let (mut search, cost) = (Search::new(self, runner_up), self.parameters.padded().len());
        search.try_bounds(samples);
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
        let mut negated = Matrix::zeros(inputs, units.next_multiple_of(MAX_LANES), Order::RowMajor);
        for (input, &centre) in centre[..inputs].iter().enumerate() {
            for (unit, weight) in negated.view_mut().line(input)[..units].iter_mut().enumerate() {
                *weight = centre - codebook.view().line(unit)[input];
            }
        }
        let mut offsets = Buffer::zeros(negated.shape().stride());
        offsets.fill(T::INFINITY);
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
            bounds: None,
            by_definition,
            rounding: T::EPSILON * T::of(8.0 + 4.0 * libm::sqrt(inputs as f64)),
        }
    }

    /// Takes up bounds if, on a few of the samples, they leave few enough units to measure.
    fn try_bounds(&mut self, samples: &Samples<'_, T>) {
        const TRIALS: usize = 24;
        let (rows, units) = (samples.rows().min(ROUND), self.map.lattice.units());
        self.bounds = Bounds::of(self.negated.view().transpose(), rows, self.rounding);
        let Some(affordable) = self.bounds.as_ref().map(Bounds::affordable) else { return };
        let (trials, scratch) = (
            core::array::from_fn::<_, TRIALS, _>(|trial| (trial * rows / TRIALS) as u32),
            &mut Scratch::default(),
        );
        self.load(scratch, samples.view(), &trials);
        if self.rank(&mut [None; TRIALS], scratch) > TRIALS * affordable.min(units) {
            self.bounds = None;
        }
    }

    fn find(&self, samples: &Samples<'_, T>, found: &mut Vec<Found>) -> Result<(), Error> {
        let scratch = &mut Scratch::default();
        for first in (0..samples.rows()).step_by(BLOCK) {
            let block = samples.view().rows(first..samples.rows().min(first + BLOCK));
            let nearest = &mut [None; BLOCK][..block.shape().rows()];
            if !self.by_definition {
                self.find_nearest(nearest, block, scratch);
            }
            for (row, nearest) in nearest.iter().enumerate() {
                found.push(match *nearest {
                    Some(nearest) => Some(nearest.found(self.map.distance)),
                    None => self.define(block.line(row), &mut scratch.distances)?,
                });
            }
        }
        Ok(())
    }

    /// Leaves out the samples with gaps.
    fn find_nearest(
        &self,
        nearest: &mut [Option<Nearest<T>>],
        block: View<'_, T>,
        scratch: &mut Scratch<T>,
    ) {
        let inputs = block.shape().columns();
        let (mut open, mut count): ([u32; BLOCK], _) =
            (core::array::from_fn(|row| row as u32), nearest.len());
        if inputs <= screen::MOST_INPUTS && !self.runner_up {
            self.load(scratch, block, &open[..count]);
            screen::settle(nearest, self, scratch);
            count = 0;
            for (row, _) in (0..).zip(&*nearest).filter(|(_, nearest)| nearest.is_none()) {
                open[count] = row;
                count += usize::from(vector::all_finite(block.line(row as usize)));
            }
        }
        // Few enough samples for a small map's scores to stay in the cache, or enough to repay reading a large one.
        let ranked = &mut [None; BLOCK];
        for rows in open[..count].chunks(if inputs >= 64 { BLOCK } else { BLOCK / 8 }) {
            self.load(scratch, block, rows);
            self.rank(&mut ranked[..rows.len()], scratch);
            rows.iter().zip(&*ranked).for_each(|(&row, &ranked)| nearest[row as usize] = ranked);
        }
    }

    fn load(&self, scratch: &mut Scratch<T>, samples: View<'_, T>, rows: &[u32]) {
        scratch.samples.gather(samples, rows, Order::RowMajor);
        if self.map.distance == Distance::Cosine {
            (0..rows.len()).for_each(|row| _ = normalize(scratch.samples.view_mut().line(row)));
        }
    }

    /// Scores the loaded samples and finds their winners. Returns how many units it measured.
    fn rank(&self, nearest: &mut [Option<Nearest<T>>], scratch: &mut Scratch<T>) -> usize {
        let Scratch { samples, centred, sketches, scores, .. } = scratch;
        centred.reshape(nearest.len(), self.map.inputs(), Order::RowMajor);
        subtract_row(centred.values_mut(), &samples.view(), &self.centre);
        let (x, w) = match &self.bounds {
            Some(bounds) => bounds.factors(centred.view(), sketches),
            None => (centred.view(), self.negated.view()),
        };
        product(
            scores.reshape(nearest.len(), w.shape().columns(), Order::RowMajor),
            Start::Row(&self.offsets),
            x,
            w,
        );
        closest::pick(nearest, self, scratch)
    }

    #[cold]
    fn define(&self, sample: &[T], distances: &mut Distances<T>) -> Result<Found, Error> {
        let winner = self.map.winner_with(sample, distances)?;
        let mut second = || distances.take_nearest(self.map.distance).map(|second| second.unit);
        Ok(winner.map(|winner| (winner, self.runner_up.then(&mut second).flatten())))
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
}
