//! Rows that are time steps.

use nn_fit::io::Trained;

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
        matches!(calm.encoding().inputs[0].coding.range(), Some((_, most)) if most == seasonal(79))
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
    let model = seasonal_model();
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

/// What `write` puts out for a file that is read in chunks.
fn written(
    model: &Model,
    file: &str,
    write: impl FnOnce(&mut io::Predictor<'_>, io::Chunks, &mut Vec<u8>) -> Result<(), io::Error>,
) -> Vec<String> {
    let (folder, mut out) = (tempfile::tempdir().unwrap(), Vec::new());
    std::fs::write(folder.path().join("t.csv"), file).unwrap();
    let chunks = model.encoding().reader().chunks(folder.path().join("t.csv")).unwrap();
    write(&mut model.predictor(), chunks, &mut out).unwrap();
    String::from_utf8(out).unwrap().lines().map(String::from).collect()
}

fn forecast(model: &Model, file: &str, keep: &[String]) -> Vec<String> {
    written(model, file, |predictor, chunks, out| predictor.write_forecast(chunks, 2, keep, out))
}

fn predictions(model: &Model, file: &str) -> Vec<String> {
    written(model, file, |predictor, chunks, out| predictor.write_csv(chunks, &[], out))
}

fn seasonal_model() -> Model {
    Elman::new("y").epochs(5).fit(&seasonal_table(0..120, 120)).unwrap().model
}

#[test]
fn a_row_of_totals_is_no_step() {
    let model = seasonal_model();
    let file = (0..60).fold("t,y\n".to_owned(), |text, t| text + &format!("{t},{}\n", seasonal(t)));
    let closed = format!("{file},\nTotal,{}\n", (0..60).map(seasonal).sum::<f64>());
    assert_eq!(forecast(&model, &closed, &[]), forecast(&model, &file, &[]));
    assert_eq!(
        predictions(&model, &closed),
        [predictions(&model, &file), vec!["\"\"".into()]].concat()
    );
    let scores = |file: &str| {
        let table = model.encoding().reader().read_from("t.csv", file.as_bytes()).unwrap();
        evaluate(&model, &table, Threads::one()).unwrap().scores
    };
    assert_eq!(scores(&closed), scores(&file));
}

#[test]
fn a_forecast_goes_on_with_the_time_axis_as_it_is_spelled() {
    let model = seasonal_model();
    for (times, expected) in [
        ("2007|2008|2009", "t|2010|2011"),
        ("1949.50|1949.75", "t|1950.00|1950.25"),
        ("2023-10|2023-11", "t|2023-12|2024-01"),
        ("2023-10|2023-11||", "t|2024-02|2024-03"),
        ("11/30/2023|12/31/2023|1/31/2024", "t|2/29/2024|3/31/2024"),
        ("Nov-60|Dec-60", "t|Jan-61|Feb-61"),
        ("2023-Q2|2023-Q3", "t|2023-Q4|2024-Q1"),
        ("17.02.2024|24.02.2024", "t|02.03.2024|09.03.2024"),
        ("2024-02-28 22:00|2024-02-28 23:00", "t|2024-02-29 00:00|2024-02-29 01:00"),
        // From Friday 5 January, on weekdays.
        ("2024-01-05|2024-01-08|2024-01-09|2024-01-10|2024-01-11", "t|2024-01-12|2024-01-15"),
        // From Monday 1 January, without Sundays.
        (
            "2024-01-01|2024-01-02|2024-01-03|2024-01-04|2024-01-05|2024-01-06|2024-01-08|2024-01-09|2024-01-10|2024-01-11|2024-01-12",
            "t|2024-01-13|2024-01-15",
        ),
        ("2024-01-01|2024-01-03|2024-01-05|2024-01-08|2024-01-10", "t|2024-01-12|2024-01-15"),
        ("202309|202310|202311", "t|202312|202401"),
        ("202311|202312|202401|202402", "t|202403|202404"),
        ("202351|202352|202401|202402", "step|1|2"),
        ("2024-01-01|2024-01-03|2024-02-20", "step|1|2"),
    ] {
        let file = times.split('|').fold("t,y\n".to_owned(), |text, time| text + time + ",100\n");
        let lines = forecast(&model, &file, &[]);
        let found: Vec<&str> = lines.iter().map(|line| line.split_once(',').unwrap().1).collect();
        assert_eq!(found.join("|"), expected);
    }
    let kept =
        forecast(&model, "y,shop,note\n1,east,a\n2,east,b\n", &["shop".into(), "note".into()]);
    assert!(kept[0] == "y,step,shop,note" && kept[2].ends_with(",2,east,"));
}

#[test]
fn a_forecast_from_less_than_the_warm_up_is_noted() {
    let model = Elman::new("y").lags(8).epochs(1).fit(&seasonal_table(0..49, 49)).unwrap().model;
    let lacking = |rows| {
        let mut predictor = model.predictor();
        predictor.table(&seasonal_table(0..rows, rows)).unwrap();
        predictor.forecast(1).unwrap();
        let notes = predictor.notes().into_iter();
        notes
            .filter(|note| note.oddity == io::Oddity::ShortHistory)
            .map(|note| note.rows)
            .sum::<usize>()
    };
    assert_eq!([3, 7, 8].map(lacking), [5, 1, 0]);
}

#[test]
fn gaps_that_end_a_sequence_are_forecast() {
    let shops = |known: usize| {
        generated("shop,y,offer", 240, |row, random| {
            let (step, offer) = (row % 120, row * row % 5);
            let y = Some(seasonal(step) + 0.05 * random.normal()).filter(|_| step < known);
            format!(
                "{},{},{offer}",
                ["a", "b"][row / 120],
                y.map_or(String::new(), |y| y.to_string())
            )
        })
    };
    for horizon in [1, 2] {
        let fit = Elman::new("y").sequence("shop").horizon(horizon).epochs(1);
        let predicted = values(&fit.fit(&shops(120)).unwrap().model, &shops(110));
        for row in (110..120).chain(230..240) {
            assert!((predicted[row][0] - seasonal(row % 120 + horizon)).abs() < 1.0, "row {row}");
        }
    }
}

#[test]
fn the_ends_of_chunks_are_no_ends_of_the_series() {
    let model = seasonal_model();
    let line = |row: usize| match row {
        8190..8195 | 16_380.. => format!("{row},\n"),
        _ => format!("{row},{}\n", seasonal(row % 120)),
    };
    let file = format!("t,y\n{}", (0..16_390).map(line).collect::<String>());
    let mut whole = Vec::new();
    model.predict(&csv(&file)).unwrap().write_csv(&mut whole).unwrap();
    assert!(predictions(&model, &file).iter().eq(String::from_utf8(whole).unwrap().lines()));
}

#[test]
fn three_years_of_months_show_their_season() {
    const MONTHS: [f64; 12] =
        [0.0, -8.0, 25.0, 3.0, -20.0, 40.0, 55.0, -5.0, 12.0, -30.0, 8.0, 70.0];
    let truth = |row: usize| 200.0 + 1.5 * row as f64 + MONTHS[row % 12];
    for (rows, horizon) in [(36, 1), (48, 1), (40, 3)] {
        let table = generated("month,y", rows, |row, random| {
            format!("{}/1/{},{}", row % 12 + 1, 2020 + row / 12, truth(row) + 0.5 * random.normal())
        });
        let model = Elman::new("y").horizon(horizon).fit(&table).unwrap().model;
        let mut predictor = model.predictor();
        predictor.table(&table).unwrap();
        for (step, row) in predictor.forecast(12).unwrap().iter().zip(rows..) {
            assert!((step.values()[0] - truth(row)).abs() < 3.0, "{rows} rows, month {row}");
        }
    }
}

/// The seasonal series at these times, with the steps in `holes` left out or else left empty.
fn holed(time: fn(usize) -> String, holes: &[usize], has_rows: bool) -> String {
    let line = |step: usize| match (holes.contains(&step), has_rows) {
        (false, _) => {
            format!("{},{}\n", time(step), seasonal(step) + (step * step % 11) as f64 / 99.0)
        }
        (true, true) => format!("{},\n", time(step)),
        (true, false) => String::new(),
    };
    (0..150).map(line).fold("t,y\n".to_owned(), |text, line| text + &line)
}

fn parsed(file: &str) -> Table {
    io::Reader::new().read_from("t.csv", file.as_bytes()).unwrap()
}

/// Monday to Saturday, from Monday 1 January 2024.
fn shop_day(step: usize) -> String {
    let (mut month, mut day) = (0, step / 6 * 7 + step % 6);
    for length in [31, 29, 31, 30, 31, 30] {
        if day < length {
            break;
        }
        (month, day) = (month + 1, day - length);
    }
    format!("2024-{:02}-{:02}", month + 1, day + 1)
}

const AXES: [fn(usize) -> String; 3] =
    [|step| step.to_string(), |step| format!("{}{:02}", 1949 + step / 12, step % 12 + 1), shop_day];

#[test]
fn a_skipped_step_is_a_row_of_gaps() {
    let holes = [20, 21, 70, 146];
    for time in AXES {
        let (skipping, gapped) = (holed(time, &holes, false), holed(time, &holes, true));
        let fit = |file: &str| Elman::new("y").lags(7).epochs(1).validation(0.0).fit(&parsed(file));
        let (fitted, twin) = (fit(&skipping).unwrap(), fit(&gapped).unwrap().model);
        let note = Note::SkippedSteps { column: "t".into(), line: 22, steps: 4 };
        assert!(fitted.report.notes.contains(&note), "{:?}", fitted.report.notes);

        let mut predictor = twin.predictor();
        assert_eq!(predictor.table(&parsed(&skipping)).unwrap().iter().count(), 146);
        assert!(predictor.notes()[0].to_string().contains("skips 4 steps"));
        let expected = values(&twin, &parsed(&gapped));
        let expected: Vec<_> = (0..150)
            .filter(|step| !holes.contains(step))
            .map(|step| expected[step].clone())
            .collect();
        assert_eq!(values(&twin, &parsed(&skipping)), expected);
        assert!(are_close(&values(&fitted.model, &parsed(&skipping))[7..], &expected[7..], 0.01));
    }
}

#[test]
fn a_season_keeps_its_place_past_a_skipped_step() {
    for time in AXES {
        let fitted = Elman::new("y").epochs(1).fit(&parsed(&holed(time, &[], false))).unwrap();
        let is_of_time =
            |note: &Note| matches!(note, Note::UnevenTime { .. } | Note::SkippedSteps { .. });
        assert!(!fitted.report.notes.iter().any(is_of_time));
        // A row's prediction is for the next step, so the row before the hole has no score.
        let scored = |holes: &[usize]| {
            let table = parsed(&holed(time, holes, false));
            evaluate(&fitted.model, &table, Threads::one()).unwrap().scores
        };
        assert_eq!(scored(&[148]).rows, scored(&[]).rows - 2);
        assert!(scored(&[148]).get("rmse") < Some(0.5));
    }
}

#[test]
fn nights_among_opening_hours_are_named_but_not_counted() {
    let file = holed(|step| (step / 15 * 24 + step % 15).to_string(), &[], false);
    let model = seasonal_model();
    let mut predictor = model.predictor();
    let last = predictor.table(&parsed(&file)).unwrap().row(149).values()[0];
    assert!((last - seasonal(150)).abs() < 1.0);
    assert!(predictor.notes().iter().any(|it| (it.oddity, it.rows) == (io::Oddity::UnevenTime, 9)));
}
