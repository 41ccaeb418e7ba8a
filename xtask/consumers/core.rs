//! nn-core alone: a prediction from known weights.

use nn_core::{Activation, Error, Feedforward};

fn main() -> Result<(), Error> {
    let and =
        Feedforward::builder(2).layer(1, Activation::THRESHOLD).build_from(&[1.0f32, 1.0, -1.5])?;
    assert_eq!((and.predict(&[1.0, 0.0])?, and.predict(&[1.0, 1.0])?), (vec![0.0], vec![1.0]));
    Ok(())
}
