//! The text of a training report and of an evaluation.

use std::fmt;

use nn_io::{Targets, Training};

use super::{
    classes::classes,
    layout::{count, field, figure, row, table},
    summary::Report,
};
use crate::{
    data::ColumnUse,
    format::list,
    options::Task,
    role::Role,
    score::{Evaluation, Scores},
};

fn heading(figure: &str) -> String {
    match figure {
        "r2" => "R²".to_owned(),
        _ => figure.replace("rmse", "RMSE").replace("mae", "MAE").replace('_', " "),
    }
}

/// A row for each set of rows, and a column for each figure that the first one has.
fn score_rows(parts: &[(&str, &Scores)]) -> Vec<Vec<String>> {
    let names: Vec<&str> = parts[0].1.figures().into_iter().map(|(name, _)| name).collect();
    let rows = parts.iter().map(|(part, scores)| {
        row(
            part,
            [scores.rows.to_string()]
                .into_iter()
                .chain(names.iter().map(|name| figure(scores.get(name).unwrap_or(f64::NAN)))),
        )
    });
    [row("", ["rows"].iter().chain(&names).map(|name| heading(name)))]
        .into_iter()
        .chain(rows)
        .collect()
}

pub(super) fn targets(targets: &Targets) -> String {
    match targets {
        Targets::Classes(classes) => {
            let labels = classes.labels.labels().iter().zip(&classes.counts);
            format!(
                "{}: {}",
                classes.name,
                list(labels.map(|(label, &rows)| if rows > 0 {
                    format!("{label} ({rows})")
                } else {
                    label.clone()
                }))
            )
        }
        _ => list(targets.names().into_iter().map(String::from)),
    }
}

/// The rule, why it stopped, and any search for a size.
pub(super) fn training(
    f: &mut fmt::Formatter<'_>,
    training: &Training,
    ending: &str,
) -> fmt::Result {
    let settings = training.settings.iter().map(|(name, value)| {
        if name == "rule" { value.clone() } else { format!("{name} {value}") }
    });
    field(f, "Rule", &settings.collect::<Vec<_>>().join(", "))?;
    let history = &training.history;
    let mut stopped = String::new();
    if let Some(stop) =
        history.stop.filter(|&stop| history.epochs() > 0 || stop == nn_core::Stop::Interrupted)
    {
        let kept = history
            .kept
            .filter(|kept| kept.number != history.epochs())
            .map(|kept| format!("; kept epoch {}", kept.number));
        stopped = format!(
            "after {}: {stop}{}{ending}",
            count(history.epochs(), "epoch"),
            kept.unwrap_or_default()
        );
    }
    field(f, "Stopped", &stopped)?;
    if training.sizes.is_empty() {
        return Ok(());
    }
    let sizes = training
        .sizes
        .iter()
        .map(|size| row(size.hidden, [size.error, size.standard_error].map(figure)));
    table(f, [row("hidden units", ["validation error", "standard error"])].into_iter().chain(sizes))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        field(
            f,
            "Read",
            &format!(
                "{}: {}, {} ({})",
                self.source,
                count(self.rows, "row"),
                count(self.columns.len(), "column"),
                self.format
            ),
        )?;
        let title = match self.task {
            Some(Task::Classify) => "Classify",
            Some(Task::Regress) => "Regress",
            None => "Label",
        };
        field(f, title, &targets(&self.targets))?;
        let with_role = |role| self.columns.iter().filter(move |column| column.role == role);
        for (title, role) in [("Numbers", Role::Number), ("Categories", Role::Category)] {
            let name = |column: &ColumnUse| {
                if column.gaps > 0 {
                    format!("{} ({})", column.name, count(column.gaps, "gap"))
                } else {
                    column.name.clone()
                }
            };
            field(f, title, &list(with_role(role).map(name)))?;
        }
        let compressed = self.columns.iter().filter(|column| column.compressed);
        let compressed = list(compressed.map(|column| column.name.clone()));
        if !compressed.is_empty() {
            field(
                f,
                "Compressed",
                &format!("{compressed} (a long tail, taken on a logarithmic scale)"),
            )?;
        }
        let others = self
            .columns
            .iter()
            .filter(|column| !matches!(column.role, Role::Number | Role::Category | Role::Target));
        let others =
            others.filter(|column| column.role != Role::Label || self.targets == Targets::None);
        field(
            f,
            "Not inputs",
            &list(others.map(|column| format!("{} ({})", column.name, column.role))),
        )?;
        field(f, "Network", &self.network)?;
        training(f, &self.training, &format!(" ({:.2} s in all)", self.seconds))?;

        let parts = [
            ("train", Some(&self.train)),
            ("validation", self.validation.as_ref()),
            ("test", self.test.as_ref()),
        ];
        let mut rows = score_rows(
            &parts
                .into_iter()
                .filter_map(|(part, scores)| Some((part, scores?)))
                .collect::<Vec<_>>(),
        );
        if !self.folds.is_empty() {
            let summaries = self.fold_summaries();
            let held_out = self.folds.iter().map(|fold| fold.rows).sum::<usize>();
            rows.push(row(
                count(self.folds.len(), "fold"),
                row(held_out, summaries.iter().map(|(_, folds)| figure(folds.mean()))),
            ));
            rows.push(row(
                "  deviation",
                row("", summaries.iter().map(|(_, folds)| figure(fold_deviation(folds)))),
            ));
        }
        table(f, rows)?;
        details(f, self.test.as_ref().or(self.validation.as_ref()).unwrap_or(&self.train))?;
        match self.task {
            Some(_) if self.is_series => {
                writeln!(f, "\nThe baseline says \"same as the last value\".")
            }
            Some(Task::Classify) => {
                writeln!(f, "\nThe baseline always says the commonest class.")
            }
            Some(Task::Regress) => writeln!(f, "\nThe baseline always says the mean."),
            None => Ok(()),
        }
    }
}

