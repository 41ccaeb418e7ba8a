//! Shows how a file is read: its format, the reader's notes, and a summary of each column.
//!
//! `cargo run -p nn-io --all-features --example read_table -- FILE [TARGET_FILE]`

use std::process::ExitCode;
use std::time::Instant;

use nn_io::{Column, ColumnKind, ReadError, Table, printable};

fn main() -> ExitCode {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let Some(path) = paths.first() else {
        eprintln!("usage: read_table FILE [TARGET_FILE]");
        return ExitCode::from(2);
    };
    if let Err(error) = show(path, paths.get(1)) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn show(path: &str, targets: Option<&String>) -> Result<(), ReadError> {
    let start = Instant::now();
    let mut table = Table::read(path)?;
    if let Some(targets) = targets {
        table = table.with_targets(Table::read(targets)?)?;
    }
    eprintln!("{}, read in {:.1?}", table.format(), start.elapsed());
    table.notes().iter().for_each(|note| eprintln!("note: {note}"));

    println!("{} rows", table.rows());
    for column in table.columns() {
        let (name, kind, gaps) = (printable(column.name()), column.kind(), column.gaps());
        println!("{name}: {kind:?}, {gaps} gaps{}", summary(column)?);
    }
    Ok(())
}

fn summary(column: &Column) -> Result<String, ReadError> {
    Ok(match column.kind() {
        ColumnKind::Number | ColumnKind::FlawedNumber => {
            column.require_numbers()?;
            let values = (0..column.len()).map(|row| column.number(row));
            format!(", sum {:.6}", values.filter(|value| !value.is_nan()).sum::<f64>())
        }
        ColumnKind::Category => {
            let found = column.categories();
            format!(", {:?}", found.labels.iter().zip(&found.counts).collect::<Vec<_>>())
        }
        ColumnKind::Date => match column.times() {
            Some(times) => format!(", from {} to {} s", times[0], times[times.len() - 1]),
            None => ", in no certain order".into(),
        },
        _ => String::new(),
    })
}
