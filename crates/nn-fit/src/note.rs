//! What a user should hear of, though the work went on.

use std::fmt;

use nn_io::{PredictNote, ReadNote, printable};

use crate::{format::list, role::Role};

/// A decision that was made for the user, or a sign that the model is poor.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Display` says what the variants and fields are")]
pub enum Note {
    Read(ReadNote),
    Predict(PredictNote),
    LeftOut { columns: Vec<String>, role: Role },
    Merged { column: String, spellings: Vec<(String, String)> },
    WithoutTarget { rows: usize },
    WithoutValues { rows: usize },
    ClassTakenAsGap { column: String, word: String, rows: usize },
    NumbersAsClasses { column: String },
    DoesNotFollow { column: String },
    TooShortForNetwork,
    UnknownClasses { rows: usize },
    RareClasses { labels: Vec<String> },
    TooFewToSplit { distinct: usize },
    TimeGoesBack { column: String, line: usize, times: usize },
    SkippedSteps { column: String, line: usize, steps: usize },
    UnevenTime { column: String, line: usize },
    NetworkAddsNothing,
    NotConverged,
    Unstable { patterns: Vec<String> },
    Binarized { threshold: f64 },
    Overfitting,
    MayHaveSeenRows,
    RepeatsTrainingRows { table: String, rows: usize, of: usize },
    TestFailed { cause: String },
    NoBetterThanBaseline,
    OutsideOutputRange { target: String, low: f64, high: f64 },
    GivesTargetAway { column: String },
    TraceCut { updates: usize },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &String| format!("\"{}\"", printable(name));
        let names = |names: &[String]| list(names.iter().map(quoted));
        let rows = |rows: &usize| {
            if *rows == 1 { "1 row has".to_owned() } else { format!("{rows} rows have") }
        };
        match self {
            Self::Read(note) => note.fmt(f),
            Self::Predict(note) => note.fmt(f),
            Self::LeftOut { columns, role: Role::Date } => write!(f, "left out {}: {}", names(columns), Role::Date),
            Self::LeftOut { columns, role } => write!(f, "left out {}: {role} (--inputs brings a column back)", names(columns)),
            Self::Merged { column, spellings } => {
                let pairs = spellings.iter().map(|(other, label)| format!("{} as {}", quoted(other), quoted(label)));
                write!(f, "column {}: took {}", quoted(column), list(pairs))
            }
            Self::WithoutTarget { rows: count } => write!(f, "{} no target, and took no part in any loss or score", rows(count)),
            Self::WithoutValues { rows: count } => write!(f, "{} no value in any input, and took no part in training or any score", rows(count)),
            Self::ClassTakenAsGap { column, word, rows: count } => {
                write!(f, "column {}: {} {}, which was taken as a missing value; if it is a class, say so (--not-missing {})", quoted(column), rows(count), quoted(word), printable(word))
            }
            Self::NumbersAsClasses { column } => write!(f, "the few whole numbers in column {} were taken as symbols; if they are counts, use --task regress", quoted(column)),
            Self::DoesNotFollow { column } => write!(f, "the times in column {} of the validation or test table do not come after the training rows, so its score is not that of a forecast", quoted(column)),
            Self::TooShortForNetwork => f.write_str("the series is too short to judge a network by, so the model is the linear path alone; --validation 0 trains one anyway"),
            Self::UnknownClasses { rows: count } => write!(f, "{} a class that training never saw, which counts as wrong", rows(count)),
            Self::RareClasses { labels } => write!(f, "one row is too few to learn and to test a class: {}", names(labels)),
            Self::TooFewToSplit { distinct } => {
                write!(f, "none of the {distinct} distinct rows can be spared, so all of them trained and no score is held out")
            }
            Self::TimeGoesBack { column, line, times } => {
                write!(f, "the time in column {} runs backward {times} time(s), first on line {line}; rows were taken in file order", quoted(column))
            }
            Self::SkippedSteps { column, line, steps } => {
                let plural = if *steps == 1 { "" } else { "s" };
                write!(f, "the time in column {} skips {steps} step{plural}, counted as gaps, first before line {line}", quoted(column))
            }
            Self::UnevenTime { column, line } => {
                write!(f, "the time in column {} skips ahead, first on line {line}; each row still counts as one step", quoted(column))
            }
            Self::NetworkAddsNothing => f.write_str("the network did not improve on the linear path, so the model is the linear path alone"),
            Self::NotConverged => f.write_str("it did not converge: the classes may not be linearly separable. It has the best weights seen; a hidden layer (mlp) may do better"),
            Self::Unstable { patterns } => write!(f, "these patterns are not stable, so they cannot be recalled: {}", names(patterns)),
            Self::Binarized { threshold } => write!(f, "the images have shades of grey; those above {threshold} count as on"),
            Self::MayHaveSeenRows => f.write_str("the model to go on from may have learned the validation rows, so their score may flatter it, and it gives no intervals; --validation FILE avoids that"),
            Self::RepeatsTrainingRows { table, rows, of } => write!(f, "{rows} of the {of} rows in {} are also training rows, so its score flatters the model; hold out rows that it has not seen", printable(table)),
            Self::TestFailed { cause } => write!(f, "the test table could not be scored: {cause}"),
            Self::Overfitting => f.write_str("overfitting: it does far better on its training rows than on others; more rows or a smaller network may help"),
            Self::NoBetterThanBaseline => f.write_str("the model is no better than the baseline: these inputs may not tell the target, or it needs more training"),
            Self::OutsideOutputRange { target, low, high } => {
                write!(f, "target {} has values outside {low} to {high}, which the output activation cannot reach", quoted(target))
            }
            Self::GivesTargetAway { column } => {
                write!(f, "column {} alone gives the target away; --ignore it if it is not known before the target is", quoted(column))
            }
            Self::TraceCut { updates } => write!(f, "the trace holds only the first {updates} updates"),
        }
    }
}
