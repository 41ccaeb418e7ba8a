//! Packs XML into a workbook, for the tests and the fuzz target.

use std::io::{Cursor, Write};

const WORKBOOK: &str = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>"#;
const RELATIONS: &str = r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#;
const PACKAGE: &str = r#"<Relationships><Relationship Id="b" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#;

/// A workbook of these parts: the sheet, then any of the shared strings, the styles, the list of
/// sheets and its relations.
pub fn workbook<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let usual = [
        ("xl/worksheets/sheet1.xml", ""),
        ("xl/sharedStrings.xml", "<sst></sst>"),
        ("xl/styles.xml", "<styleSheet></styleSheet>"),
        ("xl/workbook.xml", WORKBOOK),
        ("xl/_rels/workbook.xml.rels", RELATIONS),
        ("_rels/.rels", PACKAGE),
    ];
    let mut parts = parts.into_iter();
    archive(usual.map(|(name, usual)| (name, parts.next().unwrap_or(usual.as_bytes()))))
}

pub fn archive<'a>(parts: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
