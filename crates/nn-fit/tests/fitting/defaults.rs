//! What is chosen for the user, and what they are told.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

#[test]
fn penguins_need_only_a_target() {
    let report = Mlp::new("species").fit(&shipped("penguins")).unwrap().report;
    assert!(figure(report.validation.as_ref(), "accuracy") >= 0.97);
    assert_eq!(figure(report.validation.as_ref(), "baseline_accuracy"), 152.0 / 344.0);
    assert_eq!((report.task, report.train.rows, report.notes), (Some(Task::Classify), 344, vec![]));
}

#[test]
fn a_default_regression_nears_the_noise_and_its_intervals_cover() {
    let (unseen, model) = (plane(4000, 1.0), Mlp::new("y").fit(&plane(400, 1.0)).unwrap().model);
    assert!(
        (0.95..1.1).contains(
            &evaluate(&model, &unseen, Threads::one()).unwrap().scores.get("rmse").unwrap()
        )
    );
    let predictions = model.predictor().interval(0.9).unwrap().table(&unseen).unwrap();
    let covered = predictions.iter().enumerate().filter(|(row, guess)| {
        (guess.number("y_low").unwrap()..guess.number("y_high").unwrap())
            .contains(&unseen.columns()[3].number(*row))
    });
    // The coverage that one set of 400 errors gives has a deviation of 0.015.
    assert!((3440..3760).contains(&covered.count()));
    assert!(
        message(model.predictor().interval(0.999))
            .contains("at least 999 held-out rows, and the model has 400")
    );

    // Shuffling a column with weight w adds 2w² to the squared error, of a variance of 11.
    let columns = importance(&model, &unseen, Threads::one()).unwrap();
    for (found, (name, loss)) in
        columns.iter().zip([("a", 18.0 / 11.0), ("b", 2.0 / 11.0), ("idle", 0.0)])
    {
        assert!(
            found.column == name && (found.loss - loss).abs() < 0.02 + 0.15 * loss,
            "{columns:?}"
        );
    }
}

#[test]
fn the_conformal_rank_is_exact() {
    // With the errors 1, 2, …, n, the half-width is the rank ⌈(n + 1)·level⌉ itself.
    let rank = |count: u32, level| {
        io::Calibration::new([(1..=count).map(|error| -f64::from(error)).collect()])
            .unwrap()
            .half_widths(level)
            .ok()
    };
    assert_eq!(
        [rank(8, 0.9), rank(9, 0.9), rank(10, 0.9), rank(99, 0.9), rank(100, 0.9)],
        [None, Some(vec![9.0]), Some(vec![10.0]), Some(vec![90.0]), Some(vec![91.0])]
    );
    assert_eq!(
        [rank(99, 0.07), rank(19, 0.95), rank(18, 0.95), rank(9, 1.0)],
        [Some(vec![7.0]), Some(vec![19.0]), None, None]
    );
}

#[test]
fn the_size_is_the_smallest_within_a_standard_error_of_the_best() {
    let wave = generated("x,y", 150, |_, random| {
        let x = random.uniform(-6.0, 6.0);
        format!("{x},{}", x.sin() + 0.1 * random.normal())
    });
    let fitted =
        Mlp::new("y").hidden(Hidden::Auto).rule(MlpRule::Lm).epochs(40).fit(&wave).unwrap();
    let (sizes, network) = (&fitted.report.training.sizes, fitted.model.network::<f32>().unwrap());
    let best = sizes.iter().min_by(|a, b| a.error.total_cmp(&b.error)).unwrap();
    let smallest =
        sizes.iter().find(|size| size.error <= best.error + best.standard_error).unwrap().hidden;
    assert_eq!(network.feedforward().unwrap().layers()[0].units(), smallest);
    assert!((3..=12).contains(&smallest) && sizes[0].error > 10.0 * best.error, "{sizes:?}");
}

