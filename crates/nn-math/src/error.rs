//! What can be wrong with numbers that a caller gives.

/// Numbers that do not form the matrix asked for, or that cannot be factorised.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A flat slice does not divide into rows.
    #[error("{values} values do not divide into rows of {columns}")]
    PartialRow {
        /// The length of the slice.
        values: usize,
        /// The length of a row.
        columns: usize,
    },
    /// Nested rows differ in length.
    #[error("row {row} has {found} values, but the rows before it have {expected}")]
    RaggedRow {
        /// The index of the first odd row.
        row: usize,
        /// The length of the first row.
        expected: usize,
        /// The length of the odd row.
        found: usize,
    },
    /// A factorisation met a value that is not finite, or did not converge.
    #[error("the matrix cannot be factorised: its values are too large or not finite")]
    Unfactorisable,
}
