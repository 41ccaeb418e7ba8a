"""Generated C and Rust. All the models link into one program, which reads cells that end in NUL."""

import os
from collections.abc import Iterator
from pathlib import Path

from .common import ROOT, Rows, Trained, run, snippet, worst_error

C_FLAGS = "-std=c99 -O1 -Wall -Wextra -pedantic -Wshadow -Wconversion -Wdouble-promotion -Werror"

C_MAIN = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char cell[8192];
static int next(void) {
    int at = 0, byte;
    while ((byte = getchar()) > 0) cell[at++] = (char)byte;
    cell[at] = 0;
    return byte == 0;
}
static double number(void) { return *cell && strcmp(cell, "NA") ? atof(cell) : (double)NAN; }
static void show(const char *label, double value) {
    if (label) fputs(label, stdout); else if (!isnan(value)) printf("%.17g", value);
    putchar(0);
}
"""

RUST_MAIN = """
macro_rules! drive {
    ($m:ident, $kinds:expr, $code:expr, $label:expr $(, $state:ident = $start:expr)?) => {{
        assert!($m::self_test());
        $(let mut $state = $start;)?
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        for row in text.split_terminator('\\0').collect::<Vec<_>>().chunks($m::INPUTS) {
            let value = |at: usize| match $kinds[at] {
                b'1' => $code(at, row[at]),
                _ => row[at].parse().unwrap_or($m::GAP),
            };
            let outputs = $m::predict($(&mut $state,)? &std::array::from_fn(value)).unwrap();
            for (at, value) in outputs.iter().enumerate() {
                let number = if value.is_nan() { String::new() } else { value.to_string() };
                print!("{}\\0", $label(&outputs, at).unwrap_or(number.as_str()));
            }
        }
    }};
}
"""


def kinds(model: Trained) -> str:
    return "".join("01"[is_category] for is_category in model.is_category)


def has_labels(model: Trained) -> bool:
    return "classes" in model.record["targets"] or model.family == "hopfield"


def errors(program: Path, models: list[Trained]) -> Iterator[tuple[Trained, float]]:
    for model in models:
        cells = "".join(cell + "\0" for row in model.rows for cell in row)
        found = run(program, model.name, stdin=cells.encode()).split("\0")[:-1]
        width = len(model.expected[0])
        rows: Rows = [found[at : at + width] for at in range(0, len(found), width)]
        yield model, worst_error(rows, model.expected)


def c_case(model: Trained) -> str:
    name, upper = model.name, model.name.upper()
    has_state = model.family == "elman"
    code = f"{name}_code(at, cell)" if any(model.is_category) else "0"
    label = f"{name}_label(outputs, at)" if has_labels(model) else "0"
    return f"""
    if (!strcmp(arguments[count - 1], "{name}")) {{
        {name}_input inputs[{upper}_INPUTS];
        {name}_output outputs[{upper}_OUTPUTS];
        {f"{name}_state state; {name}_reset(&state);" if has_state else ""}
        if ({name}_self_test()) return 2;
        for (;;) {{
            for (int at = 0; at < {upper}_INPUTS; at++) {{
                if (!next()) return 0;
                inputs[at] = "{kinds(model)}"[at] == '1' ? {code} : ({name}_input)number();
            }}
            if ({name}_predict({"&state, " if has_state else ""}inputs, outputs)) return 3;
            for (int at = 0; at < {upper}_OUTPUTS; at++) show({label}, (double)outputs[at]);
        }}
    }}"""


def header_example(source: Path) -> str:
    """The indented lines of a header's opening comment."""
    lines = source.with_suffix(".h").read_text(encoding="utf-8").splitlines(keepends=True)
    return "".join(line[2:] for line in lines if line.startswith(" *     "))


def c(models: list[Trained], folder: Path) -> Iterator[tuple[Trained, float]]:
    sources = [model.export(".c", "--self-test") for model in models]
    headers = "".join(f'#include "{model.name}.h"\n' for model in models)
    cases = "".join(map(c_case, models))
    main = f"{headers}{C_MAIN}int main(int count, char **arguments) {{{cases}\n    return 1;\n}}\n"
    (folder / "main.c").write_text(main)
    checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    run("cc", *C_FLAGS.split(), *checks, "main.c", *sources, "-lm", "-o", "from-c", cwd=folder)
    # Without the self-test, and optimised, other things may turn out unused or undefined.
    plain = [model.export("-plain.c", "--name", "plain") for model in models]
    run("cc", *C_FLAGS.split(), "-O2", "-c", *plain, cwd=folder)
    # This prefix comes nearest to the names that the file keeps to itself.
    clash = models[0].export("-test.c", "--name", "test", "--self-test")
    run("cc", *C_FLAGS.split(), "-c", clash, cwd=folder)
    examples = "".join(f"{{{header_example(source)}}}\n" for source in sources)
    (folder / "examples.c").write_text(
        f"#include <stdio.h>\n{headers}int main(void) {{{examples}}}"
    )
    run("cc", "-std=c99", "-Wall", "-Werror", "examples.c", *sources, "-lm", "-oall", cwd=folder)
    assert run(folder / "all").count("\n") >= len(models)
    return errors(folder / "from-c", models)


