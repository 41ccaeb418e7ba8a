//! nn-table: a file's columns, with no network.

use nn_table::{ReadError, Table};

fn main() -> Result<(), ReadError> {
    let table = Table::read("penguins.csv")?;
    assert_eq!(table.columns()[0].categories().labels, ["Adelie", "Chinstrap", "Gentoo"]);
    Ok(())
}
