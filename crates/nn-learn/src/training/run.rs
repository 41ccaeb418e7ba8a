//! A training run as a value.

use alloc::vec::Vec;
use core::fmt;

use nn_core::{Epoch, History, Network, Parameters, Stop};
use nn_math::{Random, Real, Threads, vector};

use super::{Outcome, Step, watch::is_set};
use crate::{Error, Measure, Rule, Trainer, Watch};

/// An error this many times the first one will not come back down.
const HOPELESS: f64 = 1e9;
/// So many small steps take as long as a fetch from memory.
const FORESIGHT: usize = 8;

/// A run in progress: the rule's memory, the order of the rows, the best weights and the history.
///
/// Give every call the same network and data. A run that is cloned or serialised, and continued,
/// ends exactly as one that never paused. Once warm, its steps allocate nothing on one thread.
///
/// ```
/// use nn_learn::{Activation, Backprop, Examples, Feedforward};
///
/// let line = Examples::new([[0.0], [1.0]], [[1.0], [3.0]])?;
/// let mut net: Feedforward = Feedforward::builder(1).layer(1, Activation::LINEAR).build(0)?;
/// let mut run = Backprop::new().rate(0.5).goal(1e-8).start(&net, &line)?;
/// while run.step(&mut net, &line)?.is_none() {
///     // Draw a frame, or read a sensor.
/// }
/// assert!((net.predict(&[2.0])?[0] - 5.0).abs() < 0.01);
/// # Ok::<(), nn_learn::Error>(())
/// ```
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "T: serde::Serialize, R: serde::Serialize, R::State: serde::Serialize",
        deserialize = "T: serde::Deserialize<'de>, R: serde::Deserialize<'de>, R::State: serde::Deserialize<'de>"
    ))
)]
pub struct Run<T: Real, R: Rule<T>> {
    trainer: Trainer<R>,
    pub(crate) state: R::State,
    progress: Progress<T>,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: R::Scratch,
    /// 0, 1, 2…: the items of a batch from a stream.
    #[cfg_attr(feature = "serde", serde(skip))]
    stream: Vec<u32>,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Progress<T: Real> {
    /// Every draw derives from the seed and this count, so there is no generator to save.
    updates: u64,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "deserialize_order"))]
    order: Vec<u32>,
    /// How far into `order` this epoch is.
    position: usize,
    this_epoch: Outcome,
    first_error: Option<f64>,
    /// The weights of the kept epoch, or the first ones.
    kept: Parameters<T>,
    /// The weights to go back to: the last ones while a paused run shows its best, or those before an update.
    spare: Parameters<T>,
    history: History,
}

impl<T: Real, R: Rule<T>> Run<T, R> {
    pub(super) fn new(
        trainer: Trainer<R>,
        network: &R::Network,
        data: &R::Data<'_>,
    ) -> Result<Self, Error> {
        trainer.check(network, data)?;
        trainer.rule.check_values(network, data)?;
        nn_core::Error::check_finite("a weight", network.parameters().padded())?;
        let state = trainer.rule.begin(network, data, &mut Random::new(trainer.seed))?;
        let curve = Vec::with_capacity(trainer.epochs.min(trainer.curve_points).min(4096) + 1);
        let progress = Progress {
            updates: 0,
            order: (0..R::items(data) as u32).collect(),
            position: 0,
            this_epoch: Outcome::default(),
            first_error: None,
            kept: network.parameters().clone(),
            spare: Parameters::default(),
            history: History { curve, ..History::default() },
        };
        Ok(Self { trainer, state, progress, scratch: R::Scratch::default(), stream: Vec::new() })
    }

    /// How it has gone so far.
    pub fn history(&self) -> &History {
        &self.progress.history
    }

    /// Ends the run, for its history.
    pub fn into_history(self) -> History {
        self.progress.history
    }

    /// Makes one update, on the next batch. Returns why the run has ended, if it has.
    pub fn step(
        &mut self,
        network: &mut R::Network,
        data: &R::Data<'_>,
    ) -> Result<Option<Stop>, Error> {
        self.advance(network, data, &mut Watch::new(), 1)
    }

