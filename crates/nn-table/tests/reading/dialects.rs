//! Text as people save it gives the clean file's table, or a message that names the cause.

use nn_table::{Decimal, Problem, ReadNote, Reader, limits};

use crate::{assert_has, complaint, contents, gzip, read, read_with, try_read};

const CLEAN: &str = "x,y,kind\n1.5,20,oak\n-2.25,,elm\n3,1400.5,oak\n";
const CONTENTS: &str = "x: 1.5 -2.25 3 | y: 20 _ 1400.5 | kind: oak elm oak";

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (file, expected) in cases {
        assert_eq!(contents(&read(file)), *expected, "{file:?}");
    }
}

#[test]
fn every_form_gives_the_clean_table() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    let forms = [
        CLEAN.into(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('.', ","),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('-', "\u{2212}"),
        CLEAN.replace("1400.5", "\"1,400.5\""),
        CLEAN.replace(",,", ",N/A,"),
        CLEAN.replace("elm\n", "elm\n,,\n# a remark\nx,y,kind\n"),
        CLEAN.trim_end().into(),
        format!("x,y,kind\n{}", rows.replace('\n', ",\n")),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\n{CLEAN}"),
        format!("Trees\n\n{CLEAN}"),
        format!("Trees, by size\nSamples:,3,\n,,\n{CLEAN},,\n,,\n"),
        format!("# made by \"us\n# a,b,c\n{CLEAN}"),
        format!("# {CLEAN}"),
        format!("Size,Mass,Names\n{CLEAN}"),
        format!("```csv\n{CLEAN}```\n"),
        format!("x,y,kind\nm,[kg],\n{rows}"),
        format!("x,y,kind\n-,$,\n{rows}"),
        format!("{CLEAN}2.25,1420.5,Total\n"),
        ",x,y,kind\n,1.5,20,oak\n,-2.25,,elm\n,3,1400.5,oak\n".into(),
        "\"x\", \"y\", \"kind\"\n\"1,5\", 20, \"oak\"\n\"-2,25\", \"\", elm\n3, \"1.400,5\", oak".into(),
        "Trees of the north\n  x      y  kind\n 1.5    20  oak\n-2.25   NA  \"elm\"\n 3  1400.5\toak\n".into(),
        "x y kind\n1,5 20 oak\n-2,25 ? elm\n3 1400,5 oak\n".into(),
        "x\ty\tkind\n1.5\t\t20\toak\n-2.25\tNA\telm\n3\t1400.5\toak\n".into(),
    ];
    for form in forms {
        assert_eq!(contents(&read(&form)), CONTENTS, "{form:?}");
    }
    let two_members = [gzip(&CLEAN.as_bytes()[..12]), gzip(&CLEAN.as_bytes()[12..])].concat();
    assert_eq!(contents(&read(two_members)), CONTENTS);
}

#[test]
fn encodings_give_the_same_words() {
    let text = "größe,café\n1,crème brûlée\n2,Müller\n";
    let expected = contents(&read(text));
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let windows: Vec<u8> = text.chars().map(|c| c as u8).collect();
    for file in [&little, &big, &windows] {
        assert_eq!(contents(&read(file)), expected);
    }
    assert_eq!(read(&windows).notes(), [ReadNote::GuessedEncoding { encoding: "windows-1252" }]);

    assert_has(complaint(&little[2..]), "--encoding utf-16le");
    assert_eq!(contents(&read_with(&Reader::new().encoding("utf-16le"), &little[2..])), expected);
    let wrong = Reader::new().encoding("utf-8").read_from("t", &windows[..]).unwrap_err();
    assert_has(wrong, "line 1: the text is not valid UTF-8");
    let invalid = Reader::new().encoding("shift_jis").read_from("t", &b"a\n1\n\x81\n"[..]);
    assert_has(invalid.unwrap_err(), "line 3: the text is not valid Shift_JIS");
    for file in [&little, &Vec::from(marked)] {
        assert_eq!(contents(&read_with(&Reader::new().encoding("windows-1252"), file)), expected);
    }
}

