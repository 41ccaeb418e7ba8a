//! Self-organizing maps.

use nn_plot::{
    Kind,
    io::networks::{Cells, Lattice},
};

use crate::{Svg, draw, models::map, numbers};

type Point = (f64, f64);

fn lattice(width: usize, height: usize) -> Lattice {
    Lattice::new(width, height, Cells::Hexagonal).unwrap()
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The corners of each cell, in pixels, from paths of the form `Mx y v_ l_ _ _ _ v_ l_ _ z`.
fn cells(svg: &Svg) -> Vec<Vec<Point>> {
    let paths = svg.each("path", |node| {
        let group = node.parent().filter(|group| group.attribute("class") == Some("units"))?;
        Some((numbers(group.attribute("transform")?), node.attribute("d")?.replace('-', " -")))
    });
    let mut cells = Vec::new();
    for (transform, path) in paths {
        for outline in path.split_terminator('z').map(numbers) {
            let [x, y, down, a, b, c, d, up, e, f] = outline[..] else { panic!("{outline:?}") };
            let moves = [(x, y), (0.0, down), (a, b), (c, d), (0.0, up), (e, f)];
            let corners = moves.iter().scan((transform[0], transform[1]), |pen, by| {
                *pen = (pen.0 + by.0 * transform[2], pen.1 + by.1 * transform[3]);
                Some(*pen)
            });
            cells.push(corners.collect());
        }
    }
    cells
}

#[test]
fn hexagons_are_regular_and_share_a_side_with_each_neighbour() {
    let lattice = lattice(5, 4);
    let svg = draw(&map(lattice), Kind::UMatrix, "");
    let centres = [&svg.markers(0)[..10], &svg.markers(1)[..10]].concat();
    let (cells, side) = (cells(&svg), distance(centres[0], centres[1]) / 3f64.sqrt());
    assert_eq!(cells.len(), 20);
    let is_side = |a: Point, b: Point| (distance(a, b) - side).abs() < 0.1;
    let around = |centre: &Point| {
        cells.iter().find(|cell| cell.iter().all(|&corner| is_side(corner, *centre))).unwrap()
    };
    let cells: Vec<_> = centres.iter().map(around).collect();
    for (unit, cell) in cells.iter().enumerate() {
        assert!((0..6).all(|corner| is_side(cell[corner], cell[(corner + 1) % 6])));
        for (other, theirs) in cells.iter().enumerate().take(unit) {
            let shared = cell.iter().filter(|&&a| theirs.iter().any(|&b| distance(a, b) < 0.1));
            assert_eq!(shared.count(), if lattice.are_neighbors(unit, other) { 2 } else { 0 });
        }
    }
}

#[test]
fn a_map_needs_no_data() {
    let model = map(lattice(3, 2));
    draw(&model, Kind::UMatrix, "").shows(&[
        "3 × 2 hexagonal map",
        "15 training rows",
        "low",
        "high",
    ]);
    draw(&model, Kind::Hits, "").shows(&["1 empty unit", "5"]);
    draw(&model, Kind::Clusters, "").shows(&["0: 3 rows (low)", "1: 12 rows (high)"]);
    draw(&model, Kind::Components, "").shows(&["a", "100", "150"]);
    draw(&model, Kind::Weights, "").shows(&["6 units", "5.00"]);
}

#[test]
fn data_replaces_the_stored_hits() {
    let (model, rows) = (map(lattice(3, 2)), "a,side\n101,high\n99,high\n100,low\n150,high\n");
    draw(&model, Kind::Hits, rows).shows(&["4 rows", "4 empty units", "3"]);
    // Each class keeps the three units that predict it; and the legend has a marker too.
    let svg = draw(&model, Kind::UMatrix, rows);
    assert_eq!(svg.shows(&["4 rows", "small markers are empty units"]).markers(1).len(), 4);
    draw(&model, Kind::Confusion, rows).shows(&["accuracy 50.0%"]);
}

#[test]
fn every_shape_of_lattice_is_drawn_in_a_small_file() {
    let rectangular = Lattice::new(4, 3, Cells::Rectangular).unwrap();
    for (lattice, name) in [
        (lattice(1, 1), "chain of 1 unit"),
        (lattice(1, 7), "chain of 7 units"),
        (lattice(5000, 1).torus().unwrap(), "ring of 5,000 units"),
        (lattice(50, 50), "50 × 50 hexagonal map"),
        (rectangular.torus().unwrap(), "4 × 3 rectangular torus: opposite edges meet"),
    ] {
        for kind in [Kind::UMatrix, Kind::Hits, Kind::Components, Kind::Clusters] {
            assert!(draw(&map(lattice), kind, "").shows(&[name]).0.len() < 300_000);
        }
    }
}
