//! Pictures of small models whose answers can be worked out by hand.

mod charts;
mod maps;
mod models;
mod output;

use nn_plot::{Kind, Model, Plot, Table};
use roxmltree::{Document, Node};

fn table(model: &Model, csv: &str) -> Table {
    model.encoding().reader().read_from("rows.csv", csv.as_bytes()).unwrap()
}

/// The SVG of a kind, with these rows unless there are none.
fn draw(model: &Model, kind: Kind, csv: &str) -> Svg {
    let (table, plot) = ((!csv.is_empty()).then(|| table(model, csv)), Plot::new(model).kind(kind));
    Svg::of(&table.iter().fold(plot, Plot::data))
}

struct Svg(String);

impl Svg {
    fn of(plot: &Plot<'_>) -> Self {
        let svg = plot.draw().unwrap().to_svg();
        assert_eq!(svg, plot.draw().unwrap().to_svg(), "a second drawing differs");
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        Self(svg)
    }

    fn each<T>(&self, tag: &str, read: impl Fn(Node<'_, '_>) -> Option<T>) -> Vec<T> {
        let document = Document::parse(&self.0).unwrap();
        document.descendants().filter(|node| node.has_tag_name(tag)).filter_map(read).collect()
    }

    fn texts(&self) -> Vec<String> {
        self.each("text", |node| node.text().map(String::from))
    }

    /// Each fact is a whole text, or a whole part of a caption.
    #[track_caller]
    fn shows(&self, facts: &[&str]) -> &Self {
        let texts = self.texts();
        for fact in facts {
            let is_shown =
                texts.iter().flat_map(|text| text.split(" · ")).any(|part| part == *fact);
            assert!(is_shown, "{fact:?} is not among {texts:?}");
        }
        self
    }

    /// Where a text stands.
    fn places(&self, text: &str) -> Vec<(f64, f64)> {
        self.each("text", |node| place(node).filter(|_| node.text() == Some(text)))
    }

    /// The places of a class's markers, the legend's last.
    fn markers(&self, class: usize) -> Vec<(f64, f64)> {
        let is_of_class = |node: Node<'_, '_>| {
            node.attributes().any(|link| link.value().starts_with(&format!("#m{class}r")))
        };
        self.each("use", |node| place(node).filter(|_| is_of_class(node)))
    }
}

fn place(node: Node<'_, '_>) -> Option<(f64, f64)> {
    node.attribute("x")?.parse().ok().zip(node.attribute("y")?.parse().ok())
}

/// The numbers in an attribute, where they are apart.
fn numbers(text: &str) -> Vec<f64> {
    let is_between = |character: char| !matches!(character, '0'..='9' | '.' | '-');
    text.split(is_between).filter_map(|word| word.parse().ok()).collect()
}
