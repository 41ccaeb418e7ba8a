//! nn-plot alone: a picture of a model.

use nn_plot::{Model, Plot};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Plot::new(&Model::load("penguins.nn")?).draw()?.save("penguins.svg")?;
    assert!(std::fs::read_to_string("penguins.svg")?.contains("</svg>"));
    Ok(())
}
