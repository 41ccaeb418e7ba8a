//! Finding columns by the names that people type.

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::note::ReadNote;
use crate::text::trim;

/// The name of column `index` when the file gives none.
pub(crate) fn numbered(index: usize) -> String {
    format!("c{}", index + 1)
}

/// A name without its letter case, spaces and underscores.
pub(crate) fn loose(name: &str) -> String {
    let kept = trim(name).nfkc().filter(|&c| !c.is_whitespace() && c != '_');
    kept.flat_map(char::to_lowercase).collect()
}

/// The column with this very name, or else the only one whose name is loosely the same.
pub(crate) fn by_name<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let wanted = loose(wanted);
        let mut alike = names.enumerate().filter(|(_, name)| loose(name) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
    })
}

/// The index of the column with this number, counted from 1.
pub(crate) fn by_number(columns: usize, wanted: &str) -> Option<usize> {
    trim(wanted).parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < columns)
}

/// The name that `wanted` most likely mistypes.
pub(super) fn nearest(names: &[String], wanted: &str) -> Option<String> {
    let start = |name: &str| loose(name).chars().take(64).collect::<String>();
    let wanted = start(wanted);
    let scored = names.iter().map(|name| (strsim::jaro_winkler(&start(name), &wanted), name));
    let best = scored.rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 > 0.8).then(|| best.1.clone())
}

/// Adds `_2`, `_3`… to each name that an earlier one has.
pub(crate) fn make_unique(names: &mut [&mut String], notes: &mut Vec<ReadNote>) {
    let mut taken: HashSet<String> = names.iter().map(|name| name.to_string()).collect();
    if taken.len() == names.len() {
        return;
    }
    let mut copies: HashMap<String, usize> = HashMap::default();
    for name in names {
        let copy = copies.entry(name.to_string()).or_default();
        *copy += 1;
        if *copy > 1 {
            while !taken.insert(format!("{name}_{copy}")) {
                *copy += 1;
            }
            let to = format!("{name}_{copy}");
            notes.push(ReadNote::Renamed { from: std::mem::replace(name, to.clone()), to });
        }
    }
}
