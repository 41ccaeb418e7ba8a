//! Colours that stay apart for colour-blind readers.

use std::fmt;

use super::extent;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(u8, u8, u8);

pub const WHITE: Colour = Colour(255, 255, 255);
pub const INK: Colour = Colour(0x22, 0x22, 0x22);
pub const MUTED: Colour = Colour(0x66, 0x66, 0x66);
pub const GRID: Colour = Colour(0xe6, 0xe6, 0xe6);
pub const BLUE: Colour = Colour(0x00, 0x72, 0xb2);
pub const ORANGE: Colour = Colour(0xe6, 0x9f, 0x00);
/// Too light to show on white without a dark edge.
pub const YELLOW: Colour = Colour(0xf0, 0xe4, 0x42);
pub const RED: Colour = Colour(0xd5, 0x5e, 0x00);

/// Okabe and Ito's palette, with its black lightened.
pub const CLASS_COLOURS: [Colour; 8] = [
    BLUE,
    ORANGE,
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0x56, 0xb4, 0xe9),
    RED,
    YELLOW,
    Colour(0x44, 0x44, 0x44),
];

impl Colour {
    pub fn of_class(class: usize) -> Self {
        CLASS_COLOURS[class % CLASS_COLOURS.len()]
    }

    /// Mixed with white, as a ground for marks and text.
    pub fn pale(self) -> Self {
        let mix = |channel: u8| 255 - ((255 - u16::from(channel)) * 3 / 10) as u8;
        Self(mix(self.0), mix(self.1), mix(self.2))
    }

    /// The colour of text that can be read on this one.
    pub fn contrast(self) -> Self {
        let luma = 299 * u32::from(self.0) + 587 * u32::from(self.1) + 114 * u32::from(self.2);
        if luma > 140_000 { INK } else { WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// A colour for each number in a range.
#[derive(Clone, Copy)]
pub struct Ramp {
    gradient: colorous::Gradient,
    /// The part of the gradient that is used.
    part: (f64, f64),
    pub range: (f64, f64),
}

impl Ramp {
    /// Few enough that cells share paths, and odd, so that zero has a colour of its own.
    pub const LEVELS: usize = 65;

    pub fn viridis(values: impl IntoIterator<Item = f64>) -> Self {
        Self { gradient: colorous::VIRIDIS, part: (0.0, 1.0), range: extent(values) }
    }

    /// A ground for coloured marks.
    pub fn greys(values: impl IntoIterator<Item = f64>) -> Self {
        Self { gradient: colorous::GREYS, part: (0.06, 0.88), range: extent(values) }
    }

    /// From nearly white at zero.
    pub fn blues(most: f64) -> Self {
        Self { gradient: colorous::BLUES, part: (0.0, 0.95), range: (0.0, most) }
    }

    /// Red below zero and blue above.
    pub fn signed(values: impl IntoIterator<Item = f64>) -> Self {
        let (_, most) = extent(values.into_iter().map(f64::abs).chain([0.0]));
        Self { gradient: colorous::RED_BLUE, part: (0.0, 1.0), range: (-most, most) }
    }

    /// For values that cannot be below zero, even where they are all zero.
    pub fn non_negative(self) -> Self {
        Self { range: (self.range.0.max(0.0), self.range.1), ..self }
    }

    pub fn colour(&self, value: f64) -> Colour {
        let share = (value - self.range.0) / (self.range.1 - self.range.0);
        self.level((share.clamp(0.0, 1.0) * (Self::LEVELS - 1) as f64).round() as usize)
    }

    pub fn level(&self, level: usize) -> Colour {
        let share = level as f64 / (Self::LEVELS - 1) as f64;
        let found =
            self.gradient.eval_continuous(self.part.0 + share * (self.part.1 - self.part.0));
        Colour(found.r, found.g, found.b)
    }
}
