//! The records of an encoding.

use nn_core::{Compression, Scale};
use serde::{Deserialize, Serialize};

use super::Text;
use crate::{Classes, Coding, Gap, Input, Quantity, Source, Targets, Vocabulary};

fn one() -> f64 {
    1.0
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum InputRecord {
    Number {
        name: Text,
        compression: Option<CompressionRecord>,
        #[serde(default)]
        centre: f64,
        #[serde(default = "one")]
        spread: f64,
        gap: Option<GapRecord>,
        seen: Option<(f64, f64)>,
    },
    Category {
        name: Text,
        labels: Vec<Text>,
        #[serde(default)]
        gap: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompressionRecord {
    centre: f64,
    width: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum GapRecord {
    Value(f64),
    Last(f64),
    Keep,
}

impl InputRecord {
    pub(super) fn of(input: &Input) -> Self {
        let name = Text::of(&input.name);
        match input.coding {
            Coding::Category { ref labels, gap } => {
                Self::Category { name, labels: Text::list(labels.labels()), gap }
            }
            Coding::Number { compression, scale: Scale { centre, spread }, gap, seen } => {
                let gap = match gap {
                    Gap::Value(value) => GapRecord::Value(value),
                    Gap::Last(value) => GapRecord::Last(value),
                    Gap::Keep => GapRecord::Keep,
                };
                let compression = compression
                    .map(|Compression { centre, width }| CompressionRecord { centre, width });
                Self::Number { name, compression, centre, spread, gap: Some(gap), seen }
            }
        }
    }

    pub(super) fn restore(self) -> Input {
        match self {
            Self::Category { name, labels, gap } => Input {
                name: name.0,
                coding: Coding::Category { labels: Vocabulary::new(Text::strings(labels)), gap },
            },
            Self::Number { name, compression, centre, spread, gap, seen } => {
                let compression = compression
                    .map(|CompressionRecord { centre, width }| Compression { centre, width });
                let middle = compression.map_or(centre, |compression| compression.invert(centre));
                let gap = match gap.unwrap_or(GapRecord::Value(middle)) {
                    GapRecord::Value(value) => Gap::Value(value),
                    GapRecord::Last(value) => Gap::Last(value),
                    GapRecord::Keep => Gap::Keep,
                };
                Input {
                    name: name.0,
                    coding: Coding::Number {
                        compression,
                        scale: Scale { centre, spread },
                        gap,
                        seen,
                    },
                }
            }
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum TargetsRecord {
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
pub(super) struct QuantityRecord {
    name: Text,
    #[serde(default)]
    centre: f64,
    #[serde(default = "one")]
    spread: f64,
    mean: Option<f64>,
}

impl TargetsRecord {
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

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SourceRecord {
    columns: Vec<Text>,
    had_header: bool,
    image_shape: Option<(usize, usize)>,
    missing: Vec<Text>,
    decimal_comma: bool,
    units: Vec<(Text, Text)>,
}

impl Default for SourceRecord {
    fn default() -> Self {
        Self::of(&Source { had_header: true, ..Source::default() })
    }
}

impl SourceRecord {
    pub(super) fn of(
        &Source { ref columns, had_header, image_shape, ref missing, decimal_comma, ref units }: &Source,
    ) -> Self {
        Self {
            columns: Text::list(columns),
            had_header,
            image_shape,
            missing: Text::list(missing),
            decimal_comma,
            units: units.iter().map(|(name, unit)| (Text::of(name), Text::of(unit))).collect(),
        }
    }

    pub(super) fn restore(self) -> Source {
        let Self { columns, had_header, image_shape, missing, decimal_comma, units } = self;
        Source {
            columns: Text::strings(columns),
            had_header,
            image_shape,
            missing: Text::strings(missing),
            decimal_comma,
            units: units.into_iter().map(|(name, unit)| (name.0, unit.0)).collect(),
        }
    }
}
