//! ARFF files.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise("t.arff", &[b"@relation t\n@attribute ", bytes].concat(), 0);
});
