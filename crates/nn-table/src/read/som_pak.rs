//! SOM_PAK data: a line with the dimension, then rows of that many numbers and any labels.

use super::decode::Lines;
use super::fann::{columns, value};
use crate::cell::Gaps;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::Format;
use crate::table::origin::Origin;
use crate::table::{Column, Table, numbered};

const GAP: &str = "x";

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.trim().is_empty()
}

/// The dimension, if the first line gives one and the next has room for it.
pub(super) fn recognise(lines: &Lines) -> Option<usize> {
    let mut head = lines.head_lines().filter(|line| !is_comment(line));
    let mut first = head.next()?.split_ascii_whitespace();
    // A lone 1 above single numbers is a series.
    let dimension = first.next()?.parse().ok().filter(|&dimension| dimension > 1)?;
    let is_header = matches!(first.next(), None | Some("hexa" | "rect"));
    let is_value = |cell: &&str| *cell == GAP || cell.parse::<f64>().is_ok();
    let values = head.next()?.split_ascii_whitespace().take_while(is_value).count();
    // Beyond one number for a label, the first line more likely counts rows.
    (is_header && values.checked_sub(dimension).is_some_and(|more| more <= 1)).then_some(dimension)
}

pub(super) fn read(name: &str, lines: &mut Lines, dimension: usize, gaps: &Gaps) -> Result<Table> {
    while lines.next_line()?.is_some_and(|(_, line)| is_comment(line)) {}

    let mut origin = Origin::new(name, true);
    let (mut values, mut labels) = (Vec::new(), Vec::new());
    while let Some((number, line)) = lines.next_line()? {
        if is_comment(line) {
            continue;
        }
        limits::check_shape(labels.len() + 1, dimension)?;
        origin.push(labels.len(), number);
        let mut cells = line.split_ascii_whitespace();
        for found in 0..dimension {
            let ragged = || Problem::Ragged { expected: dimension, found, row: line.into() };
            let cell = cells.next().ok_or_else(|| ragged().at_line(number))?;
            let value = if cell == GAP { Ok(f64::NAN) } else { value(cell, gaps) };
            values.push(
                value.map_err(|problem| problem.at_line(number).in_column(&numbered(found)))?,
            );
        }
        let is_label = |cell: &&str| !cell.starts_with("weight=") && !cell.starts_with("fixed=");
        labels.push(cells.filter(is_label).collect::<Vec<_>>().join(" "));
    }

    let mut columns = columns(values, dimension);
    if labels.iter().any(|label| !label.is_empty()) {
        columns.push(Column::words("label", labels));
    }
    let targets = (dimension..columns.len()).collect();
    let mut table = Table::new(columns, origin, Format::SomPak);
    table.targets = targets;
    Ok(table)
}
