//! The choice of a picture.

use nn_io::{Model, Table, Threads};

use crate::{Error, Kind, Picture, views::Scene};

/// What to draw.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | [`data`](Self::data) | none | The rows to show with the model |
/// | [`kind`](Self::kind) | the most useful for the model | What is shown |
/// | [`steps`](Self::steps) | a tenth of the rows, from 3 to 50 | The length of a series' forecast |
/// | [`label`](Self::label) | the first column of labels that is no input | The classes in a projection |
/// | [`threads`](Self::threads) | one | For predictions; the picture does not depend on it |
#[derive(Debug, Clone)]
#[must_use]
pub struct Plot<'a> {
    pub(crate) model: &'a Model,
    pub(crate) data: Option<&'a Table>,
    kind: Option<Kind>,
    pub(crate) steps: Option<usize>,
    pub(crate) label: Option<&'a str>,
    pub(crate) threads: &'a Threads,
}

impl<'a> Plot<'a> {
    /// A picture of this model.
    pub fn new(model: &'a Model) -> Self {
        Self { model, data: None, kind: None, steps: None, label: None, threads: Threads::one() }
    }

    /// Shows these rows. Read them with the [reader](nn_io::Encoding::reader) of the model's encoding.
    pub fn data(self, table: &'a Table) -> Self {
        Self { data: Some(table), ..self }
    }

    /// Draws this kind.
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Forecasts so many rows past the end of a series.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Marks the points of a projection by this column of the data.
    pub fn label(self, column: &'a str) -> Self {
        Self { label: Some(column), ..self }
    }

    /// Predicts with these threads.
    pub fn threads(self, threads: &'a Threads) -> Self {
        Self { threads, ..self }
    }

    /// Draws the picture. If the kind does not suit the model, the error lists those that do.
    pub fn draw(&self) -> Result<Picture, Error> {
        let network = &*self.model.network::<f64>()?;
        let suits = |kind: &Kind| kind.lacks(self.model, network).is_none();
        let is_fed = |kind: &Kind| self.data.is_some() || !kind.needs_data(network);
        let preferred = || Kind::preferred(self.model).iter().copied().filter(suits);
        let kind = (self.kind.or_else(|| preferred().find(is_fed)).or_else(|| preferred().next()))
            .unwrap_or(Kind::Curve);

        if let Some(needs) = kind.lacks(self.model, network).or((!is_fed(&kind)).then_some("data"))
        {
            let (with_data, alone) =
                Kind::ALL.iter().copied().filter(suits).partition(|kind| kind.needs_data(network));
            return Err(Error::Unsuitable { kind, needs, alone, with_data });
        }
        for (is_given, option, suits) in [
            (self.steps.is_some(), "a number of steps", Kind::Series),
            (self.label.is_some(), "a label column", Kind::Projection),
        ] {
            if is_given && kind != suits {
                return Err(Error::NotApplicable { option, suits, found: kind });
            }
        }

        let mut scene = Scene { plot: self, network, notes: Vec::new() };
        match self.data {
            Some(_) if !kind.uses_data(network) => {
                scene.notes.push(format!("the kind {kind} shows the model alone, not the data"));
            }
            Some(table) if table.rows() == 0 => return Err(Error::NoRows("row")),
            table => scene.note(table.iter().flat_map(|table| table.notes())),
        }
        Ok(Picture { kind, canvas: scene.draw(kind)?, notes: scene.notes })
    }
}
