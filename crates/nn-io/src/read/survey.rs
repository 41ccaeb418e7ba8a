//! Telling titles, names, units and data apart, by what the columns hold further down.

use foldhash::HashSet;

use super::records::{Record, usual_width};
use super::{Expected, Reader};
use crate::table::dates::is_date;
use crate::table::names::loose;
use crate::text::amount::read_amount;
use crate::text::number::read_number;
use crate::{is_gap, parse_number};

/// The first rows that are not blank, and what their columns hold.
pub(super) struct Survey<'a> {
    reader: &'a Reader,
    spaced: bool,
    pub rows: Vec<Record>,
    /// Which rows are comments.
    remarks: Vec<bool>,
    /// The usual number of cells in a row, and how many of them are ever filled.
    pub width: usize,
    pub used: usize,
    /// Which columns hold numbers or dates.
    typed: Vec<bool>,
    /// Which hold money or percentages. Above any other column, `10%` is a name.
    amounts: Vec<bool>,
}

/// What a row has in the typed columns.
struct Count {
    values: usize,
    words: usize,
}

/// How well a row would name the columns. Earlier fields weigh more, and the first of equals wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    fits: bool,
    is_no_comment: bool,
    words: usize,
    touches_next: bool,
    /// Of two rows that cannot be data, the upper one names groups of columns.
    sure_at: Option<usize>,
}

fn is_value(cell: &str) -> bool {
    read_number(cell).is_some() || is_date(cell)
}

impl<'a> Survey<'a> {
    pub fn of(sample: &[Record], spaced: bool, reader: &'a Reader) -> Option<Self> {
        let mut rows: Vec<Record> = sample.iter().filter(|row| !row.is_blank()).cloned().collect();
        // If the last row starts with `#` too, that is how the first column's cells start.
        let has_remarks = rows.iter().rev().take(2).any(|row| !row.is_remark());
        let remarks: Vec<bool> = rows.iter().map(|row| has_remarks && row.is_remark()).collect();
        let plain = rows.iter().zip(&remarks).filter(|(_, remark)| !**remark).map(|(row, _)| row);
        let width = usual_width(plain.clone());
        let body: Vec<&Record> = plain.filter(|row| row.len() == width).collect();
        let used = body.iter().map(|row| row.used()).max()?;

        // The later half is past any titles and header.
        let later = &body[body.len() / 2..];
        let has_amounts =
            |column| later.iter().take(9).any(|row| read_amount(row.cell(column)).is_some());
        let amounts = (0..width).map(has_amounts).collect();
        let is_typed = |column| {
            let cells = later.iter().map(|row| row.cell(column));
            let cells = cells.filter(|cell| !is_gap(cell) && !reader.cells.is_marker(cell)).take(9);
            cells
                .map(|cell| if is_value(cell) || read_amount(cell).is_some() { 2 } else { -1 })
                .sum::<i32>()
                > 0
        };
        let typed = (0..width).map(is_typed).collect();
        for (row, _) in rows.iter_mut().zip(&remarks).filter(|(_, remark)| **remark) {
            row.uncomment(spaced);
        }
        Some(Self { reader, spaced, rows, remarks, width, used, typed, amounts })
    }

    fn is_value_in(&self, &(column, cell): &(usize, &str)) -> bool {
        is_value(cell) || (self.amounts[column] && read_amount(cell).is_some())
    }

    fn is_typed(&self) -> bool {
        self.typed.contains(&true)
    }

    /// Whether a row has numbers or dates where the data has them.
    pub fn has_values(&self, row: &Record) -> bool {
        self.count(row).values > 0
    }

    fn fits(&self, row: &Record) -> bool {
        row.len() >= self.used && (row.used() <= self.width)
    }

