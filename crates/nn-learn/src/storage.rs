//! Storing patterns ξ in a Hopfield network of N units. The diagonal stays zero.
//!
//! | Rule | Weights | Holds |
//! |---|---|---|
//! | Hebb | wᵢⱼ += ξᵢ·ξⱼ/N | about 0.14·N unrelated patterns |
//! | Storkey (1997) | wᵢⱼ += (ξᵢ·ξⱼ − ξᵢ·hⱼᵢ − hᵢⱼ·ξⱼ)/N, with hᵢⱼ = Σ wᵢₖ·ξₖ over k ≠ i, j | more, and somewhat alike |
//! | Projection | W = Ξ⁺·Ξ, the projection onto the span of the patterns | up to N, however alike |

use alloc::vec::Vec;

use nn_core::Hopfield;
use nn_math::{Matrix, Order, Real, Samples, Start, View, orthonormalize, product, vector};

use crate::Error;

/// A rule that stores patterns in a [`Hopfield`] network.
///
/// ```
/// use nn_learn::{Hopfield, Storage};
///
/// let mut memory = Hopfield::new(5)?;
/// let unstable = Storage::default().store(&mut memory, [[1.0, 1.0, 1.0, -1.0, -1.0]])?;
/// assert!(unstable.is_empty());
/// assert_eq!(memory.recall(&[1.0, -1.0, 1.0, -1.0, -1.0])?.state, [1.0, 1.0, 1.0, -1.0, -1.0]);
/// # Ok::<(), nn_learn::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Storage {
    /// Hopfield's own rule.
    Hebb,
    /// Hebb's rule, less what the weights already say. It is still local and incremental.
    Storkey,
    /// The pseudo-inverse rule. It sets the weights afresh from all the patterns so far.
    #[default]
    Projection,
}

impl Storage {
    /// Adds patterns of ±1 to those that the network has. Returns the indices of all its
    /// patterns, old or new, that are now not stable.
    pub fn store<'a, T: Real>(
        self,
        network: &mut Hopfield<T>,
        patterns: impl Into<Samples<'a, T>>,
    ) -> Result<Vec<usize>, Error> {
        let patterns = patterns.into();
        network.remember(&patterns)?;
        let (units, share) = (network.units(), T::of(1.0 / network.units() as f64));
        match self {
            Self::Hebb => {
                let mut scaled = Matrix::copy_of(patterns.view());
                vector::scale(scaled.values_mut(), share);
                add_products(network, Start::Keep, patterns.view(), scaled.view());
            }
            Self::Storkey => {
                for xi in patterns.iter() {
                    // With h = W·ξ, hᵢⱼ is hᵢ − wᵢⱼ·ξⱼ, so the change is two outer products and 2·W.
                    let h = Matrix::product(View::row(xi), network.outgoing());
                    let h = h.view().line(0);
                    let left = Samples::from_fn(2, units, |row, i| [xi[i], h[i]][row]);
                    let mut right = Matrix::zeros(2, units, Order::RowMajor);
                    right.view_mut().fill_with(|row, j| share * [xi[j] - h[j], -xi[j]][row]);
                    vector::scale(network.outgoing_mut().values(), T::ONE + share + share);
                    add_products(network, Start::Keep, left.view(), right.view());
                }
            }
            Self::Projection => {
                let all = network.patterns();
                let mut basis =
                    Samples::from_fn(all.rows(), units, |row, unit| all.row(row)[unit].widen());
                orthonormalize(&mut basis);
                let basis =
                    Samples::from_fn(basis.rows(), units, |row, unit| T::of(basis.row(row)[unit]));
                add_products(network, Start::Zero, basis.view(), basis.view());
                // A unit that the others say nothing about has only rounding for weights.
                let weights = &mut network.outgoing_mut();
                weights
                    .values()
                    .iter_mut()
                    .filter(|weight| weight.abs() < T::of(4.0) * T::EPSILON)
                    .for_each(|weight| *weight = T::ZERO);
            }
        }
        Ok(network.unstable_patterns())
    }
}

/// W ← start + aᵀ·b, with a zero diagonal.
fn add_products<T: Real>(
    network: &mut Hopfield<T>,
    start: Start<'_, T>,
    a: View<'_, T>,
    b: View<'_, T>,
) {
    product(network.outgoing_mut(), start, a.transpose(), b);
    network.weights_mut().fill_diagonal(T::ZERO);
}
