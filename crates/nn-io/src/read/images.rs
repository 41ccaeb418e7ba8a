//! Small images as rows of grey pixels, from 0 (black) to 255 (white).

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::array;
use crate::table::column::Role;
use crate::table::error::Result;
use crate::table::matrix::Values;
use crate::table::origin::Origin;
use crate::{Column, Format, Problem, Table, limits};

/// One row for each image, in the order of their paths. The label is the file's name without its
/// ending or, for an image in a subfolder, that folder's name.
pub(super) fn read_folder(name: &str, folder: &Path) -> Result<Table> {
    let mut images = Images::default();
    for entry in entries(folder)? {
        let (label, files) = if entry.is_dir() {
            (entry.file_name(), entries(&entry)?)
        } else {
            (entry.file_stem(), vec![entry.clone()])
        };
        let label = label.unwrap_or_default().to_string_lossy();
        for path in files.iter().filter(|path| has_image_ending(path) && path.is_file()) {
            let added =
                File::open(path).map_err(Into::into).and_then(|file| images.add(&label, file));
            added.map_err(|error| error.in_file(&path.to_string_lossy()))?;
        }
    }
    images.table(name)
}

pub(super) fn read_one(name: &str, input: impl Read) -> Result<Table> {
    let mut images = Images::default();
    images.add(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy(), input)?;
    images.table(name)
}

/// What a folder holds, sorted, without hidden files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Also for formats that cannot be read, so that they are refused rather than passed over.
fn has_image_ending(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok()
}

#[derive(Default)]
struct Images {
    shape: Option<(usize, usize)>,
    pixels: Vec<u8>,
    labels: Vec<String>,
}

impl Images {
    fn add(&mut self, label: &str, input: impl Read) -> Result<()> {
        // Far more than the largest image that fits in a row, even as text.
        const MOST_BYTES: u64 = 16 << 20;
        let damaged = |error| Problem::damaged("PNG, JPEG, BMP, PBM, PGM or PPM", error);
        let mut bytes = Vec::new();
        input.take(MOST_BYTES).read_to_end(&mut bytes)?;
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        array::Shape::new(&[self.labels.len() + 1, height as usize, width as usize], "image")?;
        limits::COLUMNS.check(height * width + 1)?;

        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        let image = image.into_luma_alpha8();
        let found = (image.height() as usize, image.width() as usize);
        let expected = *self.shape.get_or_insert(found);
        if found != expected {
            return Err(Problem::ImageSize { expected, found }.into());
        }
        // What is transparent shows the white of the page.
        let on_white =
            |[grey, alpha]: [u8; 2]| 255 - (u16::from(255 - grey) * u16::from(alpha) / 255) as u8;
        self.pixels.extend(image.pixels().map(|pixel| on_white(pixel.0)));
        self.labels.push(label.to_owned());
        Ok(())
    }

    fn table(self, name: &str) -> Result<Table> {
        let (height, width) = self.shape.ok_or(Problem::NoImages)?;
        let mut columns = array::columns(Values::Bytes(self.pixels), height * width, Role::Pixel);
        columns.push(Column::words("label", self.labels));
        let mut table = Table::new(columns, Origin::new(name, false), Format::Images);
        (table.image_shape, table.targets) = (self.shape, vec![height * width]);
        Ok(table)
    }
}
