//! Inputs with long tails.

use super::*;

/// Three log-normal inputs and a normal one, and a target made from the first three and a draw of noise.
fn skewed(rows: usize, target: impl Fn([f64; 3], f64) -> String) -> Table {
    generated("a,b,c,normal,y", rows, |_, random| {
        let [a, b, c] = [(); 3].map(|()| (1.8 * random.normal()).exp());
        format!("{a},{b},{c},{},{}", random.normal(), target([a, b, c], random.normal()))
    })
}

fn logarithmic(rows: usize) -> Table {
    skewed(rows, |[a, b, c], _| (a.ln() - b.ln() + c.ln()).to_string())
}

fn compressed(fitted: Result<Fitted, Error>) -> Vec<String> {
    let columns = fitted.unwrap().report.columns.into_iter();
    columns.filter(|column| column.compressed).map(|column| column.name).collect()
}

#[test]
fn a_target_that_follows_logarithms_is_learned_by_default() {
    let (test, table) = (logarithmic(200), logarithmic(300));
    let Fitted { model, report, .. } = Mlp::new("y").hidden([16]).test(&test).fit(&table).unwrap();
    assert!(figure(report.test.as_ref(), "r2") > 0.95, "{report}");
    assert!(report.to_string().contains("Compressed  a, b, c ("));
    assert!(Description::new(&model).to_string().contains("compress"));
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);

    // A record agrees with its row, and a gap is the middle of the compressed values.
    let record = Vec::from_iter(test.columns()[..4].iter().map(|column| column.number(0)));
    let alone = model.predictor().record(&record).unwrap().values().to_vec();
    assert!(are_close(&[alone], &values(&model, &test)[..1], 1e-5));
    let gaps =
        model.encoding().reader().read_from("gaps.csv", &b"a,b,c,normal\n,,,1\n"[..]).unwrap();
    let (encoded, _) = model.encoding().encode::<f64>(&gaps, &[0], Threads::one()).unwrap();
    assert!(encoded.row(0)[..3].iter().all(|input| input.abs() < 1e-12));
}

#[test]
fn only_the_inputs_that_the_target_is_not_linear_in_are_compressed() {
    let table = skewed(400, |[a, b, c], _| (5.0 * a + 2.0 * b.ln() - 0.2 * c).to_string());
    assert_eq!(compressed(quick("y").fit(&table)), ["b"]);
    let straight = skewed(600, |[a, b, c], noise| (a + c > b + 1.0 + noise / 2.0).to_string());
    assert_eq!(compressed(quick("y").fit(&straight)), [""; 0]);
    let curved = skewed(600, |[a, b, c], _| (a * c > b).to_string());
    assert_eq!(compressed(quick("y").fit(&curved)), ["a", "b", "c"]);
}

#[test]
fn a_given_scale_a_linear_model_and_the_other_families_are_not_compressed() {
    let table = logarithmic(200);
    for fitted in [
        quick("y").scale(Scaling::Standard).fit(&table),
        quick("y").hidden([]).fit(&table),
        Perceptron::new("y").epochs(2).fit(&table),
        Elman::new("y").epochs(2).fit(&table),
        Hebb::new().epochs(2).fit(&table),
        Som::new().epochs(2).fit(&table),
    ] {
        assert_eq!(compressed(fitted), [""; 0]);
    }
}
