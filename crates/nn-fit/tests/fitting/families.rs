//! Perceptrons, Hebbian layers, memories and maps.

use super::*;

#[test]
fn a_perceptron_learns_gates_and_says_when_it_cannot() {
    let gates = shipped("gates");
    let both = Perceptron::default()
        .targets(["and", "or"])
        .inputs(["a", "b"])
        .activation(Activation::SIGN)
        .fit(&gates)
        .unwrap();
    assert_eq!(values(&both.model, &gates), [[0.0, 0.0], [0.0, 1.0], [0.0, 1.0], [1.0, 1.0]]);
    let xor = Perceptron::new("xor").inputs(["a", "b"]).fit(&gates).unwrap().report;
    assert!(xor.notes.contains(&Note::NotConverged) && xor.train.get("accuracy") == Some(0.75));

    let penguins = shipped("penguins");
    let species = Perceptron::new("species").fit(&penguins).unwrap();
    assert!(
        species.report.train.rows == 344
            && species.report.train.get("accuracy") > Some(0.99)
            && figure(species.report.validation.as_ref(), "accuracy") > 0.94
    );
    assert!(
        Perceptron::default()
            .resume(&species.model)
            .fit(&penguins)
            .unwrap()
            .report
            .train
            .get("accuracy")
            > Some(0.99)
    );
}

#[test]
fn adaline_finds_the_plane_in_its_own_units() {
    let model = Perceptron::new("y").fit(&plane(200, 0.0)).unwrap().model;
    assert!(
        (model.predictor().record(&[1.0, 2.0, 0.0]).unwrap().number("y").unwrap() - 101.0).abs()
            < 1e-3
    );
}

#[test]
fn a_trace_follows_the_delta_rule() {
    let fit = Perceptron::new("y")
        .scale(Scaling::None)
        .shuffle(false)
        .rate(0.5)
        .initial([1.0, -1.0])
        .epochs(1)
        .trace(true);
    let trace = fit.fit(&csv("a,b,y\n1,2,1\n3,1,0\n")).unwrap().trace.unwrap();
    assert_eq!(trace.names(), ["step", "epoch", "row", "net", "y", "w1", "w2", "b"]);
    assert_eq!(
        trace.lines().collect::<Vec<_>>(),
        [[1.0, 1.0, 1.0, -1.0, 0.0, 1.5, 0.0, 0.5], [2.0, 1.0, 2.0, 5.0, 1.0, 0.0, -0.5, 0.0]]
    );
}

#[test]
fn hebbian_units_explain_what_the_principal_components_do() {
    // Two standardised columns with correlation r have the variances 1 + r and 1 − r.
    let table = generated("a,b", 4000, |_, random| {
        let (shared, own) = (random.normal(), random.normal());
        format!("{},{}", 50.0 + shared, 10.0 * (0.6 * shared + 0.8 * own))
    });
    let shares = Hebb::new().fit(&table).unwrap().report.train.explained_variance;
    assert!(are_close(&[shares], &[vec![0.8, 0.2]], 0.01));
    assert!(message(Hebb::new().rule(HebbRule::Hebb).fit(&table)).contains("Oja"));
}

#[test]
fn a_memory_answers_in_the_tables_own_values_and_takes_more_patterns() {
    let first = csv("name,a,b,c,d,e,f,g,h\nleft,1,1,1,1,0,0,0,0\nodd,1,0,1,0,1,0,1,0\n");
    let model = Hopfield::new().label("name").rule(HopfieldRule::Hebb).fit(&first).unwrap().model;
    let more = Hopfield::new()
        .resume(&model)
        .fit(&csv("name,a,b,c,d,e,f,g,h\npairs,1,1,0,0,1,1,0,0\n"))
        .unwrap()
        .model;
    let probes = csv("a,b,c,d,e,f,g,h\n1,1,,1,0,0,?,0\n0,1,0,1,0,1,0,1\n1,1,0,0,1,1,0,0\n");
    let mut written = Vec::new();
    more.predict(&probes).unwrap().write_csv(&mut written).unwrap();
    // For orthogonal patterns under Hebb's rule, the energy is −(N − P)/2.
    let expected = "a,b,c,d,e,f,g,h,outcome,match,energy\n1,1,1,1,0,0,0,0,stored,left,-2.5\n0,1,0,1,0,1,0,1,inverted,odd,-2.5\n1,1,0,0,1,1,0,0,stored,pairs,-2.5\n";
    assert_eq!(String::from_utf8(written).unwrap(), expected);
    assert!(
        message(Hopfield::new().fit(&csv("a,b,c\n1,0,1\n0,2,0\n1,0,1\n")))
            .contains("line 3, column \"b\"")
    );
}

