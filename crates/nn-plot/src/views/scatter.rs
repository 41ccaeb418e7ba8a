//! Rows as points: predicted against actual, and a projection.

use nn_core::metrics::Residuals;
use nn_io::{Column, ColumnKind, Table};

use super::{Scene, column, first_of};
use crate::{
    Error,
    draw::{Axis, Canvas, Chart, INK, Rect, Style, number},
};

const MOST_TARGETS: usize = 12;

/// The scores of some predictions, as facts for a caption.
pub fn scores(pairs: impl Iterator<Item = (f64, f64)>) -> Vec<String> {
    let residuals: Residuals = pairs.collect();
    let scores =
        [("RMSE", residuals.rmse(), residuals.rmse() / 100.0), ("R²", residuals.r2(), 0.001)];
    let known = scores.into_iter().filter(|score| score.1.is_finite());
    known.map(|(name, value, step)| format!("{name} {}", number(value, step))).collect()
}

pub fn fit(scene: &mut Scene<'_>, table: &Table) -> Result<Canvas, Error> {
    let (outcomes, names) =
        (scene.outcomes(table)?.require_pairs()?, scene.encoding().targets.names());
    let (shown, mut canvas) = (names.len().min(MOST_TARGETS), Canvas::default());
    let (side, columns) = (if shown == 1 { 440.0 } else { 280.0 }, (shown - 1).isqrt() + 1);
    let mut facts = vec![first_of(shown, names.len(), "target")];
    for (target, name) in Style::LABEL.shorten_all(&names[..shown], side - 80.0).iter().enumerate()
    {
        let axis = |title: &str| {
            Axis::new(&format!("{title} {name}"), outcomes.pairs(target).flat_map(<[f64; 2]>::from))
        };
        let at =
            ((target % columns) as f64 * (side + 110.0), (target / columns) as f64 * (side + 85.0));
        let chart =
            Chart { area: Rect::new(at, side, side), x: axis("actual"), y: axis("predicted") };
        chart.axes(&mut canvas);
        let rows = chart.scatter(&mut canvas, outcomes.pairs(target), |_| 0);
        canvas.dashed([chart.area.at(0.0, 1.0), chart.area.at(1.0, 0.0)], INK, 1.0);
        let scores = scores(outcomes.pairs(target));
        if shown == 1 {
            facts.extend([rows].into_iter().chain(scores));
        } else {
            canvas.text((at.0, at.1 - 24.0), &rows, Style::CAPTION);
            canvas.text((at.0, at.1 - 10.0), &scores.join(" · "), Style::CAPTION);
        }
    }
    Ok(canvas.titled("Predicted against actual", &facts))
}

/// The column that was asked for, or the file's own target, or the first with labels that is no input.
fn label_column<'t>(scene: &Scene<'_>, table: &'t Table) -> Result<Option<&'t Column>, Error> {
    let asked = scene.plot.label.map(|name| table.find(name)).transpose().map_err(Error::io)?;
    let is_spare = |column: &&Column| {
        scene.encoding().inputs.iter().all(|input| input.name != column.name())
            && column.kind() == ColumnKind::Category
    };
    let named = asked.or(table.declared_targets().first().copied());
    Ok(named.map(|index| &table.columns()[index]).or_else(|| table.columns().iter().find(is_spare)))
}

pub fn projection(scene: &mut Scene<'_>, table: &Table) -> Result<Canvas, Error> {
    let units = scene.predictor().columns().len();
    let (outputs, _) = scene.predict(table, 0..units.min(2))?;
    let point = |(row, outputs): (usize, &[f64])| match *outputs {
        [first, second] => (first, second),
        _ => ((row + 1) as f64, outputs[0]),
    };
    let (points, mut canvas) = (outputs.iter().enumerate().map(point), Canvas::default());
    let across = points.clone().map(|point| point.0);
    let (x, y) = match units {
        1 => (Axis::new("row", across).whole(), Axis::new("y1", column(&outputs, 0))),
        _ => (Axis::new("y1", across), Axis::new("y2", column(&outputs, 1))),
    };
    let chart = Chart { area: Rect::new((0.0, 0.0), 520.0, 420.0), x, y };
    chart.axes(&mut canvas);
    let rows = match label_column(scene, table)? {
        None => chart.scatter(&mut canvas, points, |_| 0),
        Some(column) => {
            let nn_io::Categories { mut labels, codes, .. } = column.categories();
            let gap = labels.len();
            let rows = chart.scatter(&mut canvas, points, |row| gap.min(codes[row] as usize));
            labels.extend(codes.contains(&nn_io::Categories::GAP).then(|| "(gap)".to_owned()));
            canvas.class_legend(column.name(), &labels, chart.area.height);
            rows
        }
    };
    Ok(canvas.titled("Projection", &[rows, first_of(2, units, "output")]))
}
