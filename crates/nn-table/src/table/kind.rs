//! Guessing what a column holds from its name and cells.

use foldhash::{HashMap, HashSet};

use super::column::{Column, ColumnKind, Role};
use crate::cell::Cell;
use crate::cell::date::is_date;
use crate::cell::numeral::decoration;
use crate::cell::vocabulary::folded;

/// Up to this many distinct values may be labels, however seldom they recur.
const FEW: usize = 20;
/// How many distinct words are looked at to judge them all.
const SAMPLE: usize = 200;

/// How many cells there are of each sort. Gaps are not counted.
struct Census {
    present: usize,
    words: usize,
    distinct: usize,
    distinct_words: usize,
}

impl Column {
    /// What the column seems to hold.
    pub fn kind(&self) -> ColumnKind {
        *self.cache.kind.get_or_init(|| match self.tally() {
            _ if self.role == Role::Classes => ColumnKind::Category,
            tally if tally.gaps == self.len() => ColumnKind::Empty,
            tally if tally.first_flaw.is_none() => of_numbers(self),
            tally if tally.words == 0 => ColumnKind::FlawedNumber,
            _ => of_words(self),
        })
    }
}

fn of_numbers(column: &Column) -> ColumnKind {
    if matches!(column.role, Role::Element | Role::Pixel) {
        ColumnKind::Number
    } else if is_constant(column) {
        let first = column.values().next().unwrap_or_default();
        // A 1 or nothing is a tick box, whose gaps are what it says.
        let is_tick_box = first == 1.0 && column.gaps() > 0;
        // Such as the versions 1.1 and 1.10.
        let are_codes = column.values().all(|value| value == first)
            && first.fract() != 0.0
            && column.categories().labels.len() > 1;
        if is_tick_box || are_codes { ColumnKind::Category } else { ColumnKind::Constant }
    } else if has_compact_dates(column) {
        ColumnKind::Date
    } else if numbers_rows(column) {
        ColumnKind::Id
    } else {
        ColumnKind::Number
    }
}

/// Whether the values differ by no more than rounding leaves.
fn is_constant(column: &Column) -> bool {
    // What is left of a subtraction that should give zero is tiny, and has only a few bits.
    let is_residue = |value: f64| value.abs() < 1e-13 && value.to_bits().trailing_zeros() >= 44;
    let mut values = column.values().map(|value| if is_residue(value) { 0.0 } else { value });
    let first = values.next().unwrap_or_default();
    let is_single_of =
        |a: f64, b: f64| a.fract() != 0.0 && (a - f64::from(b as f32)).abs() < 1e-2 * (a - b).abs();
    values.all(|value| {
        let agrees = (value - first).abs() <= 1e-14 * first.abs() && (value - first).abs() < 1.0;
        agrees || is_single_of(value, first) || is_single_of(first, value)
    })
}

/// Whether a column that is named as a date has numbers such as `20240131`.
fn has_compact_dates(column: &Column) -> bool {
    let is_named = words_of(&column.name).split(' ').any(|word| matches!(word, "date" | "day"));
    let mut cells = (0..column.len()).filter_map(|row| column.text(row)).take(SAMPLE);
    is_named && column.format().unit.is_none() && cells.all(|it| it.len() == 8 && is_date(&it))
}

/// Whether a column of whole numbers is named as an id, and only tells rows apart.
fn numbers_rows(column: &Column) -> bool {
    let rows = column.len() - column.gaps();
    let counts = || {
        let steps = column.values().zip(column.values().skip(1)).filter(|(a, b)| b - a == 1.0);
        steps.count() * 10 >= (rows - 1) * 9
    };
    let tells_rows_apart = match IdName::of(column) {
        IdName::Surely => distinct(column) * 2 > rows || (rows > FEW && counts()),
        IdName::Perhaps => counts(),
        IdName::No => false,
    };
    tells_rows_apart
        && column.format().unit.is_none()
        && column.values().all(|it| it.fract() == 0.0)
}

