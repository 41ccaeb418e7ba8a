//! A series as a network meets it: a row of inputs for each step, and the targets that come later.

use std::ops::Range;

use nn_core::{Real, Samples, Threads};
use nn_io::{Encoding, Table};
use nn_learn::Span;

use crate::{
    data::{
        Dataset, Timeline, all_rows,
        examples::{desired, samples},
    },
    error::Error,
    role::Role,
};

/// The table, and any validation table after it, as one run of steps.
pub(super) struct Steps<'a> {
    tables: Vec<&'a Table>,
    pub timeline: Timeline,
    pub horizon: usize,
    /// The column whose change starts a new sequence.
    pub sequence: Option<&'a str>,
    /// The column by which skipped steps are counted.
    pub time: Option<&'a str>,
}

impl<'a> Steps<'a> {
    pub fn new(data: &Dataset<'a>, horizon: usize) -> Result<Self, Error> {
        let name = |role| data.column(role).map(|column| column.name());
        let mut steps = Self {
            tables: Vec::new(),
            timeline: Timeline::default(),
            horizon,
            sequence: name(Role::Sequence),
            time: name(Role::Time),
        };
        steps.append(data.table)?;
        Ok(steps)
    }

    pub fn append(&mut self, table: &'a Table) -> Result<(), Error> {
        self.tables.push(table);
        self.timeline.extend(table, table.rows(), self.sequence, self.time)
    }

    /// Each step's inputs with its gaps filled, and the targets that are `horizon` steps later.
    pub fn encode<T: Real>(
        &self,
        encoding: &Encoding,
        outputs: usize,
        threads: &Threads,
    ) -> Result<(Samples<'static, T>, Samples<'static, T>), Error> {
        let width = encoding.width();
        let mut inputs = Vec::new();
        let mut targets = Vec::new();
        for table in &self.tables {
            let rows = all_rows(table);
            inputs.extend_from_slice(samples::<T>(encoding, table, &rows, threads)?.values());
            let actual = encoding.actual(table)?;
            targets.extend_from_slice(
                desired::<T>(&encoding.targets, &actual, &rows, outputs).values(),
            );
        }
        self.timeline.spread(&mut inputs, width);
        self.timeline.spread(&mut targets, outputs);
        for rows in self.timeline.runs() {
            encoding.fill_sequence(&mut inputs[rows.start * width..rows.end * width]);
            let targets = &mut targets[rows.start * outputs..rows.end * outputs];
            let ahead = self.horizon.min(rows.len()) * outputs;
            targets[..ahead].fill(T::NAN);
            targets.rotate_left(ahead);
        }
        Ok((Samples::new(inputs, width)?, Samples::new(targets, outputs)?))
    }

    /// The spans whose scored steps predict these rows, each from the start of its sequence.
    pub fn spans(&self, predicted: Range<usize>, warm_up: usize) -> Vec<Span> {
        let predicted = self.timeline.place(predicted.start)..self.timeline.place(predicted.end);
        let span = |rows: &Range<usize>| {
            let first = predicted.start.saturating_sub(self.horizon).max(rows.start + warm_up);
            let end = rows.end.min(predicted.end).saturating_sub(self.horizon);
            (first < end).then(|| Span { rows: rows.start..end, warm_up: first - rows.start })
        };
        self.timeline.runs().iter().filter_map(span).collect()
    }
}
