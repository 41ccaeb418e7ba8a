//! Generated source code: constants, the functions that the steps need, and a call for each step.

mod c;
mod c_example;
mod calls;
mod constants;
mod labels;
mod rust;
mod self_test;
mod text;

pub use c::{CCode, CFiles};
pub use self_test::SelfTest;

use labels::Label;

use super::steps::{Place, Plan};
use crate::{Error, Model, Trained};

/// What C and Rust have in common.
struct Program<'m> {
    model: &'m Model,
    plan: Plan,
    calls: Vec<calls::Call>,
    input_labels: Vec<Label>,
    output_labels: Vec<Label>,
    has_self_test: bool,
}

impl<'m> Program<'m> {
    fn new(model: &'m Model, self_test: SelfTest) -> Result<Self, Error> {
        let (mut plan, has_self_test) = (Plan::of(model)?, self_test == SelfTest::Include);
        if has_self_test {
            self_test::add_cases(&mut plan, model)?;
        }
        Ok(Self {
            model,
            calls: calls::of(&plan)?,
            input_labels: labels::of_inputs(model, &plan.inputs),
            output_labels: labels::of_outputs(&plan.outputs),
            plan,
            has_self_test,
        })
    }

    fn has_state(&self) -> bool {
        self.plan.bytes(Place::State) > 0
    }

    /// The lines of the opening comment.
    fn summary(&self) -> Vec<String> {
        // A row of a table has two words of 8 bytes, and at most two more for each text.
        let bytes =
            |label: &Label| 16 + label.texts.iter().map(|text| text.len() + 1 + 16).sum::<usize>();
        let labels: usize = self.input_labels.iter().chain(&self.output_labels).map(bytes).sum();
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
