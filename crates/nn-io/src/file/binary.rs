//! The model file: a header, the [`sections`], and a checksum.
//!
//! | Bytes | Holds, little-endian |
//! |---|---|
//! | 8 | `\x89nn\r\n\x1a\n\0`, which a transfer as text would change |
//! | 4 | the format's version |
//! | 4 | the bytes in a float: 4 or 8 |
//! | 8 | the length of the whole file |
//! | … | the sections |
//! | 4 | the CRC-32 of all that comes before |

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
};

use nn_core::Real;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    format_1,
    record::ModelRecord,
    sections,
    version::{FORMAT_VERSION, check_version},
};
use crate::{
    error::Error,
    family::Trained,
    model::{Either, Model, either},
    output::{OutputError, OutputFile},
};

const MAGIC: &[u8; 8] = b"\x89nn\r\n\x1a\n\0";
const HEADER: usize = 24;
const CHECKSUM: usize = 4;

impl Model {
    /// The model's file. It holds no clock time, so one model always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        either!(Either, &self.network, network => write(self, network))
    }

    /// Reads a model's file, such as one from `include_bytes!`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (version, float, expected) = read_header(bytes)?;
        if (bytes.len() as u64) < expected {
            return Err(Error::Truncated { expected, found: bytes.len() as u64 });
        }
        let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
        if bytes.len() as u64 > expected || checksum != crc32fast::hash(content).to_le_bytes() {
            return Err(Error::Checksum);
        }
        check_version(version)?;
        match float {
            4 => read::<f32>(version, &content[HEADER..]),
            8 => read::<f64>(version, &content[HEADER..]),
            _ => Err(Error::Inconsistent("its floats are of no known type")),
        }
    }

    /// Writes the model's file. If that fails, or the process is killed, a file that was there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_to(OutputFile::create(path)?)
    }

    /// Like [`save`](Self::save), to a place that was checked before training began.
    pub fn save_to(&self, mut file: OutputFile) -> Result<(), Error> {
        file.write_all(&self.to_bytes())
            .map_err(|error| OutputError::Io { path: file.path().into(), error })?;
        Ok(file.commit()?)
    }

    /// Reads a model's file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let load = || {
            // The header comes first, so that a large file of another kind is never read.
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            (&mut file).take((HEADER + CHECKSUM) as u64).read_to_end(&mut bytes)?;
            let (.., expected) = read_header(&bytes)?;
            file.take(expected).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        load().map_err(|error| error.in_file(&path))
    }
}

/// The version, the size of a float, and the length of the file.
fn read_header(bytes: &[u8]) -> Result<(u32, u32, u64), Error> {
    if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(Error::NotAModel);
    }
    if bytes.len() < HEADER + CHECKSUM {
        return Err(Error::Truncated {
            expected: (HEADER + CHECKSUM) as u64,
            found: bytes.len() as u64,
        });
    }
    let number = |range: std::ops::Range<usize>| {
        bytes[range].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    Ok((number(8..12) as u32, number(12..16) as u32, number(16..24)))
}

fn write<T: Real + Serialize>(model: &Model, network: &Trained<T>) -> Vec<u8> {
    let mut bytes = [
        &MAGIC[..],
        &FORMAT_VERSION.to_le_bytes(),
        &(size_of::<T>() as u32).to_le_bytes(),
        &[0; 8],
    ]
    .concat();
    bytes.extend(sections::write(&ModelRecord::of(model, network), network.family()));
    let length = (bytes.len() + CHECKSUM) as u64;
    bytes[16..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn read<T: Real + DeserializeOwned>(version: u32, body: &[u8]) -> Result<Model, Error> {
    match version {
        1 => sections::decode::<format_1::Model<T>>(body)?.migrate(),
        _ => sections::read(body)?,
    }
    .restore()
}
