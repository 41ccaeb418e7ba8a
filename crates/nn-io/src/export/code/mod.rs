//! Generated source code: constants, the functions that the steps need, and a call for each step.

mod c;
mod calls;
mod constants;
mod rust;
mod self_test;
mod text;

pub use c::{CCode, CFiles};
pub use self_test::SelfTest;

use super::{
    columns::{Columns, gap_spellings},
    steps::{Place, Plan},
};
use crate::{Error, Model, Trained};

/// What C and Rust have in common.
struct Program<'m> {
    model: &'m Model,
    plan: Plan,
    calls: Vec<calls::Call>,
    has_self_test: bool,
}

/// A row of the table between labels and codes.
struct Label<'m> {
    /// Its column; or for a spelling of a gap, the number of columns.
    column: usize,
    code: f64,
    text: &'m str,
}

impl<'m> Program<'m> {
    fn new(model: &'m Model, self_test: SelfTest) -> Result<Self, Error> {
        let (mut plan, has_self_test) = (Plan::of(model)?, self_test == SelfTest::Include);
        if has_self_test {
            self_test::add_cases(&mut plan, model)?;
        }
        Ok(Self { model, calls: calls::of(&plan)?, plan, has_self_test })
    }

    fn has_state(&self) -> bool {
        self.plan.bytes(Place::State) > 0
    }

    /// The inputs' labels and then the spellings of a gap; nothing if no input is a category.
    fn input_labels(&self) -> Vec<Label<'_>> {
        let (columns, mut labels) = (&self.plan.inputs.list, labels(&self.plan.inputs));
        if columns.iter().any(|column| column.labels.is_some()) {
            let gap = |text| Label { column: columns.len(), code: f64::NAN, text };
            labels.extend(gap_spellings(self.model).map(gap));
        }
        labels
    }

    fn output_labels(&self) -> Vec<Label<'_>> {
        labels(&self.plan.outputs)
    }

    /// The lines of the opening comment.
    fn summary(&self) -> Vec<String> {
        // A row of the table is at most four words of 8 bytes.
        let labels = self.input_labels().into_iter().chain(self.output_labels());
        let labels: usize = labels.map(|label| label.text.len() + 1 + 32).sum();
        let [constants, stack, state] =
            [Place::Constant, Place::Scratch, Place::State].map(|place| self.plan.bytes(place));
        let mut lines = vec![
            format!(
                "{} {} model, in {}.",
                text::OPENING,
                self.model.family().name(),
                self.plan.real.name()
            ),
            "It takes raw values: scaling, gaps, categories and labels are handled inside.".into(),
            String::new(),
            format!(
                "Flash: {constants} bytes of numbers and at most {labels} of labels, besides the code."
            ),
            format!("RAM: {stack} bytes of arrays on the stack, {state} of state, and no heap."),
        ];
        if let Ok(Trained::Elman(series)) = self.model.network::<f64>().as_deref() {
            lines.push(format!(
                "Each call is the next row of a sequence. The horizon is {}.",
                series.horizon
            ));
        }
        lines
    }
}

fn labels(columns: &Columns) -> Vec<Label<'_>> {
    let labels = columns.list.iter().enumerate().flat_map(|(column, entry)| {
        entry.labels.iter().flatten().map(move |(text, code)| Label { column, code: *code, text })
    });
    labels.collect()
}

/// The functions of `library` that `code` calls, directly or not. Empty lines part them, each
/// has its name after `keyword`, and none calls a later one.
fn functions_used(library: &str, keyword: &str, code: &str) -> String {
    let mut used = String::new();
    for function in library.trim_end().rsplit("\n\n") {
        let signature = function.lines().find(|line| line.starts_with(keyword));
        let name = signature.and_then(|line| line.split('(').next()?.rsplit(' ').next());
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
        let calls = |text: &str, name: &str| {
            text.match_indices(&format!("{name}(")).any(|(at, _)| !text[..at].ends_with(is_word))
        };
        if name.is_some_and(|name| calls(code, name) || calls(&used, name)) {
            used = format!("{function}\n\n{used}");
        }
    }
    used
}
