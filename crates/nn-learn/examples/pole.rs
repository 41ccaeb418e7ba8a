//! A genetic search teaches threshold units to balance a pole on a cart. No gradient exists: the
//! only feedback is how long the pole stayed up.

use nn_learn::{Activation, Feedforward, Fitness, Genetic, Threads, Watch, networks::Workspace};

const STEPS: usize = 3000;
/// Seconds in a step.
const TICK: f64 = 0.02;

/// The steps until the pole leans past 12° or the cart leaves its track, by the equations of Barto,
/// Sutton and Anderson (1983): a 1 kg cart, a 0.1 kg pole of 1 m, and a push of 10 N either way.
fn steps_upright(network: &Feedforward<f64>, lean: f64) -> usize {
    let ([mut position, mut speed, mut angle, mut spin], mut workspace) =
        ([0.0, 0.0, lean, 0.0], Workspace::new());
    let falls = |_: &usize| {
        let push = network
            .predict_with(&[position, speed, 10.0 * angle, spin], &mut workspace)
            .map_or(0.0, |side| 10.0 * side[0]);
        let shove = (push + 0.05 * spin * spin * angle.sin()) / 1.1;
        let turning = (9.8 * angle.sin() - shove * angle.cos())
            / (0.5 * (4.0 / 3.0 - 0.1 * angle.cos().powi(2) / 1.1));
        (position, speed) =
            (position + TICK * speed, speed + TICK * (shove - 0.05 * turning * angle.cos() / 1.1));
        (angle, spin) = (angle + TICK * spin, spin + TICK * turning);
        position.abs() > 2.4 || angle.abs() > 12f64.to_radians()
    };
    (0..STEPS).find(falls).unwrap_or(STEPS)
}

fn main() -> Result<(), nn_learn::Error> {
    let mut network =
        Feedforward::builder(4).layer(3, Activation::SIGN).layer(1, Activation::SIGN).build(0)?;
    let score = |network: &Feedforward<f64>| {
        [-0.15, -0.05, 0.05, 0.15]
            .map(|lean| steps_upright(network, lean) as f64 / 4.0)
            .iter()
            .sum()
    };
    let history = Genetic::new().target(STEPS as f64).train_with(
        &mut network,
        &Fitness::Score(&score),
        Watch::new().threads(&Threads::all()),
    )?;
    for generation in &history.curve {
        println!("generation {}: {} steps upright", generation.number, -generation.error);
    }
    println!(
        "From a lean that it never trained on: {} of {STEPS} steps",
        steps_upright(&network, 0.1)
    );
    Ok(())
}
