//! The default run. On tables, the strength of the regularisation matters far more than any other
//! setting, so it alone is searched for.
//!
//! 1. In each fold, with its own encoding, a few networks are trained at each of a ladder of decays.
//! 2. On the held-out rows, a committee of decays is chosen greedily. It is kept only if it beats
//!    the best single network by more than a standard error.
//! 3. The members are trained on all the rows, and merged into one network.

use nn_core::{
    Activation, Feedforward, History, Real, Samples, Stop, Threads, math::vector, metrics::Summary,
};
use nn_io::{Encoding, Model, Trained};
use nn_learn::Examples;

use super::{
    design::{Design, budget, typical_decay},
    merge::merge,
    settings::{MlpRule, MlpSettings},
    validation::validated,
    weighting::{row_weights, weighted_examples},
};
use crate::{
    data::{
        Dataset, Split, encoding,
        examples::{desired, for_each_block},
    },
    error::Error,
    family::{
        outcome::Outcome,
        runner::{Draw, Runner},
        settings::Settings,
    },
    format::rounded,
    options::Flag,
    score::Scorer,
};

/// Folds (1 is a single split), decays, networks at each, and members, by falling cost.
const EFFORTS: [[usize; 4]; 6] =
    [[5, 5, 3, 8], [5, 5, 2, 8], [3, 5, 2, 8], [1, 5, 3, 8], [1, 5, 2, 4], [1, 3, 1, 1]];
/// Each decay is this many times the one before.
const LADDER_STEP: f64 = 3.2;

/// Fewer rows than this are fitted closely.
const FEWEST_TO_FOLD: usize = 10;

pub(super) struct Search {
    splits: Vec<Split>,
    decays: Vec<f64>,
    copies: usize,
    members: usize,
    epochs: usize,
}

/// The networks of one split, decay by decay, and what they say of its held-out rows.
struct Fold<T: Real> {
    encoding: Encoding,
    networks: Vec<(Feedforward<T>, History)>,
    targets: Samples<'static, f64>,
    weights: Vec<f64>,
    /// The outputs; for classes their logarithms, which average as the net inputs do.
    outputs: Vec<Vec<f64>>,
}

impl Search {
    /// The search that the table's shape affords; none if the settings ask for one particular run.
    pub fn plan(
        settings: &MlpSettings,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
        design: &Design,
    ) -> Option<Self> {
        use Flag::{Epochs, From, Goal, NoShuffle, Patience, Rate, Trace, Validation};
        let fixes_run = runner
            .options
            .any_given(&[Epochs, Rate, Patience, Validation, Goal, From, Trace, NoShuffle]);
        let fixes_rule = settings.rule.is_some()
            || settings.batch.is_some()
            || settings.loss.is_some()
            || settings.output_activation.is_some();
        // A few measurements cannot spare a row, but each can be held out in turn.
        let is_small_sample = !data.groups().is_lookup
            && data.groups().distinct >= FEWEST_TO_FOLD
            && (data.target.classes(), design.outputs) == (None, 1);
        if fixes_run
            || fixes_rule
            || design.rule != MlpRule::Adam
            || (data.groups().too_few && !is_small_sample)
            || data.groups().count(rows) < 5
        {
            return None;
        }
        // Wide rows get fewer epochs before they get fewer folds.
        let per_epoch = design.row_cost() * rows.len() as f64;
        let epochs =
            design.epochs.min(((budget(rows.len()) / (60.0 * per_epoch)) as usize).clamp(40, 3000));
        let may_merge = settings.hidden.is_none() && design.weights() < 30_000.0;
        let [folds, decays, copies, members] = EFFORTS
            .map(|[folds, decays, copies, members]| {
                [
                    folds,
                    if settings.decay.is_some() { 1 } else { decays },
                    if may_merge { copies } else { 1 },
                    if may_merge { members } else { 1 },
                ]
            })
            .into_iter()
            .find(|[folds, decays, copies, members]| {
                (folds * decays * copies + members) as f64 * epochs as f64 * per_epoch
                    <= budget(rows.len())
            })?;
        let splits = if folds == 1 {
            vec![runner.split(data, rows)]
        } else {
            Split::folds(data, rows, folds, runner.seed(Draw::Split))
        };
        let rung = |index: usize| {
            rounded(
                typical_decay(rows.len())
                    * libm::pow(LADDER_STEP, index as f64 - (decays / 2) as f64),
            )
        };
        let decays = (0..decays).map(|index| settings.decay.unwrap_or(rung(index))).collect();
        splits.iter().all(|split| !split.held_out.is_empty()).then_some(Self {
            splits,
            decays,
            copies,
            members,
            epochs,
        })
    }

