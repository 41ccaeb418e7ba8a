//! What holds for every rule, because of the one loop.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicBool, Ordering},
};

use nn_learn::*;

use super::*;

/// A check that is run on a case of every rule.
trait Check {
    fn run<R: Saved>(
        &self,
        trainer: Trainer<R>,
        network: R::Network,
        data: &R::Data<'_>,
        allocates: bool,
    );
}

#[cfg(feature = "serde")]
trait Saved:
    Rule<f32, Network: PartialEq, State: serde::Serialize + serde::de::DeserializeOwned>
    + serde::Serialize
    + serde::de::DeserializeOwned
{
}
#[cfg(feature = "serde")]
impl<
    R: Rule<f32, Network: PartialEq, State: serde::Serialize + serde::de::DeserializeOwned>
        + serde::Serialize
        + serde::de::DeserializeOwned,
> Saved for R
{
}
#[cfg(not(feature = "serde"))]
trait Saved: Rule<f32, Network: PartialEq> {}
#[cfg(not(feature = "serde"))]
impl<R: Rule<f32, Network: PartialEq>> Saved for R {}

/// Most cases are large enough for threads to take part.
fn for_every_rule(check: impl Check) {
    let (wide, long, few) =
        (classes(203, 300, 7, 0), classes(5000, 21, 3, 0), classes(900, 9, 2, 0));
    let net = |sizes: &[usize]| network(sizes, Activation::Tanh, Activation::Softmax, 0);
    check.run(Backprop::adam().batch(67), net(&[300, 131, 260, 7]), &wide, false);
    check.run(Backprop::adam().batch(64), net(&[300, 145, 128, 7]), &wide, false);
    check.run(Backprop::adam().batch(30), net(&[300, 131, 7]), &wide, false);
    check.run(
        Backprop::adam().batch(29),
        network(&[300, 260, 145, 7], Activation::Relu, Activation::Softmax, 0),
        &wide,
        false,
    );
    check.run(Backprop::adam().batch(53), net(&[300, 131, 7]), &wide, false);
    check.run(Backprop::new().batch(100), net(&[300, 131, 7]), &wide, false);
    check.run(Backprop::new(), net(&[9, 8, 2]), &few, false);
    check.run(Backprop::new().momentum(0.9).batch(2500), net(&[21, 32, 3]), &long, false);
    check.run(Rprop::new(), net(&[21, 32, 3]), &long, false);
    check.run(LevenbergMarquardt::bayesian(), net(&[9, 8, 2]), &few, false);
    check.run(Genetic::new().population(20), net(&[9, 8, 2]), &Fitness::Examples(&few), true);
    check.run(Delta::new(), Layer::zeros(9, 2, Activation::SIGMOID).unwrap(), &few, false);
    check.run(
        Hebb::sanger(),
        Layer::random(9, 3, Activation::LINEAR, 0).unwrap(),
        few.inputs(),
        false,
    );
    let sequences = Sequences::new(few.inputs(), few.targets()).unwrap().pieces(20, 5);
    check.run(
        Bptt::new().batch(8),
        Elman::new(9, (6, Activation::Tanh), (2, Activation::Softmax), 0).unwrap(),
        &sequences,
        false,
    );
    let map =
        Som::from_pca(Lattice::new(15, 14, Cells::Hexagonal).unwrap(), long.inputs()).unwrap();
    check.run(Kohonen::batch(), map.clone(), long.inputs(), true);
    check.run(Kohonen::online(), map, long.inputs(), false);
}

#[test]
#[cfg(feature = "parallel")]
fn any_number_of_threads_gives_the_same_bits() {
    struct SameBits;
    impl Check for SameBits {
        fn run<R: Saved>(
            &self,
            trainer: Trainer<R>,
            network: R::Network,
            data: &R::Data<'_>,
            _: bool,
        ) {
            let trainer = trainer.epochs(2);
            let [one, two, five] = [1, 2, 5].map(|count| {
                let (mut network, threads) = (network.clone(), Threads::new(count));
                let history = trainer
                    .train_with(&mut network, data, Watch::new().threads(&threads).validation(data))
                    .unwrap();
                (network, history)
            });
            assert!(
                one.0 != network && one == two && one == five,
                "{}",
                std::any::type_name::<R>()
            );
        }
    }
    for_every_rule(SameBits);
}

