//! Images. Start it from a small file of each format.
#![no_main]

#[path = "../../../nn-table/tests/reading/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::exercise("t.png", bytes, 0));
