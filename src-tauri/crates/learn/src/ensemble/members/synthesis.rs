//! Neural networks that read a gene's tables and the votes of its links together.
//!
//! The stacker treats all terms alike. These learn, for each common term, which evidence to believe
//! and which other terms speak for it. That takes thousands of genes, and the networks are never
//! taught the rehearsed ones.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_matrix::{Dense, Ragged, vector};
use termwise_progress::{Cancelled, Progress};

use super::links::{Links, Resolved};
use super::{Grounds, Opinion, Scorer};
use crate::ensemble::batch::{Batch, GENES_PER_BATCH};
use crate::ensemble::numeric::{greatest, ln, probability, update_each};
use crate::ensemble::perceptron::{Adam, Perceptron, Schedule};
use crate::ensemble::reference::{Index, Labelled};

/// With fewer, the networks add nothing to the other members.
const FEWEST_TAUGHT: usize = 5000;
/// Rarer terms get the links' vote.
const FEWEST_GENES_PER_TERM: u32 = 50;
const MOST_TERMS: usize = 1024;
/// The votes on so many of the commonest terms are read.
const MOST_VOTES: usize = 192;
const NETWORKS: usize = 2;
const HIDDEN_UNITS: usize = 384;
const PASSES: usize = 10;
const GENES_PER_STEP: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Synthesis {
    wiring: Wiring,
    networks: Vec<Perceptron>,
}

/// What the networks read, and what they answer.
#[derive(Serialize, Deserialize)]
pub struct Wiring {
    /// Views of tables.
    tables: Vec<usize>,
    links: Vec<Links>,
    /// With their frequencies, the commonest first.
    terms: Vec<(u32, f32)>,
}

pub struct Connected {
    synthesis: Arc<Synthesis>,
    links: Vec<Resolved>,
}

/// The genes that the networks are taught.
struct Course {
    /// Genes by inputs.
    inputs: Dense,
    /// Each gene's true outputs.
    answers: Ragged<u32>,
}

impl Wiring {
    /// `None` with too few genes to teach, without a common term, or without links: on tables
    /// alone the ridges do as well.
    pub fn new(
        tables: Vec<usize>,
        link_blocks: &[usize],
        index: &Index,
        taught: usize,
    ) -> Option<Self> {
        let genes = index.gene_count() as f32;
        let common = (0..).zip(&index.counts).filter(|&(_, &count)| count >= FEWEST_GENES_PER_TERM);
        let frequencies = common.map(|(term, &count)| (term, count as f32 / (genes + 1.0)));
        let terms = greatest(frequencies, MOST_TERMS);
        let links = link_blocks.iter().map(|&block| Links { blocks: vec![block], power: 2 });
        let links = links.collect_vec();
        let is_worthwhile = Synthesis::suits(taught, links.len()) && !terms.is_empty();
        is_worthwhile.then_some(Self { tables, links, terms })
    }

