//! Learning an encoding from the training rows alone.

use nn_core::{Scale, metrics::Summary};

use super::{Coding, Gap, Input, MAX_CATEGORIES, Source, rows::block_rows};
use crate::{Categories, Column, Error, Table, Vocabulary};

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
    /// The scale for a column.
    pub fn scale(self, column: &Summary) -> Scale {
        match self {
            Self::Standard => Scale::standard(column),
            Self::Range => Scale::range(column, 0.0, 1.0),
            Self::None => Scale::NONE,
        }
    }
}

/// The summary of each of these numeric columns, over these rows. Panics if a column does not exist.
pub fn summarize(table: &Table, columns: &[usize], rows: &[u32]) -> Result<Vec<Summary>, Error> {
    columns.iter().try_for_each(|&column| table.columns()[column].require_numbers())?;
    let mut summaries = vec![Summary::default(); columns.len()];
    let block = block_rows(columns.len());
    let mut values = vec![0.0; block * columns.len()];
    for rows in rows.chunks(block).filter(|_| !columns.is_empty()) {
        table.gather(columns, rows, &mut values);
        for row in values.chunks_exact(columns.len()).take(rows.len()) {
            summaries.iter_mut().zip(row).for_each(|(summary, &value)| summary.add(value));
        }
    }
    if let Some((summary, &column)) =
        summaries.iter().zip(columns).find(|(summary, _)| !summary.variance().is_finite())
    {
        let (low, high) = summary.range();
        let (column, found) =
            (table.columns()[column].name().to_owned(), if -low > high { low } else { high });
        return Err(Error::TooLarge { line: None, column, found }.in_file(table.source()));
    }
    Ok(summaries)
}

impl Input {
    /// A numeric input, whose gaps are filled with the mean.
    pub fn number(name: impl Into<String>, column: &Summary, scaling: Scaling) -> Self {
        let (gap, seen) = (
            Gap::Value(Scale::standard(column).centre),
            (column.count() > 0).then(|| column.range()),
        );
        Self {
            name: name.into(),
            coding: Coding::Number { scale: scaling.scale(column), gap, seen },
        }
    }

    /// An input with the categories that a column has in these rows, from the column's
    /// [`categories`](Column::categories). Panics if a row does not exist.
    pub fn category(column: &Column, categories: &Categories, rows: &[u32]) -> Result<Self, Error> {
        let (labels, counts) = categories.in_rows(column, rows)?;
        let gap = counts.iter().sum::<usize>() < rows.len();
        Ok(Self { name: column.name().to_owned(), coding: Coding::Category { labels, gap } })
    }
}

impl Categories {
    /// The labels of `column` that these rows have, and how often. Panics if a row does not exist.
    pub fn in_rows(
        &self,
        column: &Column,
        rows: &[u32],
    ) -> Result<(Vocabulary, Vec<usize>), Error> {
        let mut counts = vec![0; self.labels.len()];
        rows.iter()
            .map(|&row| self.codes[row as usize])
            .filter(|&code| code != Self::GAP)
            .for_each(|code| counts[code as usize] += 1);
        let (labels, counts): (Vec<&String>, Vec<usize>) =
            self.labels.iter().zip(counts).filter(|&(_, count)| count > 0).unzip();
        if labels.len() > MAX_CATEGORIES {
            return Err(Error::TooManyCategories {
                column: column.name().to_owned(),
                found: labels.len(),
                limit: MAX_CATEGORIES,
            });
        }
        Ok((Vocabulary::new(labels), counts))
    }
}

impl Source {
    /// What a table tells of its file, for a network that reads these columns of it.
    pub fn of(table: &Table, inputs: &[usize]) -> Self {
        Self {
            columns: table.columns().iter().map(|column| column.name().to_owned()).collect(),
            had_header: table.has_header(),
            image_shape: table
                .image_shape()
                .filter(|(height, width)| inputs.iter().copied().eq(0..height * width)),
            missing: table.missing.clone(),
            decimal_comma: table.has_decimal_commas(),
        }
    }
}
