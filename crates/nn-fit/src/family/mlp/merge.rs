//! Several networks as one that averages their output layers' net inputs.

use nn_core::{Feedforward, Layer, Real, Samples};

use crate::error::Error;

/// The hidden layers stand side by side, with no weights between members. They must be of one shape.
pub(super) fn merge<T: Real>(members: &[&Feedforward<T>]) -> Result<Feedforward<T>, Error> {
    let count = members.len();
    let depth = members[0].layers().len();
    let layers = members[0].layers().iter().enumerate().map(|(index, layer)| {
        // All members read the same inputs, and add into the same outputs.
        let (across, down) =
            (if index == 0 { 1 } else { count }, if index + 1 == depth { 1 } else { count });
        let columns = across * layer.inputs();
        let share = T::of(down as f64 / count as f64);
        let mut weights = Samples::zeros(down * layer.units(), columns);
        let mut biases = vec![T::ZERO; down * layer.units()];
        for (number, member) in members.iter().enumerate() {
            let (first_unit, first_input) =
                (number % down * layer.units(), number % across * layer.inputs());
            for (unit, row) in member.weights(index).row_iter().enumerate() {
                let merged =
                    &mut weights.values_mut()[(first_unit + unit) * columns + first_input..];
                merged.iter_mut().zip(&row).for_each(|(merged, &weight)| *merged += share * weight);
                biases[first_unit + unit] +=
                    share * member.biases(index).map_or(T::ZERO, |biases| biases[unit]);
            }
        }
        Layer::new(weights, layer.biases.map(|_| &biases[..]), layer.activation)
    });
    Ok(Feedforward::from_layers(&layers.collect::<Result<Vec<_>, _>>()?)?)
}

#[cfg(test)]
mod tests {
    use nn_core::{Activation, Feedforward};

    #[test]
    fn a_merged_network_gives_the_mean_of_its_members() {
        for hidden in [&[][..], &[3], &[9, 2]] {
            let member = |seed| {
                let builder = hidden
                    .iter()
                    .fold(Feedforward::builder(2).initial_range(1.0), |builder, &units| {
                        builder.layer(units, Activation::Tanh)
                    });
                builder.layer(2, Activation::LINEAR).build(seed).unwrap()
            };
            let members: [Feedforward<f64>; 3] = [0, 1, 2].map(member);
            let merged = super::merge(&members.each_ref()).unwrap().predict(&[0.3, -0.8]).unwrap();
            for (output, merged) in merged.into_iter().enumerate() {
                let sum: f64 = members
                    .iter()
                    .map(|member| member.predict(&[0.3, -0.8]).unwrap()[output])
                    .sum();
                assert!((merged - sum / 3.0).abs() < 1e-14);
            }
        }
    }
}
