//! Pictures of a self-organizing map.

use std::collections::BTreeMap;

use nn_core::{Cells, Lattice};
use nn_io::{Encoding, Map};

use super::{Scene, classes, column, first_of, lattice::Board};
use crate::{
    Error,
    draw::{
        Axis, CLASS_COLOURS, Canvas, Colour, INK, MUTED, Ramp, Rect, Style, Swatch, WHITE, count,
    },
};

const MOST_PLANES: usize = 64;
const MOST_MARKERS: usize = 6400;
/// Past this many cells in all its planes, a picture has bricks for hexagons.
const MOST_HEXAGONS: usize = 20_000;

/// The board of a picture with one map.
fn board(lattice: &Lattice) -> Board {
    let grown = if lattice.units() > 900 { 160.0 } else { 0.0 };
    Board::new(lattice, Rect::new((0.0, 0.0), 600.0 + grown, 480.0 + grown))
}

fn describe(lattice: &Lattice) -> String {
    let cells = if lattice.cells() == Cells::Hexagonal { "hexagonal" } else { "rectangular" };
    match (lattice.width().min(lattice.height()), lattice.is_torus()) {
        (1, false) => format!("chain of {}", count(lattice.units(), "unit")),
        (1, true) => format!("ring of {}", count(lattice.units(), "unit")),
        (_, is_torus) => {
            let shape = if is_torus { "torus: opposite edges meet" } else { "map" };
            format!("{} × {} {cells} {shape}", lattice.width(), lattice.height())
        }
    }
}

/// The rows that each unit wins, of the data or else of training, with a fact for the caption.
fn census(scene: &mut Scene<'_>, map: &Map<f64>) -> Result<(Option<Vec<usize>>, String), Error> {
    let (mut hits, mut noun) = (map.hits.clone(), "training row");
    if let Some(table) = scene.plot.data {
        let ((winners, _), mut counts) =
            (scene.predict(table, 0..1)?, vec![0; map.som.lattice().units()]);
        column(&winners, 0)
            .filter(|unit| !unit.is_nan())
            .for_each(|unit| counts[unit as usize] += 1);
        (hits, noun) = (Some(counts), "row");
    }
    let fact = hits.as_ref().map(|hits| count(hits.iter().sum(), noun)).unwrap_or_default();
    Ok((hits, fact))
}

/// The class with the most votes in each group, from triples of group, class and votes.
fn commonest(
    groups: usize,
    votes: impl Iterator<Item = (usize, usize, usize)>,
) -> Vec<Option<usize>> {
    let (mut totals, mut best) = (BTreeMap::new(), vec![(0, None); groups]);
    votes.for_each(|(group, class, votes)| *totals.entry((group, class)).or_insert(0) += votes);
    for ((group, class), total) in totals {
        if total > best[group].0 {
            best[group] = (total, Some(class));
        }
    }
    best.into_iter().map(|(_, class)| class).collect()
}

pub fn u_matrix(scene: &mut Scene<'_>, map: &Map<f64>) -> Result<Canvas, Error> {
    let ((hits, rows), lattice) = (census(scene, map)?, map.som.lattice());
    let (board, distances, mut canvas) = (board(lattice), map.som.u_matrix(), Canvas::default());
    let ramp = Ramp::greys(distances.iter().copied()).non_negative();
    board.paint(&mut canvas, |unit| ramp.colour(distances[unit]));
    board.coordinates(&mut canvas);
    canvas.colour_bar("mean distance to neighbours", &ramp, board.area.height);

    let mut facts = vec![describe(lattice), rows, "dark ridges divide clusters".to_owned()];
    if map.labels.is_some() || scene.plot.data.is_some() {
        let is_empty = |unit: usize| hits.as_ref().is_some_and(|hits| hits[unit] == 0);
        let (units, radius) = (lattice.units(), (board.pitch * 0.23).clamp(2.0, 9.0));
        for unit in (0..units).step_by(units.div_ceil(MOST_MARKERS)) {
            let class = map.labels.as_ref().map_or(0, |labels| labels[unit]);
            canvas.marker(
                board.centre(unit),
                class,
                if is_empty(unit) { radius / 2.0 } else { radius },
            );
        }
        facts.extend((0..units).any(is_empty).then(|| "small markers are empty units".to_owned()));
    }
    if let Some(regions) = &map.labels {
        let (name, labels) = classes(scene.encoding());
        if labels.len() > CLASS_COLOURS.len() {
            board.name_groups(&mut canvas, regions, labels);
        }
        canvas.class_legend(name, labels, board.area.height);
    }
    Ok(canvas.titled("U-matrix", &facts))
}

