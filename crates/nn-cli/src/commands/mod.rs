//! A module for each command.

pub mod eval;
pub mod inspect;
pub mod predict;
pub mod train;
