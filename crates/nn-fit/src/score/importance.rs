//! Permutation importance: how much worse a model does when one column is shuffled.

use nn_core::{Random, Samples, Threads, metrics::Summary};
use nn_io::{Model, Table, Targets};

use super::scorer::Scorer;
use crate::{data::all_rows, error::Error};

/// Of a larger table, a random draw of this many rows is used.
const MOST_ROWS: usize = 5000;
const SHUFFLES: usize = 5;

/// What a model loses without one of its input columns. Columns that tell the same thing share it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Importance {
    /// The column. A category's inputs are shuffled together.
    pub column: String,
    /// The mean fall in accuracy, or in R².
    pub loss: f64,
    /// Its standard deviation over the shuffles.
    pub deviation: f64,
}

/// The importance of each input column of an mlp or a perceptron, the greatest first.
pub fn importance(
    model: &Model,
    table: &Table,
    threads: &Threads,
) -> Result<Vec<Importance>, Error> {
    let encoding = model.encoding();
    let network = model.network::<f32>()?;
    let not_applicable = || Error::NotApplicable {
        option: "importance",
        context: "models other than mlp and perceptron",
    };
    let network = network
        .feedforward()
        .filter(|_| encoding.targets != Targets::None)
        .ok_or_else(not_applicable)?;
    let mut rows = all_rows(table);
    Random::new(0).shuffle(&mut rows);
    rows.truncate(MOST_ROWS);
    let inputs = encoding.encode::<f32>(table, &rows, threads)?.0;
    let actual = encoding.actual(&super::evaluate::without_target_codes(model, table))?;

    let score = |inputs: &Samples<'_, f32>| -> Result<f64, Error> {
        let mut scorer = Scorer::new(&encoding.targets);
        let mut values = Vec::new();
        for (outputs, &row) in network.predict_all(inputs, Threads::one())?.iter().zip(&rows) {
            values.clear();
            values.extend(encoding.targets.classes().map(|classes| classes.class(outputs) as f64));
            values.extend(
                encoding
                    .targets
                    .quantities()
                    .iter()
                    .zip(outputs)
                    .map(|(target, &output)| target.scale.invert(output.into())),
            );
            scorer.add(actual.row(row as usize), &values, &values);
        }
        let scores = scorer.scores();
        Ok(scores.get("accuracy").or(scores.get("r2")).unwrap_or(f64::NAN))
    };
    let intact = score(&inputs)?;
    let starts: Vec<usize> = encoding
        .inputs
        .iter()
        .scan(0, |end, input| Some(std::mem::replace(end, *end + input.width())))
        .collect();
    let of_column = |index: usize| {
        let places = starts[index]..starts[index] + encoding.inputs[index].width();
        let mut shuffled = inputs.clone();
        let mut order = (0..rows.len()).collect::<Vec<_>>();
        let mut random = Random::new(Random::job_seed(0, index as u64));
        let mut losses = Summary::default();
        for _ in 0..SHUFFLES {
            random.shuffle(&mut order);
            for (row, &other) in
                shuffled.values_mut().chunks_exact_mut(inputs.columns()).zip(&order)
            {
                row[places.clone()].copy_from_slice(&inputs.row(other)[places.clone()]);
            }
            losses.add(intact - score(&shuffled)?);
        }
        Ok(Importance {
            column: encoding.inputs[index].name.clone(),
            loss: losses.mean(),
            deviation: losses.deviation(),
        })
    };
    let mut columns =
        threads.map(starts.len(), of_column).into_iter().collect::<Result<Vec<_>, Error>>()?;
    columns.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    Ok(columns)
}
