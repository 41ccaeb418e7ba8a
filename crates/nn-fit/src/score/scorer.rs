//! Adding predictions up into scores.

use nn_core::metrics::log_loss;
use nn_io::{Model, Predictor, Table, Targets};

use super::scores::{ClassScores, NumberScores, Scores};
use crate::error::Error;

/// Adds up the scores of supervised predictions, which may come from several models of one target.
#[derive(Debug, Default)]
pub(crate) struct Scorer {
    scores: Scores,
    /// Those given to the true classes.
    probabilities: Vec<f64>,
    baseline_hits: usize,
    /// For each numeric target, every error.
    pub errors: Vec<Vec<f64>>,
    pub unknown_classes: usize,
}

/// What predicts best without the inputs: the commonest class, or each target's mean.
pub(super) fn baseline(model: &Model) -> Vec<f64> {
    match &model.encoding().targets {
        Targets::Classes(classes) => vec![nn_core::math::vector::argmax(&classes.counts) as f64],
        targets => targets.quantities().iter().map(|quantity| quantity.mean).collect(),
    }
}

impl Scorer {
    pub fn new(targets: &Targets) -> Self {
        let classes = targets.classes().map(|classes| ClassScores {
            labels: classes.labels.labels().to_vec(),
            ..ClassScores::default()
        });
        let numbers = targets.quantities().iter().map(|quantity| NumberScores {
            name: quantity.name.clone(),
            ..NumberScores::default()
        });
        let scores = Scores { classes, numbers: numbers.collect(), ..Scores::default() };
        Self { errors: vec![Vec::new(); scores.numbers.len()], scores, ..Self::default() }
    }

    /// `predicted` are the values of a prediction: the class and any probabilities, or the targets.
    /// A row without a target, or without a prediction, is not counted.
    pub fn add(&mut self, actual: &[f64], predicted: &[f64], baseline: &[f64]) {
        if actual.iter().all(|value| value.is_nan()) || predicted[0].is_nan() {
            return;
        }
        self.scores.rows += 1;
        if let Some(classes) = &mut self.scores.classes {
            let class = actual[0] as usize;
            classes.confusion.add(class, predicted[0] as usize);
            self.baseline_hits += usize::from(actual[0] == baseline[0]);
            self.unknown_classes += usize::from(class == classes.labels.len());
            self.probabilities.extend(
                (predicted.len() > 1).then(|| predicted.get(1 + class).copied().unwrap_or(0.0)),
            );
        }
        for (index, (target, errors)) in
            self.scores.numbers.iter_mut().zip(&mut self.errors).enumerate()
        {
            target.residuals.add(actual[index], predicted[index]);
            target.baseline.add(actual[index], baseline[index]);
            errors.extend((!actual[index].is_nan()).then(|| actual[index] - predicted[index]));
        }
    }

    /// Scores a feedforward model's predictions for these rows.
    pub fn add_rows(
        &mut self,
        model: &Model,
        predictor: &mut Predictor<'_>,
        table: &Table,
        rows: &[u32],
    ) -> Result<(), Error> {
        if model.encoding().targets.names().is_empty() {
            return Err(nn_io::Error::NotApplicable {
                what: "a score",
                needs: "a model with targets",
            }
            .into());
        }
        let actual = model.encoding().actual(table)?;
        let baseline = baseline(model);
        for (&row, prediction) in rows.iter().zip(predictor.rows(table, rows)?.iter()) {
            self.add(actual.row(row as usize), prediction.values(), &baseline);
        }
        Ok(())
    }

    pub fn scores(&self) -> Scores {
        let mut scores = self.scores.clone();
        if let Some(classes) = &mut scores.classes {
            classes.log_loss = (!self.probabilities.is_empty())
                .then(|| log_loss(self.probabilities.iter().copied()));
            classes.baseline_accuracy = self.baseline_hits as f64 / scores.rows as f64;
        }
        scores
    }
}
