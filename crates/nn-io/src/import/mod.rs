//! Models from other programs' files.

mod cod;
