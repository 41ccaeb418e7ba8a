//! Naming the columns: by the header, by number, or as an earlier file did.

use super::layout::Layout;
use super::options::Options;
use crate::cell::Source;
use crate::cell::guard::unguarded;
use crate::note::ReadNote;
use crate::table::Table;
use crate::table::column::Role;
use crate::table::names::{self, NameIndex};

/// What is known of a column before its cells.
pub(super) struct Heading {
    pub name: String,
    pub role: Role,
    /// Whether every cell keeps its spelling.
    pub verbatim: bool,
}

pub(super) fn headings(
    layout: &Layout,
    options: &Options,
    notes: &mut Vec<ReadNote>,
) -> Vec<Heading> {
    let heading = |index: usize| {
        let position = index.checked_sub(usize::from(layout.has_row_names));
        let given =
            layout.header.as_ref().map(|header| position.map_or("", |at| name_in(header, at)));
        let (name, role) = match given {
            None => (names::numbered(index), Role::Plain),
            Some("") => (names::numbered(index), Role::RowNames),
            Some(name) => (name.to_owned(), Role::Plain),
        };
        Heading { name, role, verbatim: options.all_as_text }
    };
    let mut headings: Vec<Heading> = (0..layout.width).map(heading).collect();
    if options.expected.as_ref().is_some_and(|expected| pair_up(&mut headings, layout, expected)) {
        notes.push(ReadNote::MatchedByPosition);
    }
    let mut names: Vec<_> = headings.iter_mut().map(|heading| &mut heading.name).collect();
    names::make_unique(&mut names, notes);

    let index = NameIndex::new(names);
    for at in options.as_text.iter().filter_map(|name| index.by_name_or_number(name)) {
        headings[at].verbatim = true;
    }
    headings
}

/// A name as it is written, but for NumPy's `# ` before a first one that is a word of its own.
fn name_in(header: &[String], index: usize) -> &str {
    let name = unguarded(header.get(index).map_or("", String::as_str));
    let is_own_word =
        |rest: &&str| !rest.contains(' ') && !header.iter().any(|other| other == rest);
    name.strip_prefix("# ").filter(|_| index == 0).filter(is_own_word).unwrap_or(name)
}

/// Gives columns the expected names by position, if either file has none to match by.
fn pair_up(headings: &mut [Heading], layout: &Layout, expected: &Source) -> bool {
    let has_header = layout.header.is_some();
    let found = NameIndex::new(headings.iter().map(|heading| &heading.name));
    if (has_header && expected.had_header)
        || expected.columns.iter().all(|name| found.by_name(name).is_some())
    {
        return false;
    }
    let indices = usize::from(headings.first().is_some_and(|first| first.role == Role::RowNames));
    let names: Vec<String> =
        if (layout.least..=layout.width).contains(&(indices + expected.columns.len())) {
            expected.columns.clone()
        } else if has_header {
            (0..layout.width).map(names::numbered).collect()
        } else {
            return false;
        };
    headings[..indices].iter_mut().for_each(|heading| heading.name = "index".into());
    headings[indices..].iter_mut().zip(names).for_each(|(heading, name)| heading.name = name);
    true
}

/// Gives an array the expected names, if it has just as many columns.
pub(super) fn name_array(table: &mut Table, expected: &Source) {
    let inputs = table.columns().len() - table.declared_targets().len();
    let fits = [inputs, table.columns().len()].contains(&expected.columns.len());
    if fits
        && expected.had_header
        && expected.columns.iter().any(|name| table.find_name(name).is_err())
    {
        table.rename(expected.columns.clone());
        table.notes.push(ReadNote::MatchedByPosition);
    }
}
