//! IDX arrays.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise("t.idx", &[&[0, 0], bytes].concat(), 0);
});
