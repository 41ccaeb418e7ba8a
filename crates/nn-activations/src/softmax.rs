//! yᵢ = e^(xᵢ − m) / Σ e^(xⱼ − m), where subtracting the largest input m prevents overflow.

use nn_math::{
    Real, Shape, kernel,
    simd::{Lanes, exp},
};

kernel! {
    /// For samples that are lines.
    pub(crate) fn along_rows<T, V>(isa, values: &mut [T], shape: &Shape) {
        for row in 0..if shape.line_len() > 0 { shape.lines() } else { 0 } {
            one_row::<V>(isa, &mut values[row * shape.stride()..][..shape.stride()], shape.line_len());
        }
    }

    /// For samples that lie across padded lines, so that each lane is a sample.
    pub(crate) fn across_columns<T, V>(isa, values: &mut [T], shape: &Shape) {
        for row in (0..shape.line_len()).step_by(V::LEN) {
            let places = (0..shape.lines()).map(|line| line * shape.stride() + row);
            let (mut largest, mut total) = (V::splat(isa, -T::INFINITY), V::zero(isa));
            for place in places.clone() {
                largest = largest.at_least(V::load(isa, &values[place..]));
            }
            for place in places.clone() {
                let power = power(V::load(isa, &values[place..]) - largest);
                power.store(&mut values[place..]);
                total = total + power;
            }
            for place in places {
                (V::load(isa, &values[place..]) / total).store(&mut values[place..]);
            }
        }
    }
}

/// The first `len` values of a line, which may be padded.
#[inline(always)]
pub(crate) fn one_row<V: Lanes>(isa: V::Isa, line: &mut [V::Real], len: usize) {
    let (head, end) = line.split_at_mut((len - 1) / V::LEN * V::LEN);
    let last = V::select(
        V::first(isa, len - head.len()),
        V::load_some(isa, end),
        V::splat(isa, -V::Real::INFINITY),
    );
    let mut largest = last;
    for x in head.chunks_exact(V::LEN) {
        largest = largest.at_least(V::load(isa, x));
    }
    let largest = V::splat(isa, largest.largest());
    let last = power(last - largest);
    let mut total = last;
    for x in head.chunks_exact_mut(V::LEN) {
        let power = power(V::load(isa, x) - largest);
        power.store(x);
        total = total + power;
    }
    let share = V::of(isa, 1.0) / V::splat(isa, total.sum());
    for y in head.chunks_exact_mut(V::LEN) {
        (V::load(isa, y) * share).store(y);
    }
    (last * share).store_some(end);
}

/// eˣ, or 0 where it is so small that products with it would be subnormal, and slow.
#[inline(always)]
fn power<V: Lanes>(x: V) -> V {
    let negligible = V::of(x.isa(), if V::Real::DOUBLE { -300.0 } else { -50.0 });
    V::select(x.less(negligible), V::zero(x.isa()), exp(x.at_least(negligible)))
}

/// δᵢ ← yᵢ·(δᵢ − Σ δⱼyⱼ). Cross-entropy, the usual loss, cancels this and never calls it.
pub(crate) fn backpropagate<T: Real>(deltas: &mut [T], outputs: &[T], shape: Shape) {
    for row in 0..shape.rows() {
        let places = (0..shape.columns()).map(|column| shape.index(row, column));
        let mean: T = places.clone().map(|place| deltas[place] * outputs[place]).sum();
        places.for_each(|place| deltas[place] = outputs[place] * (deltas[place] - mean));
    }
}
