//! How well a model does on some rows, beside a baseline that ignores the inputs.

use nn_core::{
    MapErrors,
    metrics::{Confusion, Residuals, Summary},
};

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
