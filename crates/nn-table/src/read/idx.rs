//! IDX, the format of MNIST: two zero bytes, a type, a count of dimensions, their sizes, then the
//! elements, all big-endian.

use std::io::{ErrorKind, Read};

use super::array::Shape;
use crate::error::{Problem, ReadError, Result};
use crate::note::Format;
use crate::table::Table;
use crate::table::matrix::Values;

pub(super) fn read(name: &str, mut input: impl Read) -> Result<Table> {
    let mut word = || {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes).map(|()| bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Problem::damaged("IDX", "it ends within its header").into(),
            _ => ReadError::from(error),
        })
    };
    let [_, _, element, dimensions] = word()?;
    let sizes = (0..dimensions).map(|_| Ok(u32::from_be_bytes(word()?) as usize));
    let shape = Shape::new(&sizes.collect::<Result<Vec<_>>>()?, "IDX")?;
    let values = match element {
        0x08 => Values::Bytes(shape.read(input, u8::from_be_bytes)?),
        0x09 => Values::Single(shape.read(input, |bytes| i8::from_be_bytes(bytes).into())?),
        0x0b => Values::Single(shape.read(input, |bytes| i16::from_be_bytes(bytes).into())?),
        0x0c => Values::Double(shape.read(input, |bytes| i32::from_be_bytes(bytes).into())?),
        0x0d => Values::Single(shape.read(input, f32::from_be_bytes)?),
        _ => Values::Double(shape.read(input, f64::from_be_bytes)?),
    };
    Ok(shape.table(name, values, Format::Idx))
}