def rust_case(model: Trained) -> str:
    name = model.name
    code = f"{name}::code" if any(model.is_category) else "(|_, _| 0.0)"
    label = f"{name}::label" if has_labels(model) else "(|_, _| None)"
    state = f", state = {name}::State::START" if model.family == "elman" else ""
    return f'"{name}" => drive!({name}, b"{kinds(model)}", {code}, {label}{state}),\n'


def rust(models: list[Trained], folder: Path) -> Iterator[tuple[Trained, float]]:
    library = "//! Models.\n#![no_std]\n#![deny(missing_docs)]\n"
    for model in models:
        model.export(".rs", "--self-test")
        model.export("_plain.rs")
        library += f"/// A model.\npub mod {model.name};\nmod {model.name}_plain;\n"
    (folder / "models.rs").write_text(library)
    cases = "".join(map(rust_case, models))
    choice = f"match &*std::env::args().nth(1).unwrap() {{\n{cases}_ => panic!(),\n}}"
    (folder / "main.rs").write_text(f"use models::*;\n{RUST_MAIN}fn main() {{ {choice} }}")
    run(
        "clippy-driver", "--edition=2024", "-Dwarnings", "--crate-type=lib", "models.rs", cwd=folder
    )
    library = "--extern=models=libmodels.rlib"
    run("rustc", "--edition=2024", "main.rs", library, "-o", "from-rust", cwd=folder)
    return errors(folder / "from-rust", models)


def manual(penguins: Trained, folder: Path) -> None:
    """Runs the two examples in the docs."""
    model = Trained("penguins", penguins.path, penguins.table)
    include, body = snippet("export.md", "C and Rust", "c").split("\n", 1)
    (folder / "example.c").write_text(f"#include <stdio.h>\n{include}\nint main(void) {{{body}}}")
    run("cc", "-Wall", "-Werror", "example.c", model.export(".c"), "-lm", "-oexample", cwd=folder)
    assert run(folder / "example").startswith("Gentoo ")
    module, body = snippet("export.md", "C and Rust", "rust").split("\n", 1)
    (folder / "example.rs").write_text(f"{module}\nfn main() {{{body}}}")
    model.export(".rs")
    run("rustc", "--edition=2024", "-Dwarnings", "example.rs", cwd=folder)
    assert run(folder / "example").startswith('Some("Gentoo") ')


def constants(models: list[Trained], folder: Path) -> Iterator[tuple[Trained, float]]:
    """What `--constants` builds must equal the model file's own network and scales."""
    parts = {"elman": "it.forecaster", "hopfield": "it.network", "som": "it.som"}
    modules, checks = "", ""
    for model in models:
        name = model.export("_constants.rs", "--constants").stem
        modules += f"mod {name};\n"
        checks += f"""
        let model = Model::load("{model.path.name}").unwrap();
        let Trained::{model.family.title()}(it) = &*model.network().unwrap() else {{ panic!() }};
        let (network, scaler) = ({name}::network().unwrap(), {name}::scaler().unwrap());
        let same = network == {parts.get(model.family, "*it")};
        println!("{{}}", same && scaler == model.encoding().scaler().unwrap());"""
    main = f"use nn_io::{{Model, Trained}};\n{modules}fn main() {{{checks}}}"
    (folder / "constants.rs").write_text(main)
    paths = "".join(f"{name}.path = '{ROOT / 'crates' / name}'\n" for name in ["nn-core", "nn-io"])
    (folder / "Cargo.toml").write_text(
        "[package]\nname = 'constants'\nedition = '2024'\n[workspace]\n"
        f"[[bin]]\nname = 'constants'\npath = 'constants.rs'\n[dependencies]\n{paths}"
    )
    (folder / "Cargo.lock").write_bytes((ROOT / "Cargo.lock").read_bytes())
    target = f"--target-dir={Path(os.environ['NN_TARGET']) / 'constants'}"
    run("cargo", "clippy", target, "--", "-Dwarnings", cwd=folder)
    for model, same in zip(models, run("cargo", "run", target, cwd=folder).split(), strict=True):
        yield model, 0.0 if same == "true" else float("inf")
