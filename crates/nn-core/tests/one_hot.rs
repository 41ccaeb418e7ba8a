//! Coded rows, against the definition of their expansion.

use nn_core::{OneHot, Random};
use proptest::{prelude::*, test_runner::RngSeed};

const CELLS: [f32; 10] = [0.0, 1.0, 2.0, 3.0, -1.0, -0.5, 1.5, 1e30, f32::INFINITY, f32::NAN];

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rows_and_their_parts_expand_by_the_definition(
        columns in prop::collection::vec(prop::option::weighted(0.5, 0..5usize), 0..8),
        rows in 0..4usize,
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let coded: Vec<f32> = (0..rows * columns.len()).map(|_| CELLS[random.below(CELLS.len())]).collect();
        let mut expected = Vec::new();
        for (&cell, column) in coded.iter().zip(columns.iter().cycle()) {
            match *column {
                None => expected.push(cell),
                Some(labels) => expected.extend((0..labels).map(|label| f32::from(label as f32 == cell))),
            }
        }

        let one_hot = OneHot::new(columns.iter().copied());
        assert_eq!(one_hot.columns(), columns.len());
        assert_eq!(one_hot.has_codes(), columns.iter().any(Option::is_some));
        let mut inputs = vec![7.0; rows * one_hot.width()];
        let counted = allocation_counter::measure(|| one_hot.expand(&mut inputs, &coded));
        assert_eq!((bits(&inputs), counted.count_total), (bits(&expected), 0));

        let width = if rows > 0 { one_hot.width() } else { 0 };
        for (start, end) in (0..width).flat_map(|start| (start..=width).map(move |end| (start, end))) {
            let mut part = vec![7.0; end - start];
            one_hot.expand_part(&mut part, start, &coded);
            assert_eq!(bits(&part), bits(&expected[start..end]));
        }
    }
}

#[test]
#[should_panic = "the rows do not fit"]
fn room_for_another_number_of_rows_panics() {
    OneHot::new([Some(2)]).expand(&mut [0.0; 2], &[0.0, 1.0]);
}
