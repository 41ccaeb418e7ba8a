//! Scoring a series: which prediction is for which row, beside the last value as a baseline.

use nn_io::{Model, Predictor, Table, Trained};

use super::scorer::{Scorer, baseline};
use crate::{
    data::{Timeline, all_rows},
    error::Error,
};

/// Scores the predictions for a run of `rows`, coming to them through the tables `before` and the
/// table's own earlier rows. Returns the warm-up.
pub(super) fn score(
    scorer: &mut Scorer,
    model: &Model,
    predictor: &mut Predictor<'_>,
    before: &[&Table],
    table: &Table,
    rows: &[u32],
) -> Result<usize, Error> {
    let network = model.network::<f32>()?;
    let (Trained::Elman(series), Some(&first), Some(&last)) =
        (&*network, rows.first(), rows.last())
    else {
        return Ok(0);
    };
    let mut timeline = Timeline::default();
    let mut predicted = Vec::new();
    let mut actual = Vec::new();
    for (table, rows) in
        before.iter().map(|&table| (table, table.rows())).chain([(table, last as usize + 1)])
    {
        timeline.extend(table, rows, series.sequence.as_deref(), series.time.as_deref())?;
        predictor.clear_notes();
        predicted.extend(
            predictor
                .rows(table, &all_rows(table)[..rows])?
                .iter()
                .flat_map(|prediction| prediction.values()),
        );
        actual.extend_from_slice(model.encoding().actual(table)?.slice(0..rows).values());
    }
    let first = before.iter().map(|table| table.rows()).sum::<usize>() + first as usize;
    let usual = baseline(model);
    let actual: Vec<&[f64]> = actual.chunks_exact(usual.len()).collect();
    let predicted: Vec<&[f64]> = predicted.chunks_exact(predictor.columns().len()).collect();
    for sequence in &timeline.sequences {
        let mut last_known = usual.clone();
        for row in sequence.clone() {
            // At a horizon of 0 the row's own target is what is asked for.
            let known = if series.horizon > 0 {
                Some(row)
            } else {
                (row > sequence.start).then(|| row - 1)
            };
            for (last, &value) in last_known
                .iter_mut()
                .zip(known.map_or(&[][..], |row| actual[row]))
                .filter(|(_, value)| !value.is_nan())
            {
                *last = value;
            }
            let place = timeline.places[row];
            let later = &timeline.places[row..sequence.end];
            // The step that it predicts may have no row.
            if let Ok(ahead) = later.binary_search(&(place + series.horizon))
                && place >= timeline.places[sequence.start] + series.warm_up
                && row + ahead >= first
            {
                scorer.add(actual[row + ahead], predicted[row], &last_known);
            }
        }
    }
    Ok(series.warm_up)
}