#[test]
#[cfg(feature = "parallel")]
fn a_map_whose_last_block_is_one_unit_does_not_depend_on_threads() {
    let samples = noise::<f64>(3000, 20, 0);
    let [one, two] = [1, 2].map(|count| {
        let mut map =
            Som::from_pca(Lattice::new(19, 19, Cells::Hexagonal).unwrap(), &samples).unwrap();
        Kohonen::batch()
            .epochs(2)
            .train_with(&mut map, &samples, Watch::new().threads(&Threads::new(count)))
            .unwrap();
        map
    });
    assert!(one == two);
}

#[test]
fn a_run_that_ends_on_its_best_weights_resumes_from_its_last() {
    let [training, validation] = [0, 2]
        .map(|seed| Examples::<f64>::new(noise(30, 5, seed), noise(30, 1, seed + 1)).unwrap());
    let (trainer, start) = (
        Backprop::adam().rate(0.05).epochs(40).patience(40),
        network(&[5, 30, 1], Activation::Tanh, Activation::LINEAR, 0),
    );
    let unbroken = trainer
        .train_with(&mut start.clone(), &training, Watch::new().validation(&validation))
        .unwrap();
    let (mut net, mut run) = (start.clone(), trainer.start(&start, &training).unwrap());
    while run.finish(
        &mut net,
        &training,
        Watch::new().validation(&validation).on_epoch(&mut |_, _| ControlFlow::Break(())),
    ) == Ok(Stop::Callback)
    {}
    assert!(unbroken.kept.unwrap().number < 30 && *run.history() == unbroken);
}

#[test]
fn warm_steps_allocate_nothing() {
    struct NoAllocation;
    impl Check for NoAllocation {
        fn run<R: Saved>(
            &self,
            trainer: Trainer<R>,
            mut network: R::Network,
            data: &R::Data<'_>,
            allocates: bool,
        ) {
            let mut run = trainer.start(&network, data).unwrap();
            run.epoch(&mut network, data, &mut Watch::new()).unwrap();
            let counted = allocation_counter::measure(|| {
                (0..6).for_each(|_| _ = run.step(&mut network, data).unwrap())
            });
            assert!(allocates || counted.count_total == 0, "{}", std::any::type_name::<R>());
        }
    }
    for_every_rule(NoAllocation);
}

#[test]
fn a_run_that_is_paused_and_restored_ends_like_one_that_never_stopped() {
    struct Resumes;
    impl Check for Resumes {
        fn run<R: Saved>(
            &self,
            trainer: Trainer<R>,
            mut network: R::Network,
            data: &R::Data<'_>,
            _: bool,
        ) {
            let (trainer, mut unbroken) = (trainer.epochs(4), network.clone());
            let history = trainer.train(&mut unbroken, data).unwrap();
            let mut run = trainer.start(&network, data).unwrap();
            (0..3).for_each(|_| _ = run.step(&mut network, data).unwrap());
            let mut run = run.clone();
            #[cfg(feature = "serde")]
            {
                run = serde_json::from_str(&serde_json::to_string(&run).unwrap()).unwrap();
            }
            run.finish(&mut network, data, Watch::new()).unwrap();
            assert!(
                network == unbroken && *run.history() == history,
                "{}",
                std::any::type_name::<R>()
            );
        }
    }
    for_every_rule(Resumes);
}

#[test]
fn patience_restores_the_best_weights() {
    // Targets of pure noise can only be overfitted.
    let [training, validation] = [0, 2]
        .map(|seed| Examples::<f64>::new(noise(30, 5, seed), noise(30, 1, seed + 1)).unwrap());
    let mut net = network(&[5, 30, 1], Activation::Tanh, Activation::LINEAR, 0);
    let history = Backprop::adam()
        .rate(0.01)
        .patience(7)
        .train_with(&mut net, &training, Watch::new().validation(&validation))
        .unwrap();
    let kept = history.kept.unwrap();
    assert_eq!((history.stop, history.epochs()), (Some(Stop::Patience), kept.number + 7));
    assert!(history.curve.iter().all(|epoch| epoch.validation >= kept.validation));
    assert_close(
        [Loss::SquaredError.gradient(&net, &validation).unwrap().0],
        &[kept.validation.unwrap()],
        1e-14,
    );
}

