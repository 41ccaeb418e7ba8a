//! The steps from one time to the next.

/// In seconds.
pub(super) const DAY: f64 = 86_400.0;

fn steps(times: &[f64]) -> impl Iterator<Item = f64> {
    times.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| !step.is_nan())
}

/// The median time from one row to the next.
pub(super) fn usual_step(times: &[f64]) -> Option<f64> {
    median(steps(times))
}

pub(super) fn median(steps: impl Iterator<Item = f64>) -> Option<f64> {
    let mut steps: Vec<f64> = steps.collect();
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// How many steps differ from the usual one by more than months do.
pub(super) fn uneven_steps(times: &[f64]) -> usize {
    let usual = usual_step(times).unwrap_or_default();
    steps(times).filter(|step| (step - usual).abs() > 0.15 * usual.abs()).count()
}
