//! Maps the penguins, describes the map's clusters, and finds the most unusual bird.

use nn_fit::{Description, Som, Table};

fn main() -> Result<(), nn_fit::Error> {
    let penguins = Table::read("docs/data/penguins.csv")?;
    let model = Som::new().label("species").ignore(["year"]).clusters(3).fit(&penguins)?.model;
    println!("{}", Description::new(&model));

    let predictions = model.predict(&penguins)?;
    let distances = predictions
        .iter()
        .enumerate()
        .filter_map(|(row, place)| Some((row, place.number("distance")?)));
    if let Some((row, distance)) = distances.max_by(|a, b| a.1.total_cmp(&b.1)) {
        println!(
            "The most unusual is on line {}, {distance:.2} from its unit.",
            penguins.line(row)
        );
    }
    Ok(())
}
