//! How the error fell with the epochs, and with the network's size.

use nn_core::Epoch;
use nn_io::{Model, Scale, SizeTrial};

use super::Scene;
use crate::draw::{Axis, BLUE, Canvas, Chart, MUTED, ORANGE, Rect, Swatch, count, whole};

const AREA: Rect = Rect { x: 0.0, y: 0.0, width: 540.0, height: 340.0 };

pub fn curve(model: &Model) -> Canvas {
    let training = model.training();
    let (history, mut canvas) = (&training.history, Canvas::default());
    let line = |error: fn(&Epoch) -> Option<f64>| -> Vec<_> {
        history
            .curve
            .iter()
            .filter_map(|epoch| Some((epoch.number as f64, error(epoch)?)))
            .collect()
    };
    let lines = [
        ("training", BLUE, line(|epoch| Some(epoch.error))),
        ("validation", ORANGE, line(|epoch| epoch.validation)),
    ];
    let points = lines.iter().flat_map(|line| &line.2);
    let loss = training.setting("loss").unwrap_or("error").replace("squared-", "squared ");
    let is_scaled =
        model.encoding().targets.quantities().iter().any(|target| target.scale != Scale::NONE);
    let loss = if is_scaled { format!("{loss} of the scaled target") } else { loss };
    let chart = Chart {
        area: AREA,
        x: Axis::new("epoch", points.clone().map(|point| point.0)).whole(),
        y: Axis::of_errors(&loss, points.map(|point| point.1)),
    };
    chart.axes(&mut canvas);
    let mut entries = Vec::new();
    for (name, colour, points) in lines.into_iter().filter(|line| !line.2.is_empty()) {
        let width = if points.len() == 1 { 7.0 } else { 1.8 };
        canvas.line(chart.trace(points), colour, width);
        entries.push((Swatch::Line(colour), name.to_owned()));
    }
    if let Some(kept) = history.kept.filter(|kept| kept.number != history.epochs()) {
        let (x, _) = chart.place((kept.number as f64, 0.0));
        canvas.dashed([(x, AREA.y), (x, AREA.bottom())], MUTED, 1.2);
        entries.push((Swatch::Dashes(MUTED), format!("kept: epoch {}", whole(kept.number))));
    }
    canvas.legend("", &entries, AREA.height);
    let rule = training.setting("rule").map(|rule| format!("rule {rule}")).unwrap_or_default();
    let stop = history.stop.map(|stop| stop.to_string()).unwrap_or_default();
    canvas.titled("Learning curve", &[rule, count(history.epochs(), "epoch"), stop])
}

pub fn sizes(scene: &Scene<'_>) -> Canvas {
    let (trials, mut canvas) = (&scene.plot.model.training().sizes, Canvas::default());
    let x = |trial: &SizeTrial| libm::log2(trial.hidden.max(1) as f64);
    let ends =
        |trial: &SizeTrial| [-1.0, 1.0].map(|side| trial.error + side * trial.standard_error);
    let round = trials.iter().filter(|trial| trial.hidden.is_power_of_two() || trials.len() <= 8);
    let ticks = round.map(|trial| (x(trial), trial.hidden.to_string())).collect();
    let chart = Chart {
        area: AREA,
        x: Axis::new("hidden units", trials.iter().map(x)).named(ticks),
        y: Axis::of_errors("cross-validated error", trials.iter().flat_map(ends)),
    };
    chart.axes(&mut canvas);
    let mut entries = vec![(Swatch::Marker(0), "mean ± standard error".to_owned())];
    if let Some(best) = trials.iter().min_by(|a, b| a.error.total_cmp(&b.error)) {
        let (_, y) = chart.place((0.0, ends(best)[1]));
        canvas.dashed([(AREA.x, y), (AREA.right(), y)], MUTED, 1.2);
        entries.push((Swatch::Dashes(MUTED), "best + its standard error".to_owned()));
    }
    canvas.line(trials.iter().map(|trial| chart.place((x(trial), trial.error))), BLUE, 1.5);
    let chosen = scene.network.feedforward().map(|network| network.layers()[0].units());
    for trial in trials.iter().filter(|trial| trial.error.is_finite()) {
        let is_chosen = Some(trial.hidden) == chosen;
        canvas.line(ends(trial).map(|end| chart.place((x(trial), end))), BLUE, 1.2);
        let radius = if is_chosen { 7.0 } else { 4.0 };
        canvas.marker(chart.place((x(trial), trial.error)), is_chosen.into(), radius);
        entries.extend(is_chosen.then(|| (Swatch::Marker(1), format!("chosen: {}", trial.hidden))));
    }
    canvas.legend("", &entries, AREA.height);
    let rule = "the smallest network within one standard error of the best is chosen";
    canvas.titled("Error against size", &[rule.to_owned()])
}
