//! Delimited text; the first byte chooses the options.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [options, file @ ..] = bytes {
        exercise::exercise("t.csv", file, *options);
    }
});
