//! Encoding the rows of a table. Columns are found by name.

use nn_core::{Real, Samples, Threads};

use super::{
    Classes, Coding, Encoding, Source, Tally, Targets,
    record::{Encoder, Slot},
};
use crate::text::amount::divisor;
use crate::{Categories, Column, ColumnType, Error, PredictNote, Reader, Table};

/// The most numbers in the encoded rows of one table: 8 GB in `f32`.
const MAX_NUMBERS: usize = 1 << 31;

/// The rows that are fetched at once, so that they stay in the cache as `f64`.
fn block_rows(columns: usize) -> usize {
    (16_384 / columns.max(1)).clamp(8, 1024)
}

/// A table's columns, matched with an encoding's inputs.
pub(crate) struct Matched<'a> {
    encoder: &'a Encoder<'a>,
    table: &'a Table,
    /// The table's numeric columns; and for each, its input and its place in an encoded row.
    numbers: (Vec<usize>, Vec<(usize, usize)>),
    /// The numbers that are gaps in each of those columns.
    markers: Vec<Vec<f64>>,
    categories: Vec<MatchedCategory>,
}

struct MatchedCategory {
    input: usize,
    place: usize,
    codes: Vec<u32>,
    /// For each of the table's own labels, and last for a gap.
    slots: Vec<Slot>,
}

impl<'a> Matched<'a> {
    pub(crate) fn new(encoder: &'a Encoder<'a>, table: &'a Table) -> Result<Self, Error> {
        let (mut matched, mut place) = (
            Self {
                encoder,
                table,
                numbers: Default::default(),
                markers: Vec::new(),
                categories: Vec::new(),
            },
            0,
        );
        for (index, input) in encoder.encoding.inputs.iter().enumerate() {
            let at = table.find_name(&input.name)?;
            let column = &table.columns()[at];
            if let Coding::Category { labels, gap } = &input.coding {
                let (found, gap) = (
                    column.categories_keeping(labels.labels()),
                    Slot::of_gap(labels.labels().len(), *gap),
                );
                let slot = |label: &String| {
                    if encoder.is_missing(label) {
                        gap
                    } else {
                        Slot::of_label(labels.position(label))
                    }
                };
                let slots = found.labels.iter().map(slot).chain([gap]).collect();
                matched.categories.push(MatchedCategory {
                    input: index,
                    place,
                    codes: found.codes,
                    slots,
                });
            } else {
                column.require_numbers()?;
                let markers = encoder.encoding.missing_numbers_in(column);
                encoder.learned[index].check(column, &markers)?;
                matched.markers.push(markers);
                matched.numbers.0.push(at);
                matched.numbers.1.push((index, place));
            }
            place += input.width();
        }
        Ok(matched)
    }

    /// Fills `encoded`, which holds zeros, from these rows.
    pub(crate) fn encode<T: Real>(
        &self,
        encoded: &mut [T],
        rows: &[u32],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let (Encoder { encoding, steps, width, .. }, (columns, places)) =
            (self.encoder, &self.numbers);
        let steps: Vec<_> = places
            .iter()
            .zip(&self.markers)
            .filter_map(|(&(input, place), markers)| {
                Some((steps[input]?, input, place, &markers[..]))
            })
            .collect();
        let block = block_rows(columns.len()).min(rows.len()).max(1);
        let mut raw = vec![0.0; block * columns.len()];
        for (encoded, rows) in encoded
            .chunks_mut(block * width)
            .zip(rows.chunks(block))
            .filter(|_| !columns.is_empty())
        {
            self.table.gather(columns, rows, &mut raw);
            for ((encoded, raw), &row) in
                encoded.chunks_exact_mut(*width).zip(raw.chunks_exact(columns.len())).zip(rows)
            {
                for ((step, input, place, markers), &found) in steps.iter().zip(raw) {
                    let Some((value, oddity)) = step.apply(found, markers) else {
                        let (line, column) = (
                            Some(self.table.line(row as usize)),
                            encoding.inputs[*input].name.clone(),
                        );
                        return Err(
                            Error::TooLarge { line, column, found }.in_file(self.table.source())
                        );
                    };
                    encoded[*place] = value;
                    oddity.into_iter().for_each(|oddity| tally.count(*input, oddity));
                }
            }
        }
        for MatchedCategory { input, place, codes, slots } in &self.categories {
            for (encoded, &row) in encoded.chunks_exact_mut(*width).zip(rows) {
                match slots[(codes[row as usize] as usize).min(slots.len() - 1)] {
                    Slot::At(slot) => encoded[place + slot] = T::ONE,
                    Slot::Odd(oddity) => tally.count(*input, oddity),
                }
            }
        }
        Ok(())
    }

