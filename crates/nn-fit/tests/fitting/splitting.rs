//! Nothing of a held-out row may reach training.

use nn_fit::io::Gap;

use super::*;

/// Each of 60 things has 5 rows and a random class, so only a leak can beat chance.
fn repeated(jitter: f64) -> Table {
    generated("thing,a,b,c,y", 300, |row, random| {
        let mut own = Random::new(row as u64 % 60);
        let [a, b, c] = [(); 3].map(|()| own.normal() + jitter * random.normal());
        format!("t{},{a},{b},{c},{}", row % 60, ["no", "yes"][own.below(2)])
    })
}

#[test]
fn identical_rows_and_groups_stay_on_one_side_of_every_split() {
    let memorise =
        || Mlp::new("y").hidden([32, 32]).rule(MlpRule::Rprop).epochs(300).validation(0.0).folds(5);
    let accuracy =
        |fit: Mlp, table: &Table| fit.fit(table).unwrap().report.fold_summaries()[0].1.mean();
    assert!(
        accuracy(memorise().ignore(["thing"]), &repeated(1e-4)) > 0.95,
        "the test can see a leak"
    );
    assert!(accuracy(memorise().ignore(["thing"]), &repeated(0.0)) < 0.7);
    assert!(accuracy(memorise().group("thing"), &repeated(1e-4)) < 0.7);
    let validation = quick("y")
        .group("thing")
        .validation(0.25)
        .fit(&repeated(1e-4))
        .unwrap()
        .report
        .validation
        .unwrap();
    assert_eq!(validation.rows, 75);
}

#[test]
fn folds_are_stratified_even_in_a_sorted_file_and_the_model_trains_on_every_row() {
    let sorted = generated("x,y", 101, |row, random| {
        format!(
            "{},{}",
            random.normal(),
            if row < 80 {
                "many"
            } else if row < 100 {
                "few"
            } else {
                "lone"
            }
        )
    });
    let report = quick("y").folds(5).fit(&sorted).unwrap().report;
    for fold in &report.folds {
        let confusion = &fold.classes.as_ref().unwrap().confusion;
        assert_eq!((confusion.support(0), confusion.support(2)), (4, 16));
    }
    assert_eq!(
        (report.folds.iter().map(|fold| fold.rows).sum::<usize>(), report.train.rows),
        (101, 101)
    );
    assert!(report.notes.contains(&Note::RareClasses { labels: vec!["lone".into()] }));
    assert_eq!(
        report.validation.unwrap().classes.unwrap().confusion.support(1),
        0,
        "a class's only row trains"
    );
    assert!(message(quick("y").folds(102).fit(&sorted)).contains("at least 102"));
}

#[test]
fn the_encoding_is_fitted_on_training_rows_only() {
    // Each row has its own power of two, so the mean tells how many rows it is of.
    let table = generated("x,y", 40, |row, random| {
        format!("{},{}", 2f64.powi(row as i32), random.normal())
    });
    let fitted = quick("y").scale(Scaling::Standard).validation(0.25).fit(&table).unwrap();
    let coding = &fitted.model.encoding().inputs[0].coding;
    let (scale, gap) = (coding.scale(), coding.gap());
    assert_eq!(
        (fitted.report.train.rows, ((scale.centre * 30.0).round() as u64).count_ones(), gap),
        (30, 30, Gap::Value(scale.centre))
    );
}

#[test]
fn rows_without_a_target_are_counted_and_left_out() {
    let table = csv("x,y\n1.5,a\n2.5,\n3.5,b\n4.5,NA\n0.5,a\n");
    let fitted = Mlp::new("y").fit(&table).unwrap();
    assert!(
        fitted.report.train.rows == 3
            && fitted.report.notes.contains(&Note::WithoutTarget { rows: 2 })
    );
    assert_eq!(fitted.model.predict(&table).unwrap().rows(), 5);
}

#[test]
fn a_validation_table_stops_training_and_never_trains() {
    let (training, validation) = (plane(60, 2.0), plane(70, 2.0));
    let report = Mlp::new("y")
        .rule(MlpRule::Lm)
        .validation(&validation)
        .patience(5)
        .fit(&training)
        .unwrap()
        .report;
    assert_eq!((report.train.rows, report.training.history.stop), (60, Some(Stop::Patience)));
    assert_eq!(report.validation.unwrap().rows, 70);
}

#[test]
fn a_goal_is_in_the_targets_own_units() {
    let report = Mlp::new("y")
        .rule(MlpRule::Bp)
        .rate(1e-4)
        .validation(0.0)
        .goal(4.0)
        .fit(&plane(100, 0.1))
        .unwrap()
        .report;
    assert!(
        report.training.history.stop == Some(Stop::Goal)
            && (1.9..=2.0).contains(&report.train.get("rmse").unwrap())
    );
}

#[test]
fn few_cases_with_varying_targets_are_no_copies() {
    // New rows are of the same 30 shops, so holding whole shops out would measure nothing.
    let shops = |rows| {
        generated("shop,sales,busy", rows, |row, random| {
            let sales = (row % 30) as f64 + random.normal();
            format!("s{},{sales},{}", row % 30, sales > 15.0)
        })
    };
    let fitted = quick("sales").ignore(["busy"]).fit(&shops(900)).unwrap();
    assert!(
        figure(fitted.report.validation.as_ref(), "r2") > 0.95
            && fitted.model.encoding().width() == 30
    );
    assert!(
        figure(
            quick("busy").ignore(["sales"]).fit(&shops(900)).unwrap().report.validation.as_ref(),
            "accuracy"
        ) > 0.9
    );
    let lookup = generated("shop,rent", 300, |row, _| format!("s{},{}.5", row % 30, row % 30));
    assert_eq!(quick("rent").fit(&lookup).unwrap().report.train.rows, 300);
}

#[test]
fn a_resumed_model_keeps_its_settings_and_trusts_only_rows_that_it_cannot_have_seen() {
    let (table, other) = (plane(200, 1.0), plane(201, 1.0));
    let first = Mlp::new("y")
        .rule(MlpRule::Bp)
        .rate(0.003)
        .momentum(0.5)
        .epochs(3)
        .fit(&table)
        .unwrap()
        .model;
    let again = Mlp::default().resume(&first).epochs(3);
    let same_rows = again.fit(&table).unwrap();
    assert_eq!(same_rows.model.training().settings, first.training().settings);
    assert!(
        same_rows.report.notes.contains(&Note::MayHaveSeenRows)
            && same_rows.model.predictor().interval(0.9).is_err()
    );
    assert!(again.validation(&other).fit(&table).unwrap().model.predictor().interval(0.9).is_ok());
}
