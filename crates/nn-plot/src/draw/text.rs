//! Measuring, shortening and spelling text.

use unicode_width::UnicodeWidthChar;

use super::{Colour, INK, MUTED};

#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub size: f64,
    pub colour: Colour,
    /// The share of the text that lies before its position: 0, ½ or 1.
    pub anchor: f64,
    /// Whether it reads upwards.
    pub upright: bool,
}

impl Style {
    pub const LABEL: Self = Self { size: 12.0, colour: INK, anchor: 0.0, upright: false };
    pub const TITLE: Self = Self { size: 17.0, ..Self::LABEL };
    pub const CAPTION: Self = Self { colour: MUTED, ..Self::LABEL };
    pub const SMALL: Self = Self { size: 10.5, ..Self::LABEL };

    pub fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    pub fn ending(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// An estimate for DejaVu Sans, which is wider than the fonts that a viewer may use instead.
    pub fn width(self, text: &str) -> f64 {
        clean(text).chars().map(ems).sum::<f64>() * self.size
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// Cuts out the middle if need be, since names tend to differ at their ends.
    pub fn shorten(self, text: &str, room: f64) -> String {
        let text = clean(text);
        // Marks of no width must not pile up without limit either.
        let cost = |character| ems(character).max(0.1) * self.size;
        if text.chars().map(cost).sum::<f64>() <= room {
            return text;
        }
        let within_half = |used: &mut f64, character| {
            *used += cost(character);
            (*used <= (room - self.size) / 2.0).then_some(character)
        };
        let tail: Vec<char> = text.chars().rev().scan(0.0, within_half).collect();
        text.chars().scan(0.0, within_half).chain(['…']).chain(tail.into_iter().rev()).collect()
    }

    /// Shortens labels. Those that would then look alike end in their place in the list.
    pub fn shorten_all(self, labels: &[impl AsRef<str>], room: f64) -> Vec<String> {
        let short: Vec<String> =
            labels.iter().map(|label| self.shorten(label.as_ref(), room)).collect();
        let distinct = |(index, label): (usize, &str)| {
            let clashes = |(other, text): (usize, &String)| {
                *text == short[index] && labels[other].as_ref() != label
            };
            if short.iter().enumerate().any(clashes) {
                let place = format!(" #{}", index + 1);
                self.shorten(label, room - self.width(&place)) + &place
            } else {
                short[index].clone()
            }
        };
        labels.iter().map(AsRef::as_ref).enumerate().map(distinct).collect()
    }
}

fn ems(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'I' | 'J' | ' ' | '.' | ',' | ':' | ';' | '\'' | '|' => 0.31,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '\\' | '!' => 0.39,
        'c' | 's' | 'z' | '_' => 0.53,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
        'w' | '−' | '+' | '=' | '<' | '>' | '×' | '#' | '&' => 0.84,
        'A'..='Z' => 0.72,
        _ if character.is_ascii() => 0.63,
        _ if character.is_uppercase() => 0.84,
        _ => [0.0, 0.66, 1.05][character.width().unwrap_or(1).min(2)],
    }
}

/// Spells out the characters that XML forbids, or that would act instead of showing.
pub fn clean(text: &str) -> String {
    nn_io::printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// A number with the digits that tell it from one that is `step` away.
pub fn number(value: f64, step: f64) -> String {
    let power = |value: f64| (libm::log10(value.abs()) + 1e-9).floor().clamp(-320.0, 320.0) as i32;
    let text = if value.abs() < step / 2.0 || value == 0.0 {
        "0".to_owned()
    } else if power(step) < -5 && power(value) < -3 || power(step) > 5 {
        format!("{value:.*e}", (power(value) - power(step)).clamp(0, 16) as usize)
    } else {
        format!("{value:.*}", (-power(step)).clamp(0, 20) as usize)
    };
    text.replace('-', "−")
}

/// With commas between the thousands.
pub fn whole(value: usize) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", whole(thousands), value % 1000),
    }
}

pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(value), if value == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_the_digits_of_their_step() {
        assert_eq!(number(0.30000000000000004, 0.1), "0.3");
        assert_eq!(number(-2000.0, 500.0), "−2000");
        assert_eq!(number(2.5e-9, 5e-10), "2.5e−9");
        assert_eq!(number(1_700_000_020.0, 20.0), "1700000020");
        assert_eq!(count(1_002_003, "row"), "1,002,003 rows");
    }

    #[test]
    fn shortened_labels_fit_and_differ() {
        let labels = ["A", "B"].map(|middle| format!("{0}{middle}{0}", "x".repeat(40)));
        let short = Style::LABEL.shorten_all(&labels, 100.0);
        assert_ne!(short[0], short[1]);
        assert!(Style::LABEL.widest(&short) <= 100.0);
    }
}