    pub(crate) fn samples<T: Real>(
        &self,
        rows: &[u32],
        tally: &mut Tally,
        threads: &Threads,
    ) -> Result<Samples<'static, T>, Error> {
        let width = self.encoder.width;
        if rows.len().saturating_mul(width) > MAX_NUMBERS {
            return Err(Error::TooManyNumbers { rows: rows.len(), width, limit: MAX_NUMBERS });
        }
        let (mut samples, len) = (Samples::zeros(rows.len(), width), (1 << 18) / width.max(1) + 1);
        let parts = samples.values_mut().chunks_mut(len * width.max(1)).zip(rows.chunks(len));
        let mut jobs: Vec<_> = parts
            .map(|(encoded, rows)| (encoded, rows, Tally::new(self.encoder.steps.len()), Ok(())))
            .collect();
        threads.each(&mut jobs, |_, (encoded, rows, tally, result)| {
            *result = self.encode(encoded, rows, tally)
        });
        for (.., counted, result) in jobs {
            result?;
            tally.add(&counted);
        }
        Ok(samples)
    }
}

impl Encoding {
    /// A reader for later files, in which this encoding's names and types decide, not a fresh guess.
    pub fn reader(&self) -> Reader {
        self.adapt(Reader::new())
    }

    /// Adds what [`reader`](Self::reader) knows to a reader with other options.
    pub fn adapt(&self, mut reader: Reader) -> Reader {
        reader.expects_commas = self.source.decimal_comma;
        reader.sizes = self
            .inputs
            .iter()
            .filter_map(|input| Some((input.name.clone(), input.size()?)))
            .collect();
        let inputs = self
            .inputs
            .iter()
            .map(|input| (input.name.as_str(), matches!(input.coding, Coding::Number { .. })));
        let targets =
            self.targets.names().into_iter().map(|name| (name, self.targets.classes().is_none()));
        let used: indexmap::IndexMap<&str, bool> = targets.chain(inputs).collect();
        let mut names: Vec<&str> = self.source.columns.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(
                self.inputs.iter().map(|input| input.name.as_str()).chain(self.targets.names()),
            );
        }
        let columns = names.into_iter().map(|name| {
            (
                name,
                if used.get(name) == Some(&true) { ColumnType::Number } else { ColumnType::Text },
            )
        });
        self.source
            .missing
            .iter()
            .fold(reader, Reader::missing)
            .expect(columns, self.source.had_header)
    }

    /// The [`missing_numbers`](Self::missing_numbers) as values of this column. A marker is compared
    /// with what is written, so `-1` does not hide `-100%`.
    pub fn missing_numbers_in(&self, column: &Column) -> Vec<f64> {
        self.missing_numbers().into_iter().map(|marker| marker / divisor(column.unit())).collect()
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
        Ok((Matched::new(&encoder, table)?.samples(rows, &mut tally, threads)?, tally.notes(self)))
    }

    /// The targets of every row, in their own units, with NaN for a gap. A class is its index, or
    /// the number of classes if training never saw it.
    pub fn actual(&self, table: &Table) -> Result<Samples<'static, f64>, Error> {
        if let Targets::Classes(classes) = &self.targets {
            return Ok(Samples::new(self.classes_of(classes, table)?, 1)?);
        }
        let find = |name| {
            let column = &table.columns()[table.find_name(name)?];
            column.require_numbers()?;
            let markers = self.missing_numbers_in(column);
            self.learned(name, None).check(column, &markers)?;
            Ok((column, markers))
        };
        let columns =
            self.targets.names().into_iter().map(find).collect::<Result<Vec<_>, Error>>()?;
        let value = |row, target: usize| {
            let (column, markers) = &columns[target];
            Some(column.number(row)).filter(|value| !markers.contains(value)).unwrap_or(f64::NAN)
        };
        Ok(Samples::from_fn(table.rows(), columns.len(), value))
    }

    fn classes_of(&self, classes: &Classes, table: &Table) -> Result<Vec<f64>, Error> {
        let (known, encoder) = (classes.labels.labels(), Encoder::new(self));
        let found = table.columns()[table.find_name(&classes.name)?].categories_keeping(known);
        let class = |label: &String| {
            if encoder.is_missing(label) {
                f64::NAN
            } else {
                classes.labels.position(label).unwrap_or(known.len()) as f64
            }
        };
        let by_code: Vec<f64> = found.labels.iter().map(class).collect();
        Ok(found
            .codes
            .iter()
            .map(|&code| if code == Categories::GAP { f64::NAN } else { by_code[code as usize] })
            .collect())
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
            units: (table.columns().iter())
                .filter_map(|column| Some((column.name().into(), column.unit()?.into())))
                .collect(),
        }
    }
}
