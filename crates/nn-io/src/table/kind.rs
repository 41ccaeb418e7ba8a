//! Guessing what a column holds from its name and cells.

use foldhash::{HashMap, HashSet};

use super::column::{Column, Data, Role};
use super::dates::is_date;
use super::meaning::Cell;
use crate::text::number::read_number;
use crate::text::vocabulary::folded;

/// What a column seems to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Numbers, perhaps with gaps.
    Number,
    /// Numbers but for a stray word, a unit, an infinity or an ambiguous `1,234`.
    /// [`Column::require_numbers`] names the first.
    FlawedNumber,
    /// Labels that recur.
    Category,
    /// Names or numbers of rows.
    Id,
    /// Dates or times of day.
    Date,
    /// Sentences or names that seldom recur.
    FreeText,
    /// The same value in every row.
    Constant,
    /// Only gaps.
    Empty,
}

/// Up to this many distinct values may be labels, however seldom they recur.
const FEW: usize = 20;
/// How many distinct words are looked at to judge them all.
const SAMPLE: usize = 200;

pub(super) fn guess(column: &Column) -> ColumnKind {
    let tally = column.tally();
    if column.role == Role::Classes {
        ColumnKind::Category
    } else if tally.gaps == column.len() {
        ColumnKind::Empty
    } else if tally.first_flaw.is_none() {
        of_numbers(column)
    } else if let (Data::Cells(cells), 1..) = (&column.data, tally.words) {
        of_words(column, &cells.words().collect::<Vec<_>>())
    } else {
        ColumnKind::FlawedNumber
    }
}

fn of_numbers(column: &Column) -> ColumnKind {
    if matches!(column.role, Role::Element | Role::Pixel) {
        return ColumnKind::Number;
    }
    let mut values = column.values();
    let first = values.next();
    if values.all(|value| Some(value) == first) {
        // A 1 or nothing is a tick box, whose gaps are what it says.
        let is_tick_box = first == Some(1.0) && column.gaps() > 0;
        let are_codes = || column.categories().labels.len() > 1;
        if is_tick_box || (first.is_some_and(|value| value.fract() != 0.0) && are_codes()) {
            ColumnKind::Category
        } else {
            ColumnKind::Constant
        }
    } else if has_compact_dates(column) {
        ColumnKind::Date
    } else if !column.has_unit() && numbers_rows(column) {
        ColumnKind::Id
    } else {
        ColumnKind::Number
    }
}

/// Whether a column that is named as a date has numbers such as `20240131`.
fn has_compact_dates(column: &Column) -> bool {
    let is_named = words_of(&column.name).split(' ').any(|word| matches!(word, "date" | "day"));
    is_named && (0..column.len()).filter_map(|row| column.text(row)).all(|text| is_date(&text))
}

/// Whether a column of numbers only tells rows apart.
fn numbers_rows(column: &Column) -> bool {
    let is_whole = |value: f64| value.fract() == 0.0;
    if !column.values().take(SAMPLE).all(is_whole) {
        return false;
    }
    let rows = column.len() - column.gaps();
    let steps = || column.values().zip(column.values().skip(1)).filter(|(a, b)| b - a == 1.0);
    let mostly_counts = || steps().count() * 10 >= (rows - 1) * 9;
    let named = match IdName::of(column) {
        IdName::Surely => distinct(column, rows) * 2 > rows || (rows > FEW && mostly_counts()),
        IdName::Perhaps => mostly_counts(),
        IdName::No => false,
    };
    let span =
        || column.values().fold(f64::MIN, f64::max) - column.values().fold(f64::MAX, f64::min);
    let starts_distinct = || {
        let mut seen = HashSet::default();
        column.values().take(10 * SAMPLE).all(|value| seen.insert(value.to_bits()))
    };
    let is_consecutive =
        || starts_distinct() && span() + 1.0 == rows as f64 && distinct(column, rows) == rows;
    let is_year = words_of(&column.name).split(' ').any(|word| word == "year");
    (named || (rows >= 10 && !is_year && is_consecutive())) && column.values().all(is_whole)
}

