//! Trains on a table, saves the model, and predicts one record.
use nn_fit::{Mlp, Model, Table, Value};

fn main() -> Result<(), nn_fit::Error> {
    let table = Table::read("docs/data/penguins.csv")?;
    let fitted = Mlp::new("species").inputs(["island", "bill_length_mm"]).fit(&table)?;
    println!("{}", fitted.report);

    let model = Model::from_bytes(&fitted.model.to_bytes())?; // or `save` and `load`
    println!("{}", model.predictor().record(&[Value::Text("Dream"), Value::Number(50.2)])?);
    Ok(())
}
