//! The prediction at every point of the plane of two inputs.

use nn_io::{Column, Input, Table};

use super::{Scene, classes, column, first_of, predict};
use crate::{
    Error,
    draw::{Axis, CLASS_COLOURS, Canvas, Chart, Colour, INK, MUTED, Point, Ramp, Rect},
};

const WIDTH: usize = 520;
const HEIGHT: usize = 420;
const AREA: Rect = Rect { x: 0.0, y: 0.0, width: WIDTH as f64, height: HEIGHT as f64 };

const MANY_POINTS: usize = 1000;

/// Each row's two inputs, and its first target.
type Rows = (Vec<Point>, Vec<f64>);

/// An input's values in the table, and an axis that holds them and the training range.
fn input_axis(scene: &Scene<'_>, input: &Input) -> Result<(Vec<f64>, Axis), Error> {
    let mut values = Vec::new();
    if let Some(table) = scene.plot.data {
        let table = table.with_gaps_of(&scene.encoding().source);
        let column = &table.columns()[table.find_name(&input.name).map_err(Error::io)?];
        column.require_numbers().map_err(Error::io)?;
        values.extend((0..table.rows()).map(|row| column.number(row)));
    }
    let range = match input.coding.range() {
        Some((low, high)) => vec![low, high],
        None if values.is_empty() => [-2.0, 2.0].map(|end| input.coding.invert(end)).into(),
        None => Vec::new(),
    };
    let axis = Axis::new(&input.name, values.iter().copied().chain(range));
    Ok((values, axis))
}

/// The first target's prediction at the middle of each cell of a grid over the chart, line by line.
fn survey(
    scene: &Scene<'_>,
    chart: &Chart,
    (across, down): (usize, usize),
) -> Result<Vec<f64>, Error> {
    let along = |axis: &Axis, cells: usize, cell: &dyn Fn(usize) -> usize| {
        let step = (axis.range.1 - axis.range.0) / cells as f64;
        let values =
            (0..across * down).map(|index| axis.range.0 + (cell(index) as f64 + 0.5) * step);
        Column::numbers(&axis.title, values.collect())
    };
    let x = along(&chart.x, across, &|index| index % across);
    let y = along(&chart.y, down, &|index| down - 1 - index / across);
    let (grid, first) =
        (Table::from_columns([x, y]).map_err(Error::io)?, scene.target_columns().start);
    Ok(predict(&mut scene.predictor(), &grid, first..first + 1)?.values().to_vec())
}

pub fn draw(scene: &mut Scene<'_>) -> Result<Canvas, Error> {
    let inputs = &scene.encoding().inputs;
    let ((xs, x), (ys, y)) = (input_axis(scene, &inputs[0])?, input_axis(scene, &inputs[1])?);
    let (chart, mut canvas) = (Chart { area: AREA, x, y }, Canvas::default());
    chart.axes(&mut canvas);
    let actual = scene.plot.data.map(|table| scene.actual_if_given(table)).transpose()?.flatten();
    let actual = match actual {
        Some(actual) => column(&actual, 0).collect(),
        None => vec![f64::NAN; xs.len()],
    };
    let points: Vec<Point> = xs.into_iter().zip(ys).collect();
    if scene.encoding().targets.classes().is_some() {
        regions(scene, canvas, &chart, (points, actual))
    } else {
        surface(scene, canvas, &chart, (points, actual))
    }
}

fn regions(
    scene: &Scene<'_>,
    mut canvas: Canvas,
    chart: &Chart,
    (points, actual): Rows,
) -> Result<Canvas, Error> {
    let ((name, labels), grid) =
        (classes(scene.encoding()), survey(scene, chart, (WIDTH, HEIGHT))?);
    let is_crowded = labels.len() > CLASS_COLOURS.len();
    let predicted =
        |x: usize, y: usize| grid[y.min(HEIGHT - 1) * WIDTH + x.min(WIDTH - 1)] as usize;
    canvas.raster(AREA, (WIDTH, HEIGHT), |x, y| Some(Colour::of_class(predicted(x, y)).pale()));
    // Colours repeat among many classes, and many points hide the background.
    let needs_borders = is_crowded || points.len() > MANY_POINTS;
    canvas.outline(AREA, MUTED);

    let (mut legend, mut facts) =
        (labels.to_vec(), vec!["the background is the predicted class".to_owned()]);
    if !points.is_empty() {
        // A gap, or a class that training never saw, comes after the known classes.
        let class = |row: usize| actual[row].min(labels.len() as f64) as usize;
        let is_unknown = |row: usize| class(row) == labels.len();
        legend.extend((0..points.len()).any(is_unknown).then(|| "(unknown)".to_owned()));
        facts.push(chart.scatter(&mut canvas, points, class));
    }
    if needs_borders {
        canvas.raster(AREA, (WIDTH, HEIGHT), |x, y| {
            let differs = [predicted(x + 1, y), predicted(x, y + 1)] != [predicted(x, y); 2];
            differs.then_some(if is_crowded { MUTED } else { INK })
        });
    }
    if is_crowded {
        let mut places = vec![Vec::new(); labels.len()];
        for (index, &class) in grid.iter().enumerate() {
            places[class as usize].push(((index % WIDTH) as f64, (index / WIDTH) as f64));
        }
        canvas.tag_groups(AREA, &places, labels);
    }
    canvas.class_legend(name, &legend, AREA.height);
    Ok(canvas.titled("Decision regions", &facts))
}

fn surface(
    scene: &Scene<'_>,
    mut canvas: Canvas,
    chart: &Chart,
    (points, actual): Rows,
) -> Result<Canvas, Error> {
    let (size, names) = ((WIDTH / 2, HEIGHT / 2), scene.encoding().targets.names());
    let grid = survey(scene, chart, size)?;
    let ramp = Ramp::viridis(grid.iter().chain(&actual).copied());
    canvas.raster(AREA, size, |x, y| Some(ramp.colour(grid[y * size.0 + x])));
    canvas.outline(AREA, MUTED);
    let mut facts = vec![first_of(1, names.len(), "target")];
    if !points.is_empty() {
        let (places, rows) = chart.thin(points);
        let radius = Chart::radius(places.len());
        canvas.push(r#"<g stroke="white" stroke-width=".5">"#);
        for (row, (x, y)) in places {
            let fill = if actual[row].is_nan() { MUTED } else { ramp.colour(actual[row]) };
            canvas.push(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}"/>"#
            ));
        }
        canvas.push("</g>");
        facts.extend([rows, "a point has the colour of its actual value".to_owned()]);
    }
    canvas.colour_bar(names[0], &ramp, AREA.height);
    Ok(canvas.titled(&format!("Predicted {}", names[0]), &facts))
}