#[test]
fn every_rule_learns_xor_from_a_truth_table_and_trains_on_all_of_it() {
    let (gates, xor) = (shipped("gates"), Mlp::new("xor").inputs(["a", "b"]));
    let rules = [MlpRule::Bp, MlpRule::Adam, MlpRule::Rprop, MlpRule::Lm, MlpRule::Genetic]
        .map(|rule| xor.clone().rule(rule));
    for fit in rules.into_iter().chain([xor.clone(), xor.clone().activation(Activation::THRESHOLD)])
    {
        let report = fit.fit(&gates).unwrap().report;
        assert_eq!(
            (report.train.rows, report.train.get("accuracy"), report.notes),
            (4, Some(1.0), vec![Note::TooFewToSplit { distinct: 4 }]),
            "{fit:?}"
        );
    }
    let parity = generated("a,b,c,d,e,odd", 32, |row, _| {
        format!(
            "{},{}",
            (0..5).map(|bit| (row >> bit & 1).to_string()).collect::<Vec<_>>().join(","),
            row.count_ones() % 2
        )
    });
    assert_eq!(quick("odd").fit(&parity).unwrap().report.train.rows, 32);
}

#[test]
fn the_task_and_the_columns_are_guessed_as_documented() {
    let task = |target: &dyn Fn(usize) -> String| {
        quick("y")
            .fit(&generated("x,y", 60, |row, random| {
                format!("{},{}", random.normal(), target(row))
            }))
            .unwrap()
            .report
            .task
    };
    let classes: [&dyn Fn(usize) -> String; 3] =
        [&|row| ["no", "yes"][row % 2].into(), &|row| ["0.5", "1.5"][row % 2].into(), &|row| {
            (row % 20).to_string()
        }];
    assert!(classes.iter().all(|target| task(target) == Some(Task::Classify)));
    let numbers: [&dyn Fn(usize) -> String; 3] =
        [&|row| (row % 21).to_string(), &|row| format!("{}.5", row % 3), &|row| {
            if row == 0 { "9".into() } else { (row % 3).to_string() }
        }];
    assert!(numbers.iter().all(|target| task(target) == Some(Task::Regress)));

    let table = generated("id,day,same,blank,zip,x,y", 40, |row, random| {
        format!(
            "{row},2024-01-{:02},7,,{},{},{}",
            row % 28 + 1,
            100 * (row % 3),
            random.normal(),
            random.normal()
        )
    });
    let roles = |fit: Mlp| {
        fit.fit(&table).unwrap().report.columns.iter().map(|column| column.role).collect::<Vec<_>>()
    };
    use Role::*;
    assert_eq!(
        roles(quick("y").categorical(["zip"])),
        [Id, Date, Constant, Empty, Category, Number, Target]
    );
    assert_eq!(
        roles(quick("7").inputs(["id", "6"])),
        [Number, Ignored, Ignored, Ignored, Ignored, Number, Target]
    );
    assert!(message(quick("y").inputs(["day"]).fit(&table)).contains("dates"));
    let curve = generated("x,y", 30, |row, _| format!("{row},{}.5", row * row));
    assert_eq!(
        quick("y").fit(&curve).unwrap().report.columns[0].role,
        Number,
        "the only input stays"
    );
}

#[test]
fn bad_tables_and_settings_name_their_cause() {
    let stray = generated("x,y", 50, |row, random| {
        format!(
            "{},{}",
            if row == 7 { "oops".into() } else { random.normal().to_string() },
            random.normal()
        )
    });
    assert!(
        message(quick("y").fit(&stray))
            .contains("test.csv, line 9, column \"x\": expected a number, found \"oops\"")
    );
    assert!(message(quick("x").fit(&stray)).contains("line 9"));
    assert!(message(quick("y").fit(&csv("x,y\n1,a\n2,a\n"))).contains("same value in every row"));
    assert!(message(quick("y").fit(&csv("x,y\n1,2.5\n3,1e200\n5,7.5"))).contains("too large"));
    let gates = shipped("gates");
    let xor = || Mlp::new("xor");
    for fit in [
        xor().rate(f64::NAN),
        xor().hidden([0]),
        xor().hidden([100_000, 100_000]),
        xor().validation(1.0),
        xor().rule(MlpRule::Lm).momentum(0.5),
        xor().rule(MlpRule::Bp).activation(Activation::SIGN),
    ] {
        assert!(fit.fit(&gates).unwrap_err().is_bad_setting(), "{fit:?}");
    }
    assert!(message(Som::new().folds(3).fit(&gates)).contains("--folds does not apply"));
    assert!(
        message(quick("y").rule(MlpRule::Bp).rate(50.0).fit(&plane(100, 0.1))).contains("diverged")
    );
}

