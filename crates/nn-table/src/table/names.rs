//! Finding columns by the names that people type.

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use crate::note::ReadNote;
use crate::text::trim;

/// The name of column `index`, from 0, in a file that gives none: `c1`, `c2`…
pub fn numbered(index: usize) -> String {
    format!("c{}", index + 1)
}

/// A name without its letter case, spaces and underscores, and without NumPy's `# `.
pub(crate) fn loose(name: &str) -> String {
    let name = trim(name);
    let kept =
        name.strip_prefix("# ").unwrap_or(name).nfkc().filter(|&c| !c.is_whitespace() && c != '_');
    kept.flat_map(char::to_lowercase).collect()
}

/// Finds names quickly, however many there are.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameIndex {
    count: usize,
    exact: HashMap<String, usize>,
    /// `None` where several names are loosely the same.
    loose: HashMap<String, Option<usize>>,
}

impl NameIndex {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut index = Self::default();
        for name in names {
            let (name, at) = (name.as_ref(), index.count);
            index.exact.entry(name.to_owned()).or_insert(at);
            index.loose.entry(loose(name)).and_modify(|only| *only = None).or_insert(Some(at));
            index.count += 1;
        }
        index
    }

    /// The position of this very name, or else of the only one that is loosely the same.
    pub fn by_name(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&loose(name))?)
    }

    /// As `by_name`, or else by a number from 1.
    pub fn by_name_or_number(&self, wanted: &str) -> Option<usize> {
        let by_number = || trim(wanted).parse::<usize>().ok()?.checked_sub(1);
        self.by_name(wanted).or_else(by_number).filter(|&at| at < self.count)
    }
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