    /// `rehearse` makes a batch of some of the `taught` positions, from a place among them.
    pub fn train<'a>(
        self,
        labelled: &Labelled,
        taught: &'a [u32],
        rehearse: impl Fn(usize, &'a [u32]) -> Batch<'a> + Sync,
        seed: u64,
        progress: &Progress,
    ) -> Result<Synthesis, Cancelled> {
        let links = self.resolve(labelled);
        let read = |(number, positions)| {
            progress.check()?;
            let batch = rehearse(number * GENES_PER_BATCH, positions);
            Ok(self.inputs(&batch, &votes(&links, &batch)))
        };
        let inputs = taught.par_chunks(GENES_PER_BATCH).enumerate().map(read);
        let inputs = inputs.collect::<Result<Vec<_>, Cancelled>>()?.concat();
        let outputs: HashMap<u32, u32> = self.terms.iter().map(|term| term.0).zip(0..).collect();
        let answer = |&position: &u32| {
            let terms = labelled.labels.row(position as usize);
            terms.iter().filter_map(|term| outputs.get(term).copied())
        };
        let course = Course {
            inputs: Dense::new(taught.len(), inputs.len() / taught.len(), inputs),
            answers: taught.iter().map(answer).collect(),
        };
        let teach = |number: usize| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(number as u64));
            self.teach(&course, &mut random, &progress.one_of(NETWORKS))
        };
        let networks = (0..NETWORKS).into_par_iter().map(teach).collect::<Result<_, _>>()?;
        Ok(Synthesis { wiring: self, networks })
    }

    fn teach(
        &self,
        course: &Course,
        random: &mut impl Rng,
        progress: &Progress,
    ) -> Result<Perceptron, Cancelled> {
        let sizes = [course.inputs.width(), HIDDEN_UNITS, self.terms.len()];
        let mut network = Perceptron::new(&sizes, random);
        let mut genes = (0..course.inputs.height()).collect_vec();
        let steps = PASSES * genes.len().div_ceil(GENES_PER_STEP);
        let schedule = Schedule { steps, first_rate: 0.003, weight_decay: 0.5 };
        let mut adam = Adam::new(&network, schedule);
        for _ in 0..PASSES {
            genes.shuffle(random);
            for genes in genes.chunks(GENES_PER_STEP) {
                progress.check()?;
                let inputs = course.inputs.select(genes.iter().copied()).transposed();
                let mut activities = network.respond(&inputs);
                self.to_probabilities(&mut activities.outputs);
                for (column, &gene) in genes.iter().enumerate() {
                    for &output in course.answers.row(gene) {
                        activities.outputs.row_mut(output as usize)[column] -= 1.0;
                    }
                }
                let gradients = network.gradients(&inputs, activities);
                adam.step(&mut network, &gradients);
            }
            progress.one_of(PASSES).advance()?;
        }
        Ok(network)
    }

    fn resolve(&self, labelled: &Labelled) -> Vec<Resolved> {
        self.links.iter().map(|links| links.resolve(labelled)).collect()
    }

    /// Gene after gene, each of a size near 1.
    fn inputs(&self, batch: &Batch, votes: &[Opinion]) -> Vec<f32> {
        let tables = self.tables.iter().map(|&view| batch.points[view].values()).collect_vec();
        let mut inputs = Vec::new();
        for (row, prior) in batch.priors.rows().enumerate() {
            for table in &tables {
                let scale = (table.width() as f32).sqrt();
                inputs.extend(table.row(row).iter().map(|value| value * scale));
            }
            for Opinion { scores, grounds } in votes {
                inputs.extend(self.terms.iter().take(MOST_VOTES).map(|&(term, frequency)| {
                    let spread = (frequency * (1.0 - frequency) + 0.02).sqrt();
                    (scores.row(row)[term as usize] - prior[term as usize]) / spread
                }));
                let [strongest, total] = grounds[row].signals;
                inputs.extend([strongest / 3.0, total]);
            }
            inputs.push(1.0);
        }
        inputs
    }

    /// A network answers with each term's lift over its frequency, in log-odds.
    fn to_probabilities(&self, outputs: &mut Dense) {
        for (output, &(_, frequency)) in self.terms.iter().enumerate() {
            let log_odds = ln(frequency / (1.0 - frequency));
            update_each(outputs.row_mut(output), move |lift| probability(log_odds + lift));
        }
    }
}

impl Synthesis {
    pub fn connect(self: &Arc<Self>, labelled: &Labelled) -> Connected {
        Connected { synthesis: Arc::clone(self), links: self.wiring.resolve(labelled) }
    }

    fn suits(taught: usize, link_blocks: usize) -> bool {
        taught >= FEWEST_TAUGHT && link_blocks > 0
    }

    /// The arithmetic of a training, at most.
    pub fn operations(taught: usize, table_columns: usize, link_blocks: usize) -> f64 {
        let weights = HIDDEN_UNITS * (table_columns + link_blocks * MOST_VOTES + MOST_TERMS);
        let genes = if Self::suits(taught, link_blocks) { taught } else { 0 };
        (6 * NETWORKS * PASSES * weights) as f64 * genes as f64
    }
}

impl Scorer for Connected {
    fn score(&self, batch: &Batch) -> Opinion {
        let Synthesis { wiring, networks } = &*self.synthesis;
        let (votes, genes) = (votes(&self.links, batch), batch.genes.len());
        let inputs = wiring.inputs(batch, &votes);
        let inputs = Dense::new(genes, inputs.len() / genes, inputs).transposed();
        let mut answers = Dense::zeros(wiring.terms.len(), genes);
        for network in networks {
            let share = 1.0 / networks.len() as f32;
            vector::add_scaled(answers.values_mut(), share, network.outputs(&inputs).values());
        }
        wiring.to_probabilities(&mut answers);
        Opinion::by_gene(batch, |row, scores| {
            for vote in &votes {
                vector::add_scaled(scores, 1.0 / votes.len() as f32, vote.scores.row(row));
            }
            for (&(term, _), answers) in wiring.terms.iter().zip(answers.rows()) {
                scores[term as usize] = answers[row];
            }
            Grounds::default()
        })
    }
}

fn votes(links: &[Resolved], batch: &Batch) -> Vec<Opinion> {
    links.iter().map(|links| links.score(batch)).collect()
}
