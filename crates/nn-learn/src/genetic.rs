//! A genetic algorithm on the weights. An epoch is a generation: the best few survive as they are,
//! and each other child takes its genes from two tournament winners, then mutates.

use alloc::vec::Vec;
use core::{fmt, mem};

use nn_core::{Feedforward, Network, Parameters};
use nn_math::{Random, Real, Threads};

use crate::{
    Error, Examples, Loss, Measure, Rule, Trainer,
    error::{check_count, check_positive},
    shards::Shards,
    training::{Outcome, Step},
};

/// What a [`Genetic`] run judges networks by.
#[non_exhaustive]
pub enum Fitness<'a, T: Real = f32> {
    /// The less squared error on these examples, the fitter.
    Examples(&'a Examples<'a, T>),
    /// The higher this score, the fitter; NaN is the worst. The run's error is minus the score.
    /// Each network is scored once, so the same network should always get the same score.
    Score(&'a (dyn Fn(&Feedforward<T>) -> f64 + Sync)),
}

impl<T: Real> Fitness<'_, T> {
    fn error(&self, network: &Feedforward<T>, measure: &Measure, shards: &mut Shards<T>) -> f64 {
        let error = match self {
            Self::Examples(examples) => {
                shards.score(network, examples, Loss::SquaredError, measure, Threads::one())
            }
            Self::Score(score) => -score(network),
        };
        if error.is_nan() { f64::MAX / 4.0 } else { error.clamp(f64::MIN / 4.0, f64::MAX / 4.0) }
    }

    /// How many children are judged in turn, in one scratch space.
    fn group_len(&self, population: usize, threads: &Threads) -> usize {
        match self {
            // Each scratch space holds blocks of inputs, so there is only one to a thread.
            Self::Examples(_) => population.div_ceil(threads.count()),
            // Scores may take very different times, so any thread may take any child.
            Self::Score(_) => 1,
        }
    }
}

impl<T: Real> fmt::Debug for Fitness<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Score(_)) {
            "Fitness::Score"
        } else {
            "Fitness::Examples"
        })
    }
}

/// A genetic search for the weights of a [`Feedforward`] network. It needs no gradient, so it trains
/// threshold units, and on any score. It suits up to a few hundred weights. Besides the settings of
/// every [`Trainer`]:
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | `population` | 100 | Networks in a generation; the first varies the given one | 2 or more |
/// | `elite` | 2 | The best, which survive unchanged | 1 to the population |
/// | `tournament` | 3 | How many compete to be a parent | 1 or more |
/// | `crossover` | 0.7 | The chance that a child has two parents | 0 to 1 |
/// | `mutation` | 0.15, 0.5 | The chance that a gene changes, and the deviation of the change | 0 to 1; positive |
/// | `epochs` | 300 | Generations | |
///
/// ```
/// use nn_learn::{Activation, Feedforward, Fitness, Genetic};
///
/// let mut net: Feedforward = Feedforward::builder(1).layer(1, Activation::LINEAR).build(0)?;
/// let closeness = |net: &Feedforward| net.predict(&[1.0]).map_or(f64::NAN, |y| -f64::from(y[0] - 7.0).abs());
/// Genetic::new().target(-0.01).train(&mut net, &Fitness::Score(&closeness))?;
/// assert!(closeness(&net) >= -0.01);
/// # Ok::<(), nn_learn::Error>(())
/// ```
pub type Genetic = Trainer<GeneticSettings>;

/// The settings of [`Genetic`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GeneticSettings {
    population: usize,
    elite: usize,
    tournament: usize,
    crossover: f64,
    mutation: (f64, f64),
}

impl Genetic {
    /// The usual settings.
    pub fn new() -> Self {
        Self::of(
            GeneticSettings {
                population: 100,
                elite: 2,
                tournament: 3,
                crossover: 0.7,
                mutation: (0.15, 0.5),
            },
            300,
        )
    }

    /// The number of networks in a generation.
    pub fn population(self, networks: usize) -> Self {
        self.with(|rule| rule.population = networks)
    }

    /// How many of the best survive unchanged.
    pub fn elite(self, networks: usize) -> Self {
        self.with(|rule| rule.elite = networks)
    }

    /// How many are drawn for each parent, of which the fittest is taken.
    pub fn tournament(self, networks: usize) -> Self {
        self.with(|rule| rule.tournament = networks)
    }

    /// The chance that a child takes each gene from either of two parents, not all from one.
    pub fn crossover(self, chance: f64) -> Self {
        self.with(|rule| rule.crossover = chance)
    }

    /// The chance that a gene mutates, and the standard deviation of what is added to it.
    pub fn mutation(self, chance: f64, deviation: f64) -> Self {
        self.with(|rule| rule.mutation = (chance, deviation))
    }

    /// Stops once a [`Fitness::Score`] reaches this.
    pub fn target(self, score: f64) -> Self {
        self.goal(-score)
    }
}

impl Default for Genetic {
    fn default() -> Self {
        Self::new()
    }
}

/// A network's weights, and its error once it has been judged.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Individual<T: Real> {
    genes: Parameters<T>,
    error: Option<f64>,
}

/// Room for a child, and to judge it in.
#[derive(Debug)]
pub struct Nursery<T: Real> {
    child: Feedforward<T>,
    /// Empty, but for the first child of each group.
    shards: Shards<T>,
    error: f64,
}

