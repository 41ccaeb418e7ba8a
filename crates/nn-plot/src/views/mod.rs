//! A function for each kind of picture.

mod confusion;
mod lattice;
mod map;
mod memory;
mod network;
mod regions;
mod scatter;
mod series;
mod training;
mod weights;

use std::ops::Range;

use nn_core::Samples;
use nn_io::{Encoding, Predictor, Table, Trained};

use crate::{Error, Kind, Plot, draw::Canvas};

/// What a view draws from.
pub struct Scene<'a> {
    pub plot: &'a Plot<'a>,
    pub network: &'a Trained<f64>,
    pub notes: Vec<String>,
}

/// Each row's targets, beside what was predicted for that row. NaN is unknown.
struct Outcomes<'a> {
    actual: Samples<'static, f64>,
    predicted: Samples<'static, f64>,
    /// The rows of each sequence; all rows, unless the model is of sequences.
    sequences: Vec<Range<usize>>,
    /// Where it stands after the last row.
    predictor: Predictor<'a>,
}

impl<'a> Scene<'a> {
    /// Draws a kind that suits the model and the data.
    pub fn draw(&mut self, kind: Kind) -> Result<Canvas, Error> {
        match (kind, self.network, self.plot.data) {
            (Kind::UMatrix, Trained::Som(som), _) => map::u_matrix(self, som),
            (Kind::Hits, Trained::Som(som), _) => map::hits(self, som),
            (Kind::Components, Trained::Som(som), _) => Ok(map::components(self.encoding(), som)),
            (Kind::Clusters, Trained::Som(som), _) => Ok(map::clusters(self.encoding(), som)),
            (Kind::Curve, ..) => Ok(training::curve(self.plot.model)),
            (Kind::Sizes, ..) => Ok(training::sizes(self)),
            (Kind::Confusion, _, Some(table)) => confusion::draw(self, table),
            (Kind::Fit, _, Some(table)) => scatter::fit(self, table),
            (Kind::Projection, _, Some(table)) => scatter::projection(self, table),
            (Kind::Regions, ..) => regions::draw(self),
            (Kind::Series, Trained::Elman(model), Some(table)) => series::draw(self, model, table),
            (Kind::Recall, Trained::Hopfield(net), Some(table)) => memory::recall(self, net, table),
            (Kind::Patterns, Trained::Hopfield(net), _) => {
                Ok(memory::patterns(self.encoding(), net))
            }
            (Kind::Weights, Trained::Hopfield(net), _) => {
                Ok(weights::of_memory(self.encoding(), net))
            }
            (Kind::Weights, Trained::Som(som), _) => Ok(weights::of_map(self.encoding(), som)),
            _ => match (kind, self.network.feedforward()) {
                (Kind::Weights, Some(net)) => Ok(weights::of_first_layer(self.encoding(), net)),
                (Kind::Network, Some(net)) => Ok(network::draw(self.encoding(), net)),
                _ => Err(nn_io::Error::Inconsistent("it has no such picture").into()),
            },
        }
    }

    pub fn note(&mut self, notes: impl IntoIterator<Item = impl ToString>) {
        self.notes.extend(notes.into_iter().map(|note| note.to_string()));
    }