#[test]
fn all_letters_are_stable_by_default_and_hebbs_rule_says_that_they_are_not() {
    let letters = shipped("letters");
    let report = Hopfield::new().label("letter").fit(&letters).unwrap().report;
    assert_eq!((report.train.get("accuracy"), report.notes), (Some(1.0), vec![]));
    assert!(matches!(
        Hopfield::new()
            .label("letter")
            .rule(HopfieldRule::Hebb)
            .fit(&letters)
            .unwrap()
            .report
            .notes[..],
        [Note::Unstable { .. }]
    ));
}

#[test]
fn a_map_leaves_gaps_out_and_fills_them_in_the_datas_units() {
    let line = generated("x,y,note", 300, |row, random| {
        let x = random.uniform(0.0, 10.0);
        format!(
            "{x},{},n{}",
            if row % 3 == 0 { String::new() } else { (1e8 + 2.0 * x).to_string() },
            row % 2
        )
    });
    for fit in [
        Som::new().grid((30, 1)),
        Som::new().grid((30, 1)).scale(Scaling::None).rule(SomRule::Online),
        Som::new().grow(true),
    ] {
        let (model, mut written) = (fit.fit(&line).unwrap().model, Vec::new());
        model
            .predictor()
            .write_filled([Ok(csv("note,x,y\nkept,5.0,\nnone,,\n"))], &mut written)
            .unwrap();
        let filled = csv(&String::from_utf8(written).unwrap());
        assert!(
            (filled.columns()[2].number(0) - 100_000_010.0).abs() < 0.6
                && filled.columns()[1].spelling(0) == "5.0",
            "{fit:?}"
        );
        assert!(
            filled.columns()[2].number(1).is_nan()
                && values(&model, &csv("x,y,z\n,,1\n"))[0].iter().all(|value| value.is_nan())
        );
    }
}

#[test]
fn a_labelled_map_classifies_and_clusters() {
    let penguins = shipped("penguins");
    let fitted = Som::new().label("species").clusters(3).fit(&penguins).unwrap();
    assert!(fitted.report.train.get("accuracy") > Some(0.95));
    let predictions = fitted.model.predict(&penguins).unwrap();
    let clusters = |species| {
        predictions
            .iter()
            .filter(move |row| row.label() == Some(species))
            .map(|row| row.number("cluster").unwrap())
    };
    assert!(clusters("Gentoo").all(|gentoo| clusters("Chinstrap").all(|other| other != gentoo)));
}

#[test]
fn a_clusters_means_are_those_of_its_rows() {
    let table = generated("x", 60, |row, _| (100 * (row % 2) + row).to_string());
    let model = Som::new()
        .grid((4, 1))
        .radius(2.0)
        .final_radius(2.0)
        .clusters(2)
        .fit(&table)
        .unwrap()
        .model;
    let nn_io::Trained::Som(map) = &*model.network::<f64>().unwrap() else { panic!("no map") };
    let scale = model.encoding().scales()[0];
    let mut means: Vec<f64> =
        map.means.iter().flatten().map(|mean| scale.invert(mean[0]).round()).collect();
    means.sort_by(f64::total_cmp);
    assert_eq!(means, [29.0, 130.0]);
}
