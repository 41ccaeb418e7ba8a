//! `nn export` and `nn import`.

use super::*;

fn desk_with_model() -> Desk {
    let desk = Desk::new();
    desk.out(&format!("{QUICK} -o m.nn"));
    desk
}

#[test]
fn json_comes_back_as_the_same_file() {
    let desk = desk_with_model();
    desk.out("export m.nn -o m.JSON");
    desk.out("import m.JSON -o again.nn");
    assert_eq!(fs::read(desk.path("again.nn")).unwrap(), fs::read(desk.path("m.nn")).unwrap());
}

#[test]
fn an_unscaled_map_keeps_its_winners_in_a_codebook_and_a_scaled_one_is_refused() {
    let desk = Desk::new();
    fs::write(desk.path("t.dat"), "2\n1 20\n2 70\nx 40\n9 10\n7 55\n").unwrap();
    desk.out("train som t.dat --grid 3x2 --scale none -o m.nn");
    assert!(desk.run("export m.nn -o m.cod").stderr.is_empty());
    desk.out("import m.cod -o again.nn");
    assert_eq!(desk.out("predict again.nn t.dat"), desk.out("predict m.nn t.dat"));
    desk.out("train som t.dat --grid 3x2 -o m.nn");
    desk.fails("export m.nn -o m.cod", 2, "--scale none");
}

#[test]
fn what_cannot_apply_is_refused_and_writes_nothing() {
    let desk = desk_with_model();
    desk.fails("export m.nn -o out.txt", 2, ".c or .rs");
    desk.fails("export m.nn -o out.rs --name x", 2, "--name applies only to a .c file");
    desk.fails("export m.nn -o out.onnx --self-test", 2, "--self-test");
    desk.fails("export m.nn -o out.c --name 2x", 2, "an ASCII letter");
    desk.fails("export m.nn -o out.cod", 2, "a som model");
    fs::write(desk.path("bad.json"), "{}").unwrap();
    desk.fails("import bad.json -o out.nn", 1, "bad.json");
    for extension in ["txt", "rs", "onnx", "c", "h", "cod", "nn"] {
        assert!(!desk.path("out").with_extension(extension).exists());
    }
}

#[test]
fn only_a_generated_header_is_replaced() {
    let desk = desk_with_model();
    desk.out("export m.nn -o m.c");
    desk.out("export m.nn -o m.c --name other");
    assert!(fs::read_to_string(desk.path("m.h")).unwrap().contains("other_predict"));

    fs::write(desk.path("mine.h"), "int mine;").unwrap();
    desk.fails("export m.nn -o mine.c", 1, "did not generate");
    fs::copy(desk.path("m.nn"), desk.path("model.h")).unwrap();
    desk.fails("export model.h -o model.c", 1, "same file as the input");
    desk.out("export m.nn -o m.json");
    desk.fails("import m.json -o m.json", 1, "same file as the input");
    assert_eq!(fs::read(desk.path("mine.h")).unwrap(), b"int mine;");
}
