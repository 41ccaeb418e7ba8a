//! JᵀJ and Jᵀr, where r holds the residuals y − d and J their derivatives by the weights.
//! J is only ever held a block of rows at a time.

use alloc::vec::Vec;

use nn_core::{Feedforward, Network};
use nn_math::{
    Matrix, Order, Real, Start, Threads, View, kernel, product, simd::MAX_LANES, vector,
};

use crate::{Examples, pass::Pass, shards::shard_rows};

const BLOCK: usize = 192;
/// The rows of JᵀJ that are computed together; their columns start at the diagonal.
const BAND: usize = 48;

#[derive(Debug, Default)]
struct Shard<T: Real> {
    pass: Pass<T>,
    /// [J | r], and room for a vector that runs past the end.
    jacobian: Matrix<T>,
    band: Matrix<T>,
    sums: Matrix<f64>,
}

/// The upper triangle of [JᵀJ | Jᵀr], with the weights in their documented order.
#[derive(Debug, Default)]
pub(crate) struct NormalEquations<T: Real> {
    shards: Vec<Shard<T>>,
}

impl<T: Real> NormalEquations<T> {
    pub(crate) fn of(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        threads: &Threads,
    ) -> View<'_, f64> {
        let size = network.parameters().count();
        let len = shard_rows(rows.len(), BLOCK, size * size * network.outputs() / 2, size * size);
        let count = rows.len().div_ceil(len);
        self.shards.resize_with(count, Shard::default);
        threads.each(&mut self.shards, |index, shard| {
            shard.sums.reshape(size, size + 1, Order::RowMajor).values().fill(0.0);
            for rows in rows[index * len..rows.len().min((index + 1) * len)].chunks(BLOCK) {
                shard.pass.forward(network, examples, rows, false, Threads::one());
                (0..network.outputs()).for_each(|output| {
                    shard.add(network, examples, rows, output, threads.only_if(count == 1))
                });
            }
        });
        let (total, others) = self.shards.split_at_mut(1);
        others.iter().for_each(|shard| {
            vector::blend(total[0].sums.values_mut(), 1.0, shard.sums.values(), 1.0)
        });
        total[0].sums.view()
    }
}

impl<T: Real> Shard<T> {
    /// Adds the residuals of one output. A row's weight enters as its root, since it is squared.
    fn add(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        output: usize,
        threads: &Threads,
    ) {
        let size = self.sums.shape().rows();
        let root = |row: usize| {
            examples.weights().map_or(T::ONE, |weights| weights[rows[row] as usize].sqrt())
        };
        let (mut deltas, outputs) = self.pass.output_deltas();
        deltas.fill_with(|row, unit| if unit == output { root(row) } else { T::ZERO });
        network.output_layer().activation.backpropagate_rows(deltas, outputs);
        self.pass.backward(network, Threads::one());

        let mut jacobian = self.jacobian.reshape(rows.len(), size + 1 + MAX_LANES, Order::RowMajor);
        let (stride, mut column) = (jacobian.shape().stride(), 0);
        for (index, layer) in network.layers().iter().enumerate() {
            let (inputs, deltas) = (self.pass.inputs(index), self.pass.deltas(index));
            derivatives(
                &mut jacobian.values()[column..],
                stride,
                &inputs,
                &deltas,
                layer.biases.is_some(),
            );
            column += (layer.inputs() + usize::from(layer.biases.is_some())) * layer.units();
        }
        let outputs = self.pass.inputs(network.layers().len());
        for (index, &row) in rows.iter().enumerate() {
            *jacobian.at(index, size) = root(index)
                * (outputs.get(index, output) - examples.targets().row(row as usize)[output]);
        }

        for first in (0..size).step_by(BAND) {
            let (count, right) = (BAND.min(size - first), jacobian.view().columns(first..size + 1));
            let band = self.band.reshape(count, size + 1 - first, Order::RowMajor);
            threads.share(band, count, rows.len() * (size - first), |lines, band| {
                product(band, Start::Zero, right.columns(lines).transpose(), right);
            });
            for line in 0..count {
                let mut sums = self.sums.view_mut();
                vector::add_widened(
                    &mut sums.line(first + line)[first..],
                    self.band.view().line(line),
                );
            }
        }
    }
}

kernel! {
    /// One layer's columns of J: δᵢ·xⱼ for each unit i and input j, then δᵢ for each bias. Whole
    /// vectors are written from left to right, so each overwrites what the last ran over.
    fn derivatives<T, V>(isa, dest: &mut [T], stride: usize, inputs: &View<'_, T>, deltas: &View<'_, T>, biases: bool) {
        let (fan_in, units, (down, across)) = (inputs.shape().columns(), deltas.shape().columns(), deltas.shape().steps());
        for row in 0..inputs.shape().rows() {
            let (x, dest) = (&inputs.values()[row * inputs.shape().stride()..], &mut dest[row * stride..]);
            let deltas = &deltas.values()[row * down..];
            for unit in 0..units {
                let delta = V::splat(isa, deltas[unit * across]);
                for input in (0..fan_in).step_by(V::LEN) {
                    (delta * V::load(isa, &x[input..])).store(&mut dest[unit * fan_in + input..]);
                }
            }
            for unit in 0..if biases { units } else { 0 } {
                dest[units * fan_in + unit] = deltas[unit * across];
            }
        }
    }
}
