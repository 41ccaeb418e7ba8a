//! Running a feedforward network.

use alloc::vec::Vec;

use nn_math::{Matrix, Real, Samples, Threads, View, kernel, row, simd::Lanes};

use crate::{Error, Feedforward};

/// Room for the outputs of every layer. It grows to fit any network, and is then reused.
#[derive(Debug, Clone, Default)]
pub struct Workspace<T: Real = f32> {
    outputs: Vec<Matrix<T>>,
}

impl<T: Real> Workspace<T> {
    /// An empty workspace.
    pub fn new() -> Self {
        Self::default()
    }

    /// The padded line that a layer put out for a single sample.
    #[doc(hidden)]
    #[inline(always)]
    pub fn line(&self, layer: usize) -> &[T] {
        self.outputs[layer].values()
    }

    #[inline(always)]
    fn layers(&mut self, count: usize) -> &mut [Matrix<T>] {
        if self.outputs.len() < count {
            self.outputs.resize_with(count, Matrix::default);
        }
        &mut self.outputs[..count]
    }
}

kernel! {
    fn forward_one<T, V>(isa, network: &Feedforward<T>, input: &[T], workspace: &mut Workspace<T>) {
        network.forward_inline::<V>(isa, input, workspace);
    }
}

impl<T: Real> Feedforward<T> {
    /// The outputs for one sample.
    pub fn predict(&self, input: &[T]) -> Result<Vec<T>, Error> {
        Ok(self.predict_with(input, &mut Workspace::new())?.to_vec())
    }

    /// The outputs for one sample, without allocating once the workspace has been used.
    #[inline]
    pub fn predict_with<'w>(
        &self,
        input: &[T],
        workspace: &'w mut Workspace<T>,
    ) -> Result<&'w [T], Error> {
        Error::check_size("inputs", self.inputs(), input.len())?;
        forward_one(self, input, workspace);
        Ok(&workspace.line(self.layers.len() - 1)[..self.outputs()])
    }

    /// The outputs for many samples.
    pub fn predict_all(
        &self,
        inputs: &Samples<'_, T>,
        threads: &Threads,
    ) -> Result<Samples<'static, T>, Error> {
        Error::check_size("inputs", self.inputs(), inputs.columns())?;
        let (block, width, cost) =
            (self.block_rows(), self.outputs(), self.parameters.padded().len());
        let job = block * (4 * Threads::WORTH_A_THREAD).div_ceil(block * cost).max(2);
        let mut outputs = Samples::zeros(inputs.rows(), width);
        let threads =
            threads.only_if(inputs.rows().saturating_mul(cost) > 16 * Threads::WORTH_A_THREAD);
        threads.each_chunk(outputs.values_mut(), job * width, |index, outputs| {
            let workspace = &mut Workspace::new();
            for (outputs, first) in
                outputs.chunks_mut(block * width).zip((index * job..).step_by(block))
            {
                let inputs = inputs.view().rows(first..first + outputs.len() / width);
                self.forward(inputs, workspace).copy_to(outputs);
            }
        });
        Ok(outputs)
    }

    /// The pass for one sample, to inline into a kernel. Values after the sample's are ignored.
    #[doc(hidden)]
    #[inline(always)]
    pub fn forward_inline<V: Lanes<Real = T>>(
        &self,
        isa: V::Isa,
        input: &[T],
        workspace: &mut Workspace<T>,
    ) {
        let mut input = input;
        for (layer, outputs) in self.layers.iter().zip(workspace.layers(self.layers.len())) {
            let outputs = outputs.reshape_to_row(layer.units());
            row::times::<V>(
                isa,
                outputs,
                layer.start(&self.parameters),
                input,
                self.parameters.view(layer.weights),
            );
            layer.activation.apply_inline::<V>(isa, outputs, layer.units());
            input = outputs;
        }
    }

    /// The outputs for a sample in each row.
    fn forward<'w>(&self, inputs: View<'w, T>, workspace: &'w mut Workspace<T>) -> View<'w, T> {
        let (mut inputs, last) = (inputs, self.layers.len() - 1);
        for (index, (layer, outputs)) in
            self.layers.iter().zip(workspace.layers(last + 1)).enumerate()
        {
            layer.forward(outputs, &self.parameters, inputs, index == last, Threads::one());
            inputs = outputs.view();
        }
        inputs
    }

    /// How many rows to pass at once: few enough for a small network's outputs to stay in the
    /// first-level cache, and enough to repay reading a large one's weights.
    #[doc(hidden)]
    pub fn block_rows(&self) -> usize {
        if self.parameters.padded().len() < 16_384 {
            96
        } else {
            // Very wide layers take fewer, to bound the memory.
            ((1 << 24) / self.layers.iter().map(|layer| layer.units()).sum::<usize>()).clamp(1, 192)
        }
    }
}
