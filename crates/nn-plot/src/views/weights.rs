//! Weights as images, or as a matrix.

use nn_core::{Feedforward, Weights};
use nn_io::{Encoding, Map, Memory};

use super::{
    first_of,
    network::{output_names, spell},
};
use crate::draw::{Canvas, Colour, GRID, MUTED, Ramp, Rect, Style, count};

pub const MOST_IMAGES: usize = 64;

/// The height and width of the image that the inputs form: as the training file said, or else a
/// square, if they make one and are at least `least`.
pub fn image_shape(encoding: &Encoding, least: usize) -> Option<(usize, usize)> {
    let (width, side) = (encoding.width(), encoding.width().isqrt());
    let is_square = side * side == width && width >= least && width == encoding.inputs.len();
    encoding.source.image_shape.or(is_square.then_some((side, side)))
}

/// Draws one image of this height and width, whose longer side is about `side` pixels.
pub fn image(
    canvas: &mut Canvas,
    at: (f64, f64),
    (side, (height, width)): (f64, (usize, usize)),
    colour: impl Fn(usize) -> Option<Colour>,
) -> Rect {
    let pixel = side / height.max(width) as f64;
    // Whole pixels keep the cells equal.
    let pixel = if pixel > 1.0 { pixel.floor() } else { pixel };
    let area = Rect::new(at, (pixel * width as f64).max(1.0), (pixel * height as f64).max(1.0));
    canvas.raster(area, (width, height), |x, y| colour(y * width + x));
    canvas.outline(area, GRID);
    area
}

/// Draws a titled image for each name, in so many columns, from the colour of each image's cells.
pub fn gallery(
    canvas: &mut Canvas,
    (names, columns): (&[String], usize),
    shape: (usize, usize),
    colour: impl Fn(usize, usize) -> Option<Colour>,
) {
    let (side, mut top) = (if names.len() <= 16 { 112.0 } else { 84.0 }, 0.0);
    let names = Style::SMALL.shorten_all(names, side);
    for (row, names) in names.chunks(columns.max(1)).enumerate() {
        let mut bottom = top;
        for (column, name) in names.iter().enumerate() {
            let at = (column as f64 * (side + 10.0), top);
            let area =
                image(canvas, at, (side, shape), |cell| colour(row * columns + column, cell));
            canvas.text((at.0, top - 9.0), name, Style::SMALL);
            bottom = area.bottom();
        }
        top = (bottom + 26.0).round();
    }
}

/// The columns of a gallery of so many images.
pub fn gallery_columns(images: usize) -> usize {
    (images * 3 / 2).isqrt().clamp(images.min(5), 8)
}

/// Draws cells by row and column. Each side has a title and names, of which as many as fit are shown.
pub fn matrix(
    canvas: &mut Canvas,
    area: Rect,
    (row_title, rows): (&str, &[String]),
    (column_title, columns): (&str, &[String]),
    colour: impl Fn(usize, usize) -> Colour,
) {
    canvas.raster(area, (columns.len(), rows.len()), |column, row| Some(colour(row, column)));
    canvas.outline(area, MUTED);
    let style = if rows.len().max(columns.len()) > 12 { Style::SMALL } else { Style::LABEL };
    let fitting = |names: &[String], length: f64| {
        let step = (13.0 * names.len() as f64 / length).ceil().max(1.0) as usize;
        let shares =
            (0..names.len()).step_by(step).map(|at| (at as f64 + 0.5) / names.len() as f64);
        let names: Vec<&String> = names.iter().step_by(step).collect();
        (Vec::from_iter(shares), style.shorten_all(&names, 170.0))
    };
    let (shares, names) = fitting(rows, area.height);
    for (share, name) in shares.into_iter().zip(&names) {
        canvas.text((area.x - 7.0, area.at(0.0, share).1), name, style.ending());
    }
    let (shares, names) = fitting(columns, area.width);
    let is_level = style.widest(&names) + 6.0 <= area.width / names.len() as f64;
    for (share, name) in shares.into_iter().zip(&names) {
        let (drop, style) =
            if is_level { (13.0, style.centred()) } else { (7.0, style.ending().upright()) };
        canvas.text((area.at(share, 0.0).0, area.bottom() + drop), name, style);
    }
    let (bounds, middle, title) = (canvas.bounds(), area.at(0.5, 0.5), Style::CAPTION.centred());
    canvas.text((bounds.x - 14.0, middle.1), row_title, title.upright());
    canvas.text((middle.0, bounds.bottom() + 14.0), column_title, title);
}