fn of_words(column: &Column, words: &[&str]) -> ColumnKind {
    let tally = column.tally();
    let present = column.len() - tally.gaps;
    let sample = &words[..words.len().min(SAMPLE)];
    let dates = sample.iter().filter(|word| is_date(word)).count();
    if dates * 2 > sample.len() && tally.words * 2 > present {
        return ColumnKind::Date;
    }
    let distinct = distinct(column, present);
    let seldom_recurs = distinct * 2 > present;
    if seldom_recurs && distinct > 2 && IdName::of(column) == IdName::Surely {
        return ColumnKind::Id;
    }
    let is_varied = distinct > FEW || (seldom_recurs && distinct > 4);
    let are_amounts = || column.clash().is_some() || share_a_decoration(sample);
    if has_stray_words(column, words.len(), distinct) || (is_varied && are_amounts()) {
        return ColumnKind::FlawedNumber;
    }
    let is_one_word = || words.iter().all(|word| folded(word).eq(folded(words[0])));
    if tally.words == column.len() && is_one_word() {
        return ColumnKind::Constant;
    }
    let spaces: usize = sample.iter().map(|word| word.matches(' ').count()).sum();
    let is_remark = ["comment", "note", "remark", "description"]
        .iter()
        .any(|word| column.name.to_lowercase().contains(word));
    if is_remark && spaces >= 3 * sample.len() {
        ColumnKind::FreeText
    } else if (seldom_recurs && distinct > FEW) || (distinct == column.len() && distinct >= 8) {
        if spaces * 2 >= sample.len() { ColumnKind::FreeText } else { ColumnKind::Id }
    } else {
        ColumnKind::Category
    }
}

/// Whether the words among numbers are mistakes, unlike the `3+` of `0, 1, 2, 3+` or the letters in
/// ticket numbers.
fn has_stray_words(column: &Column, distinct_words: usize, distinct: usize) -> bool {
    let words = column.tally().words;
    let numbers = column.len() - column.gaps() - words;
    let is_scale =
        distinct <= 12 && (column.has_unit() || column.values().all(|value| value.fract() == 0.0));
    let words_recur = words >= 2 * distinct_words && words * 50 >= numbers;
    if is_scale {
        numbers > words && !words_recur
    } else {
        let distinct_numbers = distinct.saturating_sub(distinct_words);
        numbers >= 9 * words || (distinct_words <= 5 && distinct_numbers > distinct_words)
    }
}

/// The text before and after a number such as `$12`, `Rs 3.50`, `<0.1` or `39 mm`.
pub(super) fn decoration(word: &str) -> Option<(&str, &str)> {
    let start = word.find(|c: char| c.is_ascii_digit())?;
    let end = word.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (word[..start].trim_end_matches(['-', '+']), &word[end..]);
    // Letters in front make a code such as `N12`, unless cents follow. A lone foreign letter is
    // rather a currency's sign, perhaps in the wrong encoding.
    let has_cents = matches!(word.as_bytes()[start..end], [.., b'.' | b',', _, _]);
    let is_sign = match before.chars().filter(|c| c.is_alphabetic()).count() {
        0 => true,
        1 if !before.contains(|c: char| c.is_ascii_alphabetic()) => true,
        letters => letters <= 3 && has_cents,
    };
    let fits = is_sign && !before.contains('#') && after.len() <= 12;
    (fits && read_number(&word[start..end]).is_some()).then_some((before, after))
}

fn share_a_decoration(words: &[&str]) -> bool {
    let mut counts: HashMap<_, usize> = HashMap::default();
    for found in words.iter().filter_map(|word| decoration(word)) {
        *counts.entry(found).or_default() += 1;
    }
    counts.values().any(|&count| count > 2 && count * 2 > words.len())
}

/// The number of distinct spellings among the `present` cells that are no gaps.
fn distinct(column: &Column, present: usize) -> usize {
    match &column.data {
        Data::Cells(cells) if column.tally().words == present => cells.words().count(),
        _ => {
            let rows = (0..column.len()).filter(|&row| column.cell(row) != Cell::Gap);
            rows.map(|row| column.key(row)).collect::<HashSet<_>>().len()
        }
    }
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
            _ if column.role == Role::Unnamed => Self::Surely,
            ["id", ..] | [.., "id" | "uuid" | "guid" | "identifier"] => Self::Surely,
            ["index" | "idx" | "rowid" | "rownames" | "userid"] | ["unnamed", "0"] => Self::Surely,
            [.., "number" | "no" | "nr" | "num"] if words.iter().any(is_record) => Self::Surely,
            [] | ["row" | "obs"] | [.., "number" | "no" | "nr" | "num"] => Self::Perhaps,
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
