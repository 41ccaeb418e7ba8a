//! The settings that a model records.

/// A rule's settings, as a model keeps them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Settings(pub Vec<(String, String)>);

impl Settings {
    pub fn rule(name: &str) -> Self {
        Self::default().with("rule", name)
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.with_some(name, Some(value))
    }

    pub fn with_some(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
        self
    }
}

/// Each value of a choice, with its name.
pub type Names<C> = &'static [(&'static str, C)];

pub(crate) fn name_of<C: PartialEq>(names: Names<C>, choice: C) -> &'static str {
    names.iter().find(|known| known.1 == choice).map_or("", |known| known.0)
}
