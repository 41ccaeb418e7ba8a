// What generated Rust calls. A file gets only the functions that it needs, so an empty line may stand
// only between two functions, and none may call a later one. functions.c is the same in C.

/// For x ≤ 0, the p and f of eˣ = p·(1 + f), where p is a power of two. `core` has no `exp`.
fn exponential(x: Real) -> (Real, Real) {
    #[allow(clippy::excessive_precision)]
    const LN_2_EXCESS: Real = 2.121_944_400_546_905_8e-4;
    let lowest = Real::MIN_EXP as Real * 0.69;
    let x = if x < lowest { lowest } else { x };
    let twos = (x / 0.693 - 0.5) as i32;
    // ln 2 in two parts, so that the first product is exact.
    let rest = (x - twos as Real * (355.0 / 512.0)) + twos as Real * LN_2_EXCESS;
    let terms = 1..Real::MANTISSA_DIGITS / 4 + 2;
    let fraction = terms.rev().fold(0.0, |sum: Real, n| (sum + 1.0) * rest * (1.0 / n as Real));
    let exponent = (twos + Real::MAX_EXP - 1) as u64;
    (Real::from_bits((exponent << (Real::MANTISSA_DIGITS - 1)) as _), fraction)
}

fn exp_of_negative(x: Real) -> Real {
    let (power, fraction) = exponential(x);
    power + power * fraction
}

/// Newton's method, falling from a guess that halves the exponent.
fn square_root(x: Real) -> Real {
    let mut root = Real::from_bits(x.abs().to_bits() / 2 + Real::to_bits(1.0) / 2 + 1);
    while x > 0.0 && (root + x / root) / 2.0 < root {
        root = (root + x / root) / 2.0;
    }
    if x > 0.0 && x.is_finite() { root } else { x }
}

/// For a finite x ≥ 1. Halved to near 1, ln x = 2·(s + s³/3 + s⁵/5 + …), with s = (x − 1) / (x + 1).
fn logarithm(mut x: Real) -> Real {
    let mut twos = 0.0;
    while x > 1.4 {
        (x, twos) = (x / 2.0, twos + 1.0);
    }
    let (s, terms) = ((x - 1.0) / (x + 1.0), 0..=Real::MANTISSA_DIGITS / 5);
    let series = terms.rev().fold(0.0, |sum: Real, n| sum * s * s + 1.0 / (2 * n + 1) as Real);
    2.0 * s * series + twos * core::f64::consts::LN_2 as Real
}

fn is_gap(value: Input, markers: &[Input]) -> bool {
    value.is_nan() || markers.contains(&value)
}

/// Each input has a centre, a factor, a shift, and what stands in for a gap.
fn scale(to: &mut [Real], from: &[Input], scales: &[Input], markers: &[Input]) -> bool {
    to.iter_mut().zip(from).zip(scales.chunks(4)).all(|((to, &value), scale)| {
        let gap = is_gap(value, markers);
        *to = if gap { scale[3] } else { (value - scale[0]) * scale[1] + scale[2] } as Real;
        gap || (*to * *to).is_finite()
    })
}

/// Each value has a centre and a factor.
fn rescale(values: &mut [Real], scales: &[Real]) {
    values.iter_mut().zip(scales.chunks(2)).for_each(|(x, scale)| *x = (*x - scale[0]) * scale[1]);
}

/// Draws in long tails.
fn compress(values: &mut [Real]) {
    values.iter_mut().for_each(|x| *x = logarithm(1.0 + x.abs()).copysign(*x));
}

/// A place after those of the codes is for a gap. An unseen label leaves them all 0.
fn one_hot(to: &mut [Real], from: &[Input], codes: &[Input], markers: &[Input]) {
    let gap = is_gap(from[0], markers).then_some(codes.len());
    let place = codes.iter().position(|&code| code == from[0]).or(gap);
    if let Some(to) = place.and_then(|place| to.get_mut(place)) {
        *to = 1.0;
    }
}

