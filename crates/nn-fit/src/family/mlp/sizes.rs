//! Choosing the number of hidden units: the fewest whose cross-validated error is within one
//! standard error of the best (Breiman's rule).

use std::ops::ControlFlow;

use nn_core::{Real, metrics::Summary};
use nn_io::SizeTrial;

use super::{
    design::Design,
    settings::{Hidden, MlpRule, MlpSettings},
    single::train_on,
};
use crate::{
    data::{Dataset, Split},
    error::Error,
    family::{
        outcome::Outcome,
        runner::{Draw, Runner},
    },
    score::score,
};

const SIZES: [usize; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128];
/// More weights make a second-order or a genetic search too slow to repeat.
const MOST_SLOW_WEIGHTS: f64 = 400.0;

/// The chosen design and the trials; or, if it is interrupted, the best network so far.
pub(super) fn search<T: Real>(
    settings: &MlpSettings,
    data: &Dataset<'_>,
    runner: &Runner<'_>,
    rows: &[u32],
    usual: &Design,
) -> Result<ControlFlow<Outcome, (Design, Vec<SizeTrial>)>, Error> {
    let count = if rows.len() > 10_000 { 3 } else { 5 };
    Error::at_least(
        2 * count,
        data.groups().count(rows),
        "distinct rows or groups",
        "choosing the size",
    )?;
    let folds = Split::folds(data, rows, count, runner.seed(Draw::Split));
    let of_size = |units: usize| {
        let fixed = MlpSettings {
            hidden: Some(Hidden::from([units])),
            activation: Some(usual.activation),
            ..settings.clone()
        };
        Design::new(&fixed, data, runner.options, rows.len())
    };
    let mut designs = SIZES.into_iter().map(of_size).collect::<Result<Vec<_>, _>>()?;
    let is_slow = matches!(usual.rule, MlpRule::Lm | MlpRule::Bayes | MlpRule::Genetic);
    designs
        .retain(|design| !is_slow || design.weights() <= MOST_SLOW_WEIGHTS || design.hidden == [1]);

    let errors = runner.threads.map(designs.len() * count, |index| {
        if runner.is_cancelled() && index > 0 {
            return Ok(None);
        }
        let design = &designs[index % designs.len()];
        let fold = &folds[index / designs.len()];
        let outcome = train_on::<T>(data, runner, fold, design, design.rule != MlpRule::Bayes)?;
        let scores =
            score(&outcome.model, &[], data.table, &fold.held_out, &runner.threads)?.scores;
        Ok(Some((
            scores.get("log_loss").unwrap_or(scores.errors().0),
            Outcome { validation: Some(scores), ..outcome },
        )))
    });
    let (errors, mut outcomes): (Vec<f64>, Vec<Outcome>) =
        errors.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().unzip();
    if runner.is_cancelled() {
        let best =
            outcomes.swap_remove(nn_core::math::vector::argmax(errors.iter().map(|error| -error)));
        let best =
            best.edit_training(|training| training.history.stop = Some(nn_core::Stop::Interrupted));
        return Ok(ControlFlow::Break(best));
    }
    let trial = |(index, design): (usize, &Design)| {
        let errors: Summary = errors[index..].iter().copied().step_by(designs.len()).collect();
        SizeTrial {
            hidden: design.hidden[0],
            error: errors.mean(),
            standard_error: errors.standard_error(),
        }
    };
    let trials: Vec<SizeTrial> = designs.iter().enumerate().map(trial).collect();
    let good_enough = trials
        .iter()
        .min_by(|a, b| a.error.total_cmp(&b.error))
        .map_or(0.0, |best| best.error + best.standard_error);
    let chosen = trials.iter().position(|trial| trial.error <= good_enough).unwrap_or(0);
    Ok(ControlFlow::Continue((designs.swap_remove(chosen), trials)))
}
