//! Where each row came from, for messages.

use crate::error::{Problem, ReadError};

/// A file's name, and the line of each of its rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub file: Option<String>,
    /// Whether the file is text; other sources have rows, not lines.
    pub has_lines: bool,
    /// The text's encoding, if that is a guess.
    pub guessed_encoding: Option<&'static str>,
    /// The (row, line) at each place where lines stop following one another.
    jumps: Vec<(usize, usize)>,
}

impl Origin {
    pub fn new(file: &str, has_lines: bool) -> Self {
        Self { file: Some(file.to_owned()), has_lines, ..Self::default() }
    }

    /// Records the line of the next row; rows after it follow line by line. The last word stands.
    pub fn push(&mut self, row: usize, line: usize) {
        if self.jumps.last().is_none_or(|&(from, start)| start + (row - from) != line) {
            self.jumps.push((row, line));
        }
    }

    pub fn line(&self, row: usize) -> usize {
        let before = &self.jumps[..self.jumps.partition_point(|&(from, _)| from <= row)];
        let (from, start) = before.last().copied().unwrap_or((0, 1));
        start.saturating_add(row - from)
    }

    pub fn error(&self, problem: Problem) -> ReadError {
        self.named(problem.into())
    }

    pub fn error_at(&self, row: usize, problem: Problem) -> ReadError {
        self.named(problem.at(self.unit(), self.line(row)))
    }

    /// What its lines are called.
    pub fn unit(&self) -> &'static str {
        if self.has_lines { "line" } else { "row" }
    }

    fn named(&self, error: ReadError) -> ReadError {
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}
