//! Reports as JSON. A figure that is not defined is `null`.

use nn_io::Training;
use serde_json::{Map, Value, json};

use super::{summary::Report, text::fold_deviation};
use crate::{
    note::Note,
    options::Task,
    score::{Evaluation, Scores},
};

pub(super) fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

fn object<K: ToString>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::Object(
        entries.into_iter().map(|(key, value)| (key.to_string(), value)).collect::<Map<_, _>>(),
    )
}

fn notes(notes: &[Note]) -> Vec<String> {
    notes.iter().map(Note::to_string).collect()
}

pub(super) fn training(training: &Training) -> Value {
    let setting = |value: &String| {
        serde_json::from_str::<serde_json::Number>(value)
            .map_or_else(|_| json!(value), Value::Number)
    };
    let sizes = training.sizes.iter().map(|size| json!({"hidden": size.hidden, "error": size.error, "standard_error": size.standard_error}));
    let always = json!({
        "settings": object(training.settings.iter().map(|(name, value)| (name.replace(' ', "_"), setting(value)))),
        "epochs": training.history.epochs(),
        "kept_epoch": training.history.kept.map(|kept| kept.number),
        "stop": training.history.stop.map(|stop| stop.name()),
    });
    joined(always, object((!training.sizes.is_empty()).then(|| ("sizes", sizes.collect()))))
}

fn scores(scores: &Scores) -> Value {
    let mut entries = vec![("rows", json!(scores.rows))];
    entries.extend(scores.figures().into_iter().map(|(name, value)| (name, json!(value))));
    if let Some(classes) = &scores.classes {
        let confusion = &classes.confusion;
        let count = classes.labels.len();
        let class = |(class, label)| json!({"label": label, "rows": confusion.support(class), "precision": confusion.precision(class), "recall": confusion.recall(class)});
        entries.push(("classes", classes.labels.iter().enumerate().map(class).collect()));
        let matrix = (0..count).map(|actual| {
            (0..count).map(|predicted| confusion.count(actual, predicted)).collect::<Value>()
        });
        entries.extend((count <= 1000).then(|| ("confusion", matrix.collect())));
    }
    let targets = scores.numbers.iter().map(|target| {
        json!({"name": target.name, "rmse": target.residuals.rmse(), "mae": target.residuals.mae(), "r2": target.residuals.r2(), "baseline_rmse": target.baseline.rmse()})
    });
    entries.extend((scores.numbers.len() > 1).then(|| ("targets", targets.collect())));
    entries.extend(
        (!scores.explained_variance.is_empty())
            .then(|| ("explained_variance_by_unit", json!(scores.explained_variance))),
    );
    object(entries)
}

impl Report {
    /// The report as one JSON object.
    pub fn to_json(&self) -> String {
        let head = json!({
            "family": self.family.name(),
            "source": self.source,
            "rows": self.rows,
            "task": self.task.map(|task| if task == Task::Classify { "classify" } else { "regress" }),
            "columns": self.columns.iter().map(|column| json!({"name": column.name, "role": column.role.to_string(), "gaps": column.gaps, "compressed": column.compressed})).collect::<Value>(),
            "network": self.network,
        });
        let parts = [
            ("train", Some(&self.train)),
            ("validation", self.validation.as_ref()),
            ("test", self.test.as_ref()),
        ];
        let mut tail: Vec<_> =
            parts.into_iter().filter_map(|(part, found)| Some((part, scores(found?)))).collect();
        if !self.folds.is_empty() {
            let summaries = self.fold_summaries();
            let mean = object(summaries.iter().map(|(name, folds)| (name, json!(folds.mean()))));
            let deviation =
                object(summaries.iter().map(|(name, folds)| (name, json!(fold_deviation(folds)))));
            tail.push(("folds", json!({"count": self.folds.len(), "mean": mean, "deviation": deviation, "each": self.folds.iter().map(scores).collect::<Value>()})));
        }
        tail.extend([("seconds", json!(self.seconds)), ("notes", json!(notes(&self.notes)))]);
        format!("{:#}", joined(joined(head, training(&self.training)), object(tail)))
    }
}

impl Evaluation {
    /// The evaluation as one JSON object.
    pub fn to_json(&self) -> String {
        let importance = self.importance.iter().map(|column| json!({"column": column.column, "importance": column.loss, "deviation": column.deviation}));
        let extras = [
            self.warm_up.map(|rows| ("warm_up", json!(rows))),
            (!self.importance.is_empty()).then(|| ("importance", importance.collect())),
            Some(("notes", json!(notes(&self.notes)))),
        ];
        format!("{:#}", joined(scores(&self.scores), object(extras.into_iter().flatten())))
    }
}
