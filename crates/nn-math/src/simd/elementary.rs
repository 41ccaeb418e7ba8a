//! `exp`, `ln`, `tanh` and the logistic function on vectors, within a few units in the last place.
//!
//! With x = n·ln 2 + r and |r| ≤ ½ ln 2, eˣ = 2ⁿ·(E + O)/(E − O), where E and O are the even and odd
//! parts of the Padé approximant of eʳ. Each function folds that quotient into its own, so it divides once.

use core::f64::consts::{LN_2, LOG2_E, SQRT_2};

use super::Lanes;
use crate::Real;

#[inline(always)]
pub(super) fn mantissa_bits<T: Real>() -> u32 {
    if T::DOUBLE { 52 } else { 23 }
}

/// The constant that suits the lane type.
#[inline(always)]
fn either<V: Lanes>(isa: V::Isa, single: f64, double: f64) -> V {
    V::of(isa, if V::Real::DOUBLE { double } else { single })
}

/// Horner's rule, highest power first, on the coefficients that suit the lane type.
#[inline(always)]
fn polynomial<V: Lanes>(x: V, single: &[f64], double: &[f64]) -> V {
    let coefficients = if V::Real::DOUBLE { double } else { single };
    let mut sum = V::of(x.isa(), coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, V::of(x.isa(), coefficient));
    }
    sum
}

/// 2 to the power of the mantissa's length: from here on, floats are whole numbers.
#[inline(always)]
fn first_whole<V: Lanes>(isa: V::Isa) -> V {
    either(isa, (1u64 << 23) as f64, (1u64 << 52) as f64)
}

#[inline(always)]
fn exponent_bias<V: Lanes>(isa: V::Isa) -> V {
    either(isa, 127.0, 1023.0)
}

/// (2ⁿ, E, O). At the lowest exponent, 2ⁿ comes out as exactly 0.
#[inline(always)]
fn exp_parts<V: Lanes>(x: V) -> (V, V, V) {
    /// So few bits of ln 2 that n times them is exact.
    const LN_2_HEAD: f64 = 0.693_359_375;
    const LN_2_TAIL: f64 = -2.121_944_400_546_905_8e-4;
    let isa = x.isa();
    // Adding this rounds to a whole number, and leaves the biased exponent in the lowest bits.
    let rounder = first_whole::<V>(isa) * V::of(isa, 1.5) + exponent_bias(isa);
    let shifted = x.mul_add(V::of(isa, LOG2_E), rounder);
    let n = shifted - rounder;
    let r = n.mul_add(V::of(isa, -LN_2_TAIL), n.mul_add(V::of(isa, -LN_2_HEAD), x));
    let square = r * r;
    let even = polynomial(square, &[0.1, 1.0], &[1.0 / 665_280.0, 1.0 / 792.0, 5.0 / 44.0, 1.0]);
    let odd = polynomial(square, &[1.0 / 120.0, 0.5], &[1.0 / 15_840.0, 1.0 / 66.0, 0.5]);
    (shifted.bits_to_exponent(), even, odd * r)
}

/// The x below which eˣ counts as zero.
#[inline(always)]
fn underflow<V: Lanes>(isa: V::Isa) -> V {
    either(isa, -88.0, -709.0)
}

/// eˣ, for x up to 88 in `f32` and 709 in `f64`; a larger x counts as that limit. A result near
/// or below the smallest normal number is zero.
#[inline(always)]
pub fn exp<V: Lanes>(x: V) -> V {
    let lowest = underflow::<V>(x.isa());
    let (power, even, odd) = exp_parts(x.at_least(lowest).at_most(-lowest));
    (even + odd) / (even - odd) * power
}

/// 1/(1 + e⁻ˣ), reaching exactly 0 and 1.
#[inline(always)]
pub fn sigmoid<V: Lanes>(x: V) -> V {
    let isa = x.isa();
    let (power, even, odd) = exp_parts(x.at_least(underflow(isa)).at_most(V::of(isa, 40.0)));
    let rising = (even + odd) * power;
    rising / (rising + (even - odd))
}

/// tanh x = (e²ˣ − 1)/(e²ˣ + 1), reaching exactly −1 and 1.
#[inline(always)]
pub fn tanh<V: Lanes>(x: V) -> V {
    let (one, limit) = (V::of(x.isa(), 1.0), V::of(x.isa(), 40.0));
    let (power, even, odd) = exp_parts((x + x).at_least(-limit).at_most(limit));
    // Near zero the power is 1 and this is O/E, so nothing cancels.
    let (less, more) = (power - one, power + one);
    less.mul_add(even, more * odd) / more.mul_add(even, less * odd)
}

/// ln x, for a positive normal x.
#[inline(always)]
pub fn ln<V: Lanes>(x: V) -> V {
    const SERIES: [f64; 10] = {
        let mut series = [0.0; 10];
        let mut term = 0;
        while term < 10 {
            series[9 - term] = 2.0 / (2 * term + 1) as f64;
            term += 1;
        }
        series
    };
    // x = 2ⁿ·m with m between √½ and √2, and ln m = 2·artanh((x − 2ⁿ)/(x + 2ⁿ)).
    let isa = x.isa();
    let exponent = (x * V::of(isa, SQRT_2)).exponent_to_bits();
    let n = exponent.or(first_whole(isa)) - (first_whole::<V>(isa) + exponent_bias(isa));
    let power = exponent.bits_to_exponent();
    let z = (x - power) / (x + power);
    n.mul_add(V::of(isa, LN_2), z * polynomial(z * z, &SERIES[5..], &SERIES))
}
