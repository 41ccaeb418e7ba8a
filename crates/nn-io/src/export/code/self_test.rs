//! Rows that generated code carries with it, and what this library predicts for them.

use nn_core::{Random, Scale};

use crate::{
    Error, Model, Precision, Value,
    export::{
        columns::output_scales,
        steps::{Element, Plan},
    },
};

pub(super) const ROWS: usize = 6;
const TOLERANCE: f64 = 1e-4;

/// Whether generated code has a function that checks it on the device.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SelfTest {
    /// It has none.
    #[default]
    Omit,
    /// It carries a few rows, with this library's predictions for them.
    Include,
}

/// Adds the arrays `test_rows`, `test_answers` and `test_tolerances`. The rows are drawn from the
/// ranges seen in training, and the last but one has gaps.
pub(super) fn add_cases(plan: &mut Plan, model: &Model) -> Result<(), Error> {
    let (mut random, mut predictor) = (Random::new(0), model.predictor());
    let (mut inputs, mut outputs, mut tolerances) = (Vec::new(), Vec::new(), Vec::new());
    let mut scales = output_scales(model);
    scales.resize(plan.outputs.list.len(), Scale::NONE);
    let rounding =
        if plan.outputs.precision == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
    for row in 0..ROWS {
        let mut record = Vec::new();
        for (index, (input, column)) in
            model.encoding().inputs.iter().zip(&plan.inputs.list).enumerate()
        {
            let (value, code) = match (&input.coding, column.labels.as_deref()) {
                _ if row == ROWS - 2 && index % 2 == 0 => (Value::Gap, f64::NAN),
                (coding, None) => {
                    let (low, high) =
                        coding.range().unwrap_or((coding.invert(-1.0), coding.invert(1.0)));
                    let number = plan.inputs.round(low + (high - low) * random.uniform(0.0, 1.0));
                    (Value::Number(number), number)
                }
                (_, Some(labels @ [_, ..])) => {
                    let (label, code) = &labels[random.below(labels.len())];
                    (Value::Text(label), *code)
                }
                _ => (Value::Gap, f64::NAN),
            };
            record.push(value);
            inputs.push(code);
        }
        let prediction = predictor.record(&record)?;
        for ((&value, column), scale) in
            prediction.values().iter().zip(&plan.outputs.list).zip(&scales)
        {
            let code = column.codes().nth(value as usize).filter(|_| !value.is_nan());
            let size = (value - scale.centre).abs().max(scale.spread);
            outputs.push(code.unwrap_or(value));
            tolerances.push(if code.is_some() {
                0.0
            } else {
                (TOLERANCE * size).max(rounding * value.abs())
            });
        }
    }
    plan.constant("test_rows", Element::Input, inputs);
    plan.constant("test_answers", Element::Output, outputs);
    plan.constant("test_tolerances", Element::Output, tolerances);
    Ok(())
}
