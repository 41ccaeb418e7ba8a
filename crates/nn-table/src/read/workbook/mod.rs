//! One sheet of an `.xlsx`, `.xls` or `.ods` workbook, as records for the same rules as text.

mod book;
mod grid;
mod markup;

use std::io::Read;

use book::Book;
use grid::Grid;

use super::body::{Body, Sheet};
use super::options::Options;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::{Format, ReadNote};
use crate::table::names::NameIndex;

pub(super) fn open(name: &str, input: impl Read, options: &Options) -> Result<Box<Body<'static>>> {
    let mut bytes = Vec::new();
    input.take(limits::WORKBOOK_BYTES.most + 1).read_to_end(&mut bytes)?;
    limits::WORKBOOK_BYTES.check(bytes.len())?;
    let (mut book, mut notes) = (Book::open(&bytes)?, Vec::new());
    let known = book.sheet_names();
    let expected =
        options.expected.as_ref().and_then(|it| it.sheet.as_ref()).filter(|it| known.contains(it));
    let mut grid = match options.sheet.as_ref().or(expected) {
        Some(wanted) => {
            let index = NameIndex::new(&known).by_name_or_number(wanted);
            let index = index
                .ok_or_else(|| Problem::NoSheet { name: wanted.clone(), known: known.clone() })?;
            book.load(&known[index], options)?
        }
        None => choose(&mut book, options, &mut notes)?,
    };
    if let Some(cell) = grid.uncalculated.take() {
        return Err(Problem::UncalculatedFormula { cell }.into());
    }
    let markup = book.markup(&grid.name)?;
    grid.fill_merged(&markup.merged)?;
    let (rows, columns) = grid.count_within(&markup.hidden_rows, &markup.hidden_columns);
    notes.extend((rows + columns > 0).then_some(ReadNote::Hidden { rows, columns }));

    let format = Format::Workbook { sheet: grid.name.clone() };
    let sheet = Sheet { name, format, notes, proves_point: grid.has_fractions, rows: 0 };
    Body::open(sheet, Box::new(grid), options)
}

/// The first visible sheet that is a table, rather than a page of notes beside one.
fn choose(book: &mut Book, options: &Options, notes: &mut Vec<ReadNote>) -> Result<Grid> {
    let grids = book.visible_sheets().into_iter().map(|name| book.load(&name, options));
    let mut grids = grids.collect::<Result<Vec<Grid>>>()?;
    grids.retain(|grid| grid.size() > 0);
    let largest = grids.iter().map(Grid::size).max().ok_or(Problem::Empty)?;
    let is_table = |grid: &Grid| {
        grid.size() == largest || (grid.is_numeric_table() && grid.size() * 10 >= largest)
    };
    let chosen = grids.remove(grids.iter().position(is_table).unwrap_or(0));
    let others: Vec<String> = grids.into_iter().map(|grid| grid.name).collect();
    if !others.is_empty() {
        notes.push(ReadNote::ChoseSheet { sheet: chosen.name.clone(), others });
    }
    Ok(chosen)
}
