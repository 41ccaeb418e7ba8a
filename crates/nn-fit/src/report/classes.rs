//! A classifier's scores class by class, with as much of the confusion matrix as a page holds.

use std::fmt;

use super::layout::{figure, fits, row, shortened, table};
use crate::score::ClassScores;

/// Two labels of this width, and the figures, fill a page.
const WIDEST_LABEL: usize = 30;
/// No page holds the matrix of more classes.
const MOST_MATRIX_CLASSES: usize = 24;

pub(super) fn classes(f: &mut fmt::Formatter<'_>, scores: &ClassScores) -> fmt::Result {
    let confusion = &scores.confusion;
    let count = scores.labels.len();
    let label = |class: usize| scores.labels.get(class).map_or("(unseen)", String::as_str);
    let short = |class: usize| shortened(label(class), WIDEST_LABEL);
    let rows = |name: &dyn Fn(usize) -> String,
                headings: Vec<String>,
                cells: &dyn Fn(usize) -> Vec<String>| {
        let of_class = |class: usize| {
            let shares = [confusion.precision(class), confusion.recall(class)]
                .map(|share| figure(share.unwrap_or(f64::NAN)));
            [row(name(class), row(confusion.support(class), shares)), cells(class)].concat()
        };
        let header = [row("class", ["rows", "precision", "recall"]), headings].concat();
        let classes = 0..count + usize::from(confusion.support(count) > 0);
        [header].into_iter().chain(classes.map(of_class)).collect::<Vec<_>>()
    };

    if count <= MOST_MATRIX_CLASSES {
        let counts =
            |class| (0..count).map(|other| confusion.count(class, other).to_string()).collect();
        let headings = |name: &dyn Fn(usize) -> String| {
            (0..count).map(|class| format!("as {}", name(class))).collect()
        };
        let whole = |class| label(class).to_owned();
        let number = |class| format!("#{}", class + 1);
        let named = rows(&whole, headings(&whole), &counts);
        let numbered = rows(
            &|class| format!("{} {}", number(class), short(class)),
            headings(&number),
            &counts,
        );
        if let Some(matrix) = [named, numbered].into_iter().find(|matrix| fits(matrix)) {
            return table(f, matrix);
        }
    }
    let commonest_mistake = |class: usize| {
        let mistakes = (0..count).rev().map(|other| (confusion.count(class, other), other));
        let most = mistakes
            .filter(|&(rows, other)| rows > 0 && other != class)
            .max_by_key(|found| found.0);
        Vec::from_iter(most.map(|(rows, other)| format!("{} ({rows})", short(other))))
    };
    table(f, rows(&short, vec!["most often mistaken for".into()], &commonest_mistake))
}
