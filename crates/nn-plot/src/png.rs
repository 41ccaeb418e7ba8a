//! From a canvas to pixels.

use std::collections::BTreeSet;

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{self, fontdb::Database},
};
use skrifa::{FontRef, MetadataProvider};

use crate::draw::{Canvas, Style};

/// Pixels for each unit of the SVG, unless a side would then pass [`LONGEST_SIDE`].
const SCALE: f32 = 2.0;
const LONGEST_SIDE: f32 = 8000.0;

pub fn render(mut canvas: Canvas) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    let mut missing: BTreeSet<char> = canvas.texts().flat_map(|text| text.chars()).collect();
    strike_drawable(&mut missing, &fonts);
    // Most pictures never read the system's fonts, and so are the same on every machine.
    if !missing.is_empty() {
        fonts.load_system_fonts();
        strike_drawable(&mut missing, &fonts);
    }
    number_missing(&mut canvas, &missing);

    let font = &usvg::FontdbResolver::new(move || fonts);
    let resolvers = usvg::Resolvers { font, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&canvas.svg(), &usvg::Options::default(), &resolvers)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min(LONGEST_SIDE / width.max(height));
    let mut pixels = Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32)
        .ok_or("it has no area")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

fn strike_drawable(characters: &mut BTreeSet<char>, fonts: &Database) {
    for face in fonts.faces() {
        fonts.with_face_data(face.id, |data, index| {
            if let Ok(font) = FontRef::from_index(data, index) {
                let glyphs = font.charmap();
                characters.retain(|&character| glyphs.map(character).is_none());
            }
        });
    }
}

/// Empty boxes would all look alike, and code points are too wide for a label's place. So each run
/// of missing characters becomes a number, with a key below the picture.
fn number_missing(canvas: &mut Canvas, missing: &BTreeSet<char>) {
    let mut runs: Vec<Vec<char>> = Vec::new();
    for text in canvas.texts() {
        let characters: Vec<char> = std::mem::take(text).chars().collect();
        for run in characters.chunk_by(|a, b| missing.contains(a) == missing.contains(b)) {
            if !missing.contains(&run[0]) {
                text.extend(run);
                continue;
            }
            let index = runs.iter().position(|known| known == run).unwrap_or_else(|| {
                runs.push(run.to_vec());
                runs.len() - 1
            });
            text.push_str(&format!("[{}]", index + 1));
        }
    }
    if runs.is_empty() {
        return;
    }
    let entry = |(run, number): (&Vec<char>, usize)| {
        let codes = run.iter().map(|&character| format!(" U+{:04X}", u32::from(character)));
        format!("[{number}]{}", codes.collect::<String>())
    };
    let heading = "No installed font has these characters; an SVG keeps them as text.".to_owned();
    let bounds = canvas.bounds();
    let lines = [heading].into_iter().chain(runs.iter().zip(1..).map(entry));
    for (line, text) in lines.enumerate() {
        canvas.text((bounds.x, bounds.bottom() + 20.0 + 14.0 * line as f64), &text, Style::SMALL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_characters_stay_distinct() {
        let mut canvas = Canvas::default();
        for label in ["a日本", "中", "日本"] {
            canvas.text((0.0, 0.0), label, Style::SMALL);
        }
        number_missing(&mut canvas, &"日本中".chars().collect());
        let texts: Vec<&str> = canvas.texts().map(|text| text.as_str()).collect();
        assert_eq!(texts[..3], ["a[1]", "[2]", "[1]"]);
        assert_eq!(texts[4..], ["[1] U+65E5 U+672C", "[2] U+4E2D"]);
    }

    #[test]
    fn estimated_widths_are_near_the_fonts() {
        use skrifa::instance::{LocationRef, Size};

        let font = FontRef::new(dejavu::sans::regular()).unwrap();
        let metrics = font.glyph_metrics(Size::new(12.0), LocationRef::default());
        let advance = |c| metrics.advance_width(font.charmap().map(c).unwrap()).unwrap();
        for text in ["bill_length_mm", "WWW MMM", "−1,234.5", "Русский язык", "ЖИЛИЩЕ", "Ελληνικά"]
        {
            let ratio =
                Style::LABEL.width(text) / f64::from(text.chars().map(advance).sum::<f32>());
            assert!((0.92..1.2).contains(&ratio), "{text}: {ratio}");
        }
    }
}