#[test]
fn a_sign_in_the_wrong_encoding_names_the_option() {
    let british = [&b"price\n"[..], &b"\xa31142.44\n\xa311.52\n".repeat(50)].concat();
    assert_has(complaint(&british), "so name its encoding (--encoding)");
    assert_eq!(
        read_with(&Reader::new().encoding("windows-1252"), british).columns()[0].number(0),
        1142.44
    );
    let polish = b"miasto;cena\n\xa3\xf3d\x9f;5 z\xb3\nWroc\xb3aw;6 z\xb3\nGda\xf1sk;7 z\xb3\n";
    assert_eq!(contents(&read(polish)), "miasto: Łódź Wrocław Gdańsk | cena: 5 6 7");
}

#[test]
fn windows_text_may_start_late_in_a_file() {
    let file =
        [b"x,name\n", &b"1,plain\n".repeat(150_000)[..], b"2,cr\xe8me br\xfbl\xe9e\n"].concat();
    assert_eq!(read(file).columns()[1].spelling(150_000), "crème brûlée");
}

#[test]
fn a_header_is_told_from_data() {
    assert_reads(&[
        ("1,2,a\n3,4,b\n", "c1: 1 3 | c2: 2 4 | c3: a b"),
        ("0,0,0\n0,1,1\n", "c1: 0 0 | c2: 0 1 | c3: 0 1"),
        ("4 2 1\n1 2 3\n", "c1: 4 1 | c2: 2 2 | c3: 1 3"),
        ("0,1\n0.1,0.9\n", "c1: 0 0.1 | c2: 1 0.9"),
        (",,5\n1,2,3\n", "c1: _ 1 | c2: _ 2 | c3: 5 3"),
        ("#N/A,2,3\n1,2,4\n5,6,8\n", "c1: _ 1 5 | c2: 2 2 6 | c3: 3 4 8"),
        ("#f00,1\n#0f0,2\n", "c1: #f00 #0f0 | c2: 1 2"),
        ("\"x\",\"y\"\n1,5\n2,6\n", "x: 1 2 | y: 5 6"),
        ("a,y\nb,n\na,n\n", "c1: a b a | c2: y n n"),
        ("sky,play\nsun,y\nrain,n\n", "sky: sun rain | play: y n"),
        ("more,more\n2,4\nmore,2\n3,more\n4,2\n", "c1: more 2 more 3 4 | c2: more 4 2 more 2"),
        ("k,x\noak,abc\noak,1\nelm,2\n", "k: oak oak elm | x: abc 1 2"),
        ("% fat,fat\n1,5\n2,6\n", "% fat: 1 2 | fat: 5 6"),
        ("# of legs,x\n1,5\n2,6\n", "# of legs: 1 2 | x: 5 6"),
        (
            "rank,y\n# 1 seed,1\n# a remark\nnone,9\n# 1 seed,2\n",
            "rank: # 1 seed none # 1 seed | y: 1 9 2",
        ),
        ("x,y\n1,5\n# 7,7\n2,6\n3,8\n", "x: 1 2 3 | y: 5 6 8"),
        ("#,x\n1,5\n2,6\n", "#: 1 2 | x: 5 6"),
        ("# t x\n1 5\n2 6\n", "t: 1 2 | x: 5 6"),
        ("0,1,2\n0.5,7,1\n", "0: 0.5 | 1: 7 | 2: 1"),
        (",0,1\n0,5,7\n1,6,8\n", "c1: 0 1 | 0: 5 6 | 1: 7 8"),
        ("land,2019,2020\nPeru,5,7\n", "land: Peru | 2019: 5 | 2020: 7"),
        ("\"x\" \"y\"\n\"a\" 5 7\n\"b\" 6 8\n", "c1: a b | x: 5 6 | y: 7 8"),
        ("x,x,x_2\n1,2,3\n", "x: 1 | x_3: 2 | x_2: 3"),
    ]);
    assert_eq!(contents(&read_with(&Reader::new().header(true), "7,8\n1,2\n")), "7: 1 | 8: 2");
    assert_eq!(
        contents(&read_with(&Reader::new().header(false), "a,b\n1,2\n")),
        "c1: a 1 | c2: b 2"
    );
}

