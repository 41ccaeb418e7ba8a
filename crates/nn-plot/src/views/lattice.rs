//! A lattice's cells on the canvas, with row 0 at the top.

use std::collections::BTreeMap;

use nn_core::{Cells, Lattice};

use crate::draw::{Axis, Canvas, Colour, Point, Rect, Style};

/// Half the side of a hexagon whose neighbours are 1 away: 1 / (2√3).
const HALF_SIDE: f64 = 0.288_675_134_594_812_9;

/// Below this pitch, in pixels, a hexagon looks no different from a brick.
const FINEST: f64 = 3.0;

#[derive(Debug, Clone, Copy)]
pub struct Board {
    lattice: Lattice,
    /// The pixels between neighbours.
    pub pitch: f64,
    pub area: Rect,
}

impl Board {
    /// As large as fits in `room`, at its top left.
    pub fn new(lattice: &Lattice, room: Rect) -> Self {
        let (_, last_row) = lattice.position(lattice.units() - 1);
        let is_hex = lattice.cells() == Cells::Hexagonal;
        let width = lattice.width() as f64 + if is_hex && lattice.height() > 1 { 0.5 } else { 0.0 };
        let height = last_row + if is_hex { 4.0 * HALF_SIDE } else { 1.0 };
        let pitch = (room.width / width).min(room.height / height).min(64.0);
        // A long chain must not thin to nothing.
        let side =
            |cells: f64| if pitch < FINEST { (cells * pitch).max(12.0) } else { cells * pitch };
        Self {
            lattice: *lattice,
            pitch,
            area: Rect { width: side(width), height: side(height), ..room },
        }
    }

    fn is_hex(&self) -> bool {
        self.lattice.cells() == Cells::Hexagonal
    }

    pub fn centre(&self, unit: usize) -> Point {
        let ((x, y), top) =
            (self.lattice.position(unit), if self.is_hex() { 2.0 * HALF_SIDE } else { 0.5 });
        (self.area.x + (x + 0.5) * self.pitch, self.area.y + (y + top) * self.pitch)
    }

    /// Paints each cell as a rectangle, in a quarter of the bytes of a hexagon.
    pub fn paint_bricks(&self, canvas: &mut Canvas, colour: impl Fn(usize) -> Colour) {
        let (width, height) = (self.lattice.width(), self.lattice.height());
        let halves = 2 * width + usize::from(self.is_hex() && height > 1);
        canvas.raster(self.area, (halves, height), |half, y| {
            let x = half.checked_sub((2.0 * self.lattice.position(y * width).0) as usize)? / 2;
            (x < width).then(|| colour(y * width + x))
        });
    }

    pub fn paint(&self, canvas: &mut Canvas, colour: impl Fn(usize) -> Colour) {
        if self.pitch < FINEST {
            return self.paint_bricks(canvas, colour);
        }
        // In steps of half a cell's width and half its side, every corner is at whole numbers.
        let (step, outline) =
            if self.is_hex() { (HALF_SIDE, "v2l1 1 1-1v-2l-1-1z") } else { (0.5, "v2h2v-2z") };
        let mut paths: BTreeMap<Colour, String> = BTreeMap::new();
        for unit in 0..self.lattice.units() {
            let (x, y) = self.lattice.position(unit);
            *paths.entry(colour(unit)).or_default() +=
                &format!("M{:.0} {:.0}{outline}", x * 2.0, y / step);
        }
        canvas.include(self.area);
        let (across, down) = (self.pitch / 2.0, self.pitch * step);
        canvas.push(format_args!(
            r#"<g class="units" transform="translate({:.2} {:.2}) scale({across:.4} {down:.4})" stroke-width="{:.3}">"#,
            self.area.x,
            self.centre(0).1 - down,
            0.6 / across
        ));
        for (colour, path) in paths {
            // The stroke closes the hairline that smoothing leaves between cells.
            canvas.push(format_args!(r#"<path fill="{colour}" stroke="{colour}" d="{path}"/>"#));
        }
        canvas.push("</g>");
    }

    /// Numbers the columns and rows, as a prediction's `x` and `y` do.
    pub fn coordinates(&self, canvas: &mut Canvas) {
        let (width, height, style) = (self.lattice.width(), self.lattice.height(), Style::SMALL);
        let ticks = |cells: usize, length: f64| {
            Axis::exact("", (0.0, (cells - 1) as f64)).whole().ticks((length / 50.0) as usize)
        };
        let (middle, below) = (self.area.at(0.5, 0.5), self.area.bottom());
        for (x, label) in ticks(width, self.area.width) {
            let (x, _) = self.centre((height - 1) * width + x as usize);
            canvas.text((x, below + 11.0), &label, style.centred());
        }
        canvas.text((middle.0, below + 27.0), "x", Style::LABEL.centred());
        if height > 1 {
            for (y, label) in ticks(height, self.area.height) {
                canvas.text(
                    (self.area.x - 7.0, self.centre(y as usize * width).1),
                    &label,
                    style.ending(),
                );
            }
            canvas.text((canvas.bounds().x - 10.0, middle.1), "y", Style::LABEL.centred());
        }
    }

    /// The units that share a side with this one on the page, where a torus is cut open.
    fn adjoining(&self, unit: usize) -> impl Iterator<Item = usize> {
        let (x, y) = self.lattice.position(unit);
        self.lattice.neighbors(unit).filter(move |&other| {
            let other = self.lattice.position(other);
            libm::hypot(other.0 - x, other.1 - y) < 1.01
        })
    }

    /// Draws the sides at which groups meet.
    pub fn borders(&self, canvas: &mut Canvas, groups: &[usize], colour: Colour) {
        let (half, mut sides) = (if self.is_hex() { HALF_SIDE } else { 0.5 }, Vec::new());
        for unit in (0..groups.len()).filter(|_| self.pitch >= FINEST) {
            for other in
                self.adjoining(unit).filter(|&other| other > unit && groups[other] != groups[unit])
            {
                let (a, b) = (self.centre(unit), self.centre(other));
                let end = |side: f64| {
                    ((a.0 + b.0) / 2.0 + side * (b.1 - a.1), (a.1 + b.1) / 2.0 - side * (b.0 - a.0))
                };
                sides.extend([end(half), end(-half), (f64::NAN, f64::NAN)]);
            }
        }
        canvas.line(sides, colour, (self.pitch / 14.0).clamp(0.8, 2.0));
    }

    /// Writes each group's name in the middle of its largest connected part.
    pub fn name_groups(&self, canvas: &mut Canvas, groups: &[usize], names: &[String]) {
        let (mut largest, mut seen) = (vec![Vec::new(); names.len()], vec![false; groups.len()]);
        for (first, &group) in groups.iter().enumerate() {
            let (mut part, mut waiting) = (Vec::new(), vec![first]);
            while let Some(unit) = waiting.pop() {
                if groups[unit] == group && !std::mem::replace(&mut seen[unit], true) {
                    part.push(self.centre(unit));
                    waiting.extend(self.adjoining(unit));
                }
            }
            if let Some(known) = largest.get_mut(group).filter(|known| known.len() < part.len()) {
                *known = part;
            }
        }
        canvas.tag_groups(self.area, &largest, names);
    }
}
