//! A workbook of any kind, through calamine.

use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};
use zip::ZipArchive;

use super::grid::Grid;
use super::markup::Markup;
use crate::error::{Problem, Result};
use crate::limits;
use crate::read::options::Options;

pub(super) struct Book<'a> {
    bytes: &'a [u8],
    sheets: Sheets<Cursor<&'a [u8]>>,
}

fn damaged(error: impl ToString) -> Problem {
    Problem::damaged("workbook", error)
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = Cursor::new(bytes);
        let sheets = if !bytes.starts_with(b"PK") {
            let found = "an encrypted or damaged workbook, or another Office file";
            let advice = "save the table as plain .xlsx or CSV";
            Sheets::Xls(Xls::new(file).map_err(|_| Problem::NotATable { found, advice })?)
        } else {
            let parts = checked_parts(bytes)?;
            if parts.iter().any(|part| part.ends_with(b"workbook.xml")) {
                Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?)
            } else if parts.iter().any(|part| part == b"content.xml") {
                Sheets::Ods(Ods::new(file).map_err(damaged)?)
            } else {
                let found = "a zip archive other than .xlsx or .ods";
                let advice = "unpack it, or save the table as .xlsx, CSV or .npy";
                return Err(Problem::NotATable { found, advice }.into());
            }
        };
        Ok(Self { bytes, sheets })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.sheet_names()
    }

    pub fn visible_sheets(&self) -> Vec<String> {
        let all = self.sheets.sheets_metadata().iter();
        let visible =
            all.filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    pub fn load(&mut self, name: &str, options: &Options) -> Result<Grid> {
        let mut grid = Grid::new(name, options);
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            // Cell by cell, since the rectangle around two far cells may be huge.
            let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
                if cell.formula.is_some() && cell.value == DataRef::Empty {
                    grid.uncalculated.get_or_insert_with(|| address(cell.pos));
                }
                grid.add(cell.pos, &Data::from(cell.value))?;
            }
        } else {
            let range = self.sheets.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                grid.add((top + row as u32, left + column as u32), value)?;
            }
        }
        grid.finish()
    }

    pub fn markup(&mut self, sheet: &str) -> Result<Markup> {
        let archive = || ZipArchive::new(Cursor::new(self.bytes)).map_err(damaged);
        Ok(match &mut self.sheets {
            Sheets::Xlsx(workbook) => Markup {
                merged: workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
                ..Markup::of_xlsx(&mut archive()?, sheet).map_err(damaged)?
            },
            Sheets::Ods(_) => Markup::of_ods(&mut archive()?, sheet).map_err(damaged)?,
            Sheets::Xls(workbook) => Markup {
                merged: workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?,
                ..Markup::default()
            },
            _ => Markup::default(),
        })
    }
}

/// The names of an archive's parts, in small letters. It is unpacked into nothing first, since the
/// sizes that it states may be false.
fn checked_parts(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut names, mut total) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        names.push(part.name_raw().to_ascii_lowercase());
        limits::WORKBOOK_BYTES.check(part.size().saturating_add(total))?;
        let mut part = part.take(limits::WORKBOOK_BYTES.most + 1 - total);
        total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        limits::WORKBOOK_BYTES.check(total)?;
    }
    Ok(names)
}

/// A cell's name, such as `C2`.
fn address((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("{}{}", String::from_iter(letters.into_iter().rev()), u64::from(row) + 1)
}
