//! A model as bytes and as JSON. Both hold the same records (`record`); those of format 1 are
//! read by `format_1`.

mod binary;
mod format_1;
#[cfg(feature = "json")]
mod json;
mod precision;
mod record;
mod sections;
mod version;

pub use version::FORMAT_VERSION;
