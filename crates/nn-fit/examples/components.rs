//! Sanger's rule finds the two directions in which penguins differ most.

use nn_fit::{Description, Hebb, Table};

fn main() -> Result<(), nn_fit::Error> {
    let fitted =
        Hebb::new().ignore(["year"]).units(2).fit(&Table::read("docs/data/penguins.csv")?)?;
    println!("{}", Description::new(&fitted.model));
    println!("Shares of the variance: {:.3?}", fitted.report.train.explained_variance);
    Ok(())
}
