//! Deciding what is predicted.

use std::collections::HashMap;

use nn_core::{Activation, Real, Samples, Scale, metrics::Summary};
use nn_io::{Classes, Column, ColumnKind, Encoding, Quantity, Table, Targets};

use crate::{
    Error, Note, Scaling,
    columns::{find_all, merged},
    encoding::labels_in,
    options::Options,
};

/// Whether a target is one of some labels, or a quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Classes.
    Classify,
    /// Numbers.
    Regress,
}

/// The target columns, and their values in every row.
#[derive(Debug)]
pub struct Target {
    pub(crate) columns: Vec<usize>,
    /// The names and labels, with no scale or counts yet.
    pub(crate) kind: Targets,
    /// As [`Encoding::actual`] gives them.
    pub(crate) actual: Samples<'static, f64>,
    pub(crate) notes: Vec<Note>,
}

impl Target {
    /// The columns that were named, or else those of the model to go on from, or else those that the file declares.
    pub(crate) fn columns(table: &Table, options: &Options<'_>) -> Result<Vec<usize>, Error> {
        let named = find_all(table, &options.targets)?;
        let Some(model) = options.from.filter(|model| !model.encoding().targets.names().is_empty())
        else {
            return Ok(if named.is_empty() { table.declared_targets().to_vec() } else { named });
        };
        let known = model
            .encoding()
            .targets
            .names()
            .into_iter()
            .map(|name| table.find_name(name))
            .collect::<Result<Vec<_>, _>>()?;
        match named.iter().find(|index| !known.contains(index)) {
            Some(&other) => Err(Error::column(
                &table.columns()[other],
                "is not a target of the model to go on from",
            )),
            None => Ok(known),
        }
    }

    /// With `task` unset, the options and the values decide it.
    pub(crate) fn read(
        table: &Table,
        options: &Options<'_>,
        columns: Vec<usize>,
        task: Option<Task>,
    ) -> Result<Self, Error> {
        let (mut notes, column) = (Vec::new(), |index: &usize| &table.columns()[*index]);
        let is_categorical =
            find_all(table, &options.categorical)?.iter().any(|index| columns.contains(index));
        let inherited = options
            .from
            .map(|model| &model.encoding().targets)
            .filter(|targets| **targets != Targets::None);
        let kind = match (inherited, &columns[..]) {
            (Some(targets), _) => targets.clone(),
            (_, []) => Targets::None,
            (_, [index])
                if task.or(options.task).map_or_else(
                    || is_categorical || looks_like_classes(column(index)),
                    |task| task == Task::Classify,
                ) =>
            {
                let (column, all) = (column(index), (0..table.rows() as u32).collect::<Vec<_>>());
                if task.or(options.task).is_none() && column.kind() == ColumnKind::Date {
                    return Err(Error::column(
                        column,
                        "holds dates, which cannot be predicted; turn them into numbers",
                    ));
                }
                let categories = column.classes();
                let (labels, counts) = labels_in(column, &categories, &all)?;
                let rare = labels
                    .labels()
                    .iter()
                    .zip(&counts)
                    .filter(|&(_, &count)| count == 1 && table.rows() >= 20 && task.is_none());
                let rare: Vec<String> = rare.map(|(label, _)| label.clone()).collect();
                notes.extend(
                    merged(column, &categories)
                        .into_iter()
                        .chain((!rare.is_empty()).then_some(Note::RareClasses { labels: rare })),
                );
                Targets::Classes(Classes {
                    name: column.name().to_owned(),
                    labels,
                    counts,
                    levels: (0.0, 1.0),
                })
            }
            (_, [_, other, ..])
                if is_categorical || task.or(options.task) == Some(Task::Classify) =>
            {
                return Err(Error::column(
                    column(other),
                    "is a second target, but a model predicts only one column of classes",
                ));
            }
            _ => Targets::Numbers(
                columns
                    .iter()
                    .map(|index| Quantity {
                        name: column(index).name().to_owned(),
                        scale: Scale::NONE,
                        mean: 0.0,
                    })
                    .collect(),
            ),
        };
        let source = options.from.map(|model| model.encoding().source.clone()).unwrap_or_default();
        let encoding = Encoding { inputs: Vec::new(), targets: kind, source };
        let actual = encoding.actual(table)?;
        let count =
            encoding.targets.classes().map_or(f64::INFINITY, |classes| classes.counts.len() as f64);
        if let Some(row) = actual.values().iter().position(|&class| class >= count) {
            return Err(Error::NewClass {
                line: table.line(row),
                label: column(&columns[0]).spelling(row).into_owned(),
            });
        }
        Ok(Self { columns, kind: encoding.targets, actual, notes })
    }

