//! A pair of axes, and data between them.

use std::collections::HashSet;

use nn_core::Random;

use super::{Axis, Canvas, GRID, MUTED, Point, Rect, Style, count, whole};

/// The points of a scatter that are drawn whatever they cover.
const MOST_POINTS: usize = 3000;

#[derive(Debug)]
pub struct Chart {
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Chart {
    pub fn place(&self, (x, y): Point) -> Point {
        self.area.at(self.x.share(x), 1.0 - self.y.share(y))
    }

    /// The grid, the frame, the ticks and the titles.
    pub fn axes(&self, canvas: &mut Canvas) {
        let (area, style) = (self.area, Style::SMALL);
        let fitting = |most: usize| {
            let ticks = self.x.ticks(most);
            let widest = style.widest(ticks.iter().map(|tick| &tick.1));
            let gap = |pair: &[(f64, String)]| self.x.share(pair[1].0) - self.x.share(pair[0].0);
            ticks.windows(2).all(|pair| gap(pair) * area.width > widest + 16.0).then_some(ticks)
        };
        for (value, label) in (1..=10).rev().find_map(fitting).unwrap_or_default() {
            let (x, _) = self.place((value, 0.0));
            canvas.line([(x, area.y), (x, area.bottom())], GRID, 0.8);
            canvas.line([(x, area.bottom()), (x, area.bottom() + 4.0)], MUTED, 0.8);
            canvas.text((x, area.bottom() + 14.0), &label, style.centred());
        }
        let ticks = self.y.ticks(((area.height / 40.0) as usize).clamp(4, 8));
        for (value, label) in &ticks {
            let (_, y) = self.place((0.0, *value));
            canvas.line([(area.x, y), (area.right(), y)], GRID, 0.8);
            canvas.line([(area.x - 4.0, y), (area.x, y)], MUTED, 0.8);
            canvas.text((area.x - 7.0, y), label, style.ending());
        }
        canvas.outline(area, MUTED);

        let (middle, title) = (area.at(0.5, 0.5), Style::LABEL.centred());
        let left = area.x - 22.0 - style.widest(ticks.iter().map(|tick| &tick.1));
        for (at, text, room, style) in [
            ((middle.0, area.bottom() + 34.0), &self.x.title, area.width, title),
            ((left, middle.1), &self.y.title, area.height, title.upright()),
        ] {
            if !text.is_empty() {
                canvas.text(at, &style.shorten(text, room), style);
            }
        }
    }

    /// The places of a line whose x rises. Of many points in one column of pixels, the lowest and
    /// the highest are kept.
    pub fn trace(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let places: Vec<Point> = points.into_iter().map(|point| self.place(point)).collect();
        let mut kept = Vec::new();
        for column in places.chunk_by(|a, b| a.0 as i64 == b.0 as i64) {
            let known = || column.iter().enumerate().filter(|(_, place)| !place.1.is_nan());
            let by_height = |a: &(usize, &Point), b: &(usize, &Point)| a.1.1.total_cmp(&b.1.1);
            match known().min_by(by_height).zip(known().max_by(by_height)) {
                _ if column.len() <= 2 => kept.extend(column),
                Some(((a, _), (b, _))) => kept.extend([column[a.min(b)], column[a.max(b)]]),
                None => kept.push(column[0]),
            }
        }
        kept
    }

    /// The points of a scatter that are worth drawing, as their indices and places, with a fact
    /// for the caption. A random draw shows the density, and every point that would stand alone is
    /// added, so that no outlier is lost.
    pub fn thin(&self, points: impl IntoIterator<Item = Point>) -> (Vec<(usize, Point)>, String) {
        let places = points.into_iter().map(|point| self.place(point)).enumerate();
        let mut places: Vec<_> = places.filter(|(_, (x, y))| !(x + y).is_nan()).collect();
        // Also, in a file that is sorted by class, the last class must not cover the others.
        Random::new(0).shuffle(&mut places);
        let (rows, mut covered, mut seen) = (places.len(), HashSet::new(), 0);
        places.retain(|(_, (x, y))| {
            seen += 1;
            covered.insert(((x / 8.0) as i32, (y / 8.0) as i32)) || seen <= MOST_POINTS
        });
        let fact = if places.len() < rows {
            format!("{} of {} shown", whole(places.len()), count(rows, "row"))
        } else {
            count(rows, "row")
        };
        (places, fact)
    }

    /// Draws [thinned](Self::thin) points with the markers of their classes, and gives its fact.
    pub fn scatter(
        &self,
        canvas: &mut Canvas,
        points: impl IntoIterator<Item = Point>,
        class: impl Fn(usize) -> usize,
    ) -> String {
        let (places, fact) = self.thin(points);
        let radius = Self::radius(places.len());
        places.into_iter().for_each(|(row, place)| canvas.marker(place, class(row), radius));
        fact
    }

    /// The size of each of so many markers.
    pub fn radius(points: usize) -> f64 {
        match points {
            0..=30 => 6.0,
            31..=1200 => 3.5,
            _ => 2.3,
        }
    }
}
