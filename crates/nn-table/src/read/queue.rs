//! Rows on their way from a file into columns.

use std::collections::VecDeque;

use super::records::{Batches, Record, Records, Row};
use super::rows::RowFilter;
use super::threads;
use crate::error::{ReadError, Result};
use crate::table::cells::Cells;
use crate::table::origin::Origin;

pub(super) struct Queue<'a> {
    pub batches: Box<dyn Batches + 'a>,
    pub filter: RowFilter,
    waiting: VecDeque<Records>,
    /// The rows of the first records that have been taken.
    taken: usize,
    /// How many rows are waiting.
    pub rows: usize,
    /// Whether no more will come.
    pub has_ended: bool,
    /// Why not, if the file goes on. It waits its turn behind the rows above it.
    pub failure: Option<ReadError>,
}

impl<'a> Queue<'a> {
    pub fn new(batches: Box<dyn Batches + 'a>, filter: RowFilter, first: Vec<Records>) -> Self {
        let waiting = VecDeque::new();
        let mut queue =
            Self { batches, filter, waiting, taken: 0, rows: 0, has_ended: false, failure: None };
        queue.add(Ok(first));
        queue
    }

    /// Reads on until more than `rows` are waiting, or the file ends.
    pub fn fill_past(&mut self, rows: usize) {
        while self.rows <= rows && !self.has_ended {
            let batch = self.batches.next();
            self.add(batch);
        }
    }

    fn add(&mut self, batch: Result<Vec<Records>>) {
        let mut batch = batch.unwrap_or_else(|error| {
            self.failure = Some(error);
            Vec::new()
        });
        self.has_ended = batch.is_empty();
        for at in 0..batch.len() {
            if let Err(error) = self.filter.apply(&mut batch[at]) {
                (self.failure, self.has_ended) = (Some(error), true);
                batch.truncate(at + 1);
                break;
            }
        }
        batch.extend(self.has_ended.then(|| self.filter.finish()));
        self.rows += batch.iter().map(|records| records.rows.len()).sum::<usize>();
        self.waiting.extend(batch);
    }

    /// The first so many rows, with their records.
    fn front(&self, mut rows: usize) -> Vec<(&Records, &[Row])> {
        let parts = self.waiting.iter().enumerate().map(|(at, records)| {
            let rest = &records.rows[if at == 0 { self.taken } else { 0 }..];
            let part = &rest[..rest.len().min(rows)];
            rows -= part.len();
            (records, part)
        });
        parts.collect()
    }

    /// Adds the first so many rows to `columns`, and leaves them waiting.
    pub fn copy(&self, rows: usize, columns: &mut [Cells]) {
        let (parts, is_large) = (self.front(rows), rows * columns.len() >= threads::LARGE);
        let size = columns.len().div_ceil(2 * threads::count(is_large));
        let mut groups: Vec<&mut [Cells]> = columns.chunks_mut(size).collect();
        threads::for_each(&mut groups, is_large, |group, columns| {
            for (records, rows) in &parts {
                let rows: Vec<Record> = rows.iter().map(|row| records.get(row)).collect();
                for (index, column) in (group * size..).zip(columns.iter_mut()) {
                    rows.iter().for_each(|row| column.push(row.untrimmed(index)));
                }
            }
        });
    }

    /// Moves the first so many rows into `columns`, and their lines into `origin`.
    pub fn take(&mut self, rows: usize, columns: &mut [Cells], origin: &mut Origin) {
        let lines = self.front(rows).into_iter().flat_map(|(_, rows)| rows).map(|row| row.line);
        lines.zip(columns[0].len()..).for_each(|(line, row)| origin.push(row, line));
        self.copy(rows, columns);
        self.rows -= rows;
        self.taken += rows;
        while let Some(spent) =
            self.waiting.pop_front_if(|records| records.rows.len() <= self.taken)
        {
            self.taken -= spent.rows.len();
        }
    }
}
