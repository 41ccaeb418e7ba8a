//! Format 1, in bytes and in JSON, and its migration. Released files depend on the order and the
//! names of every field and variant here, and in the records that it shares with format 2.

use nn_core::{Compression, Scale};
use nn_table::{CellFormat, Decimal, Gaps, Source, Unit, Vocabulary};
use serde::Deserialize;

use super::record::{
    InputRecord, ModelRecord, NetworkRecord, SourceRecord, TargetsRecord, Text, TrainingRecord, one,
};
use crate::encoding::{Coding, Gap, Input};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Model<T> {
    inputs: Vec<Column>,
    #[serde(default)]
    targets: TargetsRecord,
    network: NetworkRecord<T>,
    #[serde(default)]
    source: File,
    #[serde(default)]
    training: TrainingRecord,
    #[serde(default)]
    held_out_errors: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Column {
    Number {
        name: Text,
        compression: Option<Tail>,
        #[serde(default)]
        centre: f64,
        #[serde(default = "one")]
        spread: f64,
        gap: Option<Missing>,
        seen: Option<(f64, f64)>,
    },
    Category {
        name: Text,
        labels: Vec<Text>,
        #[serde(default)]
        gap: bool,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tail {
    centre: f64,
    width: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Missing {
    Value(f64),
    Last(f64),
    Keep,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    columns: Vec<Text>,
    had_header: bool,
    image_shape: Option<(usize, usize)>,
    missing: Vec<Text>,
    decimal_comma: bool,
    units: Vec<(Text, Text)>,
}

impl Default for File {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            had_header: true,
            image_shape: None,
            missing: Vec::new(),
            decimal_comma: false,
            units: Vec::new(),
        }
    }
}

impl<T> Model<T> {
    pub fn migrate(self) -> ModelRecord<T> {
        let Self { inputs, targets, network, source, training, held_out_errors } = self;
        let inputs: Vec<Input> = inputs.into_iter().map(Column::migrate).collect();
        let source = SourceRecord::of(&source.migrate(&inputs, &targets));
        let inputs = inputs.iter().map(InputRecord::of).collect();
        ModelRecord { inputs, targets, network, source, training, held_out_errors }
    }
}

impl Column {
    fn migrate(self) -> Input {
        match self {
            Self::Category { name, labels, gap } => Input {
                name: name.0,
                coding: Coding::category(Vocabulary::new(Text::strings(labels)), gap),
            },
            Self::Number { name, compression, centre, spread, gap, seen } => {
                let compression =
                    compression.map(|Tail { centre, width }| Compression { centre, width });
                let gap = match gap {
                    None => Gap::Value(compression.map_or(centre, |it| it.invert(centre))),
                    Some(Missing::Value(value)) => Gap::Value(value),
                    Some(Missing::Last(value)) => Gap::Last(value),
                    Some(Missing::Keep) => Gap::Keep,
                };
                let transforms =
                    compression
                        .map(Into::into)
                        .into_iter()
                        .chain([Scale { centre, spread }.into()]);
                Input {
                    name: name.0,
                    coding: Coding::transformed(gap, transforms).with_range(seen),
                }
            }
        }
    }
}

impl File {
    /// Format 1 had one decimal mark for the file, and no delimiter. It took decimal commas to come
    /// with semicolons, and a point to separate thousands in a column that had reached them.
    fn migrate(self, inputs: &[Input], targets: &TargetsRecord) -> Source {
        let mut source = Source {
            columns: Text::strings(self.columns),
            had_header: self.had_header,
            delimiter: Some(if self.decimal_comma { ';' } else { ',' }),
            image_shape: self.image_shape,
            durations_in_days: true,
            gaps: self.missing.iter().fold(Gaps::default(), |gaps, text| gaps.with(&text.0)),
            ..Source::default()
        };
        if self.decimal_comma {
            let numbers = inputs.iter().filter(|it| it.coding.labels().is_none());
            let numbers = numbers.map(|it| (it.name.as_str(), it.coding.range()));
            for (name, range) in targets.number_names().map(|name| (name, None)).chain(numbers) {
                let mut format = CellFormat::default();
                format.decimal = Some(Decimal::Comma);
                format.thousands = range.is_none_or(|(low, high)| high.max(-low) >= 1e3);
                source.formats.insert(name.into(), format);
            }
        }
        for (name, unit) in self.units {
            let format = source.formats.entry(name.0).or_default();
            format.unit = Unit::named(&unit.0);
            format.thousands |= !self.decimal_comma && matches!(&*unit.0, "$" | "£");
        }
        source
    }
}