    fn cells_in<'r>(
        &'r self,
        row: &'r Record,
        typed: bool,
    ) -> impl Iterator<Item = (usize, &'r str)> {
        let cells = row.cells().enumerate().take(self.width);
        cells.filter(move |&(column, cell)| {
            self.typed[column] == typed && !is_gap(cell) && !self.reader.cells.is_marker(cell)
        })
    }

    fn count(&self, row: &Record) -> Count {
        let values = self.cells_in(row, true).filter(|cell| self.is_value_in(cell)).count();
        Count { values, words: self.cells_in(row, true).count() - values }
    }

    /// How many of a row's words are labels that later rows have too, and how many words it has.
    fn labels(&self, index: usize) -> (usize, usize) {
        let row = &self.rows[index];
        let is_copy = |other: &&Record| self.is_typed() && other.cells().eq(row.cells());
        let later: Vec<&Record> = self.rows[index + 1..].iter().filter(|r| !is_copy(r)).collect();
        let strays = self.cells_in(row, true).filter(|cell| !self.is_value_in(cell));
        let words: Vec<(usize, &str)> = self.cells_in(row, false).chain(strays).collect();
        let is_label =
            |(column, word): &&(usize, &str)| later.iter().any(|r| r.cell(*column) == *word);
        (words.iter().filter(is_label).count(), words.len())
    }

    /// Whether at least half of a row's words are labels.
    fn recurs(&self, index: usize) -> bool {
        let (labels, words) = self.labels(index);
        labels > 0 && labels * 2 >= words
    }

    /// The first row that is no title or comment. A row of numbers is never a title.
    pub fn first_row(&self) -> usize {
        let starts = |&index: &usize| {
            let row = &self.rows[index];
            let spans = self.fits(row) && (row.filled() > 1 || self.used == 1);
            let is_numbers = row.cells().all(|cell| is_gap(cell) || read_number(cell).is_some());
            let is_title = self.spaced && self.is_typed() && self.count(row).values == 0;
            let is_ragged = !self.spaced && row.filled() > 1 && row.len() * 2 > self.width;
            let is_labels = || self.fits(row) && self.recurs(index);
            !self.remarks[index] && ((spans && !is_title) || is_numbers || is_ragged || is_labels())
        };
        (0..self.rows.len()).find(starts).unwrap_or(0)
    }

    /// The first row that has most of a model's column names.
    pub fn naming(&self, expected: &Expected) -> Option<usize> {
        let names: HashSet<String> = expected.names().map(loose).collect();
        let above_data =
            self.rows.iter().enumerate().take(self.first_data().map_or(50, |at| at + 1));
        let matches = above_data.map(|(index, row)| {
            let found: HashSet<String> =
                row.cells().map(loose).filter(|c| names.contains(c)).collect();
            // Data may happen to hold a few of the names `0`, `1`, `2`…
            let is_sure = found.len() == names.len() || found.iter().any(|name| !is_value(name));
            (if is_sure { found.len() } else { 0 }, self.fits(row), index)
        });
        let (count, _, index) = matches.rev().max_by_key(|&(count, fits, _)| (count, fits))?;
        (count > 0 && (count * 2 >= names.len() || self.fits(&self.rows[index]))).then_some(index)
    }

    /// The first row that is surely data, or else names that are numbers.
    fn first_data(&self) -> Option<usize> {
        (0..self.rows.len()).find(|&index| {
            let (row, count) = (&self.rows[index], self.count(&self.rows[index]));
            let is_detail = row.cell(0).ends_with(':') || self.remarks[index];
            self.fits(row)
                && count.values > count.words
                && row.filled() * 2 > self.used
                && !is_detail
        })
    }

    pub fn header(&self) -> Option<usize> {
        if !self.is_typed() {
            let first = self.first_row();
            let is_expected = self.reader.expected.as_ref().is_none_or(|model| model.had_header);
            return (is_expected && !self.recurs(first)).then_some(first);
        }
        let data = self.first_data();
        let candidates = (0..data.unwrap_or(self.rows.len()).min(self.rows.len() - 1))
            .filter_map(|index| Some((self.fitness_as_header(index)?, index)));
        let best = candidates.rev().max_by_key(|&(fitness, _)| fitness).map(|(_, index)| index);
        let is_whole = |&index: &usize| self.rows[index].filled() * 2 > self.used;
        best.filter(is_whole).or(data.filter(|&index| self.is_numbered_header(index))).or(best)
    }

    fn fitness_as_header(&self, index: usize) -> Option<Fitness> {
        let (row, count) = (&self.rows[index], self.count(&self.rows[index]));
        let (fits, filled) = (self.fits(row) || self.has_row_names(index), row.filled());
        let is_detail = row.cell(0).ends_with(':') || row.cell(0).starts_with("sep=");
        let could_be = if self.remarks[index] {
            // Only the comment just above the data, and only with a name for every column.
            fits && filled >= self.used && self.remarks.get(index + 1) == Some(&false)
        } else if fits {
            (filled > 1 || self.used <= 2) && !self.recurs(index)
        } else {
            // A header of the wrong width is an error to report, not a title to skip.
            !self.spaced && filled > 1 && row.len() * 2 >= self.width
        };
        let has_words = count.words >= count.values.max(1)
            || (count.values == 0 && row.cells().all(|c| !is_value(c)));
        let is_gaps = row.cells().all(|cell| is_gap(cell) || self.reader.cells.is_marker(cell));
        let touches_next = self.rows.get(index + 1).is_some_and(|next| next.line == row.line + 1);
        let is_only_names = || {
            let distinct: HashSet<&str> = row.cells().collect();
            count.words > 1 && distinct.len() == row.len() && self.labels(index).0 == 0
        };
        let is_names = could_be && count.values == 0 && !self.is_units(row) && is_only_names();
        let fitness = Fitness {
            fits,
            is_no_comment: !self.remarks[index],
            words: filled - count.values,
            touches_next,
            sure_at: is_names.then_some(index),
        };
        (could_be && has_words && !is_gaps && !is_detail && !row.cell(0).starts_with("```"))
            .then_some(fitness)
    }

    /// Whether a row's numbers are names: pandas' `0,1,2`, years, or the wavelengths of a spectrum.
    fn is_numbered_header(&self, index: usize) -> bool {
        let numbers = |row| -> Vec<f64> {
            self.cells_in(row, true).filter_map(|(_, cell)| parse_number(cell)).collect()
        };
        let is_even = |values: &[f64]| {
            let step = values.get(1).map_or(1.0, |second| second - values[0]);
            values.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < step.abs() * 0.1)
        };
        let (row, below) = (&self.rows[index], &self.rows[index + 1..]);
        let own = numbers(row);
        if below.is_empty() || own.is_empty() || !is_even(&own) || self.recurs(index) {
            return false;
        }
        let below_it: Vec<Vec<f64>> = below.iter().map(numbers).collect();
        let has_name = self.labels(index).1 > 0;
        let is_year = |value: &f64| (1900.0..2100.0).contains(value) && value.fract() == 0.0;
        let counts = own.iter().zip(0..).all(|(&value, at)| value == f64::from(at))
            && row.cells().all(|cell| !cell.contains('.'));
        let follows_index = row.cell(0).is_empty() && below[0].cell(0) == "0";
        let are_years = own.iter().all(is_year) && !below_it.iter().flatten().any(is_year);
        let stands_out = own.len() >= 3 && !below_it.iter().any(|values| is_even(values));
        let has_fractions = below_it.iter().flatten().any(|value| value.fract() != 0.0);
        (counts && follows_index)
            || (are_years && own.len() > 1)
            || (stands_out && own.len() >= 8)
            || (stands_out && has_name && own[0] >= 100.0)
            || (stands_out && has_fractions && (counts || (has_name && own[..2] == [1.0, 2.0])))
    }

    /// Whether the row under the header gives units, or is the rule that some programs draw there.
    pub fn is_units(&self, row: &Record) -> bool {
        const UNITS: &str = "% s ms min h d mm cm m km g mg kg l ml k c °c °f pa kpa mpa hpa bar \
                             v mv a ma w kw hz n j m/s km/h kg/m3 ppm deg rad days years usd eur";
        let is_rule = |cell: &str| cell.chars().all(|c| matches!(c, '-' | '=' | '–'));
        let is_unit = |cell: &str| {
            (cell.starts_with(['(', '[']) && cell.ends_with([')', ']']))
                || UNITS.split(' ').any(|unit| cell.to_lowercase() == unit)
        };
        let Count { values, words } = self.count(row);
        let units = self.cells_in(row, true).filter(|(_, cell)| is_unit(cell)).count();
        let is_above_data = self.rows.last().is_some_and(|last| last.line > row.line);
        values == 0
            && words > 0
            && is_above_data
            && (units * 2 >= words
                || (row.filled() >= self.used.max(2) && row.cells().all(is_rule)))
    }

    /// Whether the row is a header that R wrote: one name short, above distinct row names.
    pub fn has_row_names(&self, index: usize) -> bool {
        let (row, below) = (&self.rows[index], &self.rows[index + 1..]);
        let mut seen = HashSet::default();
        let is_name = |cell: &str| cell.parse::<u64>().is_ok() || !is_value(cell);
        // R quotes its names; without quotes, only `1, 2, 3…` is proof.
        let is_proved = |(below, number): (&Record, usize)| {
            (row.has_quotes && below.has_quotes) || below.cell(0) == number.to_string()
        };
        row.len() + 1 == self.used
            && row.filled() == row.len()
            && !below.is_empty()
            && below.iter().zip(1..).all(is_proved)
            && below.iter().all(|row| is_name(row.cell(0)) && seen.insert(row.cell(0)))
    }
}
