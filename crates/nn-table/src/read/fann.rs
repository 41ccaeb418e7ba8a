//! FANN training data: the counts of pairs, inputs and outputs, then each pair's numbers.

use super::array;
use super::decode::Lines;
use crate::cell::Gaps;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::Format;
use crate::table::column::Role;
use crate::table::matrix::Values;
use crate::table::origin::Origin;
use crate::table::{Column, Table};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pairs: usize,
    inputs: usize,
    outputs: usize,
}

impl Shape {
    /// The counts in the first line, unless it is just the first row of a table of three columns.
    pub fn recognise(name: &str, lines: &Lines) -> Option<Self> {
        let mut head = lines.head_lines();
        let counts = head.next()?.split_ascii_whitespace().map(|count| count.parse().ok());
        let [pairs, inputs @ (1..), outputs @ (1..)] = counts.collect::<Option<Vec<usize>>>()?[..]
        else {
            return None;
        };
        let name = name.to_lowercase();
        let has_ending = |ending| name.trim_end_matches(".gz").ends_with(ending);
        let is_named = has_ending(".train") || has_ending(".test");

        let widths: Vec<usize> = head.map(|line| line.split_ascii_whitespace().count()).collect();
        let whole = inputs.saturating_add(outputs);
        let lines_per_pair = match widths[..] {
            [first, second, ..] if (first, second) == (inputs, outputs) => Some(2),
            [first, ..] if first == whole => Some(1),
            _ => None,
        };
        let is_fann = if widths.iter().all(|&width| width == 3) {
            lines_per_pair.is_some_and(|per_pair| {
                let count_agrees = widths.len() == pairs.saturating_mul(per_pair);
                let could_agree =
                    widths.len() < pairs.saturating_mul(per_pair) && !lines.text.has_ended;
                is_named
                    || ((count_agrees || could_agree) && (per_pair == 2 || has_ending(".data")))
            })
        } else {
            is_named || lines_per_pair.is_some()
        };
        is_fann.then_some(Self { pairs, inputs, outputs })
    }
}

/// FANN itself reads a bare stream of numbers, in which a short row shifts all the rest. Here each
/// line must hold a pair's inputs, its outputs, or both.
pub(super) fn read(name: &str, lines: &mut Lines, shape: Shape, gaps: &Gaps) -> Result<Table> {
    let Shape { pairs, inputs, outputs } = shape;
    limits::check_shape(pairs, inputs.saturating_add(outputs))
        .map_err(|problem| problem.at_line(1))?;
    while lines.next_line()?.is_some_and(|(_, line)| line.trim().is_empty()) {}

    let mut origin = Origin::new(name, true);
    let (mut x, mut y) = (Vec::new(), Vec::new());
    while let Some((number, line)) = lines.next_line()? {
        let found = line.split_ascii_whitespace().count();
        if found == 0 {
            continue;
        }
        let row = y.len() / outputs;
        let starts_pair = x.len() / inputs == row;
        if row == pairs {
            return Err(Problem::Surplus { what: "pairs", expected: pairs }.at_line(number));
        }
        let expected = if starts_pair { inputs } else { outputs };
        if found != expected && !(starts_pair && found == inputs + outputs) {
            return Err(Problem::Ragged { expected, found, row: line.into() }.at_line(number));
        }
        if starts_pair {
            origin.push(row, number);
        }
        for (index, cell) in line.split_ascii_whitespace().enumerate() {
            let values = if starts_pair && index < inputs { &mut x } else { &mut y };
            values.push(value(cell, gaps).map_err(|problem| problem.at_line(number))?);
        }
    }
    let found = y.len() / outputs;
    if found < pairs {
        return Err(Problem::WrongCount { what: "pairs", expected: pairs, found }.into());
    }
    let [x, y] = [(x, inputs), (y, outputs)]
        .map(|(values, width)| Table::new(columns(values, width), origin.clone(), Format::Fann));
    x.with_targets(y)
}

/// A number in a format that has only plain ones; NaN for a gap.
pub(super) fn value(cell: &str, gaps: &Gaps) -> Result<f64, Problem> {
    match fast_float2::parse(cell) {
        Ok(value) => Ok(value),
        Err(_) if gaps.contains(cell) => Ok(f64::NAN),
        Err(_) => Err(Problem::NotANumber(cell.into())),
    }
}

pub(super) fn columns(values: Vec<f64>, width: usize) -> Vec<Column> {
    array::columns(Values::Double(values), width, Role::Element)
}
