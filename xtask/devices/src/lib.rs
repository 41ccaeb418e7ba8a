//! What each device does. It loads a network that was trained on a desktop and predicts with it.
//! Then its sensor of bill length drifts, and it learns the new readings from a few penguins.
#![no_std]

extern crate alloc;

use alloc::vec::Vec;

use nn_core::{Feedforward, Samples, Scaler, Workspace, math::vector::argmax};
use nn_learn::{Backprop, Error, Examples};

/// From `nn export penguins.nn -o penguins_weights.rs --constants`.
mod weights {
    include!(concat!(env!("NN_GENERATED"), "/penguins_weights.rs"));
}

/// From `nn export penguins.nn -o penguins.rs --self-test`.
mod generated {
    include!(concat!(env!("NN_GENERATED"), "/penguins.rs"));
}

const DRIFT_MM: f32 = -10.0;
/// One penguin in so many is learned from, and the others are the test.
const EVERY: usize = 10;

/// Each penguin's four measurements and its class.
fn penguins(drift: f32) -> impl Iterator<Item = ([f32; 4], usize)> {
    include_str!("../../../docs/data/penguins.csv").lines().filter_map(move |line| {
        let mut cells = line.split(',');
        let species = cells.next()?;
        let mut numbers = cells.skip(1).map(|cell| cell.parse::<f32>().ok());
        let row = [numbers.next()?? + drift, numbers.next()??, numbers.next()??, numbers.next()??];
        Some((row, weights::LABELS.iter().position(|&label| label == species)?))
    })
}

pub struct Device {
    network: Feedforward,
    scaler: Scaler,
    workspace: Workspace<f32>,
}

impl Device {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            network: weights::network()?,
            scaler: weights::scaler()?,
            workspace: Workspace::new(),
        })
    }

    fn probabilities(&mut self, mut row: [f32; 4]) -> Result<&[f32], Error> {
        self.scaler.apply(&mut row)?;
        Ok(self.network.predict_with(&row, &mut self.workspace)?)
    }

    /// The percentage of the test penguins that it names rightly.
    fn accuracy(&mut self, drift: f32) -> Result<usize, Error> {
        let (mut right, mut all) = (0, 0);
        for (_, (row, class)) in penguins(drift).enumerate().filter(|(at, _)| at % EVERY != 0) {
            right += usize::from(argmax(self.probabilities(row)?) == class);
            all += 1;
        }
        Ok(100 * right / all)
    }

    /// Checks the library against the generated code, and that against the desktop. Gives the accuracy.
    pub fn predict(&mut self) -> Result<usize, Error> {
        assert!(generated::self_test());
        for (row, _) in penguins(0.0) {
            let expected = generated::predict(&row).expect("the measurements are small");
            let mut pairs = self.probabilities(row)?.iter().zip(&expected[1..]);
            assert!(pairs.all(|(found, expected)| (found - expected).abs() < 1e-5));
        }
        let accuracy = self.accuracy(0.0)?;
        assert!(accuracy >= 95);
        Ok(accuracy)
    }

    /// Gives the accuracy on drifted readings, before and after learning them.
    pub fn learn(&mut self) -> Result<(usize, usize), Error> {
        let before = self.accuracy(DRIFT_MM)?;
        let (rows, classes): (Vec<_>, Vec<_>) = penguins(DRIFT_MM).step_by(EVERY).unzip();
        let mut rows = rows.into_flattened();
        self.scaler.apply(&mut rows)?;
        let examples = Examples::classes(Samples::new(rows, 4)?, &classes, weights::LABELS.len())?;
        let trainer = Backprop::adam().rate(0.02).batch(8).epochs(100).curve_points(2);
        trainer.train(&mut self.network, &examples)?;
        let after = self.accuracy(DRIFT_MM)?;
        assert!(before < 85 && after >= 95, "from {before}% to {after}%");
        Ok((before, after))
    }
}
