//! A diagram of a feedforward network.

use nn_core::Feedforward;
use nn_io::{Encoding, Targets};

use super::greatest;
use crate::draw::{BLUE, Canvas, INK, Point, RED, Style, Swatch, count, number, whole};

/// Of a wider layer, those units are drawn whose weights are largest.
const MOST_UNITS: usize = 16;
/// All but so many of the largest weights are drawn faintly.
const MOST_BOLD: usize = 80;
/// Up to this many weights are written out.
const MOST_NUMBERS: usize = 24;

pub fn output_names(encoding: &Encoding, outputs: usize) -> Vec<String> {
    match &encoding.targets {
        Targets::Numbers(_) => encoding.targets.names().into_iter().map(String::from).collect(),
        Targets::Classes(classes) => match classes.labels.labels() {
            [_, second] if outputs == 1 => vec![format!("{} = {second}", classes.name)],
            labels => labels.to_vec(),
        },
        _ => (1..=outputs).map(|unit| format!("y{unit}")).collect(),
    }
}

/// A weight, in a few characters.
pub fn spell(weight: f64) -> String {
    match weight.abs() {
        ..10.0 => number(weight, 0.01),
        ..1e4 => number(weight, 1.0),
        _ => format!("{weight:.0e}").replace('-', "−"),
    }
}

/// The inputs, or a layer.
struct Column {
    units: usize,
    /// The units that are drawn, with their places.
    shown: Vec<(usize, Point)>,
}

fn columns(network: &Feedforward<f64>, (across, height): Point) -> Vec<Column> {
    let layers = network.layers().len();
    let column = |index: usize| {
        let strengths: Vec<f64> = if index < layers {
            network.weights(index).column_iter().map(|leaving| leaving.norm_squared()).collect()
        } else {
            network.weights(index - 1).row_iter().map(|arriving| arriving.norm_squared()).collect()
        };
        let shown = greatest(&strengths, MOST_UNITS);
        let down = height / shown.len() as f64;
        let place = |(at, unit)| (unit, (across * index as f64, down * (at as f64 + 0.5)));
        Column { units: strengths.len(), shown: shown.into_iter().enumerate().map(place).collect() }
    };
    (0..=layers).map(column).collect()
}

/// Each weight that is drawn, the smallest first, with its ends and the place for its number.
fn links(network: &Feedforward<f64>, columns: &[Column]) -> Vec<(f64, [Point; 2], Point)> {
    let mut links = Vec::new();
    for (layer, pair) in columns.windows(2).enumerate() {
        for (&(from, start), &(to, end)) in
            pair[0].shown.iter().flat_map(|a| pair[1].shown.iter().map(move |b| (a, b)))
        {
            // Near the end where the links have fanned out, and away from where they cross.
            let along = if pair[0].units > pair[1].units { 0.3 } else { 0.7 };
            let label = (start.0 + along * (end.0 - start.0), start.1 + along * (end.1 - start.1));
            links.push((network.weights(layer)[(to, from)], [start, end], label));
        }
    }
    links.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    links
}

/// What is done to the inputs before the weights meet them.
fn treatment(encoding: &Encoding) -> &'static str {
    let is_scaled = encoding.scales().iter().any(|&scale| scale != nn_core::Scale::NONE);
    let is_compressed = encoding.inputs.iter().any(|input| input.coding.is_compressed());
    if is_compressed {
        "compressed and scaled"
    } else if is_scaled {
        "scaled"
    } else {
        "raw"
    }
}

pub fn draw(encoding: &Encoding, network: &Feedforward<f64>) -> Canvas {
    let (layers, mut canvas) = (network.layers(), Canvas::default());
    let widest = layers.iter().map(|layer| layer.units()).fold(network.inputs(), usize::max);
    let weights: usize = layers.iter().map(|layer| layer.inputs() * layer.units()).sum();
    let is_small = weights <= MOST_NUMBERS && widest <= 8;
    let (radius, down) = if is_small { (20.0, 90.0) } else { (8.0, 30.0) };
    let height = (down * widest.min(MOST_UNITS) as f64).clamp(180.0, 560.0);
    let columns = columns(network, (if layers.len() > 3 { 170.0 } else { 250.0 }, height));

    let links = links(network, &columns);
    let largest = links.last().map_or(0.0, |link| link.0.abs());
    for (rank, &(weight, ends, _)) in (0..links.len()).rev().zip(&links) {
        let (share, colour) =
            (weight.abs() / largest.max(1e-300), if weight < 0.0 { RED } else { BLUE });
        let is_faint = !is_small && (share < 0.25 || rank >= MOST_BOLD);
        let (colour, share) = if is_faint { (colour.pale(), share / 3.0) } else { (colour, share) };
        canvas.line(ends, colour, 0.4 + share * if is_small { 4.6 } else { 2.8 });
    }

    for (index, column) in columns.iter().enumerate() {
        let (layer, x) = (index.checked_sub(1), column.shown[0].1.0);
        for &(unit, (x, y)) in &column.shown {
            let radius = if layer.is_some() { radius } else { 6.0 };
            canvas.push(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="white" stroke="{INK}" stroke-width="1.2"/>"#));
            if let Some(biases) = layer.and_then(|layer| network.biases(layer)).filter(|_| is_small)
            {
                canvas.text((x, y), &spell(biases[unit]), Style::SMALL.centred());
            }
        }
        let heading = match layer {
            None => count(column.units, "input"),
            Some(layer) => format!("{} {}", whole(column.units), network.activation(layer)),
        };
        canvas.text((x, -12.0), &Style::LABEL.shorten(&heading, 160.0), Style::LABEL.centred());
        let hidden = column.units - column.shown.len();
        let more = if hidden > 0 { format!("and {} more", whole(hidden)) } else { String::new() };
        canvas.text((x, height + 8.0), &more, Style::CAPTION.centred());
    }
    for (column, names, shift, style) in [
        (&columns[0], encoding.names(), -13.0, Style::LABEL.ending()),
        (
            &columns[layers.len()],
            output_names(encoding, network.outputs()),
            radius + 7.0,
            Style::LABEL,
        ),
    ] {
        let names: Vec<&String> = column.shown.iter().map(|&(unit, _)| &names[unit]).collect();
        for (name, (_, (x, y))) in style.shorten_all(&names, 200.0).iter().zip(&column.shown) {
            canvas.text((x + shift, *y), name, style);
        }
    }
    if is_small {
        canvas.tags(canvas.bounds(), links.iter().map(|&(weight, _, at)| (at, spell(weight))));
    }
    let entries = [(BLUE, "positive"), (RED, "negative")];
    canvas.legend(
        "weight",
        &entries.map(|(colour, name)| (Swatch::Line(colour), name.to_owned())),
        height,
    );

    let shape: Vec<String> = columns.iter().map(|column| column.units.to_string()).collect();
    let facts = [
        (true, format!("{}, on {} inputs", count(weights, "connection"), treatment(encoding))),
        (!is_small, format!("the thickest line is ±{}", spell(largest))),
        (is_small && network.biases(0).is_some(), "each unit holds its bias".to_owned()),
        (
            widest > MOST_UNITS,
            format!("of a wide layer, the {MOST_UNITS} units with the largest weights"),
        ),
    ];
    let facts = facts.map(|(applies, fact)| if applies { fact } else { String::new() });
    canvas.titled(&format!("Network {}", shape.join("-")), &facts)
}
