//! An owned matrix that kernels can write.

use crate::{Buffer, Order, Real, Shape, View, ViewMut, vector};

/// A matrix with aligned, padded lines. As scratch space, it is reshaped without allocating.
#[derive(Debug, Clone)]
pub struct Matrix<T: Real> {
    buffer: Buffer<T>,
    shape: Shape,
}

impl<T: Real> Default for Matrix<T> {
    fn default() -> Self {
        Self::zeros(0, 0, Order::RowMajor)
    }
}

impl<T: Real> Matrix<T> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize, order: Order) -> Self {
        let shape = Shape::padded::<T>(rows, columns, order);
        Self { buffer: Buffer::zeros(shape.size()), shape }
    }

    /// A row-major copy of `source`.
    pub fn copy_of(source: View<'_, T>) -> Self {
        let mut copy =
            Self::zeros(source.shape().rows(), source.shape().columns(), Order::RowMajor);
        copy.view_mut().fill_with(|row, column| source.get(row, column));
        copy
    }

    /// a·b, in a new row-major matrix.
    pub fn product(a: View<'_, T>, b: View<'_, T>) -> Self {
        let mut result = Self::zeros(a.shape().rows(), b.shape().columns(), Order::RowMajor);
        crate::product(result.view_mut(), crate::Start::Zero, a, b);
        result
    }

    /// Takes a new shape, after which the elements are arbitrary. Allocates only to grow.
    #[inline]
    pub fn reshape(&mut self, rows: usize, columns: usize, order: Order) -> ViewMut<'_, T> {
        // Writing the same shape again would take it out of other cores' caches.
        if (self.shape.rows(), self.shape.columns(), self.shape.order()) != (rows, columns, order) {
            self.change(Shape::padded::<T>(rows, columns, order));
        }
        self.view_mut()
    }

    /// Becomes one row, and gives its padded line.
    #[inline(always)]
    #[doc(hidden)]
    pub fn reshape_to_row(&mut self, columns: usize) -> &mut [T] {
        if (self.shape.lines(), self.shape.line_len(), self.shape.order())
            != (1, columns, Order::RowMajor)
        {
            self.reshape(1, columns, Order::RowMajor);
        }
        &mut self.buffer[..self.shape.stride()]
    }

    #[cold]
    fn change(&mut self, shape: Shape) {
        self.shape = shape;
        if shape.size() > self.buffer.len() {
            self.buffer = Buffer::zeros(shape.size());
        }
    }

    /// Becomes a copy of the given rows of the row-major `source`.
    #[inline]
    pub fn gather(&mut self, source: View<'_, T>, rows: &[u32], order: Order) {
        vector::gather(
            &mut self.reshape(rows.len(), source.shape().columns(), order),
            &source,
            rows,
        );
    }

    /// Its size and layout.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The matrix, to read.
    #[inline]
    pub fn view(&self) -> View<'_, T> {
        View::new(self.values(), self.shape)
    }

    /// The matrix, to write.
    #[inline]
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::new(&mut self.buffer, self.shape)
    }

    /// Its memory, with the padding.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.buffer[..self.shape.size()]
    }

    /// Its memory, with the padding, to write.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.buffer[..self.shape.size()]
    }
}
