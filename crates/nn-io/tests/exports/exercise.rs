//! Asks a model everything, for the tests and the fuzz targets.

use nn_io::{CCode, Error, Model, Precision, SelfTest, Value};

/// The bytes of a model file before its record.
pub const HEADER: usize = 24;

/// A file around any record, with the right length and checksum, so that the record is reached.
#[allow(dead_code, reason = "only one fuzz target reads model files")]
pub fn model_file(record: &[u8], precision: Precision) -> Vec<u8> {
    let float: u32 = if precision == Precision::F32 { 4 } else { 8 };
    let length = (HEADER + record.len() + 4) as u64;
    let version = nn_io::FORMAT_VERSION.to_le_bytes();
    let mut file =
        [b"\x89nn\r\n\x1a\n\0", &version[..], &float.to_le_bytes(), &length.to_le_bytes(), record]
            .concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Whatever has loaded must predict or refuse, be exported or refused, and be saved without loss.
pub fn exercise(loaded: Result<Model, Error>) {
    let model = match loaded {
        Ok(model) => model,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let mut predictor = model.predictor();
    for value in [Value::Number(1.0), Value::Gap, Value::Number(-1e18), Value::Text("a")] {
        if let Ok(prediction) = predictor.record(&vec![value; model.encoding().inputs.len()]) {
            assert_eq!(prediction.iter().count(), prediction.values().len());
        }
    }
    let bytes = model.to_bytes();
    assert_eq!(Model::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    let json = model.to_json();
    assert_eq!(Model::from_json(&json).unwrap().to_json(), json);
    _ = (
        model.to_c(&CCode::new("m.h")),
        model.to_rust(SelfTest::Include),
        model.to_rust_constants(),
    );
    _ = (model.to_onnx(), model.to_cod());
}
