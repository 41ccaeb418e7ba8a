//! Telling titles, names, units and data apart, by what the columns hold further down.

use foldhash::HashSet;

use super::options::Options;
use super::records::{Record, usual_width};
use crate::cell::date::is_date;
use crate::cell::number::read_number;
use crate::cell::numeral::read_numeral;
use crate::cell::parse_number;
use crate::table::names::loose;

/// The first rows that are not blank, and what their columns hold.
pub(super) struct Survey<'a> {
    options: &'a Options,
    /// Whether runs of spaces separate cells, so that every word of a title is a cell.
    is_spaced: bool,
    pub rows: Vec<Record<'a>>,
    /// Which rows start like comments, in a file whose last rows do not.
    remarks: Vec<bool>,
    /// The usual number of cells in a row, and how many of them are ever filled.
    pub width: usize,
    pub used: usize,
    /// Which columns hold numbers or dates.
    pub typed: Vec<bool>,
    /// Which hold numbers with a unit. Above any other column, `10%` is a name.
    have_units: Vec<bool>,
}

/// What a row has in the typed columns.
struct Count {
    values: usize,
    words: usize,
}

fn is_value(cell: &str) -> bool {
    read_number(cell).is_some() || is_date(cell)
}

impl<'a> Survey<'a> {
    pub fn of(mut rows: Vec<Record<'a>>, is_spaced: bool, options: &'a Options) -> Option<Self> {
        let has_remarks = rows.iter().rev().take(2).any(|row| !row.starts_like_comment());
        let remarks: Vec<bool> =
            rows.iter().map(|row| has_remarks && row.starts_like_comment()).collect();
        let plain = rows.iter().zip(&remarks).filter(|(_, remark)| !**remark).map(|(row, _)| *row);
        let width = usual_width(plain.clone());
        let body: Vec<Record> = plain.filter(|row| row.len() == width).collect();
        let used = body.iter().map(|row| row.used()).max()?;
        // The later half is past any titles and header.
        let examples = |column| {
            let cells = body[body.len() / 2..].iter().map(move |row| row.cell(column));
            cells.filter(|cell| !options.gaps.contains(cell)).take(9)
        };
        let has_unit = |cell| read_number(cell).is_none() && read_numeral(cell).is_some();
        let vote = |cell| if is_value(cell) || has_unit(cell) { 2 } else { -1 };
        let have_units = (0..width).map(|column| examples(column).any(has_unit)).collect();
        let typed = (0..width).map(|column| examples(column).map(vote).sum::<i32>() > 0).collect();
        for (row, _) in rows.iter_mut().zip(&remarks).filter(|(_, remark)| **remark) {
            if is_spaced && matches!(row.cell(0), "#" | "%") {
                *row = row.without_first_cell();
            }
        }
        Some(Self { options, is_spaced, rows, remarks, width, used, typed, have_units })
    }

    fn is_value_in(&self, &(column, cell): &(usize, &str)) -> bool {
        is_value(cell) || (self.have_units[column] && read_numeral(cell).is_some())
    }

    fn has_typed_columns(&self) -> bool {
        self.typed.contains(&true)
    }

    /// Whether a row has numbers or dates where the data has them.
    pub fn has_values(&self, row: Record) -> bool {
        self.count(row).values > 0
    }

    fn fits(&self, row: Record) -> bool {
        row.len() >= self.used && row.used() <= self.width
    }

