//! A column's cells as labels.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::column::Column;
use crate::cell::Cell;
use crate::cell::vocabulary::{exact_value, folded, padding};

/// The distinct labels of a column, and which one each row has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Categories {
    /// Each label in its commonest spelling; sorted, by value if all are numbers.
    pub labels: Vec<String>,
    /// For each row, its label's position, or [`GAP`](Self::GAP).
    pub codes: Vec<u32>,
    /// For each label, its number of rows.
    pub counts: Vec<usize>,
    /// Each other spelling of a label, with that label.
    pub merged: Vec<(String, String)>,
    /// Each word that was taken as a gap, such as `NA`, with its number of rows.
    pub gap_words: Vec<(String, usize)>,
}

impl Categories {
    /// The code of a row that has no label.
    pub const GAP: u32 = u32::MAX;
}

/// The distinct cells of a column as they are spelled, gaps included, and which one each row has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spellings {
    /// For each spelling, in order of appearance, the first row that has it.
    pub first_rows: Vec<usize>,
    /// For each row, its spelling's position.
    pub codes: Vec<u32>,
}

/// One distinct spelling.
struct Spelling {
    text: String,
    cell: Cell,
    rows: usize,
}

/// What the spellings of one label share.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// A number's bits, and its [`padding`].
    Value(u64, usize),
    Word(String),
}

impl Column {
    /// The cells as labels. Equal numbers are one label, except codes such as `1.1` and `1.10`.
    /// So are words that differ only by a closing full stop or as lower, UPPER and Title case do,
    /// except short codes such as `Aa` and `aa`.
    ///
    /// ```
    /// use nn_table::{Categories, Column};
    /// let found = Column::words("sex", ["male", "female", "", "MALE"]).categories();
    /// assert_eq!(found.labels, ["female", "male"]);
    /// assert_eq!(found.codes, [1, 0, Categories::GAP, 1]);
    /// ```
    pub fn categories(&self) -> Categories {
        self.categories_keeping(&[])
    }

    /// The [`categories`](Self::categories) of a target, where a gap costs its row: `NA` is a
    /// class if the other classes are two capitals as well, such as `EU` and `AS`.
    pub fn classes(&self) -> Categories {
        let found = self.categories();
        let is_code = |l: &String| l.len() == 2 && l.bytes().all(|byte| byte.is_ascii_uppercase());
        let among_codes = !found.labels.is_empty() && found.labels.iter().all(is_code);
        if among_codes && found.gap_words.iter().any(|(word, _)| word == "NA") {
            return self.categories_keeping(&["NA"]);
        }
        found
    }

    /// The [`categories`](Self::categories), with any of `labels` a label even if it spells a gap.
    fn categories_keeping(&self, labels: &[&str]) -> Categories {
        let Spellings { first_rows, mut codes } = self.spellings();
        let spelling =
            |row| Spelling { text: self.spelling(row).into(), cell: self.cell(row), rows: 0 };
        let mut spellings: Vec<Spelling> = first_rows.into_iter().map(spelling).collect();
        codes.iter().for_each(|&code| spellings[code as usize].rows += 1);
        let mut found = Categories::default();
        let is_numeric = self.is_numeric();

        let mut groups: IndexMap<Identity, Vec<usize>> = IndexMap::new();
        for (index, spelling) in spellings.iter_mut().enumerate() {
            if spelling.cell == Cell::Gap {
                if spelling.text.is_empty() {
                    continue;
                }
                if !labels.contains(&spelling.text.as_str()) {
                    found.gap_words.push((std::mem::take(&mut spelling.text), spelling.rows));
                    continue;
                }
            }
            let identity = match exact_value(spelling.cell.number()) {
                Some(value) if is_numeric => {
                    Identity::Value(value.to_bits(), padding(&spelling.text, value))
                }
                _ => Identity::Word(folded(&spelling.text).collect()),
            };
            groups.entry(identity).or_default().push(index);
        }

        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        for group in &mut groups {
            group.sort_by_key(|&index| std::cmp::Reverse(spellings[index].rows));
        }
        groups.sort_by(|a, b| {
            let value = |of: &Spelling| if is_numeric { of.cell.number() } else { 0.0 };
            let (a, b) = (&spellings[a[0]], &spellings[b[0]]);
            value(a).total_cmp(&value(b)).then_with(|| a.text.cmp(&b.text))
        });

        let mut code_of = vec![Categories::GAP; spellings.len()];
        for (group, code) in groups.iter().zip(0..) {
            let label = &spellings[group[0]].text;
            let others = group[1..].iter().map(|&index| spellings[index].text.clone());
            let others: std::collections::BTreeSet<_> =
                others.filter(|other| other != label).collect();
            found.merged.extend(others.into_iter().map(|other| (other, label.clone())));
            found.labels.push(label.clone());
            found.counts.push(group.iter().map(|&index| spellings[index].rows).sum());
            group.iter().for_each(|&index| code_of[index] = code);
        }
        codes.iter_mut().for_each(|code| *code = code_of[*code as usize]);
        Categories { codes, ..found }
    }

    /// The distinct spellings, so that each needs to be looked up only once.
    pub fn spellings(&self) -> Spellings {
        let (mut first_rows, mut known) = (Vec::new(), HashMap::default());
        let code = |row| {
            *known.entry(self.key(row)).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            })
        };
        let codes = (0..self.len()).map(code).collect();
        Spellings { first_rows, codes }
    }
}
