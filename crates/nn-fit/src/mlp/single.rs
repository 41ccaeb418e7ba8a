//! One network, trained by one rule, stopping early on the validation rows.

use nn_core::{Feedforward, Real};
use nn_io::Trained;
use nn_learn::{Fitness, Genetic, LevenbergMarquardt, Rprop};

use super::{Design, MlpRule, MlpSettings, validated};
use crate::{
    Error,
    evaluate::add_rows,
    fit::Outcome,
    job::Job,
    scores::Scorer,
    split::Split,
    trace::{Lesson, Traced},
};

pub(super) fn train<T: Real>(
    settings: &MlpSettings,
    job: &Job<'_>,
    rows: &[u32],
    design: &Design,
) -> Result<Outcome, Error> {
    let (options, split) = (job.options, job.split(rows));
    let chose_stopping = options.validation.is_some() || options.patience.is_some();
    // Bayesian regularisation needs no early stop, so its validation rows only give a score.
    let stops_early = chose_stopping || design.rule != MlpRule::Bayes;
    let mut outcome = train_on::<T>(settings, job, &split, design, stops_early)?;
    let Some((table, held_out)) = job.validation(&split) else { return Ok(outcome) };
    let mut scorer = Scorer::new(&job.target.kind);
    add_rows(
        &mut scorer,
        &outcome.model,
        &mut outcome.model.predictor().threads(&job.threads),
        table,
        &held_out,
    )?;

    if !chose_stopping && (options.folds.is_some() || !stops_early) && !job.is_cancelled() {
        let epochs = outcome
            .model
            .training()
            .history
            .kept
            .filter(|_| stops_early)
            .map_or(design.epochs, |kept| kept.number);
        let refitted = train_on::<T>(
            settings,
            job,
            &Split::none(rows),
            &Design { epochs, ..design.clone() },
            false,
        )?;
        outcome = if job.is_cancelled() { outcome } else { refitted };
    }
    if job.may_have_seen_rows() {
        return Ok(Outcome { validation: Some(scorer.scores()), ..outcome });
    }
    validated(outcome, &scorer)
}

pub(super) fn train_on<T: Real>(
    settings: &MlpSettings,
    job: &Job<'_>,
    split: &Split,
    design: &Design,
    stops_early: bool,
) -> Result<Outcome, Error> {
    let (rows, epochs) = (&split.training, design.epochs);
    let encoding = design.encoding(job, rows)?;
    let mut network: Feedforward<T> =
        match job.options.from.map(|model| model.network::<T>()).transpose()?.as_deref() {
            Some(Trained::Mlp(network)) => network.clone(),
            _ => design.network(job, encoding.width(), 0)?,
        };
    let examples = settings.examples::<T>(job, &encoding, job.table, rows, design.outputs)?;
    let validation = job.validation(split).filter(|_| stops_early);
    let validation = validation
        .map(|(table, rows)| settings.examples(job, &encoding, table, &rows, design.outputs))
        .transpose()?;
    let lesson = Lesson {
        data: &examples,
        validation: validation.as_ref(),
        inputs: examples.inputs(),
        rows,
    };

    let mut described =
        design.settings().with_some("decay", (design.decay > 0.0).then_some(design.decay));
    let traced = match design.rule {
        MlpRule::Bp | MlpRule::Adam => job.train_traced(
            &job.configure(design.backprop(), epochs, 0, &encoding.targets),
            epochs,
            &mut network,
            &lesson,
        )?,
        MlpRule::Rprop => {
            let trainer = job.configure(
                Rprop::new().loss(design.loss).decay(design.decay),
                epochs,
                0,
                &encoding.targets,
            );
            job.train_traced(&trainer, epochs, &mut network, &lesson)?
        }
        MlpRule::Lm => job.train_traced(
            &job.configure(
                LevenbergMarquardt::new().decay(design.decay),
                epochs,
                0,
                &encoding.targets,
            ),
            epochs,
            &mut network,
            &lesson,
        )?,
        MlpRule::Bayes => {
            let mut run = job
                .configure(LevenbergMarquardt::bayesian(), epochs, 0, &encoding.targets)
                .start(&network, &examples)?;
            job.plan(epochs);
            run.finish(
                &mut network,
                &examples,
                job.meter(epochs).watch(&job.threads).validation(validation.as_ref()),
            )?;
            described = described.with_some(
                "effective parameters",
                run.effective_parameters().map(|count| format!("{count:.1}")),
            );
            Traced { history: run.into_history(), ..Traced::default() }
        }
        MlpRule::Genetic => {
            // Thresholds can be exactly right, and then nothing is left to find.
            let trainer = job.configure(Genetic::new().goal(0.0), epochs, 0, &encoding.targets);
            let history = job.train(
                &trainer,
                epochs,
                &mut network,
                &Fitness::Examples(&examples),
                validation.as_ref().map(Fitness::Examples).as_ref(),
            )?;
            Traced { history, ..Traced::default() }
        }
    };
    traced.outcome(encoding, Trained::Mlp(network), rows, described)
}
