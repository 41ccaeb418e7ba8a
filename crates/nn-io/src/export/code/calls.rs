//! Each step as a call to a function that `functions.c` and `functions.rs` both define.

use nn_core::Activation;

use crate::{
    Error,
    export::steps::{Plan, Span, Step, UNKNOWN_ACTIVATION},
};

pub(super) enum Argument {
    Write(Span),
    Read(Span),
    /// The length of an array, which only C needs to be told.
    Len(Span),
    Count(usize),
    Number(f64),
    Flag(bool),
}

pub(super) struct Call {
    pub function: &'static str,
    pub arguments: Vec<Argument>,
    /// Whether the function returns false for values that are too large to compute with.
    pub can_fail: bool,
}

pub(super) fn of(plan: &Plan) -> Result<Vec<Call>, Error> {
    let calls = plan.steps.iter().map(|&step| {
        let (function, arguments) = call(step)?;
        let can_fail = matches!(
            step,
            Step::Scale { .. } | Step::Winner { .. } | Step::Unscale { .. } | Step::Classify { .. }
        );
        Ok(Call { function, arguments, can_fail })
    });
    calls.collect()
}

#[rustfmt::skip]
fn call(step: Step) -> Result<(&'static str, Vec<Argument>), Error> {
    use Argument::{Count, Flag, Len, Number, Read, Write};
    Ok(match step {
        Step::Scale { to, from, scales, markers } =>
            ("scale", vec![Write(to), Read(from), Len(from), Read(scales), Read(markers), Len(markers)]),
        Step::Rescale { values, scales } => ("rescale", vec![Write(values), Len(values), Read(scales)]),
        Step::Logarithm { values } => ("compress", vec![Write(values), Len(values)]),
        Step::OneHot { to, from, codes, markers } =>
            ("one_hot", vec![Write(to), Len(to), Read(from), Read(codes), Len(codes), Read(markers), Len(markers)]),
        Step::TakeRow { row, recent, first, started } =>
            ("take_row", vec![Write(row), Len(row), Write(recent), Len(recent), Read(first), Write(started)]),
        Step::Add { to, from } => ("add", vec![Write(to), Read(from), Len(from)]),
        Step::Copy { to, from } => ("copy", vec![Write(to), Read(from), Len(from)]),
        Step::AddProduct { to, from, weights, blocks } =>
            ("add_product", vec![Write(to), Len(to), Read(from), Len(from), Read(weights), Count(blocks)]),
        Step::Activate { values, activation } => {
            let (function, parameters) = formula(activation)?;
            (function, [Write(values), Len(values)].into_iter().chain(parameters.into_iter().map(Number)).collect())
        }
        Step::Signs { values } => ("signs", vec![Write(values), Len(values)]),
        Step::Settle { outcome, state, fields, noted, weights, order } =>
            ("settle", vec![Write(outcome), Write(state), Len(state), Write(fields), Write(noted), Read(weights), Read(order)]),
        Step::Identify { outcome, state, patterns } =>
            ("identify", vec![Write(outcome), Read(state), Len(state), Read(patterns), Len(patterns)]),
        Step::Energy { to, state, fields, biases } =>
            ("energy", vec![Write(to), Read(state), Len(state), Read(fields), Read(biases)]),
        Step::Winner { to, from, weights, width, cosine } =>
            ("winner", vec![Write(to), Read(from), Len(from), Read(weights), Len(weights), Count(width), Flag(cosine)]),
        Step::Unscale { to, from, scales } => ("unscale", vec![Write(to), Read(from), Len(from), Read(scales)]),
        Step::Classify { to, from, cutoff } => ("classify", vec![Write(to), Read(from), Len(from), Number(cutoff)]),
        Step::Probabilities { to, from } => ("probabilities", vec![Write(to), Read(from), Len(from)]),
        Step::LookUp { outputs, to, index, table } =>
            ("look_up", vec![Write(outputs), Count(to), Count(index), Read(table)]),
    })
}

fn formula(activation: Activation) -> Result<(&'static str, Vec<f64>), Error> {
    Ok(match activation {
        Activation::Linear { slope } => ("bent_line", vec![slope, slope]),
        Activation::Relu => ("bent_line", vec![0.0, 1.0]),
        Activation::LeakyRelu { slope } => ("bent_line", vec![slope, 1.0]),
        Activation::Ramp { slope, low, high } => ("ramp", vec![slope, low, high]),
        Activation::Threshold { cutoff, low, high } => ("threshold", vec![cutoff, low, high]),
        Activation::Sigmoid { gain } => ("sigmoid", vec![gain]),
        Activation::BipolarSigmoid { gain } => ("hyperbolic_tangent", vec![gain / 2.0]),
        Activation::Tanh => ("hyperbolic_tangent", vec![1.0]),
        Activation::Softsign => ("softsign", vec![]),
        Activation::Softmax => ("softmax", vec![]),
        _ => return Err(UNKNOWN_ACTIVATION),
    })
}
