//! A table made ready to learn from: its columns' roles, its target, its splits and its encoding.
//! Nothing here knows a family; each states what it needs as a [`TableUse`] and an
//! [`EncodingPlan`](encoding::EncodingPlan).

mod columns;
mod dataset;
pub(crate) mod encoding;
pub(crate) mod examples;
mod groups;
pub(crate) mod hash;
mod rows;
mod split;
mod target;
pub(crate) mod time_axis;
mod timeline;
mod usage;

pub use columns::ColumnUse;
pub(crate) use columns::{InputColumn, find_all};
pub(crate) use dataset::Dataset;
pub(crate) use rows::{all_rows, few_values};
pub(crate) use split::Split;
pub(crate) use target::Target;
pub(crate) use timeline::Timeline;
pub(crate) use usage::{InputKinds, RowKind, TableUse, TargetUse};
