//! Where the table starts among the first records, and which of them names its columns.

use super::options::Options;
use super::records::{Record, Records};
use super::survey::Survey;
use crate::note::ReadNote;

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// The cells of the header, as they are written.
    pub header: Option<Vec<String>>,
    /// The first line that may be data.
    pub first_line: usize,
    /// The number of columns.
    pub width: usize,
    /// The fewest cells that a row may have: it may lack trailing columns that have no name.
    pub least: usize,
    /// Whether the first column is one that the header leaves out.
    pub has_row_names: bool,
    /// Whether the first column holds numbers or dates, so that no row of data starts with `# `.
    pub starts_with_values: bool,
    pub notes: Vec<ReadNote>,
}

impl Layout {
    /// `None` if there is no record but blank ones.
    pub fn find(records: &Records, is_spaced: bool, options: &Options) -> Option<Self> {
        let survey = Survey::of(records.head(), is_spaced, options)?;
        let expected = options.expected.as_ref();
        let named = expected.and_then(|expected| survey.naming(&expected.columns));
        let said = options.header.or(expected.filter(|it| it.starts_with_data).map(|_| false));
        let header = match said {
            Some(false) => None,
            Some(true) => named.or_else(|| survey.header()).or(Some(survey.first_row())),
            None => named.or_else(|| survey.header()),
        };
        let first = header.unwrap_or_else(|| survey.first_row());
        let title = survey.rows[..first].first().map(|title| ReadNote::SkippedTitle {
            lines: survey.rows[first].line - title.line,
            first: title.shown(),
        });
        let mut layout = Self {
            header: None,
            // Rows of bare delimiters above the first may be rows of gaps.
            first_line: if first == 0 {
                first_delimited_line(records)
            } else {
                survey.rows[first].line
            },
            width: survey.width,
            least: survey.used,
            has_row_names: false,
            starts_with_values: survey.typed[0],
            notes: Vec::from_iter(title),
        };
        if let Some(header) = header {
            layout.take_header(&survey, header, said.is_none() && named.is_none());
        }
        Some(layout)
    }

    fn take_header(&mut self, survey: &Survey, index: usize, is_guess: bool) {
        let names = survey.rows[index];
        self.header = Some(names.cells().map(String::from).collect());
        self.first_line = names.line + 1;
        if is_guess && survey.has_values(names) {
            self.notes.push(ReadNote::NumbersAsHeader { line: names.line });
        }
        if let Some(units) = survey.rows.get(index + 1).filter(|&&row| survey.is_units(row)) {
            self.notes.push(ReadNote::SkippedUnits { line: units.line });
            self.first_line = units.line + 1;
        }
        self.has_row_names = survey.has_row_names(index);
        self.notes.extend(self.has_row_names.then_some(ReadNote::RowNames));
        self.width = names.len() + usize::from(self.has_row_names);
        self.least = names.used() + usize::from(self.has_row_names);
    }
}

fn first_delimited_line(records: &Records) -> usize {
    let is_row = |row: &Record| row.len() > 1 || row.has_quotes || !row.is_blank();
    records.iter().find(is_row).map_or(1, |row| row.line)
}
