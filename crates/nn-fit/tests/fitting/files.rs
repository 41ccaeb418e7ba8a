//! The model file.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

#[test]
fn saving_and_loading_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (model, table) in [Precision::F32, Precision::F64]
        .into_iter()
        .flat_map(|precision| every_family(precision, Threads::one()))
    {
        model.save(folder.path().join("model.nn")).unwrap();
        for loaded in [
            Model::load(folder.path().join("model.nn")).unwrap(),
            Model::from_json(&model.to_json()).unwrap(),
        ] {
            assert!(
                loaded == model
                    && loaded.to_bytes() == model.to_bytes()
                    && are_close(&values(&loaded, &table), &values(&model, &table), 0.0)
            );
        }
    }
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Model>();
}

#[test]
#[cfg(feature = "parallel")]
fn one_seed_gives_one_file_at_any_thread_count() {
    let wide = generated(
        &(0..=300).map(|column| format!("x{column}")).collect::<Vec<_>>().join(","),
        150,
        |_, random| {
            (0..=300).map(|_| format!("{:.2}", random.normal())).collect::<Vec<_>>().join(",")
        },
    );
    let files = |count| {
        let threads = Threads::new(count);
        let fits = [
            (Mlp::new("y"), plane(60, 1.0)),
            (quick("x0").hidden([256]).epochs(2).folds(2), wide.clone()),
        ];
        let models =
            fits.map(|(fit, table)| fit.threads(threads.clone()).fit(&table).unwrap().model);
        every_family(Precision::F32, &threads)
            .into_iter()
            .map(|(model, _)| model)
            .chain(models)
            .map(|model| model.to_bytes())
            .collect::<Vec<_>>()
    };
    let one = files(1);
    assert!(files(2) == one && files(5) == one);
    assert!(
        quick("y").seed(1).fit(&plane(60, 1.0)).unwrap().model
            != quick("y").fit(&plane(60, 1.0)).unwrap().model
    );
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

const STORED: [(&str, &str); 8] = [
    ("mlp", "penguins"),
    ("regression", "penguins"),
    ("compressed", "penguins"),
    ("perceptron", "penguins"),
    ("hebb", "penguins"),
    ("elman", "sunspots"),
    ("hopfield", "letters"),
    ("som", "penguins"),
];

/// These files were written by the release that brought each format, and must never change.
#[test]
fn stored_models_open_whole_and_predict_as_they_did() {
    for (name, table) in STORED {
        let (bytes, then) = (
            std::fs::read(fixture(&format!("format-1/{name}.nn"))).unwrap(),
            Table::read(fixture(&format!("format-1/{name}.csv"))).unwrap(),
        );
        let model = Model::from_bytes(&bytes).unwrap();
        assert!(
            model
                == Model::from_json(
                    &std::fs::read_to_string(fixture(&format!("format-1/{name}.json"))).unwrap()
                )
                .unwrap()
        );
        assert!(Model::from_bytes(&model.to_bytes()).unwrap() == model);
        let predictor = || {
            if name == "regression" {
                model.predictor().interval(0.8).unwrap()
            } else {
                model.predictor()
            }
        };
        for (row, now) in
            predictor().table(&shipped(table)).unwrap().iter().take(then.rows()).enumerate()
        {
            assert_eq!(now.values().len(), then.columns().len());
            for ((output, value), column) in now.iter().zip(then.columns()) {
                let agrees = match value {
                    Value::Number(number) => {
                        are_close(&[vec![number]], &[vec![column.number(row)]], 1e-4)
                    }
                    _ => value.to_string() == column.spelling(row),
                };
                assert!(
                    agrees && output.name == column.name(),
                    "{name}, row {row}, {}",
                    output.name
                );
            }
        }
    }
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let end = bytes.len() - 4;
    let checksum = crc32fast::hash(&bytes[..end]);
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let bytes = std::fs::read(fixture("format-1/perceptron.nn")).unwrap();
    for at in 0..bytes.len() {
        assert!(message(Model::from_bytes(&bytes[..at])).contains(if at == 0 {
            "not an nn model"
        } else {
            "cut short"
        }));
        let mut altered = bytes.clone();
        altered[at] ^= 0x10;
        let causes: &[&str] =
            if at < 8 { &["not an nn model"] } else { &["checksum", "cut short"] };
        assert!(causes.iter().any(|cause| message(Model::from_bytes(&altered)).contains(cause)));
    }
    let mut newer = bytes.clone();
    newer[8] = 200;
    assert!(message(Model::from_bytes(&with_checksum(newer))).contains("format 200"));
    assert!(
        message(Model::load(fixture("format-1/mlp.csv")))
            .contains("mlp.csv: this is not an nn model file")
    );
}

#[test]
fn a_part_from_a_newer_release_is_refused_by_its_name() {
    let bytes = quick("y").fit(&plane(60, 1.0)).unwrap().model.to_bytes();
    for (known, newer) in [("clip", "bins"), ("training", "ensemble"), ("mlp", "rbf")] {
        let at = bytes.windows(known.len()).position(|name| name == known.as_bytes()).unwrap();
        let renamed = [&bytes[..at], newer.as_bytes(), &bytes[at + known.len()..]].concat();
        let message = message(Model::from_bytes(&with_checksum(renamed)));
        assert!(message.contains(newer) && message.contains("newer format"), "{message}");
    }
}

#[test]
fn a_network_written_by_hand_opens_in_either_format() {
    let json = |format, input: &str| {
        let network = r#"{"perceptron": {"activation": "linear", "weights": [[3]]}}"#;
        format!(
            r#"{{"format": {format}, "precision": "f64", "model": {{"inputs": [{input}], "network": {network}}}}}"#
        )
    };
    let old = Model::from_json(&json(1, r#"{"number": {"name": "a", "centre": 1, "spread": 2}}"#))
        .unwrap();
    let new =
        Model::from_json(&json(2, r#"{"name": "a", "steps": [{"fill": [1]}, {"scale": [1, 2]}]}"#))
            .unwrap();
    for model in [old, new] {
        assert_eq!(values(&model, &csv("a;b\n5,0;1\n;1\n")), [[6.0], [0.0]]);
    }
    let unordered = json(2, r#"{"name": "a", "steps": [{"scale": [1, 2]}, {"fill": [1]}]}"#);
    assert!(message(Model::from_json(&unordered)).contains("out of order"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn a_forged_record_neither_panics_nor_takes_much_memory(which in 0..STORED.len(), is_saved_again: bool, edits in proptest::collection::vec((0.0..1.0f64, prop_oneof![any::<u8>(), 250..=255u8, 0..4u8]), 1..4)) {
        let mut bytes = std::fs::read(fixture(&format!("format-1/{}.nn", STORED[which].0))).unwrap();
        if is_saved_again {
            bytes = Model::from_bytes(&bytes)?.to_bytes();
        }
        for (place, byte) in edits {
            let at = 24 + (place * (bytes.len() - 28) as f64) as usize;
            bytes[at] = byte;
        }
        let (bytes, mut loaded) = (with_checksum(bytes), None);
        prop_assert!(allocation_counter::measure(|| loaded = Model::from_bytes(&bytes).ok()).bytes_max < 1 << 23);
        if let Some(model) = loaded {
            let description = Description::new(&model);
            prop_assert!(description.to_string().starts_with("Model") && description.to_json().contains("family"));
            _ = model.predictor().record(&vec![1.0; model.encoding().inputs.len()]).map(|prediction| prediction.to_string());
        }
    }
}
