//! Where the table starts among the first records, and which of them names its columns.

use foldhash::HashSet;

use super::records::{Record, usual_width};
use super::{Expected, Reader};
use crate::table::dates::is_date;
use crate::table::names::loose;
use crate::text::number::read_number;
use crate::{ReadNote, is_gap, parse_number};

pub(super) struct Layout {
    pub header: Option<Record>,
    /// The index in the sample at which the data starts.
    pub start: usize,
    /// The number of columns.
    pub width: usize,
    /// The fewest cells that a row may have: it may lack trailing columns that have no name.
    pub least: usize,
    /// Whether the first column is one that the header leaves out.
    pub has_row_names: bool,
    pub notes: Vec<ReadNote>,
}

impl Layout {
    /// `spaced` says that runs of spaces separate cells, so that every word of a title is a cell.
    pub fn find(sample: &[Record], spaced: bool, reader: &Reader) -> Option<Self> {
        let survey = Survey::of(sample, spaced, reader)?;
        let rows = &survey.rows;
        let named = reader.expected.as_ref().and_then(|expected| survey.naming(expected));
        let header = match reader.header {
            Some(false) => None,
            Some(true) => named.or_else(|| survey.header()).or(Some(survey.first_row())),
            None => named.or_else(|| survey.header()),
        };

        let mut notes = Vec::new();
        let first = header.unwrap_or_else(|| survey.first_row());
        if let Some(title) = rows[..first].first() {
            let lines = rows[first].line - title.line;
            let first = title.cells().collect::<Vec<_>>().join(" ").trim().to_owned();
            notes.push(ReadNote::SkippedTitle { lines, first });
        }
        let index_of = |row: &Record| sample.partition_point(|other| other.line < row.line);
        let Some(header) = header else {
            // Rows of bare delimiters may be rows of gaps.
            let start = index_of(&rows[first]);
            let gaps = sample[..start].iter().rev().take_while(|row| row.is_blank() && first == 0);
            let is_gap_row = |row: &&Record| row.len() > 1 || row.has_quotes;
            let start = start - gaps.take_while(is_gap_row).count();
            let (width, least) = (survey.width, survey.used);
            return Some(Self { header: None, start, width, least, has_row_names: false, notes });
        };

        let names = &rows[header];
        let mut start = index_of(names) + 1;
        if reader.header.is_none()
            && named.is_none()
            && survey.count(names).words == 0
            && survey.is_typed()
        {
            notes.push(ReadNote::NumbersAsHeader { line: names.line });
        }
        if let Some(units) = rows.get(header + 1).filter(|row| survey.is_units(row)) {
            notes.push(ReadNote::SkippedUnits { line: units.line });
            start = index_of(units) + 1;
        }
        let has_row_names = survey.has_row_names(header);
        notes.extend(has_row_names.then_some(ReadNote::RowNames));
        let (width, least) = (names.len(), names.used());
        let [width, least] = [width, least].map(|cells| cells + usize::from(has_row_names));
        Some(Self { header: Some(names.clone()), start, width, least, has_row_names, notes })
    }
}