#[test]
fn a_single_column_stays_one() {
    assert_reads(&[
        (" 86 \n141\n", "c1: 86 141"),
        ("level\n1\n\n3\n\"\"\n\n\n", "level: 1 _ 3 _"),
        ("water level\n1.5\n2.5\n", "water level: 1.5 2.5"),
        ("level\n1,5\n2,25\n", "level: 1.5 2.25"),
        ("1,5\n2,05\n", "c1: 1.5 2.05"),
        ("city\nNew York\nSan Jose\n", "city: New York San Jose"),
    ]);
    assert_eq!(read("1,5\n2,5\n").notes(), [ReadNote::PerhapsDecimalCommas]);
    assert_eq!(
        contents(&read_with(&Reader::new().decimal(Decimal::Comma), "1,5\n2,5\n")),
        "c1: 1.5 2.5"
    );
}

#[test]
fn spaces_beside_commas_do_not_make_decimals() {
    assert_reads(&[
        ("x, y\n1, 2\n3, 4\n", "x: 1 3 | y: 2 4"),
        ("1 ,2\n3 ,4\n", "c1: 1 3 | c2: 2 4"),
        ("room,x\nLab 1,5\nLab 2,7\n", "room: Lab 1 Lab 2 | x: 5 7"),
        ("Lee, A;1\nRay, B;2\n", "c1: Lee, A Ray, B | c2: 1 2"),
        ("full name\nAnn Lee\nBob Ray\n", "full name: Ann Lee Bob Ray"),
    ]);
}

#[test]
fn two_steady_delimiters_are_told_by_their_numbers_or_refused() {
    assert_reads(&[("a;b,c,d\nx;y,1,q\nz;w,2,s\n", "a;b: x;y z;w | c: 1 2 | d: q s")]);
    assert_has(complaint("a;b,c,d\nx;y,p,q\nz;w,r,s\n"), "name the delimiter (--delimiter)");
    let table = read_with(&Reader::new().delimiter(':'), "a,b:c\n1:2\n");
    assert_eq!(contents(&table), "a,b: 1 | c: 2");
}

#[test]
fn thousands_are_read_only_where_the_file_proves_them() {
    assert_reads(&[
        ("a;b\n1,234;0,5\n2,345;1\n", "a: 1.234 2.345 | b: 0.5 1"),
        ("a;b\n1.234;0,5\n987;1\n", "a: 1234 987 | b: 0.5 1"),
        ("a,b\n\"1,234\",0.5\n\"2,345\",1\n", "a: 1234 2345 | b: 0.5 1"),
        ("a,b\n\"1,234\",1\n\"1,234,567\",2\n", "a: 1234 1234567 | b: 1 2"),
        (
            "a,b\n\"1,23,456\",1\n\"12,34,567.5\",2\n\"2,345\",3\n",
            "a: 123456 1234567.5 2345 | b: 1 2 3",
        ),
        ("a,b\n1.234,1\n987,2\n", "a: 1.234 987 | b: 1 2"),
        ("a\tb\n4.144\t1\n4.366\t2\n", "a: 4.144 4.366 | b: 1 2"),
        ("a;b\n4.144;1\n0.366;2\n", "a: 4.144 0.366 | b: 1 2"),
    ]);
    assert_eq!(read("a;b\n1.234;0,5\n").notes(), [ReadNote::Thousands { column: "a".into() }]);
    for unproved in [
        "a;b\n1,234;1\n",
        "a;b\n1.234;1\n4.366;2\n",
        "a;b\n1.234;1\n987;2\n",
        "a;b;c\n1.234;0,5;0.5\n987;1;1\n",
    ] {
        assert_has(complaint(unproved), "line 2, column \"a\": \"1");
        assert_has(complaint(unproved), "--decimal");
    }
    for (decimal, expected) in
        [(Decimal::Comma, "a: 1.234 | b: 1"), (Decimal::Point, "a: 1234 | b: 1")]
    {
        assert_eq!(
            contents(&read_with(&Reader::new().decimal(decimal), "a;b\n1,234;1\n")),
            expected
        );
    }
}

