//! Encoding the rows of a table. Columns are found by name.

use std::borrow::Cow;
use std::collections::HashSet;

use nn_core::{Real, Samples, Threads};
use nn_table::{Reader, Table};

use super::encoder::Encoder;
use super::field::Field;
use super::note::{PredictNote, Tally};
use super::schema::Encoding;
use super::step::UNSEEN;
use crate::error::Error;

/// The most numbers in the encoded rows of one table: 8 GB in `f32`.
const MAX_NUMBERS: usize = 1 << 31;

/// A table's columns, matched with an encoding's inputs.
pub(crate) struct Matched<'a> {
    encoder: &'a Encoder<'a>,
    table: Cow<'a, Table>,
    columns: Vec<Found>,
}

enum Found {
    /// The column's index in the table.
    Numbers(usize),
    /// Each row's spelling, and each spelling's value.
    Labels(Vec<u32>, Vec<f64>),
}

impl<'a> Matched<'a> {
    pub fn new(encoder: &'a Encoder<'a>, table: &'a Table) -> Result<Self, Error> {
        let table = table.with_gaps_of(&encoder.encoding.source);
        let find = |field: &Field| match field.labels {
            None => field.find_numbers(&table).map(Found::Numbers),
            Some(_) => {
                field.find_labels(&table).map(|(codes, values)| Found::Labels(codes, values))
            }
        };
        let columns = encoder.columns.iter().map(|it| find(&it.field)).collect::<Result<_, _>>()?;
        Ok(Self { encoder, table, columns })
    }

    /// Fills `coded` from these rows, a column at a time, in blocks that stay in the cache.
    fn encode<T: Real>(
        &self,
        coded: &mut [T],
        rows: &[u32],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let width = self.columns.len();
        let block = (1 << 15) / width.clamp(32, 2048);
        let mut values = vec![0.0; block.min(rows.len())];
        for (coded, rows) in coded.chunks_mut(block * width).zip(rows.chunks(block)) {
            let values = &mut values[..rows.len()];
            for (index, (column, found)) in
                self.encoder.columns.iter().zip(&self.columns).enumerate()
            {
                self.fetch(found, rows, values);
                if let Err(at) =
                    column.encode(values, coded[index..].iter_mut().step_by(width), index, tally)
                {
                    self.fetch(found, rows, values);
                    let line = self.table.line(rows[at] as usize);
                    return Err(column
                        .too_large(Some(line), values[at])
                        .in_file(self.table.source()));
                }
            }
        }
        Ok(())
    }

    fn fetch(&self, column: &Found, rows: &[u32], values: &mut [f64]) {
        match column {
            Found::Numbers(index) => self.table.columns()[*index].gather(rows, values),
            Found::Labels(codes, by_code) => {
                values
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(it, &row)| *it = by_code[codes[row as usize] as usize]);
            }
        }
    }

    /// These rows, with a code for each category.
    fn coded<T: Real>(
        &self,
        rows: &[u32],
        tally: &mut Tally,
        threads: &Threads,
    ) -> Result<Samples<'static, T>, Error> {
        let width = self.columns.len();
        let (mut coded, len) = (zeros(rows.len(), width)?, (1 << 18) / width.max(1) + 1);
        let parts = coded.values_mut().chunks_mut(len * width.max(1)).zip(rows.chunks(len));
        let mut jobs: Vec<_> =
            parts.map(|(coded, rows)| (coded, rows, Tally::new(width), Ok(()))).collect();
        threads.each(&mut jobs, |_, (coded, rows, tally, result)| {
            *result = self.encode(coded, rows, tally)
        });
        for (.., counted, result) in jobs {
            result?;
            tally.add(&counted);
        }
        Ok(coded)
    }

    /// The network's inputs for these rows.
    pub fn samples<T: Real>(
        &self,
        rows: &[u32],
        tally: &mut Tally,
        threads: &Threads,
    ) -> Result<Samples<'static, T>, Error> {
        let (coded, one_hot) = (self.coded(rows, tally, threads)?, &self.encoder.one_hot);
        if !one_hot.has_codes() {
            return Ok(coded);
        }
        let mut inputs = zeros(rows.len(), one_hot.width())?;
        one_hot.expand(inputs.values_mut(), coded.values());
        Ok(inputs)
    }
}