#[test]
fn callbacks_and_flags_stop_a_run_and_it_says_why() {
    let (examples, mut net) =
        (classes::<f32>(50, 4, 2, 0), network(&[4, 2], Activation::Tanh, Activation::Softmax, 0));
    let mut run = Backprop::new().epochs(9).start(&net, &examples).unwrap();
    let mut at_third = |_: &Feedforward, epoch: &Epoch| {
        if epoch.number == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(
        run.finish(&mut net, &examples, Watch::new().on_epoch(&mut at_third)),
        Ok(Stop::Callback)
    );

    let (flag, mut steps) = (AtomicBool::new(false), 0);
    let mut at_tenth = |_: &Feedforward, _: &[u32]| {
        steps += 1;
        flag.store(steps == 10, Ordering::Relaxed);
    };
    assert_eq!(
        run.finish(&mut net, &examples, Watch::new().cancel(&flag).on_step(&mut at_tenth)),
        Ok(Stop::Interrupted)
    );
    assert_eq!((steps, run.history().epochs()), (10, 3));
    assert_eq!(
        (run.finish(&mut net, &examples, Watch::new()), run.history().epochs()),
        (Ok(Stop::Epochs), 9)
    );
    assert_eq!(run.step(&mut net, &classes(51, 4, 2, 0)), Err(Error::OtherRun));
    assert_eq!(
        run.step(&mut network(&[4, 3, 2], Activation::Tanh, Activation::Softmax, 0), &examples),
        Err(Error::OtherRun)
    );
}

#[test]
fn shuffling_takes_each_row_once_and_can_be_turned_off() {
    let (examples, net) =
        (classes::<f32>(20, 4, 2, 0), network(&[4, 2], Activation::Tanh, Activation::Softmax, 0));
    let [mut shuffled, plain] = [true, false].map(|shuffle| {
        let mut seen = Vec::new();
        let mut note = |_: &Feedforward, rows: &[u32]| seen.extend_from_slice(rows);
        Backprop::new()
            .batch(3)
            .epochs(1)
            .shuffle(shuffle)
            .train_with(&mut net.clone(), &examples, Watch::new().on_step(&mut note))
            .unwrap();
        seen
    });
    assert!(plain.iter().copied().eq(0..20) && shuffled != plain);
    shuffled.sort();
    assert_eq!(shuffled, plain);
}

#[test]
fn goals_are_measured_as_asked() {
    let (examples, start) =
        (classes::<f64>(200, 4, 3, 0), network(&[4, 3], Activation::Tanh, Activation::Softmax, 0));
    let in_units = Measure::SquaredError { units: vec![10.0; 3] };
    for (measure, limit) in [(Measure::ErrorRate, 0.05), (in_units, 4.0)] {
        let (mut net, mut errors) = (start.clone(), Vec::new());
        let mut note = |net: &Feedforward<f64>, _: &Epoch| {
            let outputs = net.predict_all(examples.inputs(), Threads::one()).unwrap();
            let wrong = outputs
                .iter()
                .zip(examples.targets().iter())
                .filter(|(y, d)| d[nn_math::vector::argmax(*y)] == 0.0)
                .count();
            let squared =
                nn_math::vector::squared_distance(outputs.values(), examples.targets().values());
            errors.push(if measure == Measure::ErrorRate {
                wrong as f64 / 200.0
            } else {
                100.0 * squared / 600.0
            });
            ControlFlow::Continue(())
        };
        let trainer = Backprop::new().batch(50).goal(Goal { measure: measure.clone(), limit });
        assert_eq!(
            trainer.train_with(&mut net, &examples, Watch::new().on_epoch(&mut note)).unwrap().stop,
            Some(Stop::Goal)
        );
        assert!(
            errors.len() > 1
                && errors.iter().position(|&error| error <= limit) == Some(errors.len() - 1)
        );
    }
}

#[test]
fn a_failed_update_from_a_stream_changes_nothing() {
    let (mut net, good) = (
        network::<f32>(&[1, 1], Activation::LINEAR, Activation::LINEAR, 0),
        Examples::new([[1.0]], [[2.0]]).unwrap(),
    );
    let mut run = Backprop::new().start(&net, &good).unwrap();
    (0..100).for_each(|_| _ = run.update(&mut net, &good).unwrap());
    let learned = net.clone();
    assert!(run.update(&mut net, &Examples::new([[1e30]], [[0.0]]).unwrap()).is_err());
    assert!(net == learned && (net.predict(&[1.0]).unwrap()[0] - 2.0).abs() < 1e-4);
}

#[test]
fn without_validation_a_cancelled_run_keeps_its_latest_weights() {
    let (examples, cancel) = (classes::<f32>(10, 4, 2, 0), AtomicBool::new(false));
    let (mut net, mut seen) =
        (network(&[4, 2], Activation::Tanh, Activation::Softmax, 0), Vec::new());
    let mut on_step = |net: &Feedforward, _: &[u32]| {
        seen.push(net.clone());
        cancel.store(seen.len() == 15, Ordering::Relaxed);
    };
    Backprop::new()
        .train_with(&mut net, &examples, Watch::new().cancel(&cancel).on_step(&mut on_step))
        .unwrap();
    assert!(seen.len() == 15 && net == seen[14]);
}

#[test]
#[cfg(feature = "serde")]
fn a_saved_run_whose_state_is_of_other_settings_is_refused() {
    fn refused<R: Saved>(
        own: Trainer<R>,
        other: Trainer<R>,
        mut network: R::Network,
        data: &R::Data<'_>,
    ) {
        let mut saved = serde_json::to_value(own.start(&network, data).unwrap()).unwrap();
        saved["trainer"] = serde_json::to_value(other).unwrap();
        let mut run: Run<f32, R> = serde_json::from_value(saved).unwrap();
        assert_eq!(run.step(&mut network, data), Err(Error::OtherRun));
    }
    let (examples, net) =
        (classes(10, 4, 2, 0), network(&[4, 2], Activation::Tanh, Activation::Softmax, 0));
    refused(Backprop::new(), Backprop::adam(), net.clone(), &examples);
    refused(
        Genetic::new().population(10),
        Genetic::new().population(20),
        net,
        &Fitness::Examples(&examples),
    );
}

#[test]
fn an_epochs_error_is_the_mean_and_one_that_explodes_ends_the_run_while_still_finite() {
    // Each step multiplies the miss by 1 − η = −3.
    let examples = Examples::<f64>::new([[1.0], [1.0]], [[0.0], [0.0]]).unwrap();
    let start = Feedforward::builder(1)
        .biases(false)
        .layer(1, Activation::LINEAR)
        .build_from(&[1.0])
        .unwrap();
    let train =
        |epochs| Backprop::new().rate(4.0).epochs(epochs).train(&mut start.clone(), &examples);
    assert_eq!(train(1).unwrap().error(), (1.0 + 9.0) / 2.0);
    assert!(matches!(train(50), Err(Error::Diverged { .. })));
}

#[test]
#[cfg(feature = "parallel")]
fn a_large_step_runs_on_the_threads_that_are_lent() {
    let (examples, threads, mut places) =
        (classes::<f32>(64, 300, 3, 0), Threads::new(2), Vec::new());
    let mut net = network(&[300, 100, 3], Activation::Tanh, Activation::Softmax, 0);
    let mut on_step = |_: &Feedforward, _: &[u32]| places.push(std::thread::current().id());
    Backprop::adam()
        .batch(64)
        .epochs(1)
        .train_with(&mut net, &examples, Watch::new().threads(&threads).on_step(&mut on_step))
        .unwrap();
    assert!(places.len() == 1 && places[0] != std::thread::current().id());
}

#[test]
fn the_seed_decides_the_order_and_the_curve_keeps_to_its_points() {
    let examples = classes::<f32>(10, 4, 2, 0);
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut net = network(&[4, 2], Activation::Tanh, Activation::Softmax, 0);
        Backprop::new().seed(seed).epochs(40).curve_points(5).train(&mut net, &examples).unwrap()
    });
    assert!(first == again && first != other && first.curve.len() <= 6);
}
