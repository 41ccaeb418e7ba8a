//! Where a map's units sit, and which are neighbours.

use crate::Error;

/// The most units that a map may have.
pub const MAX_MAP_UNITS: usize = 250_000;

/// The distance between the rows of a hexagonal lattice: √3/2.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;

/// The shape of a lattice's cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Cells {
    /// Unit (x, y) sits at (x, y), with eight neighbours.
    Rectangular,
    /// Unit (x, y) sits at (x + ½·(y mod 2), y·√3/2), with six neighbours.
    Hexagonal,
}

/// A grid of units, numbered with x fastest. A chain is a grid of height 1.
///
/// ```
/// use nn_core::{Cells, Lattice};
///
/// let lattice = Lattice::new(4, 4, Cells::Hexagonal)?;
/// assert_eq!(lattice.neighbors(0).collect::<Vec<_>>(), [1, 4]);
/// assert_eq!(lattice.torus()?.neighbors(0).count(), 6);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Parts", into = "Parts"))]
pub struct Lattice {
    width: usize,
    height: usize,
    cells: Cells,
    torus: bool,
}

impl Lattice {
    /// A flat lattice.
    pub fn new(width: usize, height: usize, cells: Cells) -> Result<Self, Error> {
        Error::check_limit("map units", MAX_MAP_UNITS, width.saturating_mul(height))?;
        Ok(Self { width, height, cells, torus: false })
    }

    /// The same lattice with opposite edges joined. Hexagons fit together only at an even height;
    /// a chain becomes a ring.
    pub fn torus(self) -> Result<Self, Error> {
        let fits =
            self.cells == Cells::Rectangular || self.height == 1 || self.height.is_multiple_of(2);
        Error::check_value("the height of a hexagonal torus", "even", self.height as f64, fits)?;
        Ok(Self { torus: true, ..self })
    }

    /// The units in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The shape of the cells.
    pub fn cells(&self) -> Cells {
        self.cells
    }

    /// Whether opposite edges are joined.
    pub fn is_torus(&self) -> bool {
        self.torus
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.width * self.height
    }

    /// A unit's column x and row y.
    pub fn coordinates(&self, unit: usize) -> (usize, usize) {
        (unit % self.width, unit / self.width)
    }

    /// Where a unit sits in the plane. The nearest units are 1 apart.
    pub fn position(&self, unit: usize) -> (f64, f64) {
        let (x, y) = self.coordinates(unit);
        let shift = if self.cells == Cells::Hexagonal && y % 2 == 1 { 0.5 } else { 0.0 };
        (x as f64 + shift, y as f64 * self.row_height())
    }

    fn row_height(&self) -> f64 {
        if self.cells == Cells::Hexagonal { HEX_ROW } else { 1.0 }
    }

    /// After how far the plane repeats in each direction: never, unless it is a torus.
    #[doc(hidden)]
    pub fn period(&self) -> (f64, f64) {
        if self.torus {
            (self.width as f64, self.height as f64 * self.row_height())
        } else {
            (f64::INFINITY, f64::INFINITY)
        }
    }

    /// The distance between two units in the plane, the short way round a torus.
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        let (a, b, period) = (self.position(a), self.position(b), self.period());
        let shortest = |apart: f64, period: f64| apart.abs().min(period - apart.abs());
        let (dx, dy) = (shortest(a.0 - b.0, period.0), shortest(a.1 - b.1, period.1));
        libm::sqrt(dx * dx + dy * dy)
    }

    /// Whether two units' cells touch, at an edge or a corner.
    pub fn are_neighbors(&self, a: usize, b: usize) -> bool {
        a != b && self.distance(a, b) < 1.5
    }

    /// The units whose cells touch this one's.
    pub fn neighbors(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        // The three rows or columns around one, each once, wrapping whether or not the lattice does.
        let around =
            |at: usize, len: usize| (0..len.min(3)).map(move |step| (at + len - 1 + step) % len);
        let (x, y) = self.coordinates(unit);
        around(y, self.height)
            .flat_map(move |y| around(x, self.width).map(move |x| y * self.width + x))
            .filter(move |&other| self.are_neighbors(unit, other))
    }
}

/// Width, height, cells, and whether it is a torus.
type Parts = (usize, usize, Cells, bool);

impl TryFrom<Parts> for Lattice {
    type Error = Error;

    fn try_from((width, height, cells, torus): Parts) -> Result<Self, Error> {
        let flat = Self::new(width, height, cells)?;
        if torus { flat.torus() } else { Ok(flat) }
    }
}

impl From<Lattice> for Parts {
    fn from(lattice: Lattice) -> Self {
        (lattice.width, lattice.height, lattice.cells, lattice.torus)
    }
}