/// Inputs down and units across, with the numbers written in if there is room.
fn weight_matrix(
    weights: Weights<'_, f64>,
    inputs: &[String],
    units: &[String],
    title: &str,
) -> Canvas {
    let (ramp, mut canvas) = (Ramp::signed(weights.iter().copied()), Canvas::default());
    let length = |cells: usize, widest: f64| {
        // The file grows with the cells that are told apart.
        let most = if weights.len() > 90_000 { 300.0 } else { 720.0 };
        let cell = (most / cells as f64).min(widest);
        if cell >= 1.0 { cell.floor() * cells as f64 } else { most }
    };
    let area = Rect::new((0.0, 0.0), length(units.len(), 64.0), length(inputs.len(), 30.0));
    let colour = |input: usize, unit: usize| ramp.colour(weights[(unit, input)]);
    matrix(&mut canvas, area, ("input", inputs), ("unit", units), colour);
    if units.len() <= 12 && inputs.len() <= 40 {
        for (input, unit) in
            (0..inputs.len()).flat_map(|input| (0..units.len()).map(move |unit| (input, unit)))
        {
            let at = area.at(
                (unit as f64 + 0.5) / units.len() as f64,
                (input as f64 + 0.5) / inputs.len() as f64,
            );
            let style = Style::SMALL.centred().coloured(colour(input, unit).contrast());
            canvas.text(at, &spell(weights[(unit, input)]), style);
        }
    }
    canvas.colour_bar("weight", &ramp, area.height);
    canvas.titled(title, &[count(inputs.len(), "input"), count(units.len(), "unit")])
}

fn numbered(range: std::ops::Range<usize>) -> Vec<String> {
    range.map(|number| number.to_string()).collect()
}

pub fn of_first_layer(encoding: &Encoding, network: &Feedforward<f64>) -> Canvas {
    let (weights, title) = (network.weights(0), "Weights of the first layer");
    let units = match network.layers() {
        [_] => output_names(encoding, weights.nrows()),
        _ => numbered(1..weights.nrows() + 1),
    };
    let Some(shape) = image_shape(encoding, 64) else {
        return weight_matrix(weights, &encoding.names(), &units, title);
    };
    let (shown, mut canvas) = (units.len().min(MOST_IMAGES), Canvas::default());
    // A few extreme weights would leave all the others pale.
    let mut sizes: Vec<f64> = weights.rows(0, shown).iter().map(|weight| weight.abs()).collect();
    let rank = (sizes.len() - 1) * 998 / 1000;
    let ramp = Ramp::signed([*sizes.select_nth_unstable_by(rank, f64::total_cmp).1]);
    let colour = |unit, input| Some(ramp.colour(weights[(unit, input)]));
    gallery(&mut canvas, (&units[..shown], gallery_columns(shown)), shape, colour);
    canvas.colour_bar("weight", &ramp, canvas.bounds().bottom());
    let layout = format!("each unit's inputs as {} × {}", shape.1, shape.0);
    let ends = "colours end at the 99.8th percentile".to_owned();
    canvas.titled(title, &[layout, ends, first_of(shown, units.len(), "unit")])
}

pub fn of_memory(encoding: &Encoding, memory: &Memory<f64>) -> Canvas {
    let names = encoding.names();
    weight_matrix(memory.network.weights(), &names, &names, "Weights between the units")
}

pub fn of_map(encoding: &Encoding, map: &Map<f64>) -> Canvas {
    let (weights, lattice, title) =
        (map.som.weights(), map.som.lattice(), "Weights of the map's units");
    let Some(shape) = image_shape(encoding, 64) else {
        return weight_matrix(weights, &encoding.names(), &numbered(0..lattice.units()), title);
    };
    let spread = |cells: usize| {
        let shown = cells.min(MOST_IMAGES.isqrt());
        (0..shown).map(move |index| index * (cells - 1) / (shown - 1).max(1))
    };
    let row = |y: usize| spread(lattice.width()).map(move |x| y * lattice.width() + x);
    let units: Vec<usize> = spread(lattice.height()).flat_map(row).collect();
    let names: Vec<String> =
        units.iter().map(|&unit| format!("{:?}", lattice.coordinates(unit))).collect();
    let (codings, mut canvas) = (Vec::from_iter(encoding.codings()), Canvas::default());
    let value = |image: usize, input: usize| codings[input].invert(weights[(units[image], input)]);
    let ramp = Ramp::greys(
        (0..units.len() * codings.len()).map(|at| value(at / codings.len(), at % codings.len())),
    );
    let colour = |image, input| Some(ramp.colour(value(image, input)));
    gallery(&mut canvas, (&names, spread(lattice.width()).len()), shape, colour);
    canvas.colour_bar("weight, in the data's units", &ramp, canvas.bounds().bottom());
    canvas.titled(
        title,
        &[format!("{} of {}, by x and y", units.len(), count(lattice.units(), "unit"))],
    )
}
