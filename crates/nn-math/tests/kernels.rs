//! Every kernel against a plain reference, on every instruction set that the processor has.

use std::sync::Mutex;

use nn_math::{
    Buffer, Matrix, Order, Random, Real, Samples, Start, Threads, View, kernel, product,
    simd::{self, Isa, sweep},
    vector,
};
use proptest::{prelude::*, test_runner::RngSeed};

/// The choice of instruction set belongs to the whole process, so tests take turns.
fn on_each_isa(mut check: impl FnMut(Isa)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    for isa in Isa::available() {
        assert!(isa.select());
        check(isa);
    }
}

/// Small whole numbers, whose sums are exact in any order, with NaN in the padding.
fn whole_numbers<T: Real>(
    rows: usize,
    columns: usize,
    by_rows: bool,
    random: &mut Random,
) -> Matrix<T> {
    let mut matrix =
        Matrix::zeros(rows, columns, if by_rows { Order::RowMajor } else { Order::ColumnMajor });
    matrix.values_mut().fill(T::NAN);
    matrix.view_mut().fill_with(|_, _| T::of(random.below(17) as f64 - 8.0));
    matrix
}

/// The bits of `variant` choose the three layouts, whether operands are padded, and the start.
/// From 48 on, A is mostly zeros.
fn check_product<T: Real>(rows: usize, columns: usize, depth: usize, variant: usize) {
    let random = &mut Random::new(variant as u64);
    let mut a = whole_numbers::<T>(rows, depth, variant & 1 == 0, random);
    if variant >= 48 {
        a.view_mut().fill_with(|_, _| {
            T::of(if random.chance(0.05) { random.below(8) as f64 + 1.0 } else { 0.0 })
        });
    }
    let b = whole_numbers::<T>(depth, columns, variant & 2 == 0, random);
    let mut before = whole_numbers::<T>(rows, columns, variant & 4 == 0, random);
    before
        .values_mut()
        .iter_mut()
        .filter(|value| value.is_gap())
        .for_each(|value| *value = T::ZERO);
    let bias: Vec<T> = (0..columns).map(|column| T::of(column as f64)).collect();
    let lines = |matrix: &Matrix<T>| -> Vec<T> {
        (0..matrix.shape().lines()).flat_map(|line| matrix.view().line(line).to_vec()).collect()
    };
    let (a_lines, b_lines) = (lines(&a), lines(&b));
    let operand = |matrix: &'_ Matrix<T>| {
        let dense = nn_math::Shape::dense(matrix.shape().lines(), matrix.shape().line_len());
        if matrix.shape().order() == Order::RowMajor { dense } else { dense.transpose() }
    };
    let (left, right) = match variant & 8 {
        0 => (a.view(), b.view()),
        _ => (View::new(&a_lines, operand(&a)), View::new(&b_lines, operand(&b))),
    };
    let start = [Start::Zero, Start::Row(&bias), Start::Keep][variant / 16 % 3];
    let mut expected = before.clone();
    expected.view_mut().fill_with(|row, column| {
        let first = [T::ZERO, bias[column], before.view().get(row, column)][variant / 16 % 3];
        (0..depth).fold(first, |sum, k| sum + left.get(row, k) * right.get(k, column))
    });
    on_each_isa(|isa| {
        let mut dest = before.clone();
        product(dest.view_mut(), start, left, right);
        assert!(
            dest.values() == expected.values(),
            "{isa:?} {rows}×{columns}×{depth}, variant {variant}"
        );
    });
}

#[test]
fn products_are_exact_at_every_small_size() {
    for size in 0..=66 {
        for variant in 0..48 {
            for (rows, columns, depth) in [
                (size, 19, 5),
                (1, size, 7),
                (9, size, 1),
                (10, size, 3),
                (3, 5, size),
                (9, 5, size),
            ] {
                check_product::<f32>(rows, columns, depth, variant);
                check_product::<f64>(rows, columns, depth, variant);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(80) })]

    #[test]
    fn products_are_exact_across_cache_blocks(sizes in [1..40usize, 1..140usize, 1..700usize], turn in 0..3usize, variant in 0..96usize) {
        let [rows, columns, depth] = [0, 1, 2].map(|index| sizes[(index + turn) % 3]);
        check_product::<f32>(rows, columns, depth, variant);
        check_product::<f64>(rows, columns, depth, variant);
    }
}

