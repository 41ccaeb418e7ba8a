//! Lines, markers, tags and grids of colour.

use std::collections::BTreeMap;

use super::{CLASS_COLOURS, Canvas, Colour, MUTED, Point, Rect, Style, WHITE, palette::YELLOW};

/// A circle, triangles, a square, a diamond, crosses and a star, of about the area of a unit circle.
const SHAPES: [&str; 8] = [
    "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0z",
    "M0-1.3 1.25.9H-1.25z",
    "M-.9-.9H.9V.9H-.9z",
    "M0-1.3 1.2 0 0 1.3-1.2 0z",
    "M0 1.3 1.25-.9H-1.25z",
    "M-.45-1.2h.9v.75h.75v.9H.45v.75h-.9V.45h-.75v-.9h.75z",
    "M0-.6.6-1.2 1.2-.6.6 0 1.2.6.6 1.2 0 .6-.6 1.2-1.2.6-.6 0-1.2-.6-.6-1.2z",
    "M0-1.5.45-.55 1.45-.45.7.25.9 1.25 0 .75-.9 1.25-.7.25-1.45-.45-.45-.55z",
];

const MOST_TAGS: usize = 300;

impl Canvas {
    /// Joins points, with a break at each NaN. A lone point is a dot.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, colour: Colour, width: f64) {
        self.stroke(points, colour, width, "");
    }

    pub fn dashed(&mut self, points: impl IntoIterator<Item = Point>, colour: Colour, width: f64) {
        self.stroke(points, colour, width, r#" stroke-dasharray="4 4""#);
    }

    fn stroke(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        width: f64,
        dashes: &str,
    ) {
        let (points, mut path) = (Vec::from_iter(points), String::new());
        for run in points.split(|(x, y)| !(x + y).is_finite()) {
            for (index, (x, y)) in run.iter().enumerate() {
                path += &format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { ' ' });
            }
            path += if run.len() == 1 { "h0" } else { "" };
        }
        self.push(format_args!(
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linecap="round"{dashes}/>"#
        ));
    }

    /// The first 64 classes each have their own pair of colour and shape.
    pub fn marker(&mut self, (x, y): Point, class: usize, radius: f64) {
        let class = class % (SHAPES.len() * CLASS_COLOURS.len());
        let id = format!("m{class}r{:.0}", radius * 10.0);
        self.define(&id, || {
            let shape = SHAPES[(class + class / CLASS_COLOURS.len()) % SHAPES.len()];
            let colour = Colour::of_class(class);
            let edge = if colour == YELLOW { MUTED } else { WHITE };
            format!(
                r#"<path id="{id}" d="{shape}" transform="scale({radius:.1})" fill="{colour}" stroke="{edge}" stroke-width=".18"/>"#
            )
        });
        self.push(format_args!(r##"<use xlink:href="#{id}" x="{x:.1}" y="{y:.1}"/>"##));
    }

    /// Text on a white ground, near each point and within `area`. A tag with no free place is left out.
    pub fn tags(&mut self, area: Rect, tags: impl IntoIterator<Item = (Point, String)>) {
        let (mut taken, style) = (Vec::<Rect>::new(), Style::SMALL.centred());
        for ((x, y), text) in tags {
            let (width, height) = (style.width(&text) + 6.0, 14.0);
            let x = x.min(area.right() - width / 2.0).max(area.x + width / 2.0);
            let places =
                [0.0, -8.0, 8.0, -15.0, 15.0].map(|by| Rect::around((x, y + by), width, height));
            let is_free = |place: &Rect| !taken.iter().any(|other| other.overlaps(*place));
            if let Some(place) = places.into_iter().find(is_free) {
                self.rect(place, r#"rx="3" fill="white" fill-opacity=".88""#);
                self.text(place.at(0.5, 0.5), &text, style);
                taken.push(place);
            }
        }
    }

    /// Tags each group of places, at the one that is nearest to their mean.
    pub fn tag_groups(&mut self, area: Rect, groups: &[Vec<Point>], names: &[String]) {
        let middle = |places: &Vec<Point>| {
            let (x, y) = places.iter().fold((0.0, 0.0), |sum, at| (sum.0 + at.0, sum.1 + at.1));
            let (x, y) = (x / places.len() as f64, y / places.len() as f64);
            let away = |at: &Point| (at.0 - x) * (at.0 - x) + (at.1 - y) * (at.1 - y);
            places.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)))
        };
        let names = Style::SMALL.shorten_all(&names[..names.len().min(MOST_TAGS)], 84.0);
        self.tags(
            area,
            groups.iter().zip(names).filter_map(|(group, name)| Some((middle(group)?, name))),
        );
    }

    /// Fills `area` with a grid of cells, by column and row. Where cells are smaller than a pixel,
    /// each pixel shows the one at its middle. Each colour is one path of runs.
    pub fn raster(
        &mut self,
        area: Rect,
        (columns, rows): (usize, usize),
        colour: impl Fn(usize, usize) -> Option<Colour>,
    ) {
        let across = columns.min(area.width.ceil() as usize);
        let down = rows.min(area.height.ceil() as usize);
        let middle = |index: usize, shown: usize, all: usize| (2 * index + 1) * all / (2 * shown);
        let mut paths: BTreeMap<Colour, (String, (isize, isize))> = BTreeMap::new();
        for y in 0..down {
            let cell = |x| colour(middle(x, across, columns), middle(y, down, rows));
            let (line, mut x, y) = (Vec::from_iter((0..across).map(cell)), 0, y as isize);
            for run in line.chunk_by(PartialEq::eq) {
                let end = x + run.len() as isize;
                if let Some((path, pen)) = run[0].map(|colour| paths.entry(colour).or_default()) {
                    *path += &format!("m{} {}h{}", x - pen.0, y - pen.1, run.len());
                    *pen = (end, y);
                }
                x = end;
            }
        }
        self.include(area);
        let (width, height) = (area.width / across as f64, area.height / down as f64);
        self.push(format_args!(
            r#"<g transform="translate({:.2} {:.2}) scale({width:.4} {height:.4})" fill="none" shape-rendering="crispEdges">"#,
            area.x,
            area.y + height / 2.0
        ));
        for (colour, (path, _)) in paths {
            self.push(format_args!(r#"<path stroke="{colour}" d="{path}"/>"#));
        }
        self.push("</g>");
    }
}
