//! The default `mlp` run: on its own, and beside scikit-learn.

use std::path::Path;

use nn_benches::{Result, python};
use nn_core::{Random, metrics::Summary};
use nn_fit::{Mlp, Table, Task, io::CsvWriter};
use serde_json::json;

use crate::{Checks, mean, subset};

/// Three quarters of the rows at random, and the rest.
fn split(table: &Table, seed: u64) -> Result<[Table; 2]> {
    let mut rows: Vec<usize> = (0..table.rows()).collect();
    Random::new(seed).shuffle(&mut rows);
    let (training, test) = rows.split_at(rows.len() * 3 / 4);
    Ok([subset(table, training.iter().copied())?, subset(table, test.iter().copied())?])
}

fn main_figure(scores: Option<nn_fit::Scores>) -> Result<f64> {
    Ok(scores.and_then(|scores| scores.get("accuracy").or(scores.get("r2"))).ok_or("no score")?)
}

pub fn every_table(checks: &mut Checks) -> Result {
    for (file, target, seeds, least) in [
        ("penguins", "species", 5, 0.97),
        ("penguins_raw", "Species", 1, 0.97),
        ("mpg", "mpg", 5, 0.85),
        ("concrete", "strength", 5, 0.85),
        ("iris", "species", 1, 0.9),
        ("wine", "14", 1, 0.9),
        ("wisc_bc_data", "diagnosis", 1, 0.9),
        ("winequality-red", "quality", 1, 0.5),
    ] {
        let table = checks.table(&format!("tables/{file}.csv"))?;
        let scores = (0..seeds)
            .map(|seed| main_figure(Mlp::new(target).seed(seed).fit(&table)?.report.validation))
            .collect::<Result<Vec<_>>>()?;
        let name = format!(
            "{file}, only `--target`: validation score{}",
            if seeds > 1 { ", worst of 5 seeds" } else { "" }
        );
        checks.check(
            &name,
            scores.into_iter().fold(1.0, f64::min),
            &format!("at least {least}"),
            least..,
        );
    }
    Ok(())
}

pub fn intervals(checks: &mut Checks) -> Result {
    for (file, target) in [("concrete", "strength"), ("mpg", "mpg")] {
        let table = checks.table(&format!("tables/{file}.csv"))?;
        let coverage = |seed| {
            let [training, test] = split(&table, seed)?;
            let (model, actual) = (
                Mlp::new(target).seed(seed).fit(&training)?.model,
                &test.columns()[test.find(target)?],
            );
            let predictions = model.predictor().interval(0.9)?.table(&test)?;
            let covered = predictions.iter().enumerate().filter(|(row, guess)| {
                (guess.values()[1]..=guess.values()[2]).contains(&actual.number(*row))
            });
            Ok(covered.count() as f64 / test.rows() as f64)
        };
        checks.check(
            &format!("{file}: coverage of 90% intervals, mean of 20 splits"),
            mean(&(0..20).map(coverage).collect::<Result<Vec<_>>>()?),
            "0.89 to 0.93",
            0.89..=0.93,
        );
    }
    Ok(())
}

fn write(table: &Table, path: &Path) -> Result {
    let mut csv = CsvWriter::new(std::fs::File::create(path)?);
    csv.row(table.columns().iter().map(|column| column.name()))?;
    (0..table.rows())
        .try_for_each(|row| csv.row(table.columns().iter().map(|column| column.spelling(row))))?;
    Ok(csv.flush()?)
}

/// Our score and the peers' on the same five splits. The peers are told which columns to leave out.
fn compare(
    table: &Table,
    target: &str,
    task: &str,
    ignored: &str,
    folder: &Path,
) -> Result<[Vec<f64>; 3]> {
    let (mut ours, mut jobs) = (Vec::new(), Vec::new());
    for seed in 0..5 {
        let (parts, paths) = (
            split(table, seed)?,
            ["train", "test"].map(|part| folder.join(format!("{part}{seed}.csv"))),
        );
        parts.iter().zip(&paths).try_for_each(|(part, path)| write(part, path))?;
        let fit =
            Mlp::new(target).task(if task == "classify" { Task::Classify } else { Task::Regress });
        ours.push(main_figure(fit.test(&parts[1]).fit(&parts[0])?.report.test)?);
        jobs.push(json!([paths[0], paths[1], target, task, ignored]));
    }
    let results = python("quality.py", &["-"], &json!(jobs).to_string())?;
    let [mlp, trees] = ["mlp", "trees"]
        .map(|peer| results.iter().filter_map(|result| result[peer].as_f64()).collect());
    Ok([ours, mlp, trees])
}

pub fn beside_scikit_learn(checks: &mut Checks) -> Result {
    let folder = tempfile::tempdir()?;
    let given = [
        ("penguins", "species", "classify", ""),
        ("wisc_bc_data", "diagnosis", "classify", "id"),
        ("concrete", "strength", "regress", ""),
        ("mpg", "mpg", "regress", "name"),
        ("winequality-red", "quality", "regress", ""),
    ];
    let mut tables: Vec<_> = given
        .map(|(name, target, task, ignored)| {
            (checks.data.join(format!("tables/{name}.csv")), target, task, ignored)
        })
        .into();
    let shipped = python("quality.py", &["--write-tables", &folder.path().to_string_lossy()], "")?
        .pop()
        .ok_or("no tables")?;
    for table in shipped.as_array().into_iter().flatten() {
        let [file, target, task] =
            ["file", "target", "task"].map(|key| table[key].as_str().unwrap_or_default());
        tables.push((file.into(), target, task, ""));
    }

    for (index, (path, target, task, ignored)) in tables.into_iter().enumerate() {
        let [ours, mlp, trees] =
            compare(&Table::read(&path)?, target, task, ignored, folder.path())?;
        // Noise is two standard errors of the difference between the same splits.
        let noise = 2.0
            * ours
                .iter()
                .zip(&mlp)
                .map(|(ours, mlp)| ours - mlp)
                .collect::<Summary>()
                .standard_error();
        let (mlp, trees) = (mean(&mlp), mean(&trees));
        let least = if trees > mlp && index < given.len() {
            mlp + (trees - mlp) * 2.0 / 3.0
        } else {
            mlp - noise
        };
        let name = format!(
            "{}: {}, mean of 5 splits",
            path.file_stem().unwrap_or_default().display(),
            if task == "classify" { "accuracy" } else { "R²" }
        );
        checks.check(
            &name,
            mean(&ours),
            &format!(
                "scikit-learn's MLP {mlp:.3}, its boosted trees {trees:.3}; at least {least:.3}"
            ),
            least - 1e-9..,
        );
    }
    Ok(())
}
