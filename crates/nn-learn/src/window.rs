//! One pass of some steps through an Elman network, forward and back, for [`bptt`](crate::bptt).

use alloc::vec::Vec;
use core::ops::Range;

use nn_core::{Context, Elman, ElmanWeights, Network, Parameters};
use nn_math::{Matrix, Order, Real, Start, product};

use crate::{
    Loss, Sequences,
    loss::{Judge, Targets},
    pass::Ones,
};

/// Some steps of a batch of sequences. Their rows take turns, so that each step is a matrix.
#[derive(Debug, Default)]
pub struct Window<T: Real> {
    rows: Vec<u32>,
    inputs: Matrix<T>,
    targets: Targets<T>,
    context: Context<T>,
    output_deltas: Matrix<T>,
    deltas: Matrix<T>,
    /// Wₕᵀ, copied once so that no step has to turn it.
    turned: Matrix<T>,
    ones: Ones<T>,
    pub(crate) gradient: Parameters<T>,
    /// Room for the numbers of a batch's sequences.
    pub(crate) batch: Vec<u32>,
}

impl<T: Real> Window<T> {
    /// Runs the steps, and returns how many rows have a target.
    pub(crate) fn forward(
        &mut self,
        network: &Elman<T>,
        data: &Sequences<'_, T>,
        batch: &[u32],
        steps: Range<usize>,
    ) -> usize {
        if steps.start == 0 {
            self.context.reset();
        }
        self.rows.resize(steps.len() * batch.len(), 0);
        for (place, span) in batch.iter().map(|&index| &data.spans[index as usize]).enumerate() {
            // A sequence that has ended repeats its last row, with no target.
            for (row, step) in self.rows[place..].iter_mut().step_by(batch.len()).zip(steps.clone())
            {
                *row = (span.rows.start + step).min(span.rows.end - 1) as u32;
            }
        }
        self.inputs.gather(data.inputs.view(), &self.rows, Order::RowMajor);
        let outputs = network.unroll(self.inputs.view(), batch.len(), &mut self.context);
        self.targets.load(data.targets.view(), None, &self.rows, outputs);

        let mut targets = self.targets.values_mut();
        for (place, span) in batch.iter().map(|&index| &data.spans[index as usize]).enumerate() {
            for step in (steps.start..steps.end.min(span.warm_up))
                .chain(steps.start.max(span.rows.len())..steps.end)
            {
                let row = (step - steps.start) * batch.len() + place;
                (0..network.outputs()).for_each(|output| *targets.at(row, output) = T::NAN);
            }
        }
        let (values, (down, across)) = (targets.view().values(), targets.shape().steps());
        (0..self.rows.len())
            .filter(|row| {
                (0..network.outputs()).any(|output| !values[row * down + output * across].is_gap())
            })
            .count()
    }

    /// The sum of the rows' errors.
    pub(crate) fn measure(&mut self, judge: &Judge<'_>) -> f64 {
        self.targets.measure(&mut self.output_deltas, self.context.unrolled().1, judge)
    }

    /// Finds `share` times the sum of the rows' gradients, and returns the sum of their losses.
    pub(crate) fn backward(
        &mut self,
        network: &Elman<T>,
        loss: Loss,
        batch: usize,
        share: f64,
    ) -> f64 {
        let (hidden_layer, output_layer, parameters) =
            (network.hidden_layer(), network.output_layer(), network.parameters());
        let (rows, units, context) =
            (self.rows.len(), hidden_layer.units(), network.block(ElmanWeights::Context));
        let (states, outputs) = self.context.unrolled();
        let (before, after) = (states.rows(0..rows), states.rows(batch..batch + rows));
        let sum = self.targets.deltas(
            &mut self.output_deltas,
            outputs,
            loss,
            output_layer.activation,
            share,
        );

        let mut deltas = self.deltas.reshape(rows, units, Order::RowMajor);
        product(
            deltas.reborrow(),
            Start::Zero,
            self.output_deltas.view(),
            parameters.view(output_layer.weights).transpose(),
        );
        if rows > batch {
            let weights = parameters.view(context);
            self.turned
                .reshape(units, units, Order::RowMajor)
                .fill_with(|unit, from| weights.line(from)[unit]);
        }
        for first in (0..rows).step_by(batch).rev() {
            let (mut now, later) = deltas.reborrow().lines(first..rows).split_lines(batch);
            if first + batch < rows {
                product(
                    now.reborrow(),
                    Start::Keep,
                    later.view().rows(0..batch),
                    self.turned.view(),
                );
            }
            hidden_layer.activation.backpropagate_rows(now, after.rows(first..first + batch));
        }

        if self.gradient.blocks().is_empty() {
            self.gradient = parameters.zeros_like();
        }
        self.ones.cover(rows);
        product(
            self.gradient.view_mut(context),
            Start::Zero,
            before.transpose(),
            self.deltas.view(),
        );
        for (layer, inputs, deltas) in [
            (hidden_layer, self.inputs.view(), &self.deltas),
            (output_layer, after, &self.output_deltas),
        ] {
            product(
                self.gradient.view_mut(layer.weights),
                Start::Zero,
                inputs.transpose(),
                deltas.view(),
            );
            layer.biases.into_iter().for_each(|biases| {
                self.ones.sum_rows(self.gradient.view_mut(biases), Start::Zero, deltas.view())
            });
        }
        sum
    }
}
