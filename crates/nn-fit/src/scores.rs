//! How well a model does on some rows, beside a baseline that ignores the inputs.

use nn_core::{
    MapErrors,
    metrics::{Confusion, Residuals, Summary, log_loss},
};
use nn_io::{Model, Targets};

/// The scores of a classifier.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ClassScores {
    /// The classes. In `confusion`, one more stands for any class that training never saw.
    pub labels: Vec<String>,
    /// The accuracy, and each class's precision and recall.
    pub confusion: Confusion,
    /// The log loss, if the outputs are probabilities.
    pub log_loss: Option<f64>,
    /// The accuracy of the commonest training class; for a series, of the last value.
    pub baseline_accuracy: f64,
}

/// The scores of one numeric target, in its own units.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct NumberScores {
    /// The target.
    pub name: String,
    /// The model's RMSE, MAE and R².
    pub residuals: Residuals,
    /// Those of the training mean; for a series, of the last value.
    pub baseline: Residuals,
}

/// A model's scores on some rows. Which parts it has depends on the model.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The rows that were scored.
    pub rows: usize,
    /// For a classifier, or a map with labels.
    pub classes: Option<ClassScores>,
    /// For each numeric target.
    pub numbers: Vec<NumberScores>,
    /// For a map.
    pub map: Option<MapErrors>,
    /// For a Hebbian layer: the share of the variance that each unit adds.
    pub explained_variance: Vec<f64>,
    /// For a Hopfield network: the share of recalls with each outcome, and `accuracy` if the rows are named.
    pub recalls: Vec<(&'static str, f64)>,
}

impl Scores {
    /// The main figures by name: `accuracy`, `log_loss` and `baseline_accuracy`; or `rmse`, `mae`,
    /// `r2` and `baseline_rmse`, averaged over the targets; or those of the family.
    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        let mut figures = self.recalls.clone();
        figures.extend(self.map.iter().flat_map(|map| {
            [("quantization_error", map.quantization), ("topographic_error", map.topographic)]
        }));
        if let Some(classes) = &self.classes {
            figures.push(("accuracy", classes.confusion.accuracy()));
            figures.extend(classes.log_loss.map(|loss| ("log_loss", loss)));
            figures.push(("baseline_accuracy", classes.baseline_accuracy));
        }
        if !self.numbers.is_empty() {
            let mean = |figure: fn(&NumberScores) -> f64| {
                self.numbers.iter().map(figure).collect::<Summary>().mean()
            };
            figures.push(("rmse", mean(|target| target.residuals.rmse().powi(2)).sqrt()));
            figures.extend([
                ("mae", mean(|target| target.residuals.mae())),
                ("r2", mean(|target| target.residuals.r2())),
            ]);
            figures.push(("baseline_rmse", mean(|target| target.baseline.rmse().powi(2)).sqrt()));
        }
        figures.extend(
            (!self.explained_variance.is_empty())
                .then(|| ("explained_variance", self.explained_variance.iter().sum())),
        );
        figures
    }

    /// One of the [`figures`](Self::figures).
    pub fn get(&self, name: &str) -> Option<f64> {
        self.figures().into_iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// The error rate, or the mean squared error; and the baseline's.
    pub(crate) fn errors(&self) -> (f64, f64) {
        let figure = |name| self.get(name).unwrap_or(f64::NAN);
        if self.classes.is_some() {
            (1.0 - figure("accuracy"), 1.0 - figure("baseline_accuracy"))
        } else {
            (figure("rmse").powi(2), figure("baseline_rmse").powi(2))
        }
    }
}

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
pub(crate) fn baseline(model: &Model) -> Vec<f64> {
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
