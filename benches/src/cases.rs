//! The work that is timed, and its data.

use std::path::Path;

use nn_core::{Activation, Random, Samples, Scaler, Threads, math::vector};
use nn_io::Table;

use crate::Result;

/// What is timed. Sizes run from the inputs to the outputs.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "`Case::name` says what each is")]
pub enum Work {
    Train { sizes: &'static [usize], activation: Activation, batch: usize },
    PerSample { sizes: &'static [usize] },
    Rprop { sizes: &'static [usize] },
    PredictOne { sizes: &'static [usize] },
    Predict { sizes: &'static [usize], activation: Activation },
    Som { inputs: usize, side: usize, online: bool },
    Elman { sizes: [usize; 3], steps: usize, batch: usize },
    Hopfield { units: usize, together: bool },
    LevenbergMarquardt { sizes: &'static [usize] },
    Delta { sizes: [usize; 2] },
    Sanger { sizes: [usize; 2] },
    ReadCsv { columns: usize, digits: usize },
}

/// Some work on some rows.
#[derive(Debug, Clone, Copy)]
pub struct Case {
    /// What is timed.
    pub work: Work,
    /// The rows of data.
    pub rows: usize,
    /// A file under the data folder to take the rows from, in place of dense random ones.
    pub file: Option<&'static str>,
    /// Whether it computes in `f64`.
    pub double: bool,
    /// The peers, the fastest first.
    pub peers: &'static [&'static str],
    /// How many times the fastest peer's rate is aimed at.
    pub goal: Option<f64>,
}

const fn case(work: Work, rows: usize, peers: &'static [&'static str], goal: f64) -> Case {
    Case {
        work,
        rows,
        file: None,
        double: false,
        peers,
        goal: if goal > 0.0 { Some(goal) } else { None },
    }
}

const fn on(file: &'static str, case: Case) -> Case {
    Case { file: Some(file), ..case }
}

const fn train(sizes: &'static [usize], activation: Activation, batch: usize) -> Work {
    Work::Train { sizes, activation, batch }
}

const THYROID: &str = "fann/thyroid.train";
const MNIST: &str = "mnist/train-images-idx3-ubyte.gz";
const ALL: &[&str] = &["jax", "torch", "sklearn"];
const SMALL: &[usize] = &[21, 32, 3];
const MIDDLE: &[usize] = &[64, 128, 64, 10];
use Activation::{Relu, Tanh};

/// The cases with a goal.
#[rustfmt::skip]
pub const HEADLINE: &[Case] = &[
    on(THYROID, case(train(SMALL, Tanh, 32), 3584, ALL, 3.5)),
    case(train(MIDDLE, Relu, 64), 20_480, ALL, 2.0),
    on(MNIST, case(train(&[784, 128, 10], Relu, 32), 20_480, ALL, 2.0)),
    on(MNIST, case(train(&[784, 512, 512, 10], Relu, 256), 10_240, ALL, 1.2)),
    on(THYROID, case(Work::PerSample { sizes: SMALL }, 3600, &["fann"], 5.0)),
    on(THYROID, case(Work::Rprop { sizes: SMALL }, 3600, &["fann"], 15.0)),
    case(Work::PredictOne { sizes: SMALL }, 1000, &["fann"], 11.0),
    case(Work::PredictOne { sizes: MIDDLE }, 1000, &["fann"], 12.0),
    case(Work::Predict { sizes: SMALL, activation: Tanh }, 20_000, &["onnxruntime"], 2.0),
    on(MNIST, case(Work::Predict { sizes: &[784, 128, 10], activation: Relu }, 20_000, &["onnxruntime"], 1.3)),
    case(Work::Som { inputs: 16, side: 20, online: false }, 50_000, &["xpysom"], 10.0),
    on(MNIST, case(Work::Som { inputs: 784, side: 30, online: false }, 20_000, &["xpysom"], 3.5)),
    case(Work::Som { inputs: 16, side: 20, online: true }, 10_000, &["kohonen"], 15.0),
    case(Work::Elman { sizes: [4, 32, 1], steps: 50, batch: 32 }, 51_200, &["jax"], 4.0),
    case(Work::Hopfield { units: 1024, together: true }, 100, &["hopfieldnetwork"], 200.0),
    on("tables/concrete.csv", case(Work::LevenbergMarquardt { sizes: &[8, 20, 1] }, 1030, &["torch-lm"], 3.0)),
    case(Work::ReadCsv { columns: 32, digits: 6 }, 330_000, &["pandas"], 1.0),
];

/// Other shapes, dense data and `f64`, to show that a ratio is not tuned to one case.
#[rustfmt::skip]
pub const NEIGHBOURS: &[Case] = &[
    case(train(&[784, 128, 10], Relu, 32), 20_480, &["jax"], 0.0),
    case(train(&[3, 17, 3], Tanh, 7), 7000, &["jax"], 0.0),
    case(train(&[100, 100, 100], Relu, 200), 20_000, &["jax"], 0.0),
    case(train(&[30, 17, 17, 17, 17, 17, 17, 5], Relu, 32), 6400, &["jax"], 0.0),
    case(train(&[5000, 100, 3], Relu, 64), 3200, &["jax"], 0.0),
    case(train(&[257, 1000, 10], Relu, 200), 8000, &["jax"], 0.0),
    case(train(&[50, 65, 10], Tanh, 1), 2000, &["jax"], 0.0),
    case(train(&[50, 65, 10], Tanh, 20_000), 20_000, &["jax"], 0.0),
    Case { double: true, ..case(train(MIDDLE, Relu, 64), 20_480, &["jax"], 0.0) },
    case(Work::PerSample { sizes: &[100, 100, 10] }, 3600, &["fann"], 0.0),
    case(Work::PredictOne { sizes: &[3, 17, 1] }, 1000, &["fann"], 0.0),
    case(Work::Predict { sizes: &[784, 128, 10], activation: Relu }, 20_000, &["onnxruntime"], 0.0),
    case(Work::Predict { sizes: &[17, 100, 100], activation: Tanh }, 20_000, &["onnxruntime"], 0.0),
    case(Work::Som { inputs: 784, side: 30, online: false }, 20_000, &["xpysom"], 0.0),
    case(Work::Som { inputs: 3, side: 50, online: false }, 50_000, &["xpysom"], 0.0),
    case(Work::Som { inputs: 100, side: 7, online: true }, 10_000, &["kohonen"], 0.0),
    case(Work::Elman { sizes: [1, 100, 3], steps: 20, batch: 7 }, 14_000, &["jax"], 0.0),
    case(Work::Hopfield { units: 1024, together: false }, 100, &["hopfieldnetwork"], 0.0),
    case(Work::LevenbergMarquardt { sizes: &[20, 30, 3] }, 2000, &["torch-lm"], 0.0),
    case(Work::Delta { sizes: [21, 3] }, 3600, &[], 0.0),
    case(Work::Sanger { sizes: [64, 3] }, 3600, &[], 0.0),
    case(Work::ReadCsv { columns: 32, digits: 16 }, 160_000, &["pandas"], 0.0),
];

impl Case {
    /// The sizes of the layers, inputs first.
    pub fn sizes(&self) -> Vec<usize> {
        match self.work {
            Work::Train { sizes, .. } | Work::PerSample { sizes } | Work::Rprop { sizes } => {
                sizes.into()
            }
            Work::PredictOne { sizes }
            | Work::Predict { sizes, .. }
            | Work::LevenbergMarquardt { sizes } => sizes.into(),
            Work::Som { inputs, side, .. } => vec![inputs, side * side],
            Work::Elman { sizes, .. } => sizes.into(),
            Work::Hopfield { units, .. } => vec![units, units],
            Work::Delta { sizes } | Work::Sanger { sizes } => sizes.into(),
            Work::ReadCsv { columns, .. } => vec![columns, 1],
        }
    }

    /// The case in a few words.
    pub fn name(&self) -> String {
        let sizes = self.sizes().iter().map(usize::to_string).collect::<Vec<_>>().join("-");
        let work = match self.work {
            Work::Train { activation, batch, .. } => {
                format!("Train {sizes} {activation}, batch {batch}")
            }
            Work::PerSample { .. } => format!("Per-sample backpropagation {sizes}"),
            Work::Rprop { .. } => format!("Rprop {sizes}"),
            Work::PredictOne { .. } => format!("Predict one row {sizes}"),
            Work::Predict { .. } => format!("Predict {} rows {sizes}", self.rows),
            Work::Som { inputs, side, online } => format!(
                "{} SOM {side}x{side}, {inputs} inputs",
                if online { "Online" } else { "Batch" }
            ),
            Work::Elman { steps, batch, .. } => {
                format!("Elman {sizes}, {steps} steps, batch {batch}")
            }
            Work::Hopfield { units, together } => format!(
                "Hopfield recall, {units} units, {}",
                if together { "100 probes at once" } else { "one by one" }
            ),
            Work::LevenbergMarquardt { .. } => format!("Levenberg-Marquardt {sizes}"),
            Work::Delta { .. } => format!("Delta rule {sizes}"),
            Work::Sanger { .. } => format!("Sanger's rule {sizes}"),
            Work::ReadCsv { digits, .. } => format!("Read 100 MB of CSV, {digits} decimals"),
        };
        let data = self.file.map(|file| {
            ["thyroid", "mnist", "concrete"]
                .into_iter()
                .find(|name| file.contains(name))
                .unwrap_or(file)
        });
        [Some(&*work), data, self.double.then_some("f64")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The inputs and the targets. Random classes and values are a smooth function of the inputs, so they can be learned.
    pub fn data(&self, folder: Option<&Path>) -> Result<(Samples<'static>, Samples<'static>)> {
        let (sizes, mut random) = (self.sizes(), Random::new(1));
        let (inputs, outputs) = (
            sizes[0],
            if matches!(self.work, Work::Som { .. }) { 1 } else { sizes[sizes.len() - 1] },
        );
        if let (Some(file), Some(folder)) = (self.file, folder) {
            return self.read(&folder.join(file), inputs, outputs);
        }
        if let Work::Hopfield { units, .. } = self.work {
            let patterns =
                Samples::from_fn(
                    self.rows,
                    units,
                    |_, _| if random.chance(0.5) { 1.0 } else { -1.0 },
                );
            let probes = Samples::from_fn(self.rows, units, |row, unit| {
                patterns.row(row)[unit] * if random.chance(0.1) { -1.0 } else { 1.0 }
            });
            return Ok((patterns, probes));
        }
        let x = Samples::from_fn(self.rows, inputs, |_, _| random.uniform(-1.7, 1.7) as f32);
        let teacher = nn_core::Feedforward::builder(inputs)
            .layer(16, Tanh)
            .layer(outputs, Activation::LINEAR)
            .build(2)?;
        let y = teacher.predict_all(&x, Threads::one())?;
        let targets = match self.work {
            Work::Elman { .. } => Samples::from_fn(self.rows, outputs, |row, output| {
                y.row(row.saturating_sub(2))[output]
            }),
            Work::LevenbergMarquardt { .. } => y,
            _ => Samples::from_fn(self.rows, outputs, |row, output| {
                f32::from(vector::argmax(y.row(row)) == output)
            }),
        };
        Ok((x, targets))
    }

    fn read(
        &self,
        path: &Path,
        inputs: usize,
        outputs: usize,
    ) -> Result<(Samples<'static>, Samples<'static>)> {
        let mut table = Table::read(path)?;
        let is_images = table.image_shape().is_some();
        if is_images {
            table = table
                .with_targets(Table::read(path.with_file_name("train-labels-idx1-ubyte.gz"))?)?;
        }
        let cell = |row: usize, column: usize| table.columns()[column].number(row) as f32;
        let mut x = Samples::from_fn(self.rows, inputs, |row, column| {
            cell(row, column) / if is_images { 255.0 } else { 1.0 }
        });
        let mut y = Samples::from_fn(self.rows, outputs, |row, class| {
            if outputs == 1 {
                cell(row, inputs)
            } else {
                f32::from(cell(row, inputs) == class as f32)
            }
        });
        if matches!(self.work, Work::LevenbergMarquardt { .. }) {
            [&mut x, &mut y]
                .into_iter()
                .try_for_each(|samples| Scaler::standard(samples)?.apply(samples.values_mut()))?;
        }
        Ok((x, y))
    }
}
