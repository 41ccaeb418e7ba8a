//! Categories as codes, which become a network's inputs only when they are needed.

use alloc::vec::Vec;

use nn_math::Real;

/// Which columns of a row are codes of categories, and how they spread out into a network's inputs.
///
/// ```
/// use nn_core::OneHot;
///
/// // A number, and then one of three labels.
/// let one_hot = OneHot::new([None, Some(3)]);
/// assert_eq!((one_hot.columns(), one_hot.width()), (2, 4));
///
/// let mut inputs = [9.0; 8];
/// one_hot.expand(&mut inputs, &[0.5, 2.0, 0.7, -1.0]);
/// assert_eq!(inputs, [0.5, 0.0, 0.0, 1.0, 0.7, 0.0, 0.0, 0.0]);
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct OneHot {
    /// Each run of neighbouring numbers.
    numbers: Vec<Place>,
    codes: Vec<Place>,
    columns: usize,
    width: usize,
}

/// The `len` inputs from `input` on, which come from `column` of a coded row.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Place {
    column: usize,
    input: usize,
    len: usize,
}

impl OneHot {
    /// For each column, `None` if it is a number, or else how many inputs its code chooses among
    /// (which may be 0).
    pub fn new(columns: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut layout = Self { numbers: Vec::new(), codes: Vec::new(), columns: 0, width: 0 };
        for labels in columns {
            let place =
                Place { column: layout.columns, input: layout.width, len: labels.unwrap_or(1) };
            match (labels, layout.numbers.last_mut()) {
                (Some(_), _) => layout.codes.push(place),
                (None, Some(run)) if run.column + run.len == place.column => run.len += 1,
                (None, _) => layout.numbers.push(place),
            }
            layout.columns += 1;
            layout.width = layout.width.saturating_add(place.len);
        }
        layout
    }

    /// The length of a coded row.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of an expanded row.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether any column is a code. If none is, expanding only copies.
    #[inline]
    pub fn has_codes(&self) -> bool {
        !self.codes.is_empty()
    }

    /// Overwrites `inputs` from whole coded rows that lie end to end. A number is copied (NaN too).
    /// A code from 0 sets that input to 1 and the others to 0; any other code (negative, too large,
    /// fractional, NaN) leaves them all 0. An `f32` holds every code up to 2²⁴.
    ///
    /// Panics unless both slices hold the same number of whole rows.
    pub fn expand<T: Real>(&self, inputs: &mut [T], coded: &[T]) {
        if !self.has_codes() {
            assert!(coded.len().is_multiple_of(self.columns), "the last row is not whole");
            return inputs.copy_from_slice(coded);
        }
        let rows = coded.chunks_exact(self.columns);
        assert!(rows.remainder().is_empty(), "the last row is not whole");
        assert_eq!(Some(inputs.len()), rows.len().checked_mul(self.width), "the rows do not fit");
        for (inputs, coded) in inputs.chunks_exact_mut(self.width.max(1)).zip(rows) {
            self.expand_part(inputs, 0, coded);
        }
    }

    /// Overwrites `part` with one coded row's inputs from number `first` on.
    #[doc(hidden)]
    pub fn expand_part<T: Real>(&self, part: &mut [T], first: usize, coded: &[T]) {
        part.fill(T::ZERO);
        for run in &self.numbers {
            let (start, end) =
                (run.input.max(first), (run.input + run.len).min(first + part.len()));
            if start < end {
                let numbers = &coded[run.column + start - run.input..][..end - start];
                part[start - first..end - first].copy_from_slice(numbers);
            }
        }
        for place in &self.codes {
            let code = coded[place.column].widen();
            // The cast changes a code that is negative, fractional or NaN.
            let label = code as u32;
            if f64::from(label) == code
                && (label as usize) < place.len
                && let Some(at) = (place.input + label as usize).checked_sub(first)
                && let Some(input) = part.get_mut(at)
            {
                *input = T::ONE;
            }
        }
    }
}
