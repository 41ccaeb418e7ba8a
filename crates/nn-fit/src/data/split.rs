//! Holding rows out. The rows of a group stay together, and each class is spread evenly.

use nn_core::Random;
use nn_io::Table;

use super::{dataset::Dataset, rows::all_rows};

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

    /// Holds out about this share of the rows, but never the last of a class, and none of a table
    /// that is too small.
    pub fn hold_out(data: &Dataset<'_>, rows: &[u32], share: f64, seed: u64) -> Self {
        if share == 0.0 || data.groups().too_few {
            return Self::none(rows);
        }
        let groups = shuffled(data, rows, seed);
        let mut sides = vec![0; data.table.rows()];
        let mut owed = 0.0;
        for class in groups.chunk_by(|a, b| a.class == b.class) {
            owed += share * class.iter().map(|group| group.size).sum::<usize>() as f64;
            for group in &class[1..] {
                if group.size as f64 <= 2.0 * owed {
                    owed -= group.size as f64;
                    sides[group.leader] = 1;
                }
            }
        }
        // Groups that are all larger than the share still give one up.
        if let (false, [.., before, last]) = (sides.contains(&1), &groups[..]) {
            sides[last.leader] = usize::from(before.class == last.class);
        }
        Self::by_side(data, rows, &sides, 1)
    }

    /// Splits in which each row is held out once. There must be as many groups as folds.
    pub fn folds(data: &Dataset<'_>, rows: &[u32], count: usize, seed: u64) -> Vec<Self> {
        let mut groups = shuffled(data, rows, seed);
        let mut sides = vec![0; data.table.rows()];
        let mut totals = vec![0; count];
        for class in groups.chunk_by_mut(|a, b| a.class == b.class) {
            let mut of_class = vec![0; count];
            class.sort_by_key(|group| std::cmp::Reverse(group.size));
            for group in class {
                let fold =
                    (0..count).min_by_key(|&fold| (of_class[fold], totals[fold])).unwrap_or(0);
                of_class[fold] += group.size;
                totals[fold] += group.size;
                sides[group.leader] = fold;
            }
        }
        (0..count).map(|fold| Self::by_side(data, rows, &sides, fold)).collect()
    }

    fn by_side(data: &Dataset<'_>, rows: &[u32], sides: &[usize], held: usize) -> Self {
        let groups = data.groups();
        let (held_out, training) = rows.iter().partition(|&&row| sides[groups.leader(row)] == held);
        Self { training, held_out }
    }

    /// The rows that validate this split of `table`: those held out, or else all of a validation table.
    pub fn validation<'t>(
        &self,
        table: &'t Table,
        other: Option<&'t Table>,
    ) -> Option<(&'t Table, Vec<u32>)> {
        if self.held_out.is_empty() {
            other.map(|other| (other, all_rows(other)))
        } else {
            Some((table, self.held_out.clone()))
        }
    }
}

struct Group {
    leader: usize,
    size: usize,
    /// The class of its first row.
    class: Option<usize>,
}

/// The groups among these rows: shuffled, then sorted by class.
fn shuffled(data: &Dataset<'_>, rows: &[u32], seed: u64) -> Vec<Group> {
    let all = data.groups();
    let mut sizes = vec![0u32; data.table.rows()];
    rows.iter().for_each(|&row| sizes[all.leader(row)] += 1);
    let group = |&row: &u32| {
        let leader = all.leader(row);
        let size = std::mem::take(&mut sizes[leader]) as usize;
        (size > 0).then(|| Group { leader, size, class: data.target.class(row) })
    };
    let mut groups: Vec<Group> = rows.iter().filter_map(group).collect();
    Random::new(seed).shuffle(&mut groups);
    groups.sort_by_key(|group| group.class);
    groups
}
