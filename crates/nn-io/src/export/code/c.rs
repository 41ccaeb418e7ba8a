//! A model as C99.

use super::{
    Label, Program, SelfTest,
    c_example::example,
    calls::Argument,
    functions_used, labels, self_test,
    text::{self, Constant},
};
use crate::{
    Error, Model, Precision,
    export::steps::{Element, Place, Span},
};

const FUNCTIONS: &str = include_str!("functions.c");
/// C99 promises string literals of 4095 characters.
const LONGEST_LITERAL: usize = 4000;

/// The settings of generated C.
#[derive(Debug, Clone)]
#[must_use]
pub struct CCode {
    header: String,
    name: String,
    self_test: SelfTest,
}

/// A model as C.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CFiles {
    /// The `.h` file.
    pub header: String,
    /// The `.c` file.
    pub source: String,
}

impl CCode {
    /// For a header with this file name, such as `penguins.h`, which also gives the default [`name`](Self::name).
    pub fn new(header: impl Into<String>) -> Self {
        let header = header.into();
        let name = match text::word(header.strip_suffix(".h").unwrap_or(&header)) {
            name if is_prefix(&name) => name,
            rest => text::word(&format!("model {rest}")),
        };
        Self { header, name, self_test: SelfTest::Omit }
    }

    /// The prefix of everything that the header declares.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Whether there is a `NAME_self_test`.
    pub fn self_test(self, self_test: SelfTest) -> Self {
        Self { self_test, ..self }
    }
}

impl CFiles {
    /// Whether a file's contents are a generated header, and so can be replaced without loss.
    pub fn is_header(contents: &[u8]) -> bool {
        contents.starts_with(format!("/* {}", text::OPENING).as_bytes())
    }
}

fn is_prefix(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

impl Model {
    /// The model as C99 that needs only `<math.h>`, and no heap.
    pub fn to_c(&self, code: &CCode) -> Result<CFiles, Error> {
        if !is_prefix(&code.name) {
            let needs = "an ASCII letter, then only letters, digits and underscores";
            return Err(Error::NotApplicable { what: "a name in C", needs });
        }
        if code.header.contains(|letter: char| letter.is_control() || "\"'\\?*".contains(letter)) {
            let needs = "a file name without quotes, backslashes, ? or *";
            return Err(Error::NotApplicable { what: "a C header", needs });
        }
        let writer = Writer { program: Program::new(self, code.self_test)?, code };
        Ok(CFiles { header: writer.header(), source: writer.source() })
    }
}

struct Writer<'a> {
    program: Program<'a>,
    code: &'a CCode,
}

