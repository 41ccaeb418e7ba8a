//! Naming the columns: by the header, by number, or as a model knows them.

use super::layout::Layout;
use super::{ColumnType, Expected, Reader};
use crate::table::column::Role;
use crate::table::names::{self, NameIndex};
use crate::{ReadNote, Table};

/// What is known of a column before its cells.
pub(super) struct Heading {
    pub name: String,
    pub role: Role,
    /// Whether every cell keeps its spelling.
    pub verbatim: bool,
}

pub(super) fn headings(
    layout: &Layout,
    reader: &Reader,
    notes: &mut Vec<ReadNote>,
) -> Vec<Heading> {
    let heading = |index: usize| {
        let position = index.checked_sub(usize::from(layout.has_row_names));
        let given = layout.header.as_ref().map(|header| position.map_or("", |at| header.cell(at)));
        let (name, role) = match given {
            None => (names::numbered(index), Role::Plain),
            Some("") => (names::numbered(index), Role::Unnamed),
            Some(name) => (name.to_owned(), Role::Plain),
        };
        Heading { name, role, verbatim: reader.all_as_text }
    };
    let mut headings: Vec<Heading> = (0..layout.width).map(heading).collect();
    if reader.expected.as_ref().is_some_and(|expected| pair_up(&mut headings, layout, expected)) {
        notes.push(ReadNote::MatchedByPosition);
    }
    let mut names: Vec<_> = headings.iter_mut().map(|heading| &mut heading.name).collect();
    names::make_unique(&mut names, notes);

    let index = NameIndex::new(names);
    let expected = reader.expected.iter().flat_map(|expected| &expected.columns);
    let labels = expected.filter(|(_, kind)| *kind == ColumnType::Text).map(|(name, _)| name);
    for at in reader.as_text.iter().chain(labels).filter_map(|name| index.by_name_or_number(name)) {
        headings[at].verbatim = true;
    }
    headings
}

/// Gives columns a model's names by position, if the file or the model has none to match by.
fn pair_up(headings: &mut [Heading], layout: &Layout, expected: &Expected) -> bool {
    let has_header = layout.header.is_some();
    let found = NameIndex::new(headings.iter().map(|heading| &heading.name));
    if (has_header && expected.had_header)
        || expected.names().all(|name| found.by_name(name).is_some())
    {
        return false;
    }
    let indices = usize::from(headings.first().is_some_and(|first| first.role == Role::Unnamed));
    let names: Vec<String> =
        if (layout.least..=layout.width).contains(&(indices + expected.columns.len())) {
            expected.names().map(str::to_owned).collect()
        } else if has_header {
            (0..layout.width).map(names::numbered).collect()
        } else {
            return false;
        };
    headings[..indices].iter_mut().for_each(|heading| heading.name = "index".into());
    headings[indices..].iter_mut().zip(names).for_each(|(heading, name)| heading.name = name);
    true
}

/// Gives an array a model's names, if it has just as many columns.
pub(super) fn name_array(table: &mut Table, expected: &Expected) {
    let inputs = table.columns().len() - table.declared_targets().len();
    let fits = [inputs, table.columns().len()].contains(&expected.columns.len());
    if fits && expected.names().any(|name| table.find_name(name).is_err()) && expected.had_header {
        table.rename(expected.names().map(str::to_owned).collect());
        table.notes.push(ReadNote::MatchedByPosition);
    }
}
