//! Training on the start of a series, judging by its end, and then training on all of it.

use std::ops::Range;

use nn_core::Real;
use nn_io::Trained;

use super::{settings::ElmanSettings, stage, steps::Steps};
use crate::{
    data::{Dataset, Timeline, all_rows, time_axis},
    error::Error,
    family::{outcome::Outcome, runner::Runner},
    note::Note,
    options::{Flag, Options},
    role::Role,
    score::score,
};

/// A series with fewer rows trains on all of them.
const FEWEST_TO_SPLIT: usize = 40;

pub(super) fn train<T: Real>(
    settings: &ElmanSettings,
    data: &Dataset<'_>,
    runner: &Runner<'_>,
) -> Result<Outcome, Error> {
    let options = runner.options;
    let table = data.table;
    let rows = all_rows(table);
    let horizon = match options.inherited_network::<T>()?.as_deref() {
        Some(Trained::Elman(series)) => series.horizon,
        _ => settings.horizon.unwrap_or(1),
    };
    let mut steps = Steps::new(data, horizon)?;
    let longest = steps.timeline.sequences.iter().map(Range::len).max().unwrap_or(0);
    let what = if steps.sequence.is_some() {
        "adjacent rows of one sequence (sort the rows by sequence)"
    } else {
        "rows in a sequence"
    };
    Error::at_least(horizon.saturating_add(2), longest, what, "this horizon")?;
    let mut notes = notes(data, options, &steps.timeline)?;

    let cut = first_held_out(&steps, rows.len(), options.validation_share(rows.len()));
    let held_out = match options.validation_table() {
        Some(other) => {
            steps.append(other)?;
            Some((vec![table], other, all_rows(other)))
        }
        _ => (cut < rows.len()).then(|| (Vec::new(), table, rows[cut..].to_vec())),
    };

    let (mut outcome, decided) =
        stage::train::<T>(settings, data, runner, &steps, &rows[..cut], None)?;
    if decided.epochs == 0 && !runner.is_cancelled() {
        notes.push(if held_out.is_some() {
            Note::NetworkAddsNothing
        } else {
            Note::TooShortForNetwork
        });
    }
    if let Some((before, table, held_out)) = held_out {
        let validation = score(&outcome.model, &before, table, &held_out, &runner.threads)?.scores;
        if !options.sets_early_stopping() && !runner.is_cancelled() {
            let (refitted, _) =
                stage::train::<T>(settings, data, runner, &steps, &rows, Some(decided))?;
            if !runner.is_cancelled() {
                // The first stage's curve shows why training stopped where it did.
                let history = outcome.model.training().history.clone();
                outcome = refitted.edit_training(|training| training.history = history);
            }
        }
        outcome.validation = Some(validation);
    }
    outcome.notes = notes;
    Ok(outcome)
}

/// The row at which validation takes over. Of many sequences, none is cut in two.
fn first_held_out(steps: &Steps<'_>, rows: usize, share: f64) -> usize {
    if rows < FEWEST_TO_SPLIT + 5 * steps.horizon {
        return rows;
    }
    let cut = rows - (share * rows as f64) as usize;
    let sequences = &steps.timeline.sequences;
    if sequences.len() < 5 || cut == rows {
        return cut;
    }
    let starts = sequences[1..].iter().map(|sequence| sequence.start);
    starts.min_by_key(|start| start.abs_diff(cut)).unwrap_or(cut)
}

/// What is doubtful about the order of the rows, and about the target.
fn notes(
    data: &Dataset<'_>,
    options: &Options<'_>,
    timeline: &Timeline,
) -> Result<Vec<Note>, Error> {
    let mut notes = Vec::new();
    for axis in data.selection.with_role(Role::Time) {
        let column = &data.table.columns()[axis];
        notes.extend(time_axis::check_order(timeline, data.table, axis)?);
        let mut later = options.validation_table().into_iter().chain(options.test);
        if data.column(Role::Sequence).is_none()
            && !later.all(|later| time_axis::follows(column, later))
        {
            notes.push(Note::DoesNotFollow { column: column.name().to_owned() });
        }
    }
    let target = &data.table.columns()[data.target.columns[0]];
    let is_guessed = !options.any_given(&[Flag::Task, Flag::Categorical, Flag::From]);
    if is_guessed && target.is_numeric() && data.target.classes() > Some(2) {
        notes.push(Note::NumbersAsClasses { column: target.name().to_owned() });
    }
    Ok(notes)
}
