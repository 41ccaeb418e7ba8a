//! Borrowed matrices, as kernels see them.

use core::{hint::select_unpredictable, ops::Range};

use nalgebra::{Dyn, ViewStorage, ViewStorageMut};

use crate::Real;

/// Bytes to which lines are aligned and padded: a cache line and the widest vector. Processors
/// without SIMD gain nothing from padding, and have little memory.
pub(crate) const ALIGNMENT: usize = if cfg!(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)) {
    64
} else {
    1
};

/// The elements in the widest vector.
#[inline(always)]
pub(crate) fn vector_len<T>() -> usize {
    ALIGNMENT.div_ceil(size_of::<T>())
}

/// Which elements of a matrix are neighbours in memory. A run of neighbours is a *line*.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
// A whole word, since a narrow store stalls the wide load that copies a `Shape`.
#[repr(usize)]
pub enum Order {
    /// Each row is a line.
    RowMajor,
    /// Each column is a line.
    ColumnMajor,
}

/// The size of a matrix and where its elements lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    lines: usize,
    line_len: usize,
    stride: usize,
    order: Order,
}

impl Shape {
    /// Rows that follow each other with no gap.
    #[inline]
    pub fn dense(rows: usize, columns: usize) -> Self {
        Self { lines: rows, line_len: columns, stride: columns, order: Order::RowMajor }
    }

    /// Lines that are padded to whole vectors of `T`.
    #[inline]
    pub fn padded<T: Real>(rows: usize, columns: usize, order: Order) -> Self {
        let (lines, line_len) = order.swap(rows, columns);
        let vector = vector_len::<T>();
        let mut stride = line_len.next_multiple_of(vector).max(vector);
        // Lines a large power of two apart would share a few cache sets.
        if vector > 1 && lines > 1 && (stride * size_of::<T>()).is_multiple_of(1024) {
            stride += vector;
        }
        Self { lines, line_len, stride, order }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.order.swap(self.lines, self.line_len).0
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.order.swap(self.lines, self.line_len).1
    }

    /// Whether the lines are rows or columns.
    #[inline]
    pub fn order(self) -> Order {
        self.order
    }

    /// The number of lines.
    #[inline]
    pub fn lines(self) -> usize {
        self.lines
    }

    /// The elements in a line, without padding.
    #[inline]
    pub fn line_len(self) -> usize {
        self.line_len
    }

    /// The distance from one line to the next.
    #[inline]
    pub fn stride(self) -> usize {
        self.stride
    }

    /// The elements that the matrix takes, with padding.
    #[inline]
    pub fn size(self) -> usize {
        self.lines * self.stride
    }

    /// The distances to the next row and to the next column.
    #[inline]
    pub fn steps(self) -> (usize, usize) {
        self.order.swap(self.stride, 1)
    }

    /// Where an element lies.
    #[inline]
    pub fn index(self, row: usize, column: usize) -> usize {
        let (line, place) = self.order.swap(row, column);
        assert!(line < self.lines && place < self.line_len, "the element is outside the matrix");
        line * self.stride + place
    }

    /// The same elements, with rows read as columns.
    #[inline]
    pub fn transpose(self) -> Self {
        let (order, _) = self.order.swap(Order::ColumnMajor, Order::RowMajor);
        Self { order, ..self }
    }

    /// The same layout with another number of lines.
    #[inline]
    pub fn with_lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }
}

impl Order {
    /// Turns (row, column) into (line, place in the line), and back.
    #[inline]
    fn swap<A: Copy>(self, first: A, second: A) -> (A, A) {
        let by_rows = self == Order::RowMajor;
        (select_unpredictable(by_rows, first, second), select_unpredictable(by_rows, second, first))
    }
}

/// A matrix to read.
#[derive(Debug, Clone, Copy)]
pub struct View<'a, T> {
    values: &'a [T],
    shape: Shape,
}

impl<'a, T: Real> View<'a, T> {
    /// Sees the start of `values` as a matrix. Using an element beyond their end panics.
    #[inline]
    pub fn new(values: &'a [T], shape: Shape) -> Self {
        Self { values, shape }
    }

    /// A matrix of one row.
    #[inline]
    pub fn row(values: &'a [T]) -> Self {
        Self::new(values, Shape::dense(1, values.len()))
    }

