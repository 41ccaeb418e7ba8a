//! Elman's recurrent network (1990). The context units hold the hidden layer's last outputs:
//!
//! hₜ = f(Wₓ·xₜ + Wₕ·hₜ₋₁ + b),  yₜ = g(Wᵧ·hₜ + c),  h₀ = 0

use nn_activations::Activation;
use nn_math::{Matrix, Order, Random, Real, Samples, Start, Threads, View, product};

use crate::{
    Block, Connection, Error, Layer, Network, Parameters, Weights, WeightsMut, parameters::Part,
};

/// One of an [`Elman`] network's three matrices of weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ElmanWeights {
    /// Wₓ, as hidden units × inputs.
    Input,
    /// Wₕ, as hidden units × context units.
    Context,
    /// Wᵧ, as outputs × hidden units.
    Output,
}

/// A recurrent network with one hidden layer. Its [`Parameters`] are Wₓ, b, Wₕ, Wᵧ and c.
///
/// ```
/// use nn_core::{Activation, Context, Elman, Layer};
///
/// // A linear unit that feeds itself keeps a running sum.
/// let unit = Layer::new([[1.0]], None, Activation::LINEAR)?;
/// let adder = Elman::from_layers(&unit, [[1.0]], &unit)?;
/// let mut context = Context::new();
/// adder.step(&[2.0], &mut context)?;
/// assert_eq!(adder.step(&[3.0], &mut context)?, [5.0]);
/// context.reset();
/// assert_eq!(adder.step(&[3.0], &mut context)?, [3.0]);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Record<T>", into = "Record<T>"))]
pub struct Elman<T: Real = f32> {
    hidden: Connection,
    context: Block,
    output: Connection,
    parameters: Parameters<T>,
}

/// The context units' values, and room to compute in. It starts at zero, and fits any network.
#[derive(Debug, Clone, Default)]
pub struct Context<T: Real = f32> {
    /// A row for each sequence, or none after a reset.
    units: Matrix<T>,
    /// The context that the last call began with, then the hidden outputs of each of its steps.
    hidden: Matrix<T>,
    outputs: Matrix<T>,
}

impl<T: Real> Context<T> {
    /// The context at the start of a sequence.
    pub fn new() -> Self {
        Self::default()
    }

    /// A context that goes on from known values of the hidden units.
    pub fn from_values(values: &[T]) -> Self {
        Self { units: Matrix::copy_of(View::row(values)), ..Self::default() }
    }

    /// Forgets the sequence so far.
    pub fn reset(&mut self) {
        self.units.reshape(0, 0, Order::RowMajor);
    }

    /// The hidden units' last outputs; empty at the start of a sequence.
    pub fn values(&self) -> &[T] {
        &self.units.values()[..self.units.shape().columns()]
    }

    /// For rules: the rows of context that [`Elman::unroll`] began with, then those of each step;
    /// and the outputs.
    #[doc(hidden)]
    pub fn unrolled(&self) -> (View<'_, T>, View<'_, T>) {
        (self.hidden.view(), self.outputs.view())
    }
}

impl<T: Real> Elman<T> {
    /// A network with random weights. `hidden` and `output` are a layer's units and its activation.
    pub fn new(
        inputs: usize,
        hidden: (usize, Activation),
        output: (usize, Activation),
        seed: u64,
    ) -> Result<Self, Error> {
        let (mut network, mut random) = (Self::zeros(inputs, hidden, output)?, Random::new(seed));
        network.hidden.randomize(&mut network.parameters, &mut random);
        network.output.randomize(&mut network.parameters, &mut random);
        // The context's eigenvalues then reach about 0.8: it fades, but slowly.
        let limit = 0.8 * libm::sqrt(3.0 / hidden.0 as f64);
        network
            .parameters
            .view_mut(network.context)
            .fill_with(|_, _| T::of(random.uniform(-limit, limit)));
        Ok(network)
    }

