//! Model files, as they are and with their length and checksum repaired.
#![no_main]

#[path = "../../tests/exports/exercise.rs"]
mod exercise;

use nn_io::{Model, Precision};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(Model::from_bytes(bytes));
    if let Some(record) = bytes.get(exercise::HEADER..bytes.len().saturating_sub(4)) {
        let precision = if bytes[12] == 8 { Precision::F64 } else { Precision::F32 };
        exercise::exercise(Model::from_bytes(&exercise::model_file(record, precision)));
    }
});
