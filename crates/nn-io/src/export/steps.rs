//! A prediction as arrays, and a short list of steps that read and write them.

use std::ops::Range;

use nn_core::Activation;

use super::columns::Columns;
use crate::{Error, Precision};

/// `Activation` may gain variants in another crate before the writers learn of them.
pub(super) const UNKNOWN_ACTIVATION: Error =
    Error::NotApplicable { what: "this activation", needs: "a newer nn-io to be exported" };

/// The type of an array's elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    /// The float that the network computes in.
    Real,
    /// The float of raw inputs.
    Input,
    /// The float of a prediction's values.
    Output,
    /// 1 or −1.
    Sign,
    /// The index of a Hopfield unit.
    Unit,
}

/// Where an array lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Inputs,
    Outputs,
    Constant,
    /// Zeros at the start of each prediction.
    Scratch,
    /// Zeros at the start of each sequence.
    State,
}

#[derive(Debug)]
pub(super) struct Array {
    pub name: String,
    pub place: Place,
    pub element: Element,
    /// What it holds at the start.
    pub values: Vec<f64>,
}

/// A part of one of a [`Plan`]'s arrays.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub array: usize,
    pub start: usize,
    pub len: usize,
}

impl Span {
    pub fn part(self, start: usize, len: usize) -> Self {
        Self { start: self.start + start, len, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    /// `to = (from − centre)·factor + shift`, or `fill` for a gap. `scales` has those four for each.
    /// A gap is NaN, or one of the `markers`.
    Scale { to: Span, from: Span, scales: Span, markers: Span },
    /// `x = (x − centre)·factor`. `scales` has those two for each.
    Rescale { values: Span, scales: Span },
    /// `x = sign(x)·ln(1 + |x|)`.
    Logarithm { values: Span },
    /// A 1 at the code that `from` equals. If `to` is longer than `codes`, its last marks a gap.
    OneHot { to: Span, from: Span, codes: Span, markers: Span },
    /// Fills a row's gaps from the row before, or from `first`; then puts it in front of `recent`.
    TakeRow { row: Span, recent: Span, first: Span, started: Span },
    /// `to += from`.
    Add { to: Span, from: Span },
    /// `to = from`.
    Copy { to: Span, from: Span },
    /// `to += W·from`, where W is zero outside so many equal blocks on its diagonal. `weights` has
    /// only those blocks, a unit to a row.
    AddProduct { to: Span, from: Span, weights: Span, blocks: usize },
    /// `values = f(values)`.
    Activate { values: Span, activation: Activation },
    /// Each value becomes 1, −1, or 0 if it is zero or a gap.
    Signs { values: Span },
    /// Updates Hopfield units until they rest. The outcome is `spurious` or `cycle`.
    Settle { outcome: Span, state: Span, fields: Span, noted: Span, weights: Span, order: Span },
    /// Corrects the outcome if the state is a pattern or its negative, and names that pattern after it.
    Identify { outcome: Span, state: Span, patterns: Span },
    /// The energy of a Hopfield state.
    Energy { to: Span, state: Span, fields: Span, biases: Span },
    /// A map's nearest unit, its x and y, and its distance.
    Winner { to: Span, from: Span, weights: Span, width: usize, cosine: bool },
    /// `to = from·spread + centre`. `scales` has those two for each.
    Unscale { to: Span, from: Span, scales: Span },
    /// The index of the largest value; or for a lone one, whether it is above `cutoff`.
    Classify { to: Span, from: Span, cutoff: f64 },
    /// The values as they are; or for a lone one, 1 − p and p.
    Probabilities { to: Span, from: Span },
    /// `outputs[to] = table[outputs[index]]`, unless that is a gap.
    LookUp { outputs: Span, to: usize, index: usize, table: Span },
}

/// Everything that a writer needs to know of a model.
#[derive(Debug)]
pub(super) struct Plan {
    pub real: Precision,
    pub inputs: Columns,
    pub outputs: Columns,
    pub arrays: Vec<Array>,
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn array(&mut self, name: &str, place: Place, element: Element, values: Vec<f64>) -> Span {
        let span = Span { array: self.arrays.len(), start: 0, len: values.len() };
        self.arrays.push(Array { name: name.into(), place, element, values });
        span
    }

    pub fn constant(
        &mut self,
        name: &str,
        element: Element,
        values: impl IntoIterator<Item = f64>,
    ) -> Span {
        self.array(name, Place::Constant, element, values.into_iter().collect())
    }

    pub fn zeros(&mut self, name: &str, place: Place, len: usize) -> Span {
        self.array(name, place, Element::Real, vec![0.0; len])
    }

    pub fn activate(&mut self, values: Span, activation: Activation) -> Span {
        if activation != Activation::LINEAR {
            self.steps.push(Step::Activate { values, activation });
        }
        values
    }

    /// The precision of a float element.
    pub fn precision(&self, element: Element) -> Option<Precision> {
        match element {
            Element::Real => Some(self.real),
            Element::Input => Some(self.inputs.precision),
            Element::Output => Some(self.outputs.precision),
            Element::Sign | Element::Unit => None,
        }
    }

    pub fn arrays_in(&self, place: Place) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(move |array| array.place == place && !array.values.is_empty())
    }

    /// The bytes of all the arrays in a place.
    pub fn bytes(&self, place: Place) -> usize {
        let size = |element| match (self.precision(element), element) {
            (Some(Precision::F64), _) => 8,
            (Some(Precision::F32), _) => 4,
            (None, Element::Unit) => 2,
            (None, _) => 1,
        };
        self.arrays_in(place).map(|array| array.values.len() * size(array.element)).sum()
    }
}
