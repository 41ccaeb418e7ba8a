//! The formats other than delimited text.

use nn_table::{ColumnKind, Format, Reader, Table};

use crate::{assert_has, complaint, contents, gzip, read};

pub fn idx(element: u8, sizes: &[u32], data: &[u8]) -> Vec<u8> {
    let header = [0, 0, element, sizes.len() as u8].into_iter();
    header.chain(sizes.iter().flat_map(|size| size.to_be_bytes())).chain(data.to_vec()).collect()
}

#[test]
fn idx_images_join_their_labels() {
    let images = read(gzip(&idx(8, &[2, 1, 3], &[0, 1, 2, 0, 254, 255])));
    let table = images.with_targets(read(idx(8, &[2], &[7, 3]))).unwrap();
    assert_eq!(contents(&table), "c1: 0 0 | c2: 1 254 | c3: 2 255 | target: 7 3");
    assert_eq!((table.image_shape(), table.declared_targets()), (Some((1, 3)), &[3][..]));
    let [first, .., label] = table.columns() else { panic!("expected four columns") };
    assert!(first.is_pixels() && first.kind() == ColumnKind::Number && !label.is_pixels());

    let mut block = [0.0; 8];
    table.gather(&[1, 2, 3, 0], &[1, 0], &mut block);
    assert_eq!(block, [254.0, 255.0, 3.0, 0.0, 1.0, 2.0, 7.0, 0.0]);
}

#[test]
fn idx_elements_are_big_endian_and_counted() {
    assert_eq!(contents(&read(idx(0x0b, &[1], &[0xff, 0xfe]))), "c1: -2");
    assert_eq!(contents(&read(idx(0x0d, &[1], &[0x3f, 0xc0, 0, 0]))), "c1: 1.5");
    assert_has(complaint(idx(8, &[2, 2], &[1, 2, 3])), "promises 4 values, but the file has 3");
    assert_has(complaint(idx(8, &[2], &[1, 2, 3])), "goes on after the 2 values");
    assert_has(complaint(idx(8, &[u32::MAX; 3], &[])), "past the limit");
    let counted = allocation_counter::measure(|| drop(complaint(idx(0x0e, &[1 << 20, 1000], &[]))));
    assert!(counted.bytes_max < 1 << 20);
}

#[test]
fn fann_outputs_are_targets_and_one_hot_ones_are_classes() {
    let xor = read("2 2 1\n-1 1\n1\n\n1 1 -1\n");
    assert_eq!(contents(&xor), "c1: -1 1 | c2: 1 1 | target: 1 -1");
    assert_eq!((xor.format(), xor.declared_targets(), xor.line(1)), (&Format::Fann, &[2][..], 5));
    let classes = read("2 1 3\n0.5\n0 0 1\n0.7\n1 0 0\n");
    assert_eq!(contents(&classes), "c1: 0.5 0.7 | target: 2 0");
    assert_eq!(classes.columns()[1].kind(), ColumnKind::Category);
    assert_eq!(contents(&read("1 1 2\n5\n1 1\n")), "c1: 5 | target1: 1 | target2: 1");
    assert_eq!(read("1 3 3\n1 2 3\n4 5 6\n").format(), &Format::Fann);
}

#[test]
fn fann_counts_are_checked() {
    assert_has(complaint("3 2 1\n0 0\n0\n0\n1\n1 1\n0\n"), "line 4: expected 2 cells, found 1");
    assert_has(complaint("3 2 1\n0 0\n0\n"), "promises 3 pairs, but the file has 1");
    assert_has(complaint("1 2 1\n0 0\n0\n1 1\n0\n"), "line 4: the file goes on");
    assert_has(complaint("99999999999 2 1\n0 0\n0\n"), "past the limit");
}

