//! Mapping a table's numeric columns.

mod settings;

use nn_core::{
    Activation, Cells, Distance, Real, Samples, Threads, math::PrincipalComponents,
    metrics::Summary,
};
use nn_io::{Family, Map, Trained};
use nn_learn::Kohonen;

pub use settings::{NEIGHBORHOODS, SOM_RULES, Som, SomInit, SomRule, SomSettings};

use super::{
    outcome::Outcome,
    recipe::Recipe,
    runner::{Draw, Runner},
    settings::{Settings, name_of},
};
use crate::{
    data::{
        Dataset, InputKinds, RowKind, TableUse, Target, TargetUse,
        encoding::{self, EncodingPlan, MissingValue},
        examples::samples,
    },
    error::Error,
    format::rounded,
    options::Options,
};

impl Recipe for SomSettings {
    const FAMILY: Family = Family::Som;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        self.validate(options)
    }

    fn table_use(&self) -> TableUse {
        TableUse { rows: RowKind::Samples, target: TargetUse::Classes, inputs: InputKinds::Numbers }
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        let options = runner.options;
        Error::at_least(
            self.clusters.unwrap_or(0),
            rows.len(),
            "rows",
            "finding so many clusters",
        )?;
        let plan = EncodingPlan {
            missing: MissingValue::Unknown,
            // A shift changes no Euclidean distance.
            remove_offsets: self.distance != Some(Distance::Cosine),
            ..EncodingPlan::standard(Activation::Softmax)
        };
        let mut encoding = encoding::fit(data, options, rows, plan)?;
        // Even a map that goes on from another is labelled afresh.
        encoding.targets = data.target.fit(data.table, rows, Activation::Softmax, None)?;
        let samples = samples::<T>(&encoding, data.table, rows, &runner.threads)?;
        let grid = self.grid.map_or_else(|| usual_grid(self, &samples), Ok)?;
        let mut clusters = self.clusters;
        let mut som = match options.inherited_network::<T>()?.as_deref() {
            Some(Trained::Som(map)) => {
                clusters = clusters.or(map.clusters.iter().flatten().max().map(|last| last + 1));
                map.som.clone()
            }
            _ => untrained(self, grid, &samples, runner.seed(Draw::Network(0)))?,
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
        let epochs = options.epochs.unwrap_or(usual_epochs);
        let neighborhood = options
            .or_inherited(self.neighborhood, "neighborhood", NEIGHBORHOODS)
            .unwrap_or_default();
        let rule =
            if is_online { Kohonen::online() } else { Kohonen::batch() }.neighborhood(neighborhood);
        let lattice = if self.grow { self.lattice(grid)? } else { *som.lattice() };
        let (first, last) = radii(self, options, rule.radii(&lattice));
        let mut rule = rule.radius(first, last);
        if let Some(rate) = options.rate {
            rule = rule.rate(rate, rate / 50.0);
        }
        let trainer = runner.configure(rule, epochs, 1, &encoding.targets);
        let history = if self.grow {
            runner.plan(epochs);
            trainer.grow(
                &mut som,
                &samples,
                grid.0 * grid.1,
                runner.watch(&mut runner.on_epoch(epochs)),
            )?
        } else {
            runner.train(&trainer, epochs, &mut som, &samples, None)?
        };

        let map = annotate(som, &samples, &data.target, rows, clusters, &runner.threads)?;
        let form = if is_online { SomRule::Online } else { SomRule::Batch };
        let settings = Settings::rule(name_of(SOM_RULES, form))
            .with("neighborhood", name_of(NEIGHBORHOODS, neighborhood))
            .with("radius", first)
            .with("final radius", last)
            .with_some("rate", options.rate)
            .with_some("grown", self.grow.then_some("yes"));
        Outcome::new(encoding, Trained::Som(map), rows, settings, history)
    }
}

