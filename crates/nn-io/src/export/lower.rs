//! An encoding's steps as the few that the writers know, so that a new one needs nothing of them.

use nn_core::Activation;
use nn_core::Scale;

use super::curves::{Curve, lowered, markers, raw_scale};
use super::steps::{Element, Place, Plan, Span, Step};
use crate::encoding::{self, Coding, Encoding, Gap, Input};

/// A smaller correction of a rounded centre is lost in the other roundings.
const LEAST_SHIFT: f64 = 1e-6;

impl Plan {
    /// From raw values to the network's inputs. Neighbouring numbers that differ only in their
    /// scales go together.
    pub(super) fn encode(&mut self, encoding: &Encoding) -> Span {
        let raw =
            self.array("inputs", Place::Inputs, Element::Input, vec![0.0; encoding.inputs.len()]);
        let row = self.zeros("row", Place::Scratch, encoding.width());
        let curves =
            |input: &Input| Vec::from_iter(input.coding.transforms().map(|it| lowered(it).1));
        let are_alike = |a: &Input, b: &Input| {
            a.coding.labels().or(b.coding.labels()).is_none()
                && curves(a) == curves(b)
                && markers(encoding, a) == markers(encoding, b)
        };
        let (mut column, mut place) = (0, 0);
        for run in encoding.inputs.chunk_by(are_alike) {
            let width = run.iter().map(Input::width).sum();
            let (to, from) = (row.part(place, width), raw.part(column, run.len()));
            let markers = self.constant(
                &format!("markers_{column}"),
                Element::Input,
                markers(encoding, &run[0]),
            );
            match run[0].coding.steps().last() {
                Some(encoding::Step::OneHot { .. }) => {
                    let codes: Vec<f64> = self.inputs.list[column].codes().collect();
                    let codes = self.constant(&format!("codes_{column}"), Element::Input, codes);
                    self.steps.push(Step::OneHot { to, from, codes, markers });
                }
                Some(
                    encoding::Step::Fill(_)
                    | encoding::Step::Carry(_)
                    | encoding::Step::Transform(_),
                )
                | None => {
                    let scales: Vec<f64> =
                        run.iter().flat_map(|it| self.first_scale(&it.coding)).collect();
                    let scales = self.constant(&format!("scales_{column}"), Element::Input, scales);
                    self.steps.push(Step::Scale { to, from, scales, markers });
                    self.transform(to, run, column);
                }
            }
            (column, place) = (column + run.len(), place + width);
        }
        row
    }

    /// Centre, factor, shift and fill. The shift makes up for the rounding of the centre.
    fn first_scale(&self, coding: &Coding) -> [f64; 4] {
        let scale = raw_scale(coding);
        let centre = self.inputs.round(scale.centre);
        let shift = Some(scale.apply(centre)).filter(|shift| shift.abs() > LEAST_SHIFT);
        let fill = if let Gap::Value(value) = coding.gap() { scale.apply(value) } else { f64::NAN };
        [centre, 1.0 / scale.spread, shift.unwrap_or(0.0), fill]
    }

    /// All that follows the first scale, for the numbers of one `run`.
    fn transform(&mut self, values: Span, run: &[Input], column: usize) {
        for (at, transform) in run[0].coding.transforms().enumerate() {
            let scales =
                run.iter().filter_map(|it| it.coding.transforms().nth(at)).map(|it| lowered(it).0);
            if at > 0 && scales.clone().any(|it| it != Scale::NONE) {
                let scales = scales.flat_map(|scale| [scale.centre, 1.0 / scale.spread]);
                let scales = self.constant(&format!("scales_{column}_{at}"), Element::Real, scales);
                self.steps.push(Step::Rescale { values, scales });
            }
            match lowered(transform).1 {
                Curve::Straight => {}
                Curve::Logarithm => self.steps.push(Step::Logarithm { values }),
                Curve::Clip(limit) => self.clip(values, limit),
            }
        }
    }

    /// c + softsign(x − c), where c is x cut off at ±limit.
    fn clip(&mut self, values: Span, limit: f64) {
        let cut = self.spare(values.len);
        self.steps.push(Step::Copy { to: cut, from: values });
        self.activate(cut, Activation::Ramp { slope: -1.0, low: -limit, high: limit });
        self.steps.push(Step::Add { to: values, from: cut });
        self.activate(values, Activation::Softsign);
        self.activate(cut, Activation::Linear { slope: -1.0 });
        self.steps.push(Step::Add { to: values, from: cut });
    }

    /// Scratch space that every run shares.
    fn spare(&mut self, len: usize) -> Span {
        let known = self.arrays.iter().position(|array| array.name == "spare");
        let array = known.unwrap_or_else(|| self.zeros("spare", Place::Scratch, len).array);
        let values = &mut self.arrays[array].values;
        values.resize(values.len().max(len), 0.0);
        Span { array, start: 0, len }
    }
}
