//! One network, trained by one rule, stopping early on the validation rows.

use nn_core::{Feedforward, Real};
use nn_io::Trained;
use nn_learn::{Fitness, Genetic, LevenbergMarquardt, Rprop};

use super::{
    design::Design, settings::MlpRule, validation::validated, weighting::weighted_examples,
};
use crate::{
    data::{Dataset, Split, encoding},
    error::Error,
    family::{
        outcome::Outcome,
        runner::{Runner, TrainingSet},
    },
    score::Scorer,
};

pub(super) fn train<T: Real>(
    data: &Dataset<'_>,
    runner: &Runner<'_>,
    rows: &[u32],
    design: &Design,
) -> Result<Outcome, Error> {
    let options = runner.options;
    let split = runner.split(data, rows);
    let chose_stopping = options.sets_early_stopping();
    // Bayesian regularisation needs no early stop, so its validation rows only give a score.
    let stops_early = chose_stopping || design.rule != MlpRule::Bayes;
    let mut outcome = train_on::<T>(data, runner, &split, design, stops_early)?;
    let Some((table, held_out)) = split.validation(data.table, options.validation_table()) else {
        return Ok(outcome);
    };
    let mut scorer = Scorer::new(&data.target.kind);
    scorer.add_rows(
        &outcome.model,
        &mut outcome.model.predictor().threads(&runner.threads),
        table,
        &held_out,
    )?;

    if !chose_stopping && (options.folds.is_some() || !stops_early) && !runner.is_cancelled() {
        let epochs = outcome
            .model
            .training()
            .history
            .kept
            .filter(|_| stops_early)
            .map_or(design.epochs, |kept| kept.number);
        let refitted = train_on::<T>(
            data,
            runner,
            &Split::none(rows),
            &Design { epochs, ..design.clone() },
            false,
        )?;
        outcome = if runner.is_cancelled() { outcome } else { refitted };
    }
    if options.may_have_seen_rows() {
        return Ok(Outcome { validation: Some(scorer.scores()), ..outcome });
    }
    validated(outcome, &scorer)
}

pub(super) fn train_on<T: Real>(
    data: &Dataset<'_>,
    runner: &Runner<'_>,
    split: &Split,
    design: &Design,
    stops_early: bool,
) -> Result<Outcome, Error> {
    let options = runner.options;
    let rows = &split.training;
    let encoding = encoding::fit(data, options, rows, design.encoding_plan())?;
    let mut network: Feedforward<T> = match options.inherited_network::<T>()?.as_deref() {
        Some(Trained::Mlp(network)) => network.clone(),
        _ => design.network(runner, encoding.width(), 0)?,
    };
    let encode = |table, rows: &[u32]| {
        weighted_examples::<T>(data, design, &encoding, table, rows, &runner.threads)
    };
    let examples = encode(data.table, rows)?;
    let validation =
        split.validation(data.table, options.validation_table()).filter(|_| stops_early);
    let validation = validation.map(|(table, rows)| encode(table, &rows)).transpose()?;
    let set = TrainingSet {
        data: &examples,
        validation: validation.as_ref(),
        inputs: examples.inputs(),
        one_hot: examples.one_hot(),
        rows,
    };

    let epochs = design.epochs;
    let targets = &encoding.targets;
    let mut described =
        design.settings().with_some("decay", (design.decay > 0.0).then_some(design.decay));
    let traced = match design.rule {
        MlpRule::Bp | MlpRule::Adam => {
            let trainer = runner.configure(design.backprop(), epochs, 0, targets);
            runner.train_traced(&trainer, epochs, &mut network, &set)?
        }
        MlpRule::Rprop => {
            let rule = Rprop::new().loss(design.loss).decay(design.decay);
            let trainer = runner.configure(rule, epochs, 0, targets);
            runner.train_traced(&trainer, epochs, &mut network, &set)?
        }
        MlpRule::Lm => {
            let rule = LevenbergMarquardt::new().decay(design.decay);
            let trainer = runner.configure(rule, epochs, 0, targets);
            runner.train_traced(&trainer, epochs, &mut network, &set)?
        }
        MlpRule::Bayes => {
            let trainer = runner.configure(LevenbergMarquardt::bayesian(), epochs, 0, targets);
            let mut run = trainer.start(&network, &examples)?;
            runner.plan(epochs);
            let mut on_epoch = runner.on_epoch(epochs);
            run.finish(
                &mut network,
                &examples,
                runner.watch(&mut on_epoch).validation(set.validation),
            )?;
            described = described.with_some(
                "effective parameters",
                run.effective_parameters().map(|count| format!("{count:.1}")),
            );
            run.into_history().into()
        }
        MlpRule::Genetic => {
            // Thresholds can be exactly right, and then nothing is left to find.
            let trainer = runner.configure(Genetic::new().goal(0.0), epochs, 0, targets);
            let fitness = Fitness::Examples(&examples);
            let validation = set.validation.map(Fitness::Examples);
            runner.train(&trainer, epochs, &mut network, &fitness, validation.as_ref())?.into()
        }
    };
    traced.outcome(encoding, Trained::Mlp(network), rows, described)
}
