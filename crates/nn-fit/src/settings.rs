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

/// A setting that was worked out, to two digits, so that it can be typed again.
pub(crate) fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
