//! What the user has said about a file, and what is known from an earlier one.

use std::sync::Arc;

use crate::cell::{Decimal, Gaps, Source};
use crate::error::Problem;

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub gaps: Arc<Gaps>,
    pub decimal: Option<Decimal>,
    pub delimiter: Option<char>,
    pub header: Option<bool>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub keeps_totals: bool,
    pub as_text: Vec<String>,
    pub all_as_text: bool,
    /// The file that this one is to be read like.
    pub expected: Option<Source>,
    /// The rows in a table; none for all of them.
    pub chunk: Option<ChunkSize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ChunkSize {
    Usual,
    Rows(usize),
}

impl Options {
    /// An option that cannot apply is an error, never ignored.
    pub fn refuse_all_but(&self, accepted: &[&str], format: &'static str) -> Result<(), Problem> {
        let given = [
            ("delimiter", self.delimiter.is_some()),
            ("decimal", self.decimal.is_some()),
            ("encoding", self.encoding.is_some()),
            ("header", self.header == Some(true)),
            ("sheet", self.sheet.is_some()),
        ];
        let refused =
            given.into_iter().find(|(option, given)| *given && !accepted.contains(option));
        refused.map_or(Ok(()), |(option, _)| Err(Problem::NotApplicable { option, format }))
    }

    /// The encoding of the file that this one is read like.
    pub fn expected_encoding(&self) -> Option<&str> {
        self.expected.as_ref()?.encoding.as_deref()
    }

    /// The most rows in one table of so many columns.
    pub fn chunk_rows(&self, columns: usize) -> usize {
        match self.chunk {
            None => usize::MAX,
            Some(ChunkSize::Usual) => ((1 << 20) / columns).clamp(64, 8192),
            Some(ChunkSize::Rows(rows)) => rows.max(1),
        }
    }
}
