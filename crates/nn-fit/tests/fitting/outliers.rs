//! No row is left out for being unusual, and none is hurt by one that is.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::*;

/// y = 3·a, but in every so many rows `a` is this `stray`.
fn with_strays(rows: usize, every: usize, stray: f64) -> Table {
    generated("a,b,y", rows, |row, random| {
        let a = random.normal();
        format!("{},{},{}", if row % every == 7 { stray } else { a }, random.normal(), 3.0 * a)
    })
}

#[test]
fn a_stray_value_stays_and_hurts_no_other_row() {
    let clean = with_strays(100, 1, 0.0);
    // Of 2,100 rows, only the even ones give the quantiles.
    for (rows, stray) in [(200, 123_456.0), (200, -1e300), (2100, 1e9)] {
        let table = with_strays(rows, rows, stray);
        for fitted in [
            quick("y").validation(0.0).test(&clean).fit(&table),
            Mlp::new("y").hidden([]).validation(0.0).test(&clean).fit(&table),
            Perceptron::new("y").epochs(20).test(&clean).fit(&table),
        ] {
            let report = fitted.unwrap().report;
            assert!(
                report.train.rows == rows && figure(report.test.as_ref(), "r2") > 0.9,
                "{report}"
            );
        }
    }
}

#[test]
fn a_map_and_principal_components_still_see_a_column_with_a_stray() {
    let table = with_strays(200, 200, 123_456.0);
    let models = [Som::new().epochs(2).fit(&table), Hebb::new().epochs(2).fit(&table)];
    for model in models.map(|fitted| fitted.unwrap().model) {
        let [a, b, _] = &model.encoding().inputs[..] else { panic!("three inputs") };
        // Both are standard normal, so one unit is about one of the network's.
        assert!(
            (a.coding.apply(1.0) - a.coding.apply(0.0) - 1.0).abs() < 0.25 && b.coding.is_linear()
        );
    }
}

#[test]
fn huge_values_that_the_target_follows_are_not_clipped() {
    let table = generated("amount,y", 2100, |row, random| {
        let amount = if row == 7 { 5000.0 } else { random.normal() };
        format!("{amount},{}", 2.0 * amount + random.normal())
    });
    let model =
        Mlp::new("y").hidden([]).rule(MlpRule::Lm).validation(0.0).fit(&table).unwrap().model;
    assert!((model.predictor().record(&[2500.0]).unwrap().values()[0] - 5000.0).abs() < 5.0);
}

#[test]
fn the_reported_score_is_that_of_every_row() {
    let table = generated("a,claim,y", 400, |row, random| {
        let (a, claim) = (random.normal(), random.uniform(0.0, 1.0));
        let claim = if row % 80 == 3 { 1000.0 * claim } else { claim };
        format!("{a},{claim},{}", a + 0.1 * random.normal())
    });
    let Fitted { model, report, .. } = Mlp::new("y").hidden([8]).fit(&table).unwrap();
    let again = evaluate(&model, &table, Threads::one()).unwrap().scores;
    assert_eq!((report.train.rows, &report.train), (400, &again));
    // The noise is 1% of the variance.
    assert!(figure(report.validation.as_ref(), "r2") > 0.97, "{report}");
}

#[test]
fn a_code_for_a_missing_value_is_one_in_inputs_and_targets() {
    let table = generated("wind,ozone", 200, |row, random| {
        let wind = random.uniform(0.0, 10.0);
        let code = |every, value: f64| if row % every == 1 { -999.0 } else { value };
        format!("{},{}", code(50, wind), code(25, 80.0 - 5.0 * wind))
    });
    let Fitted { model, report, .. } = Mlp::new("ozone").hidden([8]).fit(&table).unwrap();
    let notes = Vec::from_iter(report.notes.iter().map(Note::to_string)).join("\n");
    assert!(notes.contains("\"wind\": took -999 as a missing value in 4 rows"), "{notes}");
    assert!(
        notes.contains("\"ozone\": took -999") && notes.contains("8 rows have no target"),
        "{notes}"
    );
    assert!(figure(report.validation.as_ref(), "rmse") < 1.0, "{report}");

    let model = Model::from_bytes(&model.to_bytes()).unwrap();
    let record = |value: Value| model.predictor().record(&[value]).unwrap().values().to_vec();
    let gap = record(Value::Gap);
    assert_eq!([record((-999.0).into()), record("-999.0".into())], [gap.clone(), gap.clone()]);
    assert!(are_close(&values(&model, &csv("wind\n-999\n")), &[gap], 1e-6));
    assert_eq!(evaluate(&model, &table, Threads::one()).unwrap().scores.rows, 192);

    let later = csv("wind,ozone\n1,75\n2,70\n3,-9999\n4,60\n");
    let evaluation = evaluate(&model, &later, Threads::one()).unwrap();
    assert_eq!(evaluation.scores.rows, 3);
    assert!(evaluation.notes[0].to_string().contains("took -9999"));
}

#[test]
fn a_count_is_an_input_and_rounding_noise_is_none() {
    let table = generated("temperature,k,y", 60, |row, _| {
        format!("{},{},{}", row + 20, [0.3, 0.1 + 0.2][row % 2], row as f64 / 10.0 + 0.05)
    });
    let roles = Vec::from_iter(
        quick("y").fit(&table).unwrap().report.columns.into_iter().map(|it| it.role),
    );
    assert_eq!(roles, [Role::Number, Role::Constant, Role::Target]);
    for fitted in
        [quick("y").inputs(["k"]).fit(&table), Perceptron::new("y").inputs(["k"]).fit(&table)]
    {
        let model = fitted.unwrap().model;
        assert!(model.encoding().inputs[0].coding.apply(0.3f32.into()).abs() < 1e-6);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(40) })]

    #[test]
    fn rows_read_are_rows_used_or_noted(
        odd in proptest::collection::vec((0..60usize, 0..3usize, select(&["", "NA", "-999", "1e12", "-77777"][..])), 0..40),
        blank in 0..80usize,
    ) {
        let table = generated("a,b,y,kind", 60, |row, random| {
            let cell = |column| match odd.iter().find(|it| (it.0, it.1) == (row, column)) {
                _ if row == blank => String::new(),
                Some(found) => found.2.into(),
                None => random.uniform(1.0, 9.0).to_string(),
            };
            format!("{},k{}", [0, 1, 2].map(cell).join(","), row % 2)
        });
        let noted = |notes: &[Note]| -> usize {
            let rows = |note: &Note| match *note {
                Note::WithoutTarget { rows } | Note::WithoutValues { rows } => rows,
                _ => 0,
            };
            notes.iter().map(rows).sum()
        };
        for (fitted, holds_out) in [
            (quick("y").epochs(1).fit(&table), true),
            (Perceptron::new("y").epochs(1).fit(&table), false),
            (Som::new().epochs(1).fit(&table), false),
            (Hebb::new().epochs(1).fit(&table), false),
        ] {
            let Fitted { model, report, .. } = fitted?;
            let held_out = report.validation.filter(|_| holds_out).map_or(0, |it| it.rows);
            prop_assert_eq!(report.train.rows + held_out + noted(&report.notes), 60);
            let evaluation = evaluate(&model, &table, Threads::one())?;
            prop_assert_eq!(evaluation.scores.rows + noted(&evaluation.notes), 60);
        }
    }
}
