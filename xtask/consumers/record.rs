//! nn-io alone: a model inside the program, and one record of raw values.

use nn_io::{Error, Model, Value};

fn main() -> Result<(), Error> {
    let model = Model::from_bytes(include_bytes!("penguins.nn"))?;
    let bird = ["Biscoe".into(), 47.5.into(), 14.2.into(), Value::Gap, 5200.into()];
    assert_eq!(model.predictor().record(&bird)?.label(), Some("Gentoo"));
    Ok(())
}
