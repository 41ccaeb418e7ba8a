//! A map as a SOM_PAK codebook: a line with its shape, then a line of weights for each unit.

use std::fmt;

use nn_core::{Cells, Distance, Scale};

use super::unique::UniqueNames;
use crate::{Error, Model, Precision, Trained, printable};

/// A map in SOM_PAK's `.cod` format.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Codebook {
    /// The file.
    pub text: String,
    /// What the format cannot hold. The file repeats these as comments.
    pub losses: Vec<CodebookLoss>,
}

/// Something about a map that a `.cod` file cannot hold, but that changes no winner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodebookLoss {
    /// The edges were joined.
    Torus,
    /// Some inputs were categories.
    Categories,
    /// Some labels had to be spelled otherwise.
    Spelling,
}

impl fmt::Display for CodebookLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torus => {
                "a .cod has no torus: the winners stay, but opposite edges are no longer neighbours"
            }
            Self::Categories => {
                "a .cod has no categories: each label of an input becomes a column of 0 or 1"
            }
            Self::Spelling => {
                "a label in a .cod is one word: spaces and the like become underscores"
            }
        })
    }
}

impl Model {
    /// A map's weights in the data's own units, with each unit's label. A map whose rows would find
    /// other winners in the file is refused: one with the cosine distance, or with columns scaled unequally.
    pub fn to_cod(&self) -> Result<Codebook, Error> {
        let Trained::Som(map) = &*self.network::<f64>()? else {
            return Err(Error::NotApplicable { what: "a .cod file", needs: "a som model" });
        };
        let (encoding, lattice, scales) =
            (self.encoding(), map.som.lattice(), self.encoding().scales());
        let labels = encoding.targets.classes().map_or(&[][..], |classes| classes.labels.labels());
        let mut taken = UniqueNames::default();
        let words: Vec<String> = labels.iter().map(|label| taken.take(&one_word(label))).collect();
        let refuse = |needs| Err(Error::NotApplicable { what: "a .cod file", needs });
        if map.som.distance() == Distance::Cosine {
            return refuse(
                "the Euclidean distance, or rows would find other winners; train without --distance cosine, or export this map as .json, .c or .rs",
            );
        }
        if encoding.codings().any(|it| !it.is_linear() || it.scale().spread != scales[0].spread) {
            return refuse(
                "unscaled columns, or rows would find other winners; train with --scale none, or export this map as .json, .c or .rs",
            );
        }
        let losses = [
            (CodebookLoss::Torus, lattice.is_torus()),
            (
                CodebookLoss::Categories,
                encoding.inputs.iter().any(|input| input.coding.labels().is_some()),
            ),
            (CodebookLoss::Spelling, words != labels),
        ];
        let losses: Vec<_> =
            losses.into_iter().filter_map(|(loss, applies)| applies.then_some(loss)).collect();

        let cells = if lattice.cells() == Cells::Hexagonal { "hexa" } else { "rect" };
        let neighborhood = self
            .training()
            .setting("neighborhood")
            .filter(|&name| name == "bubble")
            .unwrap_or("gaussian");
        let mut lines = vec![format!(
            "{} {cells} {} {} {neighborhood}",
            scales.len(),
            lattice.width(),
            lattice.height()
        )];
        lines.extend(losses.iter().map(|loss| format!("# {loss}")));
        for (unit, weights) in map.som.codebook().iter().enumerate() {
            let weights =
                weights.iter().zip(&scales).map(|(&weight, &scale)| match self.precision() {
                    Precision::F32 if scale == Scale::NONE => format!("{:?}", weight as f32),
                    _ => format!("{:?}", scale.invert(weight)),
                });
            let label = map.labels.as_ref().map(|labels| words[labels[unit]].clone());
            lines.push(weights.chain(label).collect::<Vec<_>>().join(" "));
        }
        Ok(Codebook { text: lines.join("\n") + "\n", losses })
    }
}

/// SOM_PAK parts labels at spaces, and takes `weight=` and `fixed=` as instructions.
fn one_word(label: &str) -> String {
    let word = printable(&label.replace(char::is_whitespace, "_"))
        .replace("weight=", "weight_")
        .replace("fixed=", "fixed_");
    if word.is_empty() { "_".into() } else { word }
}