/// The first rows that are not blank, and what their columns hold.
struct Survey<'a> {
    reader: &'a Reader,
    spaced: bool,
    rows: Vec<Record>,
    /// Which rows are comments.
    remarks: Vec<bool>,
    /// The usual number of cells in a row, and how many of them are ever filled.
    width: usize,
    used: usize,
    /// Which columns hold numbers or dates.
    typed: Vec<bool>,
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
    fn of(sample: &[Record], spaced: bool, reader: &'a Reader) -> Option<Self> {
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
        let is_typed = |column| {
            let cells = later.iter().map(|row| row.cell(column));
            let cells = cells.filter(|cell| !is_gap(cell) && !reader.cells.is_marker(cell)).take(9);
            cells.map(|cell| if is_value(cell) { 2 } else { -1 }).sum::<i32>() > 0
        };
        let typed = (0..width).map(is_typed).collect();
        for (row, _) in rows.iter_mut().zip(&remarks).filter(|(_, remark)| **remark) {
            row.uncomment(spaced);
        }
        Some(Self { reader, spaced, rows, remarks, width, used, typed })
    }

    fn is_typed(&self) -> bool {
        self.typed.contains(&true)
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
        let values = self.cells_in(row, true).filter(|(_, cell)| is_value(cell)).count();
        Count { values, words: self.cells_in(row, true).count() - values }
    }

    /// Whether at least half of a row's text cells are labels that later rows have too.
    fn recurs(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let is_copy = |other: &&Record| self.is_typed() && other.cells().eq(row.cells());
        let later: Vec<&Record> = self.rows[index + 1..].iter().filter(|r| !is_copy(r)).collect();
        let is_label =
            |&(column, cell): &(usize, &str)| later.iter().any(|r| r.cell(column) == cell);
        let labels = self.cells_in(row, false).filter(is_label).count();
        labels > 0 && labels * 2 >= self.cells_in(row, false).count()
    }

    /// The first row that is no title or comment. A row of numbers is never a title.
    fn first_row(&self) -> usize {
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
    fn naming(&self, expected: &Expected) -> Option<usize> {
        let names: HashSet<String> = expected.columns.iter().map(|(name, _)| loose(name)).collect();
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

    fn header(&self) -> Option<usize> {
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

    /// How well a row would name the columns, as a key by which the first of the greatest wins.
    fn fitness_as_header(&self, index: usize) -> Option<(bool, bool, usize, bool)> {
        let (row, count) = (&self.rows[index], self.count(&self.rows[index]));
        let (fits, filled) = (self.fits(row) || self.has_row_names(index), row.filled());
        let is_detail = row.cell(0).ends_with(':') || row.cell(0).starts_with("sep=");
        let could_be = if self.remarks[index] {
            // Only the comment just above the data, and only with a name for every column.
            fits && filled >= self.used && self.remarks.get(index + 1) == Some(&false)
        } else if fits {
            (filled > 1 || self.used <= 2) && (count.words > 1 || !self.recurs(index))
        } else {
            // A header of the wrong width is an error to report, not a title to skip.
            !self.spaced && filled > 1 && row.len() * 2 >= self.width
        };
        let has_words = count.words >= count.values.max(1) || row.cells().all(|c| !is_value(c));
        let is_gaps = row.cells().all(|cell| is_gap(cell) || self.reader.cells.is_marker(cell));
        let touches_next = self.rows.get(index + 1).is_some_and(|next| next.line == row.line + 1);
        let fitness = (fits, !self.remarks[index], filled - count.values, touches_next);
        (could_be && has_words && !is_gaps && !is_detail && !row.cell(0).starts_with("```"))
            .then_some(fitness)
    }

    /// Whether a row's numbers are names: pandas' `0,1,2`, years, or the wavelengths of a spectrum.
    fn is_numbered_header(&self, index: usize) -> bool {
        let numbers = |row| -> Vec<f64> {
            self.cells_in(row, true).filter_map(|(_, cell)| parse_number(cell)).collect()
        };
        let rises_evenly = |values: &[f64]| {
            let step = values.get(1).map_or(1.0, |second| second - values[0]);
            step > 0.0
                && values.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < step * 0.1)
        };
        let (row, below) = (&self.rows[index], &self.rows[index + 1..]);
        let own = numbers(row);
        if below.is_empty() || own.is_empty() || !rises_evenly(&own) || self.recurs(index) {
            return false;
        }
        let after_index = row.cell(0).is_empty();
        let names = row.cells().skip(usize::from(after_index)).take_while(|cell| is_value(cell));
        let counts_from_0 =
            names.zip(0..).filter(|(c, n)| *c == n.to_string()).count() == own.len();
        let has_fractions = below.iter().flat_map(numbers).any(|value| value.fract() != 0.0);
        let is_unusual = below.iter().all(|row| !rises_evenly(&numbers(row)));
        let has_name = self.count(row).words + self.cells_in(row, false).count() > 0;
        (counts_from_0 && after_index && below[0].cell(0) == "0")
            || (counts_from_0 && own.len() >= 3 && has_fractions && is_unusual)
            || (is_unusual && own.len() >= 8)
            || (is_unusual && own.len() >= 3 && own[0] >= 100.0 && has_name)
    }

    /// Whether the row under the header gives units, or is the rule that some programs draw there.
    fn is_units(&self, row: &Record) -> bool {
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
            && (units * 2 >= words || row.cells().all(is_rule))
    }

    /// Whether the row is a header that R wrote: one name short, above distinct row names.
    fn has_row_names(&self, index: usize) -> bool {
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
