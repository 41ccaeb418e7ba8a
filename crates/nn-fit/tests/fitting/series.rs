//! Rows that are time steps.

use nn_fit::io::{Coding, Trained};

use super::*;

fn seasonal(row: usize) -> f64 {
    100.0 + 2.0 * row as f64 + [0.0, 30.0, -10.0, 5.0, -25.0, 0.0][row % 6]
}

#[test]
fn a_trend_and_a_season_are_forecast_by_default_at_any_horizon() {
    let table = generated("month,y", 120, |row, random| {
        format!(
            "{}-{:02},{}",
            2000 + row / 12,
            row % 12 + 1,
            seasonal(row) + 0.05 * random.normal()
        )
    });
    for horizon in [1, 3] {
        let fitted = Elman::new("y").horizon(horizon).fit(&table).unwrap();
        let mut predictor = fitted.model.predictor();
        assert!(
            (predictor.table(&table).unwrap().row(100).values()[0] - seasonal(100 + horizon)).abs()
                < 0.5
        );
        for _ in 0..2 {
            let forecast: Vec<f64> =
                predictor.forecast(12).unwrap().iter().map(|step| step.values()[0]).collect();
            assert!(are_close(&[forecast], &[(120..132).map(seasonal).collect()], 0.003));
        }
        // The baseline repeats the value that is `horizon` rows old, on the last fifth.
        let misses = (96..120).map(|row| {
            (table.columns()[1].number(row) - table.columns()[1].number(row - horizon)).powi(2)
        });
        assert!(
            (figure(fitted.report.validation.as_ref(), "baseline_rmse")
                - (misses.sum::<f64>() / 24.0).sqrt())
            .abs()
                < 1e-9
        );
        assert_eq!(fitted.report.columns[0].role, Role::Time);
    }
}

#[test]
fn the_network_learns_what_no_line_can() {
    let mut value = 0.3;
    let chaos = generated("x", 600, |_, _| {
        value = 3.9 * value * (1.0 - value);
        value.to_string()
    });
    let validation = Elman::default().fit(&chaos).unwrap().report.validation;
    assert!(figure(validation.as_ref(), "r2") > 0.98);
}

#[test]
fn nothing_comes_from_the_future() {
    let series = |last: f64| {
        generated("y,z", 100, |row, _| {
            format!(
                "{},{}",
                if row < 80 { seasonal(row) } else { last + row as f64 },
                if row == 50 { String::new() } else { (row * row % 7).to_string() }
            )
        })
    };
    let [calm, wild] = [0.0, 1e4]
        .map(|last| Elman::new("y").validation(0.2).epochs(1).fit(&series(last)).unwrap().model);
    let linear = |model: &Model| {
        if let Trained::Elman(series) = model.network::<f32>().unwrap().into_owned() {
            series.forecaster.linear().cloned()
        } else {
            None
        }
    };
    assert!(
        calm.encoding() == wild.encoding()
            && linear(&calm) == linear(&wild)
            && linear(&calm).is_some()
    );
    assert!(
        matches!(calm.encoding().inputs[0].coding, Coding::Number { seen: Some((_, most)), .. } if most == seasonal(79))
    );
    assert_eq!(
        values(&calm, &csv("y,z\n1,4\n2,\n3,5\n")),
        values(&calm, &csv("y,z\n1,4\n2,4\n3,5\n")),
        "a gap is the last value"
    );
    assert!(message(calm.predictor().forecast(3)).contains("future values of \"z\""));
}

#[test]
fn sequences_of_unequal_length_start_afresh_and_classes_are_learned() {
    // The class is the sign of the sequence's first value, which must be remembered.
    let (mut name, mut first) = (0, 1.0);
    let table = generated("run,x,sign", 1200, |row, random| {
        let x = if random.chance(0.5) { 1.0 } else { -1.0 };
        if row == 0 || random.chance(0.2) {
            (name, first) = (name + 1, x);
        }
        format!("r{name},{x},{}", if first > 0.0 { "plus" } else { "minus" })
    });
    let fitted = Elman::new("sign").sequence("run").horizon(0).epochs(60).fit(&table).unwrap();
    assert!(figure(fitted.report.validation.as_ref(), "accuracy") > 0.97);
    let (whole, mut predictor) =
        (values(&fitted.model, &csv("run,x\na,1\na,-1\nb,1\nb,-1\n")), fitted.model.predictor());
    let chunks = ["run,x\na,1\n", "run,x\na,-1\nb,1\nb,-1\n"]
        .map(|chunk| predictor.table(&csv(chunk)).unwrap());
    assert!(
        whole[..2] == whole[2..]
            && chunks.iter().flat_map(|chunk| chunk.iter()).map(|row| row.values()).eq(&whole)
    );
}

