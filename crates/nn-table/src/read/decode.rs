//! From bytes to text, in blocks of whole lines that each end in `\n`.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::{memchr_iter, memchr2_iter, memrchr};

use super::bytes::Input;
use crate::error::{Problem, ReadError, Result};
use crate::limits;

/// Bytes read at a time: few at first, for a quick start, then enough to share among threads.
const FIRST_READ: usize = 1 << 18;
const READ: usize = 1 << 20;
/// The first block has at least this many lines, so that even a wide table can be judged by it.
const FIRST_LINES: usize = 16;

#[derive(Default)]
pub(super) struct Block {
    pub text: String,
    /// The number of its first line, from 1.
    pub line: usize,
}

pub(super) struct Text<'a> {
    input: Input<'a>,
    /// None for as long as the bytes are ASCII.
    decoder: Option<Decoder>,
    /// What to take in place of a guess.
    expected: Option<&'static Encoding>,
    is_guessed: bool,
    bytes: Vec<u8>,
    /// What has been decoded past the last block.
    rest: String,
    /// The lines in the blocks so far.
    lines: usize,
    pub has_ended: bool,
}

fn named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .or_else(|| Encoding::for_label_no_replacement(label.replace('-', "").as_bytes()))
}

impl<'a> Text<'a> {
    /// A byte-order mark decides the encoding; or else the `given` one; or else it is UTF-8, if the
    /// bytes are that; or else the `expected` one; or else it is guessed.
    pub fn new(input: Input<'a>, given: Option<&str>, expected: Option<&str>) -> Result<Self> {
        let given = given.map(|label| named(label).ok_or(Problem::UnknownEncoding(label.into())));
        Ok(Self {
            input,
            decoder: given.transpose()?.map(Encoding::new_decoder),
            expected: expected.and_then(named),
            is_guessed: false,
            bytes: Vec::new(),
            rest: String::new(),
            lines: 0,
            has_ended: false,
        })
    }

    /// The name of the encoding, unless it is UTF-8, and whether it is a guess.
    pub fn encoding(&self) -> Option<(&'static str, bool)> {
        let encoding = self.decoder.as_ref()?.encoding();
        (encoding != UTF_8).then(|| (encoding.name(), self.is_guessed))
    }

    /// The next lines; none only at the end.
    pub fn next(&mut self) -> Result<Block> {
        let (size, lines) = if self.lines == 0 { (FIRST_READ, FIRST_LINES) } else { (READ, 1) };
        let mut text = std::mem::take(&mut self.rest);
        while !self.has_ended {
            self.read(&mut text, size)?;
            let bytes = text.as_bytes();
            // A return among the last bytes may be the start of a longer line end.
            let last = memrchr(b'\n', bytes)
                .or_else(|| memrchr(b'\r', &bytes[..bytes.len().saturating_sub(2)]));
            let fits = limits::LINE_BYTES.check(bytes.len());
            let is_enough =
                fits.is_err() || memchr2_iter(b'\n', b'\r', bytes).nth(lines - 1).is_some();
            match last {
                Some(last) if is_enough && !self.has_ended => {
                    self.rest = text.split_off(last + 1);
                    break;
                }
                Some(_) => {}
                None => fits.map_err(|limit| limit.at_line(self.lines + 1))?,
            }
        }
        let text = with_plain_line_ends(text);
        let line = self.lines + 1;
        self.lines += count_lines(&text);
        Ok(Block { text, line })
    }

