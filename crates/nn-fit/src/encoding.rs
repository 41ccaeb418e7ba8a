//! Learning an encoding from the training rows alone.

use nn_core::{Activation, Scale, metrics::Summary};
use nn_io::{
    Categories, Coding, Column, Encoding, Gap, Input, MAX_CATEGORIES, Source, Table, Vocabulary,
};

use crate::{Error, job::Job};

/// How numeric columns are brought to a common size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// To mean 0 and standard deviation 1.
    Standard,
    /// To run from 0 to 1.
    Range,
    /// Not at all.
    None,
}

impl Scaling {
    pub(crate) fn scale(self, column: &Summary) -> Scale {
        match self {
            Self::Standard => Scale::standard(column),
            Self::Range => Scale::range(column, 0.0, 1.0),
            Self::None => Scale::NONE,
        }
    }
}

impl Job<'_> {
    /// The encoding of the model to go on from, or else one that is fitted on these rows.
    pub(crate) fn encoding(
        &self,
        rows: &[u32],
        usual: Scaling,
        output: Activation,
    ) -> Result<Encoding, Error> {
        if let Some(model) = self.options.from {
            return Ok(model.encoding().clone());
        }
        let (columns, chosen) = (self.table.columns(), self.options.scaling);
        // All pixels share one scale, since a corner that hardly varies must not be magnified.
        let is_pixel =
            |index: usize| columns[index].is_pixels() && chosen != Some(Scaling::Standard);
        let numbers = self
            .selection
            .inputs
            .iter()
            .filter(|(index, categories)| categories.is_none() && !is_pixel(*index));
        let mut summaries =
            summarize(self.table, &numbers.map(|input| input.0).collect::<Vec<_>>(), rows)?
                .into_iter();
        let inputs = self.selection.inputs.iter().map(|&(index, ref categories)| {
            let coding = match categories {
                Some(categories) => category(&columns[index], categories, rows)?,
                None if is_pixel(index) => {
                    number(&Summary::from_iter([0.0, 255.0]), chosen.unwrap_or(Scaling::Range))
                }
                None => number(&summaries.next().unwrap_or_default(), chosen.unwrap_or(usual)),
            };
            Ok(Input { name: columns[index].name().to_owned(), coding })
        });
        let indices: Vec<usize> = self.selection.inputs.iter().map(|input| input.0).collect();
        let inputs = inputs.collect::<Result<Vec<_>, Error>>()?;
        let mut source = Source::of(self.table, &indices);
        source.image_shape.take_if(|_| {
            inputs.iter().any(|input| matches!(input.coding, Coding::Category { .. }))
        });
        Ok(Encoding { inputs, targets: self.target.fit(rows, output, chosen), source })
    }
}

/// Visits these rows of these numeric columns.
pub(crate) fn for_each_row(
    table: &Table,
    columns: &[usize],
    rows: &[u32],
    mut visit: impl FnMut(&[f64]),
) -> Result<(), Error> {
    columns.iter().try_for_each(|&column| table.columns()[column].require_numbers())?;
    // So many rows at once stay in the cache.
    let block = (16_384 / columns.len().max(1)).clamp(8, 1024);
    let mut values = vec![0.0; block * columns.len()];
    for rows in rows.chunks(block).filter(|_| !columns.is_empty()) {
        table.gather(columns, rows, &mut values);
        values.chunks_exact(columns.len()).take(rows.len()).for_each(&mut visit);
    }
    Ok(())
}

/// The summary of each of these numeric columns, over these rows.
pub(crate) fn summarize(
    table: &Table,
    columns: &[usize],
    rows: &[u32],
) -> Result<Vec<Summary>, Error> {
    let mut summaries = vec![Summary::default(); columns.len()];
    for_each_row(table, columns, rows, |row| {
        summaries.iter_mut().zip(row).for_each(|(summary, &value)| summary.add(value));
    })?;
    if let Some((summary, &column)) =
        summaries.iter().zip(columns).find(|(summary, _)| !summary.variance().is_finite())
    {
        let (low, high) = summary.range();
        let (column, found) =
            (table.columns()[column].name().to_owned(), if -low > high { low } else { high });
        let error = Box::new(nn_io::Error::TooLarge { line: None, column, found });
        return Err(nn_io::Error::InFile { file: table.source().to_owned(), error }.into());
    }
    Ok(summaries)
}

/// The labels of a column that these rows have, and how often.
pub(crate) fn labels_in(
    column: &Column,
    categories: &Categories,
    rows: &[u32],
) -> Result<(Vocabulary, Vec<usize>), Error> {
    let mut counts = vec![0; categories.labels.len()];
    rows.iter()
        .map(|&row| categories.codes[row as usize])
        .filter(|&code| code != Categories::GAP)
        .for_each(|code| counts[code as usize] += 1);
    let (labels, counts): (Vec<&String>, Vec<usize>) =
        categories.labels.iter().zip(counts).filter(|&(_, count)| count > 0).unzip();
    if labels.len() > MAX_CATEGORIES {
        let (column, found) = (column.name().to_owned(), labels.len());
        return Err(nn_io::Error::TooManyCategories { column, found, limit: MAX_CATEGORIES }.into());
    }
    Ok((Vocabulary::new(labels), counts))
}

/// A number whose gaps are filled with the mean.
fn number(column: &Summary, scaling: Scaling) -> Coding {
    Coding::Number {
        compression: None,
        scale: scaling.scale(column),
        gap: Gap::Value(Scale::standard(column).centre),
        seen: (column.count() > 0).then(|| column.range()),
    }
}

fn category(column: &Column, categories: &Categories, rows: &[u32]) -> Result<Coding, Error> {
    let (labels, counts) = labels_in(column, categories, rows)?;
    Ok(Coding::Category { labels, gap: counts.iter().sum::<usize>() < rows.len() })
}