#[test]
fn a_test_table_runs_on_from_training_and_eval_starts_afresh() {
    let part = |rows: std::ops::Range<usize>| {
        Table::from_columns([Column::numbers("y", rows.map(seasonal).collect())]).unwrap()
    };
    let (training, test) = (part(0..90), part(90..130));
    let fitted = Elman::new("y").lags(8).test(&test).fit(&training).unwrap();
    assert!(
        fitted.report.test.as_ref().unwrap().rows == 40
            && figure(fitted.report.test.as_ref(), "rmse") < 0.1
    );
    let (start, middle) = (part(0..70), part(70..90));
    let staged = Elman::new("y").lags(8).validation(&middle).test(&test).fit(&start).unwrap();
    assert!(figure(staged.report.test.as_ref(), "rmse") < 0.1, "a validation table comes between");
    let afresh = evaluate(&fitted.model, &test, Threads::one()).unwrap();
    assert!(
        afresh.scores.rows == 39 - afresh.warm_up.unwrap() && afresh.scores.get("rmse") < Some(0.1)
    );
}

#[test]
fn time_that_runs_backward_is_never_taken_silently() {
    let dated = |year: &dyn Fn(usize) -> usize| {
        Elman::new("y").epochs(1).fit(&generated("date,y", 50, |row, _| {
            format!("{}-06-30,{}", year(row), seasonal(row))
        }))
    };
    assert!(
        message(dated(&|row| 2000 - row))
            .contains("line 3: the times in column \"date\" run backward")
    );
    let notes = dated(&|row| if row == 20 { 1800 } else { 1900 + row }).unwrap().report.notes;
    assert!(notes.contains(&Note::TimeGoesBack { column: "date".into(), line: 22, times: 1 }));
    assert!(
        message(Elman::new("y").fit(&generated("year,y", 50, |row, _| format!(
            "{},{}",
            2000 - row,
            seasonal(row)
        ))))
        .contains("backward")
    );
}

/// The seasonal series over these rows, with no values from row `known` on.
fn seasonal_table(rows: std::ops::Range<usize>, known: usize) -> Table {
    generated("t,y", rows.len(), |row, random| {
        let (row, noise) = (rows.start + row, 0.05 * random.normal());
        if row < known { format!("{row},{}", seasonal(row) + noise) } else { format!("{row},") }
    })
}

#[test]
fn a_forecast_runs_through_empty_rows_at_the_end() {
    let model = Elman::new("y").epochs(5).fit(&seasonal_table(0..120, 120)).unwrap().model;
    let mut predictor = model.predictor();
    predictor.table(&seasonal_table(0..124, 120)).unwrap();
    assert_eq!(predictor.notes()[0].rows, 4);
    let forecast = predictor.forecast(3).unwrap();
    for step in 0..3 {
        assert!((forecast.row(step).values()[0] - seasonal(124 + step)).abs() < 1.0);
    }
}

#[test]
fn a_short_series_is_left_to_the_linear_path() {
    let report = Elman::new("y").fit(&seasonal_table(0..36, 36)).unwrap().report;
    assert!(report.notes.contains(&Note::TooShortForNetwork));
}

#[test]
fn a_test_table_that_overlaps_training_is_named() {
    let is_named = |start: usize| {
        let test = seasonal_table(start..150, 150);
        let fitted = Elman::new("y").epochs(5).test(&test).fit(&seasonal_table(0..120, 120));
        fitted.unwrap().report.notes.contains(&Note::DoesNotFollow { column: "t".into() })
    };
    assert_eq!((is_named(108), is_named(120)), (true, false));
}
