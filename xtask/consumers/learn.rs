//! nn-learn alone: XOR by backpropagation.

use nn_learn::{Activation, Backprop, Error, Examples, Feedforward};

fn main() -> Result<(), Error> {
    let xor = Examples::new(
        [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]],
        [[0.0], [1.0], [1.0], [0.0]],
    )?;
    let mut net: Feedforward = Feedforward::builder(2)
        .layer(4, Activation::Tanh)
        .layer(1, Activation::SIGMOID)
        .build(0)?;
    Backprop::new().rate(0.5).momentum(0.9).goal(1e-3).train(&mut net, &xor)?;
    assert!(net.predict(&[0.0, 1.0])?[0] > 0.9 && net.predict(&[1.0, 1.0])?[0] < 0.1);
    Ok(())
}
