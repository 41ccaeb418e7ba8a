//! The facts in each kind of picture that is not a map.

use nn_plot::{
    Kind, Model, Plot,
    io::{
        Scale, SizeTrial, Trained, Training,
        networks::{Activation, Epoch, Feedforward, History, Stop},
    },
};

use crate::{Svg, draw, models::*, numbers, table};

#[test]
fn a_confusion_matrix_has_actual_classes_down_and_predicted_ones_across() {
    let rows = "a,b,side\n".to_owned() + &"-1,0,west\n".repeat(7) + &"1,0,west\n".repeat(3);
    let svg = draw(&sides(["west", "east"]), Kind::Confusion, &(rows + "1,0,north\n1,0,\n"));
    svg.shows(&["11 rows", "accuracy 63.6%", "(not in training)"]);
    let (three, west, east) = (svg.places("3")[0], svg.places("west"), svg.places("east"));
    assert_eq!(three, (east[1].0, west[0].1));
}

#[test]
fn regions_meet_where_the_prediction_changes() {
    let svg =
        draw(&sides(["west", "east"]), Kind::Regions, "a,b,side\n-1,0,west\n0,1,east\n1,,east\n");
    svg.shows(&["2 rows", "a", "b", "west", "east"]);
    // Each line of the background is two runs, which meet at a = 0.
    let starts = svg.each("path", |node| {
        let path = node.attribute("d").filter(|path| path.starts_with('m'))?;
        Some((numbers(path)[0], numbers(path)[2], path.matches('h').count()))
    });
    assert_eq!(starts, [(0.0, 260.0, 420), (260.0, 260.0, 420)]);
    assert_eq!(svg.markers(1)[0].0, 260.0);
    assert!(svg.markers(0)[0].0 < 260.0);
    draw(&plane(), Kind::Regions, "a,b\n0,0\n").shows(&["Predicted z", "1 row"]);
}

#[test]
fn a_fit_has_actual_values_across() {
    // Predicted 2 and 4 for 1 and 5.
    let svg = draw(&plane(), Kind::Fit, "a,b,z\n1,0,1\n2,0,5\n3,0,\n");
    svg.shows(&["2 rows", "RMSE 1.00", "R² 0.750", "actual z", "predicted z"]);
    let [a, b] = svg.markers(0)[..] else { panic!("two rows are two points") };
    assert!(((a.0 - b.0) / (a.1 - b.1) + 2.0).abs() < 0.01);
}

#[test]
fn a_projection_is_marked_by_a_column_of_labels() {
    let rows = "a,b,kind\n".to_owned() + &"0,1,p\n1,0,q\n".repeat(3);
    let svg = draw(&swap(), Kind::Projection, &rows);
    svg.shows(&["y1", "y2", "kind", "p", "q", "6 rows"]);
    let (p, q) = (svg.markers(0)[0], svg.markers(1)[0]);
    assert!(p.0 > q.0 && p.1 > q.1);
}

#[test]
fn a_prediction_is_drawn_at_the_row_that_it_is_for() {
    let (model, rows) = (counter(None), (0..20).map(|row| format!("{},{row}\n", 1990 + row)));
    let table = table(&model, &format!("year,s\n{}", rows.collect::<String>()));
    let svg = Svg::of(&Plot::new(&model).data(&table).steps(5));
    svg.shows(&["year", "2010", "RMSE 0", "2 steps ahead", "forecast of 5 steps"]);
    let line = |colour| {
        let is_wanted = |node: &roxmltree::Node<'_, '_>| node.attribute("stroke") == Some(colour);
        svg.each("path", |node| Some(node).filter(is_wanted)?.attribute("d").map(numbers)).remove(0)
    };
    let (actual, fit, forecast) = (line("#222222"), line("#0072b2"), line("#d55e00"));
    assert_eq!(fit, actual[2 * 3..]);
    // The forecast goes on from the last row, along the same straight line.
    assert_eq!((&forecast[..2], forecast.len()), (&actual[38..], 12));
    assert!((forecast[11] - (actual[1] + (actual[39] - actual[1]) * 24.0 / 19.0)).abs() < 0.2);
}

#[test]
fn no_prediction_crosses_into_another_sequence() {
    let rows = "run,s\nx,0\nx,1\nx,2\nx,3\ny,50\ny,51\ny,52\ny,53\n";
    draw(&counter(Some("run")), Kind::Series, rows).shows(&["RMSE 0", "row"]);
}

#[test]
fn a_recall_shows_its_outcome_and_its_energy() {
    let svg = draw(&memory(), Kind::Recall, "a,b,c\n1,0,0\n-1,-1,1\n");
    svg.shows(&["probe 1", "recalls step", "inverted step", "unknown", "energy", "−3"]);
    draw(&memory(), Kind::Patterns, "").shows(&["1 pattern in 3 units", "step"]);
    draw(&memory(), Kind::Weights, "").shows(&["−1.00", "c"]);
}

#[test]
fn a_small_network_has_its_weights_written_out() {
    draw(&plane(), Kind::Network, "").shows(&["Network 2-1", "a", "b", "z", "2.00", "−3.00"]);
    let svg = draw(&plane(), Kind::Weights, "");
    assert!((svg.places("−3.00")[0].1 - svg.places("b")[0].1).abs() < 1.0);
}

#[test]
fn a_large_network_is_summarised() {
    let network = Feedforward::<f32>::builder(784).layer(256, Activation::Tanh);
    let network = network.layer(256, Activation::Tanh).layer(1, Activation::LINEAR).build(0);
    let names: Vec<String> = (0..784).map(|pixel| format!("p{pixel}")).collect();
    let encoding = encoding(&names, Scale::NONE, quantity("z"));
    let model = Model::new(encoding, Trained::Mlp(network.unwrap())).unwrap();
    let diagram = draw(&model, Kind::Network, "");
    assert!(diagram.shows(&["Network 784-256-256-1", "and 240 more"]).0.len() < 100_000);
    let images = draw(&model, Kind::Weights, "");
    images.shows(&["each unit's inputs as 28 × 28", "the first 64 of 256 units"]);
    assert!(images.0.len() < 600_000);
}

#[test]
fn training_is_shown_by_epoch_and_by_size() {
    let epoch =
        |number: usize| Epoch { number, error: 0.1f64.powi(number as i32), validation: Some(0.5) };
    let history = History {
        curve: (1..=4).map(epoch).collect(),
        kept: Some(epoch(3)),
        stop: Some(Stop::Patience),
    };
    let trial = |(hidden, error)| SizeTrial { hidden, error, standard_error: 0.1 };
    let sizes = [(1, 0.55), (2, 0.5), (4, 0.7)].map(trial).to_vec();
    let mut training = Training::default();
    (training.history, training.sizes) = (history, sizes);
    let model = plane().with_training(training);
    draw(&model, Kind::Curve, "").shows(&[
        "training",
        "validation",
        "kept: epoch 3",
        "4 epochs",
        "0.001",
    ]);
    draw(&model, Kind::Sizes, "").shows(&["hidden units", "4", "chosen: 1"]);
}
