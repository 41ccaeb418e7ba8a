//! A SOM_PAK codebook: `dim hexa|rect xdim ydim bubble|gaussian`, then for each unit, with x
//! fastest, that many weights and any labels.

use std::{collections::HashMap, io::Read};

use nn_core::{Cells, Lattice, Samples, Scale, Som, Threads, metrics::Summary};
use nn_table::{Lines, Source, Vocabulary, limits, numbered, quoted};

use crate::{
    encoding::{Classes, Coding, Encoding, Gap, Input, Targets},
    error::Error,
    family::{Map, Trained},
    model::{Model, Training},
};

const HEADER: &str = "a line such as \"5 hexa 12 8 bubble\"";
/// A column that lies so many times its range from zero is centred, so that `f32` can hold it.
const LARGE_OFFSET: f64 = 100.0;

impl Model {
    /// Reads a SOM_PAK `.cod` file. The map's inputs are the columns `c1`, `c2` and so on, unscaled.
    /// If any unit has a label, each of the others takes that of the nearest such unit.
    pub fn from_cod(file: impl Read) -> Result<Self, Error> {
        let mut lines = Lines::new(file)?;
        let (mut header, mut end) = (None, 0);
        let (mut weights, mut words, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        let mut places = HashMap::new();
        while let Some((line, text)) = lines.next_line()? {
            end = line;
            let wrong = |expected: &str, found: &str| Error::Codebook {
                line,
                expected: expected.into(),
                found: quoted(found),
            };
            if text.starts_with('#') || text.trim().is_empty() {
                continue;
            }
            let Some(Header { dimension, lattice, .. }) = &header else {
                header = Some(Header::parse(text).ok_or_else(|| wrong(HEADER, text))??);
                continue;
            };
            if labels.len() == lattice.units() {
                return Err(wrong(&format!("nothing after {} units", labels.len()), text));
            }
            let mut cells = text.split_ascii_whitespace();
            for _ in 0..*dimension {
                let weight = cells.next().and_then(|cell| cell.parse().ok());
                let weight = weight.filter(|weight: &f64| weight.is_finite());
                weights.push(weight.ok_or_else(|| wrong(&format!("{dimension} numbers"), text))?);
            }
            labels.push(cells.next().map(|label| {
                *places.entry(label.to_owned()).or_insert_with(|| {
                    words.push(label.to_owned());
                    words.len() - 1
                })
            }));
        }
        let short = |expected, found| Error::Codebook { line: end.max(1), expected, found };
        let header = header.ok_or_else(|| short(HEADER.into(), "none".into()))?;
        if labels.len() < header.lattice.units() {
            return Err(short(
                format!("{} units", header.lattice.units()),
                labels.len().to_string(),
            ));
        }
        let weights = Samples::new(weights, header.dimension)?;
        header.model(&weights, words, &labels)
    }
}

struct Header {
    dimension: usize,
    lattice: Lattice,
    neighborhood: String,
}

impl Header {
    /// Nothing if it is no header, and an error if its sizes are past the limits.
    fn parse(line: &str) -> Option<Result<Self, Error>> {
        let line = line.to_ascii_lowercase();
        let [dimension, cells, width, height, neighborhood @ ("bubble" | "gaussian")] =
            line.split_ascii_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let cells = match cells {
            "hexa" => Cells::Hexagonal,
            "rect" => Cells::Rectangular,
            _ => return None,
        };
        let (dimension, lattice) = (
            dimension.parse().ok()?,
            Lattice::new(width.parse().ok()?, height.parse().ok()?, cells),
        );
        let lattice =
            nn_core::Error::check_limit("columns", limits::COLUMNS.most as usize, dimension)
                .and(lattice);
        Some(
            lattice
                .map(|lattice| Self { dimension, lattice, neighborhood: neighborhood.into() })
                .map_err(Error::from),
        )
    }

    fn model(
        self,
        weights: &Samples<'_, f64>,
        words: Vec<String>,
        labels: &[Option<usize>],
    ) -> Result<Model, Error> {
        let scale = |column: &Summary| {
            let (low, high) = column.range();
            Scale {
                centre: if low.abs() > LARGE_OFFSET * (high - low) { low } else { 0.0 },
                spread: 1.0,
            }
        };
        let scales: Vec<Scale> = Summary::of_columns(weights).iter().map(scale).collect();
        let centred = Samples::from_fn(weights.rows(), self.dimension, |unit, input| {
            scales[input].apply(weights.row(unit)[input]) as f32
        });
        let som = Som::new(self.lattice, centred)?;

        let columns: Vec<String> = (0..self.dimension).map(numbered).collect();
        let input = |(name, scale): (&String, Scale)| Input {
            name: name.clone(),
            coding: Coding::number(scale, Gap::Keep),
        };
        let inputs = columns.iter().zip(scales).map(input).collect();
        let (targets, labels) = if words.is_empty() {
            (Targets::None, None)
        } else {
            let classes = Classes {
                name: "label".into(),
                counts: vec![0; words.len()],
                labels: Vocabulary::new(words),
                levels: (0.0, 1.0),
            };
            (Targets::Classes(classes), Some(som.spread_labels(labels, Threads::one())?))
        };
        let encoding =
            Encoding { inputs, targets, source: Source { columns, ..Source::default() } };
        let training = Training {
            settings: vec![("neighborhood".into(), self.neighborhood)],
            ..Training::default()
        };
        Ok(Model::new(encoding, Trained::Som(Map { labels, ..Map::new(som) }))?
            .with_training(training))
    }
}
