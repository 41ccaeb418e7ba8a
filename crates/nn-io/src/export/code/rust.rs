//! A model as a Rust module that needs only `core`.

use super::{
    Label, Program, SelfTest,
    calls::Argument,
    functions_used, labels, self_test,
    text::{self, Constant},
};
use crate::{
    Error, Model, Precision,
    export::steps::{Element, Place, Span},
};

const FUNCTIONS: &str = include_str!("functions.rs");
/// A program need not use everything. Attributes stand on items, so that `include!` works too.
pub(super) const PUBLIC: &str = "#[allow(dead_code)]";
/// A weight may happen to look like π.
pub(super) const NUMBERS: &str =
    "#[allow(clippy::approx_constant, clippy::excessive_precision)]\n#[rustfmt::skip]";

impl Model {
    /// The model as a Rust module with no dependency, which needs neither `std` nor a heap.
    pub fn to_rust(&self, self_test: SelfTest) -> Result<String, Error> {
        let program = Program::new(self, self_test)?;
        let parts = [declarations(&program), vec![functions(&program)], constants(&program)];
        Ok(parts.concat().join("\n"))
    }
}

fn declarations(program: &Program<'_>) -> Vec<String> {
    let plan = &program.plan;
    let summary =
        program.summary().into_iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n");
    let mut parts = vec![summary.collect(), format!("type Real = {};\n", plan.real.name())];
    for (columns, side, float) in
        [(&plan.inputs, "input", "Input"), (&plan.outputs, "output", "Output")]
    {
        let count = columns.list.len();
        let constants = text::constants(columns).into_iter().enumerate().map(
            |(index, Constant { name, value, comment })| {
                if index < count {
                    format!("    pub const {name}: usize = {value}; // {comment}\n")
                } else {
                    format!("    pub const {name}: super::{float} = {value}.0; // {comment}\n")
                }
            },
        );
        parts.push(format!(
            "/// The type of each {side}.\npub type {float} = {};\n/// The number of {side}s.\npub const {}S: usize = {count};\n\n\
             /// The place of each {side}, then the code of each label.\n#[allow(dead_code, missing_docs)]\npub mod {side} {{\n{}}}\n",
            columns.precision.name(),
            side.to_ascii_uppercase(),
            constants.collect::<String>(),
        ));
    }
    parts.push(format!(
        "/// A missing input. An output that is empty is NaN too.\n{PUBLIC}\npub const GAP: Input = Input::NAN;\n\
         /// The code of a label that was not in training.\n{PUBLIC}\npub const UNSEEN: Input = Input::INFINITY;\n"
    ));
    if program.has_state() {
        let arrays = || plan.arrays_in(Place::State).map(|array| (&array.name, array.values.len()));
        parts.push(format!(
            "/// What is remembered of a sequence.\n#[derive(Debug, Clone)]\npub struct State {{\n{}}}\n\n\
             impl State {{\n    /// The start of a sequence.\n    {PUBLIC}\n    pub const START: Self = Self {{ {} }};\n}}\n",
            arrays().map(|(name, len)| format!("    {name}: [Real; {len}],\n")).collect::<String>(),
            arrays().map(|(name, len)| format!("{name}: [0.0; {len}]")).collect::<Vec<_>>().join(", "),
        ));
    }
    parts
}

fn functions(program: &Program<'_>) -> String {
    let mut public = vec![predict(program)];
    if !program.input_labels.is_empty() {
        public.push(format!(
            "/// The code for a category's text, forgiving spaces and case as nn does.\n{PUBLIC}
pub fn code(place: usize, text: &str) -> Input {{
    const SPACES: &str = {};
    let labels = || INPUT_LABELS.iter().filter(|label| label.0 == place || label.1.is_nan());
    let exact = labels().find(|label| label.2[0] == text);
    exact.or_else(|| labels().find(|label| same_word(text, label.2, SPACES))).map_or(UNSEEN, |label| label.1)\n}}\n",
string(&labels::spaces())
        ));
    }
    if !program.output_labels.is_empty() {
        public.push(format!(
            "/// The text of the label in this place of the outputs, if there is one.\n{PUBLIC}
pub fn label(outputs: &[Output; OUTPUTS], place: usize) -> Option<&'static str> {{
    OUTPUT_LABELS.iter().find(|label| label.0 == place && label.1 == outputs[place]).map(|label| label.2[0])\n}}\n"
        ));
    }
    if program.has_self_test {
        let (start, state) = if program.has_state() {
            ("    let mut state = State::START;\n", "&mut state, ")
        } else {
            ("", "")
        };
        public.push(format!(
            "/// Whether some stored rows give what they gave in nn.\n{PUBLIC}
pub fn self_test() -> bool {{
{start}    (0..{}).all(|row| {{
        let found = predict({state}&core::array::from_fn(|place| TEST_ROWS[row * INPUTS + place]));
        found.is_some_and(|found| agree(&found, &TEST_ANSWERS[row * OUTPUTS..], &TEST_TOLERANCES[row * OUTPUTS..]))
    }})\n}}\n",
            self_test::ROWS
        ));
    }
    let public = public.join("\n");
    format!("{public}\n{}\n", functions_used(FUNCTIONS, "fn ", &public).trim_end())
}

