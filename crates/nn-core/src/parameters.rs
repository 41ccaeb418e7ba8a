//! All the weights and biases of a network, in one buffer.

use alloc::vec::Vec;

use nn_math::{Buffer, Order, Real, Shape, View, ViewMut};

use crate::Error;

/// The most weights and biases that a network may have.
pub const MAX_PARAMETERS: usize = 1 << 27;

/// A network whose parameters a rule can change.
pub trait Network<T: Real>: Clone + Send + Sync {
    /// Its weights and biases.
    fn parameters(&self) -> &Parameters<T>;

    /// Its weights and biases, to change.
    fn parameters_mut(&mut self) -> &mut Parameters<T>;
}

/// One matrix of parameters, as inputs × units. Biases have one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct Block {
    offset: usize,
    shape: Shape,
}

impl Block {
    /// Its size and layout.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// Where it lies in [`Parameters::padded`].
    #[inline]
    pub fn range(self) -> core::ops::Range<usize> {
        self.offset..self.offset + self.shape.size()
    }
}

/// What a block holds.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Part {
    Weights {
        inputs: usize,
        units: usize,
    },
    /// Weights whose lines run across the units, however few those are.
    WeightsByInput {
        inputs: usize,
        units: usize,
    },
    Biases {
        units: usize,
    },
}

/// So few units would leave most of a vector empty, so their lines run along the inputs instead.
#[inline]
pub(crate) fn is_narrow(inputs: usize, units: usize) -> bool {
    units <= 4 && inputs >= 8
}

/// Weights and biases; or anything with a number for each of them, such as a gradient.
///
/// [`values`](Self::values) has them in the order that files use: layer by layer, first each
/// unit's weights in the order of its inputs, then the layer's biases.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameters<T: Real> {
    buffer: Buffer<T>,
    blocks: Vec<Block>,
    /// In memory, all weights come before all biases.
    first_bias: usize,
}

impl<T: Real> Parameters<T> {
    pub(crate) fn zeros(parts: &[Part]) -> Result<Self, Error> {
        let dimensions = |part: &Part| match *part {
            Part::Weights { inputs, units } if is_narrow(inputs, units) => {
                (inputs, units, Order::ColumnMajor)
            }
            Part::Weights { inputs, units } | Part::WeightsByInput { inputs, units } => {
                (inputs, units, Order::RowMajor)
            }
            Part::Biases { units } => (1, units, Order::RowMajor),
        };
        let mut count = 0usize;
        for (inputs, units, _) in parts.iter().map(dimensions) {
            Error::check_limit("inputs", MAX_PARAMETERS, inputs)?;
            Error::check_limit("units", MAX_PARAMETERS, units)?;
            count = count.saturating_add(inputs.saturating_mul(units));
        }
        Error::check_limit("weights", MAX_PARAMETERS, count)?;

        let shapes = parts
            .iter()
            .map(dimensions)
            .map(|(inputs, units, order)| Shape::padded::<T>(inputs, units, order));
        let mut blocks: Vec<Block> = shapes.map(|shape| Block { offset: 0, shape }).collect();
        let (mut end, mut first_bias) = (0, 0);
        for biases in [false, true] {
            first_bias = end;
            for (block, part) in blocks.iter_mut().zip(parts) {
                if matches!(part, Part::Biases { .. }) == biases {
                    block.offset = end;
                    end += block.shape.size();
                }
            }
        }
        Ok(Self { buffer: Buffer::zeros(end), blocks, first_bias })
    }

    /// Zeros in the same layout.
    pub fn zeros_like(&self) -> Self {
        Self { buffer: Buffer::zeros(self.buffer.len()), blocks: self.blocks.clone(), ..*self }
    }