/// Fills gaps from the row before. The newest row comes first, and the first stands in for earlier ones.
fn take_row(row: &mut [Real], recent: &mut [Real], first: &[Real], started: &mut [Real]) {
    let (count, started) = (row.len(), core::mem::replace(&mut started[0], 1.0) > 0.0);
    for (value, &before) in row.iter_mut().zip(if started { &*recent } else { first }) {
        if value.is_nan() {
            *value = before;
        }
    }
    for at in (0..recent.len()).rev() {
        recent[at] = if at >= count && started { recent[at - count] } else { row[at % count] };
    }
}

fn add(to: &mut [Real], from: &[Real]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += from);
}

fn copy(to: &mut [Real], from: &[Real]) {
    to.copy_from_slice(from);
}

fn add_dot(sum: Real, a: &[Real], b: &[Real]) -> Real {
    a.iter().zip(b).fold(sum, |sum, (a, b)| sum + a * b)
}

/// Each block of units reads only its own block of inputs.
fn add_product(to: &mut [Real], from: &[Real], weights: &[Real], blocks: usize) {
    let (height, width) = (to.len() / blocks, from.len() / blocks);
    for (unit, (to, weights)) in to.iter_mut().zip(weights.chunks(width)).enumerate() {
        *to = add_dot(*to, weights, &from[unit / height * width..]);
    }
}

/// A line with a slope on each side of zero: a rectifier, if the first is 0.
fn bent_line(values: &mut [Real], below: Real, above: Real) {
    values.iter_mut().for_each(|x| *x *= if *x > 0.0 { above } else { below });
}

fn ramp(values: &mut [Real], slope: Real, low: Real, high: Real) {
    values.iter_mut().for_each(|x| *x = (slope * *x).clamp(low, high));
}

fn threshold(values: &mut [Real], cutoff: Real, low: Real, high: Real) {
    for x in values.iter_mut().filter(|x| !x.is_nan()) {
        *x = if *x < cutoff { low } else { high };
    }
}

fn sigmoid(values: &mut [Real], gain: Real) {
    for x in values {
        let power = exp_of_negative(-(gain * *x).abs());
        *x = if *x < 0.0 { power } else { 1.0 } / (1.0 + power);
    }
}

fn hyperbolic_tangent(values: &mut [Real], gain: Real) {
    for x in values {
        let (power, fraction) = exponential(-2.0 * (gain * *x).abs());
        let below_one = (1.0 - power) - power * fraction;
        *x = (below_one / (2.0 - below_one)).copysign(*x);
    }
}

fn softsign(values: &mut [Real]) {
    values.iter_mut().for_each(|x| *x /= 1.0 + x.abs());
}

fn largest(values: &[Real]) -> usize {
    (1..values.len()).fold(0, |best, at| if values[at] > values[best] { at } else { best })
}

fn softmax(values: &mut [Real]) {
    let most = values[largest(values)];
    values.iter_mut().for_each(|x| *x = exp_of_negative(*x - most));
    let total: Real = values.iter().sum();
    values.iter_mut().for_each(|x| *x /= total);
}

fn signs(values: &mut [Real]) {
    values.iter_mut().for_each(|x| *x = Real::from(i8::from(*x > 0.0) - i8::from(*x < 0.0)));
}

/// Sweep 0 only fills in unknown cells. A field within the noise of zero is a tie, which leaves a known
/// cell as it is. A cycle comes back to the state that was noted at a power of two.
fn settle(
    outcome: &mut [Output],
    state: &mut [Real],
    fields: &mut [Real],
    noted: &mut [Real],
    weights: &[Real],
    order: &[u16],
) {
    let units = state.len();
    let noise = 64.0 * Real::EPSILON * square_root(add_dot(0.0, fields, fields) / units as Real);
    outcome[0] = 3.0;
    for sweep in u32::from(!state.contains(&0.0))..=1000 {
        let mut moved = false;
        for unit in order.iter().map(|&unit| usize::from(unit)) {
            let (old, field) = (state[unit], fields[unit]);
            if old == 0.0 || (sweep > 0 && old * field < -noise) {
                state[unit] = if old > 0.0 || (old == 0.0 && field < -noise) { -1.0 } else { 1.0 };
                for (field, weights) in fields.iter_mut().zip(weights.chunks(units)) {
                    *field += weights[unit] * (state[unit] - old);
                }
                moved = true;
            }
        }
        if !moved {
            outcome[0] = 2.0;
        }
        if !moved || state == noted {
            return;
        }
        if sweep.is_power_of_two() {
            copy(noted, state);
        }
    }
}