impl Writer<'_> {
    fn opening(&self, more: Vec<String>) -> String {
        format!(
            "/* {}\n */\n",
            [self.program.summary(), more].concat().join("\n * ").replace(" * \n", " *\n")
        )
    }

    fn signature(&self) -> String {
        let (name, upper) = (&self.code.name, self.code.name.to_ascii_uppercase());
        let state =
            if self.program.has_state() { format!("{name}_state *state, ") } else { String::new() };
        format!(
            "int {name}_predict({state}const {name}_input inputs[{upper}_INPUTS], {name}_output outputs[{upper}_OUTPUTS])"
        )
    }

    fn header(&self) -> String {
        let Program { plan, has_self_test, .. } = &self.program;
        let (name, upper) = (&self.code.name, self.code.name.to_ascii_uppercase());
        let mut parts = vec![format!(
            "{}#ifndef {upper}_NN_H\n#define {upper}_NN_H\n\n#include <math.h>\n\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n",
            self.opening(example(&self.program, name))
        )];
        for (columns, side, short) in
            [(&plan.inputs, "input", "IN"), (&plan.outputs, "output", "OUT")]
        {
            let define = |Constant { name, value, comment }| {
                format!("#define {upper}_{short}_{name} {value} /* {comment} */\n")
            };
            parts.push(format!(
                "/* The place of each {side}, then the code of each label. */\n\
                 typedef {} {name}_{side};\n#define {upper}_{}S {}\n{}",
                float_type(columns.precision),
                side.to_ascii_uppercase(),
                columns.list.len(),
                text::constants(columns).into_iter().map(define).collect::<String>(),
            ));
        }
        parts.push(format!(
            "#define {upper}_GAP NAN /* A missing input, or an output that is empty. */\n\
             #define {upper}_UNSEEN INFINITY /* The code of a label that was not in training. */\n"
        ));
        if self.program.has_state() {
            let fields = plan.arrays_in(Place::State).map(|array| {
                format!("    {} {}[{}];\n", float_type(plan.real), array.name, array.values.len())
            });
            parts.push(format!(
                "/* What is remembered of a sequence. */\ntypedef struct {{\n{}}} {name}_state;\n\n\
                 /* Starts a sequence. A state that is all zeros, as a static one is, needs no reset. */\n\
                 void {name}_reset({name}_state *state);\n",
                fields.collect::<String>()
            ));
        }
        parts.push(format!(
            "/* Returns 0, or -1 if an input is too large to compute with. */\n{};\n",
            self.signature()
        ));
        if !self.program.input_labels.is_empty() {
            parts.push(format!(
                "/* The code for a category's text in UTF-8, forgiving spaces and case as nn does. A null pointer is a gap. */\n\
                 {name}_input {name}_code(long place, const char *text);\n"
            ));
        }
        if !self.program.output_labels.is_empty() {
            parts.push(format!(
                "/* The text of the label in this place of the outputs, or a null pointer if there is none. */\n\
                 const char *{name}_label(const {name}_output outputs[{upper}_OUTPUTS], long place);\n"
            ));
        }
        if *has_self_test {
            parts.push(format!(
                "/* Returns 0 if some stored rows give what they gave in nn, or else the number of the first that does not. */\n\
                 int {name}_self_test(void);\n"
            ));
        }
        parts.push("#ifdef __cplusplus\n}\n#endif\n\n#endif\n".into());
        parts.join("\n")
    }

    fn source(&self) -> String {
        let (plan, name) = (&self.program.plan, &self.code.name);
        let suffix = if plan.real == Precision::F32 { "f" } else { "" };
        let mut parts = vec![format!(
            "{}#include \"{}\"\n\n\
             #if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__\n\
             #error \"A gap is NaN, so compile this file with -fno-finite-math-only.\"\n#endif\n\n\
             typedef {} real;\ntypedef {name}_input input;\ntypedef {name}_output output;\n\
             #define MATH(function) function{}\n#define ROUNDING {}\n",
            self.opening(Vec::new()),
            self.code.header,
            float_type(plan.real),
            if suffix.is_empty() { "" } else { "##f" },
            self.number(
                if suffix.is_empty() { f64::EPSILON } else { f32::EPSILON.into() },
                Element::Real
            ),
        )];
        parts.extend(plan.arrays_in(Place::Constant).map(|array| {
            let values =
                text::wrapped(array.values.iter().map(|&value| self.number(value, array.element)));
            let element = element_type(array.element);
            format!(
                "static const {element} {}[{}] = {{{values}}};\n",
                array.name.to_ascii_uppercase(),
                array.values.len()
            )
        }));
        let (inputs, outputs) = (&self.program.input_labels, &self.program.output_labels);
        parts.extend(self.label_table("INPUT_LABELS", Element::Input, inputs));
        parts.extend(self.label_table("OUTPUT_LABELS", Element::Output, outputs));

        let mut public = vec![self.predict()];
        if self.program.has_state() {
            public.push(format!(
                "void {name}_reset({name}_state *state) {{\n    const {name}_state start = {{{{0}}, {{0}}, {{0}}}};\n    *state = start;\n}}\n"
            ));
        }
        if !inputs.is_empty() {
            public.push(format!(
                "{name}_input {name}_code(long place, const char *text) {{
    static const char spaces[] = {};
    if (!text) return NAN;
    for (int exact = 1; exact >= 0; exact--) {{
        for (long i = 0; i < {}; i++) {{
            const char *const *label = INPUT_LABELS[i].texts;
            if (INPUT_LABELS[i].place != place && !isnan(INPUT_LABELS[i].code)) continue;
            if (same_word(text, label[0], label[!exact], exact ? \"\" : spaces)) return INPUT_LABELS[i].code;
        }}
    }}
    return INFINITY;\n}}\n",
                string(&labels::spaces()),
                inputs.len()
            ));
        }
        if !outputs.is_empty() {
            public.push(format!(
                "const char *{name}_label(const {name}_output outputs[{}_OUTPUTS], long place) {{
    for (long i = 0; i < {}; i++) {{
        if (OUTPUT_LABELS[i].place == place && OUTPUT_LABELS[i].code == outputs[place]) return OUTPUT_LABELS[i].texts[0];
    }}
    return 0;\n}}\n",
                name.to_ascii_uppercase(),
                outputs.len()
            ));
        }
        public.extend(self.program.has_self_test.then(|| self.self_test()));
        let public = public.join("\n");
        parts.push(functions_used(FUNCTIONS, "static ", &public) + &public);
        parts.join("\n")
    }

    fn label_table(&self, name: &str, element: Element, labels: &[Label]) -> Option<String> {
        let rows = labels.iter().map(|Label { column, code, texts }| {
            let texts: Vec<String> = texts.iter().map(|text| string(text)).collect();
            format!(
                "    {{{column}, {}, {{{}}}}},\n",
                self.number(*code, element),
                texts.join(", ")
            )
        });
        labels.first().map(|first| {
            let fields = format!(
                "long place; {} code; const char *texts[{}];",
                element_type(element),
                first.texts.len()
            );
            format!(
                "static const struct {{ {fields} }} {name}[] = {{\n{}}};\n",
                rows.collect::<String>()
            )
        })
    }

    fn predict(&self) -> String {
        let plan = &self.program.plan;
        let scratch = plan
            .arrays_in(Place::Scratch)
            .map(|array| format!("    real {}[{}] = {{0}};\n", array.name, array.values.len()));
        let calls = self.program.calls.iter().map(|call| {
            let arguments: Vec<String> =
                call.arguments.iter().map(|argument| self.argument(argument)).collect();
            let text = format!("{}({})", call.function, arguments.join(", "));
            if call.can_fail {
                format!("    if (!{text}) return -1;\n")
            } else {
                format!("    {text};\n")
            }
        });
        format!(
            "{} {{\n{}    return 0;\n}}\n",
            self.signature(),
            scratch.chain(calls).collect::<String>()
        )
    }

    fn self_test(&self) -> String {
        let (name, plan) = (&self.code.name, &self.program.plan);
        let (inputs, outputs, rows) =
            (plan.inputs.list.len(), plan.outputs.list.len(), self_test::ROWS);
        let (start, state) = if self.program.has_state() {
            (format!("    {name}_state state;\n    {name}_reset(&state);\n"), "&state, ")
        } else {
            Default::default()
        };
        format!(
            "int {name}_self_test(void) {{
    output found[{outputs}];
{start}    for (long i = 0; i < {rows}; i++) {{
        if ({name}_predict({state}TEST_ROWS + i * {inputs}, found) != 0) return (int)i + 1;
        if (!agree(found, {outputs}, TEST_ANSWERS + i * {outputs}, TEST_TOLERANCES + i * {outputs})) return (int)i + 1;
    }}
    return 0;\n}}\n"
        )
    }

    fn argument(&self, argument: &Argument) -> String {
        match *argument {
            Argument::Write(span) | Argument::Read(span) => self.pointer(span),
            Argument::Len(Span { len, .. }) | Argument::Count(len) => len.to_string(),
            Argument::Number(value) => self.number(value, Element::Real),
            Argument::Flag(flag) => u8::from(flag).to_string(),
        }
    }

    fn pointer(&self, span: Span) -> String {
        let array = &self.program.plan.arrays[span.array];
        let name = match array.place {
            _ if array.values.is_empty() => "0".into(),
            Place::Constant => array.name.to_ascii_uppercase(),
            Place::State => format!("state->{}", array.name),
            _ => array.name.clone(),
        };
        if span.start == 0 { name } else { format!("{name} + {}", span.start) }
    }

    fn number(&self, value: f64, element: Element) -> String {
        let Some(precision) = self.program.plan.precision(element) else {
            return value.to_string();
        };
        match text::float(value, precision) {
            Ok(digits) if precision == Precision::F32 => digits + "f",
            Ok(digits) => digits,
            Err(name) => name.replace("NEG_", "-"),
        }
    }
}

fn float_type(precision: Precision) -> &'static str {
    if precision == Precision::F32 { "float" } else { "double" }
}

fn element_type(element: Element) -> &'static str {
    match element {
        Element::Real => "real",
        Element::Input => "input",
        Element::Output => "output",
        Element::Sign => "signed char",
        Element::Unit => "unsigned short",
    }
}

/// The bytes of `text` as a string. Octal escapes end after three digits, as hexadecimal ones do not.
fn string(text: &str) -> String {
    if text.len() > LONGEST_LITERAL {
        let letters = text.bytes().chain([0]).map(|byte| format!("'\\{byte:03o}'"));
        return format!("(const char[]){{{}}}", text::wrapped(letters));
    }
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
