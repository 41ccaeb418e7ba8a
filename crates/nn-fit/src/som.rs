//! Mapping a table's numeric columns.

use nn_core::{
    Activation, Cells, Distance, Lattice, Real, Samples, math::PrincipalComponents,
    metrics::Summary,
};
use nn_io::{Coding, Family, Gap, Map, Trained};
use nn_learn::{Kohonen, Neighborhood};

use crate::{
    Error, Fit, Recipe, Scaling,
    columns::Appetite,
    error::{check, check_count, refuse},
    fit::Outcome,
    job::{Draw, Job},
    names::{self, NEIGHBORHOODS, SOM_RULES},
    options::Options,
    settings::{Settings, rounded},
};

/// Kohonen's two rules; see [`Kohonen`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SomRule {
    /// All the rows at once.
    Batch,
    /// A row at a time.
    Online,
}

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
    rule: Option<SomRule>,
    grid: Option<(usize, usize)>,
    cells: Option<Cells>,
    torus: bool,
    neighborhood: Option<Neighborhood>,
    radius: Option<f64>,
    final_radius: Option<f64>,
    distance: Option<Distance>,
    init: Option<SomInit>,
    grow: bool,
    clusters: Option<usize>,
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
    fn lattice(&self, (width, height): (usize, usize)) -> Result<Lattice, Error> {
        Lattice::try_from((width, height, self.cells.unwrap_or(Cells::Hexagonal), self.torus))
            .map_err(Error::Setting)
    }

    /// The sides follow the deviations along the first two principal components.
    fn usual_grid<T: Real>(&self, samples: &Samples<'_, T>) -> Result<(usize, usize), Error> {
        let units = (5.0 * (samples.rows() as f64).sqrt())
            .min(2500.0)
            .max(self.clusters.unwrap_or(4) as f64);
        let [first, second] = PrincipalComponents::of(samples, 2)?.variances[..] else {
            return Ok((units.ceil() as usize, 1));
        };
        let row_height = if self.cells == Some(Cells::Rectangular) { 1.0 } else { 0.75f64.sqrt() };
        let ratio = (first / second.max(f64::MIN_POSITIVE)).sqrt().clamp(1.0, 3.0) * row_height;
        let height = ((units / ratio).sqrt().round() as usize)
            .max(2)
            .next_multiple_of(if self.torus { 2 } else { 1 });
        Ok(((units / height as f64).ceil() as usize, height))
    }
}

