//! Sums over many rows: the gradient, and the error.
//!
//! The rows are cut into a few shards, whose number depends on the sizes alone. Each is summed a
//! block at a time, and the shards are added in order, so any number of threads gives the same bits.

use alloc::vec::Vec;

use nn_core::{Feedforward, Network, Parameters};
use nn_math::{Real, Start, Threads, vector};

use crate::{Examples, Loss, Measure, loss::Judge, pass::Pass, sample::SamplePass};

/// The most inputs that a block holds, unless a single row has more.
const MAX_BLOCK_INPUTS: usize = 1 << 22;

/// How many rows a shard passes at once. Unlike a prediction, a pass keeps a copy of their inputs.
fn block_rows<T: Real>(network: &Feedforward<T>) -> usize {
    network.block_rows().min(MAX_BLOCK_INPUTS / network.inputs()).max(1)
}

/// How many of `rows` rows a shard takes, if each row costs `cost` multiplications and each shard
/// `size` numbers of memory.
pub(crate) fn shard_rows(rows: usize, block: usize, cost: usize, size: usize) -> usize {
    let worthwhile = rows.saturating_mul(cost) / (2 * Threads::WORTH_A_THREAD);
    let count = worthwhile.min(rows / (2 * block)).min((1 << 22) / size.max(1)).clamp(1, 8);
    rows.div_ceil(1 << count.ilog2()).max(1)
}

/// Whether a batch is better summed in shards than taken in one pass. A long one is, so that memory
/// does not grow with it.
#[inline]
pub(crate) fn repays_shards<T: Real>(network: &Feedforward<T>, rows: usize) -> bool {
    rows > 512 || repays_two_shards(network, rows)
}

/// Whether the rows are worth two threads, which would exchange less as gradients than as signals.
#[inline]
fn repays_two_shards<T: Real>(network: &Feedforward<T>, rows: usize) -> bool {
    let size = network.parameters().padded().len();
    let signals = || rows.saturating_mul(network.layers().iter().map(|layer| layer.units()).sum());
    rows >= 48 && rows.saturating_mul(size) >= 2 * Threads::WORTH_A_THREAD && size / 3 <= signals()
}

#[derive(Debug, Default)]
/// Aligned, so that two threads' shards share no cache line.
#[repr(align(128))]
pub(crate) struct Shard<T: Real> {
    pass: Pass<T>,
    gradient: Parameters<T>,
    sum: f64,
}

/// The scratch space of the rules for feedforward networks.
#[derive(Debug, Default)]
pub struct Shards<T: Real> {
    shards: Vec<Shard<T>>,
    /// 0, 1, 2…
    all_rows: Vec<u32>,
    room: Parameters<T>,
    pub(crate) sample: SamplePass<T>,
}

impl<T: Real> Shards<T> {
    /// A pass and room for a gradient, for a batch that is taken whole.
    #[inline]
    pub(crate) fn first(&mut self, network: &Feedforward<T>) -> (&mut Pass<T>, &mut Parameters<T>) {
        if self.shards.is_empty() {
            self.shards.push(Shard::default());
        }
        fit(&mut self.room, network);
        (&mut self.shards[0].pass, &mut self.room)
    }

    /// The same for a single sample.
    #[inline]
    pub(crate) fn for_sample(
        &mut self,
        network: &Feedforward<T>,
    ) -> (&mut SamplePass<T>, &mut Parameters<T>) {
        fit(&mut self.room, network);
        (&mut self.sample, &mut self.room)
    }

    /// Calls `work` on each block after its forward pass, and says whether it is its shard's first.
    /// Returns the sum of its results, and the shards.
    fn sum<'s>(
        shards: &'s mut Vec<Shard<T>>,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        threads: &Threads,
        work: impl Fn(&mut Shard<T>, bool, &Threads) -> f64 + Sync,
    ) -> (f64, &'s mut [Shard<T>]) {
        let (block, size) = (block_rows(network), network.parameters().padded().len());
        let most = rows.len().div_ceil(if repays_two_shards(network, rows.len()) { 2 } else { 1 });
        let len = shard_rows(rows.len(), block, size, size).min(most);
        let count = rows.len().div_ceil(len);
        shards.resize_with(count.max(shards.len()), Shard::default);
        let within = threads.only_if(count < threads.count());
        threads.each(&mut shards[..count], |index, shard| {
            shard.sum = 0.0;
            for (number, rows) in
                rows[index * len..rows.len().min((index + 1) * len)].chunks(block).enumerate()
            {
                shard.pass.forward(network, examples, rows, false, within);
                shard.sum += work(shard, number == 0, within);
            }
        });
        (shards[..count].iter().map(|shard| shard.sum).sum(), &mut shards[..count])
    }

    /// The sum of the rows' losses; the shards, each with `share` times the sum of its rows' gradients;
    /// and room for one more gradient.
    pub(crate) fn gradients(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        (loss, share): (Loss, f64),
        threads: &Threads,
    ) -> (f64, &[Shard<T>], &mut Parameters<T>) {
        let work = |shard: &mut Shard<T>, is_first, threads: &Threads| {
            let sum = shard.pass.compare(loss, network.output_layer().activation, share);
            shard.pass.backward(network, threads);
            fit(&mut shard.gradient, network);
            let start = if is_first { Start::Zero } else { Start::Keep };
            shard.pass.gradient(&mut shard.gradient, start, network.layers(), threads);
            sum
        };
        let (sum, shards) = Self::sum(&mut self.shards, network, examples, rows, threads, work);
        fit(&mut self.room, network);
        (sum, shards, &mut self.room)
    }

    /// The same, with the gradients added up.
    pub(crate) fn gradient(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        loss_and_share: (Loss, f64),
        threads: &Threads,
    ) -> (f64, &mut Parameters<T>) {
        let (sum, shards, total) = self.gradients(network, examples, rows, loss_and_share, threads);
        add_gradients(total.padded_mut(), shards, 0);
        (sum, total)
    }

    /// The mean error of all the examples.
    pub(crate) fn score(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        loss: Loss,
        measure: &Measure,
        threads: &Threads,
    ) -> f64 {
        self.all_rows.extend(self.all_rows.len() as u32..examples.rows() as u32);
        let judge = Judge::new(
            measure,
            loss,
            network.output_layer().activation,
            examples.targets().values(),
        );
        let rows = &self.all_rows[..examples.rows()];
        let cost = rows.len().saturating_mul(network.parameters().padded().len());
        let threads = threads.only_if(cost >= 16 * Threads::WORTH_A_THREAD);
        let work = |shard: &mut Shard<T>, _, _: &Threads| shard.pass.measure(&judge);
        threads.enter(|| Self::sum(&mut self.shards, network, examples, rows, threads, work).0)
            / rows.len() as f64
    }
}

/// Sets `total` to the sum of the shards' gradients, from element `first` on.
pub(crate) fn add_gradients<T: Real>(total: &mut [T], shards: &[Shard<T>], first: usize) {
    let mut parts = shards.iter().map(|shard| &shard.gradient.padded()[first..]);
    match (parts.next().unwrap_or_default(), parts.next()) {
        (only, None) => total.copy_from_slice(&only[..total.len()]),
        (a, Some(b)) => vector::add(total, a, b),
    }
    parts.for_each(|part| vector::blend(total, T::ONE, part, T::ONE));
}

/// A scratch space serves one network, so it is only ever fitted once.
#[inline]
fn fit<T: Real>(gradient: &mut Parameters<T>, network: &Feedforward<T>) {
    if gradient.blocks().is_empty() {
        *gradient = network.parameters().zeros_like();
    }
}
