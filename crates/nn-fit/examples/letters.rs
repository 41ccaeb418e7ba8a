//! A Hopfield memory completes a letter from its left half.

use nn_fit::{Hopfield, Table};

fn main() -> Result<(), nn_fit::Error> {
    let letters = Table::read("docs/data/letters.csv")?;
    let model = Hopfield::new().label("letter").fit(&letters)?.model;
    let probe: Vec<Option<f64>> = (0..144)
        .map(|cell| (cell % 12 < 7).then(|| letters.columns()[1 + cell].number(18)))
        .collect();

    let mut predictor = model.predictor();
    let recall = predictor.record(&probe)?;
    let draw = |cell: Option<f64>| cell.map_or('?', |cell| if cell > 0.0 { '#' } else { ' ' });
    for (before, after) in probe.chunks(12).zip(recall.values().chunks(12)) {
        println!(
            "{}   {}",
            before.iter().copied().map(draw).collect::<String>(),
            after.iter().map(|&cell| draw(Some(cell))).collect::<String>()
        );
    }
    recall.iter().skip(144).for_each(|(column, value)| println!("{}: {value}", column.name));
    Ok(())
}
