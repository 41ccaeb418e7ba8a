//! The body of a format 2 file: sections, each a name and the bincode of one record.
//!
//! bincode has no field names, so a released section never changes. A new field or family is a new
//! section, which an older nn refuses by its name.

use bincode::config::standard;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::record::ModelRecord;
use crate::{error::Error, family::Family};

pub(super) fn encode(record: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(record, standard())
        .expect("a record is plain data, and writing to memory does not fail")
}

pub(super) fn decode<'a, R: Deserialize<'a>>(bytes: &'a [u8]) -> Result<R, Error> {
    let decoded = bincode::serde::borrow_decode_from_slice(bytes, standard());
    let (record, length) = decoded.map_err(|error| Error::Malformed(error.to_string()))?;
    Error::unless(length == bytes.len(), "bytes follow its record")?;
    Ok(record)
}

/// The network's section has the name of its `family`.
pub(super) fn write<T: Serialize>(record: &ModelRecord<T>, family: Family) -> Vec<u8> {
    let ModelRecord { inputs, targets, network, source, training, held_out_errors } = record;
    encode(
        &[
            ("inputs", encode(inputs)),
            ("targets", encode(targets)),
            (family.name(), encode(network)),
            ("source", encode(source)),
            ("training", encode(training)),
            ("held_out_errors", encode(held_out_errors)),
        ]
        .as_slice(),
    )
}

pub(super) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<ModelRecord<T>, Error> {
    let mut sections: Vec<(&str, &[u8])> = decode(body)?;
    let mut take = |is_wanted: &dyn Fn(&str) -> bool| {
        sections.iter().position(|(name, _)| is_wanted(name)).map(|at| sections.remove(at).1)
    };
    let network = take(&|name| Family::ALL.iter().any(|family| family.name() == name));
    let names = ["inputs", "targets", "source", "training", "held_out_errors"];
    let [inputs, targets, source, training, errors] =
        names.map(|wanted| take(&|name| name == wanted));
    if let Some(&(name, _)) = sections.first() {
        return Err(Error::UnknownPart { what: "section", name: name.into() });
    }
    Ok(ModelRecord {
        inputs: or_default(inputs)?,
        targets: or_default(targets)?,
        network: decode(network.ok_or(Error::Inconsistent("it has no network"))?)?,
        source: or_default(source)?,
        training: or_default(training)?,
        held_out_errors: or_default(errors)?,
    })
}

fn or_default<R: DeserializeOwned + Default>(section: Option<&[u8]>) -> Result<R, Error> {
    section.map_or_else(|| Ok(R::default()), decode)
}
