//! What holds for every picture: its choice, its text, its size and its file.

use nn_plot::{
    Error, Kind, Model, Plot, Table,
    io::{
        Column, Scale, Trained,
        networks::{Activation, Cells, Lattice, Layer, Random},
    },
};

use crate::{Svg, draw, models::*, table};

#[test]
fn the_default_is_the_most_useful_view() {
    let rows = "a,b,c,s,z,side\n1,1,1,1,1,low\n";
    for (model, alone, with_data) in [
        (map(Lattice::new(2, 2, Cells::Hexagonal).unwrap()), Some(Kind::UMatrix), Kind::UMatrix),
        (sides(["low", "high"]), Some(Kind::Regions), Kind::Regions),
        (plane(), Some(Kind::Network), Kind::Fit),
        (swap(), Some(Kind::Weights), Kind::Projection),
        (memory(), Some(Kind::Patterns), Kind::Recall),
        (counter(None), None, Kind::Series),
    ] {
        let table = table(&model, rows);
        assert_eq!(Plot::new(&model).draw().ok().map(|picture| picture.kind()), alone);
        assert_eq!(Plot::new(&model).data(&table).draw().unwrap().kind(), with_data);
        // One row is also data without any spread.
        for &kind in Kind::ALL {
            let plot = Plot::new(&model).data(&table).kind(kind);
            match plot.draw() {
                Err(Error::Unsuitable { alone, with_data, .. }) => {
                    assert!(!alone.contains(&kind) && !with_data.contains(&kind));
                }
                Err(error) => assert!(matches!(error, Error::NoRows(_)) && kind == Kind::Fit),
                Ok(_) => assert!(!Svg::of(&plot).texts().is_empty()),
            }
        }
    }
}

#[test]
fn a_refusal_lists_the_kinds_that_suit() {
    let model = plane();
    let refusal = |plot: Plot<'_>| {
        let error = plot.draw().unwrap_err();
        assert!(error.is_bad_setting());
        error.to_string()
    };
    assert_eq!(
        refusal(Plot::new(&model).kind(Kind::Fit)),
        "the kind fit needs data; this model has: regions, network, weights; and with data: fit"
    );
    assert!(refusal(Plot::new(&model).kind(Kind::Curve)).contains("a history of epochs"));
    assert!(refusal(Plot::new(&model).steps(3)).contains("applies to the kind series"));
    assert_eq!("learning-curve".parse::<Kind>().unwrap(), Kind::Curve);
    assert!("pie".parse::<Kind>().unwrap_err().to_string().contains("u-matrix, hits"));
}

#[test]
fn labels_stay_text() {
    let model = sides(["</text><a b=\"&\">", "日本\u{1}\u{ffff}\u{202e}"]);
    for kind in [Kind::Regions, Kind::Network] {
        let svg = draw(&model, kind, "");
        svg.shows(&["</text><a b=\"&\">", r"日本\u{1}\u{ffff}\u{202e}"]);
        assert!(svg.each("a", |_| Some(())).is_empty());
    }
}

#[test]
fn forty_classes_have_forty_markers_and_names() {
    let labels: Vec<String> =
        (0..40).map(|class| format!("{0}{class}{0}", "long ".repeat(30))).collect();
    let network = Trained::Perceptron(Layer::<f32>::zeros(2, 40, Activation::LINEAR).unwrap());
    let model = Model::new(encoding(&["a", "b"], Scale::NONE, classes(&labels)), network).unwrap();
    let svg = draw(&model, Kind::Regions, "");
    let distinct = |all: Vec<String>| std::collections::BTreeSet::from_iter(all).len();
    let looks = svg.each("path", |node| {
        node.attribute("id").and(Some(node.attribute("d")?.to_owned() + node.attribute("fill")?))
    });
    assert_eq!(distinct(looks), 40);
    // The legend's names, and the one region's.
    assert_eq!(distinct(svg.texts().into_iter().filter(|text| text.contains('…')).collect()), 41);
}

#[test]
fn many_rows_make_a_small_file_that_keeps_the_outlier() {
    let mut random = Random::new(0);
    let mut noise = |name| Column::numbers(name, (0..100_000).map(|_| random.normal()).collect());
    let spike = (0..100_000).map(|row| if row == 54_321 { 99.0 } else { f64::from(row % 7) });
    let columns = [noise("a"), noise("b"), noise("s"), Column::numbers("z", spike.collect())];
    let table = Table::from_columns(columns).unwrap();
    for (model, kind) in [
        (plane(), Kind::Fit),
        (plane(), Kind::Regions),
        (swap(), Kind::Projection),
        (counter(None), Kind::Series),
    ] {
        let svg = Svg(Plot::new(&model).data(&table).kind(kind).draw().unwrap().to_svg());
        assert!(svg.0.len() < 400_000, "{kind}: {} bytes", svg.0.len());
        let outliers = svg.markers(0).iter().filter(|(x, _)| *x > 400.0).count();
        assert!(kind != Kind::Fit || outliers == 1);
    }
}

#[test]
fn the_name_of_the_file_chooses_the_format() {
    let (folder, picture) = (tempfile::tempdir().unwrap(), Plot::new(&plane()).draw().unwrap());
    let path = |name: &str| folder.path().join(name);
    picture.save(path("plane.SVG")).unwrap();
    assert_eq!(std::fs::read_to_string(path("plane.SVG")).unwrap(), picture.to_svg());
    assert!(matches!(picture.save(path("plane.gif")), Err(Error::UnknownFormat { .. })));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(feature = "png")]
#[test]
fn a_png_is_twice_the_size_and_tells_any_labels_apart() {
    let picture = |label| Plot::new(&sides([label, "x"])).kind(Kind::Network).draw().unwrap();
    let (svg, png) = (Svg(picture("p").to_svg()), picture("p").to_png().unwrap());
    let width: u32 = svg.each("svg", |node| node.attribute("width")?.parse().ok())[0];
    assert_eq!((&png[1..4], &png[16..20]), (&b"PNG"[..], &(2 * width).to_be_bytes()[..]));
    assert!(png == picture("p").to_png().unwrap() && png != picture("q").to_png().unwrap());
    assert!(picture("日").to_png().unwrap() != picture("本").to_png().unwrap());
}
