//! Letting a Hopfield network settle. The fields are computed once, and then only corrected for
//! the units that flip.

use alloc::{vec, vec::Vec};

use nn_math::{Matrix, Order, Random, Real, Samples, Start, Threads, product, vector};

use crate::{Error, Hopfield};

/// A network that is still moving after so many sweeps counts as in a cycle.
const MOST_SWEEPS: usize = 1000;
/// Probes whose first fields are one product, so that the weights are read once for all of them.
const BLOCK: usize = 48;

/// The order in which units are updated. A unit whose field is zero stays as it is; an unknown
/// one whose field is zero becomes 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dynamics {
    /// One at a time, the unknown ones first, in a shuffled order that every sweep repeats.
    /// With symmetric weights the energy never rises.
    Asynchronous {
        /// Decides the order.
        seed: u64,
    },
    /// All at once, which may end in a cycle of two states.
    Synchronous,
}

impl Default for Dynamics {
    fn default() -> Self {
        Self::Asynchronous { seed: 0 }
    }
}

impl Dynamics {
    /// The order of a sweep over so many units.
    #[doc(hidden)]
    pub fn order(self, units: usize) -> Vec<u32> {
        let mut order: Vec<u32> = (0..units as u32).collect();
        if let Self::Asynchronous { seed } = self {
            Random::new(seed).shuffle(&mut order);
        }
        order
    }
}

/// What a recall ended on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reached {
    /// The pattern with this index.
    Stored(usize),
    /// The negative of the pattern with this index.
    Inverted(usize),
    /// A stable state that was never stored.
    Spurious,
    /// No stable state.
    Cycle,
}

impl Reached {
    /// The name of each variant, in order.
    pub const NAMES: [&'static str; 4] = ["stored", "inverted", "spurious", "cycle"];

    /// One of [`NAMES`](Self::NAMES).
    pub fn name(self) -> &'static str {
        Self::NAMES[match self {
            Self::Stored(_) => 0,
            Self::Inverted(_) => 1,
            Self::Spurious => 2,
            Self::Cycle => 3,
        }]
    }

    /// The index of the pattern that was reached, or whose negative was.
    pub fn pattern(self) -> Option<usize> {
        match self {
            Self::Stored(index) | Self::Inverted(index) => Some(index),
            Self::Spurious | Self::Cycle => None,
        }
    }
}

/// The end of a recall.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Recall<T = f32> {
    /// The units, each 1 or −1.
    pub state: Vec<T>,
    /// What that state is.
    pub reached: Reached,
    /// Its energy.
    pub energy: f64,
    /// How many times a unit changed.
    pub flips: usize,
}

impl<T: Real> Hopfield<T> {
    /// Settles asynchronously from a probe. Each cell counts by its sign; 0 and NaN are unknown.
    pub fn recall(&self, probe: &[T]) -> Result<Recall<T>, Error> {
        self.recall_with(probe, Dynamics::default(), |_| {})
    }

    /// Settles from a probe, and shows `observe` the state after each change.
    pub fn recall_with(
        &self,
        probe: &[T],
        dynamics: Dynamics,
        observe: impl FnMut(&[T]),
    ) -> Result<Recall<T>, Error> {
        let (state, mut fields) = self.fields(&Samples::new(probe, probe.len())?)?;
        let order = dynamics.order(self.units());
        Ok(self.settle(state.row(0).to_vec(), fields.view_mut().line(0), dynamics, &order, observe))
    }

