//! The confusion matrix.

use nn_core::metrics::Confusion;
use nn_io::Table;

use super::{Scene, classes, greatest, weights::matrix};
use crate::{
    Error,
    draw::{Canvas, GRID, Ramp, Rect, Style, count},
};

/// Rarer classes than so many share a row and a column.
const MOST_CLASSES: usize = 50;

pub fn draw(scene: &mut Scene<'_>, table: &Table) -> Result<Canvas, Error> {
    let (outcomes, (name, labels)) =
        (scene.outcomes(table)?.require_pairs()?, classes(scene.encoding()));
    let pairs =
        || outcomes.pairs(0).map(|(actual, predicted)| (actual as usize, predicted as usize));
    let exact: Confusion = pairs().collect();
    let support: Vec<f64> = (0..labels.len()).map(|class| exact.support(class) as f64).collect();
    let shown = greatest(&support, MOST_CLASSES);

    let mut columns: Vec<String> = shown.iter().map(|&class| labels[class].clone()).collect();
    columns.extend(
        (shown.len() < labels.len()).then(|| format!("({} others)", labels.len() - shown.len())),
    );
    let mut rows = columns.clone();
    rows.extend((exact.support(labels.len()) > 0).then(|| "(not in training)".to_owned()));
    let place = |class: usize| match shown.binary_search(&class) {
        Ok(place) => place,
        Err(_) if class < labels.len() => shown.len(),
        Err(_) => columns.len(),
    };
    let pooled: Confusion =
        pairs().map(|(actual, predicted)| (place(actual), place(predicted))).collect();

    let cells =
        || (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| (row, column)));
    let most = cells().map(|(row, column)| pooled.count(row, column)).fold(0, usize::max);
    let style = if rows.len() > 12 { Style::SMALL } else { Style::LABEL }.centred();
    let side = (420.0 / rows.len() as f64)
        .clamp(18.0, 90.0)
        .max(style.width(&most.to_string()) + 5.0)
        .ceil();
    let area = Rect::new((0.0, 0.0), side * columns.len() as f64, side * rows.len() as f64);
    let (ramp, mut canvas) = (Ramp::blues(100.0), Canvas::default());
    let colour = |row: usize, column: usize| {
        ramp.colour(100.0 * pooled.count(row, column) as f64 / pooled.support(row).max(1) as f64)
    };
    matrix(&mut canvas, area, ("actual", &rows), ("predicted", &columns), colour);
    for (row, column) in
        cells().filter(|&(row, column)| pooled.count(row, column) > 0 || rows.len() <= 6)
    {
        let at = ((column as f64 + 0.5) * side, (row as f64 + 0.5) * side);
        let style = style.coloured(colour(row, column).contrast());
        canvas.text(at, &pooled.count(row, column).to_string(), style);
    }
    for at in (1..rows.len()).map(|line| line as f64 * side) {
        canvas.line([(0.0, at), (area.width, at)], GRID, 0.6);
        canvas.line([(at, 0.0), (at, area.height)], GRID, 0.6);
    }
    canvas.colour_bar("% of the actual class", &ramp, area.height);
    let accuracy = format!("accuracy {:.1}%", 100.0 * exact.accuracy());
    Ok(canvas.titled(&format!("Confusion matrix: {name}"), &[count(exact.rows(), "row"), accuracy]))
}
