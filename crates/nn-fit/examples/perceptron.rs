//! A perceptron on the penguins: their species, and then their sex, which no line parts.

use nn_fit::{Perceptron, Table};

fn main() -> Result<(), nn_fit::Error> {
    let penguins = Table::read("docs/data/penguins.csv")?;
    for target in ["species", "sex"] {
        let report = Perceptron::new(target).fit(&penguins)?.report;
        println!("{report}");
        report.notes.iter().for_each(|note| println!("note: {note}"));
    }
    Ok(())
}
