//! When two spellings are one word.

use unicode_normalization::UnicodeNormalization;

use super::number::parse_number;
use crate::text::trim;

/// Known labels, found again however a later file spells them.
///
/// ```
/// let known = nn_table::Vocabulary::new(["1", "Adelie", "Aa"]);
/// assert_eq!(known.position("+1.0"), Some(0));
/// assert_eq!(known.position(" ADELIE "), Some(1));
/// assert_eq!(known.position("aa"), None); // The case of a short code matters.
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vocabulary {
    labels: Vec<String>,
    // Each list is sorted by its key, then by position, so that the first of equals is found.
    by_spelling: Vec<usize>,
    by_value: Vec<(f64, usize)>,
    by_folded: Vec<(String, usize)>,
}

impl Vocabulary {
    /// Indexes `labels`, which keep their order.
    pub fn new(labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        let mut by_spelling: Vec<usize> = (0..labels.len()).collect();
        by_spelling.sort_by_key(|&position| &labels[position]);
        let numbered = || labels.iter().zip(0..);
        let mut by_value: Vec<_> =
            numbered().filter_map(|(label, at)| Some((label_value(label)?, at))).collect();
        by_value.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut by_folded: Vec<(String, usize)> =
            numbered().map(|(label, at)| (folded(label).collect(), at)).collect();
        by_folded.sort();
        Self { labels, by_spelling, by_value, by_folded }
    }

    /// The labels, in the order given.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The position of the label with this spelling, else with this numeric value, else the same
    /// but for surrounding spaces, a closing full stop, and letter case where the label's has no meaning.
    /// It allocates nothing.
    pub fn position(&self, word: &str) -> Option<usize> {
        self.with_spelling(word).or_else(|| self.with_value(word)).or_else(|| self.alike(word))
    }

    fn with_spelling(&self, word: &str) -> Option<usize> {
        let first = self.by_spelling.partition_point(|&at| self.labels[at].as_str() < word);
        self.by_spelling.get(first).copied().filter(|&at| self.labels[at] == word)
    }

    fn with_value(&self, word: &str) -> Option<usize> {
        let value = label_value(word)?;
        let first = self.by_value.partition_point(|known| known.0 < value);
        let equals = self.by_value[first..].iter().take_while(|known| known.0 == value);
        let differs = |&at: &usize| padding(&self.labels[at], value) != padding(word, value);
        equals.map(|known| known.1).min_by_key(differs)
    }

    fn alike(&self, word: &str) -> Option<usize> {
        let find = |is_case_kept: fn(&str) -> bool| {
            let order = |known: &(String, usize)| known.0.chars().cmp(fold(word, is_case_kept));
            let first = self.by_folded.partition_point(|known| order(known).is_lt());
            self.by_folded.get(first).filter(|known| order(known).is_eq()).map(|known| known.1)
        };
        find(has_meaningful_case).or_else(|| find(is_code))
    }
}

/// The value by which a label equals another. Long codes that `f64` would round have none.
pub fn label_value(label: &str) -> Option<f64> {
    parse_number(label).and_then(exact_value)
}

/// The zeros that end the fraction of a label with this `value`. They tell the codes `1.1` and
/// `1.10` apart, whereas `1.0` is only how some programs write `1`.
pub(crate) fn padding(label: &str, value: f64) -> usize {
    let label = trim(label);
    if value.fract() == 0.0 { 0 } else { label.len() - label.trim_end_matches('0').len() }
}

/// Whether two spellings in one column are one label.
#[cfg(feature = "table")]
pub(crate) fn is_same_label(a: &str, b: &str) -> bool {
    let number = |label| label_value(label).map(|value| (value, padding(label, value)));
    a == b || number(a).map_or_else(|| folded(a).eq(folded(b)), |a| Some(a) == number(b))
}

/// `value` with one zero, unless it is too large to tell neighbouring whole numbers apart.
pub(crate) fn exact_value(value: f64) -> Option<f64> {
    (value.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64).then_some(value + 0.0)
}

/// The characters by which words are compared: trimmed, without a closing full stop, in one Unicode
/// form, and in lower case unless its case carries meaning.
pub(crate) fn folded(word: &str) -> impl Iterator<Item = char> {
    fold(word, has_meaningful_case)
}

fn fold(word: &str, is_case_kept: fn(&str) -> bool) -> impl Iterator<Item = char> {
    let word = trim(word);
    // After anything but a letter or digit, a dot is part of a code, as in Morse.
    let word =
        word.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(word);
    let keep_case = is_case_kept(word);
    word.nfkc().map(move |c| if keep_case { c } else { c.to_lowercase().next().unwrap_or(c) })
}

fn has_meaningful_case(word: &str) -> bool {
    is_code(word) || has_mixed_case(word)
}

/// Whether it has one or two characters, or is a genotype such as `AaBb`.
fn is_code(word: &str) -> bool {
    let is_short = word.nfc().nth(2).is_none();
    let is_plain_word = ["no", "ok", "on", "up"].iter().any(|w| word.eq_ignore_ascii_case(w));
    let is_allele_pair = |pair: &[u8]| matches!(pair, [a, b] if a.eq_ignore_ascii_case(b));
    (is_short && !is_plain_word) || word.as_bytes().chunks(2).all(is_allele_pair)
}

/// Whether any word of a label is in neither lower, UPPER nor Title case, as `mWh` and `MWh` are.
fn has_mixed_case(label: &str) -> bool {
    label.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).any(|word| {
        word.contains(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase)
    })
}