fn predict(program: &Program<'_>) -> String {
    let plan = &program.plan;
    let arrays = plan.arrays_in(Place::Scratch).chain(plan.arrays_in(Place::Outputs));
    let arrays = arrays
        .map(|array| format!("    let mut {} = [0.0; {}];\n", array.name, array.values.len()));
    let argument = |argument: &Argument| match *argument {
        Argument::Write(span) => Some(slice(program, "&mut ", span)),
        Argument::Read(span) => Some(slice(program, "&", span)),
        Argument::Len(_) => None,
        Argument::Count(count) => Some(count.to_string()),
        Argument::Number(value) => Some(float(value, plan.real)),
        Argument::Flag(flag) => Some(flag.to_string()),
    };
    let calls = program.calls.iter().map(|call| {
        let arguments: Vec<String> = call.arguments.iter().filter_map(argument).collect();
        let check = if call.can_fail { ".then_some(())?" } else { "" };
        format!("    {}({}){check};\n", call.function, arguments.join(", "))
    });
    format!(
        "/// The prediction for a row, or `None` if an input is too large to compute with.\n{PUBLIC}\n{NUMBERS}\n\
         pub fn predict({}inputs: &[Input; INPUTS]) -> Option<[Output; OUTPUTS]> {{\n{}    Some(outputs)\n}}\n",
        if program.has_state() { "state: &mut State, " } else { "" },
        arrays.chain(calls).collect::<String>()
    )
}

fn slice(program: &Program<'_>, borrow: &str, span: Span) -> String {
    let array = &program.plan.arrays[span.array];
    let part = if span.len == array.values.len() {
        String::new()
    } else {
        format!("[{:?}]", span.range())
    };
    match array.place {
        _ if array.values.is_empty() => "&[]".into(),
        Place::Inputs if part.is_empty() => array.name.clone(),
        Place::Constant => format!("{borrow}{}{part}", array.name.to_ascii_uppercase()),
        Place::State => format!("{borrow}state.{}{part}", array.name),
        _ => format!("{borrow}{}{part}", array.name),
    }
}

fn constants(program: &Program<'_>) -> Vec<String> {
    let plan = &program.plan;
    let number = |value: f64, element| {
        plan.precision(element).map_or(value.to_string(), |precision| float(value, precision))
    };
    let arrays = plan.arrays_in(Place::Constant).map(|array| {
        let values = array.values.iter().map(|&value| number(value, array.element));
        format!(
            "{NUMBERS}\n{}",
            table(&array.name.to_ascii_uppercase(), element_type(array.element), values)
        )
    });
    let labels = [
        ("INPUT_LABELS", Element::Input, &program.input_labels),
        ("OUTPUT_LABELS", Element::Output, &program.output_labels),
    ];
    let labels = labels.into_iter().filter(|(.., labels)| !labels.is_empty()).map(
        |(name, element, labels)| {
            let rows = labels.iter().map(|Label { column, code, texts }| {
                let texts: Vec<String> = texts.iter().map(|text| string(text)).collect();
                format!("({column}, {}, [{}])", number(*code, element), texts.join(", "))
            });
            format!(
                "{NUMBERS}\n{}",
                table(
                    name,
                    &format!(
                        "(usize, {}, [&str; {}])",
                        element_type(element),
                        labels[0].texts.len()
                    ),
                    rows
                )
            )
        },
    );
    arrays.chain(labels).collect()
}

pub(super) fn table(name: &str, element: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!("static {name}: [{element}; {}] = [{}];\n", items.len(), text::wrapped(items))
}

pub(super) fn float(value: f64, precision: Precision) -> String {
    text::float(value, precision).unwrap_or_else(|name| format!("{}::{name}", precision.name()))
}

/// `text` as a literal of ASCII characters, so that no lint takes offence at it.
pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

fn element_type(element: Element) -> &'static str {
    match element {
        Element::Real => "Real",
        Element::Input => "Input",
        Element::Output => "Output",
        Element::Sign => "i8",
        Element::Unit => "u16",
    }
}
