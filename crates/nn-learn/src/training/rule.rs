//! What a rule gives the loop.

use nn_core::Network;
use nn_math::{Random, Real, Threads};

use crate::{Error, Measure};

/// One update, as the loop asks for it.
#[derive(Debug)]
pub struct Step<'a> {
    /// The rows, or sequences, of this batch.
    pub items: &'a [u32],
    /// Those of a batch that comes soon, if they are shuffled.
    pub upcoming: &'a [u32],
    /// The epochs done so far, with the fraction of this one.
    pub elapsed: f64,
    /// The most epochs that the run may take.
    pub epochs: usize,
    /// The run's seed, and how many updates came before this one.
    pub draws: (u64, u64),
    pub threads: &'a Threads,
}

impl Step<'_> {
    /// A seed for this update's own random draws.
    pub(crate) fn seed(&self) -> u64 {
        Random::job_seed(!self.draws.0, self.draws.1)
    }
}

/// What an update found.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Outcome {
    /// The sum of the rows' losses.
    pub loss: f64,
    /// 0 from a rule whose error only [`Rule::score`] can tell.
    pub rows: usize,
    /// Whether no later step can help.
    pub settled: bool,
}

impl Outcome {
    #[inline]
    pub(crate) fn new(loss: f64, rows: usize) -> Self {
        Self { loss, rows, settled: false }
    }

    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        *self = Self { loss: self.loss + other.loss, rows: self.rows + other.rows, ..other };
    }

    #[inline]
    pub(crate) fn mean(self) -> f64 {
        self.loss / self.rows.max(1) as f64
    }
}

/// A learning rule's settings. Only this crate implements it; use it through a [`Trainer`](crate::Trainer).
pub trait Rule<T: Real>: Clone + Sync {
    /// The network that it trains.
    type Network: Network<T>;
    /// The data that it learns from.
    type Data<'a>: Sync;
    /// What it remembers from step to step.
    #[doc(hidden)]
    type State: Clone + Send;
    /// Memory that it reuses, whose contents do not matter.
    #[doc(hidden)]
    type Scratch: Default + Send;

    /// Whether the error rises and falls so much that each epoch must be scored, and the best kept.
    #[doc(hidden)]
    const POCKET: bool = false;

    /// Whether the error may be negative, so that its size says nothing about divergence.
    #[doc(hidden)]
    const SIGNED: bool = false;

    /// How many items an epoch has.
    #[doc(hidden)]
    fn items(data: &Self::Data<'_>) -> usize;

    /// The most items in one update.
    #[doc(hidden)]
    fn batch_size(&self) -> usize {
        usize::MAX
    }

    /// About how many multiplications an item takes.
    #[doc(hidden)]
    fn cost(&self, network: &Self::Network, _: &Self::Data<'_>) -> usize {
        network.parameters().padded().len()
    }

    /// Asks for these items to be brought into the cache.
    #[doc(hidden)]
    fn prefetch(_: &Self::Data<'_>, _items: &[u32]) {}

    /// Checks the settings, and that network and data fit them and each other.
    #[doc(hidden)]
    fn check(&self, network: &Self::Network, data: &Self::Data<'_>) -> Result<(), Error>;

    /// The checks that read all the data, and so are made once for it.
    #[doc(hidden)]
    fn check_values(&self, _: &Self::Network, _: &Self::Data<'_>) -> Result<(), Error> {
        Ok(())
    }

    #[doc(hidden)]
    fn begin(
        &self,
        network: &Self::Network,
        data: &Self::Data<'_>,
        random: &mut Random,
    ) -> Result<Self::State, Error>;

    /// Whether a state, which may have been deserialised, belongs to this network.
    #[doc(hidden)]
    fn resumes(&self, _: &Self::State, _: &Self::Network) -> bool {
        true
    }

    #[doc(hidden)]
    fn step(
        &self,
        network: &mut Self::Network,
        data: &Self::Data<'_>,
        state: &mut Self::State,
        scratch: &mut Self::Scratch,
        step: Step<'_>,
    ) -> Outcome;

    #[doc(hidden)]
    fn score(
        &self,
        network: &Self::Network,
        data: &Self::Data<'_>,
        measure: &Measure,
        scratch: &mut Self::Scratch,
        threads: &Threads,
    ) -> f64;

    #[doc(hidden)]
    fn diverged(&self, epoch: usize) -> Error {
        Error::Diverged { epoch }
    }
}