    fn encoding(&self) -> &'a Encoding {
        self.plot.model.encoding()
    }

    fn predictor(&self) -> Predictor<'a> {
        self.plot.model.predictor().threads(self.plot.threads)
    }

    /// Some columns of the prediction for each row, with what was odd about the rows noted.
    fn predict(
        &mut self,
        table: &Table,
        columns: Range<usize>,
    ) -> Result<(Samples<'static, f64>, Predictor<'a>), Error> {
        let mut predictor = self.predictor();
        let values = predict(&mut predictor, table, columns)?;
        self.note(predictor.notes());
        Ok((values, predictor))
    }

    /// The columns of a prediction that are the targets.
    fn target_columns(&self) -> Range<usize> {
        // A map's label follows its unit, x, y and distance.
        let first = if matches!(self.network, Trained::Som(_)) { 4 } else { 0 };
        first..first + self.encoding().targets.names().len()
    }

    /// The targets, if the table has their columns.
    fn actual_if_given(&self, table: &Table) -> Result<Option<Samples<'static, f64>>, Error> {
        let names = self.encoding().targets.names();
        let is_given = !names.is_empty() && names.iter().all(|name| table.find_name(name).is_ok());
        Ok(is_given.then(|| self.encoding().actual(table)).transpose()?)
    }

    fn outcomes(&mut self, table: &Table) -> Result<Outcomes<'a>, Error> {
        let actual = self.encoding().actual(table)?;
        let (mut predicted, predictor) = self.predict(table, self.target_columns())?;
        let mut starts = vec![0];
        if let Trained::Elman(series) = self.network {
            if let Some(name) = &series.sequence {
                let column = &table.columns()[table.find_name(name).map_err(Error::io)?];
                starts.extend(column.changes(None).into_iter().filter(|&row| row > 0));
            }
            // A prediction is for the row `horizon` later, and counts only after the warm-up.
            predicted = Samples::from_fn(table.rows(), predicted.columns(), |row, target| {
                let start = starts[starts.partition_point(|&start| start <= row) - 1];
                if row >= start + series.warm_up + series.horizon {
                    predicted.row(row - series.horizon)[target]
                } else {
                    f64::NAN
                }
            });
        }
        starts.push(table.rows());
        let sequences = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        Ok(Outcomes { actual, predicted, sequences, predictor })
    }
}

impl Outcomes<'_> {
    /// The actual and the predicted value, in each row that has both.
    fn pairs(&self, target: usize) -> impl Iterator<Item = (f64, f64)> {
        let pairs = column(&self.actual, target).zip(column(&self.predicted, target));
        pairs.filter(|(actual, predicted)| !actual.is_nan() && !predicted.is_nan())
    }

    fn require_pairs(self) -> Result<Self, Error> {
        let has_any = (0..self.actual.columns()).any(|target| self.pairs(target).next().is_some());
        if has_any { Ok(self) } else { Err(Error::NoRows("row with a target and a prediction")) }
    }
}

/// Some columns of the prediction for each row. The others may be thousands of probabilities, so
/// the rows go through a share at a time.
fn predict(
    predictor: &mut Predictor<'_>,
    table: &Table,
    columns: Range<usize>,
) -> Result<Samples<'static, f64>, Error> {
    let (rows, mut values) = (Vec::from_iter(0..table.rows() as u32), Vec::new());
    for rows in rows.chunks(((1 << 22) / predictor.columns().len()).max(1)) {
        let predictions = predictor.rows(table, rows)?;
        values.extend(predictions.iter().flat_map(|row| &row.values()[columns.clone()]));
    }
    Samples::new(values, columns.len()).map_err(Error::io)
}

fn column<'s>(
    samples: &'s Samples<'_, f64>,
    column: usize,
) -> impl Iterator<Item = f64> + Clone + 's {
    samples.iter().map(move |row| row[column])
}

/// The name of the target and its labels; none unless the model predicts classes.
fn classes(encoding: &Encoding) -> (&str, &[String]) {
    encoding.targets.classes().map_or(("", &[]), |classes| (&classes.name, classes.labels.labels()))
}

/// A fact for the caption, if not everything is shown.
fn first_of(shown: usize, all: usize, noun: &str) -> String {
    if shown < all {
        format!("the first {shown} of {}", crate::draw::count(all, noun))
    } else {
        String::new()
    }
}

/// The indices of the `most` greatest scores, in their own order.
fn greatest(scores: &[f64], most: usize) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..scores.len());
    indices.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    indices.truncate(most);
    indices.sort_unstable();
    indices
}
