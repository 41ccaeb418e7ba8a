//! What a model keeps of its errors on held-out rows.

use nn_io::Calibration;

use crate::{error::Error, family::outcome::Outcome, score::Scorer};

/// The most held-out errors that a model keeps for its intervals.
const MOST_CALIBRATION_ROWS: usize = 5000;

/// Gives an outcome its validation scores, and its model the errors for its intervals.
pub(super) fn validated(mut outcome: Outcome, scorer: &Scorer) -> Result<Outcome, Error> {
    let thinned = |errors: &Vec<f64>| {
        errors
            .iter()
            .copied()
            .step_by(errors.len().div_ceil(MOST_CALIBRATION_ROWS).max(1))
            .collect()
    };
    outcome.model =
        outcome.model.with_calibration(Calibration::new(scorer.errors.iter().map(thinned))?)?;
    Ok(Outcome { validation: Some(scorer.scores()), ..outcome })
}
