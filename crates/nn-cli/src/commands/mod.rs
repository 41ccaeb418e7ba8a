//! A module for each command.

pub mod eval;
pub mod export;
pub mod import;
pub mod inspect;
pub mod plot;
pub mod predict;
pub mod train;
