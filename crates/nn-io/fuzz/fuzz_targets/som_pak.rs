//! SOM_PAK data.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise("t.dat", &[b"2\n1 x", bytes].concat(), 0);
});
