//! Seeded draws that are the same on every platform.

use core::f64::consts::TAU;

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// A xoshiro256++ generator. Draws are derived from its words here, so that no change of algorithm
/// in a dependency changes a seeded result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// An unrelated seed for each job, so that results do not depend on which thread runs it.
    pub fn job_seed(seed: u64, job: u64) -> u64 {
        Self::new(Self::new(seed).word() ^ job).word()
    }

    /// 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from `low` up to `high`.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.word() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.uniform(0.0, 1.0) < probability
    }

    /// A draw from the standard normal distribution, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(self.uniform(1.0, 0.0)));
        radius * libm::cos(self.uniform(0.0, TAU))
    }

    /// A whole number below `limit`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.word()) * limit as u128) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<I>(&mut self, items: &mut [I]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
