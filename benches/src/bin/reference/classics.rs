//! Two spirals, parity, principal components and letters.

use nn_benches::{Result, root};
use nn_core::{Dynamics, Random, Reached, Samples, Scaler, Threads, math::vector};
use nn_fit::{Activation, Hopfield, Mlp, MlpRule, Table, io::Trained};
use nn_learn::{Hebb, Layer};

use crate::Checks;

pub fn hard_problems(checks: &mut Checks) -> Result {
    for (name, file) in
        [("Two spirals", "fann/two-spiral.train"), ("8-bit parity", "fann/parity8.train")]
    {
        let table = checks.table(file)?;
        for (how, fit) in [
            ("--validation 0", Mlp::default()),
            (
                "--validation 0 --rule lm --hidden 16,16",
                Mlp::default().rule(MlpRule::Lm).hidden([16, 16]),
            ),
        ] {
            let fits = (0..9).map(|seed| {
                Ok(fit.clone().validation(0.0).seed(seed).fit(&table)?.report.train.get("accuracy")
                    == Some(1.0))
            });
            let solved =
                fits.collect::<Result<Vec<bool>>>()?.into_iter().filter(|&solved| solved).count();
            checks.check(
                &format!("{name}, `{how}`: share of 9 seeds that fit every row"),
                solved as f64 / 9.0,
                "most",
                0.5..,
            );
        }
    }
    Ok(())
}

pub fn components(checks: &mut Checks) -> Result {
    let wine = checks.table("tables/wine.csv")?;
    let mut samples =
        Samples::from_fn(wine.rows(), 13, |row, column| wine.columns()[column].number(row));
    Scaler::standard(&samples)?.apply(samples.values_mut())?;
    let axes = samples.to_matrix().svd(false, true).v_t.ok_or("no singular vectors")?;
    for (name, rule, units) in
        [("Oja's unit", Hebb::oja(), 1), ("Sanger's first three", Hebb::sanger(), 3)]
    {
        let mut layer = Layer::random(13, units, Activation::LINEAR, 0)?;
        rule.train(&mut layer, &samples)?;
        let cosines =
            (0..units).map(|unit| layer.weights().row(unit).normalize().dot(&axes.row(unit)).abs());
        checks.check(
            &format!("wine, {name}: least cosine with the singular vectors"),
            cosines.fold(1.0, f64::min),
            "above 0.99",
            0.99..,
        );
    }
    Ok(())
}

pub fn letters(checks: &mut Checks) -> Result {
    let model = Hopfield::new()
        .label("letter")
        .fit(&Table::read(root().join("docs/data/letters.csv"))?)?
        .model;
    let Trained::Hopfield(memory) = model.network::<f32>()?.into_owned() else {
        return Err("not a memory".into());
    };
    let (patterns, mut random) = (memory.network.patterns(), Random::new(0));
    checks.check(
        "26 letters of 12×12: stable by default",
        (26 - memory.network.unstable_patterns().len()) as f64,
        "all",
        26.0..,
    );
    let probes = Samples::from_fn(260, 144, |row, unit| {
        patterns.row(row % 26)[unit] * if random.chance(0.03) { -1.0 } else { 1.0 }
    });
    let recalls = memory.network.recall_all(&probes, Dynamics::default(), Threads::one())?;
    let right = recalls.iter().enumerate().filter(|(row, recall)| {
        recall.reached == Reached::Stored(row % 26)
            && vector::dot(&recall.state, patterns.row(row % 26)) == 144.0
    });
    checks.check(
        "The same letters: share recalled exactly from 3% noise",
        right.count() as f64 / 260.0,
        "most",
        0.5..,
    );
    Ok(())
}
