//! The one place where rules fetch the inputs of examples, and so where codes are expanded.

use alloc::vec::Vec;
use core::ops::Range;

use nn_core::{MAX_PARAMETERS, OneHot};
use nn_math::{Real, Samples, ViewMut, vector};

use crate::{
    Error,
    error::{check_finite, check_size},
};

/// Rows of a network's inputs, which may be stored with their categories as codes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Inputs<'a, T: Real> {
    stored: Samples<'a, T>,
    /// `None` if no column is a code.
    one_hot: Option<OneHot>,
}

impl<'a, T: Real> Inputs<'a, T> {
    pub(crate) fn plain(stored: Samples<'a, T>) -> Result<Self, Error> {
        check_finite("inputs", &stored, false)?;
        Ok(Self { stored, one_hot: None })
    }

    pub(crate) fn coded(stored: Samples<'a, T>, one_hot: OneHot) -> Result<Self, Error> {
        check_size("coded inputs", one_hot.columns(), stored.columns())?;
        if !one_hot.has_codes() {
            return Self::plain(stored);
        }
        nn_core::Error::check_limit("inputs", MAX_PARAMETERS, one_hot.width())?;
        // A code need not be finite, so such a row is judged by what it expands to.
        let mut scratch = Vec::new();
        for (row, coded) in stored.iter().enumerate().filter(|(_, row)| !vector::all_finite(row)) {
            let inputs = expand(&mut scratch, &one_hot, coded);
            if let Some(column) = inputs.iter().position(|input| !input.is_finite()) {
                let found = inputs[column].widen();
                return Err(Error::NotFinite { what: "inputs", row, column, found });
            }
        }
        Ok(Self { stored, one_hot: Some(one_hot) })
    }

    #[inline]
    pub(crate) fn stored(&self) -> &Samples<'a, T> {
        &self.stored
    }

    #[inline]
    pub(crate) fn one_hot(&self) -> Option<&OneHot> {
        self.one_hot.as_ref()
    }

    /// The number of inputs that a network sees.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.one_hot().map_or(self.stored.columns(), OneHot::width)
    }

    /// One row's inputs. The slice may run on past them, so that it can be read in whole vectors.
    #[inline(always)]
    pub(crate) fn starting_at<'s>(&'s self, row: usize, scratch: &'s mut Vec<T>) -> &'s [T] {
        match &self.one_hot {
            None => &self.stored.values()[row * self.stored.columns()..],
            Some(one_hot) => expand(scratch, one_hot, self.stored.row(row)),
        }
    }

    /// Fills the row-major `dest` with the inputs of these rows, from input `first` on.
    #[inline]
    pub(crate) fn gather(&self, mut dest: ViewMut<'_, T>, rows: &[u32], first: usize) {
        let (len, stride) = (dest.shape().columns(), dest.shape().stride());
        let Some(one_hot) = &self.one_hot else {
            return vector::gather(
                &mut dest,
                &self.stored.view().columns(first..first + len),
                rows,
            );
        };
        for (line, &row) in dest.values().chunks_exact_mut(stride).zip(rows) {
            let (inputs, padding) = line.split_at_mut(len);
            one_hot.expand_part(inputs, first, self.stored.row(row as usize));
            padding.fill(T::ZERO);
        }
    }

    /// Asks for the memory that these `inputs` of these rows will be fetched from.
    #[inline]
    pub(crate) fn prefetch(&self, rows: &[u32], inputs: Range<usize>) {
        match self.one_hot {
            None => self.stored.view().columns(inputs).prefetch(rows),
            // A coded row is short, so all of it comes with its first input.
            Some(_) if inputs.start == 0 => self.stored.view().prefetch(rows),
            Some(_) => {}
        }
    }

    /// ‖x‖² for each row.
    pub(crate) fn squared_lengths(&self) -> impl Iterator<Item = T> {
        let mut scratch = Vec::new();
        (0..self.stored.rows()).map(move |row| {
            let x = &self.starting_at(row, &mut scratch)[..self.width()];
            vector::dot(x, x)
        })
    }
}

/// Not inlined, to keep it out of the kernel for a single sample.
#[inline(never)]
fn expand<'s, T: Real>(scratch: &'s mut Vec<T>, one_hot: &OneHot, coded: &[T]) -> &'s [T] {
    scratch.resize(one_hot.width(), T::ZERO);
    one_hot.expand_part(scratch, 0, coded);
    scratch
}
