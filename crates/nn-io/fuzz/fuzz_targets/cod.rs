//! SOM_PAK maps.
#![no_main]

#[path = "../../tests/exports/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(nn_io::Model::from_cod(bytes));
});
