//! Lists and numbers as messages and settings spell them.

/// A longer list is cut short.
const MOST_ITEMS: usize = 12;

/// Items parted by commas.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST_ITEMS).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A setting that was worked out, to two digits, so that it can be typed again.
pub(crate) fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
