//! Workbooks: a whole file, or else the XML of its parts with the byte 0xff between them, which
//! gets past the archive's checksums.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;
#[path = "../../../nn-table/tests/reading/xlsx.rs"]
mod xlsx;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") || bytes.starts_with(b"\xd0\xcf") {
        exercise::exercise("t.xlsx", bytes, 0);
    } else if let [options, parts @ ..] = bytes {
        exercise::exercise("t.xlsx", &xlsx::workbook(parts.split(|&byte| byte == 0xff)), *options);
    }
});