fn zeros<T: Real>(rows: usize, width: usize) -> Result<Samples<'static, T>, Error> {
    if rows.saturating_mul(width) > MAX_NUMBERS {
        return Err(Error::TooManyNumbers { rows, width, limit: MAX_NUMBERS });
    }
    Ok(Samples::zeros(rows, width))
}

impl Encoding {
    /// A reader for later files, in which the stored names and formats decide, not a fresh guess.
    pub fn reader(&self) -> Reader {
        self.adapt(Reader::new())
    }

    /// Adds what [`reader`](Self::reader) knows to a reader with other options.
    pub fn adapt(&self, reader: Reader) -> Reader {
        let mut source = self.source.clone();
        if source.columns.is_empty() {
            let inputs = self.inputs.iter().map(|input| input.name.as_str());
            source.columns.extend(inputs.chain(self.targets.names()).map(String::from));
        }
        let inputs =
            self.inputs.iter().filter(|it| it.coding.labels().is_none()).map(|it| &it.name);
        let numbers: HashSet<_> =
            inputs.chain(self.targets.quantities().iter().map(|it| &it.name)).collect();
        let others = source.columns.iter().filter(|name| !numbers.contains(name));
        reader.as_text(others).expect(source)
    }

    /// The network's inputs for these rows, and what was odd about them. Gaps that a sequence
    /// [fills](Self::fill_sequence) are still NaN. Panics if a row does not exist.
    pub fn encode<T: Real>(
        &self,
        table: &Table,
        rows: &[u32],
        threads: &Threads,
    ) -> Result<(Samples<'static, T>, Vec<PredictNote>), Error> {
        let (encoder, mut tally) = (Encoder::new(self), Tally::new(self.inputs.len()));
        let inputs = Matched::new(&encoder, table)?.samples(rows, &mut tally, threads)?;
        Ok((inputs, tally.notes(&self.inputs)))
    }

    /// These rows with one number for each column, so that a category takes no more room than a
    /// number. [`one_hot`](Self::one_hot) expands them to what [`encode`](Self::encode) gives.
    pub fn encode_as_codes<T: Real>(
        &self,
        table: &Table,
        rows: &[u32],
        threads: &Threads,
    ) -> Result<Samples<'static, T>, Error> {
        Matched::new(&Encoder::new(self), table)?.coded(
            rows,
            &mut Tally::new(self.inputs.len()),
            threads,
        )
    }

    /// The targets of every row, in their own units, with NaN for a gap. A class is its index, or
    /// the number of classes if training never saw it.
    pub fn actual(&self, table: &Table) -> Result<Samples<'static, f64>, Error> {
        let table = table.with_gaps_of(&self.source);
        if let Some(classes) = self.targets.classes() {
            let field = Field::new(&classes.name, Some(&classes.labels), None, &self.source);
            let (codes, values) = field.find_labels(&table)?;
            let class =
                |value| if value == UNSEEN { classes.labels.labels().len() as f64 } else { value };
            return Ok(Samples::new(
                Vec::from_iter(codes.iter().map(|&code| class(values[code as usize]))),
                1,
            )?);
        }
        let find = |name| {
            Ok(&table.columns()[Field::new(name, None, None, &self.source).find_numbers(&table)?])
        };
        let columns =
            self.targets.names().into_iter().map(find).collect::<Result<Vec<_>, Error>>()?;
        Ok(Samples::from_fn(table.rows(), columns.len(), |row, target| columns[target].number(row)))
    }
}
