//! Time steps with the outputs that they should give.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use nn_math::{Real, Samples};

use crate::{
    Error,
    error::{check_finite, check_size},
};

/// Steps that a network runs through from a fresh context.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    /// The rows, in order.
    pub rows: Range<usize>,
    /// How many of the first rows only prime the context, and have no error counted.
    pub warm_up: usize,
}

/// Training data for a recurrent network: a time step in each row, and the spans of rows that
/// are sequences. A target of NaN is not learned or scored.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequences<'a, T: Real = f32> {
    pub(crate) inputs: Samples<'a, T>,
    pub(crate) targets: Samples<'a, T>,
    pub(crate) spans: Vec<Span>,
}

impl<'a, T: Real> Sequences<'a, T> {
    /// One sequence of all the rows.
    pub fn new(
        inputs: impl Into<Samples<'a, T>>,
        targets: impl Into<Samples<'a, T>>,
    ) -> Result<Self, Error> {
        let (inputs, targets) = (inputs.into(), targets.into());
        nn_core::Error::check_limit("rows", u32::MAX as usize, inputs.rows())?;
        check_size("rows of targets", inputs.rows(), targets.rows())?;
        check_finite("inputs", &inputs, false)?;
        check_finite("targets", &targets, true)?;
        Ok(Self { spans: vec![Span { rows: 0..inputs.rows(), warm_up: 0 }], inputs, targets })
    }

    /// Cuts the rows into sequences of these lengths, one after another.
    pub fn lengths(self, lengths: &[usize]) -> Result<Self, Error> {
        check_size(
            "steps in all sequences",
            self.inputs.rows(),
            lengths.iter().copied().fold(0, usize::saturating_add),
        )?;
        let mut end = 0;
        self.spans(lengths.iter().map(|length| {
            end += length;
            Span { rows: end - length..end, warm_up: 0 }
        }))
    }

    /// Takes any spans of the rows as the sequences. They may overlap, or leave rows out.
    pub fn spans(self, spans: impl IntoIterator<Item = Span>) -> Result<Self, Error> {
        let spans: Vec<Span> = spans.into_iter().collect();
        for span in &spans {
            nn_core::Error::check_limit(
                "rows up to the end of a sequence",
                self.inputs.rows(),
                span.rows.end,
            )?;
            nn_core::Error::check_limit(
                "steps after the warm-up",
                usize::MAX,
                span.rows.len().saturating_sub(span.warm_up),
            )?;
        }
        Ok(Self { spans, ..self })
    }

    /// Cuts each sequence into pieces of `length` scored steps, each primed by up to `warm_up`
    /// steps before it. A long series then fills batches, and can be shuffled.
    #[must_use]
    pub fn pieces(self, length: usize, warm_up: usize) -> Self {
        let cut = |span: &Span| {
            let rows = span.rows.clone();
            (rows.start + span.warm_up..rows.end).step_by(length.max(1)).map(move |scored| {
                let first = scored.saturating_sub(warm_up).max(rows.start);
                Span {
                    rows: first..rows.end.min(scored.saturating_add(length.max(1))),
                    warm_up: scored - first,
                }
            })
        };
        Self { spans: self.spans.iter().flat_map(cut).collect(), ..self }
    }

    /// The number of sequences.
    pub fn count(&self) -> usize {
        self.spans.len()
    }
}
