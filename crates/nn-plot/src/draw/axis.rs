//! From values to places along a side, with round ticks.

use nn_core::metrics::Summary;

use super::number;

/// The least and the greatest finite value, moved apart if they are as good as equal.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    // Their difference must be finite too.
    let (low, high) = finite.map(|value| value.clamp(-1e300, 1e300)).collect::<Summary>().range();
    if high - low > (1e-13 * high.abs()).max(1e-300) {
        return (low, high);
    }
    let room = if low.abs() < 1e-280 { 1.0 } else { low.abs() / 10.0 };
    (low - room, high + room)
}

#[derive(Debug, Clone)]
pub struct Axis {
    pub title: String,
    pub range: (f64, f64),
    marks: Marks,
}

#[derive(Debug, Clone)]
enum Marks {
    /// Multiples of a round step that is at least this.
    Round(f64),
    /// Powers of ten, on a logarithmic scale.
    Powers,
    Named(Vec<(f64, String)>),
}

impl Axis {
    /// Holds these values, with some room at each end.
    pub fn new(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let room = (high - low) * 0.04;
        Self::exact(title, (low - room, high + room))
    }

    pub fn exact(title: &str, range: (f64, f64)) -> Self {
        Self { title: title.to_owned(), range, marks: Marks::Round(0.0) }
    }

    /// Logarithmic if the values are positive and span well over a power of ten.
    pub fn of_errors(title: &str, values: impl IntoIterator<Item = f64> + Clone) -> Self {
        let (low, high) = extent(values.clone());
        if low > 1e-300 && high > 100.0 * low {
            Self { marks: Marks::Powers, ..Self::exact(title, (low / 1.3, high * 1.3)) }
        } else {
            Self::new(title, values)
        }
    }

    /// With ticks at whole numbers only.
    pub fn whole(self) -> Self {
        Self { marks: Marks::Round(1.0), ..self }
    }

    pub fn named(self, ticks: Vec<(f64, String)>) -> Self {
        Self { marks: Marks::Named(ticks), ..self }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let warp =
            |value| if matches!(self.marks, Marks::Powers) { libm::log(value) } else { value };
        ((warp(value) - warp(self.range.0)) / (warp(self.range.1) - warp(self.range.0)))
            .clamp(0.0, 1.0)
    }

    /// Values with their labels: no more than `most`, or one more.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let ((low, high), most) = (self.range, most.max(1));
        let multiples = |low: f64, high: f64, step: f64| {
            ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64)
                .map(move |index| index as f64 * step)
        };
        match &self.marks {
            Marks::Round(least) => {
                let step = round_up(((high - low) / most as f64).max(*least));
                multiples(low, high, step).map(|value| (value, number(value, step))).collect()
            }
            Marks::Powers => {
                let (low, high) = (libm::log10(low), libm::log10(high));
                let powers = multiples(low, high, ((high - low) / most as f64).ceil());
                powers.map(libm::exp10).map(|value| (value, number(value, value))).collect()
            }
            Marks::Named(ticks) => {
                ticks.iter().step_by(ticks.len().div_ceil(most).max(1)).cloned().collect()
            }
        }
    }
}

/// The next of 1, 2, 5, 10, 20…
fn round_up(step: f64) -> f64 {
    let power = libm::exp10(libm::log10(step).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|round| *round >= step * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.ticks(5).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&Axis::exact("", (-0.13, 0.71))), ["0", "0.2", "0.4", "0.6"]);
        assert_eq!(labels(&Axis::new("", [1.0, 2.0]).whole()), ["1", "2"]);
        assert_eq!(labels(&Axis::of_errors("", [0.002, 3.0])), ["0.01", "0.1", "1"]);
    }

    #[test]
    fn any_values_give_a_few_distinct_ticks() {
        let values =
            [0.0, 5e-324, 1e-290, -1.0, 1.7e9, 1.7e9 + 0.001, f64::MAX, f64::MIN, f64::NAN];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let found = labels(&Axis::new("", [a, b]));
            assert!((1..=6).contains(&found.len()), "{a} to {b}: {found:?}");
            assert!(found.windows(2).all(|pair| pair[0] != pair[1]), "{found:?}");
        }
    }
}
