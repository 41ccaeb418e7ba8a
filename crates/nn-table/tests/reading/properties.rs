//! No file makes a parser panic, and what is written is read back.

use nn_table::{CsvWriter, Problem, ReadError, ReadNote, Reader, Table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::exercise::exercise;
use crate::formats::idx;
use crate::{chunks, expecting, read, read_with};

const PIECES: &[&str] = &[
    ",",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    "\n",
    "\r",
    "\"",
    "#",
    "0",
    "1",
    "2",
    "3",
    ".",
    "-",
    "a",
    "x",
    "é",
    "NA",
    "inf",
    "1,234",
    "1.234",
    "2024-01-31",
    "1:05",
    "Total",
    "$",
    "%",
    "\u{feff}",
    "\0",
    "sep=",
];

fn text() -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..60).prop_map(|pieces| pieces.concat())
}

fn cell() -> impl Strategy<Value = String> {
    prop_oneof![
            4 => "-?[0-9]{0,6}([.,][0-9]{0,5})?",
            1 => "[-+0-9.,e/:é ]{0,9}",
            1 => "-?0\\.[0-9]{17}",
            1 => "\"[a1; ]{0,3}\"",
    1 => "[a1\" \t]{0,4}",
        ]
}

fn long_number() -> impl Strategy<Value = String> {
    prop_oneof![
        "-?[0-9]{0,9}\\.0{0,6}[0-9]{1,20}([eE][-+][0-9][0-9])?",
        "-?[1-9]\\.[0-9]{15,18}e[-+][0-9]{2}|-?[0-9]{9,12}\\.[0-9]{0,9}",
        "-?[0-9]{1,21}|-?0\\.0{1,9}|9{1,8}\\.9{10,19}",
        (-1e3..1e3f64).prop_map(|value| format!("{value}")),
        // Halfway between two doubles, and next to that.
        (1u64 << 53..1 << 54, 0..3usize).prop_map(|(whole, tail)| {
            let digits = (whole | 1).to_string();
            format!(
                "{}.{}{}e+{}",
                &digits[..1],
                &digits[1..],
                ["", "000", "001"][tail],
                digits.len() - 1
            )
        }),
    ]
}

