//! Checks against published results and peers, as a Markdown table: `cargo xtask reference --data DIR [FILTER]`.

mod classics;
mod defaults;
mod maps;
mod published;
mod series;

use std::{
    ops::RangeBounds,
    path::{Path, PathBuf},
    process::ExitCode,
};

use nn_benches::Result;
use nn_fit::{Column, Table};

/// The data's folder, and the count of what has been checked.
struct Checks {
    data: PathBuf,
    passed: usize,
    failed: usize,
}

impl Checks {
    fn table(&self, file: &str) -> Result<Table> {
        Ok(Table::read(self.data.join(file))?)
    }

    /// Prints a row, and counts it as failed unless `found` is within `bounds`.
    fn check(&mut self, name: &str, found: f64, reference: &str, bounds: impl RangeBounds<f64>) {
        let holds = bounds.contains(&found);
        *(if holds { &mut self.passed } else { &mut self.failed }) += 1;
        let digits = if name.contains("Rat42") {
            10
        } else {
            3 - found.abs().log10().clamp(0.0, 3.0) as usize
        };
        println!(
            "| {name} | {found:.digits$} | {reference} |{}",
            if holds { "" } else { " FAILED" }
        );
    }
}

/// A table of some of another's rows.
fn subset(table: &Table, rows: impl Iterator<Item = usize> + Clone) -> Result<Table> {
    Ok(Table::from_columns(
        table.columns().iter().map(|column| {
            Column::words(column.name(), rows.clone().map(|row| column.spelling(row)))
        }),
    )?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

type Group = fn(&mut Checks) -> Result;

const GROUPS: &[(&str, Group)] = &[
    ("proben1", published::proben1),
    ("rat42", published::rat42),
    ("mnist", published::mnist),
    ("hard", classics::hard_problems),
    ("components", classics::components),
    ("letters", classics::letters),
    ("series", series::forecasts),
    ("maps", maps::som_pak),
    ("penguins", maps::penguins),
    ("tables", defaults::every_table),
    ("intervals", defaults::intervals),
    ("sklearn", defaults::beside_scikit_learn),
];

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut checks = Checks {
        data: Path::new(arguments.first().ok_or("name the folder of data")?).into(),
        passed: 0,
        failed: 0,
    };
    println!("| Check | Ours | Reference |\n|---|--:|---|");
    for (_, group) in GROUPS
        .iter()
        .filter(|(name, _)| arguments.get(1).is_none_or(|filter| name.contains(filter.as_str())))
    {
        group(&mut checks)?;
    }
    println!("\nreference: {} passed, {} failed", checks.passed, checks.failed);
    Ok(if checks.failed == 0 && checks.passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