#[test]
fn a_users_marker_is_a_gap_in_any_spelling() {
    let reader = Reader::new().missing("-999").missing("none");
    let table = read_with(&reader, "a,b\n-999,none\n-999.0,1\n-9.99e2,-9990\n");
    assert_eq!(contents(&table), "a: _ _ _ | b: _ 1 -9990");
}

#[test]
fn refusals_name_line_column_and_cause() {
    for (file, message) in [
        ("", "t.csv: the file is empty"),
        (" \n\n", "t.csv: the file is empty"),
        ("a,b\n", "no row of data"),
        ("a,b\n1,2\n3\n4,5\n", "t.csv, line 3: expected 2 cells, found 1"),
        ("a,b\n1,2\n\n3,4,5\n6,7\n", "line 4: expected 2 cells, found 3"),
        ("a,b\n5,2,3\n7,5,6\n", "line 2: expected 2 cells, found 3"),
        ("1,2\n3,4,5\n6,7,8\n", "line 1: expected 3 cells, found 2"),
        ("a,b\n1,\"2\n3,4\n", "line 2: a quote opens here"),
        ("a,b\n1,\"x\n3,4\n5,\"y\n", "line 2: a quote opens here"),
        ("a,b\nrod,1\n\"12\\\"\",2\n\"6\\\" pipe\",3\n", "line 3: a quote opens here"),
        ("a\tb\nred\t1\n\"big\t2\nred\t3\nsmall\"\t4\n", "line 3: a quote opens here"),
        ("a;b\n0,5;1\n0.5;2\n1.500;3\n", "line 4, column \"a\": \"1.500\" may have"),
        (
            "a,b\n1,\"2\n\"\n3,four\n5,6\n",
            "line 4, column \"b\": expected a number, found \"four\"",
        ),
        ("a,b\n1,2\n-inf,3\n", "line 3, column \"a\": expected a finite number"),
        ("a,b\n1,2\n1e999,3\n", "expected a finite number"),
        ("a,b\n1,2\n3,\u{1b}[2J\n", r#"found "\u{1b}[2J""#),
        ("%PDF-1.7", "this is a PDF"),
    ] {
        assert_has(complaint(file), message);
    }
    assert_has(complaint(&gzip(CLEAN.as_bytes())[..30]), "not a valid gzip file");
    assert_has(Reader::new().sheet("1").read_from("t", &b"1"[..]).unwrap_err(), "does not apply");
}

#[test]
fn limits_refuse_outsized_text() {
    let long = |limit: limits::Limit, unit: &str| unit.repeat(limit.most as usize + (3 << 20));
    for (file, limit) in [
        (long(limits::COLUMNS, "1,").into_bytes(), limits::COLUMNS),
        (format!("a,b\n1,2\n3,{}", long(limits::CELL_BYTES, "x")).into_bytes(), limits::CELL_BYTES),
        (long(limits::LINE_BYTES, "x").into_bytes(), limits::LINE_BYTES),
    ] {
        let error = try_read(file).unwrap_err();
        assert!(matches!(error.problem(), Problem::TooLarge(found) if *found == limit), "{error}");
    }
}

#[test]
fn quotes_may_hold_lines_and_stand_within_words() {
    assert_reads(&[
        ("n,at\n1,\"12 High St\nLeeds, UK\"\n2,x\n", "n: 1 2 | at: 12 High St\nLeeds, UK x"),
        ("size\tn\n6\" pipe\t1\n12\"\t2\n", "size: 6\" pipe 12\" | n: 1 2"),
    ]);
    // A cell of many lines runs over the ends of the pieces and blocks that are read at a time.
    let cell = "line\n".repeat(150_000) + "end";
    let table = read(format!("n,text\n{}", format!("1,\"{cell}\"\n2,short\n").repeat(3)));
    assert_eq!((table.rows(), table.line(5)), (6, 450_007));
    assert_eq!(table.columns()[1].spelling(4), cell);
}

#[test]
fn a_file_that_packs_well_is_no_bomb() {
    let file =
        [gzip(b"a,b\n1,2\n"), gzip(format!("{}\n", " ".repeat(1 << 20)).as_bytes()).repeat(40)];
    assert_eq!(read(file.concat()).rows(), 1);
}