/// Enough distinct long numbers for a column to be stored as such.
fn long_start() -> String {
    (0..210).map(|row| format!("0.12345678{row:03}\n")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_panics(text in text(), options in any::<u8>()) {
        for (name, start) in [("t", ""), ("t.train", "2 2 1\n"), ("t.dat", "2\n1 x\n")] {
            exercise(name, format!("{start}{text}").as_bytes(), options);
        }
    }

    #[test]
    fn neither_the_chunks_nor_the_line_ends_change_a_value(
        rows in vec((vec(cell(), 3), select(&["\n", "\n", "\n", "\r\n", "\n\n", "\n# x;;\n", "\na;b;c\n", "\n;;\n"][..])), 1..30),
        copies in select(&[1, 1, 1, 1, 1, 1, 1, 40][..]),
        first in select(&["1;2;3\n", "1.5;2,5;$1,234\n"][..]),
        delimiter in select(&[";", ";", " "][..]),
        size in 1..300usize,
    ) {
        let rows: String = rows.iter().map(|(cells, end)| cells.join(";") + end).collect();
        let file = format!("a;b;c\n{}{}", first.repeat(190), rows.repeat(copies)).replace(';', delimiter);
        let reader = Reader::new().like(&read(format!("a;b;c\n{first}"))).all_as_text();
        let seen = |tables: Vec<Result<Table, ReadError>>| {
            let mut rows = Vec::new();
            for table in tables {
                let table = table.map_err(|error| (error.line(), error.problem().to_string()))?;
                let cells = |row| Vec::from_iter(table.columns().iter().map(|it| (it.spelling(row).into_owned(), it.cell(row))));
                rows.extend((0..table.rows()).map(|row| (table.line(row), cells(row))));
            }
            Ok::<_, (Option<usize>, String)>(rows)
        };
        let whole = seen(vec![reader.read_from("t.csv", file.as_bytes())]);
        prop_assert!(seen(chunks(&reader.chunk_rows(size), file.replace("\r\n", "\n").replace('\n', "\r"))) == whole);
    }

    /// Every line that has anything on it is the header, a row, or counted by a note.
    #[test]
    fn no_line_goes_unaccounted(
        lines in vec(select(&["1,2,a", "5,,b", "7,1,# 1", ",,", "", "# remark", "x,y,k", "9,9,Total", "2,1,Mean"][..]), 0..30),
        title in select(&["", "Trees\n", "# one\n# two\n"][..]),
        end in select(&["", "SUM,Total\n", "SUM,\nSource,,\n"][..]),
    ) {
        let body = format!("{}{}\n", "3,4,c\n".repeat(30), lines.join("\n"));
        let sum = |column| body.lines().filter_map(|line| line.split(',').nth(column)?.parse::<u32>().ok()).sum::<u32>();
        let file = format!("{title}x,y,k\n{body}{}", end.replace("SUM", &format!("{},{}", sum(0), sum(1))));
        let table = Reader::new().read_from("t", file.as_bytes());
        prop_assume!(!table.as_ref().is_err_and(|error| matches!(error.problem(), Problem::Subtotal)));
        let table = table?;
        let noted = table.notes().iter().map(|note| match *note {
            ReadNote::SkippedTitle { lines: rows, .. } | ReadNote::SkippedRows { rows, .. } => rows,
            ReadNote::SkippedTotals { .. } | ReadNote::SkippedUnits { .. } => 1,
            _ => 0,
        });
        prop_assert_eq!(1 + table.rows() + noted.sum::<usize>(), file.lines().filter(|line| !line.is_empty()).count());
    }

    #[test]
    fn no_bytes_panic(bytes in vec(any::<u8>(), 0..64), element in 8u8..15, sizes in vec(0u32..4, 1..4)) {
        exercise("t", &idx(element, &sizes, &bytes), 0);
        for start in [&b""[..], b"\x1f\x8b", b"\xff\xfe", b"\x93NUMPY\x01\0", b"PK\x03\x04", b"P5\n2 "] {
            exercise("t", &[start, &bytes].concat(), 0);
        }
    }

    #[test]
    fn decimals_equal_the_standard_parser(cells in vec("[-+]?[0-9]{1,10}(\\.[0-9]{1,12})?(e-?[0-9])?", 1..120)) {
        let table = read(format!("x\n{}", cells.join("\n")));
        for (row, cell) in cells.iter().enumerate() {
            prop_assert_eq!(table.columns()[0].number(row).to_bits(), cell.parse::<f64>()?.to_bits());
        }
    }

    #[test]
    fn long_numbers_are_rounded_correctly(cells in vec(long_number(), 1..100)) {
        let table = read(format!("x\n{}{}\n", long_start(), cells.join("\n")));
        for (row, cell) in (210..).zip(&cells) {
            prop_assert_eq!(table.columns()[0].number(row).to_bits(), cell.parse::<f64>()?.to_bits(), "{}", cell);
        }
    }

    #[test]
    fn what_is_written_is_read_back(
        rows in vec((prop::num::f64::NORMAL, "[a-c=+#][a-c,;|\" \t\n#]{0,6}[a-c]"), 1..40),
    ) {
        let mut csv = CsvWriter::new(Vec::new());
        csv.row(["x", "label"])?;
        for (value, label) in &rows {
            csv.f64(*value).text(label).end_row()?;
        }
        let reader = expecting(&["x", "label"], true);
        let table = read_with(&reader, csv.finish()?);
        prop_assert_eq!(table.rows(), rows.len());
        for (row, (value, label)) in rows.iter().enumerate() {
            prop_assert_eq!(table.columns()[0].number(row), *value);
            prop_assert_eq!(table.columns()[1].spelling(row), label.as_str());
        }
    }
}

#[test]
fn gaps_among_many_numbers_stay_in_their_rows() {
    let is_gap = |row: usize| row > 300 && row.is_multiple_of(7);
    let line = |row| if is_gap(row) { "1,\n".into() } else { format!("1,{row}.5\n") };
    let table = read(format!("a,x\n{}", (0..40_000).map(line).collect::<String>()));
    for row in 0..40_000 {
        assert_eq!(table.columns()[1].text(row), (!is_gap(row)).then(|| format!("{row}.5").into()));
    }
}

#[test]
fn doubles_of_every_size_are_read_back_exactly() {
    let mut cells = Vec::new();
    for (step, exponent) in (0..20_000).zip((-99..=99).cycle()) {
        let digits = 10.0 * f64::from(step + 1).sin();
        cells.extend([format!("{digits}e{exponent:+03}"), format!("{digits:.18}E{exponent:+03}")]);
        cells.push((digits * 10f64.powi(exponent % 20)).to_string());
    }
    let table = read(format!("x\n{}{}\n", long_start(), cells.join("\n")));
    for (row, cell) in (210..).zip(&cells) {
        assert_eq!(Ok(table.columns()[0].number(row)), cell.parse(), "{cell}");
    }
}
