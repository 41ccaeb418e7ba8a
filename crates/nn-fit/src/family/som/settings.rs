//! What a user can ask of a map.

use nn_core::{Cells, Distance, Lattice};
use nn_learn::Neighborhood;

use crate::{
    builder::Fit,
    error::{Error, check, check_count, refuse},
    family::settings::Names,
    options::{Flag, Options},
};

/// Kohonen's two rules; see [`Kohonen`](nn_learn::Kohonen).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SomRule {
    /// All the rows at once.
    Batch,
    /// A row at a time.
    Online,
}

/// The rules of a map.
pub const SOM_RULES: Names<SomRule> = &[("batch", SomRule::Batch), ("online", SomRule::Online)];

/// The neighbourhoods of a map.
pub const NEIGHBORHOODS: Names<Neighborhood> =
    &[("gaussian", Neighborhood::Gaussian), ("bubble", Neighborhood::Bubble)];

/// Where a map's units start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SomInit {
    /// In order, on the plane of the first two principal components.
    Pca,
    /// At random rows.
    Random,
}

/// Fits a self-organizing map. Gaps are left out of every distance and update, never filled.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `grid` | about 5·√rows units, up to 2,500, in the data's proportions | Width and height |
/// | `lattice`, `torus` | hexagonal, flat | |
/// | `rule` | batch; online if a `rate` is set | |
/// | `neighborhood`, `distance` | Gaussian, Euclidean | |
/// | `radius`, `final_radius` | a third of the longer side, and 0.85 | A smaller final one fits closer, and folds more |
/// | `init` | PCA | |
/// | `grow` | no | Grows from 2×2 to the grid's number of units, in a shape that the data decides |
/// | `label` | none | A column of classes that the units are labelled by |
/// | `clusters` | none | Groups the units into this many regions |
pub type Som<'a> = Fit<'a, SomSettings>;

/// The settings of [`Som`].
#[derive(Debug, Clone, Default)]
pub struct SomSettings {
    pub(super) rule: Option<SomRule>,
    pub(super) grid: Option<(usize, usize)>,
    pub(super) cells: Option<Cells>,
    pub(super) torus: bool,
    pub(super) neighborhood: Option<Neighborhood>,
    pub(super) radius: Option<f64>,
    pub(super) final_radius: Option<f64>,
    pub(super) distance: Option<Distance>,
    pub(super) init: Option<SomInit>,
    pub(super) grow: bool,
    pub(super) clusters: Option<usize>,
}

impl Som<'_> {
    /// A map whose size and shape suit the data.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column of classes that the units are labelled by. It takes no part in training.
    pub fn label<'n>(self, column: impl Into<Option<&'n str>>) -> Self {
        self.targets(column.into())
    }

    /// The learning rule.
    pub fn rule(self, rule: impl Into<Option<SomRule>>) -> Self {
        self.with(|family| family.rule = rule.into())
    }

    /// The width and the height. A height of 1 is a chain.
    pub fn grid(self, size: impl Into<Option<(usize, usize)>>) -> Self {
        self.with(|family| family.grid = size.into())
    }

    /// The shape of the cells.
    pub fn lattice(self, cells: impl Into<Option<Cells>>) -> Self {
        self.with(|family| family.cells = cells.into())
    }

    /// Whether opposite edges are joined.
    pub fn torus(self, torus: bool) -> Self {
        self.with(|family| family.torus = torus)
    }

    /// The shape of the neighbourhood.
    pub fn neighborhood(self, neighborhood: impl Into<Option<Neighborhood>>) -> Self {
        self.with(|family| family.neighborhood = neighborhood.into())
    }

    /// The neighbourhood's first radius.
    pub fn radius(self, radius: impl Into<Option<f64>>) -> Self {
        self.with(|family| family.radius = radius.into())
    }

    /// The neighbourhood's last radius.
    pub fn final_radius(self, radius: impl Into<Option<f64>>) -> Self {
        self.with(|family| family.final_radius = radius.into())
    }

    /// The measure of distance.
    pub fn distance(self, distance: impl Into<Option<Distance>>) -> Self {
        self.with(|family| family.distance = distance.into())
    }

    /// Where the units start.
    pub fn init(self, init: impl Into<Option<SomInit>>) -> Self {
        self.with(|family| family.init = init.into())
    }

    /// Whether the map starts small, and inserts rows and columns where its error is highest.
    pub fn grow(self, grow: bool) -> Self {
        self.with(|family| family.grow = grow)
    }

    /// The number of clusters to group the units into.
    pub fn clusters(self, count: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.clusters = count.into())
    }
}

impl SomSettings {
    pub(super) fn lattice(&self, (width, height): (usize, usize)) -> Result<Lattice, Error> {
        Lattice::try_from((width, height, self.cells.unwrap_or(Cells::Hexagonal), self.torus))
            .map_err(Error::Setting)
    }

    pub(super) fn validate(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse_supervised("som")?;
        options.refuse("som", &[Flag::NoBias, Flag::Trace])?;
        if self.rule == Some(SomRule::Batch) {
            options.refuse("the batch rule", &[Flag::Rate, Flag::NoShuffle])?;
        }
        check("the learning rate", "above 0, and at most 1", options.rate, |rate| rate <= 1.0)?;
        [self.radius, self.final_radius].into_iter().try_for_each(|radius| {
            check("the radius", "positive and finite", radius, |radius| radius > 0.0)
        })?;
        check("the final radius", "at most the first", self.final_radius, |last| {
            self.radius.is_none_or(|first| last <= first)
        })?;
        let units = self
            .grid
            .map(|grid| self.lattice(grid))
            .transpose()?
            .map_or(nn_core::MAX_MAP_UNITS, |lattice| lattice.units());
        check_count("clusters", units, self.clusters)?;
        refuse(
            "a growing map",
            &[
                ("torus", self.grow && self.torus),
                ("radius", self.grow && self.radius.is_some()),
                ("init", self.grow && self.init == Some(SomInit::Random)),
            ],
        )?;
        let shape = [
            ("grid", self.grid.is_some() && !self.grow),
            ("lattice", self.cells.is_some()),
            ("torus", self.torus),
            ("distance", self.distance.is_some()),
            ("init", self.init.is_some()),
        ];
        options.refuse_reshaping(&shape)
    }
}
