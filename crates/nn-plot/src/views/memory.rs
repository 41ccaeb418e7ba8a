//! What a Hopfield network stores and recalls.

use nn_core::{Dynamics, Hopfield, Reached, Recall};
use nn_io::{Encoding, Memory, Table};

use super::{
    Scene, first_of,
    weights::{MOST_IMAGES, gallery, gallery_columns, image, image_shape},
};
use crate::{
    Error,
    draw::{
        Axis, BLUE, Canvas, Chart, Colour, GRID, INK, ORANGE, Point, Rect, Style, Swatch, count,
    },
};

const MOST_PROBES: usize = 8;
/// The most states of one recall whose energy is found, since each costs a whole product.
const MOST_ENERGIES: usize = 60;
const SIDE: f64 = 96.0;

/// Patterns that are no image are written in lines.
fn shape(encoding: &Encoding) -> (usize, usize) {
    let cells = encoding.width();
    let width = if cells <= 16 { cells } else { cells.isqrt() + 1 };
    image_shape(encoding, 9).unwrap_or((cells.div_ceil(width), width))
}

fn cell(state: &[f64], index: usize) -> Option<Colour> {
    state.get(index).map(|&value| match value {
        _ if value > 0.0 => INK,
        _ if value < 0.0 => GRID,
        _ => ORANGE,
    })
}

pub fn patterns(encoding: &Encoding, memory: &Memory<f64>) -> Canvas {
    let (patterns, mut canvas) = (memory.network.patterns(), Canvas::default());
    let names = &memory.names[..memory.names.len().min(MOST_IMAGES)];
    let colour = |pattern, index| cell(patterns.row(pattern), index);
    gallery(&mut canvas, (names, gallery_columns(names.len())), shape(encoding), colour);
    let size =
        format!("{} in {}", count(patterns.rows(), "pattern"), count(encoding.width(), "unit"));
    canvas.titled("Stored patterns", &[size, first_of(names.len(), patterns.rows(), "pattern")])
}

/// A recall, with the energy against the number of changes.
fn descend(
    network: &Hopfield<f64>,
    probe: &[f64],
) -> Result<(Recall<f64>, Vec<Point>), nn_core::Error> {
    let recall = network.recall(probe)?;
    let (stride, mut changes) = (recall.flips.div_ceil(MOST_ENERGIES).max(1), 0usize);
    let mut states = vec![(0, probe.to_vec())];
    network.recall_with(probe, Dynamics::default(), |state| {
        changes += 1;
        states.extend(changes.is_multiple_of(stride).then(|| (changes, state.to_vec())));
    })?;
    states.push((changes, recall.state.clone()));
    let energy =
        |(changes, state): (usize, Vec<f64>)| Ok((changes as f64, network.energy(&state)?));
    Ok((recall, states.into_iter().map(energy).collect::<Result<_, nn_core::Error>>()?))
}

pub fn recall(scene: &mut Scene<'_>, memory: &Memory<f64>, table: &Table) -> Result<Canvas, Error> {
    let (encoding, rows) =
        (scene.encoding(), Vec::from_iter(0..table.rows().min(MOST_PROBES) as u32));
    let (probes, notes) = encoding.encode::<f64>(table, &rows, scene.plot.threads)?;
    scene.note(notes);
    let descents = probes.iter().map(|probe| descend(&memory.network, probe));
    let descents = descents.collect::<Result<Vec<_>, _>>().map_err(Error::io)?;
    let points = descents.iter().flat_map(|descent| &descent.1);
    let x = Axis::new("changes", points.clone().map(|point| point.0).chain([1.0])).whole();
    let y = Axis::new("energy", points.map(|point| point.1));

    let (mut canvas, size, down) = (Canvas::default(), (SIDE, shape(encoding)), rows.len().min(4));
    let mut left = 0.0;
    for (index, (probe, (recall, energies))) in probes.iter().zip(&descents).enumerate() {
        if index > 0 && index % down == 0 {
            left = canvas.beside().0.round() + 16.0;
        }
        let top = (index % down) as f64 * (SIDE + 60.0);
        let name = |pattern: usize| Style::SMALL.shorten(&memory.names[pattern], 70.0);
        let outcome = match recall.reached {
            Reached::Stored(pattern) => format!("recalls {}", name(pattern)),
            Reached::Inverted(pattern) => format!("inverted {}", name(pattern)),
            other => other.name().to_owned(),
        };
        for (x, title, state) in [
            (left, format!("probe {}", index + 1), probe),
            (left + SIDE + 14.0, outcome, &recall.state),
        ] {
            image(&mut canvas, (x, top), size, |index| cell(state, index));
            canvas.text((x, top - 10.0), &title, Style::SMALL);
        }
        let area = Rect::new((left + 2.0 * SIDE + 94.0, top), 170.0, SIDE);
        let mut chart = Chart { area, x: x.clone(), y: y.clone() };
        if (index + 1) % down != 0 && index + 1 < rows.len() {
            chart.x.title.clear();
        }
        chart.axes(&mut canvas);
        canvas.line(chart.trace(energies.iter().copied()), BLUE, 1.6);
        energies.last().into_iter().for_each(|&end| canvas.marker(chart.place(end), 0, 3.5));
    }
    if probes.values().iter().any(|value| value.is_nan() || *value == 0.0) {
        canvas.legend("", &[(Swatch::Patch(ORANGE), "unknown".to_owned())], SIDE);
    }
    let stored = format!("{} stored", count(memory.names.len(), "pattern"));
    Ok(canvas.titled("Recall", &[stored, first_of(rows.len(), table.rows(), "row")]))
}
