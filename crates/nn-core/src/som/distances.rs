//! One sample's distance to every unit, straight from the definition.

use nn_math::{Matrix, Order, Real, View, kernel, simd::Lanes};

use crate::{Distance, Error, Som};

/// The unit nearest to a sample. The lowest index wins a tie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Winner {
    /// Its index.
    pub unit: usize,
    /// How far the sample is from it: a measure of how unusual the sample is.
    pub distance: f64,
}

/// Room for a sample's distance to each unit. It grows to fit any map, and is then reused.
#[derive(Debug, Clone, Default)]
pub struct Distances<T: Real = f32>(Matrix<T>);

impl<T: Real> Distances<T> {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// The nearest unit that has not been returned yet.
    pub(super) fn take_nearest(&mut self, distance: Distance) -> Option<Winner> {
        let (unit, least) = smallest(self.0.values())?;
        self.0.values_mut()[unit] = T::INFINITY;
        let least = least.widen().max(0.0);
        Some(Winner {
            unit,
            distance: if distance == Distance::Euclidean { libm::sqrt(least) } else { least },
        })
    }
}

impl<T: Real> Som<T> {
    /// The unit nearest to a sample; none if the sample has no values.
    pub fn winner(&self, sample: &[T]) -> Result<Option<Winner>, Error> {
        self.winner_with(sample, &mut Distances::new())
    }

    /// [`winner`](Self::winner), without allocating once `distances` has been used.
    pub fn winner_with(
        &self,
        sample: &[T],
        distances: &mut Distances<T>,
    ) -> Result<Option<Winner>, Error> {
        Error::check_size("inputs", self.inputs(), sample.len())?;
        let Some(&present) = sample.iter().find(|value| !value.is_gap()) else { return Ok(None) };
        distances.0.reshape(1, self.lattice.units(), Order::RowMajor);
        measure(distances.0.values_mut(), sample, &self.components(), self.distance);
        distances.0.values_mut()[self.lattice.units()..].fill(T::INFINITY);
        distances.take_nearest(self.distance).map(Some).ok_or_else(|| {
            let found = sample
                .iter()
                .fold(present, |most, &value| if value.abs() > most.abs() { value } else { most });
            Error::Value {
                what: "a sample's value",
                expected: "small enough to square",
                found: found.widen(),
            }
        })
    }

    /// Fills a sample's gaps from its winner, and returns the winner.
    pub fn fill(&self, sample: &mut [T]) -> Result<Option<Winner>, Error> {
        let winner = self.winner(sample)?;
        for (input, value) in sample.iter_mut().enumerate().filter(|(_, value)| value.is_gap()) {
            *value = winner.map_or(T::NAN, |winner| self.components().get(input, winner.unit));
        }
        Ok(winner)
    }
}

kernel! {
    /// Squared Euclidean distances, or cosine distances.
    fn measure<T, V>(isa, dest: &mut [T], sample: &[T], components: &View<'_, T>, distance: Distance) {
        let vectors = components.shape().line_len().div_ceil(V::LEN);
        let mut done = 0;
        while done + 4 <= vectors {
            strip::<V, 4>(isa, dest, sample, components, distance, done * V::LEN);
            done += 4;
        }
        for vector in done..vectors {
            strip::<V, 1>(isa, dest, sample, components, distance, vector * V::LEN);
        }
    }

    /// The first of the smallest values, if it is finite. The slice is whole vectors.
    fn smallest<T, V>(isa, values: &[T]) -> Option<(usize, T)> {
        let least = least::<V>(isa, values);
        for (index, vector) in values.chunks_exact(V::LEN).enumerate() {
            let found = V::bits(V::load(isa, vector).equal(V::splat(isa, least)));
            if found != 0 && least < T::INFINITY {
                return Some((index * V::LEN + found.trailing_zeros() as usize, least));
            }
        }
        None
    }
}

/// The smallest value, in a slice of whole vectors.
#[inline(always)]
fn least<V: Lanes>(isa: V::Isa, values: &[V::Real]) -> V::Real {
    let mut least = [V::splat(isa, Real::INFINITY); 2];
    let pairs = values.chunks_exact(2 * V::LEN);
    if !pairs.remainder().is_empty() {
        least[0] = V::load(isa, pairs.remainder());
    }
    for pair in pairs {
        least =
            [least[0].at_most(V::load(isa, pair)), least[1].at_most(V::load(isa, &pair[V::LEN..]))];
    }
    least[0].at_most(least[1]).smallest()
}

/// The distances to `W` vectors of units.
#[inline(always)]
fn strip<V: Lanes, const W: usize>(
    isa: V::Isa,
    dest: &mut [V::Real],
    sample: &[V::Real],
    components: &View<'_, V::Real>,
    distance: Distance,
    first: usize,
) {
    let (mut sums, mut norms, mut own_norm) = ([V::zero(isa); W], [V::zero(isa); W], V::zero(isa));
    let (values, stride) = (&components.values()[first..], components.shape().stride());
    for (input, &x) in sample.iter().enumerate() {
        if x.is_gap() {
            continue;
        }
        let (x, weights) = (V::splat(isa, x), &values[input * stride..][..W * V::LEN]);
        if distance == Distance::Euclidean {
            for (index, sum) in sums.iter_mut().enumerate() {
                let difference = x - V::load(isa, &weights[index * V::LEN..]);
                *sum = difference.mul_add(difference, *sum);
            }
        } else {
            own_norm = x.mul_add(x, own_norm);
            for index in 0..W {
                let w = V::load(isa, &weights[index * V::LEN..]);
                (sums[index], norms[index]) =
                    (x.mul_add(w, sums[index]), w.mul_add(w, norms[index]));
            }
        }
    }
    for index in 0..W {
        if distance == Distance::Cosine {
            let lengths = norms[index].sqrt() * own_norm.sqrt();
            sums[index] = V::of(isa, 1.0)
                - V::select(lengths.equal(V::zero(isa)), lengths, sums[index] / lengths);
        }
        sums[index].store(&mut dest[first + index * V::LEN..]);
    }
}
