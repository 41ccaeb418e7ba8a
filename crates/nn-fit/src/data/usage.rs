//! How a family reads a table.

/// What a family takes a table's rows, target and other columns for.
#[derive(Debug, Clone, Copy)]
pub struct TableUse {
    pub(crate) rows: RowKind,
    pub(crate) target: TargetUse,
    pub(crate) inputs: InputKinds,
}

impl TableUse {
    /// Independent rows, whose numbers and categories predict a target.
    pub(crate) const SUPERVISED: Self = Self {
        rows: RowKind::Samples,
        target: TargetUse::Predicted,
        inputs: InputKinds::NumbersAndCategories,
    };

    pub(crate) fn is_supervised(self) -> bool {
        self.target == TargetUse::Predicted
    }

    pub(crate) fn is_series(self) -> bool {
        self.rows == RowKind::TimeSteps
    }
}

/// What a row is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    /// One of many independent samples.
    Samples,
    /// A step in time, which stays even if it has no target.
    TimeSteps,
}

/// What the target column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetUse {
    /// It is learned, so there must be one.
    Predicted,
    /// It may give each row a class, which takes no part in training.
    Classes,
    /// It may name each row. A name need not recur, nor be known from before.
    Names,
    /// There is none.
    Unused,
}

/// Which columns are inputs unasked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputKinds {
    NumbersAndCategories,
    /// Numbers and categories, and the past of the targets, which is enough on its own.
    WithPastTargets,
    Numbers,
    /// Every numeric column, even one that is constant: the cells of patterns.
    Cells,
}
