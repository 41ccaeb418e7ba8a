//! NumPy arrays.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise("t.npy", &[b"\x93NUMPY", bytes].concat(), 0);
});
