//! What reports and notes say.

use super::*;

#[test]
fn held_out_tables_that_repeat_training_rows_are_named() {
    let rows = |numbers: std::ops::Range<usize>| {
        let line = |n: usize| {
            format!("{},{},{}\n", ["red", "green", "blue"][n % 3], n * n % 997, n as f64 / 7.0)
        };
        csv(&format!("colour,x,y\n{}", numbers.map(line).collect::<String>()))
    };
    let repeats = |fit: Mlp<'_>, table: &Table| {
        fit.fit(table).unwrap().report.notes.into_iter().find_map(|note| match note {
            Note::RepeatsTrainingRows { rows, of, .. } => Some((rows, of)),
            _ => None,
        })
    };
    let (table, overlapping) = (rows(0..100), rows(80..130));
    assert_eq!(repeats(quick("y").test(&overlapping), &table), Some((20, 50)));
    assert_eq!(repeats(quick("y").validation(&overlapping), &table), Some((20, 50)));
    assert_eq!(repeats(quick("y").test(&rows(100..150)), &table), None);

    // Where there are only a few cases, fresh rows repeat them too.
    let dice = |rows| {
        generated("a,b,y", rows, |_, random| {
            format!("{},{},{}", random.below(4), random.below(4), random.below(2))
        })
    };
    assert_eq!(repeats(quick("y").test(&dice(100)), &dice(300)), None);
}

#[test]
fn going_on_from_a_model_does_not_call_its_unused_columns_ignored() {
    let table = generated("id,x,y", 40, |row, random| {
        format!("{row},{},{}", random.normal(), random.normal())
    });
    let first = quick("y").fit(&table).unwrap().model;
    let report = Mlp::default().resume(&first).epochs(1).fit(&table).unwrap().report;
    assert!(report.to_string().contains("id (not in the model)"), "{report}");
}

#[test]
fn the_table_of_classes_fits_a_page() {
    let long = "a long and wordy label that differs only at its very end";
    for (classes, stem, heading) in [
        (3, "c", "as c2"),
        (4, long, "as #4"),
        (12, long, "mistaken for"),
        (40, "c", "mistaken for"),
    ] {
        let table = generated("x,y", 400, |row, random| {
            format!("{},{stem}{}", random.normal(), row % classes)
        });
        let model = quick("y").epochs(1).fit(&table).unwrap().model;
        let text = evaluate(&model, &table, Threads::one()).unwrap().to_string();
        assert!(
            text.contains(heading) && text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
    }
}