pub fn hits(scene: &mut Scene<'_>, map: &Map<f64>) -> Result<Canvas, Error> {
    let ((hits, fact), lattice) = (census(scene, map)?, map.som.lattice());
    let (board, hits, mut canvas) = (board(lattice), hits.unwrap_or_default(), Canvas::default());
    let most = hits.iter().copied().fold(1, usize::max);
    let (ramp, style) = (Ramp::blues(most as f64), Style::SMALL.centred());
    board.paint(&mut canvas, |unit| ramp.colour(hits[unit] as f64));
    if board.pitch >= (style.width(&most.to_string()) + 4.0).max(18.0) {
        board.borders(&mut canvas, &Vec::from_iter(0..hits.len()), WHITE);
        for (unit, &rows) in hits.iter().enumerate().filter(|(_, rows)| **rows > 0) {
            let style = style.coloured(ramp.colour(rows as f64).contrast());
            canvas.text(board.centre(unit), &rows.to_string(), style);
        }
    }
    board.coordinates(&mut canvas);
    let axis = Axis::exact("rows", ramp.range).whole();
    canvas.colour_bar_at(canvas.beside(), &axis, &ramp, board.area.height.clamp(200.0, 320.0));
    let empty = count(hits.iter().filter(|&&rows| rows == 0).count(), "empty unit");
    Ok(canvas.titled("Hits", &[describe(lattice), fact, empty]))
}

pub fn components(encoding: &Encoding, map: &Map<f64>) -> Canvas {
    let (lattice, weights) = (map.som.lattice(), map.som.weights());
    let codings = Vec::from_iter(encoding.codings());
    let (names, mut canvas) = (encoding.names(), Canvas::default());
    let shown = names.len().min(MOST_PLANES);
    let (side, columns) = (if shown <= 9 { 240.0 } else { 150.0 }, (shown - 1).isqrt() + 1);
    let size = Board::new(lattice, Rect::new((0.0, 0.0), side, side)).area;
    let (height, mut left) = (size.height.max(80.0), 0.0);
    let titles = Style::LABEL.shorten_all(&names[..shown], size.width.max(120.0) + 40.0);
    // Column by column, since the widths of the bars' labels decide where the next one starts.
    for first in 0..columns {
        for (row, input) in (first..shown).step_by(columns).enumerate() {
            let top = row as f64 * (height + 44.0);
            let board = Board::new(lattice, Rect::new((left, top), side, side));
            let value = |unit: usize| codings[input].invert(weights[(unit, input)]);
            let ramp = Ramp::viridis((0..lattice.units()).map(value));
            let colour = |unit| ramp.colour(value(unit));
            if shown * lattice.units() > MOST_HEXAGONS {
                board.paint_bricks(&mut canvas, colour);
            } else {
                board.paint(&mut canvas, colour);
            }
            canvas.text((left, top - 14.0), &titles[input], Style::LABEL);
            let at = (board.area.right() + 8.0, top);
            canvas.colour_bar_at(at, &Axis::exact("", ramp.range), &ramp, height.min(199.0));
        }
        left = canvas.beside().0;
    }
    let units = "weights in the data's units".to_owned();
    canvas.titled(
        "Component planes",
        &[describe(lattice), units, first_of(shown, names.len(), "input")],
    )
}

pub fn clusters(encoding: &Encoding, map: &Map<f64>) -> Canvas {
    let (lattice, clusters) = (map.som.lattice(), map.clusters.as_deref().unwrap_or_default());
    let (board, mut canvas) = (board(lattice), Canvas::default());
    let number = clusters.iter().max().map_or(0, |last| last + 1);
    let colour = |cluster: usize| Colour::of_class(cluster).pale();
    board.paint(&mut canvas, |unit| colour(clusters[unit]));
    if board.pitch >= 18.0 {
        board.borders(&mut canvas, &Vec::from_iter(0..clusters.len()), WHITE);
    }
    board.borders(&mut canvas, clusters, if board.pitch >= 18.0 { INK } else { MUTED });
    let names: Vec<String> = (0..number).map(|cluster| cluster.to_string()).collect();
    board.name_groups(&mut canvas, clusters, &names);
    board.coordinates(&mut canvas);

    let weight = |unit: usize| map.hits.as_ref().map_or(1, |hits| hits[unit]);
    let mut sizes = vec![0; number];
    clusters.iter().enumerate().for_each(|(unit, &cluster)| sizes[cluster] += weight(unit));
    let votes = map.labels.iter().flatten().enumerate();
    let votes = votes.map(|(unit, &class)| (clusters[unit], class, weight(unit)));
    let (labels, noun) = (classes(encoding).1, if map.hits.is_some() { "row" } else { "unit" });
    let entry = |(cluster, class): (usize, Option<usize>)| {
        let label =
            class.map(|class| format!(" ({})", Style::LABEL.shorten(&labels[class], 100.0)));
        let text =
            format!("{cluster}: {}{}", count(sizes[cluster], noun), label.unwrap_or_default());
        (Swatch::Patch(colour(cluster)), text)
    };
    let entries: Vec<_> = commonest(number, votes).into_iter().enumerate().map(entry).collect();
    let title = if labels.is_empty() { "cluster" } else { "cluster (main class)" };
    canvas.legend(title, &entries, board.area.height);
    canvas.titled("Clusters", &[describe(lattice), count(number, "cluster")])
}
