//! The tables between labels and codes. They spell out what [`Vocabulary`] forgives, so that generated
//! code finds the same labels without Unicode's tables.

use nn_table::{Gaps, Vocabulary, trim};
use unicode_normalization::UnicodeNormalization;

use crate::{Model, export::columns::Columns};

/// A row of a table.
pub(super) struct Label {
    /// Its column; or for a spelling of a gap, the number of columns.
    pub column: usize,
    pub code: f64,
    /// The text; then for an input, what may stand in for each of its letters.
    pub texts: Vec<String>,
}

/// Each label of the outputs.
pub(super) fn of_outputs(columns: &Columns) -> Vec<Label> {
    each(columns)
        .map(|(column, code, text)| Label { column, code, texts: vec![text.into()] })
        .collect()
}

/// Each spelling of the inputs' labels and then of a gap; nothing if no input is a category.
pub(super) fn of_inputs(model: &Model, columns: &Columns) -> Vec<Label> {
    if columns.list.iter().all(|column| column.labels.is_none()) {
        return Vec::new();
    }
    let gaps = &model.encoding().source.gaps;
    let row = |column, code, text: &str, any_case: bool| {
        let other = if any_case { other_case(text) } else { text.into() };
        Label { column, code, texts: vec![text.into(), other] }
    };
    let label = |column, code, text: &str| {
        row(column, code, text, Vocabulary::new([text]).position(&other_case(text)).is_some())
    };
    let mut rows: Vec<Label> =
        each(columns).map(|(column, code, text)| label(column, code, text)).collect();
    for (column, code, text) in each(columns) {
        let is_data = |form: &&String| !gaps.contains(form);
        rows.extend(respellings(text).iter().filter(is_data).map(|form| label(column, code, form)));
    }
    let gap = |text: &str, any_case| row(columns.list.len(), f64::NAN, text, any_case);
    let usual = Gaps::USUAL
        .map(|text| (text, false))
        .into_iter()
        .chain(Gaps::USUAL_IN_ANY_CASE.map(|text| (text, true)));
    rows.extend(
        usual.filter(|(text, _)| gaps.contains(text)).map(|(text, any_case)| gap(text, any_case)),
    );
    rows.extend(gaps.added().iter().map(|text| gap(text, false)));
    rows
}

/// The other spellings of a label: in each Unicode form, with and without a closing full stop.
fn respellings(label: &str) -> Vec<String> {
    let (known, word) = (Vocabulary::new([label]), trim(label));
    let stem = word.strip_suffix('.').unwrap_or(word);
    let stems: [String; 3] = [stem.into(), stem.nfkc().collect(), stem.nfd().collect()];
    let mut forms: Vec<String> =
        stems.into_iter().flat_map(|stem| [format!("{stem}."), stem]).collect();
    forms.sort();
    forms.dedup();
    forms.retain(|form| form != label && known.position(form).is_some());
    forms
}

/// What does not count around a label, but for the NUL that would end a string in C.
pub(super) fn spaces() -> String {
    ('\u{1}'..='\u{ffff}').filter(|space| trim(space.encode_utf8(&mut [0; 4])).is_empty()).collect()
}

fn each(columns: &Columns) -> impl Iterator<Item = (usize, f64, &str)> {
    columns.list.iter().enumerate().flat_map(|(column, entry)| {
        entry.labels.iter().flatten().map(move |(text, code)| (column, *code, text.as_str()))
    })
}

/// Each capital as its small letter, and each small letter as the capital that leads back to it.
fn other_case(text: &str) -> String {
    let small = |letter: char| letter.to_lowercase().next().unwrap_or(letter);
    let other = |letter: char| {
        let capital = letter.to_uppercase().next().filter(|&capital| small(capital) == letter);
        capital.unwrap_or(small(letter))
    };
    text.chars().map(other).collect()
}
