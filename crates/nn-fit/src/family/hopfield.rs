//! Storing a table's rows, or a folder's images, as patterns.

use std::borrow::Cow;

use nn_core::{History, Real, Samples, Stop};
use nn_io::{Encoding, Family, Memory, Table, Trained};
use nn_learn::Storage as HopfieldRule;

use super::{
    outcome::Outcome,
    recipe::Recipe,
    runner::Runner,
    settings::{Names, Settings, name_of},
};
use crate::{
    builder::Fit,
    data::{Dataset, InputKinds, RowKind, TableUse, TargetUse, encoding, examples::samples},
    error::Error,
    note::Note,
    options::{Flag, Options},
    role::Role,
};

/// The storage rules of a Hopfield network.
pub const HOPFIELD_RULES: Names<HopfieldRule> = &[
    ("hebb", HopfieldRule::Hebb),
    ("storkey", HopfieldRule::Storkey),
    ("projection", HopfieldRule::Projection),
];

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
        use Flag::{Categorical, Epochs, NoBias, NoShuffle, Rate, Scale, Trace};
        options.refuse_supervised("hopfield")?;
        options.refuse("hopfield", &[Categorical, Scale, Epochs, Rate, NoShuffle, NoBias, Trace])
    }

    fn table_use(&self) -> TableUse {
        TableUse { rows: RowKind::Samples, target: TargetUse::Names, inputs: InputKinds::Cells }
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        let table = data.table;
        let options = runner.options;
        let (encoding, mut memory) =
            match options.from.zip(options.inherited_network::<T>()?.map(Cow::into_owned)) {
                Some((model, Trained::Hopfield(memory))) => (model.encoding().clone(), memory),
                _ => {
                    let network = nn_core::Hopfield::new(data.selection.inputs.len())?;
                    (encoding::fit_bipolar(data, rows)?, Memory { network, names: Vec::new() })
                }
            };
        let mut patterns = samples::<T>(&encoding, table, rows, &runner.threads)?;
        let mut notes = Vec::from_iter(binarize(&mut patterns, &encoding, table)?);

        let rule = options.or_inherited(self.rule, "rule", HOPFIELD_RULES).unwrap_or_default();
        let unstable = rule.store(&mut memory.network, &patterns)?;
        let label = data.column(Role::Label).or_else(|| {
            let name = options.from?.training().setting("label")?;
            Some(&table.columns()[table.find_name(name).ok()?])
        });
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

        let settings = Settings::rule(name_of(HOPFIELD_RULES, rule))
            .with_some("label", label.map(|column| column.name()));
        let history = History { stop: Some(Stop::Settled), ..History::default() };
        Ok(Outcome {
            notes,
            ..Outcome::new(encoding, Trained::Hopfield(memory), rows, settings, history)?
        })
    }
}

/// Makes every cell exactly −1 or 1. Only an image may have shades between, of which the note tells.
fn binarize<T: Real>(
    patterns: &mut Samples<'_, T>,
    encoding: &Encoding,
    table: &Table,
) -> Result<Option<Note>, Error> {
    let mut note = None;
    for (index, cell) in patterns
        .values_mut()
        .iter_mut()
        .enumerate()
        .filter(|(_, cell)| (cell.abs().widen() - 1.0).abs() > 0.0 || cell.is_gap())
    {
        let row = index / encoding.inputs.len();
        let column = table.find_name(&encoding.inputs[index % encoding.inputs.len()].name)?;
        if table.image_shape().is_some() && !cell.is_gap() {
            note = Some(Note::Binarized { threshold: encoding.scales()[0].centre });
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
    Ok(note)
}
