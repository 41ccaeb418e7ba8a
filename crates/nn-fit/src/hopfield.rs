//! Storing a table's rows, or a folder's images, as patterns.

use nn_core::{History, Real, Scale, Stop};
use nn_io::{Coding, Encoding, Family, Gap, Input, Memory, Source, Trained};

use crate::{
    Error, Fit, HopfieldRule, Note, Recipe, Role,
    columns::Appetite,
    encoding::summarize,
    fit::Outcome,
    job::Job,
    names::{self, HOPFIELD_RULES},
    options::Options,
    settings::Settings,
};

/// Stores each row as a pattern. All cells take the same two values, such as −1 and 1 or 0 and 1,
/// and are recalled as those. In a probe, a gap or the value halfway between is unknown.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `rule` | projection, or that of the model to go on from | How patterns are stored |
/// | `label` | an image's file name, or else the pattern's number | The column that names the patterns |
pub type Hopfield<'a> = Fit<'a, HopfieldSettings>;

/// The settings of [`Hopfield`].
#[derive(Debug, Clone, Default)]
pub struct HopfieldSettings {
    rule: Option<HopfieldRule>,
}

impl Hopfield<'_> {
    /// A memory that holds even patterns that are much alike.
    pub fn new() -> Self {
        Self::default()
    }

    /// The storage rule.
    pub fn rule(self, rule: impl Into<Option<HopfieldRule>>) -> Self {
        self.with(|family| family.rule = rule.into())
    }

    /// The column that names the patterns.
    pub fn label<'n>(self, column: impl Into<Option<&'n str>>) -> Self {
        self.targets(column.into())
    }
}

impl Recipe for HopfieldSettings {
    const FAMILY: Family = Family::Hopfield;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse_supervised("hopfield")?;
        options.refuse(
            "hopfield",
            &["categorical", "scale", "epochs", "rate", "no-shuffle", "no-bias", "trace"],
        )
    }

    fn appetite(&self) -> Appetite {
        Appetite::Cells
    }

    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error> {
        let (table, from, mut notes) = (job.table, job.options.from, Vec::new());
        let (encoding, mut memory) = match from
            .map(|model| model.network::<T>().map(|network| (model, network.into_owned())))
            .transpose()?
        {
            Some((model, Trained::Hopfield(memory))) => (model.encoding().clone(), memory),
            _ => {
                let network = nn_core::Hopfield::new(job.selection.inputs.len())?;
                (two_levels(job, rows)?, Memory { network, names: Vec::new() })
            }
        };
        let mut patterns = job.samples::<T>(&encoding, rows)?;
        for (index, cell) in patterns
            .values_mut()
            .iter_mut()
            .enumerate()
            .filter(|(_, cell)| (cell.abs().widen() - 1.0).abs() > 0.0 || cell.is_gap())
        {
            let (row, column) = (
                index / encoding.inputs.len(),
                table.find_name(&encoding.inputs[index % encoding.inputs.len()].name)?,
            );
            if table.image_shape().is_some() && !cell.is_gap() {
                notes = vec![Note::Binarized { threshold: encoding.scales()[0].centre }];
            } else if cell.is_gap() || (cell.abs().widen() - 1.0).abs() > 1e-6 {
                return Err(Error::cell(
                    table,
                    column,
                    row,
                    "one of the two values that the cells of patterns take, such as 0 and 1",
                ));
            }
            *cell = if *cell > T::ZERO { T::ONE } else { -T::ONE };
        }

        let rule = job.options.or_inherited(self.rule, "rule", HOPFIELD_RULES).unwrap_or_default();
        let unstable = rule.store(&mut memory.network, &patterns)?;
        let label = job
            .column(Role::Label)
            .or_else(|| table.find_name(from?.training().setting("label")?).ok())
            .map(|index| &table.columns()[index]);
        let name = |(&row, number): (&u32, usize)| {
            label
                .map(|column| column.spelling(row as usize).into_owned())
                .filter(|name| !name.is_empty())
                .unwrap_or(number.to_string())
        };
        memory.names.extend(rows.iter().zip(memory.names.len() + 1..).map(name));
        notes.extend((!unstable.is_empty()).then(|| Note::Unstable {
            patterns: unstable.iter().map(|&index| memory.names[index].clone()).collect(),
        }));

        let settings = Settings::rule(names::of(HOPFIELD_RULES, rule))
            .with_some("label", label.map(|column| column.name()));
        let history = History { stop: Some(Stop::Settled), ..History::default() };
        Ok(Outcome {
            notes,
            ..Outcome::new(encoding, Trained::Hopfield(memory), rows, settings, history)?
        })
    }
}

/// Maps the table's lower value to −1 and its higher to 1, in every column alike.
fn two_levels(job: &Job<'_>, rows: &[u32]) -> Result<Encoding, Error> {
    let columns: Vec<usize> = job.selection.inputs.iter().map(|input| input.0).collect();
    let ranges = summarize(job.table, &columns, rows)?
        .into_iter()
        .filter(|column| column.count() > 0)
        .map(|column| column.range());
    let (mut low, mut high) =
        ranges.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or((0.0, 1.0));
    if job.table.image_shape().is_none() {
        // A stray value must be the one that is named, so the levels are the two commonest.
        let mut counts = std::collections::BTreeMap::new();
        let cells = columns.iter().flat_map(|&column| {
            rows.iter().map(move |&row| job.table.columns()[column].number(row as usize))
        });
        cells
            .filter(|cell| !cell.is_nan())
            .take(10_000)
            .for_each(|cell| *counts.entry((cell + 0.0).to_bits()).or_insert(0usize) += 1);
        let mut commonest: Vec<_> =
            counts.into_iter().map(|(bits, count)| (std::cmp::Reverse(count), bits)).collect();
        commonest.sort();
        if let [(_, first), (_, second), ..] = commonest[..] {
            let (first, second) = (f64::from_bits(first), f64::from_bits(second));
            (low, high) = (first.min(second), first.max(second));
        }
    }
    if low == high {
        (low, high) = if high > 0.0 { (0.0, high) } else { (low, 1.0) };
    }
    let coding = Coding::Number {
        compression: None,
        scale: Scale { centre: (low + high) / 2.0, spread: (high - low) / 2.0 },
        gap: Gap::Keep,
        seen: Some((low, high)),
    };
    let inputs = columns.iter().map(|&column| Input {
        name: job.table.columns()[column].name().to_owned(),
        coding: coding.clone(),
    });
    Ok(Encoding {
        inputs: inputs.collect(),
        source: Source::of(job.table, &columns),
        ..Encoding::default()
    })
}
