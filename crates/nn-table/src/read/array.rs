//! What the array formats share: a checked shape, and one column for each element of a row.

use std::io::Read;
use std::sync::Arc;

use crate::cell::CellFormat;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::Format;
use crate::table::column::{Data, Role};
use crate::table::matrix::{Matrix, Values};
use crate::table::origin::Origin;
use crate::table::{Column, Table, numbered};

/// An array's first dimension counts rows, and the others are flattened into columns.
pub(super) struct Shape {
    pub rows: usize,
    pub width: usize,
    image: Option<(usize, usize)>,
    dimensions: usize,
}

impl Shape {
    pub fn new(sizes: &[usize], format: &'static str) -> Result<Self, Problem> {
        let Some((&rows, rest)) = sizes.split_first().filter(|(_, rest)| !rest.contains(&0)) else {
            return Err(Problem::damaged(format, "the array has no columns"));
        };
        let width = rest.iter().fold(1, |width: usize, &size| width.saturating_mul(size));
        limits::check_shape(rows, width)?;
        let image = match *rest {
            [height, width] | [height, width, 1] | [1, height, width] => Some((height, width)),
            _ => None,
        };
        Ok(Self { rows, width, image, dimensions: sizes.len() })
    }

    /// Reads all the elements, of `N` bytes each. Memory grows with the bytes that are really
    /// there, not with what the header claims.
    pub fn read<T, const N: usize>(
        &self,
        mut input: impl Read,
        convert: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        let (what, expected) = ("values", self.rows * self.width);
        let (mut values, mut bytes) = (Vec::new(), Vec::with_capacity(N << 16));
        loop {
            bytes.clear();
            input.by_ref().take((N << 16) as u64).read_to_end(&mut bytes)?;
            if values.len() + bytes.len().div_ceil(N) > expected {
                return Err(Problem::Surplus { what, expected }.into());
            }
            values.extend(bytes.as_chunks().0.iter().map(|&element| convert(element)));
            if bytes.len() < N << 16 {
                break;
            }
        }
        if values.len() < expected {
            return Err(Problem::WrongCount { what, expected, found: values.len() }.into());
        }
        values.shrink_to_fit();
        Ok(values)
    }

    pub fn table(&self, name: &str, values: Values, format: Format) -> Table {
        let is_pixels = match &values {
            // Rows of many bytes that use their range are images that were saved flat.
            Values::Bytes(bytes) => {
                (self.dimensions > 2 || self.width >= 64) && bytes.iter().any(|&byte| byte > 127)
            }
            _ => false,
        };
        let role = if is_pixels { Role::Pixel } else { Role::Element };
        let mut table =
            Table::new(columns(values, self.width, role), Origin::new(name, false), format);
        table.about.image_shape = self.image;
        table
    }
}

/// The columns `c1`, `c2`… of `values`, which are stored row after row.
pub(super) fn columns(values: Values, width: usize, role: Role) -> Vec<Column> {
    let matrix = Arc::new(Matrix::new(values, width));
    let gaps = Arc::default();
    let column = |at| {
        let data = Data::Matrix(matrix.clone(), at);
        let mut column = Column::new(numbered(at), data, CellFormat::default(), Arc::clone(&gaps));
        column.role = role;
        column
    };
    (0..width).map(column).collect()
}