    /// Whether the other has the same layout.
    #[inline]
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        self.blocks == other.blocks
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.shape.lines() * block.shape.line_len()).sum()
    }

    /// The numbers, in the documented order.
    pub fn values(&self) -> impl Iterator<Item = T> + '_ {
        self.blocks.iter().flat_map(|&block| self.view(block).transpose().iter())
    }

    /// Sets the numbers from a slice in the documented order. They must be finite.
    pub fn set_values(&mut self, values: &[T]) -> Result<(), Error> {
        Error::check_size("weights and biases", self.count(), values.len())?;
        Error::check_finite("a weight", values)?;
        self.update(|index, _| values[index]);
        Ok(())
    }

    /// Replaces each number, in the documented order, with a function of its index and itself.
    pub fn update(&mut self, mut new: impl FnMut(usize, T) -> T) {
        let mut index = 0;
        for block in &self.blocks {
            let (values, (down, across)) = (&mut self.buffer[block.range()], block.shape.steps());
            for unit in 0..block.shape.columns() {
                for input in 0..block.shape.rows() {
                    let value = &mut values[input * down + unit * across];
                    *value = new(index, *value);
                    index += 1;
                }
            }
        }
    }

    /// The matrices, in the documented order.
    #[inline]
    #[doc(hidden)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// One matrix.
    #[inline]
    #[doc(hidden)]
    pub fn view(&self, block: Block) -> View<'_, T> {
        View::new(&self.buffer[block.offset..], block.shape)
    }

    /// One matrix, to change.
    #[inline]
    #[doc(hidden)]
    pub fn view_mut(&mut self, block: Block) -> ViewMut<'_, T> {
        ViewMut::new(&mut self.buffer[block.offset..], block.shape)
    }

    /// The whole buffer, for element-wise rules. Its padding is zero.
    #[inline]
    #[doc(hidden)]
    pub fn padded(&self) -> &[T] {
        &self.buffer
    }

    /// The whole buffer, to change. A rule must leave a zero with a zero gradient as it is.
    #[inline]
    #[doc(hidden)]
    pub fn padded_mut(&mut self) -> &mut [T] {
        &mut self.buffer
    }

    /// Where the weights end and the biases begin in [`padded`](Self::padded).
    #[inline]
    #[doc(hidden)]
    pub fn first_bias(&self) -> usize {
        self.first_bias
    }
}

#[cfg(feature = "serde")]
mod record {
    use super::{Error, Order, Parameters, Part, Real, Vec};

    /// The layout depends on the processor, so only sizes and unpadded values are kept.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Record<T> {
        /// Inputs (0 for biases), units, and whether the lines run across the units.
        blocks: Vec<(usize, usize, bool)>,
        values: Vec<T>,
    }

    impl<T: Real + serde::Serialize> serde::Serialize for Parameters<T> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let blocks = self.blocks.iter().map(|&super::Block { offset, shape }| {
                let inputs = if offset < self.first_bias { shape.rows() } else { 0 };
                (inputs, shape.columns(), shape.order() == Order::RowMajor)
            });
            Record { blocks: blocks.collect(), values: self.values().collect() }
                .serialize(serializer)
        }
    }

    impl<'de, T: Real + serde::Deserialize<'de>> serde::Deserialize<'de> for Parameters<T> {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            restore(Record::deserialize(deserializer)?).map_err(serde::de::Error::custom)
        }
    }

    fn restore<T: Real>(Record { blocks, values }: Record<T>) -> Result<Parameters<T>, Error> {
        let sizes = blocks.iter().map(|&(inputs, units, _)| inputs.max(1).saturating_mul(units));
        Error::check_size(
            "weights and biases",
            sizes.fold(0, usize::saturating_add),
            values.len(),
        )?;
        if blocks.is_empty() {
            return Ok(Parameters::default());
        }
        let parts = blocks.iter().map(|&(inputs, units, by_input)| match inputs {
            0 => Part::Biases { units },
            _ if by_input => Part::WeightsByInput { inputs, units },
            _ => Part::Weights { inputs, units },
        });
        let mut parameters = Parameters::zeros(&parts.collect::<Vec<_>>())?;
        parameters.set_values(&values)?;
        Ok(parameters)
    }
}
