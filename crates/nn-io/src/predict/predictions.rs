//! A model's answers.

use std::{fmt, sync::Arc};

use crate::{encoding::Value, family::OutputColumn};

/// The answer for one row. It displays as its first value.
///
/// | Model | Values |
/// |---|---|
/// | Classifier | the label, then `p_LABEL` for each class if the outputs are probabilities |
/// | Regression | each target; with an interval, then `NAME_low` and `NAME_high` for each |
/// | Hebb | `y1`, `y2`… |
/// | Hopfield | the recalled cells, then `outcome`, `match` and `energy` |
/// | Map | `unit`, `x`, `y` and `distance`, then `label` and `cluster` if it has them |
#[derive(Debug, Clone, Copy)]
pub struct Prediction<'a> {
    columns: &'a [OutputColumn],
    values: &'a [f64],
}

impl<'a> Prediction<'a> {
    pub(super) fn new(columns: &'a [OutputColumn], values: &'a [f64]) -> Self {
        Self { columns, values }
    }

    /// All its values. A label is its index, and an empty value is NaN.
    pub fn values(&self) -> &'a [f64] {
        self.values
    }

    /// Each column with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'a OutputColumn, Value<'a>)> + use<'a> {
        self.columns.iter().zip(self.values).map(|(column, &value)| match &column.labels {
            _ if value.is_nan() => (column, Value::Gap),
            Some(labels) => (column, Value::Text(&labels[value as usize])),
            None => (column, Value::Number(value)),
        })
    }

    /// The value in the column with this name.
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.iter().find(|(column, _)| column.name == name).map(|(_, value)| value)
    }

    /// The number in the column with this name, such as a target's or `p_Adelie`.
    pub fn number(&self, name: &str) -> Option<f64> {
        if let Value::Number(number) = self.get(name)? { Some(number) } else { None }
    }

    /// The predicted class, the label of a map's winner, or the name of the recalled pattern.
    pub fn label(&self) -> Option<&'a str> {
        let last = self.columns.iter().rposition(|column| column.labels.is_some())?;
        if let (_, Value::Text(label)) = self.iter().nth(last)? { Some(label) } else { None }
    }
}

impl fmt::Display for Prediction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().take(1).try_for_each(|(column, value)| match value {
            Value::Number(number) if column.precision == crate::Precision::F32 => {
                (number as f32).fmt(f)
            }
            _ => value.fmt(f),
        })
    }
}

/// A [`Prediction`] for each row, in order.
#[derive(Debug, Clone)]
pub struct Predictions {
    pub(super) columns: Arc<[OutputColumn]>,
    pub(super) values: Vec<f64>,
}

impl Predictions {
    /// What each value of a prediction is.
    pub fn columns(&self) -> &[OutputColumn] {
        &self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    /// One row's prediction. Panics if there is no such row, as indexing a slice does.
    pub fn row(&self, row: usize) -> Prediction<'_> {
        Prediction::new(
            &self.columns,
            &self.values[row * self.columns.len()..][..self.columns.len()],
        )
    }

    /// The predictions in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Prediction<'_>> {
        self.values
            .chunks_exact(self.columns.len())
            .map(|values| Prediction::new(&self.columns, values))
    }
}
