//! nn-math alone: the direction in which some points spread.

use nn_math::{Error, PrincipalComponents, Samples};

fn main() -> Result<(), Error> {
    let points = Samples::from([[0.0f32, 0.0], [3.0, 4.0], [6.0, 8.0]]);
    let components = PrincipalComponents::of(&points, 1)?;
    let direction = components.directions.iter().next().unwrap();
    assert!((direction[0].abs() - 0.6).abs() < 1e-5);
    Ok(())
}
