//! What a column can be to a model.

use std::fmt;

/// What a column is to a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Display` says what each is")]
pub enum Role {
    Number,
    Category,
    Target,
    Label,
    Group,
    RowWeights,
    Sequence,
    Time,
    Ignored,
    NotInModel,
    Id,
    Date,
    FreeText,
    Text,
    Constant,
    Empty,
}

impl Role {
    /// Whether the column was left out by a guess, of which the user should hear.
    pub(crate) fn is_guessed_away(self) -> bool {
        matches!(
            self,
            Self::Id | Self::Date | Self::FreeText | Self::Text | Self::Constant | Self::Empty
        )
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "number",
            Self::Category => "category",
            Self::Target => "target",
            Self::Label => "label",
            Self::Group => "group",
            Self::RowWeights => "row weights",
            Self::Sequence => "sequence",
            Self::Time => "time axis",
            Self::Ignored => "ignored",
            Self::NotInModel => "not in the model",
            Self::Id => "row id",
            Self::Date => "date",
            Self::FreeText => "free text",
            Self::Text => "not numeric",
            Self::Constant => "constant",
            Self::Empty => "empty",
        })
    }
}
