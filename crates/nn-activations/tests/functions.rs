//! The functions against their definitions, and the derivatives against finite differences.

use nn_activations::{
    Activation, Error,
    math::{Order, Shape, ViewMut, simd::Isa},
};

type Definition = (&'static str, fn(f64) -> f64);

const DEFINITIONS: [Definition; 11] = [
    ("linear:-2.5", |x| -2.5 * x),
    ("ramp:2,-1,3", |x| (2.0 * x).clamp(-1.0, 3.0)),
    ("threshold:0.5,-2,3", |x| if x >= 0.5 { 3.0 } else { -2.0 }),
    ("sign", |x| if x >= 0.0 { 1.0 } else { -1.0 }),
    ("sigmoid:2", |x| 1.0 / (1.0 + (-2.0 * x).exp())),
    ("bipolar-sigmoid:3", |x| 2.0 / (1.0 + (-3.0 * x).exp()) - 1.0),
    ("tanh", f64::tanh),
    ("relu", |x| x.max(0.0)),
    ("leaky-relu:0.1", |x| x.max(0.1 * x)),
    ("softsign", |x| x / (1.0 + x.abs())),
    ("linear", |x| x),
];

fn check_definitions() {
    for (name, definition) in DEFINITIONS {
        let activation: Activation = name.parse().unwrap();
        for len in 0..40 {
            let inputs: Vec<f64> = (0..len).map(|index| f64::from(index - 20) * 0.25).collect();
            let (mut double, mut single) =
                (inputs.clone(), inputs.iter().map(|&x| x as f32).collect::<Vec<_>>());
            activation.apply(&mut double);
            activation.apply(&mut single);
            for ((&x, double), single) in inputs.iter().zip(double).zip(single) {
                assert!((double - definition(x)).abs() < 1e-15, "{name} at {x}");
                assert!((f64::from(single) - definition(x)).abs() < 4e-7, "{name} at {x}");
                // Away from the corners, which lie on the grid.
                let x = x + 0.1;
                let difference = (definition(x + 1e-6) - definition(x - 1e-6)) / 2e-6;
                assert!((activation.derivative(x) - difference).abs() < 1e-8, "{name}′ at {x}");
            }
        }
        assert!(activation.value(f32::NAN).is_nan(), "{name}");
    }
}

fn check_softmax() {
    for (rows, columns) in [(1, 1), (3, 3), (20, 4), (2, 16), (5, 35)] {
        let input = |row: usize, column: usize| 800.0 + ((row * 7 + column * 3) % 11) as f64;
        let expected = |row, column| {
            1.0 / (0..columns)
                .map(|other| (input(row, other) - input(row, column)).exp())
                .sum::<f64>()
        };
        for order in [Order::RowMajor, Order::ColumnMajor] {
            let shape = Shape::padded::<f64>(rows, columns, order);
            let mut memory = vec![f64::NAN; shape.size()];
            let mut values = ViewMut::new(&mut memory, shape);
            values.fill_with(input);
            Activation::Softmax.apply_rows(values.reborrow());
            for (index, y) in values.view().iter().enumerate() {
                assert!((y - expected(index / columns, index % columns)).abs() < 1e-15);
            }
        }
        let mut row: Vec<f64> = (0..columns).map(|column| input(0, column)).collect();
        Activation::Softmax.apply(&mut row);
        assert!(row.iter().enumerate().all(|(column, y)| (y - expected(0, column)).abs() < 1e-15));
    }
}

#[test]
fn values_and_derivatives_match_their_definitions_on_each_instruction_set() {
    for isa in Isa::available() {
        assert!(isa.select());
        check_definitions();
        check_softmax();
    }
}

#[test]
fn names_round_trip_and_bad_ones_are_refused() {
    for (name, _) in DEFINITIONS {
        assert_eq!(name.parse::<Activation>().unwrap().to_string(), name);
    }
    assert_eq!("ramp:2".parse(), Ok(Activation::Ramp { slope: 2.0, low: -1.0, high: 1.0 }));
    assert_eq!("gelu".parse::<Activation>(), Err(Error::UnknownName));
    for bad in [
        "sigmoid:0",
        "sigmoid:NaN",
        "sigmoid:1,2",
        "tanh:1",
        "ramp:1,2,1",
        "linear:x",
        "linear:1e300",
    ] {
        assert!(matches!(bad.parse::<Activation>(), Err(Error::Parameters { .. })), "{bad}");
    }
}
