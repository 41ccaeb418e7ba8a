//! Fitting the transforms of the numeric inputs.

use nn_core::{Scale, Transform, metrics::Summary};
use nn_io::{Coding, Column, Gap, Targets};

use super::{
    plan::{EncodingPlan, MissingValue, Outliers},
    robust::{self, CLIP},
    tails::{self, Form},
};
use crate::{
    data::{
        dataset::Dataset,
        rows::{furthest_value, scale_of, summarize, too_large},
    },
    error::Error,
    options::Scaling,
};

/// The rows that quantiles are taken from, within their bounds, make about so many cells.
const SAMPLE_CELLS: usize = 100_000;
const SAMPLE_ROWS: (usize, usize) = (250, 2000);

/// Some numeric columns, and the rows to learn their codings from.
pub(super) struct Numbers<'a> {
    pub data: &'a Dataset<'a>,
    pub rows: &'a [u32],
    pub plan: EncodingPlan,
    /// What the user asked for, which rules out any clip or compression.
    pub scaling: Option<Scaling>,
}

impl Numbers<'_> {
    pub fn fit(&self, columns: &[usize], targets: &Targets) -> Result<Vec<Coding>, Error> {
        let summaries = summarize(self.data.table, columns, self.rows)?;
        let outliers = if self.scaling.is_some() { Outliers::Keep } else { self.plan.outliers };
        let columns: Vec<&Column> =
            columns.iter().map(|&it| &self.data.table.columns()[it]).collect();
        let sample =
            if outliers == Outliers::Keep { Vec::new() } else { self.sample(&columns, &summaries) };
        let forms = columns.iter().zip(&summaries).map(|(column, summary)| {
            let raw: Vec<f64> = sample.iter().map(|&row| column.number(row as usize)).collect();
            self.forms(&raw, summary, outliers)
                .ok_or_else(|| too_large(self.data.table, column.name(), summary))
        });
        let forms = forms.collect::<Result<Vec<_>, _>>()?;
        let chosen = tails::choose(&forms, &self.data.target, targets, &sample);
        Ok(chosen
            .into_iter()
            .zip(&summaries)
            .map(|(form, summary)| self.coding(form, summary))
            .collect())
    }

    /// Evenly spaced rows, and the furthest of each column whose few far values they could miss.
    fn sample(&self, columns: &[&Column], summaries: &[Summary]) -> Vec<u32> {
        let count = (SAMPLE_CELLS / columns.len().max(1)).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1);
        let step = self.rows.len().div_ceil(count).max(1);
        let mut sample: Vec<u32> = self.rows.iter().copied().step_by(step).collect();
        let furthest =
            columns.iter().zip(summaries).filter(|_| step > 1).filter_map(|(column, summary)| {
                let (mean, far) = (summary.mean(), furthest_value(summary));
                // One value that gives a tenth of the variance.
                let is_far =
                    10.0 * (far - mean).powi(2) >= summary.count() as f64 * summary.variance();
                self.rows.iter().filter(|_| is_far).find(|&&row| column.number(row as usize) == far)
            });
        sample.extend(furthest.take(count / 50));
        sample.sort_unstable();
        sample.dedup();
        sample
    }

    /// The ways in which a column may be encoded, the usual one first. `None` if its numbers are
    /// too large for any.
    fn forms(&self, raw: &[f64], summary: &Summary, outliers: Outliers) -> Option<Vec<Form>> {
        let mut scale = scale_of(summary, self.scaling.unwrap_or(self.plan.scaling));
        if let (true, (low, high)) = (self.plan.remove_offsets, summary.range())
            && (low - scale.centre).abs() > 1000.0 * (high - low)
        {
            scale.centre = low;
        }
        let plain = summary.variance().is_finite().then(|| Form::new(raw, vec![scale.into()]));
        let clipped = |scale: Scale| Form::new(raw, vec![scale.into(), CLIP]);
        let forms: Vec<Form> = match (outliers, robust::scale(raw)) {
            (Outliers::ClipAndCompress, Some(scale)) => {
                let plain = plain.filter(|_| robust::is_clipped(scale, raw));
                tails::compressed_forms(raw)
                    .into_iter()
                    .chain([clipped(scale)])
                    .chain(plain)
                    .collect()
            }
            (Outliers::ClipAndCompress, None) => {
                plain.map(|_| clipped(scale)).into_iter().collect()
            }
            (Outliers::ClipStrays, Some(scale)) if robust::has_strays(scale, summary) => {
                let plain = plain.filter(|_| self.data.usage.is_supervised());
                [clipped(robust::centred(scale, raw))].into_iter().chain(plain).collect()
            }
            (Outliers::ClipStrays | Outliers::Keep, _) => plain.into_iter().collect(),
        };
        (!forms.is_empty()).then_some(forms)
    }

    /// A missing value is the mean, or where the column is clipped the value that becomes 0.
    fn coding(&self, form: &Form, summary: &Summary) -> Coding {
        let middle = match form.transforms[..] {
            [Transform::Scale { .. }] => Scale::standard(summary).centre,
            _ => form.transforms.iter().rev().fold(0.0, |value, it| it.invert(value)),
        };
        let coding = Coding::transformed(gap(self.plan.missing, middle), form.transforms.clone());
        coding.with_range((summary.count() > 0).then(|| summary.range()))
    }

    /// All pixels share one scale, since a corner that hardly varies must not be magnified. It runs
    /// up to the brightest, since a 16-bit camera may use little of its range.
    pub fn fit_pixels(&self, columns: &[usize]) -> Result<Vec<Coding>, Error> {
        let table = self.data.table;
        let pixels = self.rows.iter().flat_map(|&row| {
            columns.iter().map(move |&it| table.columns()[it].number(row as usize))
        });
        let brightest = pixels
            .map(|pixel| (pixel != WHITE).then_some(pixel))
            .try_fold(0.0, |most: f64, it| Some(most.max(it?)));
        let range =
            Summary::from_iter([0.0, brightest.filter(|&most| most > 0.0).unwrap_or(WHITE)]);
        let scale = scale_of(&range, self.scaling.unwrap_or(Scaling::Range));
        let mut scales = vec![scale; columns.len()];
        if self.plan.centre_pixels && self.scaling.is_none() {
            scales
                .iter_mut()
                .zip(summarize(table, columns, self.rows)?)
                .for_each(|(scale, it)| scale.centre = it.mean());
        }
        let coding = |scale| {
            Coding::number(scale, gap(self.plan.missing, range.mean())).with_range(range.range())
        };
        Ok(scales.into_iter().map(coding).collect())
    }
}

const WHITE: f64 = 255.0;

fn gap(missing: MissingValue, middle: f64) -> Gap {
    match missing {
        MissingValue::Middle => Gap::Value(middle),
        MissingValue::LastValue => Gap::Last(middle),
        MissingValue::Unknown => Gap::Keep,
    }
}
