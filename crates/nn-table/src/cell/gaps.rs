//! The spellings of a missing value.

use super::number::parse_number;
use crate::text::trim;

/// The spellings of a missing value in one file: the usual ones, with the user's changes.
///
/// ```
/// let gaps = nn_table::Gaps::default().with("-999").without("NA");
/// assert!(gaps.contains("?") && gaps.contains("-999") && !gaps.contains("NA"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gaps {
    added: Vec<String>,
    /// The values of those that are numbers.
    numbers: Vec<f64>,
    removed: Vec<String>,
}

impl Gaps {
    /// The usual spellings that count only in this letter case.
    pub const USUAL: [&str; 10] = ["", "?", "NA", "na", "NaN", "nan", "NAN", "NaT", "<NA>", "\\N"];
    /// The usual spellings that count in any letter case.
    pub const USUAL_IN_ANY_CASE: [&str; 4] = ["n/a", "#n/a", "null", "-nan"];

    /// Adds a spelling. A number, such as `-999`, also matches `-999.0`.
    #[must_use]
    pub fn with(mut self, spelling: &str) -> Self {
        let spelling = trim(spelling);
        if !self.added.iter().any(|known| known == spelling) {
            let infinite = || spelling.parse().ok().filter(|value: &f64| value.is_infinite());
            self.numbers.extend(parse_number(spelling).or_else(infinite));
            self.added.push(spelling.into());
        }
        self
    }

    /// Makes a value of a spelling or a number that would be taken for a missing one.
    #[must_use]
    pub fn without(mut self, spelling: &str) -> Self {
        let spelling = trim(spelling);
        if !spelling.is_empty() && !self.removed.iter().any(|known| known == spelling) {
            self.removed.push(spelling.into());
        }
        self
    }

    /// The spellings that were added.
    pub fn added(&self) -> &[String] {
        &self.added
    }

    /// The numbers among those that were added.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// The spellings that were made values.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// Whether `cell` is one of the spellings.
    pub fn contains(&self, cell: &str) -> bool {
        let cell = trim(cell);
        let is_among = |spellings: &[String]| spellings.iter().any(|spelling| spelling == cell);
        is_among(&self.added) || (is_gap(cell) && !is_among(&self.removed))
    }
}

/// Whether `cell` is a usual spelling of a missing value: nothing, `NA`, `N/A`, `null`, `?` and the like.
///
/// `None` is a word, and so are `Na` (sodium) and `Nan` (a name).
///
/// ```
/// assert!(nn_table::is_gap(" n/a "));
/// assert!(!nn_table::is_gap("None"));
/// ```
pub fn is_gap(cell: &str) -> bool {
    let cell = trim(cell);
    !cell.starts_with(|first: char| first.is_ascii_digit())
        && (Gaps::USUAL.contains(&cell)
            || Gaps::USUAL_IN_ANY_CASE.iter().any(|gap| cell.eq_ignore_ascii_case(gap)))
}
