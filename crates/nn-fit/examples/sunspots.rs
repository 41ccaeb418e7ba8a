//! Forecasts the next solar cycle.

use nn_fit::{Elman, Table};

fn main() -> Result<(), nn_fit::Error> {
    let sunspots = Table::read("docs/data/sunspots.csv")?;
    let fitted = Elman::new("sunspots").fit(&sunspots)?;
    println!("{}", fitted.report);

    let mut predictor = fitted.model.predictor();
    predictor.table(&sunspots)?;
    for (year, forecast) in (2009..).zip(predictor.forecast(11)?.iter()) {
        println!("{year}: {:.0}", forecast.values()[0]);
    }
    Ok(())
}