/// A row of B that is zero has the effect of a zero in A, but is never skipped.
fn check_skipping<T: Real>(rows: usize, columns: usize, depth: usize, variant: usize) {
    let random = &mut Random::new(variant as u64);
    let [mut a, mut b] = [(rows, depth, variant & 1 == 0), (depth, columns, variant & 2 == 0)].map(
        |(rows, columns, by_rows)| {
            let mut matrix = whole_numbers::<T>(rows, columns, by_rows, random);
            matrix.view_mut().fill_with(|_, _| T::of(random.normal()));
            matrix
        },
    );
    let (full, used): (_, Vec<bool>) =
        (a.clone(), (0..depth).map(|_| random.chance(0.06)).collect());
    a.view_mut().fill_with(|row, k| if used[k] { full.view().get(row, k) } else { T::ZERO });
    let given = b.clone();
    b.view_mut().fill_with(|k, column| if used[k] { given.view().get(k, column) } else { T::ZERO });
    let bias = vec![T::of(0.3); columns];
    on_each_isa(|isa| {
        let [skipped, whole] = [(&a, &given), (&full, &b)].map(|(a, b)| {
            let mut dest = Matrix::zeros(rows, columns, Order::RowMajor);
            product(dest.view_mut(), Start::Row(&bias), a.view(), b.view());
            dest
        });
        assert!(
            skipped.values() == whole.values(),
            "{isa:?} {rows}×{columns}×{depth}, variant {variant}"
        );
    });
}

#[test]
fn skipping_zeros_changes_no_bit() {
    for (rows, columns, depth) in [(33, 130, 301), (142, 50, 64), (8, 99, 777), (129, 17, 200)] {
        for variant in 0..4 {
            check_skipping::<f32>(rows, columns, depth, variant);
            check_skipping::<f64>(rows, columns, depth, variant);
        }
    }
}

fn check_slices<T: Real>(len: usize) {
    let random = &mut Random::new(len as u64);
    let source = whole_numbers::<T>(3, len, true, random);
    let (a, b) = (source.view().line(0), source.view().line(1));
    let pairs = || a.iter().zip(b).map(|(&a, &b)| (a, b));
    on_each_isa(|_| {
        assert_eq!(vector::dot(a, b), pairs().map(|(a, b)| a * b).sum());
        assert_eq!(vector::squared_distance(a, b), pairs().map(|(a, b)| (a - b) * (a - b)).sum());
        let mut blended = a.to_vec();
        vector::blend(&mut blended, T::of(2.0), b, T::of(-0.5));
        vector::scale(&mut blended, T::of(2.0));
        assert!(blended.iter().copied().eq(pairs().map(|(a, b)| T::of(4.0) * a - b)));
        vector::add(&mut blended, a, b);
        assert!(blended.iter().copied().eq(pairs().map(|(a, b)| a + b)));
        assert!(vector::all_finite(a));
        for place in 0..len {
            let mut spoiled = a.to_vec();
            spoiled[place] = T::INFINITY;
            assert!(!vector::all_finite(&spoiled));
            spoiled[place] = T::NAN;
            assert!(!vector::all_finite(&spoiled));
            let gap = (a[place] - b[place]) * (a[place] - b[place]);
            assert_eq!(vector::squared_distance(&spoiled, b) + gap, vector::squared_distance(a, b));
        }
        let dense = Samples::from(source.view());
        for order in [Order::RowMajor, Order::ColumnMajor].into_iter().filter(|_| len > 0) {
            let mut gathered = Matrix::default();
            gathered.gather(dense.view(), &[2, 0, 2], order);
            assert_eq!(Samples::from(gathered.view()), dense.select(&[2, 0, 2]));
        }
    });
}

