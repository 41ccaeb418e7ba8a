//! Text as numbered lines, a block at a time.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr2, memchr2_iter, memrchr};

use super::bulk::{Taken, beside};
use super::source::Source;
use crate::table::error::Result;
use crate::{Problem, ReadNote, limits};

/// Bytes read at a time: few at first, for a quick start, then enough to share among threads.
const FIRST_BLOCK: usize = 1 << 17;
const BLOCK: usize = 1 << 21;
/// The first block has at least this many line ends, so that even a wide table can be judged by it.
const FIRST_LINES: usize = 16;

pub(super) struct Lines<'a> {
    input: Source<'a>,
    /// Unknown for as long as the text is ASCII.
    encoding: Option<&'static Encoding>,
    /// Whole lines, of which those before `at` have been given out.
    block: String,
    at: usize,
    /// The bytes that have been read past the block.
    ahead: Vec<u8>,
    /// Whether the input has no more bytes.
    ended: bool,
    /// The number of the line last given out.
    pub number: usize,
    pub note: Option<ReadNote>,
}

impl<'a> Lines<'a> {
    pub fn open(input: Source<'a>, label: Option<&str>) -> Result<Self> {
        let named = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .or_else(|| Encoding::for_label_no_replacement(label.replace('-', "").as_bytes()))
                .ok_or_else(|| Problem::UnknownEncoding(label.into()))
        };
        let given = label.map(named).transpose()?;
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(given.filter(|&given| given != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        let encoding = given.and(Some(UTF_8));
        let mut lines = Self { input: Box::new(decoder), encoding, ended: false, ..Self::of("") };
        lines.fill(FIRST_LINES)?;
        Ok(lines)
    }

    /// The lines of a text in memory.
    pub fn of(text: &str) -> Self {
        Self {
            input: Box::new(io::empty()),
            encoding: None,
            block: text.to_owned(),
            at: 0,
            ahead: Vec::new(),
            ended: true,
            number: 0,
            note: None,
        }
    }

    /// The first lines, before any is given out.
    pub fn head(&self) -> &str {
        &self.block
    }

    /// The first lines that are not blank.
    pub fn head_lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.block.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
    }

    /// Whether the head is all of the text.
    pub fn head_is_all(&self) -> bool {
        self.ended
    }

    /// The next line's number, and its text without the line end.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(usize, &str)>> {
        if self.at == self.block.len() && !(self.ended && self.ahead.is_empty()) {
            self.fill(1)?;
        }
        let rest = &self.block[self.at..];
        if rest.is_empty() {
            return Ok(None);
        }
        let length = memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        self.at += length
            + match rest.as_bytes()[length..] {
                [] => 0,
                // Python's csv module writes this on Windows, unless it is told not to.
                [b'\r', b'\r', b'\n', ..] => 3,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
        self.number += 1;
        Ok(Some((self.number, &rest[..length])))
    }

    /// Lets `take` read whole lines from the rest of the block, while more bytes are fetched.
    pub fn offer(&mut self, take: impl FnOnce(&str) -> Taken + Send) -> Result<Taken> {
        let (rest, mut taken) = (&self.block[self.at..], Taken::default());
        let is_due = !self.ended && self.ahead.len() < BLOCK;
        let fetch =
            || is_due.then(|| read_block(&mut self.input, &mut self.ahead, BLOCK)).transpose();
        self.ended |= beside(is_due, || taken = take(rest), fetch)? == Some(true);
        self.at += taken.bytes;
        self.number += taken.rows;
        Ok(taken)
    }

    fn fill(&mut self, wanted_lines: usize) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        bytes.clear();
        std::mem::swap(&mut bytes, &mut self.ahead);
        self.at = 0;
        let mut has_block = bytes.len() >= BLOCK;
        let end = loop {
            if !self.ended && !std::mem::take(&mut has_block) {
                let size = if self.number == 0 { FIRST_BLOCK } else { BLOCK };
                self.ended = read_block(&mut self.input, &mut bytes, size)?;
            }
            if self.ended {
                break bytes.len();
            }
            // A return among the last bytes may be the start of a longer line end.
            let last = memrchr(b'\n', &bytes).or_else(|| memrchr(b'\r', &bytes[..bytes.len() - 2]));
            let fits = limits::LINE_BYTES.check(bytes.len());
            let enough = memchr2_iter(b'\n', b'\r', &bytes).nth(wanted_lines - 1).is_some();
            match last {
                Some(last) if enough || fits.is_err() => break last + 1,
                _ => fits.map_err(|problem| problem.at_line(self.number + 1))?,
            }
        };
        self.ahead.extend(bytes.drain(end..));
        self.block = self.decode(bytes)?;
        Ok(())
    }

    fn decode(&mut self, mut bytes: Vec<u8>) -> Result<String> {
        if self.encoding.is_none_or(|encoding| encoding == UTF_8) {
            match String::from_utf8(bytes) {
                Ok(text) => {
                    if self.encoding.is_none() && !text.is_ascii() {
                        self.encoding = Some(UTF_8);
                    }
                    return Ok(text);
                }
                Err(error) => bytes = error.into_bytes(),
            }
        }
        let encoding = *self.encoding.get_or_insert_with(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&without_currency_signs(&bytes), self.ended);
            let guess = detector.guess(None, Utf8Detection::Deny);
            self.note = Some(ReadNote::GuessedEncoding { encoding: guess.name() });
            guess
        });
        let strictly = |bytes| encoding.decode_without_bom_handling_and_without_replacement(bytes);
        strictly(&bytes).map(Into::into).ok_or_else(|| {
            let good =
                bytes.split(|&byte| byte == b'\n').take_while(|line| strictly(line).is_some());
            Problem::BadText(encoding.name()).at_line(self.number + good.count() + 1)
        })
    }
}

/// The text with `$` for each `£` or `¥` that is no part of a word. The detector weighs letters, and
/// would take these bytes for the Polish `Ł` and `Ą`.
fn without_currency_signs(bytes: &[u8]) -> Vec<u8> {
    // From `@` on, a byte may be a letter or the second half of one.
    let is_edge = |at: usize| bytes.get(at).is_none_or(|&byte| byte < b'@');
    let mut text = bytes.to_vec();
    memchr2_iter(0xa3, 0xa5, bytes)
        .filter(|&at| is_edge(at.wrapping_sub(1)) && is_edge(at + 1))
        .for_each(|at| text[at] = b'$');
    text
}

/// Appends a block of `input` to `bytes`, and says whether that was the last.
fn read_block(input: &mut Source, bytes: &mut Vec<u8>, size: usize) -> io::Result<bool> {
    bytes.reserve(size);
    Ok(input.take(size as u64).read_to_end(bytes)? < size)
}
