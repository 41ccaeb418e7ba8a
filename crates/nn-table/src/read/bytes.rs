//! Unpacking a stream, and telling its format from its first bytes.

use std::io::{self, Cursor, Read, Take};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Problem, Result};
use crate::limits;

/// A plain file of one-hot rows packs a thousand times over, so only past this is the ratio judged.
const RATIO_STARTS: u64 = 1 << 30;

pub(super) type Input<'a> = Box<dyn Read + 'a>;

#[derive(Clone, Copy)]
pub(super) enum Content {
    Text,
    /// No known format, and with bytes that no text has but UTF-16.
    Binary,
    Idx,
    Npy,
    Workbook,
    Image,
}

impl Content {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text | Self::Binary => "text",
            Self::Idx => "an IDX array",
            Self::Npy => "a NumPy array",
            Self::Workbook => "a workbook",
            Self::Image => "an image",
        }
    }

    /// The reader's options that apply to it.
    pub fn options(self) -> &'static [&'static str] {
        match self {
            Self::Text | Self::Binary => &["delimiter", "decimal", "encoding", "header"],
            Self::Workbook => &["decimal", "header", "sheet"],
            Self::Idx | Self::Npy | Self::Image => &[],
        }
    }

    #[cfg(not(all(feature = "arrays", feature = "images", feature = "workbook")))]
    pub fn feature(self) -> &'static str {
        match self {
            Self::Text | Self::Binary | Self::Idx => "table",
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
pub(super) fn identify(input: Input<'_>, is_streamed: bool) -> Result<(Content, Input<'_>)> {
    let (mut start, mut input) = peek(input)?;
    if start.starts_with(&[0x1f, 0x8b]) {
        let decoder = MultiGzDecoder::new(input.take(u64::MAX));
        (start, input) = peek(Box::new(Gzip { decoder, unpacked: 0, is_streamed }))?;
    }
    let refuse = |found, advice| Err(Problem::NotATable { found, advice }.into());
    let content = match start[..] {
        [] => return Err(Problem::Empty.into()),
        [0, 0, 8 | 9 | 11..=14, 1..=8, ..] => Content::Idx,
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Content::Npy,
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Content::Workbook,
        _ if is_image(&start) => Content::Image,
        [b'P', b'A', b'R', b'1', 0x15, ..] => return refuse("a Parquet file", "save it as CSV"),
        [b'%', b'P', b'D', b'F', b'-', ..] => return refuse("a PDF", "save the table as CSV"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Content::Text,
        _ if is_binary(&start) => Content::Binary,
        _ => Content::Text,
    };
    Ok((content, input))
}

fn peek(mut input: Input<'_>) -> io::Result<(Vec<u8>, Input<'_>)> {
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
    decoder: MultiGzDecoder<Take<Input<'a>>>,
    unpacked: u64,
    is_streamed: bool,
}

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => io::Error::other(Problem::damaged("gzip", error)),
        })?;
        self.unpacked += count as u64;
        let refused = |limit| io::Error::other(Problem::TooLarge(limit));
        if self.unpacked > RATIO_STARTS {
            let packed = u64::MAX - self.decoder.get_ref().limit();
            limits::PACKING_RATIO.check(self.unpacked / packed.max(1)).map_err(refused)?;
        }
        if !self.is_streamed {
            limits::UNPACKED_BYTES.check(self.unpacked).map_err(refused)?;
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use flate2::read::{GzEncoder, MultiGzDecoder};

    use super::{Gzip, Input};

    #[test]
    fn the_packing_ratio_is_judged_only_past_a_gibibyte() {
        let unpack_from = |unpacked| {
            let zeros = GzEncoder::new(io::repeat(0).take(1 << 20), flate2::Compression::best());
            let decoder = MultiGzDecoder::new((Box::new(zeros) as Input).take(u64::MAX));
            io::copy(&mut Gzip { decoder, unpacked, is_streamed: true }, &mut io::sink())
        };
        assert_eq!(unpack_from((1 << 30) - (1 << 20)).unwrap(), 1 << 20);
        assert!(unpack_from(1 << 30).unwrap_err().to_string().contains("for each packed byte"));
    }
}
