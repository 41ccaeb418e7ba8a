//! Small images as rows of grey pixels, from 0 (black) to 255 (white).

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::array;
use crate::error::{Problem, ReadError, Result};
use crate::limits;
use crate::note::{Format, ReadNote};
use crate::table::column::Role;
use crate::table::matrix::Values;
use crate::table::origin::Origin;
use crate::table::{Column, Table};

/// A 16-bit grey is this many times the 8-bit one.
const DEEP: u16 = 257;
/// Strokes that are all this light would not show on white.
const NEARLY_WHITE: u16 = 224 * DEEP;

/// One row for each image, in the order of their paths. The label is the file's name without its
/// ending or, for an image in a subfolder, that folder's name.
pub(super) fn read_folder(name: &str, folder: &Path) -> Result<Table> {
    let (mut images, mut others) = (Images::default(), Vec::new());
    let within =
        |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
    for entry in entries(folder)? {
        let (label, paths) = if entry.is_dir() {
            (entry.file_name(), entries(&entry)?)
        } else {
            (entry.file_stem(), vec![entry.clone()])
        };
        let label = label.unwrap_or_default().to_string_lossy();
        for path in paths {
            let named = |error: ReadError| error.in_file(&path.to_string_lossy());
            if path.is_dir() && !entries(&path)?.is_empty() {
                return Err(named(Problem::DeepImages.into()));
            } else if path.is_file() && has_image_ending(&path) {
                let file = File::open(&path).map_err(|error| named(error.into()))?;
                images.add(&label, within(&path), file).map_err(named)?;
            } else if path.is_file() {
                others.push(within(&path));
            }
        }
    }
    let mut table = images.table(name)?;
    let files = others.len();
    table
        .notes
        .extend(others.into_iter().next().map(|first| ReadNote::SkippedFiles { files, first }));
    Ok(table)
}

pub(super) fn read_one(name: &str, input: impl Read) -> Result<Table> {
    let mut images = Images::default();
    images.add(
        &Path::new(name).file_stem().unwrap_or_default().to_string_lossy(),
        name.into(),
        input,
    )?;
    images.table(name)
}

/// What a folder holds, without hidden files, and with `2` before `10`.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}

/// Also for formats that cannot be read, so that they are refused rather than passed over.
fn has_image_ending(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok()
}

fn decode(input: impl Read, rows: usize) -> Result<DynamicImage> {
    // Far more than the largest image that fits in a row, even as text.
    const MOST_BYTES: u64 = 16 << 20;
    let damaged = |error| Problem::damaged("PNG, JPEG, BMP, PBM, PGM or PPM", error);
    let mut bytes = Vec::new();
    input.take(MOST_BYTES).read_to_end(&mut bytes)?;
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    array::Shape::new(&[rows, height as usize, width as usize], "image")?;
    limits::COLUMNS.check(height * width + 1)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image)
}

#[derive(Default)]
struct Images {
    shape: Option<(usize, usize)>,
    /// The pixels take a byte each, until an image has 16 bits.
    bytes: Vec<u8>,
    deep: Vec<f32>,
    labels: Vec<String>,
    files: Vec<String>,
    in_colour: usize,
}

impl Images {
    fn add(&mut self, label: &str, file: String, input: impl Read) -> Result<()> {
        let image = decode(input, self.labels.len() + 1)?;
        let found = (image.height() as usize, image.width() as usize);
        let expected = *self.shape.get_or_insert(found);
        if found != expected {
            return Err(Problem::ImageSize { expected, found }.into());
        }
        let is_coloured =
            |[red, green, blue, alpha]: [u8; 4]| alpha > 0 && (red != green || red != blue);
        let colour = image.color();
        self.in_colour += usize::from(
            colour.has_color() && image.to_rgba8().pixels().any(|it| is_coloured(it.0)),
        );

        let is_deep = colour.bytes_per_pixel() > colour.channel_count();
        let image =
            if is_deep { image } else { image.into_luma_alpha8().into() }.into_luma_alpha16();
        // What is transparent shows the white of the page, or black under white strokes.
        let mut drawn = image.pixels().filter(|pixel| pixel[1] > 0).peekable();
        let is_white = drawn.peek().is_some() && drawn.all(|pixel| pixel[0] >= NEARLY_WHITE);
        let page = if is_white { 0.0 } else { f32::from(u16::MAX) };
        let greys = image.pixels().map(|pixel| {
            let [grey, alpha] = pixel.0.map(f32::from);
            (page + (grey - page) * (alpha / f32::from(u16::MAX))) / f32::from(DEEP)
        });
        if is_deep || !self.deep.is_empty() {
            self.deep.extend(self.bytes.drain(..).map(f32::from).chain(greys));
        } else {
            self.bytes.extend(greys.map(|grey| grey.ceil() as u8));
        }
        self.labels.push(label.to_owned());
        self.files.push(file);
        Ok(())
    }

    fn table(self, name: &str) -> Result<Table> {
        let (height, width) = self.shape.ok_or(Problem::NoImages)?;
        let pixels = if self.deep.is_empty() {
            Values::Bytes(self.bytes)
        } else {
            Values::Single(self.deep)
        };
        let mut columns = array::columns(pixels, height * width, Role::Pixel);
        columns.push(Column::words("label", self.labels));
        let mut table = Table::new(columns, Origin::new(name, false), Format::Images);
        (table.about.image_shape, table.targets, table.files) =
            (self.shape, vec![height * width], self.files);
        table.notes.extend(
            (self.in_colour > 0).then_some(ReadNote::DroppedColour { images: self.in_colour }),
        );
        Ok(table)
    }
}
