//! The gradient of a loss over all of some examples, for a caller with a rule of their own.

use alloc::vec::Vec;

use nn_core::{Feedforward, Parameters};
use nn_math::{Real, Threads};

use crate::{Error, Examples, Loss, pass, shards::Shards};

impl Loss {
    /// The mean loss of a network on some examples, and its gradient. For squared error, that is
    /// the gradient of ½ Σ (y − d)², averaged over the rows.
    pub fn gradient<T: Real>(
        self,
        network: &Feedforward<T>,
        examples: &Examples<'_, T>,
    ) -> Result<(f64, Parameters<T>), Error> {
        pass::check(network, examples, self)?;
        nn_core::Error::check_limit("rows", u32::MAX as usize, examples.rows())?;
        self.check_targets(network.output_layer().activation, examples.targets())?;
        let rows: Vec<u32> = (0..examples.rows() as u32).collect();
        let mut shards = Shards::default();
        let (sum, gradient) = shards.gradient(
            network,
            examples,
            &rows,
            (self, 1.0 / rows.len() as f64),
            Threads::one(),
        );
        Ok((sum / rows.len() as f64, core::mem::take(gradient)))
    }
}