fn of_words(column: &Column) -> ColumnKind {
    let sample: Vec<&str> = column.distinct_words().take(SAMPLE).collect();
    let (present, words) = (column.len() - column.gaps(), column.tally().words);
    if words * 2 > present && sample.iter().filter(|word| is_date(word)).count() * 2 > sample.len()
    {
        return ColumnKind::Date;
    }
    let distinct_words = column.distinct_words().count();
    let distinct = if words == present { distinct_words } else { distinct(column) };
    let census = Census { present, words, distinct, distinct_words };
    let seldom_recurs = distinct * 2 > present;
    let is_varied = distinct > FEW || (seldom_recurs && distinct > 4);
    let is_one_word = || column.distinct_words().all(|word| folded(word).eq(folded(sample[0])));
    let spaces: usize = sample.iter().map(|word| word.matches(' ').count()).sum();

    if seldom_recurs && distinct > 2 && IdName::of(column) == IdName::Surely {
        ColumnKind::Id
    } else if has_stray_words(column, &census) || (is_varied && share_a_decoration(&sample)) {
        ColumnKind::FlawedNumber
    } else if words == column.len() && is_one_word() {
        ColumnKind::Constant
    } else if is_named_as_remarks(column) && spaces >= 3 * sample.len() {
        ColumnKind::FreeText
    } else if (seldom_recurs && distinct > FEW) || (distinct == column.len() && distinct >= 8) {
        if spaces * 2 >= sample.len() { ColumnKind::FreeText } else { ColumnKind::Id }
    } else {
        ColumnKind::Category
    }
}

/// Whether the words among numbers are mistakes: they are a tenth of the cells at most, or of five
/// spellings at most. On a scale such as `0, 1, 2, 3+`, only words that hardly recur are.
fn has_stray_words(column: &Column, census: &Census) -> bool {
    let &Census { present, words, distinct, distinct_words } = census;
    let numbers = present - words;
    let is_whole = || column.values().all(|value| value.fract() == 0.0);
    if distinct <= 12 && (column.format().unit.is_some() || is_whole()) {
        let words_recur = words >= 2 * distinct_words && words * 50 >= numbers;
        return numbers > words && !words_recur;
    }
    let are_rare = words * 10 <= present;
    let have_few_spellings = distinct_words <= 5 && distinct > 2 * distinct_words;
    are_rare || have_few_spellings
}

/// Whether most of the words are numbers with one unit that is not known, such as `39 mm`.
fn share_a_decoration(words: &[&str]) -> bool {
    let mut counts: HashMap<_, usize> = HashMap::default();
    for found in words.iter().filter_map(|word| decoration(word)) {
        *counts.entry(found).or_default() += 1;
    }
    counts.values().any(|&count| count > 2 && count * 2 > words.len())
}

fn is_named_as_remarks(column: &Column) -> bool {
    let name = column.name.to_lowercase();
    ["comment", "note", "remark", "description"].iter().any(|word| name.contains(word))
}

/// The number of distinct spellings among the cells that are no gaps.
fn distinct(column: &Column) -> usize {
    let rows = (0..column.len()).filter(|&row| column.cell(row) != Cell::Gap);
    rows.map(|row| column.key(row)).collect::<HashSet<_>>().len()
}

/// Whether a column's name is that of an id.
#[derive(PartialEq)]
enum IdName {
    Surely,
    /// `Sample Number` is one, and `Reynolds number` is not.
    Perhaps,
    No,
}

impl IdName {
    fn of(column: &Column) -> Self {
        let words = words_of(&column.name);
        let words: Vec<&str> = words.split_whitespace().collect();
        let is_record = |word: &&str| {
            ["sample", "serial", "record", "row", "case", "patient", "account", "customer", "order"]
                .contains(word)
        };
        match words[..] {
            _ if column.role == Role::RowNames => Self::Surely,
            ["id", ..] | [.., "id" | "uuid" | "guid" | "identifier"] => Self::Surely,
            ["index" | "idx" | "rowid" | "rownames" | "userid"] | ["unnamed", "0"] => Self::Surely,
            [.., "number" | "no" | "nr" | "num"] if words.iter().any(is_record) => Self::Surely,
            []
            | ["1" | "row" | "obs" | "case" | "record" | "sno"]
            | [.., "number" | "no" | "nr" | "num"] => Self::Perhaps,
            _ => Self::No,
        }
    }
}

/// `PassengerId` and `passenger_id` as `passenger id`.
fn words_of(name: &str) -> String {
    let mut words = String::new();
    let mut after_lower_case = false;
    for c in name.chars() {
        if !c.is_alphanumeric() || (after_lower_case && c.is_uppercase()) {
            words.push(' ');
        }
        words.extend(c.to_lowercase().filter(|c| c.is_alphanumeric()));
        after_lower_case = c.is_lowercase();
    }
    words
}