impl Recipe for SomSettings {
    const FAMILY: Family = Family::Som;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse_supervised("som").and(options.refuse("som", &["no-bias", "trace"]))?;
        if self.rule == Some(SomRule::Batch) {
            options.refuse("the batch rule", &["rate", "no-shuffle"])?;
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

    fn appetite(&self) -> Appetite {
        Appetite::Numbers
    }

    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error> {
        let options = job.options;
        Error::at_least(
            self.clusters.unwrap_or(0),
            rows.len(),
            "rows",
            "finding so many clusters",
        )?;
        let mut encoding = job.encoding(rows, Scaling::Standard, Activation::Softmax)?;
        encoding.targets = job.target.fit(rows, Activation::Softmax, None);
        for input in encoding.inputs.iter_mut().filter(|_| options.from.is_none()) {
            if let Coding::Number { scale, gap, seen, .. } = &mut input.coding {
                *gap = Gap::Keep;
                // A shift changes no Euclidean distance, and keeps a large offset from using up the digits.
                let is_offset = |&(low, high): &(f64, f64)| {
                    (low - scale.centre).abs() > 1000.0 * (high - low)
                        && self.distance != Some(Distance::Cosine)
                };
                scale.centre = seen.filter(is_offset).map_or(scale.centre, |seen| seen.0);
            }
        }
        let samples = job.samples::<T>(&encoding, rows)?;
        let grid = self.grid.map_or_else(|| self.usual_grid(&samples), Ok)?;
        let mut clusters = self.clusters;
        let mut som = match options.from.map(|model| model.network::<T>()).transpose()?.as_deref() {
            Some(Trained::Som(map)) => {
                clusters = clusters.or(map.clusters.iter().flatten().max().map(|last| last + 1));
                map.som.clone()
            }
            _ => {
                let lattice =
                    self.lattice(if self.grow { (grid.0.min(2), grid.1.min(2)) } else { grid })?;
                match self.init.unwrap_or(SomInit::Pca) {
                    SomInit::Pca => nn_core::Som::from_pca(lattice, &samples)?,
                    SomInit::Random => {
                        nn_core::Som::from_samples(lattice, &samples, job.seed(Draw::Network(0)))?
                    }
                }
                .with_distance(self.distance.unwrap_or_default())
            }
        };

        let is_online = options.rate.is_some()
            || options.no_shuffle
            || options.or_inherited(self.rule, "rule", SOM_RULES) == Some(SomRule::Online);
        // Kohonen's rule of thumb is 500 updates for each unit.
        let usual_epochs = if is_online {
            (500 * grid.0 * grid.1).div_ceil(rows.len()).clamp(2, 2000)
        } else {
            (2_000_000 / rows.len()).clamp(12, 60)
        };
        let (epochs, neighborhood) = (
            options.epochs.unwrap_or(usual_epochs),
            options
                .or_inherited(self.neighborhood, "neighborhood", NEIGHBORHOODS)
                .unwrap_or_default(),
        );
        let rule =
            if is_online { Kohonen::online() } else { Kohonen::batch() }.neighborhood(neighborhood);
        let usual = rule.radii(&if self.grow { self.lattice(grid)? } else { *som.lattice() });
        let last = self
            .final_radius
            .or(options.inherited("final radius"))
            .unwrap_or(rounded(usual.1).min(self.radius.unwrap_or(usual.1)));
        // A map that is in order already only needs to be adjusted.
        let first = self.radius.unwrap_or(
            rounded(if options.from.is_some() || self.grow {
                usual.0.min(2.0 * last)
            } else {
                usual.0
            })
            .max(last),
        );
        let rule = options
            .rate
            .into_iter()
            .fold(rule.radius(first, last), |rule, rate| rule.rate(rate, rate / 50.0));
        let trainer = job.configure(rule, epochs, 1, &encoding.targets);
        let history = if self.grow {
            job.plan(epochs);
            trainer.grow(
                &mut som,
                &samples,
                grid.0 * grid.1,
                job.meter(epochs).watch(&job.threads),
            )?
        } else {
            job.train(&trainer, epochs, &mut som, &samples, None)?
        };

        let hits = som.hits(&samples, &job.threads)?;
        let classes: Vec<Option<usize>> = rows.iter().map(|&row| job.target.class(row)).collect();
        let labels = job
            .target
            .classes()
            .map(|_| som.labels(&samples, &classes, &job.threads))
            .transpose()?;
        let clusters =
            clusters.map(|count| som.clusters(count.min(hits.len()), &hits)).transpose()?;
        let means = clusters
            .as_ref()
            .map(|clusters| cluster_means(&som, clusters, &samples, job))
            .transpose()?;
        let mut map = Map::new(som);
        (map.hits, map.labels, map.clusters, map.means) = (Some(hits), labels, clusters, means);
        let settings = Settings::rule(names::of(
            SOM_RULES,
            if is_online { SomRule::Online } else { SomRule::Batch },
        ))
        .with("neighborhood", names::of(NEIGHBORHOODS, neighborhood))
        .with("radius", first)
        .with("final radius", last)
        .with_some("rate", options.rate)
        .with_some("grown", self.grow.then_some("yes"));
        Outcome::new(encoding, Trained::Som(map), rows, settings, history)
    }
}

/// The mean of each cluster's rows. Its units' weights would not do, since neighbours pull them together.
fn cluster_means<T: Real>(
    som: &nn_core::Som<T>,
    clusters: &[usize],
    samples: &Samples<'_, T>,
    job: &Job<'_>,
) -> Result<Vec<Vec<T>>, Error> {
    let count = clusters.iter().max().map_or(0, |last| last + 1);
    let [mut of_rows, mut of_units] =
        [(); 2].map(|()| vec![vec![Summary::default(); som.inputs()]; count]);
    let add = |columns: &mut [Summary], row: &[T]| {
        columns.iter_mut().zip(row).for_each(|(column, value)| column.add(value.widen()))
    };
    som.for_each_winner(samples, &job.threads, |sample, winner| {
        winner.into_iter().for_each(|winner| add(&mut of_rows[clusters[winner.unit]], sample));
    })?;
    som.codebook()
        .iter()
        .zip(clusters)
        .for_each(|(weights, &cluster)| add(&mut of_units[cluster], weights));
    // Only the units can stand in for a column in which a cluster has no value.
    let mean = |(rows, units): (&Summary, &Summary)| {
        T::of(if rows.count() > 0 { rows } else { units }.mean())
    };
    Ok(of_rows
        .iter()
        .zip(&of_units)
        .map(|(rows, units)| rows.iter().zip(units).map(mean).collect())
        .collect())
}