#[test]
fn som_pak_has_gaps_comments_and_labels() {
    let table = read("# birds\n2\n1 x dove\n# more\n3 4\n5 6 hen weight=2\n");
    assert_eq!(contents(&table), "c1: 1 3 5 | c2: _ 4 6 | label: dove _ hen");
    assert_eq!((table.format(), table.declared_targets()), (&Format::SomPak, &[2][..]));
    assert_has(complaint("3\n1 2 3\n4 5\n"), "line 3: expected 3 cells, found 2");
    assert_eq!(contents(&read("2\n1\n3\n")), "c1: 2 1 3");
}

#[test]
fn arff_declares_its_columns() {
    let head = "% Trees\n@RELATION trees\n\n@attribute 'leaf size' real\n@ATTRIBUTE\tsite {1, 2}\n@attribute kind{oak,'red, elm'}\n@data\n";
    let table =
        read(format!("{head}1.5,2,oak\n% more\n?, 1, 'red, elm'\n{{0 3, 1 2}}\n4,1,\"it's\"\n"));
    assert_eq!(
        contents(&table),
        "leaf size: 1.5 _ 3 4 | site: 2 1 2 1 | kind: oak red, elm oak it's"
    );
    assert_eq!((table.format(), table.columns()[1].kind()), (&Format::Arff, ColumnKind::Category));
    assert_has(complaint(format!("{head}1,2\n")), "line 8: expected 3 cells, found 2");
    let declared = read("@relation r\n@attribute zone {NA,null}\n@data\nNA\nnull\n?\n");
    assert_eq!(contents(&declared), "zone: NA null _");
}

#[test]
fn a_target_table_must_match_in_length_and_order() {
    let join = |targets| read("id,x\n4,0.5\n9,0.7\n").with_targets(read(targets));
    assert_eq!(contents(&join("id,y\n4,a\n9,b\n").unwrap()), "id: 4 9 | x: 0.5 0.7 | y: a b");
    assert_has(join("id,y\n9,b\n4,a\n").unwrap_err(), "line 2, column \"id\"");
    assert_has(join("y\n1\n").unwrap_err(), "expected 2 rows, found 1");
}

#[test]
fn an_array_takes_a_models_names() {
    let reader = crate::expecting(&["a", "b"], true);
    assert_eq!(contents(&crate::read_with(&reader, idx(8, &[1, 2], &[5, 6]))), "a: 5 | b: 6");
}

#[test]
fn a_missing_file_is_named() {
    assert_has(Table::read("no/such.csv").unwrap_err(), "no/such.csv: ");
}

#[cfg(feature = "arrays")]
#[test]
fn numpy_arrays_are_read_in_either_order() {
    let table = Table::read(crate::fixture("fortran.npy")).unwrap();
    let mut block = [0.0; 12];
    table.gather(&[0, 1, 2, 3, 4, 5], &[0, 1], &mut block);
    assert_eq!(block, std::array::from_fn(|index| index as f64 / 4.0));

    let images = Table::read(crate::fixture("images.npy")).unwrap();
    let table = images.with_targets(Table::read(crate::fixture("one_hot.npy")).unwrap()).unwrap();
    assert_eq!(table.image_shape(), Some((2, 3)));
    assert!(table.columns()[5].is_pixels());
    assert!(contents(&table).ends_with("c6: 100 220 | target: 2 0"));

    assert_eq!(
        contents(&Table::read(crate::fixture("halves.npy")).unwrap()),
        "c1: 0.5 65504 | c2: -2 _"
    );

    let floats = Reader::new().missing("-999").read(crate::fixture("floats.npy")).unwrap();
    let column = &floats.columns()[0];
    assert_eq!((column.spelling(0).as_ref(), column.gaps()), ("0.1", 2));
    assert_has(column.require_numbers().unwrap_err(), "row 4, column \"c1\": expected a finite");
}

#[cfg(feature = "arrays")]
#[test]
fn numpy_arrays_of_text_are_labels() {
    assert_eq!(contents(&Table::read(crate::fixture("words.npy")).unwrap()), "c1: a b");
    let bytes = Table::read(crate::fixture("bytes.npy")).unwrap();
    assert_eq!(contents(&bytes), "c1: oak elm | c2: 1.5 _");
    let file = std::fs::read(crate::fixture("words.npy")).unwrap();
    assert_has(complaint(&file[..file.len() - 1]), "not a valid NumPy file");
}