#[test]
fn slice_kernels_are_exact_at_every_small_size() {
    (0..=80).for_each(check_slices::<f32>);
    (0..=80).for_each(check_slices::<f64>);
}

kernel! {
    fn elementary<T, V>(isa, which: usize, values: &mut [T]) {
        sweep::<V, 1, 0>(isa, [values], [], |[x], []| [[simd::exp, simd::sigmoid, simd::tanh, simd::ln][which](x)]);
    }
}

fn check_elementary<T: Real>(largest: f64) {
    let random = &mut Random::new(0);
    let references: [fn(f64) -> f64; 4] =
        [f64::exp, |x| 1.0 / (1.0 + (-x).exp()), f64::tanh, f64::ln];
    for (which, reference) in references.into_iter().enumerate() {
        let draws = (0..20_000)
            .map(|index| random.uniform(-1.0, 1.0) * [largest, 10.0, 1.0, 1e-4][index % 4]);
        let inputs: Vec<T> = draws.map(|x| T::of(if which == 3 { x.exp() } else { x })).collect();
        on_each_isa(|isa| {
            let mut outputs = inputs.clone();
            elementary(which, &mut outputs);
            for (x, y) in inputs.iter().zip(outputs) {
                let exact = reference(x.widen());
                let error = (y.widen() - exact).abs();
                assert!(
                    error <= 3.0 * T::EPSILON.widen() * exact.abs(),
                    "{isa:?} {which}: {x} gave {y}, not {exact}"
                );
                assert!(which == 0 || which == 3 || y.abs() <= T::ONE);
            }
        });
    }
    on_each_isa(|_| {
        for (which, limits) in [(1, [0.0, 0.0, 0.5, 1.0, 1.0]), (2, [-1.0, -1.0, 0.0, 1.0, 1.0])] {
            let mut values =
                [f64::NEG_INFINITY, -1e4, 0.0, 1e4, f64::INFINITY, f64::NAN].map(T::of);
            elementary(which, &mut values);
            assert_eq!(values[..5], limits.map(T::of));
            assert!(values[5].is_gap());
        }
        let mut values = [-T::INFINITY, T::ZERO];
        elementary(0, &mut values);
        assert_eq!(values, [T::ZERO, T::ONE]);
    });
}

#[test]
fn elementary_functions_are_within_three_epsilons_and_exact_in_their_limits() {
    check_elementary::<f32>(86.0);
    check_elementary::<f64>(700.0);
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn buffers_and_their_clones_are_aligned() {
    for len in 1..50 {
        let buffer = Buffer::<f32>::zeros(len);
        assert_eq!(
            (buffer.len(), buffer.as_ptr().addr() % 64, buffer.clone().as_ptr().addr() % 64),
            (len, 0, 0)
        );
    }
}

#[test]
fn draws_follow_the_published_generator() {
    // SplitMix64's first outputs for seed 0 are the state; xoshiro256++ gives rotl(s0 + s3, 23) + s0.
    let (s0, s3) = (0xe220_a839_7b1d_cdaf_u64, 0xf88b_b8a8_724c_81ec_u64);
    let first = s0.wrapping_add(s3).rotate_left(23).wrapping_add(s0);
    assert_eq!(Random::new(0).word(), first);
    assert_eq!(Random::new(0).below(256), (first >> 56) as usize);
    assert_eq!(Random::new(0).uniform(0.0, 1.0), (first >> 11) as f64 / 2f64.powi(53));
}

#[test]
fn normal_draws_and_shuffles_have_the_right_distribution() {
    let random = &mut Random::new(1);
    let draws: Vec<f64> = (0..40_000).map(|_| random.normal()).collect();
    let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / 40_000.0;
    assert!(
        moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.03 && (moment(4) - 3.0).abs() < 0.2
    );
    let mut counts = std::collections::HashMap::new();
    for _ in 0..6000 {
        let mut items = [0, 1, 2];
        random.shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|count| (880..1120).contains(count)));
}

