//! Numbers that came as an array, kept in their own type with each row in one piece.

use crate::cell::Cell;
use crate::cell::number::spell;

#[derive(Debug)]
pub(crate) enum Values {
    Bytes(Vec<u8>),
    Single(Vec<f32>),
    Double(Vec<f64>),
}

/// Runs `$body` on the vector inside, whatever its element type.
macro_rules! with_values {
    ($values:expr, $name:ident => $body:expr) => {
        match $values {
            Values::Bytes($name) => $body,
            Values::Single($name) => $body,
            Values::Double($name) => $body,
        }
    };
}

#[derive(Debug)]
pub(crate) struct Matrix {
    values: Values,
    width: usize,
    pub rows: usize,
    /// Spares each column a strided search for gaps.
    pub all_finite: bool,
}

impl Matrix {
    pub fn new(values: Values, width: usize) -> Self {
        let rows = with_values!(&values, v => v.len()).checked_div(width).unwrap_or(0);
        let all_finite = with_values!(&values, v => all_finite(v));
        Self { values, width, rows, all_finite }
    }

    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        let mut value = [f64::NAN];
        if row < self.rows {
            with_values!(&self.values, v => widen(&mut value, &v[row * self.width + column..]));
        }
        value[0]
    }

    /// `value` as this matrix would hold it.
    pub fn rounded(&self, value: f64) -> f64 {
        if let Values::Single(_) = self.values { f64::from(value as f32) } else { value }
    }

    pub fn spelling(&self, row: usize, column: usize) -> String {
        match (&self.values, self.value(row, column)) {
            (_, value) if value.is_nan() => String::new(),
            (Values::Single(_), value) => spell(value as f32),
            (_, value) => spell(value),
        }
    }

    /// Fills `out` from these `rows` of one column.
    pub fn copy_column(&self, out: &mut [f64], rows: &[u32], column: usize) {
        let places = out.iter_mut().zip(rows.iter().map(|&row| row as usize * self.width + column));
        with_values!(&self.values, v => places.for_each(|(out, at)| *out = widened(v.get(at))));
    }

    /// Fills `out` from `row`, starting at column `first`.
    #[inline]
    pub fn copy_row(&self, out: &mut [f64], row: usize, first: usize) {
        if row >= self.rows {
            return out.fill(f64::NAN);
        }
        with_values!(&self.values, v => widen(out, &v[row * self.width + first..]));
        if !self.all_finite {
            out.iter_mut().for_each(|value| *value = Cell::of(*value).number());
        }
    }
}

fn all_finite<T: Copy + Into<f64>>(values: &[T]) -> bool {
    values.iter().fold(true, |all, &value| all & value.into().is_finite())
}

#[inline]
fn widen<T: Copy + Into<f64>>(out: &mut [f64], values: &[T]) {
    out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into());
}

#[inline]
fn widened<T: Copy + Into<f64>>(value: Option<&T>) -> f64 {
    value.map_or(f64::NAN, |&value| value.into())
}
