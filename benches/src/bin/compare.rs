//! Us beside the peers, as a Markdown table: `cargo xtask bench --peers [--data DIR] [--alone] [FILTER]`.
//!
//! Each side's rate is that of its fastest repeat. We are timed before and after each peer, and the
//! lower of those two rates counts, so that a change in the machine's speed cannot favour us.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use nn_benches::{
    Result,
    cases::{Case, HEADLINE, NEIGHBOURS, Work},
    python,
    work::{EPOCHS, Prepared, prepare},
};
use nn_math::{Samples, Threads, kernel, simd::Isa};
use serde_json::{Value, json};

const SECONDS: f64 = 1.0;

fn fastest(seconds: f64, mut work: impl FnMut()) -> f64 {
    let (started, mut best, mut repeats) = (Instant::now(), f64::INFINITY, 0);
    while repeats < 3 || started.elapsed().as_secs_f64() < seconds {
        let start = Instant::now();
        work();
        (best, repeats) = (best.min(start.elapsed().as_secs_f64()), repeats + 1);
    }
    best
}

kernel! {
    /// Independent multiply-adds on registers alone; returns how many lanes it multiplied.
    fn multiply_adds<T, V>(isa, rounds: usize, factor: T, sink: &mut T) -> usize {
        let (factor, mut sums) = (V::splat(isa, factor), [V::indices(isa); 12]);
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = *sum + V::of(isa, index as f64);
        }
        for _ in 0..rounds {
            for sum in &mut sums {
                *sum = sum.mul_add(factor, factor);
            }
        }
        for sum in sums {
            *sink += sum.sum();
        }
        rounds * sums.len() * V::LEN
    }
}

/// The multiplications a second of all the cores, in `f32`.
fn peak(threads: &Threads) -> f64 {
    let mut total = 0;
    let seconds = fastest(0.5, || {
        total = threads
            .map(threads.count(), |_| multiply_adds(2_000_000, 0.5f32, &mut 0.0))
            .iter()
            .sum()
    });
    total as f64 / seconds
}

/// The case as `peers/case.py` reads it.
fn describe(case: &Case, x: &Samples<'_>, y: &Samples<'_>, folder: &Path) -> Result<Value> {
    for (name, samples) in [("x.f32", x), ("y.f32", y)] {
        std::fs::write(
            folder.join(name),
            samples.values().iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>(),
        )?;
    }
    let sizes = case.sizes();
    let own = match case.work {
        Work::Train { activation, batch, .. } => {
            json!({"work": "train", "activation": activation.to_string(), "batch": batch})
        }
        Work::PerSample { .. } => json!({"work": "per-sample"}),
        Work::Rprop { .. } => json!({"work": "rprop"}),
        Work::PredictOne { .. } => json!({"work": "predict-one"}),
        Work::Predict { activation, .. } => {
            json!({"work": "predict", "activation": activation.to_string()})
        }
        Work::Som { side, online, .. } => {
            json!({"work": if online { "som-online" } else { "som-batch" }, "width": side, "height": side})
        }
        Work::Elman { sizes, steps, batch } => {
            json!({"work": "elman", "hidden": sizes[1], "steps": steps, "batch": batch})
        }
        Work::Hopfield { .. } => json!({"work": "hopfield"}),
        Work::LevenbergMarquardt { .. } => json!({"work": "lm"}),
        Work::ReadCsv { .. } => json!({"work": "read-csv", "path": folder.join("numbers.csv")}),
        Work::Delta { .. } | Work::Sanger { .. } => json!({}),
    };
    let mut all = json!({
        "folder": folder, "rows": case.rows, "inputs": x.columns(), "outputs": y.columns(), "hidden": sizes[1..sizes.len() - 1],
        "seconds": SECONDS, "epochs": EPOCHS, "precision": if case.double { "f64" } else { "f32" },
    });
    own.as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
    Ok(all)
}

fn short(rate: f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| rate >= *unit)
        .unwrap_or((1.0, ""));
    format!("{:.*}{suffix}", 2 - (rate / unit).log10().clamp(0.0, 2.0) as usize, rate / unit)
}

fn compare(case: &Case, data: &Path, alone: bool, threads: &Threads, peak: f64) -> Result<String> {
    let (folder, (x, y)) = (tempfile::tempdir()?, case.data(Some(data))?);
    let Prepared { mut repeat, items, products, quality } =
        prepare(case, &x, &y, folder.path(), threads)?;
    let mut time =
        || items as f64 / fastest(if alone { SECONDS / 4.0 } else { SECONDS }, &mut repeat);
    let (mut ours, mut peers) = (time(), Vec::new());
    for &peer in case.peers.iter().filter(|_| !alone) {
        let result =
            python("run.py", &[peer, &describe(case, &x, &y, folder.path())?.to_string()], "")?
                .pop()
                .ok_or("the peer printed nothing")?;
        peers.push((
            peer,
            result["rate"].as_f64().ok_or("the peer gave no rate")?,
            result["quality"].as_f64(),
        ));
        if peers.len() == 1 {
            ours = ours.min(time());
        }
    }
    peers.sort_by(|a, b| b.1.total_cmp(&a.1));
    let qualities = [quality, peers.first().and_then(|peer| peer.2)]
        .map(|quality| quality.map(|value| format!("{value:.3}")));
    let cells = [
        case.name(),
        short(ours),
        peers
            .iter()
            .map(|(peer, rate, _)| format!("{peer} {}", short(*rate)))
            .collect::<Vec<_>>()
            .join(", "),
        peers.first().map(|peer| format!("**{:.1}×**", ours / peer.1)).unwrap_or_default(),
        case.goal.map(|goal| format!("{goal}×")).unwrap_or_default(),
        products
            .map(|products| {
                format!(
                    "{:.0}%",
                    100.0 * ours * products as f64 / if case.double { peak / 2.0 } else { peak }
                )
            })
            .unwrap_or_default(),
        qualities.into_iter().flatten().collect::<Vec<_>>().join(" / "),
    ];
    Ok(format!("| {} |", cells.join(" | ")))
}

fn main() -> Result {
    let (mut arguments, mut data, mut alone, mut filter) =
        (std::env::args().skip(1), PathBuf::from("../shared/data"), false, String::new());
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--data" => data = arguments.next().ok_or("--data needs a folder")?.into(),
            "--alone" => alone = true,
            _ => filter = argument,
        }
    }
    let threads = Threads::all();
    let peak = peak(&threads);
    println!(
        "{} cores, {}, {:.0} GFLOP/s at most in f32",
        threads.count(),
        Isa::current().name(),
        2e-9 * peak
    );
    for cases in [HEADLINE, NEIGHBOURS] {
        println!(
            "\n| Work | Ours, a second | Peers | Ratio | Goal | Of the peak | Quality: ours / peer's |\n|---|--:|---|--:|--:|--:|---|"
        );
        for case in cases.iter().filter(|case| case.name().contains(&filter)) {
            println!("{}", compare(case, &data, alone, &threads, peak)?);
        }
    }
    Ok(())
}
