//! Scoring a model on a table.

use nn_core::{Reached, Real, Samples, Threads};
use nn_io::{Family, Model, Precision, Predictor, Table, Trained, Value, Vocabulary};

use super::{
    importance::Importance,
    scorer::{Scorer, baseline},
    scores::Scores,
    series,
};
use crate::{data::all_rows, error::Error, note::Note};

/// A model's scores on a table. It displays as a report.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The scores.
    pub scores: Scores,
    /// For a series: how many predictions at the start of each sequence were left out.
    pub warm_up: Option<usize>,
    /// Room for the result of [`importance`](crate::importance), which the report then shows.
    pub importance: Vec<Importance>,
    /// What was odd about the table.
    pub notes: Vec<Note>,
}

/// Scores a model on the rows of a table that have a target. A series starts afresh.
pub fn evaluate(model: &Model, table: &Table, threads: &Threads) -> Result<Evaluation, Error> {
    evaluate_after(model, &[], table, threads)
}

/// The same, but a series follows on from the tables `before`.
pub(crate) fn evaluate_after(
    model: &Model,
    before: &[&Table],
    table: &Table,
    threads: &Threads,
) -> Result<Evaluation, Error> {
    score(model, before, &without_target_codes(model, table), &all_rows(table), threads)
}

/// A table to score on may have codes for a missing target that the training table had not.
pub(super) fn without_target_codes(model: &Model, table: &Table) -> Table {
    let targets = model.encoding().targets.quantities().iter();
    table.with_missing_codes(targets.filter_map(|target| table.find_name(&target.name).ok()))
}

/// For a series, `rows` are a run of the table, and follow on from the table `before`.
pub(crate) fn score(
    model: &Model,
    before: &[&Table],
    table: &Table,
    rows: &[u32],
    threads: &Threads,
) -> Result<Evaluation, Error> {
    let mut predictor = model.predictor().threads(threads);
    let mut scorer = Scorer::new(&model.encoding().targets);
    let mut evaluation = Evaluation {
        notes: table.notes().iter().cloned().map(Note::Read).collect(),
        ..Evaluation::default()
    };
    evaluation.scores = match model.family() {
        Family::Mlp | Family::Perceptron => {
            scorer.add_rows(model, &mut predictor, table, rows)?;
            let missing = rows.len() - scorer.scores().rows;
            evaluation.notes.extend((missing > 0).then_some(Note::WithoutTarget { rows: missing }));
            scorer.scores()
        }
        Family::Elman => {
            evaluation.warm_up =
                Some(series::score(&mut scorer, model, &mut predictor, before, table, rows)?);
            scorer.scores()
        }
        Family::Hopfield => recalls(model, &mut predictor, table, rows)?,
        _ if model.precision() == Precision::F32 => {
            unsupervised::<f32>(model, table, rows, threads, &mut evaluation.notes)?
        }
        _ => unsupervised::<f64>(model, table, rows, threads, &mut evaluation.notes)?,
    };
    let counted = if model.family() == Family::Elman {
        "row with a target after the warm-up"
    } else {
        "row with a target or a value"
    };
    Error::at_least(1, evaluation.scores.rows, counted, "a score")?;
    evaluation.notes.extend(
        (scorer.unknown_classes > 0)
            .then_some(Note::UnknownClasses { rows: scorer.unknown_classes }),
    );
    evaluation.notes.extend(predictor.notes().into_iter().map(Note::Predict));
    Ok(evaluation)
}

fn recalls(
    model: &Model,
    predictor: &mut Predictor<'_>,
    table: &Table,
    rows: &[u32],
) -> Result<Scores, Error> {
    let predictions = predictor.rows(table, rows)?;
    let share = |count: usize| count as f64 / rows.len() as f64;
    // The cells may have any names, so the outcome is found by its place.
    let outcomes: Vec<Option<Value<'_>>> = predictions
        .iter()
        .map(|recall| recall.iter().nth(model.encoding().width()).map(|(_, value)| value))
        .collect();
    let with =
        |name| outcomes.iter().filter(|&&outcome| outcome == Some(Value::Text(name))).count();
    let mut recalls = Vec::from(Reached::NAMES.map(|name| (name, share(with(name)))));
    if let Some(index) =
        model.training().setting("label").and_then(|name| table.find_name(name).ok())
    {
        let is_right = |at: &usize| {
            let name = table.columns()[index].spelling(rows[*at] as usize);
            let matched = predictions.row(*at).label();
            outcomes[*at] == Some(Value::Text("stored"))
                && Vocabulary::new(matched).position(&name).is_some()
        };
        recalls.push(("accuracy", share((0..rows.len()).filter(is_right).count())));
    }
    Ok(Scores { rows: rows.len(), recalls, ..Scores::default() })
}

fn unsupervised<T: Real>(
    model: &Model,
    table: &Table,
    rows: &[u32],
    threads: &Threads,
    notes: &mut Vec<Note>,
) -> Result<Scores, Error> {
    let encoding = model.encoding();
    let (samples, oddities): (Samples<'_, T>, _) = encoding.encode(table, rows, threads)?;
    notes.extend(oddities.into_iter().map(Note::Predict));
    let mut scores = Scores { rows: rows.len(), ..Scores::default() };
    match &*model.network::<T>()? {
        Trained::Som(map) => {
            let errors = map.som.errors(&samples, threads)?;
            notes.extend(
                (errors.rows < rows.len())
                    .then(|| Note::WithoutValues { rows: rows.len() - errors.rows }),
            );
            (scores.rows, scores.map) = (errors.rows, Some(errors));
            let has_labels =
                encoding.targets.names().iter().all(|name| table.find_name(name).is_ok());
            if let Some(labels) = map.labels.as_ref().filter(|_| has_labels) {
                let mut scorer = Scorer::new(&encoding.targets);
                let actual = encoding.actual(table)?;
                let baseline = baseline(model);
                let mut actual = rows.iter().map(|&row| actual.row(row as usize));
                map.som.for_each_winner(&samples, threads, |_, winner| {
                    scorer.add(
                        actual.next().unwrap_or_default(),
                        &[winner.map_or(f64::NAN, |winner| labels[winner.unit] as f64)],
                        &baseline,
                    );
                })?;
                scores.classes =
                    scorer.scores().classes.filter(|classes| classes.confusion.rows() > 0);
            }
        }
        Trained::Hebb(layer) => scores.explained_variance = layer.explained_variance(&samples)?,
        _ => {}
    }
    Ok(scores)
}
