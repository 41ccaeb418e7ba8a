//! What joins one set of units to the next: y = f(x·W + b), for a sample in each row.

use nn_activations::Activation;
use nn_math::{Matrix, Order, Random, Real, Start, Threads, View, ViewMut, nalgebra, product};

use crate::{Block, Error, Parameters};

/// A matrix of weights as nalgebra sees it: units × inputs.
pub type Weights<'a, T> = nalgebra::DMatrixView<'a, T, nalgebra::Dyn, nalgebra::Dyn>;
/// [`Weights`] that can be changed.
pub type WeightsMut<'a, T> = nalgebra::DMatrixViewMut<'a, T, nalgebra::Dyn, nalgebra::Dyn>;

/// A layer inside a network, whose numbers are in the network's [`Parameters`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Connection {
    /// W, as inputs × units.
    #[doc(hidden)]
    pub weights: Block,
    /// b, if the layer has biases.
    #[doc(hidden)]
    pub biases: Option<Block>,
    /// f.
    pub activation: Activation,
}

impl Connection {
    /// The number of values that enter.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.weights.shape().rows()
    }

    /// The number of neurons.
    #[inline]
    pub fn units(&self) -> usize {
        self.weights.shape().columns()
    }

    pub(crate) fn check_activation(
        activation: Activation,
        units: usize,
        is_output: bool,
    ) -> Result<(), Error> {
        if activation.checked()? == Activation::Softmax && (units < 2 || !is_output) {
            return Err(Error::MisplacedSoftmax);
        }
        Ok(())
    }

    /// Draws weights that keep a signal's variance from layer to layer: He's for rectifiers, and
    /// otherwise Glorot's, divided by the gain.
    pub(crate) fn randomize<T: Real>(&self, parameters: &mut Parameters<T>, random: &mut Random) {
        let glorot = libm::sqrt(6.0 / (self.inputs() + self.units()) as f64);
        let limit = match self.activation {
            Activation::Relu | Activation::LeakyRelu { .. } => {
                libm::sqrt(6.0 / self.inputs() as f64)
            }
            Activation::Linear { slope } | Activation::Ramp { slope, .. } => glorot / slope.abs(),
            Activation::Sigmoid { gain } | Activation::BipolarSigmoid { gain } => {
                2.0 * glorot / gain
            }
            _ => glorot,
        };
        parameters
            .view_mut(self.weights)
            .transpose()
            .fill_with(|_, _| T::of(random.uniform(-limit, limit)));
    }

    /// `net ← inputs·W + b`.
    #[inline]
    #[doc(hidden)]
    pub fn net_inputs<T: Real>(
        &self,
        net: ViewMut<'_, T>,
        parameters: &Parameters<T>,
        inputs: View<'_, T>,
    ) {
        product(net, self.start(parameters), inputs, parameters.view(self.weights));
    }

    /// b, as what a product starts from.
    #[inline(always)]
    #[doc(hidden)]
    pub fn start<'p, T: Real>(&self, parameters: &'p Parameters<T>) -> Start<'p, T> {
        self.biases.map_or(Start::Zero, |biases| Start::Row(parameters.view(biases).values()))
    }

    /// `outputs ← f(inputs·W + b)`. The few units of an output layer get a line each, so that
    /// vectors are filled with samples.
    #[inline]
    #[doc(hidden)]
    pub fn forward<T: Real>(
        &self,
        outputs: &mut Matrix<T>,
        parameters: &Parameters<T>,
        inputs: View<'_, T>,
        is_output: bool,
        threads: &Threads,
    ) {
        let rows = inputs.shape().rows();
        let across = is_output && rows >= 8 && self.units() <= 4;
        let order = if across { Order::ColumnMajor } else { Order::RowMajor };
        let outputs = outputs.reshape(rows, self.units(), order);
        threads.only_if(!across).share(
            outputs,
            rows,
            self.weights.shape().size(),
            |rows, mut outputs| {
                self.net_inputs(outputs.reborrow(), parameters, inputs.rows(rows));
                self.activation.apply_rows(outputs);
            },
        );
    }
}