    /// A row's cells in the typed columns, or in the others, without its gaps.
    fn cells_in<'r>(
        &'r self,
        row: Record<'r>,
        typed: bool,
    ) -> impl Iterator<Item = (usize, &'r str)> {
        let cells = row.cells().enumerate().take(self.width);
        cells
            .filter(move |&(at, cell)| self.typed[at] == typed && !self.options.gaps.contains(cell))
    }

    fn count(&self, row: Record) -> Count {
        let values = self.cells_in(row, true).filter(|cell| self.is_value_in(cell)).count();
        Count { values, words: self.cells_in(row, true).count() - values }
    }

    /// Whether at least half of a row's words stand in later rows too, as labels do and names do not.
    fn recurs(&self, index: usize) -> bool {
        let row = self.rows[index];
        let is_copy = |other: &&Record| self.has_typed_columns() && other.cells().eq(row.cells());
        let later: Vec<&Record> = self.rows[index + 1..].iter().filter(|it| !is_copy(it)).collect();
        let strays = self.cells_in(row, true).filter(|cell| !self.is_value_in(cell));
        let words: Vec<(usize, &str)> = self.cells_in(row, false).chain(strays).collect();
        let is_label = |(at, word): &&(usize, &str)| later.iter().any(|it| it.cell(*at) == *word);
        !words.is_empty() && words.iter().filter(is_label).count() * 2 >= words.len()
    }

    /// The first row that is no title or comment. A row of numbers is never a title.
    pub fn first_row(&self) -> usize {
        let starts = |&index: &usize| {
            let row = self.rows[index];
            let is_full = self.fits(row) && (row.filled() > 1 || self.used == 1);
            let is_numbers =
                row.cells().all(|it| self.options.gaps.contains(it) || read_number(it).is_some());
            let is_title = self.is_spaced && self.has_typed_columns() && !self.has_values(row);
            let is_ragged = !self.is_spaced && row.filled() > 1 && row.len() * 2 > self.width;
            let is_labels = || self.fits(row) && self.recurs(index);
            if self.remarks[index] {
                return is_full
                    && !self.is_spaced
                    && !self.typed[0]
                    && (self.has_values(row) || is_labels());
            }
            (is_full && !is_title) || is_numbers || is_ragged || is_labels()
        };
        (0..self.rows.len()).find(starts).unwrap_or(0)
    }

    /// The first row that has most of an earlier file's column names.
    pub fn naming(&self, expected: &[String]) -> Option<usize> {
        let names: HashSet<String> = expected.iter().map(|name| loose(name)).collect();
        let above_data =
            self.rows.iter().enumerate().take(self.first_data().map_or(50, |at| at + 1));
        let matches = above_data.map(|(index, &row)| {
            let found: HashSet<String> =
                row.cells().map(loose).filter(|it| names.contains(it)).collect();
            // Data may happen to hold a few of the names `0`, `1`, `2`…
            let is_sure = found.len() == names.len() || found.iter().any(|name| !is_value(name));
            (if is_sure { found.len() } else { 0 }, self.fits(row), index)
        });
        let (count, fits, index) = matches.rev().max_by_key(|&(count, fits, _)| (count, fits))?;
        (count > 0 && (count * 2 >= names.len() || fits)).then_some(index)
    }

    /// The first row that is mostly numbers or dates where the data has them.
    fn first_data(&self) -> Option<usize> {
        (0..self.rows.len()).find(|&index| {
            let (row, count) = (self.rows[index], self.count(self.rows[index]));
            let is_full = self.fits(row) && row.filled() * 2 > self.used;
            is_full && count.values > count.words && !is_detail(row) && !self.remarks[index]
        })
    }

    /// The fullest row of names above the first row of data. Among words alone, it is the first
    /// row, unless its words recur.
    pub fn header(&self) -> Option<usize> {
        if !self.has_typed_columns() {
            let first = self.first_row();
            let is_expected = self.options.expected.as_ref().is_none_or(|it| it.had_header);
            return (is_expected && !self.recurs(first)).then_some(first);
        }
        let data = self.first_data();
        let above = 0..data.unwrap_or(self.rows.len()).min(self.rows.len() - 1);
        let candidates = above.rev().filter(|&index| self.could_name(index));
        let best = candidates.max_by_key(|&index| self.rank_as_header(index));
        let is_full = |&index: &usize| self.rows[index].filled() * 2 > self.used;
        best.filter(is_full).or(data.filter(|&index| self.has_numbers_as_names(index))).or(best)
    }

    fn could_name(&self, index: usize) -> bool {
        let (row, count) = (self.rows[index], self.count(self.rows[index]));
        let has_shape = if self.remarks[index] {
            let is_last_remark = self.remarks.get(index + 1) == Some(&false);
            self.fits(row) && row.filled() >= self.used && is_last_remark
        } else if self.fits(row) || self.has_row_names(index) {
            (row.filled() > 1 || self.used <= 2) && !self.recurs(index)
        } else {
            // A header of the wrong width is an error to report, not a title to skip.
            !self.is_spaced && row.filled() > 1 && row.len() * 2 >= self.width
        };
        let has_words = count.words >= count.values.max(1) || !row.cells().any(is_value);
        let is_gaps = row.cells().all(|cell| self.options.gaps.contains(cell));
        has_shape && has_words && !is_gaps && !is_detail(row)
    }

    /// Earlier parts weigh more. Of two equal rows the upper one wins, since the lower may be data
    /// with a stray word; but above a row of several words, it only names groups of columns.
    fn rank_as_header(&self, index: usize) -> impl Ord + use<> {
        let (row, count) = (self.rows[index], self.count(self.rows[index]));
        let fits = self.fits(row) || self.has_row_names(index);
        let touches_next = self.rows.get(index + 1).is_some_and(|next| next.line == row.line + 1);
        let is_distinct = row.cells().collect::<HashSet<_>>().len() == row.len();
        let is_no_data = count.values == 0 && count.words > 1 && is_distinct && !self.is_units(row);
        let names = row.filled() - count.values;
        (fits, !self.remarks[index], names, touches_next, is_no_data.then_some(index))
    }

    /// Whether a row's numbers are pandas' `0,1,2`, years, or the wavelengths of a spectrum.
    fn has_numbers_as_names(&self, index: usize) -> bool {
        let numbers = |row| -> Vec<f64> {
            self.cells_in(row, true).filter_map(|(_, cell)| parse_number(cell)).collect()
        };
        let is_even = |values: &[f64]| {
            let step = values.get(1).map_or(1.0, |second| second - values[0]);
            values.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < step.abs() * 0.1)
        };
        let (row, own) = (self.rows[index], numbers(self.rows[index]));
        let below: Vec<Vec<f64>> = self.rows[index + 1..].iter().map(|&row| numbers(row)).collect();
        if below.is_empty() || own.is_empty() || !is_even(&own) || self.recurs(index) {
            return false;
        }
        let is_year = |value: &f64| (1900.0..2100.0).contains(value) && value.fract() == 0.0;
        let are_years =
            own.len() > 1 && own.iter().all(is_year) && !below.iter().flatten().any(is_year);
        let is_alone = own.len() >= 3 && !below.iter().any(|values| is_even(values));
        let is_spectrum =
            is_alone && (own.len() >= 8 || (own[0] >= 100.0 && own.len() < row.filled()));
        let counts =
            self.cells_in(row, true).zip(0..).all(|((_, cell), at)| cell == at.to_string());
        let has_index = row.cell(0).is_empty() && self.rows[index + 1].cell(0) == "0";
        let has_fractions = below.iter().flatten().any(|value| value.fract() != 0.0);
        are_years || is_spectrum || (counts && (has_index || (is_alone && has_fractions)))
    }

    /// Whether the row under the header gives units, or is the rule that some programs draw there.
    pub fn is_units(&self, row: Record) -> bool {
        const UNITS: &str = "- $ € £ % s ms min h d mm cm m km g mg kg l ml k c °c °f pa kpa \
            mpa hpa bar v mv a ma w kw hz n j m/s km/h kg/m3 ppm deg rad days years usd eur";
        let is_rule = |cell: &str| cell.chars().all(|c| matches!(c, '-' | '=' | '–'));
        let is_unit = |cell: &str| {
            (cell.starts_with(['(', '[']) && cell.ends_with([')', ']']))
                || UNITS.split(' ').any(|unit| cell.to_lowercase() == unit)
        };
        let Count { values, words } = self.count(row);
        let are_units =
            self.cells_in(row, true).filter(|(_, cell)| is_unit(cell)).count() * 2 >= words;
        let are_rules = row.filled() >= self.used.max(2) && row.cells().all(is_rule);
        let is_above_data = self.rows.last().is_some_and(|last| last.line > row.line);
        values == 0 && words > 0 && is_above_data && (are_units || are_rules)
    }

    /// Whether the row is a header that R wrote: one name short, above quoted or counted row names.
    pub fn has_row_names(&self, index: usize) -> bool {
        let (row, below) = (self.rows[index], &self.rows[index + 1..]);
        let mut seen = HashSet::default();
        let is_named = |(below, number): (&Record<'a>, usize)| {
            let name = below.cell(0);
            let is_quoted = row.has_quotes
                && below.has_quotes
                && (name.parse::<u64>().is_ok() || !is_value(name));
            (is_quoted || name == number.to_string()) && seen.insert(name)
        };
        row.len() + 1 == self.used
            && row.filled() == row.len()
            && !below.is_empty()
            && below.iter().zip(1..).all(is_named)
    }
}

/// Whether a row is like `Samples:,3`, Excel's `sep=,` or Markdown's fence.
fn is_detail(row: Record) -> bool {
    let first = row.cell(0);
    first.ends_with(':') || first.starts_with("sep=") || first.starts_with("```")
}
