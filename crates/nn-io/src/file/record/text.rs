//! Text in a record.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de::Visitor};

/// A string that is read by borrowing. For a `String`, bincode would first allocate whatever length
/// the file claims.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::file) struct Text(pub String);

impl Text {
    pub fn of(text: impl ToString) -> Self {
        Self(text.to_string())
    }

    pub fn list(texts: &[String]) -> Vec<Self> {
        texts.iter().map(Self::of).collect()
    }

    pub fn strings(texts: Vec<Self>) -> Vec<String> {
        texts.into_iter().map(|text| text.0).collect()
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Copying;
        impl Visitor<'_> for Copying {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<Text, E> {
                Ok(Text::of(text))
            }
        }
        deserializer.deserialize_str(Copying)
    }
}
