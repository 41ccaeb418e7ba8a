//! Each function beside its derivative. The derivative is a formula of the output y, so the
//! backward pass needs no net inputs.

use nn_math::{
    kernel,
    simd::{Lanes, sigmoid, sweep, tanh},
};

use crate::Activation;

/// Something to do with a function and its derivative.
trait Task<V: Lanes> {
    fn run(self, isa: V::Isa, function: impl Fn(V) -> V, derivative: impl Fn(V) -> V);
}

#[inline(always)]
#[rustfmt::skip]
fn with_formulas<V: Lanes>(isa: V::Isa, activation: &Activation, task: impl Task<V>) {
    let (zero, one) = (V::zero(isa), V::of(isa, 1.0));
    match *activation {
        Activation::Linear { slope } => {
            let slope = V::of(isa, slope);
            task.run(isa,
                #[inline(always)] |x| slope * x,
                #[inline(always)] |_| slope);
        }
        Activation::Ramp { slope, low, high } => {
            let (slope, low, high) = (V::of(isa, slope), V::of(isa, low), V::of(isa, high));
            task.run(isa,
                #[inline(always)] |x| (slope * x).at_least(low).at_most(high),
                #[inline(always)] |y| slope.keep(low.less(y)).keep(y.less(high)));
        }
        Activation::Threshold { cutoff, low, high } => {
            let (cutoff, low, high) = (V::of(isa, cutoff), V::of(isa, low), V::of(isa, high));
            // A NaN stays one, as with every other function.
            task.run(isa,
                #[inline(always)] |x| V::select(x.equal(x), V::select(x.less(cutoff), low, high), x),
                #[inline(always)] |_| zero);
        }
        Activation::Sigmoid { gain } => {
            let gain = V::of(isa, gain);
            task.run(isa,
                #[inline(always)] |x| sigmoid(gain * x),
                #[inline(always)] |y| gain * y * (one - y));
        }
        Activation::BipolarSigmoid { gain } => {
            let half_gain = V::of(isa, gain / 2.0);
            task.run(isa,
                #[inline(always)] |x| tanh(half_gain * x),
                #[inline(always)] |y| half_gain * y.mul_add(-y, one));
        }
        Activation::Tanh => task.run(isa,
            #[inline(always)] |x| tanh(x),
            #[inline(always)] |y| y.mul_add(-y, one)),
        Activation::Relu => task.run(isa,
            #[inline(always)] |x| x.at_least(zero),
            #[inline(always)] |y| one.keep(zero.less(y))),
        Activation::LeakyRelu { slope } => {
            let slope = V::of(isa, slope);
            task.run(isa,
                #[inline(always)] |x| V::select(zero.less(x), x, slope * x),
                #[inline(always)] |y| V::select(zero.less(y), one, slope));
        }
        Activation::Softsign => task.run(isa,
            #[inline(always)] |x| x / (one + x.abs()),
            #[inline(always)] |y| (one - y.abs()) * (one - y.abs())),
        // It is no function of one number, and has its own file.
        Activation::Softmax => {}
    }
}

struct Forward<'a, T>(&'a mut [T]);

impl<V: Lanes> Task<V> for Forward<'_, V::Real> {
    #[inline(always)]
    fn run(self, isa: V::Isa, function: impl Fn(V) -> V, _: impl Fn(V) -> V) {
        sweep::<V, 1, 0>(
            isa,
            [self.0],
            [],
            #[inline(always)]
            |[x], []| [function(x)],
        );
    }
}

struct Backward<'a, T>(&'a mut [T], &'a [T]);

impl<V: Lanes> Task<V> for Backward<'_, V::Real> {
    #[inline(always)]
    fn run(self, isa: V::Isa, _: impl Fn(V) -> V, derivative: impl Fn(V) -> V) {
        sweep::<V, 1, 1>(
            isa,
            [self.0],
            [self.1],
            #[inline(always)]
            |[delta], [y]| [delta * derivative(y)],
        );
    }
}

impl Activation {
    /// [`apply`](Self::apply) for one sample of `len` values in a padded line, to inline into a kernel.
    #[doc(hidden)]
    #[inline(always)]
    pub fn apply_inline<V: Lanes>(&self, isa: V::Isa, line: &mut [V::Real], len: usize) {
        match *self {
            Self::LINEAR => {}
            Self::Softmax => crate::softmax::one_row::<V>(isa, line, len),
            _ => with_formulas::<V>(isa, self, Forward(&mut line[..len.next_multiple_of(V::LEN)])),
        }
    }

    /// [`backpropagate`](Self::backpropagate) in the same way.
    #[doc(hidden)]
    #[inline(always)]
    pub fn backpropagate_inline<V: Lanes>(
        &self,
        isa: V::Isa,
        deltas: &mut [V::Real],
        outputs: &[V::Real],
        len: usize,
    ) {
        match *self {
            Self::Softmax => self.backpropagate(&mut deltas[..len], outputs),
            _ => with_formulas::<V>(
                isa,
                self,
                Backward(&mut deltas[..len.next_multiple_of(V::LEN)], outputs),
            ),
        }
    }
}

kernel! {
    pub(crate) fn apply<T, V>(isa, activation: &Activation, values: &mut [T]) {
        with_formulas::<V>(isa, activation, Forward(values));
    }

    pub(crate) fn backpropagate<T, V>(isa, activation: &Activation, deltas: &mut [T], outputs: &[T]) {
        with_formulas::<V>(isa, activation, Backward(deltas, outputs));
    }
}
