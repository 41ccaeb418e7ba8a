//! nn-fit alone: from a table to a model.

use nn_fit::{Activation, Error, Hidden, Mlp, Table};

fn main() -> Result<(), Error> {
    let table = Table::read("penguins.csv")?;
    let mlp = Mlp::new("species").hidden(Hidden::Layers(vec![4])).activation(Activation::Tanh);
    assert_eq!(mlp.fit(&table)?.model.predict(&table)?.row(0).label(), Some("Adelie"));
    Ok(())
}
