//! From a table to a model, a file and a prediction.

mod defaults;
mod families;
mod files;
mod outliers;
mod predicting;
mod reports;
mod schema;
mod series;
mod splitting;
mod tails;
mod units;

use nn_fit::{learn::Random, *};

fn shipped(name: &str) -> Table {
    Table::read(format!("{}/../../docs/data/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn csv(text: &str) -> Table {
    Reader::new().read_from("test.csv", text.as_bytes()).unwrap()
}

/// A table from its header, and a function that writes each line.
fn generated(
    header: &str,
    rows: usize,
    mut line: impl FnMut(usize, &mut Random) -> String,
) -> Table {
    let mut random = Random::new(rows as u64);
    csv(&(0..rows).fold(format!("{header}\n"), |text, row| text + &line(row, &mut random) + "\n"))
}

/// y = 3·a − b + 100, and noise of this deviation.
fn plane(rows: usize, noise: f64) -> Table {
    generated("a,b,idle,y", rows, |_, random| {
        let [a, b, idle, error] = [(); 4].map(|()| random.normal());
        format!("{a},{b},{idle},{}", 3.0 * a - b + 100.0 + noise * error)
    })
}

/// One small, quick run.
fn quick(target: &str) -> Mlp<'static> {
    Mlp::new(target).hidden([8]).epochs(30)
}

fn figure(scores: Option<&Scores>, name: &str) -> f64 {
    scores.unwrap().get(name).unwrap()
}

fn values(model: &Model, table: &Table) -> Vec<Vec<f64>> {
    model.predict(table).unwrap().iter().map(|prediction| prediction.values().to_vec()).collect()
}

fn message<T>(result: Result<T, impl std::fmt::Display>) -> String {
    result.map(drop).map_err(|error| error.to_string()).unwrap_err()
}

/// Equal to within rounding, with NaN equal to NaN.
fn are_close(a: &[Vec<f64>], b: &[Vec<f64>], tolerance: f64) -> bool {
    let (a, b) = (a.concat(), b.concat());
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| {
            (a - b).abs() <= tolerance * (1.0 + b.abs()) || (a.is_nan() && b.is_nan())
        })
}

/// A small model of each family, with a table that it can predict.
fn every_family(precision: Precision, threads: &Threads) -> Vec<(Model, Table)> {
    fn fit<F: Recipe>(
        fit: Fit<'_, F>,
        table: &str,
        precision: Precision,
        threads: &Threads,
    ) -> (Model, Table) {
        let table = shipped(table);
        (fit.precision(precision).threads(threads.clone()).fit(&table).unwrap().model, table)
    }
    vec![
        fit(quick("species"), "penguins", precision, threads),
        fit(Perceptron::new("sex").epochs(20), "penguins", precision, threads),
        fit(Hebb::new().epochs(20), "penguins", precision, threads),
        fit(
            Elman::new("sunspots").hidden(4).epochs(20).validation(0.0),
            "sunspots",
            precision,
            threads,
        ),
        fit(
            Hopfield::new().label("letter").inputs((1..=12).flat_map(|column| {
                [format!("r2c{column}"), format!("r6c{column}"), format!("r11c{column}")]
            })),
            "letters",
            precision,
            threads,
        ),
        fit(
            Som::new().label("species").grid((5, 4)).clusters(3).epochs(10),
            "penguins",
            precision,
            threads,
        ),
    ]
}
