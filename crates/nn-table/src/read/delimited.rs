//! Delimited text as batches of records. Each block is split in pieces, on threads if there are any.

use memchr::memchr;

use super::decode::{Block, Lines, Text, count_lines};
use super::records::{Batches, Records};
use super::split::{Split, Splitter, Syntax};
use super::threads;
use crate::error::{Problem, Result};
use crate::limits;

/// Bytes in a piece: few enough for the cache.
const PIECE: usize = 1 << 16;

pub(super) struct Delimited<'a> {
    text: Text<'a>,
    syntax: Syntax,
    /// The block that is split next, or why it could not be read.
    ahead: Result<Block>,
    is_first: bool,
}

impl<'a> Delimited<'a> {
    pub fn new(lines: Lines<'a>, syntax: Syntax) -> Self {
        let (head, text) = lines.into_blocks();
        Self { text, syntax, ahead: Ok(head), is_first: true }
    }
}

impl Batches for Delimited<'_> {
    fn next(&mut self) -> Result<Vec<Records>> {
        loop {
            let block = std::mem::replace(&mut self.ahead, Ok(Block::default()))?;
            if block.text.is_empty() {
                return Ok(Vec::new());
            }
            // The first records are judged together, so they are one piece.
            let size = if self.is_first { block.text.len() } else { PIECE };
            let (mut pieces, syntax) = (Ok(Vec::new()), self.syntax);
            let work = || pieces = split_in_pieces(&block, size, syntax);
            self.ahead = threads::beside(!self.text.has_ended, work, || self.text.next());
            let mut pieces = pieces?;

            // A record whose quote is open goes on in the next block.
            if let Some((start, line)) = pieces.last().and_then(|piece| piece.open)
                && let Ok(next) = &mut self.ahead
            {
                let open = &block.text[start..];
                if next.text.is_empty() || limits::LINE_BYTES.check(open.len()).is_err() {
                    return Err(Problem::OpenQuote.at_line(line));
                }
                *next = Block { text: [open, &next.text].concat(), line };
            }
            pieces.retain(|piece| !piece.records.rows.is_empty());
            if !pieces.is_empty() {
                self.is_first = false;
                return Ok(pieces.into_iter().map(|piece| piece.records).collect());
            }
        }
    }

    fn encoding(&self) -> Option<(&'static str, bool)> {
        self.text.encoding()
    }
}

/// Only the last piece may be open, and its byte is counted from the start of the block.
fn split_in_pieces(block: &Block, size: usize, syntax: Syntax) -> Result<Vec<Split>> {
    let (text, mut starts) = (&block.text, vec![(0, block.line)]);
    while let Some(&(start, line)) = starts.last().filter(|(start, _)| *start < text.len()) {
        let least = (start + size).min(text.len() - 1);
        let end = least + memchr(b'\n', &text.as_bytes()[least..]).unwrap_or_default() + 1;
        starts.push((end, line + count_lines(&text[start..end])));
    }
    let split = |(start, line): (usize, usize), end: usize| {
        let split = Splitter::new(syntax).split(&text[start..end], line)?;
        Ok(Split { open: split.open.map(|(at, line)| (start + at, line)), ..split })
    };
    let mut guesses: Vec<Result<Split>> =
        starts[1..].iter().map(|_| Ok(Split::default())).collect();
    threads::for_each(&mut guesses, starts.len() > 3, |at, guess| {
        *guess = split(starts[at], starts[at + 1].0);
    });

    // A piece was split rightly unless the one before it ends within quotes.
    let mut pieces: Vec<Split> = Vec::new();
    for (guess, &(end, _)) in guesses.into_iter().zip(&starts[1..]) {
        let open = pieces.last_mut().and_then(|piece| piece.open.take());
        pieces.push(open.map_or(guess, |start| split(start, end))?);
    }
    Ok(pieces)
}
