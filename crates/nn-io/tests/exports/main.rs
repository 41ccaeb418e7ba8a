//! Models on their way out and in: generated code, JSON and SOM_PAK maps.
//! `cargo xtask reference` also runs the C and the ONNX graphs.

mod cod;
mod exercise;
mod models;
mod rust;

use nn_io::networks::{Epoch, History};
use nn_io::{CCode, Error, Model, SelfTest, SizeTrial, Training};

#[test]
fn json_loses_nothing() {
    for model in models::all() {
        assert_eq!(Model::from_json(&model.to_json()).unwrap().to_bytes(), model.to_bytes());
    }
}

#[test]
fn every_model_survives_what_the_fuzzer_asks() {
    for model in models::all() {
        let bytes = model.to_bytes();
        assert_eq!(
            exercise::model_file(&bytes[exercise::HEADER..bytes.len() - 4], model.precision()),
            bytes
        );
        exercise::exercise(Ok(model));
    }
}

#[test]
fn a_history_that_overflowed_still_comes_back_from_json() {
    let epoch = |error| Epoch { number: 1, error, validation: Some(error) };
    let history = History {
        curve: vec![epoch(0.5), epoch(f64::NAN)],
        kept: Some(epoch(f64::INFINITY)),
        stop: None,
    };
    let sizes = vec![SizeTrial { hidden: 2, error: 0.5, standard_error: f64::NAN }];
    let mut training = Training::default();
    (training.history, training.sizes) = (history, sizes);
    let model = models::side_by_side().with_training(training);
    assert_eq!(Model::from_json(&model.to_json()).unwrap().training().history.curve, [epoch(0.5)]);
}

#[test]
fn networks_side_by_side_store_only_their_blocks() {
    let source = models::side_by_side().to_c(&CCode::new("m.h")).unwrap().source;
    // Three blocks of 2 × 4, in a matrix of 6 × 12.
    assert!(source.contains("LAYER_2_WEIGHTS[24]"), "{source}");
}

#[test]
fn single_precision_stays_single_unless_an_offset_needs_more() {
    let header =
        |centre, seen| models::offset(centre, seen).to_c(&CCode::new("m.h")).unwrap().header;
    assert!(!header(2008.03, (2007.0, 2009.0)).contains("double"));
    assert!(header(2008.03, (2007.1, 2009.2)).contains("typedef double m_input"));
    assert!(header(1.7e9, (1.7e9 - 1.0, 1.7e9 + 1.0)).contains("typedef double m_input"));
}

#[test]
fn c_names_come_from_the_file_or_are_checked() {
    let model = models::side_by_side();
    let header = model.to_c(&CCode::new("2 fast-ü.h").self_test(SelfTest::Include)).unwrap().header;
    assert!(header.contains("int model_2_fast_self_test(void);"), "{header}");
    for code in [CCode::new("m.h").name("a-b"), CCode::new("m.h").name(""), CCode::new("a\"b.h")] {
        assert!(matches!(model.to_c(&code), Err(Error::NotApplicable { .. })));
    }
}

#[test]
fn onnx_takes_only_feedforward_models() {
    for model in models::all() {
        let is_feedforward = model.network::<f64>().unwrap().feedforward().is_some();
        assert_eq!(model.to_onnx().is_ok(), is_feedforward);
    }
}
