//! Forecasts with default settings, trained on the first 80% of a series.

use nn_benches::Result;
use nn_core::metrics::Residuals;
use nn_fit::Elman;

use crate::{Checks, subset};

pub fn forecasts(checks: &mut Checks) -> Result {
    for (name, file, linear, factor) in [
        ("Yearly sunspots", "sunspots.csv", 20.1, 1.1),
        ("Monthly sunspots", "monthly-sunspots.csv", 18.7, 1.1),
        ("Airline passengers", "airline-passengers.csv", 20.7, 1.1),
        ("Santa Fe laser", "santafe_laser.txt", 20.5, 0.5),
    ] {
        let series = checks.table(&format!("timeseries/{file}"))?;
        let (cut, values) = (series.rows() * 4 / 5, series.columns().last().ok_or("no column")?);
        let (training, test) = (subset(&series, 0..cut)?, subset(&series, cut..series.rows())?);
        let fits = (0..5)
            .map(|seed| Ok(Elman::new(values.name()).seed(seed).test(&test).fit(&training)?))
            .collect::<Result<Vec<_>>>()?;
        let errors = fits.iter().map(|fitted| {
            fitted
                .report
                .test
                .as_ref()
                .and_then(|scores| scores.get("rmse"))
                .unwrap_or(f64::INFINITY)
        });
        let reference = format!("at most {factor} × {linear}, a linear autoregression on 12 lags");
        checks.check(
            &format!("{name}: one-step RMSE, worst of 5 seeds"),
            errors.fold(0.0, f64::max),
            &reference,
            ..=factor * linear,
        );

        if file.starts_with("airline") {
            let mut predictor = fits[0].model.predictor();
            predictor.table(&training)?;
            let (forecast, actual) =
                (predictor.forecast(12)?, (cut..cut + 12).map(|row| values.number(row)));
            let ours: Residuals =
                actual.clone().zip(forecast.iter().map(|step| step.values()[0])).collect();
            let last_year: Residuals =
                actual.zip((cut - 12..cut).map(|row| values.number(row))).collect();
            checks.check(
                &format!("{name}: RMSE 12 steps ahead"),
                ours.rmse(),
                &format!("{:.1}, repeating the last year", last_year.rmse()),
                ..last_year.rmse(),
            );
        }
    }
    Ok(())
}
