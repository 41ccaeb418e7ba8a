//! The records of an encoding.

use std::collections::BTreeMap;

use nn_core::Scale;
use nn_table::Vocabulary;
use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::{
    encoding::{Classes, Coding, Input, Quantity, Step, Targets},
    error::Error,
};

pub(in crate::file) fn one() -> f64 {
    1.0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct InputRecord {
    name: Text,
    labels: Option<Vec<Text>>,
    /// Each is one name with its numbers, so that a new kind of step changes no record.
    steps: Vec<BTreeMap<Text, Vec<f64>>>,
    seen: Option<(f64, f64)>,
}

impl InputRecord {
    pub fn of(Input { name, coding }: &Input) -> Self {
        let step = |(name, numbers)| BTreeMap::from([(Text::of(name), numbers)]);
        Self {
            name: Text::of(name),
            labels: coding.labels().map(|labels| Text::list(labels.labels())),
            steps: coding.steps().iter().map(|it| step(it.to_parts())).collect(),
            seen: coding.range(),
        }
    }

    pub fn restore(self) -> Result<Input, Error> {
        Error::unless(
            self.steps.iter().all(|step| step.len() == 1),
            "each step must have one name",
        )?;
        let steps =
            self.steps.iter().flatten().map(|(name, numbers)| Step::from_parts(&name.0, numbers));
        let labels = self.labels.map(|labels| Vocabulary::new(Text::strings(labels)));
        let coding = Coding::new(labels, steps.collect::<Result<_, _>>()?).with_range(self.seen);
        Ok(Input { name: self.name.0, coding })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::file) enum TargetsRecord {
    #[default]
    None,
    Numbers(Vec<QuantityRecord>),
    Classes {
        name: Text,
        labels: Vec<Text>,
        counts: Option<Vec<usize>>,
        levels: Option<(f64, f64)>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct QuantityRecord {
    name: Text,
    #[serde(default)]
    centre: f64,
    #[serde(default = "one")]
    spread: f64,
    mean: Option<f64>,
}

impl TargetsRecord {
    /// The names of the targets that are numbers.
    pub fn number_names(&self) -> impl Iterator<Item = &str> {
        let quantities = if let Self::Numbers(quantities) = self { &quantities[..] } else { &[] };
        quantities.iter().map(|quantity| quantity.name.0.as_str())
    }

    pub(super) fn of(targets: &Targets) -> Self {
        let quantity = |Quantity { name, scale, mean }: &Quantity| QuantityRecord {
            name: Text::of(name),
            centre: scale.centre,
            spread: scale.spread,
            mean: Some(*mean),
        };
        match targets {
            Targets::None => Self::None,
            Targets::Numbers(quantities) => {
                Self::Numbers(quantities.iter().map(quantity).collect())
            }
            Targets::Classes(Classes { name, labels, counts, levels }) => Self::Classes {
                name: Text::of(name),
                labels: Text::list(labels.labels()),
                counts: Some(counts.clone()),
                levels: Some(*levels),
            },
        }
    }

    pub(super) fn restore(self) -> Targets {
        let quantity = |QuantityRecord { name, centre, spread, mean }| Quantity {
            name: name.0,
            scale: Scale { centre, spread },
            mean: mean.unwrap_or(centre),
        };
        match self {
            Self::None => Targets::None,
            Self::Numbers(quantities) => {
                Targets::Numbers(quantities.into_iter().map(quantity).collect())
            }
            Self::Classes { name, labels, counts, levels } => Targets::Classes(Classes {
                name: name.0,
                counts: counts.unwrap_or_else(|| vec![0; labels.len()]),
                labels: Vocabulary::new(Text::strings(labels)),
                levels: levels.unwrap_or((0.0, 1.0)),
            }),
        }
    }
}
