//! Holding rows out. Rows with identical inputs, and the rows of a group, stay together; and each
//! class is spread evenly.

use std::collections::HashMap;

use nn_core::Random;
use nn_io::{Categories, Table};

use crate::{
    repeats::{hash_rows, with_targets},
    target::Target,
};

/// Fewer distinct rows than this would leave too little on either side of a split.
const FEWEST_TO_SPLIT: usize = 20;

/// Rows to train on, and rows to hold out, each in file order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Split {
    pub training: Vec<u32>,
    pub held_out: Vec<u32>,
}

impl Split {
    pub fn none(rows: &[u32]) -> Self {
        Self { training: rows.to_vec(), held_out: Vec::new() }
    }
}

/// Which rows must stay together.
#[derive(Debug, Default)]
pub(crate) struct Bundles {
    /// For each row, a row that stands for its bundle.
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

impl Bundles {
    pub fn find(
        table: &Table,
        inputs: &[(usize, Option<&Categories>)],
        target: &Target,
        group: Option<usize>,
    ) -> Self {
        let codes =
            inputs.iter().map(|&(index, found)| (index, found.map(|found| &found.codes[..])));
        let by_inputs = hash_rows(table, &Vec::from_iter(codes));
        let hashes = with_targets(&by_inputs, &target.actual);
        let (mut leaders, mut distinct) = first_alike(by_inputs.iter().copied());
        let is_two_valued = |&(index, categories): &(usize, Option<&Categories>)| match categories {
            Some(categories) => categories.labels.len() == 2,
            None => crate::target::few_values(&table.columns()[index], 2).is_some(),
        };
        let is_truth_table = distinct.is_power_of_two()
            && distinct.ilog2() as usize == inputs.len()
            && inputs.iter().all(is_two_valued);
        let mut is_lookup = is_truth_table
            || inputs
                .iter()
                .filter_map(|input| input.1)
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
        if let Some(groups) = group.map(|index| table.columns()[index].categories()) {
            let mut first_of = vec![None; groups.labels.len()];
            for (row, &code) in
                (0..).zip(&groups.codes).filter(|&(_, &code)| code != Categories::GAP)
            {
                let (own, first) =
                    (leader(&mut leaders, row), *first_of[code as usize].get_or_insert(row));
                let other = leader(&mut leaders, first);
                leaders[own.max(other) as usize] = own.min(other);
            }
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

    /// The bundles among these rows: shuffled, then sorted by class.
    fn shuffled(&self, rows: &[u32], target: &Target, seed: u64) -> Vec<Bundle> {
        let mut sizes = vec![0u32; self.leaders.len()];
        rows.iter().for_each(|&row| sizes[self.leaders[row as usize] as usize] += 1);
        let bundle = |&row: &u32| {
            let leader = self.leaders[row as usize];
            let size = std::mem::take(&mut sizes[leader as usize]) as usize;
            (size > 0).then(|| Bundle { leader, size, class: target.class(row) })
        };
        let mut bundles: Vec<Bundle> = rows.iter().filter_map(bundle).collect();
        Random::new(seed).shuffle(&mut bundles);
        bundles.sort_by_key(|bundle| bundle.class);
        bundles
    }

    /// How many bundles these rows form.
    pub fn count(&self, rows: &[u32]) -> usize {
        let mut seen = vec![false; self.leaders.len()];
        rows.iter()
            .filter(|&&row| {
                !std::mem::replace(&mut seen[self.leaders[row as usize] as usize], true)
            })
            .count()
    }

    /// Holds out about this share of the rows, but never the last of a class.
    pub fn hold_out(&self, rows: &[u32], target: &Target, share: f64, seed: u64) -> Split {
        let (bundles, mut sides) = (self.shuffled(rows, target, seed), vec![0; self.leaders.len()]);
        let mut owed = 0.0;
        for class in bundles.chunk_by(|a, b| a.class == b.class) {
            owed += share * class.iter().map(|bundle| bundle.size).sum::<usize>() as f64;
            for bundle in &class[1..] {
                if bundle.size as f64 <= 2.0 * owed {
                    owed -= bundle.size as f64;
                    sides[bundle.leader as usize] = 1;
                }
            }
        }
        // Bundles that are all larger than the share still give one up.
        if let (false, [.., before, last]) = (sides.contains(&1), &bundles[..]) {
            sides[last.leader as usize] = usize::from(before.class == last.class);
        }
        self.split(rows, &sides, 1)
    }

    /// Splits in which each row is held out once. There must be as many bundles as folds.
    pub fn folds(&self, rows: &[u32], target: &Target, count: usize, seed: u64) -> Vec<Split> {
        let (mut bundles, mut sides) =
            (self.shuffled(rows, target, seed), vec![0; self.leaders.len()]);
        let mut totals = vec![0; count];
        for class in bundles.chunk_by_mut(|a, b| a.class == b.class) {
            let mut of_class = vec![0; count];
            class.sort_by_key(|bundle| std::cmp::Reverse(bundle.size));
            for bundle in class {
                let fold =
                    (0..count).min_by_key(|&fold| (of_class[fold], totals[fold])).unwrap_or(0);
                of_class[fold] += bundle.size;
                totals[fold] += bundle.size;
                sides[bundle.leader as usize] = fold;
            }
        }
        (0..count).map(|fold| self.split(rows, &sides, fold)).collect()
    }

    fn split(&self, rows: &[u32], sides: &[usize], held: usize) -> Split {
        let (held_out, training) =
            rows.iter().partition(|&&row| sides[self.leaders[row as usize] as usize] == held);
        Split { training, held_out }
    }
}

struct Bundle {
    leader: u32,
    size: usize,
    /// That of its first row.
    class: Option<usize>,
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
