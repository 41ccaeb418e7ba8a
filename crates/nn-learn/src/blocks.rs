//! Updates that use each block of a gradient as soon as it is computed, so it never leaves the cache.

use core::ops::Range;

use nn_core::{Connection, Parameters};
use nn_math::{Order, Real, Split, Start, Threads, ViewMut, simd::MAX_LANES};

use crate::{
    inputs::Inputs,
    optimizer::{self, Moments, Stretch, Update},
    pass::Pass,
    shards::{Shard, add_gradients},
};

/// So many bytes of a gradient are still in the first-level cache when the optimiser reads them.
pub(crate) const CACHED_BYTES: usize = 24 * 1024;
/// The multiplications that take as long as the optimiser's step for one weight.
const OPTIMIZER_COST: usize = 24;

/// Weights and their moments, cut into lines of this length.
struct Lines<'a, T>(Stretch<'a, T>, usize);

impl<T: Real> Split for Lines<'_, T> {
    fn split(self, line: usize) -> (Self, Self) {
        let Self(stretch, stride) = self;
        let (head, tail) = stretch.split_at(line * stride);
        (Self(head, stride), Self(tail, stride))
    }
}

impl<T: Real> Lines<'_, T> {
    /// Has `compute` write the gradient of `block` lines at a time, at `cost` a line, and applies it.
    fn update(
        self,
        update: &Update,
        (block, cost): (usize, usize),
        threads: &Threads,
        compute: impl Fn(&mut [T], Range<usize>) + Sync,
    ) {
        let count = self.0.weights.len().div_ceil(self.1);
        threads.share(self, count, cost, |lines, Lines(all, stride)| {
            let Stretch { weights, gradient, mut moments } = all;
            for block in nn_math::blocks(lines.clone(), block) {
                let range = (block.start - lines.start) * stride
                    ..weights.len().min((block.end - lines.start) * stride);
                let gradient = &mut gradient[..range.len()];
                compute(gradient, block);
                let moments = moments
                    .each_mut()
                    .map(|moment| moment.get_mut(range.clone()).unwrap_or_default());
                optimizer::apply(
                    update,
                    &mut Stretch { weights: &mut weights[range], gradient, moments },
                );
            }
        });
    }
}

/// Updates the weights by the gradient of one pass. `room` is scratch space. Meanwhile each thread
/// asks, a little at a time, for its columns of the `upcoming` rows of inputs.
pub(crate) fn update_from_pass<T: Real>(
    update: &Update,
    (pass, upcoming): (&Pass<T>, (&Inputs<'_, T>, &[u32])),
    (layers, weights): (&[Connection], &mut Parameters<T>),
    room: &mut Parameters<T>,
    moments: &mut Moments<T>,
    threads: &Threads,
) {
    let biases = weights.first_bias()..weights.padded().len();
    let mut whole = Stretch::new(weights, room, moments);
    for (index, layer) in layers.iter().enumerate() {
        let (shape, stride, rows) =
            (layer.weights.shape(), layer.weights.shape().stride(), pass.rows());
        let block = (CACHED_BYTES / size_of::<T>() / stride / 24).max(1) * 24;
        let sizes = (block, stride * (rows + OPTIMIZER_COST));
        Lines(whole.part(layer.weights.range()), stride).update(
            update,
            sizes,
            threads,
            |gradient, lines| {
                if index == 0 && shape.order() == Order::RowMajor {
                    upcoming.0.prefetch(upcoming.1, lines.clone());
                }
                pass.weight_gradient(
                    ViewMut::new(gradient, shape.with_lines(lines.len())),
                    Start::Zero,
                    index,
                    lines,
                );
            },
        );
        if let Some(biases) = layer.biases {
            let gradient = ViewMut::new(&mut whole.gradient[biases.range()], biases.shape());
            pass.bias_gradient(gradient, Start::Zero, index);
        }
    }
    optimizer::apply(&update.for_biases(), &mut whole.part(biases));
}

/// Updates the weights by the sum of the shards' gradients. `room` is scratch space.
pub(crate) fn update_from_shards<T: Real>(
    update: &Update,
    shards: &[Shard<T>],
    weights: &mut Parameters<T>,
    room: &mut Parameters<T>,
    moments: &mut Moments<T>,
    threads: &Threads,
) {
    let (first_bias, end) = (weights.first_bias(), weights.padded().len());
    let mut whole = Stretch::new(weights, room, moments);
    // Half of each gradient comes from another core, which costs far more than its arithmetic.
    let sizes = (CACHED_BYTES / 4 / size_of::<T>() / MAX_LANES, 4 * OPTIMIZER_COST * MAX_LANES);
    for (update, range) in [(*update, 0..first_bias), (update.for_biases(), first_bias..end)] {
        Lines(whole.part(range.clone()), MAX_LANES).update(
            &update,
            sizes,
            threads,
            |total, lines| {
                add_gradients(total, shards, range.start + lines.start * MAX_LANES);
            },
        );
    }
}
