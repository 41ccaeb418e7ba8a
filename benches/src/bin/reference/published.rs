//! PROBEN1, NIST's Rat42 and MNIST.

use std::ops::ControlFlow;

use nn_benches::Result;
use nn_core::math::vector::argmax;
use nn_fit::{Mlp, MlpRule};
use nn_learn::*;

use crate::{Checks, median};

/// The training, validation and test examples of a `.dt` file.
fn read_proben1(text: &str) -> Result<Vec<Examples<'static>>> {
    let (header, rows): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.contains('='));
    let count = |suffix: &str| {
        header
            .iter()
            .filter_map(|line| line.split_once('='))
            .filter(|(key, _)| key.ends_with(suffix))
            .map(|(_, count)| count.trim().parse::<usize>())
            .sum::<std::result::Result<usize, _>>()
    };
    let values = rows
        .iter()
        .flat_map(|row| row.split_whitespace())
        .map(str::parse)
        .collect::<std::result::Result<Vec<f32>, _>>()?;
    let (inputs, outputs, mut first) = (count("_in")?, count("_out")?, 0);
    let all = Samples::new(values, inputs + outputs)?;
    let part = |name| {
        let (start, rows) = (first, count(name)?);
        first += rows;
        let columns = |offset: usize, count| {
            Samples::from_fn(rows, count, |row, column| all.row(start + row)[offset + column])
        };
        Ok(Examples::new(columns(0, inputs), columns(inputs, outputs))?)
    };
    ["training_examples", "validation_examples", "test_examples"].into_iter().map(part).collect()
}

/// One run of Prechelt's protocol; the percentage of test examples that are wrong.
fn proben1_run(parts: &[Examples<'_>], hidden: &[usize], seed: u64) -> Result<f64> {
    let [training, validation, test] = parts else { return Err("expected three parts".into()) };
    let builder =
        hidden.iter().fold(Feedforward::builder(training.inputs().columns()), |builder, &units| {
            builder.layer(units, Activation::Softsign)
        });
    let mut network = builder
        .layer(training.targets().columns(), Activation::LINEAR)
        .initial_range(0.01)
        .build(seed)?;
    let (mut best, mut errors) = ((f64::INFINITY, network.clone()), Vec::new());
    let mut every_fifth = |network: &Feedforward, epoch: &Epoch| {
        errors.push(epoch.error);
        if !epoch.number.is_multiple_of(5) {
            return ControlFlow::Continue(());
        }
        let (error, strip) = (epoch.validation.unwrap_or(f64::NAN), &errors[errors.len() - 5..]);
        if error < best.0 {
            best = (error, network.clone());
        }
        let progress = 1000.0
            * (crate::mean(strip) / strip.iter().copied().fold(f64::INFINITY, f64::min) - 1.0);
        if error > 1.05 * best.0 || progress < 0.1 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let trainer = Rprop::new().first_step(0.005, 0.02).epochs(3000).patience(3000).seed(!seed);
    trainer.train_with(
        &mut network,
        training,
        Watch::new().validation(validation).on_epoch(&mut every_fifth),
    )?;
    let outputs = best.1.predict_all(test.inputs(), Threads::one())?;
    Ok(100.0
        * outputs
            .iter()
            .zip(test.targets().iter())
            .filter(|(y, d)| argmax(*y) != argmax(*d))
            .count() as f64
        / test.rows() as f64)
}

pub fn proben1(checks: &mut Checks) -> Result {
    for (name, hidden, mean, deviation) in [
        ("cancer1", &[4, 2][..], 1.38, 0.49),
        ("card1", &[32], 14.05, 1.03),
        ("diabetes1", &[32], 24.10, 1.91),
        ("thyroid1", &[16, 8], 2.38, 0.35),
    ] {
        let parts = read_proben1(&std::fs::read_to_string(
            checks.data.join(format!("proben1/{name}.dt")),
        )?)?;
        let errors = Threads::all()
            .map(60, |seed| proben1_run(&parts, hidden, seed as u64))
            .into_iter()
            .collect::<Result<_>>()?;
        let bounds = mean - 2.0 * deviation..=mean + 2.0 * deviation;
        checks.check(
            &format!("PROBEN1 {name}: test error in %, median of 60 Rprop runs"),
            median(errors),
            &format!("{mean} ± {deviation}"),
            bounds,
        );
    }
    Ok(())
}

/// b₁/(1 + exp(b₂ − b₃x)) is a 1-1-1 sigmoid network with no output bias.
pub fn rat42(checks: &mut Checks) -> Result {
    const CERTIFIED: f64 = 8.056_522_933_8;
    let text = std::fs::read_to_string(checks.data.join("nist/Rat42.dat"))?;
    let numbers = |first: usize, count: usize| {
        Samples::<f64>::from_rows(text.lines().skip(first - 1).take(count).map(|line| {
            line.split_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<_>>()
        }))
    };
    let (starts, data) = (numbers(41, 3)?, numbers(61, 9)?);
    let [y, x] = [0, 1].map(|column| Samples::from_fn(9, 1, |row, _| data.row(row)[column]));
    for start in 0..2 {
        let [b1, b2, b3] = [0, 1, 2].map(|parameter| starts.row(parameter)[start]);
        let mut network = Feedforward::builder(1)
            .layer(1, Activation::SIGMOID)
            .biases(false)
            .layer(1, Activation::LINEAR)
            .build_from(&[b3, -b2, b1])?;
        let squares =
            9.0 * LevenbergMarquardt::new().train(&mut network, &Examples::new(&x, &y)?)?.error();
        checks.check(
            &format!("NIST Rat42: residual sum of squares from start {}", start + 1),
            squares,
            "8.0565229338, certified",
            CERTIFIED - 5e-9..=CERTIFIED + 5e-9,
        );
    }
    Ok(())
}

pub fn mnist(checks: &mut Checks) -> Result {
    let read = |part: &str| {
        Result::Ok(
            checks
                .table(&format!("mnist/{part}-images-idx3-ubyte.gz"))?
                .with_targets(checks.table(&format!("mnist/{part}-labels-idx1-ubyte.gz"))?)?,
        )
    };
    let (training, test) = (read("train")?, read("t10k")?);
    let fit = Mlp::default()
        .hidden([128])
        .activation(Activation::Relu)
        .rule(MlpRule::Adam)
        .batch(32)
        .epochs(5)
        .test(&test);
    let accuracy = fit
        .fit(&training)?
        .report
        .test
        .and_then(|scores| scores.get("accuracy"))
        .ok_or("no test score")?;
    checks.check("MNIST 784-128-10, 5 epochs: test accuracy", accuracy, "at least 0.973", 0.973..);
    Ok(())
}
