//! Rows of cells, before anything is known of their meaning.

use indexmap::IndexMap;

use crate::error::Result;
use crate::text::trim;

/// A source of records: delimited text, or a sheet.
pub(super) trait Batches {
    /// The next records, blank ones included; none only at the end.
    fn next(&mut self) -> Result<Vec<Records>>;

    /// The name of the text's encoding, unless it is UTF-8, and whether that is a guess.
    fn encoding(&self) -> Option<(&'static str, bool)> {
        None
    }
}

/// Some records that follow one another.
#[derive(Debug, Default)]
pub(super) struct Records {
    /// All the cells, each with one byte after it.
    pub text: String,
    /// Where each cell ends, counted from the start of its record.
    pub ends: Vec<usize>,
    pub rows: Vec<Row>,
}

/// Where a record lies among its [`Records`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub line: usize,
    pub first_byte: usize,
    pub first_cell: usize,
    pub cells: usize,
    pub has_quotes: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Record<'a> {
    text: &'a str,
    /// Where the first cell starts.
    start: usize,
    ends: &'a [usize],
    /// The line on which it starts.
    pub line: usize,
    pub has_quotes: bool,
}

impl Records {
    #[cfg(feature = "workbook")]
    pub fn push(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let (first_byte, first_cell) = (self.text.len(), self.ends.len());
        for cell in cells {
            self.text.push_str(cell.as_ref());
            self.ends.push(self.text.len() - first_byte);
            self.text.push(' ');
        }
        let cells = self.ends.len() - first_cell;
        self.rows.push(Row { line, first_byte, first_cell, cells, has_quotes: false });
    }

    #[inline]
    pub fn get(
        &self,
        &Row { line, first_byte, first_cell, cells, has_quotes }: &Row,
    ) -> Record<'_> {
        let ends = &self.ends[first_cell..first_cell + cells];
        Record { text: &self.text[first_byte..], start: 0, ends, line, has_quotes }
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> + Clone {
        self.rows.iter().map(|row| self.get(row))
    }

    /// The first records that are not blank: enough to judge a table by, and few enough to be quick.
    pub fn head(&self) -> Vec<Record<'_>> {
        let mut rows = 0;
        let has_room = |record: &Record| {
            rows += usize::from(!record.starts_like_comment());
            rows <= HEAD_ROWS
        };
        self.iter().filter(|record| !record.is_blank()).take_while(has_room).collect()
    }
}

/// The rows that show how a file is written.
pub(super) const HEAD_ROWS: usize = 200;

impl<'a> Record<'a> {
    pub fn len(self) -> usize {
        self.ends.len()
    }

    /// The cell at `index` with any spaces around it; empty past the end.
    #[inline]
    pub fn untrimmed(self, index: usize) -> &'a str {
        let Some(&end) = self.ends.get(index) else { return "" };
        &self.text[if index == 0 { self.start } else { self.ends[index - 1] + 1 }..end]
    }

    /// The trimmed cell at `index`; empty past the end.
    #[inline]
    pub fn cell(self, index: usize) -> &'a str {
        trim(self.untrimmed(index))
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.cell(index))
    }

    /// The bytes in its cells and between them.
    pub fn bytes(self) -> usize {
        self.ends.last().map_or(0, |end| end - self.start)
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last that is not empty.
    pub fn used(self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_blank(self) -> bool {
        self.cells().all(str::is_empty)
    }

    /// Whether it starts like a comment, or like the fence around a Markdown block.
    pub fn starts_like_comment(self) -> bool {
        let first = self.cell(0);
        // A spreadsheet's `#N/A` or `#DIV/0!` is a cell.
        let is_error = || first == "#N/A" || (first.ends_with(['!', '?']) && !first.contains(' '));
        matches!(first.as_bytes(), [b'#' | b'%', ..] | [b'`', b'`', b'`', ..] | [b'/', b'/', ..])
            && !is_error()
    }

    pub fn without_first_cell(self) -> Self {
        let Some((end, ends)) = self.ends.split_first() else { return self };
        Self { start: end + 1, ends, ..self }
    }

    /// The row, for a message.
    pub fn shown(self) -> String {
        self.cells().take(100).collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

/// The commonest number of cells, leaving aside single cells if any row has more. Of equally
/// common ones, the last to appear.
pub(super) fn usual_width<'r>(rows: impl Iterator<Item = Record<'r>>) -> usize {
    let mut counts: IndexMap<usize, usize> = IndexMap::new();
    rows.filter(|row| row.len() > 1).for_each(|row| *counts.entry(row.len()).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(1, |(width, _)| width)
}
