//! Deciding what is predicted.

use nn_core::{Activation, Samples, Scale, metrics::Summary};
use nn_io::{Categories, Classes, Column, ColumnKind, Encoding, Quantity, Source, Table, Targets};

use super::{
    columns::{find_all, merged},
    rows::{all_rows, few_values, labels_in, scale_of, too_large},
    usage::{TableUse, TargetUse},
};
use crate::{
    error::Error,
    format::list,
    note::Note,
    options::{Options, Scaling, Task},
};

/// The target columns, and their values in every row.
#[derive(Debug)]
pub(crate) struct Target {
    pub columns: Vec<usize>,
    /// The names and labels, with no scale or counts yet.
    pub kind: Targets,
    /// As [`Encoding::actual`] gives them.
    pub actual: Samples<'static, f64>,
    pub notes: Vec<Note>,
}

impl Target {
    /// The columns that a family takes as its targets or its label.
    pub fn columns(
        table: &Table,
        options: &Options<'_>,
        usage: TableUse,
    ) -> Result<Vec<usize>, Error> {
        let columns = named_or_declared(table, options)?;
        let is_asked_for = !options.targets.is_empty();
        Ok(match usage.target {
            TargetUse::Unused => Vec::new(),
            // A label that was not asked for is only taken where it can be one.
            TargetUse::Classes | TargetUse::Names if !is_asked_for && columns.len() > 1 => {
                Vec::new()
            }
            _ if usage.is_series() && columns.is_empty() && table.columns().len() == 1 => vec![0],
            _ => columns,
        })
    }

    /// Reads these columns as classes or as numbers.
    pub fn read(
        table: &Table,
        options: &Options<'_>,
        columns: Vec<usize>,
        usage: TargetUse,
    ) -> Result<Self, Error> {
        let columns = if usage == TargetUse::Names { Vec::new() } else { columns };
        let is_categorical =
            find_all(table, &options.categorical)?.iter().any(|index| columns.contains(index));
        let is_predicted = usage == TargetUse::Predicted;
        let task = if is_predicted { options.task } else { Some(Task::Classify) };
        let inherited = options
            .from
            .map(|model| &model.encoding().targets)
            .filter(|targets| **targets != Targets::None);
        let column = |index: &usize| &table.columns()[*index];
        let is_classes = |column| match task {
            Some(task) => task == Task::Classify,
            None => is_categorical || looks_like_classes(column),
        };
        let mut notes = Vec::new();
        let kind = match (inherited, &columns[..]) {
            (Some(targets), _) => targets.clone(),
            (_, []) => Targets::None,
            (_, [index]) if is_classes(column(index)) => {
                let column = column(index);
                if task.is_none() && column.kind() == ColumnKind::Date {
                    return Err(Error::column(
                        column,
                        "holds dates, which cannot be predicted; turn them into numbers",
                    ));
                }
                let categories = column.classes();
                let (labels, counts) = labels_in(column, &categories, &all_rows(table))?;
                let classes =
                    Classes { name: column.name().to_owned(), labels, counts, levels: (0.0, 1.0) };
                notes.extend(merged(column, &categories));
                notes.extend(words_taken_as_gaps(column, &categories));
                if is_predicted && table.rows() >= 20 {
                    notes.extend(rare_classes(&classes));
                }
                Targets::Classes(classes)
            }
            (_, [_, other, ..]) if is_categorical || task == Some(Task::Classify) => {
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
        let source =
            options.from.map_or_else(|| Source::of(table), |model| model.encoding().source.clone());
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
    pub fn require(&self, table: &Table) -> Result<(), Error> {
        let Some(&first) = self.columns.first() else {
            let names = table
                .columns()
                .iter()
                .map(|column| format!("\"{}\"", nn_io::printable(column.name())));
            return Err(Error::NoTarget { columns: list(names) });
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

    pub fn task(&self) -> Option<Task> {
        (self.kind != Targets::None)
            .then(|| if self.classes().is_some() { Task::Classify } else { Task::Regress })
    }

    /// How many classes there are, if the target is classes.
    pub fn classes(&self) -> Option<usize> {
        self.kind.classes().map(|classes| classes.counts.len())
    }

    pub fn class(&self, row: u32) -> Option<usize> {
        self.classes()
            .map(|_| self.actual.row(row as usize)[0])
            .filter(|class| !class.is_nan())
            .map(|class| class as usize)
    }

    /// Whether a row has all its targets.
    pub fn is_complete(&self, row: u32) -> bool {
        !self.actual.row(row as usize).iter().any(|value| value.is_nan())
    }

    /// How many outputs a network with this output activation needs. Two classes need only one.
    pub fn outputs(&self, output: Activation) -> usize {
        match self.classes() {
            Some(2) if output != Activation::Softmax => 1,
            classes => classes.unwrap_or(self.columns.len()),
        }
    }

    /// The targets' part of an encoding, fitted on these rows, for outputs with this activation.
    pub fn fit(
        &self,
        table: &Table,
        rows: &[u32],
        output: Activation,
        scaling: Option<Scaling>,
    ) -> Result<Targets, Error> {
        let mut targets = self.kind.clone();
        let (low, high) = output.range();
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
                    if !column.variance().is_finite() {
                        return Err(too_large(table, &quantity.name, &column));
                    }
                    // A sigmoid only nears its limits, so the targets keep clear of them.
                    let margin = if output.has_gradient() { 0.1 * (high - low) } else { 0.0 };
                    quantity.mean = Scale::standard(&column).centre;
                    quantity.scale = match scaling {
                        _ if output == Activation::Softmax => Scale::NONE,
                        Some(Scaling::None) if output.has_gradient() => Scale::NONE,
                        _ if high.is_finite() => Scale::range(&column, low + margin, high - margin),
                        _ if low.is_finite() => Scale::range(&column, low, low + 1.0),
                        scaling => scale_of(&column, scaling.unwrap_or(Scaling::Standard)),
                    };
                }
            }
            _ => {}
        }
        Ok(targets)
    }
}

/// The columns that were named, or else those of the model to go on from, or else those that the file declares.
fn named_or_declared(table: &Table, options: &Options<'_>) -> Result<Vec<usize>, Error> {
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

fn rare_classes(classes: &Classes) -> Option<Note> {
    let rare =
        classes.labels.labels().iter().zip(&classes.counts).filter(|&(_, &count)| count == 1);
    let labels: Vec<String> = rare.map(|(label, _)| label.clone()).collect();
    (!labels.is_empty()).then_some(Note::RareClasses { labels })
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

/// Among words, a usual spelling of a gap, such as `NA`, may as well be a class.
fn words_taken_as_gaps<'c>(
    column: &'c Column,
    found: &'c Categories,
) -> impl Iterator<Item = Note> + 'c {
    let doubtful =
        found.gap_words.iter().filter(|(word, _)| !column.is_numeric() && nn_io::is_gap(word));
    doubtful.map(|(word, rows)| Note::ClassTakenAsGap {
        column: column.name().into(),
        word: word.clone(),
        rows: *rows,
    })
}