impl GeneticSettings {
    /// The population is sorted, so the fittest of a tournament has the lowest index.
    fn breed<T: Real>(
        &self,
        child: &mut Parameters<T>,
        parents: &[Individual<T>],
        random: &mut Random,
    ) {
        let mut parent = || {
            &parents[(0..self.tournament).map(|_| random.below(parents.len())).min().unwrap_or(0)]
                .genes
        };
        let (mother, father) = (parent(), parent());
        child.padded_mut().copy_from_slice(mother.padded());
        let (crossed, mut fathers_genes) = (random.chance(self.crossover), father.values());
        let (chance, deviation) = self.mutation;
        child.update(|_, own| {
            let gene = if crossed {
                fathers_genes.next().filter(|_| random.chance(0.5)).unwrap_or(own)
            } else {
                own
            };
            if random.chance(chance) { gene + T::of(deviation * random.normal()) } else { gene }
        });
    }
}

impl<T: Real> Rule<T> for GeneticSettings {
    type Network = Feedforward<T>;
    type Data<'a> = Fitness<'a, T>;
    /// The fittest first.
    type State = Vec<Individual<T>>;
    type Scratch = (Vec<Nursery<T>>, Shards<T>);

    const SIGNED: bool = true;

    fn items(_: &Fitness<'_, T>) -> usize {
        1
    }

    /// A score may take any time, so it is assumed to be worth threads.
    fn cost(&self, network: &Feedforward<T>, fitness: &Fitness<'_, T>) -> usize {
        match fitness {
            Fitness::Examples(examples) => self.population.saturating_mul(
                examples.rows().saturating_mul(network.parameters().padded().len()),
            ),
            Fitness::Score(_) => usize::MAX,
        }
    }

    fn check(&self, network: &Feedforward<T>, fitness: &Fitness<'_, T>) -> Result<(), Error> {
        let most = 4 * (nn_core::MAX_PARAMETERS / network.parameters().padded().len().max(4));
        nn_core::Error::check_limit(
            "networks in the population",
            most.min(100_000),
            self.population,
        )?;
        nn_core::Error::check_limit("networks in the elite", self.population - 1, self.elite)?;
        check_count("the size of a tournament", self.tournament)?;
        check_positive("the deviation of a mutation", self.mutation.1)?;
        for chance in [self.crossover, self.mutation.0] {
            nn_core::Error::check_value(
                "a chance",
                "from 0 to 1",
                chance,
                (0.0..=1.0).contains(&chance),
            )?;
        }
        match fitness {
            Fitness::Examples(examples) => {
                examples.check_fits(network).and(check_count("the number of rows", examples.rows()))
            }
            Fitness::Score(_) => Ok(()),
        }
    }

    fn begin(
        &self,
        network: &Feedforward<T>,
        _: &Fitness<'_, T>,
        random: &mut Random,
    ) -> Result<Self::State, Error> {
        let mut population = alloc::vec![Individual { genes: network.parameters().clone(), error: None }; self.population];
        for individual in &mut population[1..] {
            individual
                .genes
                .update(|_, gene| gene + T::of(2.0 * self.mutation.1 * random.normal()));
        }
        Ok(population)
    }

    fn resumes(&self, population: &Self::State, network: &Feedforward<T>) -> bool {
        population.len() == self.population
            && population.iter().all(|individual| individual.genes.is_like(network.parameters()))
    }

    fn step(
        &self,
        network: &mut Feedforward<T>,
        fitness: &Fitness<'_, T>,
        population: &mut Self::State,
        (nurseries, _): &mut Self::Scratch,
        step: Step<'_>,
    ) -> Outcome {
        nurseries.resize_with(self.population, || Nursery {
            child: network.clone(),
            shards: Shards::default(),
            error: 0.0,
        });
        let (seed, parents) = (step.seed(), &*population);
        let group_len = fitness.group_len(self.population, step.threads);
        step.threads.each_chunk(nurseries, group_len, |group, nurseries| {
            let mut shards = mem::take(&mut nurseries[0].shards);
            for (index, Nursery { child, error, .. }) in (group * group_len..).zip(&mut *nurseries)
            {
                let is_new = index >= self.elite && parents[index].error.is_some();
                let genes = child.parameters_mut();
                if is_new {
                    let mut random = Random::new(Random::job_seed(seed, index as u64));
                    self.breed(genes, parents, &mut random);
                } else {
                    genes.padded_mut().copy_from_slice(parents[index].genes.padded());
                }
                *error = parents[index]
                    .error
                    .filter(|_| !is_new)
                    .unwrap_or_else(|| fitness.error(child, &Measure::Loss, &mut shards));
            }
            nurseries[0].shards = shards;
        });
        // Children come first, so that they win ties and the search drifts across a plateau.
        for (individual, nursery) in population.iter_mut().zip(nurseries.iter().rev()) {
            individual.genes.padded_mut().copy_from_slice(nursery.child.parameters().padded());
            individual.error = Some(nursery.error);
        }
        population
            .sort_by(|a, b| a.error.partial_cmp(&b.error).unwrap_or(core::cmp::Ordering::Equal));
        network.parameters_mut().padded_mut().copy_from_slice(population[0].genes.padded());
        Outcome::new(population[0].error.unwrap_or(f64::NAN), 1)
    }

    fn score(
        &self,
        network: &Feedforward<T>,
        fitness: &Fitness<'_, T>,
        measure: &Measure,
        (_, shards): &mut Self::Scratch,
        _: &Threads,
    ) -> f64 {
        fitness.error(network, measure, shards)
    }
}
