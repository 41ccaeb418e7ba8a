//! Unpacking a stream, and telling its format from its first bytes.

use std::io::{self, Cursor, Read, Take};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::body::Extent;
use crate::table::error::Result;
use crate::{Problem, limits};

pub(super) type Source<'a> = Box<dyn Read + 'a>;

#[derive(Clone, Copy)]
pub(super) enum Content {
    Text,
    Idx,
    Npy,
    Workbook,
    Image,
}

impl Content {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Idx => "an IDX array",
            Self::Npy => "a NumPy array",
            Self::Workbook => "a workbook",
            Self::Image => "an image",
        }
    }

    /// The reader's options that apply to it.
    pub fn options(self) -> &'static [&'static str] {
        match self {
            Self::Text => &["delimiter", "decimal", "encoding", "header"],
            Self::Workbook => &["decimal", "header", "sheet"],
            Self::Idx | Self::Npy | Self::Image => &[],
        }
    }

    #[cfg(not(all(feature = "arrays", feature = "images", feature = "workbook")))]
    pub fn feature(self) -> &'static str {
        match self {
            Self::Text | Self::Idx => "table",
            Self::Npy => "arrays",
            Self::Workbook => "workbook",
            Self::Image => "images",
        }
    }
}

pub(super) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy().into() }
}

/// What `input` holds, and its unpacked bytes from the start.
pub(super) fn identify(
    input: Source<'_>,
    is_text: bool,
    extent: Extent,
) -> Result<(Content, Source<'_>)> {
    let (mut start, mut input) = peek(input)?;
    if start.starts_with(&[0x1f, 0x8b]) {
        let decoder = MultiGzDecoder::new(input.take(u64::MAX));
        (start, input) = peek(Box::new(Gzip { decoder, unpacked: 0, extent }))?;
    }
    let refuse = |found, advice| Err(Problem::NotATable { found, advice }.into());
    let content = match start[..] {
        [] => return Err(Problem::Empty.into()),
        [0, 0, 8 | 9 | 11..=14, 1..=8, ..] => Content::Idx,
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Content::Npy,
        [b'P', b'K', 3, 4, ..] => Content::Workbook,
        _ if is_image(&start) => Content::Image,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return refuse("an old or encrypted workbook", "save it as plain .xlsx or CSV");
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => return refuse("a Parquet file", "save it as CSV"),
        [b'%', b'P', b'D', b'F', b'-', ..] => return refuse("a PDF", "save the table as CSV"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Content::Text,
        _ if !is_text && is_binary(&start) => {
            return refuse("binary data", "if it is UTF-16 text, say so (--encoding utf-16le)");
        }
        _ => Content::Text,
    };
    Ok((content, input))
}

fn peek(mut input: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut start = Vec::with_capacity(1024);
    input.by_ref().take(1024).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

fn is_image(start: &[u8]) -> bool {
    match start {
        [0x89, b'P', b'N', b'G', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => true,
        // A table could start with a column named P1, but not go on with a comment or a size.
        [b'P', b'1'..=b'6', b'\n' | b'\r' | b' ', rest @ ..] => {
            let line = rest.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or(&[]);
            let is_size =
                line.first().is_some_and(u8::is_ascii_digit) && line.trim_ascii().contains(&b' ');
            line.starts_with(b"#") || is_size
        }
        _ => false,
    }
}

fn is_binary(start: &[u8]) -> bool {
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    controls >= 4 && controls * 20 > start.len()
}

/// A gzip stream that stops at the limits on what it unpacks to.
struct Gzip<'a> {
    /// The `Take` only counts the packed bytes.
    decoder: MultiGzDecoder<Take<Source<'a>>>,
    unpacked: u64,
    extent: Extent,
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => io::Error::other(Problem::damaged("gzip", error)),
        })?;
        self.unpacked += count as u64;
        if self.unpacked > 32 << 20 {
            let packed = u64::MAX - self.decoder.get_ref().limit();
            limits::PACKING_RATIO.check(self.unpacked / packed.max(1)).map_err(io::Error::other)?;
        }
        if self.extent == Extent::Whole {
            limits::UNPACKED_BYTES.check(self.unpacked).map_err(io::Error::other)?;
        }
        Ok(count)
    }
}
