//! A model as JSON: the model file's record, readable and without loss.

use nn_core::Real;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    format_1,
    record::ModelRecord,
    version::{FORMAT_VERSION, check_version},
};
use crate::{
    error::Error,
    model::{Either, Model},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<M> {
    format: u32,
    precision: Float,
    model: M,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Float {
    F32,
    F64,
}

impl Model {
    /// The model as JSON, with a line for each unit's weights.
    pub fn to_json(&self) -> String {
        match &self.network {
            Either::F32(network) => write(Float::F32, ModelRecord::<f32>::of(self, network)),
            Either::F64(network) => write(Float::F64, ModelRecord::<f64>::of(self, network)),
        }
    }

    /// Reads what [`to_json`](Self::to_json) writes, or a network that was trained elsewhere.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let head = parse::<serde::de::IgnoredAny>(text)?;
        check_version(head.format)?;
        match head.precision {
            Float::F32 => read::<f32>(head.format, text),
            Float::F64 => read::<f64>(head.format, text),
        }
    }
}

fn read<T: Real + DeserializeOwned>(version: u32, text: &str) -> Result<Model, Error> {
    match version {
        1 => parse::<format_1::Model<T>>(text)?.model.migrate(),
        _ => parse(text)?.model,
    }
    .restore()
}

fn parse<M: DeserializeOwned>(text: &str) -> Result<Document<M>, Error> {
    serde_json::from_str(text).map_err(|error| Error::Malformed(error.to_string()))
}

fn write(precision: Float, model: impl Serialize) -> String {
    let indented =
        serde_json::to_string_pretty(&Document { format: FORMAT_VERSION, precision, model })
            .expect("a record is plain data, with text for keys");
    // A number alone on a line is an element of a list: join those up.
    let (mut text, mut in_numbers) = (String::with_capacity(indented.len() / 2), false);
    for line in indented.lines() {
        let is_number =
            line.trim_start().starts_with(|first: char| first == '-' || first.is_ascii_digit());
        if is_number || (in_numbers && line.trim_start().starts_with(']')) {
            text.push_str(if is_number && text.ends_with(',') { " " } else { "" });
            text.push_str(line.trim_start());
        } else {
            text.push_str(if text.is_empty() { "" } else { "\n" });
            text.push_str(line);
        }
        in_numbers = is_number;
    }
    text + "\n"
}