    /// Runs to the end of the epoch. Returns why the run has ended, if it has.
    pub fn epoch<'d>(
        &mut self,
        network: &mut R::Network,
        data: &R::Data<'d>,
        watch: &mut Watch<'_, R::Network, R::Data<'d>>,
    ) -> Result<Option<Stop>, Error> {
        self.advance(network, data, watch, usize::MAX)
    }

    /// Runs to the end. After a callback or a cancel flag has stopped it, it can be called again.
    pub fn finish<'d>(
        &mut self,
        network: &mut R::Network,
        data: &R::Data<'d>,
        mut watch: Watch<'_, R::Network, R::Data<'d>>,
    ) -> Result<Stop, Error> {
        loop {
            if let Some(stop) = self.epoch(network, data, &mut watch)? {
                return Ok(stop);
            }
        }
    }

    /// Makes one update on new data, as from a stream, at the rate that the schedule has reached.
    /// It counts toward no epoch. If it fails, the network is unchanged. Returns the batch's error
    /// as a learning curve would have it; 0 for the Hebbian rules, which measure none.
    pub fn update(&mut self, network: &mut R::Network, batch: &R::Data<'_>) -> Result<f64, Error> {
        self.check(network, batch)?;
        self.trainer.rule.check_values(network, batch)?;
        let (Self { trainer, state, progress, scratch, stream }, items) = (self, R::items(batch));
        stream.extend(stream.len() as u32..items as u32);
        progress.set_aside(network);
        let (elapsed, draws) = (
            progress.history.epochs().min(trainer.epochs - 1) as f64,
            (trainer.seed, progress.updates),
        );
        progress.updates = progress.updates.wrapping_add(1);
        let step = Step {
            items: &stream[..items],
            upcoming: &[],
            elapsed,
            epochs: trainer.epochs,
            draws,
            threads: Threads::one(),
        };
        let error = trainer.rule.step(network, batch, state, scratch, step).mean();
        if !error.is_finite() || !vector::all_finite(network.parameters().padded()) {
            progress.take_back(network);
            *state = trainer.rule.begin(network, batch, &mut Random::new(trainer.seed))?;
            return Err(trainer.rule.diverged(progress.history.epochs() + 1));
        }
        if progress.history.stop.is_some() {
            // A paused run goes on from here.
            progress.set_aside(network);
        }
        Ok(error)
    }

    fn check(&self, network: &R::Network, data: &R::Data<'_>) -> Result<(), Error> {
        self.trainer.check(network, data)?;
        let resumes = self.progress.kept.is_like(network.parameters())
            && self.trainer.rule.resumes(&self.state, network);
        if resumes { Ok(()) } else { Err(Error::OtherRun) }
    }

    fn advance<'d>(
        &mut self,
        network: &mut R::Network,
        data: &R::Data<'d>,
        watch: &mut Watch<'_, R::Network, R::Data<'d>>,
        steps: usize,
    ) -> Result<Option<Stop>, Error> {
        self.check(network, data)?;
        watch
            .validation
            .iter()
            .try_for_each(|validation| self.trainer.check(network, validation))?;
        let items = R::items(data);
        if self.progress.order.len() != items || self.progress.position >= items {
            return Err(Error::OtherRun);
        }
        match self.progress.history.stop {
            None => {}
            Some(Stop::Callback | Stop::Interrupted) => {
                self.progress.take_back(network);
                self.progress.history.stop = None;
            }
            ended => return Ok(ended),
        }

        let Self { trainer, state, progress, scratch, .. } = self;
        let (rule, cancel, on_step) = (&trainer.rule, watch.cancel, &mut watch.on_step);
        let batch = rule.batch_size().min(items);
        let threads = watch
            .threads
            .only_if(batch.saturating_mul(rule.cost(network, data)) >= 2 * Threads::WORTH_A_THREAD);
        threads.enter(|| {
            let per_item = 1.0 / items as f64;
            for _ in 0..steps {
                if is_set(cancel) {
                    break;
                }
                if progress.position == 0 && trainer.shuffle && batch < items {
                    Random::new(Random::job_seed(trainer.seed, progress.updates))
                        .shuffle(&mut progress.order);
                }
                let next = &progress.order[progress.position..items.min(progress.position + batch)];
                let elapsed =
                    progress.history.epochs() as f64 + progress.position as f64 * per_item;
                let later = progress
                    .order
                    .get(progress.position + batch.max(FORESIGHT)..)
                    .filter(|_| trainer.shuffle);
                let upcoming = later.map_or(&[][..], |later| &later[..batch.min(later.len())]);
                R::prefetch(data, upcoming);
                let step = Step {
                    items: next,
                    upcoming,
                    elapsed,
                    epochs: trainer.epochs,
                    draws: (trainer.seed, progress.updates),
                    threads,
                };
                let outcome = rule.step(network, data, state, scratch, step);
                on_step.iter_mut().for_each(|callback| callback(network, next));
                progress.position += next.len();
                progress.updates = progress.updates.wrapping_add(1);
                progress.this_epoch.add(outcome);
                if progress.first_error.is_none() && outcome.loss > 0.0 {
                    progress.first_error = Some(outcome.mean());
                }
                if progress.position == items || !outcome.loss.is_finite() {
                    break;
                }
            }
        });

        let stop = if progress.position == items || !progress.this_epoch.loss.is_finite() {
            self.end_epoch(network, data, watch)?
        } else {
            is_set(cancel).then_some(Stop::Interrupted)
        };
        if let Some(stop) = stop {
            let progress = &mut self.progress;
            if !vector::all_finite(network.parameters().padded()) {
                progress.restore(network);
            }
            progress.set_aside(network);
            if (R::POCKET || watch.validation.is_some()) && progress.history.kept.is_some() {
                progress.restore(network);
            }
            progress.history.stop = Some(stop);
        }
        Ok(stop)
    }

    fn end_epoch<'d>(
        &mut self,
        network: &mut R::Network,
        data: &R::Data<'d>,
        watch: &mut Watch<'_, R::Network, R::Data<'d>>,
    ) -> Result<Option<Stop>, Error> {
        let Self { trainer, progress, scratch, .. } = self;
        let (rule, number) = (&trainer.rule, progress.history.epochs() + 1);
        let outcome = core::mem::take(&mut progress.this_epoch);
        progress.position = 0;

        let mut score =
            |data, measure: &Measure| rule.score(network, data, measure, scratch, watch.threads);
        let against_goal = trainer.goal.as_ref().map(|goal| (goal, score(data, &goal.measure)));
        let error = match against_goal {
            Some((goal, error)) if R::POCKET || goal.measure == Measure::Loss => error,
            _ if R::POCKET || outcome.rows == 0 => score(data, &Measure::Loss),
            _ => outcome.mean(),
        };
        let epoch = Epoch {
            number,
            error,
            validation: watch.validation.map(|data| score(data, &Measure::Loss)),
        };

        let hopeless = !R::SIGNED && error > HOPELESS * (1.0 + progress.first_error.unwrap_or(0.0));
        if hopeless
            || !(error + outcome.loss).is_finite()
            || !vector::all_finite(network.parameters().padded())
        {
            progress.restore(network);
            return Err(rule.diverged(number));
        }

        let reached = against_goal.is_some_and(|(goal, error)| error <= goal.limit);
        let is_best =
            progress.history.kept.is_none_or(|kept| match (epoch.validation, kept.validation) {
                (Some(new), Some(old)) => new < old || old.is_nan(),
                _ => !R::POCKET || error < kept.error,
            });
        if reached || is_best {
            progress.keep(network);
            progress.history.kept = Some(epoch);
        }
        progress.history.record(epoch, trainer.curve_points);

        let waited = number - progress.history.kept.map_or(0, |kept| kept.number.min(number));
        let called_off =
            watch.on_epoch.as_mut().is_some_and(|callback| callback(network, &epoch).is_break());
        let reasons = [
            (reached, Stop::Goal),
            (outcome.settled, Stop::Settled),
            (epoch.validation.is_some() && waited >= trainer.patience, Stop::Patience),
            (number >= trainer.epochs, Stop::Epochs),
            (called_off, Stop::Callback),
        ];
        Ok(reasons.into_iter().find_map(|(applies, stop)| applies.then_some(stop)))
    }
}