#[test]
fn threads_run_every_job_once_and_keep_the_order() {
    assert_eq!(
        Threads::all().map(37, |job| job * job),
        (0..37).map(|job| job * job).collect::<Vec<_>>()
    );
    let mut items = [0; 10];
    Threads::all().each_chunk(&mut items, 4, |index, chunk| {
        chunk.iter_mut().for_each(|item| *item += index + 1)
    });
    assert_eq!(items, [1, 1, 1, 1, 2, 2, 2, 2, 3, 3]);
}

#[test]
fn samples_refuse_ragged_input() {
    assert!(Samples::new(vec![1.0; 5], 2).is_err() && Samples::new(vec![1.0], 0).is_err());
    let error = Samples::from_rows([vec![1.0, 2.0], vec![3.0]]).unwrap_err();
    assert_eq!(error, nn_math::Error::RaggedRow { row: 1, expected: 2, found: 1 });
    let samples = Samples::from([[1.0, 2.0], [3.0, f64::NAN]]);
    assert_eq!(samples.to_matrix()[(1, 0)], 3.0);
}

#[test]
fn cholesky_agrees_with_nalgebra() {
    on_each_isa(check_cholesky);
}

fn check_cholesky(_: Isa) {
    let random = &mut Random::new(2);
    let mut cholesky = nn_math::Cholesky::default();
    for size in [70, 1, 5, 24, 25, 50] {
        let root = Samples::from_fn(size, size, |_, _| random.normal()).to_matrix();
        let a = &root * root.transpose();
        let shifted = &a + nn_math::nalgebra::DMatrix::identity(size, size) * 0.5;
        let upper =
            Samples::from_fn(
                size,
                size,
                |row, column| if row <= column { a[(row, column)] } else { f64::NAN },
            );
        let mut x: Vec<f64> = (0..size).map(|_| random.normal()).collect();
        let inverse = shifted.try_inverse().unwrap();
        let expected = &inverse * nn_math::nalgebra::DVector::from_column_slice(&x);
        cholesky.solve(upper.view(), 0.5, &mut x).unwrap();
        assert!(x.iter().zip(&expected).all(|(x, expected)| (x - expected).abs() < 1e-10));
        assert!(
            (cholesky.inverse_trace(upper.view(), 0.5).unwrap() - inverse.trace()).abs() < 1e-10
        );
        assert!(cholesky.solve(upper.view(), -1e4, &mut x).is_err());
    }
}

#[test]
fn principal_components_agree_with_the_eigenvectors_of_the_covariance() {
    on_each_isa(check_principal_components);
}

fn check_principal_components(_: Isa) {
    for columns in [1, 3, 40] {
        let random = &mut Random::new(3);
        let samples = Samples::from_fn(300, columns, |_, column| {
            50.0 + random.normal() * 9.0 / (1 + column) as f64
        });
        let found = nn_math::PrincipalComponents::of(&samples, 2).unwrap();
        let centred = Samples::from_fn(300, columns, |row, column| {
            samples.row(row)[column] - found.mean[column]
        })
        .to_matrix();
        assert!(centred.row_sum().amax() < 1e-9);
        let eigen = (centred.transpose() * &centred / 300.0).svd(true, false);
        assert_eq!(found.variances.len(), columns.min(2));
        for (index, direction) in found.directions.iter().enumerate() {
            let cosine = vector::dot(direction, eigen.u.as_ref().unwrap().column(index).as_slice());
            assert!(
                (cosine.abs() - 1.0).abs() < 1e-9
                    && (found.variances[index] - eigen.singular_values[index]).abs() < 1e-8
            );
        }
    }
    assert!(nn_math::PrincipalComponents::of(&Samples::from([[f32::INFINITY], [1.0]]), 1).is_err());
}