#[test]
fn the_usual_failures_are_named() {
    let notes = |fit: Mlp, table: &Table| fit.fit(table).unwrap().report.notes;
    let noise = generated("a,b,y", 200, |_, random| {
        format!("{},{},{}", random.normal(), random.normal(), random.normal())
    });
    assert!(notes(quick("y"), &noise).contains(&Note::NoBetterThanBaseline));
    let (few, unseen) = (plane(30, 2.0), plane(200, 2.0));
    assert!(
        notes(Mlp::new("y").rule(MlpRule::Lm).hidden([20]).validation(0.0).test(&unseen), &few)
            .contains(&Note::Overfitting)
    );
    let bounded = quick("y").output_activation(Activation::SIGMOID);
    assert!(
        notes(bounded.clone().scale(Scaling::None), &plane(100, 0.1))
            .contains(&Note::OutsideOutputRange { target: "y".into(), low: 0.0, high: 1.0 })
    );
    assert_eq!(notes(bounded, &plane(100, 0.1)), []);
    for (leak, y) in [("{c}", "k{c}"), ("{v}", "{v}1"), ("{v}", "{s}")] {
        let table = generated("x,leak,y", 100, |row, random| {
            let value = random.uniform(1.0, 2.0);
            let fill = |text: &str| {
                text.replace("{c}", &(row % 3).to_string())
                    .replace("{v}", &format!("{value:.6}"))
                    .replace("{s}", if value > 1.5 { "high" } else { "low" })
            };
            format!("{},{},{}", random.normal(), fill(leak), fill(y))
        });
        assert!(
            notes(quick("y"), &table).contains(&Note::GivesTargetAway { column: "leak".into() }),
            "{leak} {y}"
        );
    }
}

#[test]
fn balance_and_row_weights_shift_what_is_learned() {
    // The input says nothing, so the best probability is the weighted share of the class.
    let table = generated("x,weight,y", 400, |row, random| {
        format!("{},{}", random.normal(), if row % 4 == 0 { "9,rare" } else { "1,common" })
    });
    let fit =
        || Mlp::new("y").hidden([]).rule(MlpRule::Rprop).validation(0.0).epochs(100).inputs(["x"]);
    for (fit, share) in
        [(fit(), 0.25), (fit().balance(true), 0.5), (fit().row_weights("weight"), 0.75)]
    {
        assert!(
            (fit.fit(&table)
                .unwrap()
                .model
                .predictor()
                .record(&[0.0])
                .unwrap()
                .number("p_rare")
                .unwrap()
                - share)
                .abs()
                < 0.02
        );
    }
}

#[test]
fn an_interrupted_run_keeps_its_best_model_and_can_go_on() {
    let table = plane(200, 0.1);
    for fit in [
        Mlp::new("y"),
        quick("y").epochs(100_000).patience(100_000),
        Mlp::new("y").hidden(Hidden::Auto),
    ] {
        let flag = AtomicBool::new(false);
        let interrupt =
            |progress: Progress| _ = flag.fetch_or(progress.done >= 20, Ordering::Relaxed);
        let early = fit.cancel(&flag).progress(&interrupt).fit(&table).unwrap();
        assert!(
            early.report.training.history.stop == Some(Stop::Interrupted)
                && figure(early.report.validation.as_ref(), "r2") > 0.5
        );
        let later = Mlp::default().resume(&early.model).fit(&plane(300, 0.1)).unwrap();
        assert!(
            later.model.encoding() == early.model.encoding()
                && figure(later.report.validation.as_ref(), "r2") > 0.99
        );
    }
}

#[test]
fn a_few_noisy_rows_are_not_learned_by_heart() {
    // The noise leaves 10/11 of the variance to explain.
    let model = Mlp::new("y").fit(&plane(18, 1.0)).unwrap().model;
    assert!(
        figure(Some(&evaluate(&model, &plane(500, 1.0), &Threads::all()).unwrap().scores), "r2")
            > 0.7
    );
}

#[test]
fn consecutive_years_are_an_input_and_no_row_id() {
    let table = generated("year,idle,y", 40, |row, random| {
        format!("{},{},{}", 1980 + row, random.normal(), 0.5 * row as f64)
    });
    assert_eq!(quick("y").fit(&table).unwrap().model.encoding().inputs[0].name, "year");
}
