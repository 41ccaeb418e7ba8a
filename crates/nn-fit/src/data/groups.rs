//! The rows that must stay on one side of a split: those with identical inputs, and those that the
//! user's group column joins.

use std::collections::HashMap;

use nn_io::{Categories, Table};

use super::{
    columns::{InputColumn, Selection},
    hash::{hash_rows, with_targets},
    rows::few_values,
    target::Target,
};
use crate::role::Role;

/// Fewer distinct rows than this would leave too little on either side of a split.
const FEWEST_TO_SPLIT: usize = 20;

/// Which rows must stay together.
#[derive(Debug)]
pub(crate) struct RowGroups {
    /// For each row, a row that stands for its group.
    leaders: Vec<u32>,
    /// For each row, a hash of its inputs and targets.
    pub hashes: Vec<u64>,
    /// The number of distinct rows.
    pub distinct: usize,
    /// Whether the rows are too few to split, or a whole truth or lookup table, which leaves nothing to generalise to.
    pub too_few: bool,
    /// Whether they are such a table.
    pub is_lookup: bool,
}

impl RowGroups {
    pub fn find(table: &Table, selection: &Selection, target: &Target) -> Self {
        let numbers =
            selection.with_role(Role::Number).map(|index| InputColumn { index, categories: None });
        let categories = selection.with_role(Role::Category).map(|index| InputColumn {
            index,
            categories: Some(table.columns()[index].categories()),
        });
        let inputs: Vec<InputColumn> = numbers.chain(categories).collect();
        let codes = inputs
            .iter()
            .map(|input| (input.index, input.categories.as_ref().map(|found| &found.codes[..])));
        let by_inputs = hash_rows(table, &Vec::from_iter(codes));
        let hashes = with_targets(&by_inputs, &target.actual);
        let (mut leaders, mut distinct) = first_alike(by_inputs.iter().copied());
        let is_two_valued = |input: &InputColumn| match &input.categories {
            Some(categories) => categories.labels.len() == 2,
            None => few_values(&table.columns()[input.index], 2).is_some(),
        };
        let is_truth_table = distinct.is_power_of_two()
            && distinct.ilog2() as usize == inputs.len()
            && inputs.iter().all(is_two_valued);
        let mut is_lookup = is_truth_table
            || inputs
                .iter()
                .filter_map(|input| input.categories.as_ref())
                .any(|categories| categories.labels.len() == distinct);
        if table.rows() >= 2 * distinct {
            // Inputs that recur with other targets are no copies, but fresh draws from a few cases,
            // and new rows will be of the same cases. Equal classes are then chance, too.
            let (whole_rows, count) = first_alike(hashes.iter().copied());
            if count * 10 >= distinct * 11 {
                let is_chance = table.rows() >= 2 * count;
                (leaders, distinct) = if is_chance {
                    first_alike(0..table.rows() as u64)
                } else {
                    (whole_rows, count)
                };
                is_lookup = false;
            }
        }
        if let Some(index) = selection.with_role(Role::Group).next() {
            join(&mut leaders, &table.columns()[index].categories());
        }
        for row in 0..table.rows() {
            leaders[row] = leader(&mut leaders, row as u32);
        }
        Self {
            leaders,
            hashes,
            distinct,
            too_few: distinct < FEWEST_TO_SPLIT || is_lookup,
            is_lookup,
        }
    }

    /// The row that stands for this row's group.
    pub fn leader(&self, row: u32) -> usize {
        self.leaders[row as usize] as usize
    }

    /// How many groups these rows form.
    pub fn count(&self, rows: &[u32]) -> usize {
        let mut seen = vec![false; self.leaders.len()];
        rows.iter().filter(|&&row| !std::mem::replace(&mut seen[self.leader(row)], true)).count()
    }
}

/// Joins the groups of rows that have the same label.
fn join(leaders: &mut [u32], labels: &Categories) {
    let mut first_of = vec![None; labels.labels.len()];
    for (row, &code) in (0..).zip(&labels.codes).filter(|&(_, &code)| code != Categories::GAP) {
        let first = *first_of[code as usize].get_or_insert(row);
        let own = leader(leaders, row);
        let other = leader(leaders, first);
        leaders[own.max(other) as usize] = own.min(other);
    }
}

/// For each row, the first with the same hash; and how many distinct hashes there are.
fn first_alike(hashes: impl Iterator<Item = u64>) -> (Vec<u32>, usize) {
    let mut first_with = HashMap::with_capacity(hashes.size_hint().0);
    (
        (0..).zip(hashes).map(|(row, hash)| *first_with.entry(hash).or_insert(row)).collect(),
        first_with.len(),
    )
}

/// Union-find, halving the path.
fn leader(leaders: &mut [u32], mut row: u32) -> u32 {
    while leaders[row as usize] != row {
        leaders[row as usize] = leaders[leaders[row as usize] as usize];
        row = leaders[row as usize];
    }
    row
}
