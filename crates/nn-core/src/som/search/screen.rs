//! The clear winners of samples with few inputs, for which storing a score costs as much as computing it.
//!
//! Each lane is a sample, so its two least scores stay in registers while the units go by.

use nn_math::{
    Order, accumulate, kernel,
    simd::{Lanes, MAX_LANES},
};

use super::{
    Scratch, Search,
    closest::{Lows, Nearest, limit, measure},
};

/// With more inputs, storing the scores costs little beside the product.
pub(super) const MOST_INPUTS: usize = 48;
/// The vectors of samples in a tile.
const WIDTH: usize = 2;

kernel! {
    /// Sets `nearest` for each loaded sample whose best unit leads by more than rounding.
    pub(super) fn settle<T, V>(isa, nearest: &mut [Option<Nearest<T>>], search: &Search<'_, T>, scratch: &mut Scratch<T>) {
        let (samples, inputs, lanes) = (scratch.samples.view(), search.map.inputs(), WIDTH * V::LEN);
        let (mut panel, stride) = (scratch.centred.reshape(inputs, lanes, Order::RowMajor), samples.shape().stride());
        for (nearest, rows) in nearest.chunks_mut(lanes).zip(samples.values().chunks(lanes * stride)) {
            let mut sizes = [V::zero(isa); WIDTH];
            for input in 0..inputs {
                for (value, row) in panel.line(input).iter_mut().zip(rows.chunks_exact(stride)) {
                    *value = row[input];
                }
            }
            for (input, &centre) in search.centre[..inputs].iter().enumerate() {
                for (size, values) in sizes.iter_mut().zip(panel.line(input).chunks_exact_mut(V::LEN)) {
                    let centred = V::load(isa, values) - V::splat(isa, centre);
                    centred.store(values);
                    *size = centred.mul_add(centred, *size);
                }
            }
            let (panel, panel_stride) = (panel.view().values(), panel.shape().stride());
            let lows = if V::REGISTERS >= 32 { scan::<V, 8>(isa, search, panel, panel_stride) } else { scan::<V, 4>(isa, search, panel, panel_stride) };

            let vectors = nearest.chunks_mut(V::LEN).zip(rows.chunks(V::LEN * stride));
            for ((nearest, rows), (lows, size)) in vectors.zip(lows.into_iter().zip(sizes)) {
                let (mut units, mut squares) = ([T::ZERO; MAX_LANES], [T::ZERO; MAX_LANES]);
                lows.unit.store(&mut units);
                let units = units.map(|unit| unit.widen() as u32);
                for ((squared, row), &unit) in squares.iter_mut().zip(rows.chunks_exact(stride)).zip(&units) {
                    *squared = measure::<V>(isa, search, &row[..inputs.next_multiple_of(V::LEN)], unit as usize);
                }
                let clear = V::bits(limit(search, size, V::load(isa, &squares)).less(lows.second));
                for (lane, nearest) in nearest.iter_mut().enumerate() {
                    *nearest = (clear >> lane & 1 == 1).then_some(Nearest { unit: units[lane], squared: squares[lane], runner_up: None });
                }
            }
        }
    }
}

/// Scores the units, `H` at a time, for a panel that has a centred sample in each column.
#[inline(always)]
fn scan<V: Lanes, const H: usize>(
    isa: V::Isa,
    search: &Search<'_, V::Real>,
    panel: &[V::Real],
    stride: usize,
) -> [Lows<V>; WIDTH] {
    let (negated, mut lows, mut unit) =
        (search.negated.view().transpose(), [Lows::new(isa); WIDTH], V::zero(isa));
    for (first, offsets) in
        (0..search.map.lattice.units()).step_by(H).zip(search.offsets.chunks_exact(H))
    {
        let mut scores = [[V::zero(isa); WIDTH]; H];
        for (scores, &offset) in scores.iter_mut().zip(offsets) {
            *scores = [V::splat(isa, offset); WIDTH];
        }
        accumulate(isa, &mut scores, negated, first, panel, stride);
        for scores in scores {
            for (lows, scores) in lows.iter_mut().zip(scores) {
                lows.admit(scores, unit);
            }
            unit = unit + V::of(isa, 1.0);
        }
    }
    lows
}