    /// Fails unless there is something to learn.
    pub(crate) fn require(&self, table: &Table) -> Result<(), Error> {
        let Some(&first) = self.columns.first() else {
            let names = table
                .columns()
                .iter()
                .map(|column| format!("\"{}\"", nn_io::printable(column.name())));
            return Err(Error::NoTarget { columns: crate::report::list(names) });
        };
        if let Some(empty) =
            Summary::of_columns(&self.actual).iter().position(|column| column.count() == 0)
        {
            return Err(Error::column(
                &table.columns()[self.columns[empty]],
                "is the target, but has no values",
            ));
        }
        if self.classes() == Some(1) {
            return Err(Error::column(
                &table.columns()[first],
                "is the target, but has the same value in every row",
            ));
        }
        Ok(())
    }

    pub(crate) fn task(&self) -> Option<Task> {
        (self.kind != Targets::None)
            .then(|| if self.classes().is_some() { Task::Classify } else { Task::Regress })
    }

    /// How many classes there are, if the target is classes.
    pub(crate) fn classes(&self) -> Option<usize> {
        self.kind.classes().map(|classes| classes.counts.len())
    }

    pub(crate) fn class(&self, row: u32) -> Option<usize> {
        self.classes()
            .map(|_| self.actual.row(row as usize)[0])
            .filter(|class| !class.is_nan())
            .map(|class| class as usize)
    }

    /// Whether a row has all its targets.
    pub(crate) fn is_complete(&self, row: u32) -> bool {
        !self.actual.row(row as usize).iter().any(|value| value.is_nan())
    }

    /// How many outputs a network with this output activation needs. Two classes need only one.
    pub(crate) fn outputs(&self, output: Activation) -> usize {
        match self.classes() {
            Some(2) if output != Activation::Softmax => 1,
            classes => classes.unwrap_or(self.columns.len()),
        }
    }

    /// The targets' part of an encoding, fitted on these rows, for outputs with this activation.
    pub(crate) fn fit(
        &self,
        rows: &[u32],
        output: Activation,
        scaling: Option<Scaling>,
    ) -> Targets {
        let (mut targets, (low, high)) = (self.kind.clone(), output.range());
        match &mut targets {
            Targets::Classes(classes) => {
                classes.counts.fill(0);
                rows.iter()
                    .filter_map(|&row| self.class(row))
                    .for_each(|class| classes.counts[class] += 1);
                classes.levels = (
                    if low.is_finite() { low } else { -1.0 },
                    if high.is_finite() { high } else { 1.0 },
                );
            }
            Targets::Numbers(quantities) => {
                for (quantity, column) in
                    quantities.iter_mut().zip(Summary::of_columns(&self.actual.select(rows)))
                {
                    // A sigmoid only nears its limits, so the targets keep clear of them.
                    let margin = if output.has_gradient() { 0.1 * (high - low) } else { 0.0 };
                    quantity.mean = Scale::standard(&column).centre;
                    quantity.scale = match scaling {
                        _ if output == Activation::Softmax => Scale::NONE,
                        Some(Scaling::None) if output.has_gradient() => Scale::NONE,
                        _ if high.is_finite() => Scale::range(&column, low + margin, high - margin),
                        _ if low.is_finite() => Scale::range(&column, low, low + 1.0),
                        scaling => scaling.unwrap_or(Scaling::Standard).scale(&column),
                    };
                }
            }
            _ => {}
        }
        targets
    }
}

/// What a network with so many outputs should give for these rows of [`Encoding::actual`] targets;
/// NaN where there is none.
pub(crate) fn desired<T: Real>(
    targets: &Targets,
    actual: &Samples<'_, f64>,
    rows: &[u32],
    outputs: usize,
) -> Samples<'static, T> {
    Samples::from_fn(rows.len(), outputs, |row, output| {
        let actual = actual.row(rows[row] as usize);
        T::of(match targets {
            Targets::Classes(Classes { labels, levels: (no, yes), .. })
                if actual[0] < labels.labels().len() as f64 =>
            {
                let class = if outputs == 1 { 1 } else { output };
                if actual[0] as usize == class { *yes } else { *no }
            }
            Targets::Numbers(quantities) => quantities[output].scale.apply(actual[output]),
            _ => f64::NAN,
        })
    })
}

/// How often each value occurs, unless there are more than `most`.
pub(crate) fn few_values(column: &Column, most: usize) -> Option<HashMap<u64, usize>> {
    let mut counts = HashMap::new();
    for value in (0..column.len()).map(|row| column.number(row)).filter(|value| !value.is_nan()) {
        *counts.entry((value + 0.0).to_bits()).or_insert(0) += 1;
        if counts.len() > most {
            return None;
        }
    }
    Some(counts)
}

/// Text is classes; so are two distinct values, and up to 20 whole numbers that each recur.
fn looks_like_classes(column: &Column) -> bool {
    if !column.is_numeric() {
        return column.kind() != ColumnKind::FlawedNumber;
    }
    let recurs =
        |(&value, &count): (&u64, &usize)| f64::from_bits(value).fract() == 0.0 && count > 1;
    few_values(column, 20).is_some_and(|counts| counts.len() <= 2 || counts.iter().all(recurs))
}
