//! Which rows are totals, and which only look so.

use super::*;

/// Rows 1 to 10, whose sums are 55, 550 and 385.
fn shops() -> String {
    (1..=10).map(|n| format!("Shop {n},{n},{},{}\n", 10 * n, n * n)).collect()
}

fn rows_with(end: &str) -> usize {
    read(format!("name,x,k,y\n{}{end}\n", shops())).rows()
}

#[test]
fn a_name_that_starts_like_a_total_is_data() {
    for end in ["Mean Bean Cafe,5.5,55,70", "Total Recall,5.5,,", "All-Bran,55,20,", "Mean,5.5,20,"]
    {
        assert_eq!(rows_with(end), 11, "{end}");
    }
    assert_eq!(read("name,x,y\nA,10,2\nB,30,9\nAll-Bran,40,4\n").rows(), 3);
    assert_eq!(read("name,x\nA,10\nB,30\nAll-Bran,40\n").rows(), 3);
}

#[test]
fn a_whole_label_needs_less_proof() {
    for end in [
        "Mean,5.5,55,70",
        "Total:,55,20,7",
        "Sum of sales,55,20,7",
        "Average,,,38.5",
        "mean,5.5,55,38.5\nstd,3,30,34",
    ] {
        assert_eq!(rows_with(end), 10, "{end}");
    }
    assert_eq!(read("name,x,y\nA,10,2\nB,30,9\nTotal général,40,11\n").rows(), 2);
}

#[test]
fn the_mean_of_a_few_rows_is_chance() {
    assert_eq!(read("a,b,rating\n2,1,Poor\n4,5,Good\n3,3,Average\n").rows(), 3);
}

#[test]
fn exact_sums_are_totals_whatever_their_label() {
    for end in ["合計,55,550,385", ",55,550,385", ",,,385", "Razem,55,550,385\nMean,5.5,55,38.5"]
    {
        assert_eq!(rows_with(end), 10, "{end}");
    }
    for end in ["Razem,,551,", "Shop 11,55,20,7"] {
        assert_eq!(rows_with(end), 11, "{end}");
    }
}

#[test]
fn sums_by_chance_are_data() {
    for values in [
        "1 1 2 4 8 16 32 64 128 256 512 1024",
        "1 2 4 8 16 32 64 128 256 512 1024 2048",
        "0 0 0 30 0 0 0 0 0 20 0 0 50",
        "1 0 1 1 1 0 1 1 1 1 8",
        "10 20 30 60",
        "90 -80 70 -60 50 -40 30 -20 40",
    ] {
        let table = read(format!("x\n{}\n", values.replace(' ', "\n")));
        assert_eq!(table.rows(), values.split(' ').count(), "{values}");
    }
    assert_eq!(read("a,b,or\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n").rows(), 4);
    assert_eq!(read("a,b,c,d\n1,2,5,7\n2,4,10,14\n3,6,15,21\n").rows(), 3);
}

#[test]
fn footnotes_go_with_the_totals_above_them() {
    assert_eq!(rows_with("Total,55,550,385\n,,,\nSource: IATA,,,"), 10);
    assert_eq!(rows_with("Shop 11,,,"), 11);
}

#[test]
fn subtotals_are_refused_with_their_line() {
    let grouped = |north: &str, south: &str| {
        format!("name,x,k,y\n{0}{north}\n{0}{south}\nGrand Total,110,1100,770\n", shops())
    };
    let file = grouped("North Total,55,550,385", "South Total,55,550,385");
    assert_has(try_read(&file).unwrap_err(), "line 12: this row is a total");
    let told = read_with(&Reader::new().keep_totals(), &file);
    assert_eq!((told.rows(), read_with(&Reader::new().like(&told), &file).rows()), (23, 23));
    assert_eq!(read(grouped("Total Wine,5,50,38", "Sum 41,55,20,3")).rows(), 23);
}

#[test]
fn a_total_in_the_first_row_is_refused() {
    let file = |first: &str| format!("name,x,k,y\n{first}\n{}", shops());
    assert_has(try_read(file("Total,55,550,385")).unwrap_err(), "line 2: this row is a total");
    assert_eq!(read(file("Total,5,50,38")).rows(), 11);
}
