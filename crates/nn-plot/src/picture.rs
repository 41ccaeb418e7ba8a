//! A finished picture, and its files.

use std::{io::Write, path::Path};

use nn_io::OutputFile;

use crate::{Error, Kind, draw::Canvas};

/// The type of a picture's file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Vectors, with labels as text.
    Svg,
    /// Pixels, at twice the SVG's size.
    #[cfg(feature = "png")]
    Png,
}

impl Format {
    /// The format that a file's name ends in.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            #[cfg(feature = "png")]
            Some("png") => Ok(Self::Png),
            _ => Err(Error::UnknownFormat {
                expected: if cfg!(feature = "png") {
                    ".svg or .png"
                } else {
                    ".svg (.png takes the feature `png`)"
                },
                found: path.display().to_string(),
            }),
        }
    }
}

/// What [`Plot::draw`](crate::Plot::draw) gives.
#[derive(Debug, Clone)]
pub struct Picture {
    pub(crate) kind: Kind,
    pub(crate) canvas: Canvas,
    pub(crate) notes: Vec<String>,
}

impl Picture {
    /// What it shows.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What was odd about the data.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// An SVG document that refers to no other file.
    pub fn to_svg(&self) -> String {
        self.canvas.svg()
    }

    /// A PNG file. Characters that the embedded font lacks come from the system's fonts; those that
    /// no font has are numbered, with their code points at the foot of the picture.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        crate::png::render(self.canvas.clone()).map_err(Error::Png)
    }

    /// Saves it in the [`Format`] of the file's name. A failure leaves an older file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_to(OutputFile::create(path).map_err(Error::io)?)
    }

    /// As [`save`](Self::save), to a file that was checked before the work of drawing.
    pub fn save_to(&self, mut file: OutputFile) -> Result<(), Error> {
        let bytes = match Format::of(file.path())? {
            Format::Svg => self.to_svg().into_bytes(),
            #[cfg(feature = "png")]
            Format::Png => self.to_png()?,
        };
        file.write_all(&bytes).map_err(Error::io)?;
        file.commit().map_err(Error::io)
    }
}
