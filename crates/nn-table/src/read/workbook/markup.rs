//! What a sheet merges and hides. calamine tells of neither for `.ods`, nor of hidden rows at all.

use std::error::Error;
use std::io::{BufReader, Cursor};
use std::ops::Range;

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Markup {
    pub merged: Vec<Dimensions>,
    pub hidden_rows: Vec<Range<u32>>,
    pub hidden_columns: Vec<Range<u32>>,
}

impl Markup {
    /// The hidden rows and columns of a sheet.
    pub fn of_xlsx(archive: &mut Archive, sheet: &str) -> Result<Self> {
        let (mut id, mut target, mut markup) = (None, None, Self::default());
        for_each_element(archive, "workbook.xml", |name, element| {
            if name == "sheet" && attribute(element, "name").as_deref() == Some(sheet) {
                id = attribute(element, "id");
            }
        })?;
        for_each_element(archive, "workbook.xml.rels", |name, element| {
            if name == "Relationship" && attribute(element, "Id") == id {
                target = attribute(element, "Target");
            }
        })?;
        let part = target.unwrap_or_default();
        for_each_element(archive, part.trim_start_matches(['/', '.']), |name, element| {
            let is_hidden =
                || matches!(attribute(element, "hidden").as_deref(), Some("1" | "true"));
            let range = |first, last| count(element, first).saturating_sub(1)..count(element, last);
            match name {
                "row" if is_hidden() => markup.hidden_rows.push(range("r", "r")),
                "col" if is_hidden() => markup.hidden_columns.push(range("min", "max")),
                _ => {}
            }
        })?;
        Ok(markup)
    }

    pub fn of_ods(archive: &mut Archive, sheet: &str) -> Result<Self> {
        let (mut is_wanted, mut markup) = (false, Self::default());
        // The rows of the current row element, the column elements so far, and the row's cells so far.
        let (mut rows, mut columns, mut cells) = (0..0u32, 0..0u32, 0..0u32);
        for_each_element(archive, "content.xml", |name, element| {
            let after =
                |last: &Range<u32>, key| last.end..last.end.saturating_add(count(element, key));
            let is_hidden = || attribute(element, "visibility").is_some_and(|it| it != "visible");
            match name {
                "table" => is_wanted = attribute(element, "name").as_deref() == Some(sheet),
                "table-column" if is_wanted => {
                    columns = after(&columns, "number-columns-repeated");
                    markup.hidden_columns.extend(is_hidden().then(|| columns.clone()));
                }
                "table-row" if is_wanted => {
                    (rows, cells) = (after(&rows, "number-rows-repeated"), 0..0);
                    markup.hidden_rows.extend(is_hidden().then(|| rows.clone()));
                }
                "table-cell" | "covered-table-cell" if is_wanted => {
                    cells = after(&cells, "number-columns-repeated");
                    let last = |first: u32, key| {
                        first.saturating_add(count(element, key).saturating_sub(1))
                    };
                    let start = (rows.start, cells.start);
                    let end = (
                        last(start.0, "number-rows-spanned"),
                        last(start.1, "number-columns-spanned"),
                    );
                    markup.merged.extend((end != start).then_some(Dimensions { start, end }));
                }
                _ => {}
            }
        })?;
        Ok(markup)
    }
}

/// Visits the elements of the part with the shortest name that has this `ending`, if there is one.
fn for_each_element(
    archive: &mut Archive,
    ending: &str,
    mut visit: impl FnMut(&str, &BytesStart),
) -> Result<()> {
    let ending = ending.to_ascii_lowercase();
    let parts = (0..archive.len()).filter_map(|index| {
        let name = archive.by_index_raw(index).ok()?.name_raw().to_ascii_lowercase();
        name.ends_with(ending.as_bytes()).then_some((name.len(), index))
    });
    let Some((_, index)) = parts.min() else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(index)?));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => {
                visit(element.local_name().as_ref(), &element)
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, key: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|it| it.key.local_name().as_ref() == key)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// A number that is 1 unless it is stated.
fn count(element: &BytesStart, key: &str) -> u32 {
    attribute(element, key).and_then(|text| text.parse().ok()).unwrap_or(1)
}
