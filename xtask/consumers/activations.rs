//! nn-activations alone: a function that is chosen by name.

use nn_activations::{Activation, Error};

fn main() -> Result<(), Error> {
    let mut values = [0.0f32, 100.0];
    std::hint::black_box("sigmoid:2").parse::<Activation>()?.apply(&mut values);
    assert_eq!(values, [0.5, 1.0]);
    Ok(())
}