    /// Its size and layout.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The memory from its first element on, with any padding.
    #[inline]
    pub fn values(self) -> &'a [T] {
        self.values
    }

    /// One element.
    #[inline]
    pub fn get(self, row: usize, column: usize) -> T {
        self.values[self.shape.index(row, column)]
    }

    /// One line, without padding.
    #[inline]
    pub fn line(self, line: usize) -> &'a [T] {
        &self.values[line * self.shape.stride..][..self.shape.line_len]
    }

    /// The elements, row by row.
    pub fn iter(self) -> impl Iterator<Item = T> + 'a {
        let columns = self.shape.columns();
        (0..self.shape.rows()).flat_map(move |row| (0..columns).map(move |at| self.get(row, at)))
    }

    /// Writes the elements, row by row, to the start of `dense`.
    pub fn copy_to(self, dense: &mut [T]) {
        let (down, across) = self.shape.steps();
        let rows = dense.chunks_exact_mut(self.shape.columns().max(1)).take(self.shape.rows());
        for (index, row) in rows.enumerate() {
            if across == 1 && row.len() >= 8 {
                row.copy_from_slice(&self.values[index * down..][..row.len()]);
                continue;
            }
            for (column, value) in row.iter_mut().enumerate() {
                *value = self.values[index * down + column * across];
            }
        }
    }

    /// The transpose, without copying.
    #[inline]
    pub fn transpose(self) -> Self {
        Self::new(self.values, self.shape.transpose())
    }

    /// Some of the rows.
    #[inline]
    pub fn rows(self, rows: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.shape.rows());
        let (lines, line_len) = self.shape.order.swap(rows.len(), self.shape.columns());
        let start = (rows.start * self.shape.steps().0).min(self.values.len());
        Self::new(&self.values[start..], Shape { lines, line_len, ..self.shape })
    }

    /// Some of the columns.
    #[inline]
    pub fn columns(self, columns: Range<usize>) -> Self {
        self.transpose().rows(columns).transpose()
    }

    /// The same matrix as a nalgebra view.
    pub fn to_nalgebra(
        self,
    ) -> nalgebra::Matrix<T, Dyn, Dyn, ViewStorage<'a, T, Dyn, Dyn, Dyn, Dyn>> {
        let (shape, (down, across)) = (self.shape, self.shape.steps());
        nalgebra::DMatrixView::from_slice_with_strides(
            self.values,
            shape.rows(),
            shape.columns(),
            down,
            across,
        )
    }
}

/// A matrix to write. Its lines are padded, so a kernel may write whole vectors.
#[derive(Debug)]
pub struct ViewMut<'a, T> {
    values: &'a mut [T],
    shape: Shape,
}

impl<'a, T: Real> ViewMut<'a, T> {
    /// Sees the start of `values` as a matrix with a [padded](Shape::padded) shape.
    /// Panics if they are too few.
    #[inline]
    pub fn new(values: &'a mut [T], shape: Shape) -> Self {
        Self { values: &mut values[..shape.size()], shape }
    }

    /// Its size and layout.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its memory, with the padding.
    #[inline]
    pub fn values(&mut self) -> &mut [T] {
        self.values
    }

    /// The same matrix, to read.
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View::new(self.values, self.shape)
    }

    /// The same matrix, lent for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> ViewMut<'_, T> {
        ViewMut { values: self.values, shape: self.shape }
    }

    /// One element.
    #[inline]
    pub fn at(&mut self, row: usize, column: usize) -> &mut T {
        &mut self.values[self.shape.index(row, column)]
    }

    /// One line, without padding.
    #[inline]
    pub fn line(&mut self, line: usize) -> &mut [T] {
        &mut self.values[line * self.shape.stride..][..self.shape.line_len]
    }

    /// Some of the lines.
    #[inline]
    pub fn lines(self, lines: Range<usize>) -> Self {
        let values = &mut self.values[lines.start * self.shape.stride..];
        Self::new(values, self.shape.with_lines(lines.len()))
    }

    /// The lines before `line`, and the rest.
    #[inline]
    pub fn split_lines(self, line: usize) -> (Self, Self) {
        let (shape, (head, tail)) =
            (self.shape, self.values.split_at_mut(line * self.shape.stride));
        (
            Self::new(head, shape.with_lines(line)),
            Self::new(tail, shape.with_lines(shape.lines - line)),
        )
    }

    /// The transpose, without copying.
    #[inline]
    pub fn transpose(self) -> Self {
        Self { values: self.values, shape: self.shape.transpose() }
    }

    /// Sets each element, row by row, to a function of its row and column.
    pub fn fill_with(&mut self, mut value: impl FnMut(usize, usize) -> T) {
        for row in 0..self.shape.rows() {
            for column in 0..self.shape.columns() {
                *self.at(row, column) = value(row, column);
            }
        }
    }

    /// The same matrix as a nalgebra view.
    pub fn into_nalgebra(
        self,
    ) -> nalgebra::Matrix<T, Dyn, Dyn, ViewStorageMut<'a, T, Dyn, Dyn, Dyn, Dyn>> {
        let (shape, (down, across)) = (self.shape, self.shape.steps());
        nalgebra::DMatrixViewMut::from_slice_with_strides_mut(
            self.values,
            shape.rows(),
            shape.columns(),
            down,
            across,
        )
    }
}