/// The sample standard deviation.
pub(super) fn fold_deviation(folds: &nn_core::metrics::Summary) -> f64 {
    folds.standard_error() * (folds.count() as f64).sqrt()
}

/// What the main figures average over: several targets, or several units.
fn details(f: &mut fmt::Formatter<'_>, scores: &Scores) -> fmt::Result {
    if scores.numbers.len() > 1 {
        let targets = scores.numbers.iter().map(|target| {
            row(
                &target.name,
                [
                    target.residuals.rmse(),
                    target.residuals.mae(),
                    target.residuals.r2(),
                    target.baseline.rmse(),
                ]
                .map(figure),
            )
        });
        table(
            f,
            [row("target", ["RMSE", "MAE", "R²", "baseline RMSE"])].into_iter().chain(targets),
        )?;
    }
    if scores.explained_variance.len() > 1 {
        let units = scores
            .explained_variance
            .iter()
            .zip(1..)
            .map(|(&share, unit)| row(format!("y{unit}"), [figure(share)]));
        table(f, [row("unit", ["explained variance"])].into_iter().chain(units))?;
    }
    Ok(())
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = score_rows(&[("", &self.scores)]);
        for (name, value) in rows[0].iter().zip(&rows[1]).skip(1) {
            writeln!(f, "{name:20}{value}")?;
        }
        if let Some(warm_up) = self.warm_up {
            writeln!(
                f,
                "\nThe baseline says \"same as the last value\". The first {} of a sequence are left out as warm-up.",
                count(warm_up, "prediction")
            )?;
        }
        details(f, &self.scores)?;
        if let Some(scores) = &self.scores.classes {
            classes(f, scores)?;
        }
        if self.importance.is_empty() {
            return Ok(());
        }
        let lost = if self.scores.classes.is_some() { "accuracy lost" } else { "R² lost" };
        let columns = self.importance.iter().map(|column| {
            row(&column.column, [column.loss, column.deviation].map(|value| format!("{value:.4}")))
        });
        table(f, [row("shuffled column", [lost, "deviation"])].into_iter().chain(columns))
    }
}