    /// A network with given weights and biases, in the order of its [`Parameters`].
    pub fn from_values(
        inputs: usize,
        hidden: (usize, Activation),
        output: (usize, Activation),
        values: &[T],
    ) -> Result<Self, Error> {
        // Counted first, so that a false description takes no memory.
        let fan_in = inputs.saturating_add(hidden.0).saturating_add(output.0).saturating_add(1);
        Error::check_size(
            "weights and biases",
            fan_in.saturating_mul(hidden.0).saturating_add(output.0),
            values.len(),
        )?;
        let mut network = Self::zeros(inputs, hidden, output)?;
        network.parameters.set_values(values)?;
        Ok(network)
    }

    /// A network from its two layers and Wₕ, which has a row for each hidden unit.
    pub fn from_layers<'a>(
        hidden: &Layer<T>,
        context: impl Into<Samples<'a, T>>,
        output: &Layer<T>,
    ) -> Result<Self, Error> {
        let context = context.into();
        Error::check_size("columns of context weights", hidden.outputs(), context.columns())?;
        Error::check_size("inputs of the output layer", hidden.outputs(), output.inputs())?;
        let with_biases = |layer: &Layer<T>| {
            let mut values: alloc::vec::Vec<T> = layer.parameters().values().collect();
            values.resize((layer.inputs() + 1) * layer.outputs(), T::ZERO);
            values
        };
        let values = [&with_biases(hidden), context.values(), &with_biases(output)].concat();
        let shape = |layer: &Layer<T>| (layer.outputs(), layer.activation());
        Self::from_values(hidden.inputs(), shape(hidden), shape(output), &values)
    }

    fn zeros(
        inputs: usize,
        (units, f): (usize, Activation),
        (outputs, g): (usize, Activation),
    ) -> Result<Self, Error> {
        Connection::check_activation(f, units, false)?;
        Connection::check_activation(g, outputs, true)?;
        let parameters = Parameters::zeros(&[
            Part::Weights { inputs, units },
            Part::Biases { units },
            Part::WeightsByInput { inputs: units, units },
            Part::Weights { inputs: units, units: outputs },
            Part::Biases { units: outputs },
        ])?;
        let blocks = parameters.blocks();
        Ok(Self {
            hidden: Connection { weights: blocks[0], biases: Some(blocks[1]), activation: f },
            context: blocks[2],
            output: Connection { weights: blocks[3], biases: Some(blocks[4]), activation: g },
            parameters,
        })
    }

    /// The number of values in a step.
    pub fn inputs(&self) -> usize {
        self.hidden.inputs()
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.output.units()
    }

    /// The hidden layer: Wₓ, b and f.
    pub fn hidden_layer(&self) -> &Connection {
        &self.hidden
    }

    /// The output layer: Wᵧ, c and g.
    pub fn output_layer(&self) -> &Connection {
        &self.output
    }

    /// Where a matrix is in the [`Parameters`].
    #[doc(hidden)]
    pub fn block(&self, which: ElmanWeights) -> Block {
        [self.hidden.weights, self.context, self.output.weights][which as usize]
    }

    /// A matrix of weights.
    pub fn weights(&self, which: ElmanWeights) -> Weights<'_, T> {
        self.parameters.view(self.block(which)).transpose().to_nalgebra()
    }

    /// A matrix of weights, to change.
    pub fn weights_mut(&mut self, which: ElmanWeights) -> WeightsMut<'_, T> {
        self.parameters.view_mut(self.block(which)).transpose().into_nalgebra()
    }

    /// Takes one step, and returns its outputs. It allocates nothing once the context has been used.
    pub fn step<'c>(&self, input: &[T], context: &'c mut Context<T>) -> Result<&'c [T], Error> {
        self.check(input.len(), context)?;
        Ok(self.unroll(View::row(input), 1, context).line(0))
    }

    /// Takes a step for each row, going on from the context.
    pub fn run(
        &self,
        inputs: &Samples<'_, T>,
        context: &mut Context<T>,
    ) -> Result<Samples<'static, T>, Error> {
        const BLOCK: usize = 128;
        self.check(inputs.columns(), context)?;
        let mut outputs = Samples::zeros(inputs.rows(), self.outputs());
        for (index, outputs) in outputs.values_mut().chunks_mut(BLOCK * self.outputs()).enumerate()
        {
            let steps = index * BLOCK..index * BLOCK + outputs.len() / self.outputs();
            self.unroll(inputs.view().rows(steps), 1, context).copy_to(outputs);
        }
        Ok(outputs)
    }

    /// The outputs for a whole sequence, from a fresh context.
    pub fn predict(&self, inputs: &Samples<'_, T>) -> Result<Samples<'static, T>, Error> {
        self.run(inputs, &mut Context::new())
    }

    fn check(&self, inputs: usize, context: &Context<T>) -> Result<(), Error> {
        Error::check_size("inputs", self.inputs(), inputs)?;
        match context.units.shape().rows() {
            0 => Ok(()),
            rows => Error::check_size("context units", self.hidden.units(), context.values().len())
                .and(Error::check_size("sequences in the context", 1, rows)),
        }
    }

    /// The pass that rules build on: `batch` sequences at once, whose rows in `inputs` take turns.
    /// Panics if the inputs or the context have another shape.
    #[doc(hidden)]
    pub fn unroll<'c>(
        &self,
        inputs: View<'_, T>,
        batch: usize,
        context: &'c mut Context<T>,
    ) -> View<'c, T> {
        let (rows, units) = (inputs.shape().rows(), self.hidden.units());
        let (mut previous, mut rest) =
            context.hidden.reshape(batch + rows, units, Order::RowMajor).split_lines(batch);
        if context.units.shape().rows() == 0 {
            previous.values().fill(T::ZERO);
        } else {
            (0..batch)
                .for_each(|row| previous.line(row).copy_from_slice(context.units.view().line(row)));
        }
        // Only the context's share has to wait for the step before.
        self.hidden.net_inputs(rest.reborrow(), &self.parameters, inputs);
        for _ in 0..rows / batch {
            let (mut now, later) = rest.split_lines(batch);
            product(
                now.reborrow(),
                Start::Keep,
                previous.view(),
                self.parameters.view(self.context),
            );
            self.hidden.activation.apply_rows(now.reborrow());
            (previous, rest) = (now, later);
        }
        let mut last = context.units.reshape(batch, units, Order::RowMajor);
        (0..batch).for_each(|row| last.line(row).copy_from_slice(previous.line(row)));
        let hidden = context.hidden.view().rows(batch..batch + rows);
        self.output.forward(&mut context.outputs, &self.parameters, hidden, true, Threads::one());
        context.outputs.view()
    }
}

impl<T: Real> Network<T> for Elman<T> {
    fn parameters(&self) -> &Parameters<T> {
        &self.parameters
    }

    fn parameters_mut(&mut self) -> &mut Parameters<T> {
        &mut self.parameters
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Record<T> {
    inputs: usize,
    hidden: (usize, Activation),
    output: (usize, Activation),
    parameters: alloc::vec::Vec<T>,
}

#[cfg(feature = "serde")]
impl<T: Real> From<Elman<T>> for Record<T> {
    fn from(network: Elman<T>) -> Self {
        let [hidden, output] =
            [network.hidden, network.output].map(|layer| (layer.units(), layer.activation));
        Self {
            inputs: network.inputs(),
            hidden,
            output,
            parameters: network.parameters.values().collect(),
        }
    }
}

#[cfg(feature = "serde")]
impl<T: Real> TryFrom<Record<T>> for Elman<T> {
    type Error = Error;

    fn try_from(record: Record<T>) -> Result<Self, Error> {
        Self::from_values(record.inputs, record.hidden, record.output, &record.parameters)
    }
}
