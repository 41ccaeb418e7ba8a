//! The example that opens a C header. It names only constants, so no label can end the comment.

use super::{Program, text};
use crate::Gap;

const MOST_SHOWN_INPUTS: usize = 8;

/// The lines of a comment that predict one row.
pub(super) fn example(program: &Program<'_>, name: &str) -> Vec<String> {
    let (plan, upper) = (&program.plan, name.to_ascii_uppercase());
    let mut lines = vec![
        format!("{name}_input inputs[{upper}_INPUTS];"),
        format!("{name}_output outputs[{upper}_OUTPUTS];"),
    ];
    if program.has_state() {
        lines.push(format!("static {name}_state state; // Keep it from row to row."));
    }

    let constants = text::constants(&plan.inputs);
    let (places, mut codes) = constants.split_at(plan.inputs.list.len());
    let inputs = program.model.encoding().inputs.iter().zip(&plan.inputs.list).zip(places);
    for ((input, column), place) in inputs.take(MOST_SHOWN_INPUTS) {
        let coding = &input.coding;
        let value = match (coding.labels(), coding.gap()) {
            (None, Gap::Value(usual) | Gap::Last(usual)) => short(usual),
            (None, Gap::Keep) => short(coding.range().map_or(coding.invert(0.0), |seen| seen.1)),
            _ if column.is_text() => {
                let first = format!("{upper}_IN_{}", codes[0].name);
                codes = &codes[column.codes().count()..];
                first
            }
            _ => column.codes().next().map_or(format!("{upper}_GAP"), |code| format!("{code:?}")),
        };
        lines.push(format!("inputs[{upper}_IN_{}] = {value};", place.name));
    }
    if places.len() > MOST_SHOWN_INPUTS {
        lines.push(format!(
            "for (long i = {MOST_SHOWN_INPUTS}; i < {upper}_INPUTS; i++) inputs[i] = {upper}_GAP; // Set the rest too."
        ));
    }

    let first = format!("{upper}_OUT_{}", text::constants(&plan.outputs)[0].name);
    let state = if program.has_state() { "&state, " } else { "" };
    lines.push(format!("if ({name}_predict({state}inputs, outputs) == 0) {{"));
    lines.push(if plan.outputs.list[0].labels.is_some() {
        format!("    puts({name}_label(outputs, {first}));")
    } else {
        format!("    printf(\"%g\\n\", outputs[{first}]);")
    });
    lines.push("}".into());
    let heading =
        ["", "Compile the .c file with your program, and link with -lm. For example:", ""];
    heading
        .map(String::from)
        .into_iter()
        .chain(lines.iter().map(|line| format!("    {line}")))
        .collect()
}

/// To four digits.
fn short(value: f64) -> String {
    format!("{:?}", format!("{value:.3e}").parse().unwrap_or(value))
}
