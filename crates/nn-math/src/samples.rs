//! Data, a sample to a row.

use alloc::{borrow::Cow, vec::Vec};
use core::ops::Range;

use nalgebra::{DMatrix, Dim, RawStorage};

use crate::{Error, Real, Shape, View};

/// Rows of equal length, borrowed or owned.
///
/// ```
/// use nn_math::Samples;
///
/// let flat = [1.0, 2.0, 3.0, 4.0];
/// let borrowed = Samples::new(&flat[..], 2)?;
/// assert_eq!(borrowed, Samples::from([[1.0, 2.0], [3.0, 4.0]]));
/// assert_eq!(borrowed.row(1), [3.0, 4.0]);
/// # Ok::<(), nn_math::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Samples<'a, T: Real = f32> {
    values: Cow<'a, [T]>,
    columns: usize,
}

impl<'a, T: Real> Samples<'a, T> {
    /// Sees a slice or a vector as rows of `columns` values, without copying.
    pub fn new(values: impl Into<Cow<'a, [T]>>, columns: usize) -> Result<Self, Error> {
        let values = values.into();
        if !values.len().is_multiple_of(columns) {
            return Err(Error::PartialRow { values: values.len(), columns });
        }
        Ok(Self { values, columns })
    }

    /// Samples whose values are a function of row and column.
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(row, column)));
        }
        Self { values: values.into(), columns }
    }

    /// Samples that are all zero.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { values: alloc::vec![T::ZERO; rows * columns].into(), columns }
    }

    /// Copies rows that are stored apart, such as nested vectors.
    pub fn from_rows<R: AsRef<[T]>>(rows: impl IntoIterator<Item = R>) -> Result<Self, Error> {
        let (mut values, mut columns) = (Vec::new(), None);
        for (index, row) in rows.into_iter().enumerate() {
            let found = row.as_ref().len();
            let expected = *columns.get_or_insert(found);
            if found != expected {
                return Err(Error::RaggedRow { row: index, expected, found });
            }
            values.extend_from_slice(row.as_ref());
        }
        Self::new(values, columns.unwrap_or(0))
    }

    /// The number of samples.
    #[inline]
    pub fn rows(&self) -> usize {
        self.values.len().checked_div(self.columns).unwrap_or(0)
    }

    /// The number of values in a sample.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One sample. Panics if there is no such row, as indexing a slice does.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// The samples in order.
    pub fn iter(&self) -> core::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.columns.max(1))
    }

    /// All values, row after row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, to change. Borrowed samples are copied first.
    pub fn values_mut(&mut self) -> &mut [T] {
        self.values.to_mut()
    }

    /// A run of rows, without copying.
    pub fn slice(&self, rows: Range<usize>) -> Samples<'_, T> {
        let values = &self.values[rows.start * self.columns..rows.end * self.columns];
        Samples { values: values.into(), columns: self.columns }
    }

    /// A copy of the given rows.
    pub fn select(&self, rows: &[u32]) -> Samples<'static, T> {
        Samples::from_fn(rows.len(), self.columns, |row, column| {
            self.row(rows[row] as usize)[column]
        })
    }

    /// A copy in another float type.
    pub fn cast<U: Real>(&self) -> Samples<'static, U> {
        let values = self.values.iter().map(|value| U::of(value.widen())).collect();
        Samples { values, columns: self.columns }
    }

    /// The samples as a matrix for the kernels.
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View::new(&self.values, Shape::dense(self.rows(), self.columns))
    }

    /// A copy as a nalgebra matrix, a sample to a row.
    pub fn to_matrix(&self) -> DMatrix<T> {
        DMatrix::from_row_slice(self.rows(), self.columns, &self.values)
    }
}

impl<'a, T: Real> From<&'a Samples<'_, T>> for Samples<'a, T> {
    fn from(samples: &'a Samples<'_, T>) -> Self {
        samples.slice(0..samples.rows())
    }
}

impl<'a, T: Real, const C: usize> From<&'a [[T; C]]> for Samples<'a, T> {
    fn from(rows: &'a [[T; C]]) -> Self {
        Self { values: rows.as_flattened().into(), columns: C }
    }
}

impl<'a, T: Real, const R: usize, const C: usize> From<&'a [[T; C]; R]> for Samples<'a, T> {
    fn from(rows: &'a [[T; C]; R]) -> Self {
        rows.as_slice().into()
    }
}

impl<T: Real, const C: usize> From<Vec<[T; C]>> for Samples<'_, T> {
    fn from(rows: Vec<[T; C]>) -> Self {
        Self { values: rows.into_flattened().into(), columns: C }
    }
}

impl<T: Real, const R: usize, const C: usize> From<[[T; C]; R]> for Samples<'_, T> {
    fn from(rows: [[T; C]; R]) -> Self {
        Vec::from(rows).into()
    }
}

impl<T: Real, R: Dim, C: Dim, S: RawStorage<T, R, C>> From<&nalgebra::Matrix<T, R, C, S>>
    for Samples<'_, T>
{
    fn from(matrix: &nalgebra::Matrix<T, R, C, S>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)])
    }
}

impl<T: Real> From<View<'_, T>> for Samples<'_, T> {
    fn from(view: View<'_, T>) -> Self {
        Self::from_fn(view.shape().rows(), view.shape().columns(), |row, column| {
            view.get(row, column)
        })
    }
}
