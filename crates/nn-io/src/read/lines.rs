//! Text as numbered lines, a block at a time.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr2, memchr2_iter, memrchr};

use super::source::Source;
use crate::table::error::Result;
use crate::{Problem, ReadNote, limits};

const BLOCK: usize = 1 << 18;
/// The first block has at least this many line ends, so that even a wide table can be judged by it.
const FIRST_LINES: usize = 16;

pub(super) struct Lines<'a> {
    input: Source<'a>,
    /// Unknown for as long as the text is ASCII.
    encoding: Option<&'static Encoding>,
    /// Whole lines, of which those before `at` have been given out.
    block: String,
    at: usize,
    /// The start of the line after the block.
    partial: Vec<u8>,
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
            partial: Vec::new(),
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
        if self.at == self.block.len() && !self.ended {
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

    fn fill(&mut self, wanted_lines: usize) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        bytes.clear();
        bytes.append(&mut self.partial);
        self.at = 0;
        let end = loop {
            bytes.reserve(BLOCK);
            self.ended = self.input.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK;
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
        self.partial.extend(bytes.drain(end..));
        self.block = self.decode(bytes)?;
        Ok(())
    }

    fn decode(&mut self, mut bytes: Vec<u8>) -> Result<String> {
        if self.encoding.is_none_or(|encoding| encoding == UTF_8) {
            match String::from_utf8(bytes) {
                Ok(text) if text.is_ascii() => return Ok(text),
                Ok(text) => {
                    self.encoding = Some(UTF_8);
                    return Ok(text);
                }
                Err(error) => bytes = error.into_bytes(),
            }
        }
        let encoding = *self.encoding.get_or_insert_with(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes, self.ended);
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