/// The outcomes are 0 stored, 1 inverted, 2 spurious and 3 cycle. The matching pattern follows.
fn identify(outcome: &mut [Output], state: &[Real], patterns: &[i8]) {
    outcome[1] = Output::NAN;
    for (found, sign) in [(0.0, 1), (1.0, -1)] {
        let matches = |cells: &[i8]| {
            cells.iter().zip(state).all(|(cell, &unit)| Real::from(sign * cell) == unit)
        };
        if let Some(pattern) =
            patterns.chunks(state.len()).position(matches).filter(|_| outcome[0] == 2.0)
        {
            (outcome[0], outcome[1]) = (found, pattern as Output);
        }
    }
}

fn energy(to: &mut [Output], state: &[Real], fields: &[Real], biases: &[Real]) {
    to[0] = add_dot(add_dot(0.0, state, fields), state, biases) as Output / -2.0;
}

/// The squared Euclidean distance, or the cosine distance, with gaps left out.
fn separation(row: &[Real], weights: &[Real], cosine: bool) -> Real {
    let sum = |term: fn(Real, Real) -> Real| -> Real {
        row.iter().zip(weights).filter(|(x, _)| !x.is_nan()).map(|(&x, &w)| term(x, w)).sum()
    };
    if !cosine {
        return sum(|x, w| (x - w) * (x - w));
    }
    let lengths = square_root(sum(|x, _| x * x)) * square_root(sum(|_, w| w * w));
    if lengths == 0.0 { 1.0 } else { 1.0 - sum(|x, w| x * w) / lengths }
}

/// The unit, its x and y, and its distance; all gaps for a row with no values.
fn winner(to: &mut [Output], row: &[Real], weights: &[Real], width: usize, cosine: bool) -> bool {
    if row.iter().all(|x| x.is_nan()) {
        to.fill(Output::NAN);
        return true;
    }
    let distances = weights.chunks(row.len()).map(|weights| separation(row, weights, cosine));
    let (unit, least) = distances
        .enumerate()
        .fold((0, Real::INFINITY), |best, next| if next.1 < best.1 { next } else { best });
    let distance = if cosine { least.max(0.0) } else { square_root(least) };
    to.copy_from_slice(&[
        unit as Output,
        (unit % width) as Output,
        (unit / width) as Output,
        distance as Output,
    ]);
    least.is_finite()
}

/// Each output has a spread and a centre.
fn unscale(to: &mut [Output], from: &[Real], scales: &[Output]) -> bool {
    to.iter_mut().zip(from).zip(scales.chunks(2)).all(|((to, &value), scale)| {
        *to = value as Output * scale[0] + scale[1];
        to.is_finite()
    })
}

fn classify(to: &mut [Output], from: &[Real], cutoff: Real) -> bool {
    to[0] = if let [value] = from { usize::from(*value > cutoff) } else { largest(from) } as Output;
    from.iter().all(|value| value.is_finite())
}

/// A lone value is the probability of the second of two classes.
fn probabilities(to: &mut [Output], from: &[Real]) {
    to[0] = 1.0 - from[0] as Output;
    to.iter_mut().rev().zip(from.iter().rev()).for_each(|(to, &value)| *to = value as Output);
}

fn look_up(outputs: &mut [Output], to: usize, at: usize, table: &[Output]) {
    outputs[to] = if outputs[at].is_nan() { Output::NAN } else { table[outputs[at] as usize] };
}

/// Whether, within any spaces, each letter of the text is that of the label or that of the other.
fn same_word(text: &str, [label, other]: [&str; 2], spaces: &str) -> bool {
    let mut letters = text.trim_matches(|letter| letter == '\0' || spaces.contains(letter)).chars();
    label.chars().zip(other.chars()).all(|(a, b)| letters.next().is_some_and(|it| it == a || it == b))
        && letters.next().is_none()
}

fn agree(found: &[Output], expected: &[Output], tolerances: &[Output]) -> bool {
    found.iter().zip(expected).zip(tolerances).all(|((found, expected), &tolerance)| {
        (found - expected).abs() <= tolerance || (found.is_nan() && expected.is_nan())
    })
}