    /// Settles from each of many probes, which is several times faster than one by one.
    pub fn recall_all(
        &self,
        probes: &Samples<'_, T>,
        dynamics: Dynamics,
        threads: &Threads,
    ) -> Result<Vec<Recall<T>>, Error> {
        let order = dynamics.order(self.units());
        let threads =
            threads.only_if(probes.values().len() * self.units() > 16 * Threads::WORTH_A_THREAD);
        let len =
            probes.rows().div_ceil(probes.rows().div_ceil(BLOCK).next_multiple_of(2).max(1)).max(8);
        let blocks = threads.map(probes.rows().div_ceil(len), |block| {
            let (states, mut fields) =
                self.fields(&probes.slice(block * len..probes.rows().min((block + 1) * len)))?;
            let settle = |(row, state): (usize, &[T])| {
                self.settle(state.to_vec(), fields.view_mut().line(row), dynamics, &order, |_| {})
            };
            Ok(states.iter().enumerate().map(settle).collect::<Vec<_>>())
        });
        Ok(blocks.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
    }

    /// The energy of a state, whose cells count as in a probe.
    pub fn energy(&self, state: &[T]) -> Result<f64, Error> {
        let (state, fields) = self.fields(&Samples::new(state, state.len())?)?;
        Ok(self.energy_from(state.row(0), fields.view().line(0)))
    }

    /// The indices of the patterns that a recall would move away from.
    pub fn unstable_patterns(&self) -> Vec<usize> {
        let Ok((_, fields)) = self.fields(&self.patterns) else { return Vec::new() };
        let is_unstable = |&index: &usize| {
            let (fields, pattern) = (fields.view().line(index), self.patterns.row(index));
            let noise = rounding_noise(fields);
            pattern.iter().zip(fields).any(|(&unit, &field)| next_value(unit, field, noise) != unit)
        };
        (0..self.patterns.rows()).filter(is_unstable).collect()
    }

    /// The probes as 1, −1 and 0, and the field of each unit.
    fn fields(&self, probes: &Samples<'_, T>) -> Result<(Samples<'static, T>, Matrix<T>), Error> {
        Error::check_size("cells in a probe", self.units(), probes.columns())?;
        let sign =
            |&cell: &T| T::of(f64::from(i8::from(cell > T::ZERO) - i8::from(cell < T::ZERO)));
        let states =
            Samples::new(probes.values().iter().map(sign).collect::<Vec<_>>(), self.units())?;
        let mut fields = Matrix::zeros(probes.rows(), self.units(), Order::RowMajor);
        product(
            fields.view_mut(),
            Start::Row(self.biases().values()),
            states.view(),
            self.outgoing(),
        );
        Ok((states, fields))
    }

    fn energy_from(&self, state: &[T], fields: &[T]) -> f64 {
        -0.5 * (vector::dot(state, fields) + vector::dot(state, self.biases().values())).widen()
    }

    fn settle(
        &self,
        mut state: Vec<T>,
        fields: &mut [T],
        dynamics: Dynamics,
        order: &[u32],
        mut observe: impl FnMut(&[T]),
    ) -> Recall<T> {
        let (noise, mut flips) = (rounding_noise(fields), 0);
        let synchronous = dynamics == Dynamics::Synchronous;
        let mut frozen = vec![T::ZERO; if synchronous { state.len() } else { 0 }];
        // Brent's method: a cycle comes back to the state that was noted at a power of two.
        let mut noted = Vec::new();
        let mut settled = false;
        // Sweep 0 only fills in unknown cells, before their absence can mislead the known ones.
        for sweep in usize::from(synchronous || !state.contains(&T::ZERO))..=MOST_SWEEPS {
            let flips_before = flips;
            if synchronous {
                frozen.copy_from_slice(fields);
            }
            for unit in order.iter().map(|&unit| unit as usize) {
                let old = state[unit];
                let new =
                    next_value(old, if synchronous { frozen[unit] } else { fields[unit] }, noise);
                if new != old && (sweep > 0 || old == T::ZERO) {
                    state[unit] = new;
                    vector::blend(fields, T::ONE, self.outgoing().line(unit), new - old);
                    flips += 1;
                    if !synchronous {
                        observe(&state);
                    }
                }
            }
            settled = flips == flips_before;
            if synchronous && !settled {
                observe(&state);
            }
            if settled || noted == state {
                break;
            }
            if sweep.is_power_of_two() {
                noted.clone_from(&state);
            }
        }
        let reached = if settled { self.identify(&state) } else { Reached::Cycle };
        Recall { energy: self.energy_from(&state, fields), state, reached, flips }
    }

    fn identify(&self, state: &[T]) -> Reached {
        let find = |overlap: T| {
            // The first cells rule most patterns out.
            let agree = |pattern: &[T], len: usize| {
                vector::dot(&pattern[..len], state) == overlap * T::of(len as f64)
            };
            self.patterns.iter().position(|pattern| {
                agree(pattern, state.len().min(32)) && agree(pattern, state.len())
            })
        };
        find(T::ONE)
            .map(Reached::Stored)
            .or_else(|| find(-T::ONE).map(Reached::Inverted))
            .unwrap_or(Reached::Spurious)
    }
}

/// Fields within this of zero are ties that rounding has broken.
fn rounding_noise<T: Real>(fields: &[T]) -> T {
    T::of(64.0) * T::EPSILON * (vector::dot(fields, fields) / T::of(fields.len() as f64)).sqrt()
}

#[inline]
fn next_value<T: Real>(unit: T, field: T, noise: T) -> T {
    if unit == T::ZERO {
        if field < -noise { -T::ONE } else { T::ONE }
    } else if unit * field < -noise {
        -unit
    } else {
        unit
    }
}
