//! Whether a later number is written in a unit that converts to the one that a model learned.

use nn_table::Unit;

/// What training had instead and what to do, if `value` in the unit `found` does not fit a column
/// that was `trained` in another, where it reached the magnitude `size`.
#[inline]
pub(super) fn objection(
    trained: Option<Unit>,
    size: Option<f64>,
    found: Option<Unit>,
    value: f64,
) -> Option<String> {
    use Unit::{Currency, HoursMinutes, HoursMinutesSeconds, Percent};
    // A misread unit makes a value 60 or 100 times too large.
    let is_of_usual_size = size.is_none_or(|size| value.abs() <= 2.0 * size);
    let fits = match (trained, found) {
        _ if trained == found || value == 0.0 => true,
        (Some(Currency(_) | HoursMinutes | HoursMinutesSeconds), None)
        | (None, Some(Currency(_))) => true,
        (Some(Percent), None) | (Some(HoursMinutesSeconds), Some(HoursMinutes)) => is_of_usual_size,
        (None, Some(Percent)) => size.is_none_or(|size| size <= 2.0),
        (Some(HoursMinutes), Some(HoursMinutesSeconds)) => value % 60.0 == 0.0,
        _ => false,
    };
    (!fits).then(|| match (trained, found) {
        (Some(Percent), None) => {
            "percentages; write 25% with its sign, or as the fraction 0.25".into()
        }
        (Some(trained), Some(found)) => {
            format!("\"{trained}\", not \"{found}\"; convert the column")
        }
        _ => "bare numbers; write the column as it was written then".into(),
    })
}
