//! Where the table starts among the first records, and which of them names its columns.

use super::Reader;
use super::records::Record;
use super::survey::Survey;
use crate::ReadNote;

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
        if reader.header.is_none() && named.is_none() && survey.has_values(names) {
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
