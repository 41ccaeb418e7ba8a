//! One pass of some rows through a feedforward network, forward and back.
//!
//! With xₗ the inputs of layer l, and δₗ the loss's derivative by its net inputs:
//!
//! δₗ₋₁ = (δₗ·Wₗᵀ) ⊙ f′,  ∂E/∂Wₗ = xₗᵀ·δₗ,  ∂E/∂bₗ = Σ δₗ

use alloc::vec::Vec;
use core::ops::Range;

use nn_core::{Activation, Feedforward, Network, Parameters};
use nn_math::{Matrix, Order, Real, Start, Threads, View, ViewMut, product};

use crate::{
    Error, Examples, Loss,
    loss::{Judge, Targets},
    signals::Signals,
};

/// Checks that a gradient rule can train this network on these examples.
pub(crate) fn check<T: Real>(
    network: &Feedforward<T>,
    examples: &Examples<'_, T>,
    loss: Loss,
) -> Result<(), Error> {
    examples.check_fits(network)?;
    if !network.layers().iter().all(|layer| layer.activation.has_gradient()) {
        return Err(Error::Threshold);
    }
    loss.check(network.output_layer().activation)
}

/// The rows of a batch, with each layer's outputs and deltas.
#[derive(Debug, Default)]
pub struct Pass<T: Real> {
    signals: Signals<T>,
    targets: Targets<T>,
    deltas: Vec<Matrix<T>>,
    ones: Ones<T>,
}

impl<T: Real> Pass<T> {
    /// Loads the rows, and computes every layer's outputs; see [`Signals::compute`].
    #[inline]
    pub(crate) fn forward(
        &mut self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
        rows: &[u32],
        in_halves: bool,
        threads: &Threads,
    ) {
        self.signals.compute(network, examples.source(), rows, in_halves, threads);
        self.targets.load(examples.targets().view(), examples.weights(), rows, self.signals.last());
        if self.deltas.len() != network.layers().len() {
            self.deltas.resize_with(network.layers().len(), Matrix::default);
        }
        self.ones.cover(rows.len());
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.inputs(0).shape().rows()
    }

    /// The sum of the rows' errors.
    pub(crate) fn measure(&mut self, judge: &Judge<'_>) -> f64 {
        let last = self.deltas.len() - 1;
        self.targets.measure(&mut self.deltas[last], self.signals.last(), judge)
    }

    /// Sets the output layer's deltas, times `scale`, as if its activation were `output`.
    /// Returns the sum of the rows' losses.
    #[inline]
    pub(crate) fn compare(&mut self, loss: Loss, output: Activation, scale: f64) -> f64 {
        let last = self.deltas.len() - 1;
        self.targets.deltas(&mut self.deltas[last], self.signals.last(), loss, output, scale)
    }

    /// The output layer's deltas, to set by hand, and its outputs.
    #[inline]
    pub(crate) fn output_deltas(&mut self) -> (ViewMut<'_, T>, View<'_, T>) {
        let last = self.deltas.len() - 1;
        let (outputs, shape) = (self.signals.last(), self.signals.last().shape());
        (self.deltas[last].reshape(shape.rows(), shape.columns(), shape.order()), outputs)
    }

    /// Carries the output layer's deltas back to every hidden layer.
    #[inline]
    pub(crate) fn backward(&mut self, network: &Feedforward<T>, threads: &Threads) {
        let (layers, rows) = (network.layers(), self.rows());
        for layer in (1..layers.len()).rev() {
            let (earlier, later) = self.deltas.split_at_mut(layer);
            let (above, outputs) = (later[0].view(), self.signals.entering(layer));
            let weights = network.parameters().view(layers[layer].weights);
            let deltas = earlier[layer - 1].reshape(rows, layers[layer].inputs(), Order::RowMajor);
            threads.share(deltas, rows, weights.shape().size(), |rows, mut deltas| {
                product(
                    deltas.reborrow(),
                    Start::Zero,
                    above.rows(rows.clone()),
                    weights.transpose(),
                );
                layers[layer - 1].activation.backpropagate_rows(deltas, outputs.rows(rows));
            });
        }
    }

    /// xₗ.
    #[inline]
    pub(crate) fn inputs(&self, layer: usize) -> View<'_, T> {
        self.signals.entering(layer)
    }

    /// δₗ.
    #[inline]
    pub(crate) fn deltas(&self, layer: usize) -> View<'_, T> {
        self.deltas[layer].view()
    }

    /// xₗᵀ·δₗ, for some of the lines of a layer's weights.
    #[inline]
    pub(crate) fn weight_gradient(
        &self,
        dest: ViewMut<'_, T>,
        start: Start<'_, T>,
        layer: usize,
        lines: Range<usize>,
    ) {
        let (inputs, deltas) = (self.inputs(layer).transpose(), self.deltas(layer));
        let held = inputs.shape().rows();
        match dest.shape().order() {
            Order::ColumnMajor => product(dest, start, inputs, deltas.columns(lines)),
            Order::RowMajor if lines.end <= held => {
                product(dest, start, inputs.rows(lines), deltas)
            }
            Order::RowMajor => {
                let (middle, later) =
                    (held.max(lines.start), self.signals.later_inputs().transpose());
                let (head, tail) = dest.split_lines(middle - lines.start);
                product(head, start, inputs.rows(held.min(lines.start)..held), deltas);
                product(tail, start, later.rows(middle - held..lines.end - held), deltas);
            }
        }
    }

    /// Σ δₗ.
    #[inline]
    pub(crate) fn bias_gradient(&self, dest: ViewMut<'_, T>, start: Start<'_, T>, layer: usize) {
        self.ones.sum_rows(dest, start, self.deltas(layer));
    }

    /// The whole gradient.
    #[inline]
    pub(crate) fn gradient(
        &self,
        dest: &mut Parameters<T>,
        start: Start<'_, T>,
        layers: &[nn_core::Connection],
        threads: &Threads,
    ) {
        for (index, layer) in layers.iter().enumerate() {
            let shape = layer.weights.shape();
            let cost = shape.stride() * self.rows();
            threads.share(dest.view_mut(layer.weights), shape.lines(), cost, |lines, dest| {
                self.weight_gradient(dest, start, index, lines);
            });
            if let Some(biases) = layer.biases {
                self.bias_gradient(dest.view_mut(biases), start, index);
            }
        }
    }
}

/// A bias is the weight of an input that is always 1.
#[derive(Debug, Default)]
pub(crate) struct Ones<T>(Vec<T>);

impl<T: Real> Ones<T> {
    #[inline]
    pub(crate) fn cover(&mut self, rows: usize) {
        if self.0.len() < rows + nn_math::simd::MAX_LANES {
            self.0.resize(rows + nn_math::simd::MAX_LANES, T::ONE);
        }
    }

    #[inline]
    pub(crate) fn sum_rows(&self, dest: ViewMut<'_, T>, start: Start<'_, T>, deltas: View<'_, T>) {
        product(dest, start, View::row(&self.0).columns(0..deltas.shape().rows()), deltas);
    }
}
