//! Generated Rust, compiled and run beside the library.

use std::{fs, path::Path, process::Command};

use nn_io::{
    Input, Model, Precision, SelfTest, Transform, Value, Vocabulary, is_gap, networks::Random,
};

const ROWS: usize = 40;

/// Numbers in quarters, which `f32` holds exactly, and every way to give a gap.
fn draw<'m>(input: &'m Input, model: &Model, random: &mut Random) -> Value<'m> {
    let has_markers = !model.encoding().source.gaps.added().is_empty();
    match (input.coding.labels(), random.below(10)) {
        (_, 0) => Value::Gap,
        (_, 1) if has_markers => Value::Number(-999.0),
        (None, _) => {
            let unclipped =
                input.coding.transforms().rev().filter(|it| !matches!(it, Transform::Clip { .. }));
            Value::Number(
                (4.0 * unclipped.fold(random.normal(), |value, it| it.invert(value))).round() / 4.0,
            )
        }
        (_, 2) => Value::Text(["unknown", "NA", "never seen"][random.below(3)]),
        (Some(labels), _) => Value::Text(&labels.labels()[random.below(labels.labels().len())]),
    }
}

/// A block of code that checks the module `m` against the library's predictions.
fn checks(model: &Model) -> String {
    let (mut random, mut predictor) = (Random::new(7), model.predictor());
    let has_state = model.family() == nn_io::Family::Elman;
    let (mut code, state) = if has_state {
        ("let mut s = m::State::START;".to_owned(), "&mut s,")
    } else {
        Default::default()
    };
    let tolerance = if model.precision() == Precision::F32 { 1e-4 } else { 1e-11 };
    for _ in 0..ROWS {
        let record: Vec<Value<'_>> =
            model.encoding().inputs.iter().map(|input| draw(input, model, &mut random)).collect();
        let inputs = record.iter().enumerate().map(|(place, value)| match value {
            Value::Number(number) => format!("{number:?},"),
            Value::Text(text) => format!("m::code({place}, {text:?}),"),
            Value::Gap => "m::GAP,".into(),
        });
        code +=
            &format!("\nlet y = m::predict({state} &[{}]).unwrap();", inputs.collect::<String>());
        for (place, (_, value)) in predictor.record(&record).unwrap().iter().enumerate() {
            code += &match value {
                Value::Number(number) => format!("near(y[{place}], {number:?}, {tolerance:?});"),
                Value::Text(text) => format!("same(m::label(&y, {place}), {text:?});"),
                Value::Gap => format!("assert!(y[{place}].is_nan());"),
            };
        }
    }
    if model.encoding().inputs[0].coding.labels().is_none() {
        code += &format!("assert!(m::predict({state} &[m::Input::MAX; m::INPUTS]).is_none());");
    }
    code + "assert!(m::self_test());"
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn rustc(folder: &Path, arguments: &str) {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    run(Command::new(rustc)
        .current_dir(folder)
        .args(["--edition=2024", "-Dwarnings"])
        .args(arguments.split(' ')));
}

/// Labels, and what people type for them: some are those labels, some gaps, and some unseen.
const LABELS: [&str; 10] =
    ["<=50K", "Inc.", "-.", "Dream", "Évora", "Aa", "aa", "No", "AaBb", "ΟΔΟΣ"];
const TYPED: [&str; 29] = [
    "<=50k.",
    "INC",
    "Inc..",
    "-",
    "-..",
    "dream.",
    "aa.",
    "AA.",
    "évora.",
    "Dream",
    " dREAM\t",
    "\u{a0}dream\u{feff}",
    "Dreams",
    "Drea",
    "éVORA",
    "E\u{301}vora",
    "Evora",
    " Aa",
    "aa ",
    "AA",
    "NO",
    "aabb",
    "οδοσ",
    " N/a ",
    "<NA>",
    "Na",
    "  ",
    " unknown",
    "Unknown",
];

/// A block of code that checks `m::code` against the library's own lookup.
fn spellings() -> String {
    let known = Vocabulary::new(LABELS);
    let check = |text: &str| match known.position(text) {
        Some(code) => format!("assert_eq!(m::code(0, {text:?}), {code}.0);"),
        None if is_gap(text) || text.trim() == "unknown" => {
            format!("assert!(m::code(0, {text:?}).is_nan());")
        }
        None => format!("assert_eq!(m::code(0, {text:?}), m::UNSEEN);"),
    };
    TYPED.map(check).concat()
}

#[test]
fn generated_rust_needs_no_std_and_agrees_with_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let (mut library, mut main) = ("#![no_std]\n".to_owned(), String::new());
    for (index, model) in crate::models::all().iter().enumerate() {
        write(&format!("m{index}.rs"), &model.to_rust(SelfTest::Include).unwrap());
        library += &format!("pub mod m{index};\n");
        main += &format!(
            "(|| {{ use models::m{index} as m; eprintln!(\"model {index}\"); {} }})();\n",
            checks(model)
        );
    }
    write("words.rs", &crate::models::words(&LABELS).to_rust(SelfTest::Omit).unwrap());
    library += "pub mod words;\n";
    main += &format!("use models::words as m; {}\n", spellings());
    // Beyond 100 only an offset grows, and it must cost no digits.
    let helpers = "#[track_caller] fn near(found: impl Into<f64>, expected: f64, tolerance: f64) {
            let (found, size) = (found.into(), expected.abs());
            assert!((found - expected).abs() <= tolerance * size.clamp(1.0, 100.0) + 1e-15 * size, \"{found} is not {expected}\");
        }
        #[track_caller] fn same(found: Option<&str>, expected: &str) { assert_eq!(found, Some(expected)); }";
    write("models.rs", &library);
    write("main.rs", &format!("{helpers}\nfn main() {{\n{main}}}"));
    rustc(folder.path(), "--crate-type=lib models.rs");
    rustc(folder.path(), "main.rs --extern=models=libmodels.rlib");
    run(&mut Command::new(folder.path().join("main")));
}
