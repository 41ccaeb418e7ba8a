//! Our side of each case, with the settings that `peers/` gives the peers.

use std::{hint::black_box, io::Write, path::Path};

use nn_core::{Dynamics, Workspace, math::vector};
use nn_learn::*;

use crate::{
    Result,
    cases::{Case, Work},
};

/// The epochs after which quality is compared.
pub const EPOCHS: usize = 5;

/// One unit of work.
pub type Repeat<'a> = Box<dyn FnMut() + 'a>;

/// A case that is ready to be timed.
pub struct Prepared<'a> {
    /// Does the work once more.
    pub repeat: Repeat<'a>,
    /// The rows, steps, recalls, iterations or bytes in one repeat.
    pub items: usize,
    /// The multiplications that an item cannot do without, if that is what limits it.
    pub products: Option<usize>,
    /// Accuracy, error or overlap after [`EPOCHS`] from a fresh start.
    pub quality: Option<f64>,
}

impl std::fmt::Debug for Prepared<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prepared").field("items", &self.items).finish_non_exhaustive()
    }
}

/// A case's inputs and targets, and a folder for its files.
pub fn prepare<'a>(
    case: &Case,
    x: &Samples<'_>,
    y: &Samples<'_>,
    folder: &Path,
    threads: &'a Threads,
) -> Result<Prepared<'a>> {
    if case.double {
        prepare_as::<f64>(case, x.cast(), y.cast(), folder, threads)
    } else {
        prepare_as::<f32>(case, x.cast(), y.cast(), folder, threads)
    }
}

fn network<T: Real>(
    sizes: &[usize],
    hidden: Activation,
    output: Activation,
) -> Result<Feedforward<T>> {
    let builder = sizes[1..sizes.len() - 1]
        .iter()
        .fold(Feedforward::builder(sizes[0]), |builder, &units| builder.layer(units, hidden));
    Ok(builder.layer(sizes[sizes.len() - 1], output).build(0)?)
}

fn accuracy<T: Real>(network: &Feedforward<T>, examples: &Examples<'_, T>) -> Result<f64> {
    let outputs = network.predict_all(examples.inputs(), Threads::one())?;
    Ok(outputs
        .iter()
        .zip(examples.targets().iter())
        .filter(|(y, d)| d[vector::argmax(*y)] == T::ONE)
        .count() as f64
        / examples.rows() as f64)
}

