//! Options for reading a table, and for threads.

use std::path::{Path, PathBuf};

use clap::Args;
use nn_io::{Decimal, Reader, Table, Threads};

use super::values::{delimiter, one_of};
use crate::failure::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading (found from the file unless given)")]
pub struct ReaderArgs {
    /// Another spelling of a gap, such as -999; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// A spelling or a number that is a value and no gap, such as NA; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    not_missing: Vec<String>,
    /// The character between cells, or tab, or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The decimal mark
    #[arg(long, value_name = "MARK", value_parser = one_of(&[(".", Decimal::Point), (",", Decimal::Comma), ("point", Decimal::Point), ("comma", Decimal::Comma)]))]
    decimal: Option<Decimal>,
    /// The first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data; the columns are c1, c2…
    #[arg(long)]
    no_header: bool,
    /// The text's encoding, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// A workbook's sheet, by name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Rows that look like totals are data
    #[arg(long)]
    keep_totals: bool,
}

impl ReaderArgs {
    pub fn reader(&self) -> Reader {
        let mut reader = self.missing.iter().fold(Reader::new(), Reader::missing);
        reader = self.not_missing.iter().fold(reader, Reader::not_missing);
        if let Some(delimiter) = self.delimiter {
            reader = reader.delimiter(delimiter);
        }
        if let Some(decimal) = self.decimal {
            reader = reader.decimal(decimal);
        }
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        if let Some(encoding) = &self.encoding {
            reader = reader.encoding(encoding);
        }
        if let Some(sheet) = &self.sheet {
            reader = reader.sheet(sheet);
        }
        if self.keep_totals { reader.keep_totals() } else { reader }
    }
}

/// Reads a table, with the targets of another file if one is given.
pub fn read(reader: &Reader, path: &Path, targets: Option<&PathBuf>) -> Result<Table, Failure> {
    let table = reader.read(path)?;
    Ok(match targets {
        Some(targets) => table.with_targets(reader.for_targets().read(targets)?)?,
        None => table,
    })
}

#[derive(Debug, Args)]
pub struct ThreadArgs {
    /// The most threads to use; no result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn start(&self) -> Threads {
        if let Some(count) = self.threads {
            // The reader parses in rayon's own pool. If that cannot start, the default one is tried.
            _ = rayon::ThreadPoolBuilder::new().num_threads(count.into()).build_global();
        }
        Threads::new(self.threads.map_or(0, usize::from))
    }
}

/// Splits a list of columns at its commas, unless the whole of it is a column's name.
pub fn columns(lists: &[String], table: Option<&Table>) -> Vec<String> {
    let split = |list: &String| match table {
        Some(table) if table.find_name(list).is_ok() => vec![list.clone()],
        _ => list.split(',').map(|name| name.trim().to_owned()).collect(),
    };
    lists.iter().flat_map(split).collect()
}
