//! Reports, as values that display as text and convert to JSON.

mod classes;
mod description;
mod diagnose;
mod json;
mod layout;
mod network;
mod repeats;
mod summary;
mod text;

pub use description::Description;
pub(crate) use diagnose::{failures, validation_note};
pub use summary::Report;
