//! Folders of images: their order, depth, transparency and colour.

use std::path::Path;

use image::{GrayImage, ImageBuffer, Luma, Rgba, RgbaImage};
use nn_table::{ColumnKind, ReadNote, Table};

use crate::{assert_has, contents, read};

fn save_grey(path: &Path, grey: u8) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    GrayImage::from_pixel(1, 1, Luma([grey])).save(path).unwrap();
}

#[test]
fn numbered_images_meet_their_own_targets() {
    let folder = tempfile::tempdir().unwrap();
    (8..12).for_each(|number| save_grey(&folder.path().join(format!("{number}.png")), number));
    let join = |targets| Table::read(folder.path()).unwrap().with_targets(read(targets));

    let unnamed = join("y\na\nb\nc\nd\n").unwrap();
    assert_eq!(contents(&unnamed), "c1: 8 9 10 11 | label: 8 9 10 11 | y: a b c d");
    assert_eq!(
        (unnamed.notes(), unnamed.columns()[1].kind()),
        (&[ReadNote::NumericOrder][..], ColumnKind::Id)
    );
    for named in
        ["image,y\n8,a\n9,b\n10,c\n11,d\n", "file,y\n8.png,a\n9.png,b\n10.png,c\n11.png,d\n"]
    {
        let table = join(named).unwrap();
        assert!(contents(&table).ends_with(": a b c d") && table.declared_targets() == [2]);
        assert_eq!(table.notes(), []);
    }
    let by_alphabet = join("file,y\n10.png,c\n11.png,d\n8.png,a\n9.png,b\n").unwrap_err();
    assert_has(by_alphabet, "line 2, column \"file\": expected the target of \"8.png\"");
}

#[test]
fn sixteen_bits_keep_their_shades() {
    let folder = tempfile::tempdir().unwrap();
    save_grey(&folder.path().join("a.png"), 7);
    ImageBuffer::from_pixel(1, 1, Luma([40u16])).save(folder.path().join("b.png")).unwrap();
    let table = Table::read(folder.path()).unwrap();
    assert_eq!(table.columns()[0].number(0), 7.0);
    assert!((table.columns()[0].number(1) - 255.0 * 40.0 / 65535.0).abs() < 1e-3);
}

#[test]
fn strokes_show_on_transparency_and_lost_colour_is_noted() {
    let folder = tempfile::tempdir().unwrap();
    for (name, stroke) in
        [("black", [0, 0, 0, 255]), ("red", [255, 0, 0, 255]), ("white", [255; 4])]
    {
        let image = RgbaImage::from_fn(2, 1, |x, _| Rgba(if x == 0 { stroke } else { [0; 4] }));
        image.save(folder.path().join(format!("{name}.png"))).unwrap();
    }
    std::fs::write(folder.path().join("notes.txt"), "").unwrap();
    let table = Table::read(folder.path()).unwrap();
    // Red has 21% of white's brightness.
    assert_eq!(contents(&table), "c1: 0 54 255 | c2: 255 255 0 | label: black red white");
    let skipped = ReadNote::SkippedFiles { files: 1, first: "notes.txt".into() };
    assert_eq!(table.notes(), [ReadNote::DroppedColour { images: 1 }, skipped]);
}

#[test]
fn deeper_folders_are_not_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    save_grey(&folder.path().join("cats/1.png"), 1);
    save_grey(&folder.path().join("cats/more/2.png"), 2);
    assert_has(
        Table::read(folder.path()).unwrap_err(),
        "more: images lie in a folder within a subfolder",
    );
}
