//! Naming the usual ways in which a supervised model goes wrong.

use nn_core::metrics::Summary;
use nn_io::Model;

use super::{repeats, summary::Report};
use crate::{
    data::{Dataset, InputColumn, Target},
    note::Note,
    options::Options,
};

/// The rows that are searched for a column that gives the target away.
const SAMPLE: usize = 2000;
/// In fewer rows, a column may well do that by chance.
const FEWEST: usize = 30;

/// Why there is no validation score, or why it cannot be trusted.
pub(crate) fn validation_note(
    data: &Dataset<'_>,
    options: &Options<'_>,
    report: &Report,
    is_cancelled: bool,
) -> Option<Note> {
    if report.validation.is_some() {
        return options.may_have_seen_rows().then_some(Note::MayHaveSeenRows);
    }
    let is_expected = report.task.is_some() && options.fraction() != Some(0.0) && !is_cancelled;
    is_expected.then(|| Note::TooFewToSplit {
        distinct: if data.usage.is_series() { data.table.rows() } else { data.groups().distinct },
    })
}

/// What went wrong with a model that was trained on these rows.
pub(crate) fn failures(
    data: &Dataset<'_>,
    options: &Options<'_>,
    model: &Model,
    report: &Report,
    rows: &[u32],
) -> Vec<Note> {
    let mut notes = Vec::new();
    let trained = report.train.errors();
    let held_out = report.held_out_errors();
    let (error, baseline) = held_out.unwrap_or(trained);
    if error >= 0.99 * baseline && baseline > 0.0 {
        notes.push(Note::NoBetterThanBaseline);
    }
    // A gap is only worth naming if it is large beside what there was to learn, too.
    if held_out.is_some() && error > 2.0 * trained.0 && error - trained.0 > 0.2 * baseline {
        notes.push(Note::Overfitting);
    }
    notes.extend(outside_output_range(&data.target, model, rows));
    // A series is meant to repeat itself, and to follow from its own past.
    if data.usage.is_series() {
        return notes;
    }
    let test = options.test.filter(|_| report.test.is_some());
    let others = options.validation_table().into_iter().chain(test);
    // Both have been scored, so neither lacks a column.
    notes.extend(others.filter_map(|other| repeats::in_table(data, model.encoding(), other).ok()?));
    let inputs = &data.selection.inputs;
    if inputs.len() > 1 && rows.len() >= FEWEST {
        let sample: Vec<u32> = rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)).collect();
        let suspects = inputs.iter().filter(|input| gives_away(data, input, &sample));
        notes.extend(suspects.take(5).map(|input| Note::GivesTargetAway {
            column: data.table.columns()[input.index].name().to_owned(),
        }));
    }
    notes
}

fn outside_output_range(target: &Target, model: &Model, rows: &[u32]) -> Vec<Note> {
    let Some((low, high)) = model.output_activation().map(|output| output.range()) else {
        return Vec::new();
    };
    let targets = model
        .encoding()
        .targets
        .quantities()
        .iter()
        .zip(Summary::of_columns(&target.actual.select(rows)));
    let notes = targets.filter_map(|(target, values)| {
        let (least, most) =
            (target.scale.apply(values.range().0), target.scale.apply(values.range().1));
        let (lowest, highest) = (target.scale.invert(low), target.scale.invert(high));
        (least < low - 1e-9 || most > high + 1e-9).then(|| Note::OutsideOutputRange {
            target: target.name.clone(),
            low: lowest,
            high: highest,
        })
    });
    notes.collect()
}

/// Whether this column alone tells the (first) target all but exactly.
fn gives_away(data: &Dataset<'_>, input: &InputColumn, rows: &[u32]) -> bool {
    let column = &data.table.columns()[input.index];
    let categories = input.categories.as_ref();
    if column.is_pixels() {
        return false;
    }
    let value = |row: usize| {
        categories.map_or_else(|| column.number(row), |categories| categories.codes[row].into())
    };
    let pairs =
        rows.iter().map(|&row| (value(row as usize), data.target.actual.row(row as usize)[0]));
    let mut pairs: Vec<(f64, f64)> = pairs.filter(|(value, _)| !value.is_nan()).collect();
    let targets: Summary = pairs.iter().map(|pair| pair.1).collect();
    if pairs.len() < FEWEST.max(rows.len() / 2) || targets.variance() == 0.0 {
        return false;
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups = || pairs.chunk_by(|a, b| a.0 == b.0);
    if !groups().all(|group| group.iter().all(|pair| pair.1 == group[0].1)) {
        return false;
    }
    if groups().count() * 10 <= pairs.len() {
        return true;
    }
    // Values that seldom recur tell the target only through their order.
    let steps = || pairs.windows(2).map(|pair| pair[1].1 - pair[0].1).filter(|&step| step != 0.0);
    match data.target.classes() {
        _ if categories.is_some() => false,
        Some(classes) => steps().count() < classes && steps().count() * 10 <= pairs.len(),
        None => steps().all(|step| step > 0.0) || steps().all(|step| step < 0.0),
    }
}
