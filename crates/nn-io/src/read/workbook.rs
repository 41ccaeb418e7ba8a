//! One sheet of an `.xlsx` workbook, as records for the same rules as text.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader as _, SheetType, SheetVisible, Xlsx};

use super::Reader;
use super::body::{Body, Extent};
use super::records::{Record, Records};
use crate::table::cells::spell;
use crate::table::error::Result;
use crate::table::names::NameIndex;
use crate::{Decimal, Format, Problem, ReadNote, limits};

type Workbook = Xlsx<Cursor<Vec<u8>>>;

fn damaged(error: impl ToString) -> Problem {
    Problem::damaged(".xlsx", error)
}

pub(super) fn open(
    name: &str,
    input: impl Read,
    reader: &Reader,
    extent: Extent,
) -> Result<Box<Body<'static>>> {
    let mut bytes = Vec::new();
    input.take(limits::WORKBOOK_BYTES.most + 1).read_to_end(&mut bytes)?;
    check_archive(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let decimal = reader.cells.decimal;
    let sheet = match &reader.sheet {
        Some(wanted) => {
            let known = workbook.sheet_names();
            let Some(index) = NameIndex::new(&known).by_name_or_number(wanted) else {
                return Err(Problem::NoSheet { name: wanted.clone(), known }.into());
            };
            Sheet::load(&mut workbook, &known[index], decimal)?
        }
        None => Sheet::choose(&mut workbook, decimal)?,
    };
    let format = Format::Workbook { sheet: sheet.name.clone() };
    Body::open(name, Box::new(sheet), format, reader, extent)
}

/// Unpacks the archive into nothing first, since the sizes that it states may be false.
fn check_archive(bytes: &[u8]) -> Result<()> {
    limits::WORKBOOK_BYTES.check(bytes.len())?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut total = 0;
    let mut has_workbook = false;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        has_workbook |= part.name_raw().to_ascii_lowercase().ends_with(b"workbook.xml");
        limits::WORKBOOK_BYTES.check(part.size().saturating_add(total))?;
        let mut part = part.take(limits::WORKBOOK_BYTES.most + 1 - total);
        total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        limits::WORKBOOK_BYTES.check(total)?;
    }
    let advice = "unpack it, or save the table as .xlsx, CSV or .npy";
    let other = Problem::NotATable { found: "a zip archive other than .xlsx", advice };
    if has_workbook { Ok(()) } else { Err(other.into()) }
}

#[derive(Default)]
struct Sheet {
    name: String,
    /// The row, column and text of each cell with a value, from the last to the first.
    cells: Vec<(u32, u32, Box<str>)>,
    columns: std::ops::Range<u32>,
    next_row: u32,
    has_numbers: bool,
    has_fractions: bool,
    note: Option<ReadNote>,
}

impl Sheet {
    /// The first visible sheet that is a table, rather than a page of notes beside one.
    fn choose(workbook: &mut Workbook, decimal: Option<Decimal>) -> Result<Self> {
        let mut sheets = Vec::new();
        for about in workbook.sheets_metadata().to_vec() {
            if about.typ == SheetType::WorkSheet && about.visible == SheetVisible::Visible {
                sheets.push(Self::load(workbook, &about.name, decimal)?);
            }
        }
        sheets.retain(|sheet| !sheet.cells.is_empty());
        let largest = sheets.iter().map(|sheet| sheet.cells.len()).max().ok_or(Problem::Empty)?;
        let is_table = |sheet: &Self| {
            let size = sheet.cells.len();
            size == largest
                || (sheet.has_numbers && sheet.columns.len() > 1 && size * 10 >= largest)
        };
        let mut chosen = sheets.remove(sheets.iter().position(is_table).unwrap_or(0));
        let others: Vec<String> = sheets.into_iter().map(|sheet| sheet.name).collect();
        if !others.is_empty() {
            chosen.note = Some(ReadNote::ChoseSheet { sheet: chosen.name.clone(), others });
        }
        Ok(chosen)
    }

    fn load(workbook: &mut Workbook, name: &str, decimal: Option<Decimal>) -> Result<Self> {
        let mut sheet = Self { name: name.to_owned(), ..Self::default() };
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let mut bytes = 0;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = text_of(cell.get_value(), decimal);
            if !text.trim().is_empty() {
                // One long shared string can be used by every cell.
                bytes += text.len();
                limits::WORKBOOK_BYTES.check(bytes)?;
                limits::COLUMNS.check(u64::from(column) + 1)?;
                limits::ROWS.check(row)?;
                sheet.has_numbers |=
                    matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_));
                sheet.has_fractions |=
                    matches!(cell.get_value(), DataRef::Float(v) if v.fract() != 0.0);
                sheet.cells.push((row, column, text.into()));
            }
        }
        sheet.cells.sort_by_key(|&(row, column, _)| (row, column));
        sheet.cells.dedup_by_key(|&mut (row, column, _)| (row, column));
        sheet.cells.reverse();
        let columns = sheet.cells.iter().map(|cell| cell.1);
        if let (Some(left), Some(right), Some(bottom), Some(top)) =
            (columns.clone().min(), columns.max(), sheet.cells.first(), sheet.cells.last())
        {
            limits::SHEET_CELLS
                .check(u64::from(bottom.0 - top.0 + 1) * u64::from(right - left + 1))?;
            (sheet.columns, sheet.next_row) = (left..right + 1, top.0);
        }
        Ok(sheet)
    }
}

impl Records for Sheet {
    fn next(&mut self, record: &mut Record) -> Result<bool> {
        if self.cells.is_empty() {
            return Ok(false);
        }
        record.reset(self.next_line());
        for column in self.columns.clone() {
            let cell = self.cells.pop_if(|cell| (cell.0, cell.1) == (self.next_row, column));
            record.push(cell.as_ref().map_or("", |cell| &cell.2));
        }
        self.next_row += 1;
        Ok(true)
    }

    fn next_line(&self) -> usize {
        self.next_row as usize + 1
    }

    fn proves_point(&self) -> bool {
        self.has_fractions
    }

    fn take_note(&mut self) -> Option<ReadNote> {
        self.note.take()
    }
}

fn text_of(value: &DataRef, decimal: Option<Decimal>) -> String {
    // A given decimal mark is for numbers stored as text, and must not turn real ones into words.
    let number = |value: f64| match decimal {
        Some(Decimal::Comma) => spell(value).replace('.', ","),
        _ => spell(value),
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => iso(time).unwrap_or_else(|| number(time.as_f64())),
        DataRef::Error(error) => error.to_string(),
    }
}

/// `None` for a duration, and outside the years that a workbook can show.
fn iso(time: &ExcelDateTime) -> Option<String> {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    if time.is_duration() || !(0.0..DAYS_TO_YEAR_10000).contains(&time.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let clock = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    Some(match time.as_f64() {
        ..1.0 => clock,
        _ if clock == "00:00:00" => date,
        _ => format!("{date} {clock}"),
    })
}