    pub fn run<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
        design: &Design,
    ) -> Result<Outcome, Error> {
        runner.plan(
            (self.splits.len() * self.decays.len() * self.copies + self.members) * self.epochs,
        );
        let folds = runner.threads.map(self.splits.len(), |index| {
            self.train_fold::<T>(data, runner, design, &self.splits[index])
        });
        let folds = folds.into_iter().collect::<Result<Vec<_>, _>>()?;
        let describe = |committee: &[usize]| {
            let mut decays: Vec<String> =
                committee.iter().map(|&decay| self.decays[decay].to_string()).collect();
            decays.dedup();
            design
                .settings()
                .with("decay", decays.join("/"))
                .with_some("networks averaged", (committee.len() > 1).then_some(committee.len()))
        };
        if runner.is_cancelled() {
            return self.best_so_far(data, &folds, |decay| describe(&[decay]));
        }

        let committee = self.choose(&folds, data.target.classes().is_some());
        let mut scorer = Scorer::new(&data.target.kind);
        for (fold, split) in folds.iter().zip(&self.splits) {
            let mut taken = vec![0; self.decays.len()];
            let mut next_copy = |&decay: &usize| {
                taken[decay] += 1;
                &fold.networks[decay * self.copies + (taken[decay] - 1) % self.copies].0
            };
            let model = Model::new(
                fold.encoding.clone(),
                Trained::Mlp(merge(&committee.iter().map(&mut next_copy).collect::<Vec<_>>())?),
            )?;
            scorer.add_rows(
                &model,
                &mut model.predictor().threads(&runner.threads),
                data.table,
                &split.held_out,
            )?;
        }

        let encoding = encoding::fit(data, runner.options, rows, design.encoding_plan())?;
        let examples =
            weighted_examples::<T>(data, design, &encoding, data.table, rows, &runner.threads)?;
        let mut members = self.train_all(runner, design, &encoding, &examples, &committee)?;
        if runner.is_cancelled() {
            return self.best_so_far(data, &folds, |decay| describe(&[decay]));
        }
        let network = merge(&members.iter().map(|(network, _)| network).collect::<Vec<_>>())?;
        validated(
            Outcome::new(
                encoding,
                Trained::Mlp(network),
                rows,
                describe(&committee),
                members.swap_remove(0).1,
            )?,
            &scorer,
        )
    }

    /// A network for each of these indices of decays.
    fn train_all<T: Real>(
        &self,
        runner: &Runner<'_>,
        design: &Design,
        encoding: &Encoding,
        examples: &Examples<'_, T>,
        decays: &[usize],
    ) -> Result<Vec<(Feedforward<T>, History)>, Error> {
        let networks = runner.threads.map(decays.len(), |index| {
            let trainer = runner.configure(
                design.backprop().decay(self.decays[decays[index]]),
                self.epochs,
                index,
                &encoding.targets,
            );
            let mut network = design.network(runner, encoding.width(), index)?;
            let history = trainer.train_with(
                &mut network,
                examples,
                runner
                    .watch(&mut runner.on_epoch(self.epochs))
                    .threads(runner.threads.only_if(decays.len() == 1)),
            )?;
            Ok((network, history))
        });
        networks.into_iter().collect()
    }

    fn train_fold<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        design: &Design,
        split: &Split,
    ) -> Result<Fold<T>, Error> {
        let encoding =
            encoding::fit(data, runner.options, &split.training, design.encoding_plan())?;
        let examples = weighted_examples::<T>(
            data,
            design,
            &encoding,
            data.table,
            &split.training,
            &runner.threads,
        )?;
        let decays: Vec<usize> =
            (0..self.decays.len() * self.copies).map(|index| index / self.copies).collect();
        let networks = self.train_all(runner, design, &encoding, &examples, &decays)?;
        let convert = |output: &T| match design.output {
            Activation::Softmax => libm::log(output.widen().max(1e-20)),
            _ => output.widen(),
        };
        let mut outputs = vec![Vec::new(); networks.len()];
        for_each_block::<T>(&encoding, data.table, &split.held_out, &runner.threads, |inputs| {
            for ((network, _), outputs) in networks.iter().zip(&mut outputs) {
                outputs.extend(
                    network.predict_all(inputs, Threads::one())?.values().iter().map(convert),
                );
            }
            Ok(())
        })?;
        Ok(Fold {
            outputs,
            targets: desired(
                &encoding.targets,
                &data.target.actual,
                &split.held_out,
                design.outputs,
            ),
            weights: row_weights(data, &split.held_out, design.balance)
                .unwrap_or_else(|| vec![1.0; split.held_out.len()]),
            encoding,
            networks,
        })
    }

    /// The indices of the members' decays, in order.
    fn choose<T: Real>(&self, folds: &[Fold<T>], is_classes: bool) -> Vec<usize> {
        let losses = |networks: &[usize]| {
            folds.iter().flat_map(|fold| fold.losses(networks, is_classes)).collect::<Vec<f64>>()
        };
        let copies = |decay: usize| decay * self.copies..(decay + 1) * self.copies;
        let together = |decays: &[usize]| {
            losses(&decays.iter().flat_map(|&decay| copies(decay)).collect::<Vec<_>>())
        };
        let alone = |decay: usize| {
            let each: Vec<Vec<f64>> = copies(decay).map(|network| losses(&[network])).collect();
            (0..each[0].len())
                .map(|row| each.iter().map(|losses| losses[row]).sum::<f64>() / self.copies as f64)
                .collect::<Vec<f64>>()
        };
        let best = |losses: &dyn Fn(usize) -> Vec<f64>| {
            vector::argmax((0..self.decays.len()).map(|decay| -losses(decay).iter().sum::<f64>()))
        };

        let single = best(&alone);
        let mut committee = Vec::new();
        while committee.len() < self.members && self.members > 1 {
            committee.push(best(&|decay| together(&[&committee[..], &[decay]].concat())));
        }
        committee.sort();
        if committee.is_empty() {
            return vec![single];
        }
        let gains: Summary = alone(single)
            .iter()
            .zip(together(&committee))
            .map(|(alone, together)| alone - together)
            .collect();
        // A gain that is tiny beside what there was to learn is not worth a network many times the size.
        if gains.mean() > gains.standard_error().max(0.002) { committee } else { vec![single] }
    }

    /// After an interruption: the network, finished or not, that does best on its held-out rows.
    fn best_so_far<T: Real>(
        &self,
        data: &Dataset<'_>,
        folds: &[Fold<T>],
        describe: impl Fn(usize) -> Settings,
    ) -> Result<Outcome, Error> {
        let count = self.decays.len() * self.copies;
        let loss = |index: usize| {
            Summary::from_iter(
                folds[index / count].losses(&[index % count], data.target.classes().is_some()),
            )
            .mean()
        };
        let best = vector::argmax((0..folds.len() * count).map(|index| -loss(index)));
        let fold = &folds[best / count];
        let split = &self.splits[best / count];
        let (network, history) = fold.networks[best % count].clone();
        let history = History { stop: Some(Stop::Interrupted), ..history };
        let outcome = Outcome::new(
            fold.encoding.clone(),
            Trained::Mlp(network),
            &split.training,
            describe(best % count / self.copies),
            history,
        )?;
        let mut scorer = Scorer::new(&data.target.kind);
        scorer.add_rows(
            &outcome.model,
            &mut outcome.model.predictor(),
            data.table,
            &split.held_out,
        )?;
        validated(outcome, &scorer)
    }
}

impl<T: Real> Fold<T> {
    /// The loss of each held-out row under the average of these networks, with weights that average 1.
    fn losses(&self, networks: &[usize], is_classes: bool) -> Vec<f64> {
        let mut mean = vec![0.0; self.targets.values().len()];
        networks.iter().for_each(|&network| {
            vector::blend(&mut mean, 1.0, &self.outputs[network], 1.0 / networks.len() as f64)
        });
        let scale =
            self.weights.len() as f64 / self.weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let rows = mean
            .chunks_exact_mut(self.targets.columns())
            .zip(self.targets.iter())
            .zip(&self.weights);
        let loss = |outputs: &mut [f64], targets: &[f64]| {
            if !is_classes {
                return vector::squared_distance(outputs, targets) / targets.len() as f64;
            }
            Activation::Softmax.apply(outputs);
            // One mislabelled row must not decide for all the others.
            -libm::log(vector::dot(outputs, targets).max(1e-3))
        };
        rows.map(|((outputs, targets), weight)| scale * weight * loss(outputs, targets)).collect()
    }
}
