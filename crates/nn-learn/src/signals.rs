//! The forward half of a [`pass`](crate::pass): a batch's inputs, and each layer's outputs.

use alloc::vec::Vec;
use core::ops::Range;

use nn_core::{Connection, Feedforward, Network};
use nn_math::{Matrix, Order, Real, Start, Threads, View, product, vector};

use crate::inputs::Inputs;

#[derive(Debug, Default)]
pub(crate) struct Signals<T: Real> {
    /// The inputs; or, after a pass in halves, the first and the second half of their columns.
    inputs: [Matrix<T>; 2],
    outputs: Vec<Matrix<T>>,
    second_half: Matrix<T>,
}

/// Whether, for so many rows, a layer's weights are far more to move between cores than its outputs.
#[inline]
pub(crate) fn is_weight_bound(layer: &Connection, rows: usize) -> bool {
    layer.units() > 4
        && layer.inputs() >= 8 * rows
        && rows * layer.weights.shape().size() >= 2 * Threads::WORTH_A_THREAD
}

impl<T: Real> Signals<T> {
    /// Takes these `rows` of `source` through the network. With `in_halves`, a weight-bound layer is the
    /// sum of two halves of its inputs, so each thread reads only the weights that it has just updated.
    #[inline]
    pub(crate) fn compute(
        &mut self,
        network: &Feedforward<T>,
        source: &Inputs<'_, T>,
        rows: &[u32],
        in_halves: bool,
        threads: &Threads,
    ) {
        let (layers, parameters) = (network.layers(), network.parameters());
        if self.outputs.len() != layers.len() {
            self.outputs.resize_with(layers.len(), Matrix::default);
        }
        for (index, layer) in layers.iter().enumerate() {
            if in_halves && is_weight_bound(layer, rows.len()) {
                self.compute_in_halves(network, index, source, rows, threads);
                continue;
            }
            if index == 0 {
                // Each thread fetches the rows that it is about to multiply.
                let inputs = self.inputs[0].reshape(rows.len(), layer.inputs(), Order::RowMajor);
                threads.share(inputs, rows.len(), layer.weights.shape().size(), |part, inputs| {
                    source.gather(inputs, &rows[part], 0)
                });
            }
            let (earlier, later) = self.outputs.split_at_mut(index);
            let inputs = earlier.last().unwrap_or(&self.inputs[0]).view();
            layer.forward(&mut later[0], parameters, inputs, index + 1 == layers.len(), threads);
        }
    }

    fn compute_in_halves(
        &mut self,
        network: &Feedforward<T>,
        index: usize,
        source: &Inputs<'_, T>,
        rows: &[u32],
        threads: &Threads,
    ) {
        let (layer, parameters) = (&network.layers()[index], network.parameters());
        let (earlier, later) = self.outputs.split_at_mut(index);
        let half = |dest: &mut Matrix<T>, start, fetched: &mut Matrix<T>, terms: Range<usize>| {
            let inputs = match earlier.last() {
                Some(inputs) => inputs.view().columns(terms.clone()),
                None => {
                    let inputs = fetched.reshape(rows.len(), terms.len(), Order::RowMajor);
                    source.gather(inputs, rows, terms.start);
                    fetched.view()
                }
            };
            let dest = dest.reshape(rows.len(), layer.units(), Order::RowMajor);
            product(dest, start, inputs, parameters.view(layer.weights).rows(terms));
        };
        // This is where two threads cut the lines of the weights.
        let (middle, [first, second], outputs) =
            (layer.inputs() / 8 * 4, &mut self.inputs, &mut later[0]);
        threads.join(
            || half(outputs, layer.start(parameters), first, 0..middle),
            || half(&mut self.second_half, Start::Zero, second, middle..layer.inputs()),
        );
        vector::blend(outputs.values_mut(), T::ONE, self.second_half.values(), T::ONE);
        layer.activation.apply_rows(outputs.view_mut());
    }

    /// What enters a layer, or leaves the last. After a pass in halves, the first layer's may be only
    /// the first of its columns.
    #[inline]
    pub(crate) fn entering(&self, layer: usize) -> View<'_, T> {
        if layer == 0 { self.inputs[0].view() } else { self.outputs[layer - 1].view() }
    }

    /// The columns that `entering(0)` lacks.
    #[inline]
    pub(crate) fn later_inputs(&self) -> View<'_, T> {
        self.inputs[1].view()
    }

    /// What leaves the network.
    #[inline]
    pub(crate) fn last(&self) -> View<'_, T> {
        self.entering(self.outputs.len())
    }
}
