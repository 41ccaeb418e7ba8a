//! The number of the format.

use crate::error::Error;

/// The version of the model file, and of its JSON form, that is written. Every earlier one is read.
pub const FORMAT_VERSION: u32 = 2;

pub(super) fn check_version(found: u32) -> Result<(), Error> {
    if found > FORMAT_VERSION {
        return Err(Error::NewerFormat { found, newest: FORMAT_VERSION });
    }
    Error::unless(found > 0, "formats are counted from 1")
}