/// The sides follow the deviations along the first two principal components.
fn usual_grid<T: Real>(
    settings: &SomSettings,
    samples: &Samples<'_, T>,
) -> Result<(usize, usize), Error> {
    let units = (5.0 * (samples.rows() as f64).sqrt())
        .min(2500.0)
        .max(settings.clusters.unwrap_or(4) as f64);
    let [first, second] = PrincipalComponents::of(samples, 2)?.variances[..] else {
        return Ok((units.ceil() as usize, 1));
    };
    let row_height = if settings.cells == Some(Cells::Rectangular) { 1.0 } else { 0.75f64.sqrt() };
    let ratio = (first / second.max(f64::MIN_POSITIVE)).sqrt().clamp(1.0, 3.0) * row_height;
    let height = ((units / ratio).sqrt().round() as usize)
        .max(2)
        .next_multiple_of(if settings.torus { 2 } else { 1 });
    Ok(((units / height as f64).ceil() as usize, height))
}

fn untrained<T: Real>(
    settings: &SomSettings,
    grid: (usize, usize),
    samples: &Samples<'_, T>,
    seed: u64,
) -> Result<nn_core::Som<T>, Error> {
    let lattice =
        settings.lattice(if settings.grow { (grid.0.min(2), grid.1.min(2)) } else { grid })?;
    let som = match settings.init.unwrap_or(SomInit::Pca) {
        SomInit::Pca => nn_core::Som::from_pca(lattice, samples)?,
        SomInit::Random => nn_core::Som::from_samples(lattice, samples, seed)?,
    };
    Ok(som.with_distance(settings.distance.unwrap_or_default()))
}

/// The neighbourhood's first and last radius, given the rule's `usual` ones.
fn radii(settings: &SomSettings, options: &Options<'_>, usual: (f64, f64)) -> (f64, f64) {
    let last = settings
        .final_radius
        .or(options.inherited("final radius"))
        .unwrap_or(rounded(usual.1).min(settings.radius.unwrap_or(usual.1)));
    // A map that is in order already only needs to be adjusted.
    let first = settings.radius.unwrap_or(
        rounded(if options.from.is_some() || settings.grow {
            usual.0.min(2.0 * last)
        } else {
            usual.0
        })
        .max(last),
    );
    (first, last)
}

/// The map with each unit's hits, and its label and cluster where there are any.
fn annotate<T: Real>(
    som: nn_core::Som<T>,
    samples: &Samples<'_, T>,
    target: &Target,
    rows: &[u32],
    clusters: Option<usize>,
    threads: &Threads,
) -> Result<Map<T>, Error> {
    let hits = som.hits(samples, threads)?;
    let mut map = Map::new(som);
    if target.classes().is_some() {
        let classes: Vec<Option<usize>> = rows.iter().map(|&row| target.class(row)).collect();
        map.labels = Some(map.som.labels(samples, &classes, threads)?);
    }
    if let Some(count) = clusters {
        let clusters = map.som.clusters(count.min(hits.len()), &hits)?;
        map.means = Some(cluster_means(&map.som, &clusters, samples, threads)?);
        map.clusters = Some(clusters);
    }
    map.hits = Some(hits);
    Ok(map)
}

/// The mean of each cluster's rows. Its units' weights would not do, since neighbours pull them together.
fn cluster_means<T: Real>(
    som: &nn_core::Som<T>,
    clusters: &[usize],
    samples: &Samples<'_, T>,
    threads: &Threads,
) -> Result<Vec<Vec<T>>, Error> {
    let count = clusters.iter().max().map_or(0, |last| last + 1);
    let [mut of_rows, mut of_units] =
        [(); 2].map(|()| vec![vec![Summary::default(); som.inputs()]; count]);
    let add = |columns: &mut [Summary], row: &[T]| {
        columns.iter_mut().zip(row).for_each(|(column, value)| column.add(value.widen()))
    };
    som.for_each_winner(samples, threads, |sample, winner| {
        if let Some(winner) = winner {
            add(&mut of_rows[clusters[winner.unit]], sample);
        }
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
