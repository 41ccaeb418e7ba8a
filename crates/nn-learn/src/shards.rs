//! Sums over many rows: the gradient, and the error.
//!
//! The rows are cut into a few shards, whose number depends on the sizes alone. Each is summed a
//! block at a time, and the shards are added in order, so any number of threads gives the same bits.

use alloc::vec::Vec;

use nn_core::{Feedforward, Network, Parameters};
use nn_math::{Real, Start, Threads, vector};

use crate::{Examples, Loss, Measure, loss::Judge, pass::Pass, sample::SamplePass};

/// How many of `rows` rows a shard takes, if each row costs `cost` multiplications and each shard
/// `size` numbers of memory.
pub(crate) fn shard_rows(rows: usize, block: usize, cost: usize, size: usize) -> usize {
    let worthwhile = rows.saturating_mul(cost) / (2 * Threads::WORTH_A_THREAD);
    let count = worthwhile.min(rows / (2 * block)).min((1 << 22) / size.max(1)).clamp(1, 8);
    rows.div_ceil(1 << count.ilog2()).max(1)
}

#[derive(Debug, Default)]
struct Shard<T: Real> {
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
    pub(crate) sample: SamplePass<T>,
}

impl<T: Real> Shards<T> {
    /// A pass and room for a gradient, for a batch that is taken whole.
    #[inline]
    pub(crate) fn first(&mut self, network: &Feedforward<T>) -> (&mut Pass<T>, &mut Parameters<T>) {
        if self.shards.is_empty() {
            self.shards.push(Shard::default());
        }
        let Shard { pass, gradient, .. } = &mut self.shards[0];
        fit(gradient, network);
        (pass, gradient)
    }

    /// The same for a single sample.
    #[inline]
    pub(crate) fn for_sample(
        &mut self,
        network: &Feedforward<T>,
    ) -> (&mut SamplePass<T>, &mut Parameters<T>) {
        self.first(network);
        (&mut self.sample, &mut self.shards[0].gradient)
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
        let (block, size) = (network.block_rows(), network.parameters().padded().len());
        let len = shard_rows(rows.len(), block, size, size);
        let count = rows.len().div_ceil(len);
        shards.resize_with(count.max(shards.len()), Shard::default);
        let within = threads.only_if(count == 1);
        threads.each(&mut shards[..count], |index, shard| {
            shard.sum = 0.0;
            for (number, rows) in
                rows[index * len..rows.len().min((index + 1) * len)].chunks(block).enumerate()
            {
                shard.pass.forward(network, examples, rows, within);
                shard.sum += work(shard, number == 0, within);
            }
        });
        (shards[..count].iter().map(|shard| shard.sum).sum(), &mut shards[..count])
    }

    /// The sum of the rows' losses, and `share` times the sum of their gradients.
    pub(crate) fn gradient(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        (loss, share): (Loss, f64),
        threads: &Threads,
    ) -> (f64, &mut Parameters<T>) {
        let (sum, shards) = Self::sum(
            &mut self.shards,
            network,
            examples,
            rows,
            threads,
            |shard, is_first, threads| {
                let sum = shard.pass.compare(loss, network.output_layer().activation, share);
                shard.pass.backward(network, threads);
                fit(&mut shard.gradient, network);
                let start = if is_first { Start::Zero } else { Start::Keep };
                shard.pass.gradient(&mut shard.gradient, start, network.layers(), threads);
                sum
            },
        );
        let (total, others) = shards.split_at_mut(1);
        for shard in others {
            vector::blend(total[0].gradient.padded_mut(), T::ONE, shard.gradient.padded(), T::ONE);
        }
        (sum, &mut total[0].gradient)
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

/// A scratch space serves one network, so it is only ever fitted once.
#[inline]
fn fit<T: Real>(gradient: &mut Parameters<T>, network: &Feedforward<T>) {
    if gradient.blocks().is_empty() {
        *gradient = network.parameters().zeros_like();
    }
}

impl Loss {
    /// The mean loss of a network on some examples, and its gradient. For squared error, that is
    /// the gradient of ½ Σ (y − d)², averaged over the rows.
    pub fn gradient<T: Real>(
        self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
    ) -> Result<(f64, Parameters<T>), crate::Error> {
        crate::pass::check(network, examples, self)?;
        nn_core::Error::check_limit("rows", u32::MAX as usize, examples.rows())?;
        self.check_targets(network.output_layer().activation, examples.targets())?;
        let (rows, mut shards): (Vec<u32>, _) =
            ((0..examples.rows() as u32).collect(), Shards::default());
        let (sum, gradient) = shards.gradient(
            network,
            examples,
            &rows,
            (self, 1.0 / rows.len() as f64),
            Threads::one(),
        );
        Ok((sum / rows.len() as f64, core::mem::take(gradient)))
    }
}
