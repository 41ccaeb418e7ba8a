//! Values of options, as the libraries' types.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use nn_fit::Hidden;

/// One of some names, each standing for a value.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    names: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let value = |name: String| {
        names
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, value)| value)
            .ok_or("unknown name")
    };
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(value)
}

pub fn hidden(text: &str) -> Result<Hidden, &'static str> {
    match text {
        "auto" => Ok(Hidden::Auto),
        "none" => Ok(Hidden::Layers(Vec::new())),
        _ => text
            .split(',')
            .map(|units| units.trim().parse())
            .collect::<Result<_, _>>()
            .map(Hidden::Layers)
            .map_err(|_| "expected numbers such as 64,32, or auto, or none"),
    }
}

pub fn batch(text: &str) -> Result<usize, &'static str> {
    if text == "all" {
        Ok(usize::MAX)
    } else {
        text.parse().map_err(|_| "expected a number, or all")
    }
}

pub fn grid(text: &str) -> Result<(usize, usize), &'static str> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or("expected a width and a height, such as 20x15")
}

pub fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "expected one character, or tab, or space"),
    }
}
