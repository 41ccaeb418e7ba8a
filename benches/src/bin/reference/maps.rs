//! SOM_PAK's example, and the penguins' map.

use nn_benches::Result;
use nn_core::{Cells, Lattice, Random, Samples, Som, Threads, metrics::Summary};
use nn_fit::{Scaling, io::Trained};
use nn_learn::{Neighborhood, OnlineMap};

use crate::{Checks, mean};

pub fn som_pak(checks: &mut Checks) -> Result {
    let table = checks.table("som_pak/ex.dat")?;
    let samples =
        Samples::from_fn(table.rows(), 5, |row, column| table.columns()[column].number(row) as f32);
    let ranges: Vec<(f64, f64)> =
        Summary::of_columns(&samples).iter().map(Summary::range).collect();
    // As its `randinit` and `vsom` do: weights drawn within each column's range, and rows in file order.
    let recipe = |seed| {
        let (mut random, mut rule) = (Random::new(seed), OnlineMap::new(Neighborhood::Bubble));
        let mut map = Som::new(
            Lattice::new(12, 8, Cells::Hexagonal)?,
            Samples::from_fn(96, 5, |_, input| {
                random.uniform(ranges[input].0, ranges[input].1) as f32
            }),
        )?;
        for (steps, rate, radius) in [(1000, 0.05, 10.0), (10_000, 0.02, 3.0)] {
            for step in 0..steps {
                let left = 1.0 - step as f64 / steps as f64;
                rule.update(
                    &mut map,
                    samples.row(step % samples.rows()),
                    rate * left,
                    1.0 + (radius - 1.0) * left,
                )?;
            }
        }
        Ok(map.errors(&samples, Threads::one())?.quantization)
    };
    checks.check(
        "SOM_PAK's recipe on ex.dat: quantization error, mean of 10 seeds",
        mean(&(0..10).map(recipe).collect::<Result<Vec<_>>>()?),
        "3.57 for one seed",
        3.55..=3.70,
    );

    let errors = nn_fit::Som::new()
        .grid((12, 8))
        .scale(Scaling::None)
        .fit(&table)?
        .report
        .train
        .map
        .ok_or("no map errors")?;
    checks.check(
        "ex.dat, `--grid 12x8 --scale none`: quantization error",
        errors.quantization,
        "MiniSom 3.73; at most 3.5",
        ..=3.5,
    );
    checks.check(
        "The same map: topographic error",
        errors.topographic,
        "MiniSom 0.026; at most 0.03",
        ..=0.03,
    );
    Ok(())
}

pub fn penguins(checks: &mut Checks) -> Result {
    let model =
        nn_fit::Som::new().label("species").fit(&checks.table("tables/penguins.csv")?)?.model;
    let Trained::Som(map) = model.network::<f32>()?.into_owned() else {
        return Err("not a map".into());
    };
    let (labels, mut regions) = (map.labels.ok_or("no labels")?, 0);
    let mut seen = vec![false; labels.len()];
    while let Some(first) = seen.iter().position(|seen| !seen) {
        let mut frontier = vec![first];
        while let Some(unit) = frontier.pop() {
            seen[unit] = true;
            frontier.extend(
                map.som
                    .lattice()
                    .neighbors(unit)
                    .filter(|&other| !seen[other] && labels[other] == labels[first]),
            );
        }
        regions += 1;
    }
    checks.check(
        "penguins, default map: connected regions of one species",
        regions.into(),
        "3",
        3.0..=3.0,
    );
    Ok(())
}