/// Scores [`EPOCHS`] epochs, and repeats one epoch of a run that goes on from there.
fn epochs<'a, T: Real, R: Rule<T> + 'a>(
    trainer: Trainer<R>,
    mut network: R::Network,
    data: R::Data<'a>,
    threads: &'a Threads,
    quality: impl Fn(&R::Network, &R::Data<'a>, &History) -> Result<f64>,
) -> Result<(Repeat<'a>, Option<f64>)> {
    let history = trainer.clone().epochs(EPOCHS).train_with(
        &mut network,
        &data,
        Watch::new().threads(threads),
    )?;
    let (quality, mut run) =
        (quality(&network, &data, &history)?, trainer.epochs(1 << 30).start(&network, &data)?);
    let repeat = move || {
        assert_eq!(run.epoch(&mut network, &data, &mut Watch::new().threads(threads)), Ok(None))
    };
    Ok((Box::new(repeat), Some(quality)))
}

fn prepare_as<'a, T: Real>(
    case: &Case,
    x: Samples<'static, T>,
    y: Samples<'static, T>,
    folder: &Path,
    threads: &'a Threads,
) -> Result<Prepared<'a>> {
    let (sizes, rows) = (case.sizes(), case.rows);
    let forward: usize = sizes.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let (mut items, mut products) = (rows, Some(3 * forward - sizes[0] * sizes[1]));
    let scored = |network: &Feedforward<T>, examples: &Examples<'_, T>, _: &History| {
        accuracy(network, examples)
    };
    let textbook = || network(&sizes, Activation::Tanh, Activation::SIGMOID);
    let (repeat, quality): (Repeat<'a>, _) = match case.work {
        Work::Train { activation, batch, .. } => epochs(
            Backprop::adam().batch(batch),
            network(&sizes, activation, Activation::Softmax)?,
            Examples::new(x, y)?,
            threads,
            scored,
        )?,
        Work::PerSample { .. } => {
            epochs(Backprop::new().rate(0.1), textbook()?, Examples::new(x, y)?, threads, scored)?
        }
        Work::Rprop { .. } => {
            epochs(Rprop::new(), textbook()?, Examples::new(x, y)?, threads, scored)?
        }
        Work::Delta { sizes: [inputs, outputs] } => {
            let layer = Layer::zeros(inputs, outputs, Activation::THRESHOLD)?;
            epochs(Delta::new(), layer, Examples::new(x, y)?, threads, |_, _, history| {
                Ok(history.error())
            })?
        }
        Work::Sanger { sizes: [inputs, units] } => epochs(
            Hebb::sanger(),
            Layer::random(inputs, units, Activation::LINEAR, 0)?,
            x,
            threads,
            |_, _, history| Ok(history.error()),
        )?,
        Work::PredictOne { .. } => {
            let (network, mut workspace) =
                (network(&sizes, Activation::Tanh, Activation::LINEAR)?, Workspace::new());
            products = Some(forward);
            (
                Box::new(move || {
                    x.iter()
                        .for_each(|row| _ = black_box(network.predict_with(row, &mut workspace)))
                }),
                None,
            )
        }
        Work::Predict { activation, .. } => {
            let network = network(&sizes, activation, Activation::Softmax)?;
            products = Some(forward);
            (Box::new(move || _ = black_box(network.predict_all(&x, threads))), None)
        }
        Work::Som { side, online, .. } => {
            let mut map = Som::from_samples(Lattice::new(side, side, Cells::Rectangular)?, &x, 0)?;
            let rule = if online { Kohonen::online().rate(0.05, 0.01) } else { Kohonen::batch() }
                .radius(side as f64 / 2.0, 1.0)
                .epochs(EPOCHS);
            let start = map.clone();
            rule.train_with(&mut map, &x, Watch::new().threads(threads))?;
            let quality = map.errors(&x, threads)?.quantization;
            // The cost changes with the radius, so the whole schedule is timed.
            (items, products) = (rows * EPOCHS, Some(forward * if online { 2 } else { 1 }));
            (
                Box::new(move || {
                    assert!(
                        rule.train_with(&mut start.clone(), &x, Watch::new().threads(threads))
                            .is_ok()
                    )
                }),
                Some(quality),
            )
        }
        Work::Elman { sizes: [inputs, hidden, outputs], steps, batch } => {
            let network =
                Elman::new(inputs, (hidden, Activation::Tanh), (outputs, Activation::LINEAR), 0)?;
            let (rule, data) = (
                Bptt::new().window(steps).batch(batch),
                Sequences::new(x, y)?.lengths(&vec![steps; rows / steps])?,
            );
            products = products.map(|products| products + 3 * hidden * hidden);
            epochs(rule, network, data, threads, |network, data, _| {
                Ok(Bptt::new().gradient(network, data)?.0)
            })?
        }
        Work::Hopfield { units, together } => {
            let mut memory = Hopfield::new(units)?;
            Storage::Hebb.store(&mut memory, &x)?;
            let recalls = memory.recall_all(&y, Dynamics::default(), threads)?;
            let overlap = recalls
                .iter()
                .zip(x.iter())
                .map(|(recall, pattern)| vector::dot(&recall.state, pattern).widen())
                .sum::<f64>()
                / (rows * units) as f64;
            products = Some(forward);
            let repeat = move || match together {
                true => _ = black_box(memory.recall_all(&y, Dynamics::default(), threads)),
                false => y.iter().for_each(|probe| _ = black_box(memory.recall(probe))),
            };
            (Box::new(repeat), Some(overlap))
        }
        Work::LevenbergMarquardt { .. } => {
            let (start, examples) =
                (network(&sizes, Activation::Tanh, Activation::LINEAR)?, Examples::new(x, y)?);
            let (weights, outputs) = (start.parameters().count(), start.outputs());
            let train = move |epochs| {
                LevenbergMarquardt::new().epochs(epochs).train_with(
                    &mut start.clone(),
                    &examples,
                    Watch::new().threads(threads),
                )
            };
            let quality = train(EPOCHS)?.error();
            (items, products) =
                (10, Some(rows * outputs * weights * weights / 2 + weights.pow(3) / 6));
            (
                Box::new(move || assert_eq!(train(10).map(|history| history.epochs()), Ok(10))),
                Some(quality),
            )
        }
        Work::ReadCsv { digits, .. } => {
            let (path, mut random) = (folder.join("numbers.csv"), Random::new(3));
            let mut file = std::io::BufWriter::new(std::fs::File::create(&path)?);
            writeln!(
                file,
                "{}",
                (0..x.columns()).map(|column| format!("x{column}")).collect::<Vec<_>>().join(",")
            )?;
            for _ in 0..rows {
                writeln!(
                    file,
                    "{}",
                    (0..x.columns())
                        .map(|_| format!("{:.digits$}", random.normal()))
                        .collect::<Vec<_>>()
                        .join(",")
                )?;
            }
            (items, products) = (file.into_inner()?.metadata()?.len() as usize, None);
            (
                Box::new(move || {
                    assert_eq!(nn_io::Table::read(&path).map(|table| table.rows()).ok(), Some(rows))
                }),
                None,
            )
        }
    };
    Ok(Prepared { repeat, items, products, quality })
}