#[cfg(feature = "arrays")]
#[test]
fn a_numpy_header_is_not_trusted() {
    let npy = |shape: &str| {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}\n");
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat()
    };
    assert_has(complaint(npy("(4294967296, 4294967296, 2)")), "past the limit");
    assert_has(complaint(npy("(3,)")), "promises 3 values, but the file has 0");
    assert_has(complaint(npy("()")), "no columns");
    assert_has(complaint(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"), "claims 4294967295 bytes");
}

#[cfg(feature = "workbook")]
#[test]
fn a_workbook_follows_the_same_rules_as_text() {
    let table = Table::read(crate::fixture("report.xlsx")).unwrap();
    assert_eq!(
        contents(&table),
        "day: 1970-01-02 1970-01-03 1970-01-04 12:00:00 | mass: 1.234 _ 2.5 | kind: a b 1 c \
         | ok: TRUE FALSE TRUE | ratio: 1 #DIV/0! 3"
    );
    assert_eq!(table.columns()[0].times().unwrap(), [86_400.0, 172_800.0, 302_400.0]);
    assert_has(&table.notes()[0], "read sheet \"Data\", not \"Notes\"");
    assert_has(table.columns()[4].require_numbers().unwrap_err(), "row 5, column \"ratio\"");

    let sheet = |name| Reader::new().sheet(name).read(crate::fixture("report.xlsx"));
    assert_eq!(sheet("2").unwrap().rows(), 3);
    assert_has(sheet("Date").unwrap_err(), "the sheets are \"Notes\", \"Data\"");
    assert_has(Table::read(crate::fixture("far.xlsx")).unwrap_err(), "cells in a sheet");
}

#[cfg(feature = "images")]
#[test]
fn a_folder_gives_one_labelled_row_for_each_image() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    assert_has(Table::read(folder.path()).unwrap_err(), "no PNG");
    std::fs::write(path("B.pgm"), "P2\n2 1\n255\n10 20\n").unwrap();
    std::fs::write(path("A.pbm"), "P1\n2 1\n1 0\n").unwrap();
    std::fs::write(path("notes.txt"), "not an image").unwrap();
    let black_then_clear = [0, 255, 0, 0];
    image::save_buffer(path("C.png"), &black_then_clear, 2, 1, image::ColorType::La8).unwrap();
    std::fs::create_dir(path("D")).unwrap();
    image::save_buffer(path("D/1.bmp"), &[30, 40], 2, 1, image::ColorType::L8).unwrap();

    let table = Table::read(folder.path()).unwrap();
    assert_eq!(contents(&table), "c1: 0 10 0 30 | c2: 255 20 255 40 | label: A B C D");
    assert_eq!((table.image_shape(), table.declared_targets()), (Some((1, 2)), &[2][..]));
    assert_eq!(contents(&Table::read(path("B.pgm")).unwrap()), "c1: 10 | c2: 20 | label: B");

    std::fs::write(path("E.pbm"), "P1\n1 2\n1 0\n").unwrap();
    assert_has(Table::read(folder.path()).unwrap_err(), "E.pbm: expected 2×1 pixels");
    assert_has(complaint("P5\n60000 60000\n255\n"), "past the limit");
}

#[cfg(feature = "images")]
#[test]
fn a_photograph_is_turned_upright() {
    // Pillow shows it as 8 wide and 16 high, black above white.
    let table = Table::read(crate::fixture("turned.jpg")).unwrap();
    assert_eq!(table.image_shape(), Some((16, 8)));
    let is_white = |pixel: usize| table.columns()[pixel].number(0) > 250.0;
    assert!((0..128).all(|pixel| is_white(pixel) == (pixel >= 64)));
}

#[cfg(not(feature = "workbook"))]
#[test]
fn a_format_whose_feature_is_off_names_it() {
    assert_has(complaint(b"PK\x03\x04"), "the `workbook` feature");
}
