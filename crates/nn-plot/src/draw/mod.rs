//! The parts that pictures are made of. Nothing here knows of networks.

mod axis;
mod canvas;
mod chart;
mod key;
mod marks;
mod palette;
mod text;

pub use axis::{Axis, extent};
pub use canvas::{Canvas, Point, Rect};
pub use chart::Chart;
pub use key::Swatch;
pub use palette::{BLUE, CLASS_COLOURS, Colour, GRID, INK, MUTED, ORANGE, RED, Ramp, WHITE};
pub use text::{Style, count, number, whole};
