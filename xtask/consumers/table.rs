//! nn-io with `table`: a prediction for each row of a file.

use nn_io::{Error, Model};

fn main() -> Result<(), Error> {
    let model = Model::load("penguins.nn")?;
    let predictions = model.predict(&model.encoding().reader().read("penguins.csv")?)?;
    assert_eq!(predictions.row(0).label(), Some("Adelie"));
    Ok(())
}
