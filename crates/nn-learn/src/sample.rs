//! The products of [`pass`](crate::pass), for a single sample. One kernel makes them all, since at
//! this size a call costs as much as its arithmetic.

use alloc::vec::Vec;

use nn_core::{Activation, Feedforward, Parameters, Workspace};
use nn_math::{Matrix, Real, Start, kernel, row};

use crate::{Examples, Loss, loss::Comparison};

/// Each layer's outputs and deltas for one sample.
#[derive(Debug, Default)]
pub(crate) struct SamplePass<T: Real> {
    pub workspace: Workspace<T>,
    /// Room for the inputs, if they are not stored as the network sees them.
    pub input: Vec<T>,
    deltas: Vec<Matrix<T>>,
    /// For a rule that works out its own deltas.
    pub change: Matrix<T>,
}

/// What the output layer's deltas are: `scale` times δ, as if its activation were `output`.
#[derive(Clone, Copy)]
pub(crate) struct Deltas {
    pub loss: Loss,
    pub output: Activation,
    pub scale: f64,
}

kernel! {
    /// Sets `gradient` for this row, or with none adds it to the weights. Returns the row's loss.
    pub(crate) fn learn<T, V>(
        isa,
        pass: &mut SamplePass<T>,
        network: &mut Feedforward<T>,
        examples: &Examples<'_, T>,
        row: usize,
        wanted: &Deltas,
        gradient: Option<&mut Parameters<T>>,
    ) -> f64 {
        let (last, units) = (network.layers().len() - 1, network.outputs());
        // The slices run on past the row, so that they can be read in whole vectors.
        let (input, target) = (examples.source().starting_at(row, &mut pass.input), &examples.targets().values()[row * units..]);
        network.forward_inline::<V>(isa, input, &mut pass.workspace);
        if pass.deltas.len() <= last {
            pass.deltas.resize_with(last + 1, Matrix::default);
        }

        let (outputs, deltas) = (pass.workspace.line(last), pass.deltas[last].reshape_to_row(units));
        let (comparison, mut sum) = (Comparison::new(wanted.loss, wanted.output, units, wanted.scale), V::zero(isa));
        for at in (0..units).step_by(V::LEN) {
            let (loss, difference) = comparison.of(V::load(isa, &outputs[at..]), V::load_some(isa, &target[at..]), V::splat(isa, examples.weight(row)));
            sum = sum + loss.keep(V::first(isa, units - at));
            difference.store(&mut deltas[at..]);
        }

        let ((layers, weights), mut gradient) = (network.layers_and_parameters_mut(), gradient);
        for (index, layer) in layers.iter().enumerate().rev() {
            let (earlier, later) = pass.deltas.split_at_mut(index);
            let deltas = later[0].values_mut();
            let activation = if index < last { &layer.activation } else if wanted.loss == Loss::SquaredError { &wanted.output } else { &Activation::LINEAR };
            activation.backpropagate_inline::<V>(isa, deltas, pass.workspace.line(index), layer.units());
            if let Some(below) = earlier.last_mut() {
                row::times::<V>(isa, below.reshape_to_row(layer.inputs()), Start::Zero, deltas, weights.view(layer.weights).transpose());
            }
            let (dest, start) = if let Some(gradient) = &mut gradient { (&mut **gradient, Start::Zero) } else { (&mut *weights, Start::Keep) };
            row::outer_product::<V>(isa, dest.view_mut(layer.weights), start, if index == 0 { input } else { pass.workspace.line(index - 1) }, deltas);
            if let Some(biases) = layer.biases {
                row::outer_product::<V>(isa, dest.view_mut(biases), start, &[T::ONE], deltas);
            }
        }
        sum.sum().widen() * comparison.per_row
    }
}
