//! A series, its fit and its forecast.

use std::ops::Range;

use nn_io::{Column, Predictions, Series, Table};

use super::{Outcomes, Scene, first_of, scatter::scores};
use crate::{
    Error,
    draw::{Axis, BLUE, Canvas, Chart, GRID, INK, MUTED, RED, Rect, Style, Swatch, count, extent},
};

const MOST_TARGETS: usize = 6;
const WIDTH: f64 = 720.0;
/// A series of more rows than pixels gets a second panel, of this many rows at its end.
const CLOSE_UP: usize = 200;

/// Where rows lie along the horizontal axis, those past the end included.
struct Clock<'a> {
    column: Option<&'a Column>,
    /// The column's values, if they are numbers that rise.
    times: Option<Vec<f64>>,
}

impl<'a> Clock<'a> {
    fn new(series: &Series<f64>, table: &'a Table) -> Self {
        let index = series.time.as_ref().and_then(|name| table.find_name(name).ok());
        let column = index.map(|index| &table.columns()[index]);
        let times =
            column.map(|column| Vec::from_iter((0..table.rows()).map(|row| column.number(row))));
        let rises = |times: &Vec<f64>| times.len() > 1 && times.is_sorted_by(|a, b| a < b);
        Self { column, times: times.filter(rises) }
    }

    fn at(&self, row: usize) -> f64 {
        let Some(times) = &self.times else { return (row + 1) as f64 };
        let last = times.len() - 1;
        let step = (times[last] - times[0]) / last as f64;
        times[row.min(last)] + step * row.saturating_sub(last) as f64
    }

    fn axis(&self, rows: &Range<usize>) -> Axis {
        let range = extent([self.at(rows.start), self.at(rows.end - 1)]);
        let axis = Axis::exact(self.column.map_or("row", Column::name), range);
        match (self.column, &self.times) {
            (Some(_), Some(_)) => axis,
            (None, _) => axis.whole(),
            (Some(column), None) => {
                // Months and hours come in twelves.
                let step = rows.len().div_ceil(12);
                let step = if step > 6 { step.next_multiple_of(12) } else { step };
                let known = (rows.start..rows.end.min(column.len())).step_by(step);
                let tick = |row| (self.at(row), Style::SMALL.shorten(&column.spelling(row), 140.0));
                axis.named(known.map(tick).collect())
            }
        }
    }
}

struct Lines<'a> {
    clock: Clock<'a>,
    outcomes: Outcomes<'a>,
    forecast: Option<Predictions>,
}

impl Lines<'_> {
    /// One target, from the row `first` to the end of the forecast.
    fn panel(&self, canvas: &mut Canvas, area: Rect, (target, name): (usize, &str), first: usize) {
        let (Outcomes { actual, predicted, sequences, .. }, clock) = (&self.outcomes, &self.clock);
        let known = |values: &nn_core::Samples<'_, f64>| {
            let mut points = Vec::new();
            for sequence in sequences.iter().filter(|sequence| sequence.end > first) {
                let rows = sequence.start.max(first)..sequence.end;
                points.extend(rows.map(|row| (clock.at(row), values.row(row)[target])));
                points.push((clock.at(sequence.end - 1), f64::NAN));
            }
            points.pop();
            points
        };
        let (rows, steps) = (actual.rows(), self.forecast.as_ref().map_or(0, Predictions::rows));
        let (actual, predicted) = (known(actual), known(predicted));
        let ahead = self.forecast.iter().flat_map(Predictions::iter).zip(rows..);
        let ahead = ahead.map(|(values, row)| (clock.at(row), values.values()[target]));
        let future: Vec<_> =
            actual.last().copied().filter(|_| steps > 0).into_iter().chain(ahead).collect();

        let values = [&actual, &predicted, &future].into_iter().flatten().map(|point| point.1);
        let chart =
            Chart { area, x: clock.axis(&(first..rows + steps)), y: Axis::new(name, values) };
        let across = |row: usize| chart.place((clock.at(row), 0.0)).0;
        if steps > 0 {
            let x = across(rows - 1);
            canvas.fill(Rect { x, width: area.right() - x, ..area }, GRID.pale());
        }
        chart.axes(canvas);
        let starts =
            Vec::from_iter(sequences.iter().map(|rows| rows.start).filter(|&row| row > first));
        for &row in starts.iter().filter(|_| starts.len() <= 40) {
            let x = (across(row - 1) + across(row)) / 2.0;
            canvas.dashed([(x, area.y), (x, area.bottom())], MUTED, 0.8);
        }
        for (points, colour, width) in
            [(actual, INK, 1.0), (predicted, BLUE, 1.3), (future, RED, 2.0)]
        {
            canvas.line(chart.trace(points), colour, width);
        }
    }
}

pub fn draw(scene: &mut Scene<'_>, series: &Series<f64>, table: &Table) -> Result<Canvas, Error> {
    let (mut outcomes, rows) = (scene.outcomes(table)?, table.rows());
    let forecast = match scene.plot.steps {
        Some(0) => None,
        Some(steps) => Some(outcomes.predictor.forecast(steps)?),
        // A model that needs other inputs has a fit and no forecast.
        None => outcomes.predictor.forecast((rows / 10).clamp(3, 50)).ok(),
    };
    let (names, mut canvas) = (scene.encoding().targets.names(), Canvas::default());
    let (shown, steps) = (names.len().min(MOST_TARGETS), forecast.as_ref().map(Predictions::rows));
    let mut facts = vec![count(rows, "row"), first_of(shown, names.len(), "target")];
    if names.len() == 1 {
        facts.extend(scores(outcomes.pairs(0)));
    }
    facts.extend(
        (series.warm_up > 0).then(|| format!("warm-up of {}", count(series.warm_up, "row"))),
    );
    let mut firsts = vec![0];
    if rows > WIDTH as usize {
        firsts.push(rows - CLOSE_UP);
        facts.push(format!("the lower panel is the last {CLOSE_UP} rows"));
    }

    let lines = Lines { clock: Clock::new(series, table), outcomes, forecast };
    let (height, mut top) = (if shown * firsts.len() == 1 { 300.0 } else { 190.0 }, 0.0);
    for (target, name) in Style::LABEL.shorten_all(&names[..shown], height).iter().enumerate() {
        for &first in &firsts {
            lines.panel(&mut canvas, Rect::new((0.0, top), WIDTH, height), (target, name), first);
            top += height + 58.0;
        }
    }
    let fit = match series.horizon {
        0 => "predicted".to_owned(),
        horizon => format!("{} ahead", count(horizon, "step")),
    };
    let mut entries = vec![(Swatch::Line(INK), "actual".to_owned()), (Swatch::Line(BLUE), fit)];
    entries.extend(steps.map(|_| (Swatch::Line(RED), "forecast".to_owned())));
    facts.extend(steps.map(|steps| format!("forecast of {}", count(steps, "step"))));
    canvas.legend("", &entries, height);
    Ok(canvas.titled(if steps.is_some() { "Fit and forecast" } else { "Fit" }, &facts))
}