impl<T: Real> Progress<T> {
    fn keep(&mut self, network: &impl Network<T>) {
        self.kept.padded_mut().copy_from_slice(network.parameters().padded());
    }

    fn set_aside(&mut self, network: &impl Network<T>) {
        if !self.spare.is_like(&self.kept) {
            self.spare = self.kept.zeros_like();
        }
        self.spare.padded_mut().copy_from_slice(network.parameters().padded());
    }

    fn take_back(&self, network: &mut impl Network<T>) {
        if self.spare.is_like(&self.kept) {
            network.parameters_mut().padded_mut().copy_from_slice(self.spare.padded());
        }
    }

    fn restore(&self, network: &mut impl Network<T>) {
        network.parameters_mut().padded_mut().copy_from_slice(self.kept.padded());
    }
}

#[cfg(feature = "serde")]
fn deserialize_order<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<u32>, D::Error> {
    let order: Vec<u32> = serde::Deserialize::deserialize(deserializer)?;
    let in_range = order.iter().all(|&item| (item as usize) < order.len());
    if in_range {
        Ok(order)
    } else {
        Err(serde::de::Error::custom("the order names a row that does not exist"))
    }
}

impl<T: Real, R: Rule<T>> Clone for Run<T, R> {
    fn clone(&self) -> Self {
        Self {
            trainer: self.trainer.clone(),
            state: self.state.clone(),
            progress: self.progress.clone(),
            scratch: R::Scratch::default(),
            stream: Vec::new(),
        }
    }
}

impl<T: Real, R: Rule<T> + fmt::Debug> fmt::Debug for Run<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("trainer", &self.trainer)
            .field("history", self.history())
            .finish_non_exhaustive()
    }
}
