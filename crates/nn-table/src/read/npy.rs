//! NumPy's `.npy` arrays of numbers or text.

use std::io::{BufReader, Read};

use npyz::{DType, Endianness, NpyFile, NpyHeader, Order, TypeChar};

use super::array::Shape;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::Format;
use crate::table::matrix::Values;
use crate::table::origin::Origin;
use crate::table::{Column, Table, numbered};

const FORMAT: &str = "NumPy";

pub(super) fn read(name: &str, mut input: impl Read) -> Result<Table> {
    let header = read_header(&mut input)?;
    let DType::Plain(element) = header.dtype() else {
        return Err(Problem::ArrayType { found: "records".into() }.into());
    };
    let sizes: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
    let shape = Shape::new(&sizes, FORMAT)?;
    let elements = Elements {
        input,
        shape: &shape,
        is_big_endian: element.endianness() == Endianness::Big,
        fortran_sizes: (header.order() == Order::Fortran).then_some(&sizes),
    };
    use TypeChar::{Bool, ByteStr, Float, Int, Uint, UnicodeStr};
    use Values::{Bytes, Double, Single};
    let values = match (element.type_char(), element.size_field()) {
        (Bool | Uint, 1) => Bytes(elements.read(u8::from_le_bytes)?),
        (Int, 1) => Single(elements.read(|bytes| i8::from_le_bytes(bytes).into())?),
        (Int, 2) => Single(elements.read(|bytes| i16::from_le_bytes(bytes).into())?),
        (Uint, 2) => Single(elements.read(|bytes| u16::from_le_bytes(bytes).into())?),
        (Int, 4) => Double(elements.read(|bytes| i32::from_le_bytes(bytes).into())?),
        (Uint, 4) => Double(elements.read(|bytes| u32::from_le_bytes(bytes).into())?),
        (Int, 8) => Double(elements.read(|bytes| i64::from_le_bytes(bytes) as f64)?),
        (Uint, 8) => Double(elements.read(|bytes| u64::from_le_bytes(bytes) as f64)?),
        (Float, 2) => Single(elements.read(|bytes| half::f16::from_le_bytes(bytes).to_f32())?),
        (Float, 4) => Single(elements.read(f32::from_le_bytes)?),
        (Float, 8) => Double(elements.read(f64::from_le_bytes)?),
        (UnicodeStr | ByteStr, length @ 1..) => {
            limits::CELL_BYTES.check(length)?;
            let columns = elements.read_text(header)?;
            return Ok(Table::new(columns, Origin::new(name, false), Format::Npy));
        }
        (kind, _) => {
            let found = match kind {
                TypeChar::Object => "Python objects".into(),

                _ => format!("type {element}"),
            };
            return Err(Problem::ArrayType { found }.into());
        }
    };
    Ok(shape.table(name, values, Format::Npy))
}

/// The parser trusts the header's length, nesting and sizes, so those are checked first.
fn read_header(input: &mut impl Read) -> Result<NpyHeader> {
    let mut bytes = Vec::new();
    input.take(12).read_to_end(&mut bytes)?;
    let (start, length) = match bytes[..] {
        [_, _, _, _, _, _, 1, _, a, b, _, _] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [_, _, _, _, _, _, _, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(Problem::damaged(FORMAT, "it ends within its header").into()),
    };
    // NumPy itself refuses a longer one.
    if !(2..=10_000).contains(&length) {
        return Err(Problem::damaged(FORMAT, format!("its header claims {length} bytes")).into());
    }
    input.take(start as u64 + u64::from(length) - 12).read_to_end(&mut bytes)?;

    let text = String::from_utf8_lossy(&bytes[start..]);
    if text.contains('[') || text.matches(['(', '{']).count() > 2 {
        return Err(Problem::ArrayType { found: "records".into() }.into());
    }
    let sizes = text.split(['(', ')']).nth(1).unwrap_or_default().split(',').map(str::trim);
    let mut cells = 1u64;
    for size in sizes.filter(|size| !size.is_empty()) {
        let size: u64 =
            size.parse().map_err(|_| Problem::damaged(FORMAT, "its shape is no list of sizes"))?;
        cells = cells.saturating_mul(size.max(1));
    }
    limits::CELLS.check(cells)?;
    Ok(NpyHeader::from_reader(&bytes[..]).map_err(|error| Problem::damaged(FORMAT, error))?)
}

struct Elements<'a, R> {
    input: R,
    shape: &'a Shape,
    is_big_endian: bool,
    /// The array's sizes, if its first index runs fastest.
    fortran_sizes: Option<&'a [usize]>,
}

impl<R: Read> Elements<'_, R> {
    /// The elements, row after row.
    fn read<T: Copy, const N: usize>(self, from_le: impl Fn([u8; N]) -> T) -> Result<Vec<T>> {
        let values = self.shape.read(self.input, |mut bytes: [u8; N]| {
            if self.is_big_endian {
                bytes.reverse();
            }
            from_le(bytes)
        })?;
        let Some(sizes) = self.fortran_sizes else { return Ok(values) };
        Ok((0..values.len()).map(|index| values[fortran_position(sizes, index)]).collect())
    }

    fn read_text(self, header: NpyHeader) -> Result<Vec<Column>> {
        let damaged = |error: &dyn ToString| Problem::damaged(FORMAT, error.to_string());
        let file = NpyFile::with_header(header, BufReader::new(self.input));
        let mut cells: Vec<String> = Vec::new();
        // One at a time, so that no memory is taken for cells that the header only claims.
        for cell in file.data().map_err(|error| damaged(&error))? {
            cells.push(cell.map_err(|error| damaged(&error))?);
        }
        let Shape { rows, width, .. } = *self.shape;
        let cell = |index| &cells[self.fortran_sizes.map_or(index, |s| fortran_position(s, index))];
        let column = |at| Column::words(numbered(at), (0..rows).map(|row| cell(row * width + at)));
        Ok((0..width).map(column).collect())
    }
}

/// Where the element with this row-major `index` is stored.
fn fortran_position(sizes: &[usize], mut index: usize) -> usize {
    sizes.iter().rev().fold(0, |position, &size| {
        let coordinate = index % size;
        index /= size;
        position * size + coordinate
    })
}
