//! An SVG document that grows to hold whatever is drawn, so that nothing is clipped.

use std::{collections::BTreeMap, fmt::Display};

use quick_xml::escape::escape;

use super::{Colour, Style, text::clean};

/// Rightwards and downwards, in pixels.
pub type Point = (f64, f64);

const MARGIN: f64 = 18.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new((x, y): Point, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::new((x - width / 2.0, y - height / 2.0), width, height)
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// The point at these shares of the width and the height.
    pub fn at(self, across: f64, down: f64) -> Point {
        (self.x + across * self.width, self.y + down * self.height)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(
            (x, y),
            self.right().max(other.right()) - x,
            self.bottom().max(other.bottom()) - y,
        )
    }
}

#[derive(Debug, Clone, Default)]
pub struct Canvas {
    title: String,
    /// Shapes that are drawn many times, by their ids.
    definitions: BTreeMap<String, String>,
    shapes: String,
    /// Text lies above every shape.
    texts: Vec<(Point, String, Style)>,
    bounds: Rect,
}

impl Canvas {
    /// What has been drawn so far, and the origin.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn include(&mut self, area: Rect) {
        self.bounds = self.bounds.union(area);
    }

    /// Adds markup, which must hold no text of the user's and lie within an included area.
    pub fn push(&mut self, markup: impl Display) {
        self.shapes += &format!("{markup}\n");
    }

    pub fn define(&mut self, id: &str, markup: impl FnOnce() -> String) {
        self.definitions.entry(id.to_owned()).or_insert_with(markup);
    }

    pub fn fill(&mut self, area: Rect, colour: Colour) {
        self.rect(area, format_args!(r#"fill="{colour}""#));
    }

    pub fn outline(&mut self, area: Rect, colour: Colour) {
        self.rect(area, format_args!(r#"fill="none" stroke="{colour}" stroke-width=".8""#));
    }

    pub fn rect(&mut self, area: Rect, attributes: impl Display) {
        let Rect { x, y, width, height } = area;
        self.include(area);
        self.push(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {attributes}/>"#
        ));
    }

    /// One line of text, whose middle is level with `at`.
    pub fn text(&mut self, at: Point, text: &str, style: Style) {
        let (length, height) = (style.width(text), 1.2 * style.size);
        self.include(if style.upright {
            Rect::new((at.0 - height / 2.0, at.1 - length * (1.0 - style.anchor)), height, length)
        } else {
            Rect::new((at.0 - length * style.anchor, at.1 - height / 2.0), length, height)
        });
        self.texts.push((at, clean(text), style));
    }

    #[cfg(feature = "png")]
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.texts.iter_mut().map(|(_, text, _)| text)
    }

    /// Finishes the picture with a title, and a caption of those facts that are not empty.
    pub fn titled(mut self, title: &str, facts: &[String]) -> Self {
        let (bounds, mut lines) = (self.bounds, Vec::<String>::new());
        let room = bounds.width.max(420.0);
        for fact in facts.iter().filter(|fact| !fact.is_empty()) {
            match lines.last_mut() {
                Some(line) if Style::CAPTION.width(&format!("{line} · {fact}")) <= room => {
                    *line += &format!(" · {fact}");
                }
                _ => lines.push(fact.clone()),
            }
        }
        let top = bounds.y - 22.0 - 17.0 * lines.len() as f64;
        self.title = Style::TITLE.shorten(title, room);
        self.text((bounds.x, top), &self.title.clone(), Style::TITLE);
        for (index, line) in lines.iter().enumerate() {
            self.text((bounds.x, top + 21.0 + 17.0 * index as f64), line, Style::CAPTION);
        }
        self
    }

    pub fn svg(&self) -> String {
        let Self { title, definitions, shapes, texts, bounds } = self;
        let (x, y) = ((bounds.x - MARGIN).floor(), (bounds.y - MARGIN).floor());
        let (width, height) =
            ((bounds.right() + MARGIN - x).ceil(), (bounds.bottom() + MARGIN - y).ceil());
        let size = format!(r#"width="{width}" height="{height}""#);
        let definitions: String = definitions.values().map(String::as_str).collect();
        let texts: String =
            texts.iter().map(|(at, text, style)| markup(*at, text, *style)).collect();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size} viewBox="{x} {y} {width} {height}" role="img" font-family="'DejaVu Sans', Verdana, sans-serif" stroke-linejoin="round">
<title>{}</title>
<defs>{definitions}</defs>
<rect x="{x}" y="{y}" {size} fill="white"/>
{shapes}{texts}</svg>
"#,
            escape(title)
        )
    }
}

fn markup((x, y): Point, text: &str, Style { size, colour, anchor, upright }: Style) -> String {
    // Editors differ over `dominant-baseline`, so the baseline is placed here.
    let drop = 0.35 * size;
    let place = if upright {
        format!(r#"transform="translate({:.1} {y:.1}) rotate(-90)""#, x + drop)
    } else {
        format!(r#"x="{x:.1}" y="{:.1}""#, y + drop)
    };
    let anchor = ["start", "middle", "end"][(anchor * 2.0) as usize];
    let style = format!(r#"font-size="{size}" fill="{colour}" text-anchor="{anchor}""#);
    format!("<text {place} {style}>{}</text>\n", escape(text))
}
