//! Legends and colour bars.

use super::{Axis, Canvas, Colour, MUTED, Point, Ramp, Rect, Style, whole};

/// Past this many, markers repeat.
const MOST_ENTRIES: usize = 64;
const ROW: f64 = 19.0;

#[derive(Debug, Clone, Copy)]
pub enum Swatch {
    Marker(usize),
    Line(Colour),
    Dashes(Colour),
    Patch(Colour),
}

pub type Entry = (Swatch, String);

impl Canvas {
    /// Where a key goes: to the right of all that has been drawn, level with the origin.
    pub fn beside(&self) -> Point {
        (self.bounds().right() + 20.0, 0.0)
    }

    /// A legend in columns of about this height, [beside](Self::beside) the picture.
    pub fn legend(&mut self, title: &str, entries: &[Entry], height: f64) {
        let ((mut x, mut top), shown) =
            (self.beside(), &entries[..entries.len().min(MOST_ENTRIES)]);
        if !title.is_empty() {
            self.text((x, top + 7.0), &Style::CAPTION.shorten(title, 200.0), Style::CAPTION);
            top += ROW;
        }
        let labels: Vec<&String> = shown.iter().map(|entry| &entry.1).collect();
        let labels =
            Style::LABEL.shorten_all(&labels, if shown.len() > 20 { 150.0 } else { 230.0 });
        let columns = shown.len().div_ceil(((height / ROW) as usize).max(12));
        let rows = shown.len().div_ceil(columns.max(1)).max(1);
        if entries.len() > shown.len() {
            let more = format!("and {} more", whole(entries.len() - shown.len()));
            self.text((x, top + 7.0 + ROW * rows as f64), &more, Style::CAPTION);
        }
        for (entries, labels) in shown.chunks(rows).zip(labels.chunks(rows)) {
            for (row, ((swatch, _), label)) in entries.iter().zip(labels).enumerate() {
                let y = top + 7.0 + ROW * row as f64;
                match *swatch {
                    Swatch::Marker(class) => self.marker((x + 8.0, y), class, 5.0),
                    Swatch::Line(colour) => self.line([(x - 4.0, y), (x + 16.0, y)], colour, 2.0),
                    Swatch::Dashes(colour) => {
                        self.dashed([(x - 4.0, y), (x + 16.0, y)], colour, 1.5)
                    }
                    Swatch::Patch(colour) => {
                        self.fill(Rect::around((x + 8.0, y), 14.0, 14.0), colour)
                    }
                }
                self.text((x + 22.0, y), label, Style::LABEL);
            }
            x += 38.0 + Style::LABEL.widest(labels);
        }
    }

    /// A legend of each class's marker.
    pub fn class_legend(&mut self, title: &str, labels: &[String], height: f64) {
        let entries: Vec<Entry> = (0..).map(Swatch::Marker).zip(labels.iter().cloned()).collect();
        self.legend(title, &entries, height);
    }

    /// A colour bar of this height, [beside](Self::beside) the picture.
    pub fn colour_bar(&mut self, title: &str, ramp: &Ramp, height: f64) {
        self.colour_bar_at(
            self.beside(),
            &Axis::exact(title, ramp.range),
            ramp,
            height.clamp(200.0, 320.0),
        );
    }

    pub fn colour_bar_at(&mut self, at: Point, axis: &Axis, ramp: &Ramp, height: f64) {
        let bar = Rect::new(at, if height < 200.0 { 8.0 } else { 12.0 }, height);
        self.raster(bar, (1, Ramp::LEVELS), |_, row| Some(ramp.level(Ramp::LEVELS - 1 - row)));
        self.outline(bar, MUTED);
        let ticks = axis.ticks(if height < 200.0 { 5 } else { 7 });
        for (value, label) in &ticks {
            let (x, y) = bar.at(1.0, 1.0 - axis.share(*value));
            self.line([(x, y), (x + 3.0, y)], MUTED, 0.8);
            self.text((x + 6.0, y), label, Style::SMALL);
        }
        if !axis.title.is_empty() {
            let (x, y) = bar.at(1.0, 0.5);
            let x = x + 20.0 + Style::SMALL.widest(ticks.iter().map(|tick| &tick.1));
            let title = Style::LABEL.shorten(&axis.title, height + 20.0);
            self.text((x, y), &title, Style::LABEL.centred().upright());
        }
    }
}
