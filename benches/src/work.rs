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
    let mut products = Some(3 * forward - sizes[0] * sizes[1]);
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
            return prepare_map(x, side, online, (rows, forward), threads);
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
            products = Some(forward);
            recalls(x, y, (rows, units), together, threads)?
        }
        Work::LevenbergMarquardt { .. } => {
            return prepare_levenberg(&sizes, rows, Examples::new(x, y)?, threads);
        }
        Work::ReadCsv { digits, .. } => return prepare_csv(folder, rows, x.columns(), digits),
    };
    Ok(Prepared { repeat, items: rows, products, quality })
}

/// `forward` is the multiplications in finding one row's winner.
fn prepare_map<'a, T: Real>(
    x: Samples<'static, T>,
    side: usize,
    online: bool,
    (rows, forward): (usize, usize),
    threads: &'a Threads,
) -> Result<Prepared<'a>> {
    let mut map = Som::from_samples(Lattice::new(side, side, Cells::Rectangular)?, &x, 0)?;
    let rule = if online { Kohonen::online().rate(0.05, 0.01) } else { Kohonen::batch() }
        .radius(side as f64 / 2.0, 1.0)
        .epochs(EPOCHS);
    let start = map.clone();
    rule.train_with(&mut map, &x, Watch::new().threads(threads))?;
    let quality = map.errors(&x, threads)?.quantization;
    // The cost changes with the radius, so the whole schedule is timed.
    let repeat = move || {
        assert!(rule.train_with(&mut start.clone(), &x, Watch::new().threads(threads)).is_ok())
    };
    Ok(Prepared {
        repeat: Box::new(repeat),
        items: rows * EPOCHS,
        products: Some(forward * if online { 2 } else { 1 }),
        quality: Some(quality),
    })
}

/// Stores the patterns `x`, and repeats their recall from the probes `y`.
fn recalls<'a, T: Real>(
    x: Samples<'static, T>,
    y: Samples<'static, T>,
    (rows, units): (usize, usize),
    together: bool,
    threads: &'a Threads,
) -> Result<(Repeat<'a>, Option<f64>)> {
    let mut memory = Hopfield::new(units)?;
    Storage::Hebb.store(&mut memory, &x)?;
    let recalls = memory.recall_all(&y, Dynamics::default(), threads)?;
    let overlap = recalls
        .iter()
        .zip(x.iter())
        .map(|(recall, pattern)| vector::dot(&recall.state, pattern).widen())
        .sum::<f64>()
        / (rows * units) as f64;
    let repeat = move || match together {
        true => _ = black_box(memory.recall_all(&y, Dynamics::default(), threads)),
        false => y.iter().for_each(|probe| _ = black_box(memory.recall(probe))),
    };
    Ok((Box::new(repeat), Some(overlap)))
}

fn prepare_levenberg<'a, T: Real>(
    sizes: &[usize],
    rows: usize,
    examples: Examples<'static, T>,
    threads: &'a Threads,
) -> Result<Prepared<'a>> {
    let start = network(sizes, Activation::Tanh, Activation::LINEAR)?;
    let (weights, outputs) = (start.parameters().count(), start.outputs());
    let train = move |epochs| {
        LevenbergMarquardt::new().epochs(epochs).train_with(
            &mut start.clone(),
            &examples,
            Watch::new().threads(threads),
        )
    };
    let quality = train(EPOCHS)?.error();
    let repeat = move || assert_eq!(train(10).map(|history| history.epochs()), Ok(10));
    Ok(Prepared {
        repeat: Box::new(repeat),
        items: 10,
        products: Some(rows * outputs * weights * weights / 2 + weights.pow(3) / 6),
        quality: Some(quality),
    })
}

fn prepare_csv<'a>(
    folder: &Path,
    rows: usize,
    columns: usize,
    digits: usize,
) -> Result<Prepared<'a>> {
    let (path, mut random) = (folder.join("numbers.csv"), Random::new(3));
    let mut file = std::io::BufWriter::new(std::fs::File::create(&path)?);
    writeln!(
        file,
        "{}",
        (0..columns).map(|column| format!("x{column}")).collect::<Vec<_>>().join(",")
    )?;
    for _ in 0..rows {
        writeln!(
            file,
            "{}",
            (0..columns)
                .map(|_| format!("{:.digits$}", random.normal()))
                .collect::<Vec<_>>()
                .join(",")
        )?;
    }
    let items = file.into_inner()?.metadata()?.len() as usize;
    let repeat =
        move || assert_eq!(nn_io::Table::read(&path).map(|table| table.rows()).ok(), Some(rows));
    Ok(Prepared { repeat: Box::new(repeat), items, products: None, quality: None })
}