    /// Decodes `size` more bytes onto the end of `text`.
    fn read(&mut self, text: &mut String, size: usize) -> Result<()> {
        self.bytes.clear();
        self.bytes.reserve(size);
        self.has_ended = (&mut self.input).take(size as u64).read_to_end(&mut self.bytes)? < size;
        if self.decoder.is_none() && !self.bytes.is_ascii() {
            self.decoder = Some(self.choose_encoding().new_decoder());
        }
        let mut ascii = UTF_8.new_decoder_without_bom_handling();
        let decoder = self.decoder.as_mut().unwrap_or(&mut ascii);
        let most = decoder.max_utf8_buffer_length_without_replacement(self.bytes.len());
        text.reserve(most.unwrap_or_default());
        match decoder.decode_to_string_without_replacement(&self.bytes, text, self.has_ended).0 {
            DecoderResult::InputEmpty => Ok(()),
            _ => {
                let line = self.lines + count_lines(&with_plain_line_ends(format!("{text}.")));
                Err(Problem::BadText(decoder.encoding().name()).at_line(line))
            }
        }
    }

    fn choose_encoding(&mut self) -> &'static Encoding {
        let ends_within_letter = |error: std::str::Utf8Error| error.error_len().is_none();
        let is_utf8 = str::from_utf8(&self.bytes)
            .err()
            .is_none_or(|error| !self.has_ended && ends_within_letter(error));
        let marked = Encoding::for_bom(&self.bytes).map(|(encoding, _)| encoding);
        marked.or(is_utf8.then_some(UTF_8)).or(self.expected).unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.bytes, self.has_ended);
            self.is_guessed = true;
            detector.guess(None, Utf8Detection::Deny)
        })
    }
}

pub(super) fn count_lines(text: &str) -> usize {
    memchr_iter(b'\n', text.as_bytes()).count()
}

/// `text` with `\n` for `\r`, `\r\n`, and the `\r\r\n` that Python writes on Windows, and at its end.
fn with_plain_line_ends(mut text: String) -> String {
    if memrchr(b'\r', text.as_bytes()).is_some() {
        let (mut plain, mut start) = (String::with_capacity(text.len()), 0);
        for at in memchr_iter(b'\r', text.as_bytes()) {
            plain.push_str(&text[start..at]);
            start = at + 1;
            if !matches!(text.as_bytes()[start..], [b'\n', ..] | [b'\r', b'\n', ..]) {
                plain.push('\n');
            }
        }
        text = plain + &text[start..];
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// The numbered lines of a text in any encoding.
///
/// ```
/// let mut lines = nn_table::Lines::new(&b"first\r\nsecond"[..])?;
/// assert_eq!(lines.next_line()?, Some((1, "first")));
/// # Ok::<(), nn_table::ReadError>(())
/// ```
pub struct Lines<'a> {
    pub(super) text: Text<'a>,
    /// The lines from `at` on have not been given out.
    block: Block,
    at: usize,
}

impl<'a> Lines<'a> {
    /// Starts reading `input`.
    pub fn new(input: impl Read + 'a) -> Result<Self, ReadError> {
        Self::of(Text::new(Box::new(input), None, None)?)
    }

    pub(super) fn of(mut text: Text<'a>) -> Result<Self> {
        Ok(Self { block: text.next()?, text, at: 0 })
    }

    /// The next line's number, and its text without the line end.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>, ReadError> {
        if self.at == self.block.text.len() {
            (self.block, self.at) = (self.text.next()?, 0);
        }
        let Some((line, _)) = self.block.text[self.at..].split_once('\n') else { return Ok(None) };
        self.at += line.len() + 1;
        self.block.line += 1;
        Ok(Some((self.block.line - 1, line)))
    }

    /// The lines that have been read, but not given out.
    pub(super) fn head(&self) -> &str {
        &self.block.text[self.at..]
    }

    /// Those of them that are not blank.
    pub(super) fn head_lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.head().lines().filter(|line| !line.trim().is_empty())
    }

    /// Those lines as a block, and the text after them.
    pub(super) fn into_blocks(mut self) -> (Block, Text<'a>) {
        self.block.text.drain(..self.at);
        (self.block, self.text)
    }
}

impl std::fmt::Debug for Lines<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lines").field("line", &self.block.line).finish_non_exhaustive()
    }
}
