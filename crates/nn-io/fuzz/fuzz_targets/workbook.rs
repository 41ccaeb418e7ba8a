//! Workbooks: a whole archive, or else the XML of its parts with the byte 0xff between them, which
//! gets past the archive's checksums.
#![no_main]

#[path = "../../tests/reading/exercise.rs"]
mod exercise;
#[path = "../../tests/reading/xlsx.rs"]
mod xlsx;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        exercise::exercise("t.xlsx", bytes, 0);
    } else if let [options, parts @ ..] = bytes {
        exercise::exercise("t.xlsx", &xlsx::workbook(parts.split(|&byte| byte == 0xff)), *options);
    }
});
