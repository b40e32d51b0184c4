//! The gene–term pairs on which the stacker is trained.
//!
//! Nearly all pairs are plainly false. Each is drawn with a chance that grows with its estimate,
//! and its log-odds are shifted to make up for that (local case-control sampling: Fithian and
//! Hastie, 2014), so the stacker still learns true probabilities.

use itertools::Itertools;
use rand::prelude::*;
use termwise_matrix::{Dense, Ragged};

use super::pairs::Pairs;
use crate::ensemble::reference::Labelled;

/// A false pair is drawn at this many times its estimate.
const FALSE_PER_ESTIMATE: f32 = 4.0;

/// Roughly; the stacker has too few weights to gain from more.
const MOST_PAIRS: f32 = 300_000.0;
const PAIRS_PER_LESSON: usize = 256;

#[derive(Default)]
pub struct Examples {
    /// For each pair, those of [`Pairs::inputs`].
    inputs: Ragged<f32>,
    outcomes: Vec<Outcome>,
}

#[derive(Clone, Copy)]
struct Outcome {
    is_true: bool,
    rarity: f32,
    group: u32,
}

/// The pairs of one step of training.
pub struct Lesson {
    /// Scaled inputs, then a constant 1, by pairs.
    pub inputs: Dense,
    /// Of each pair's estimate, which the stacker corrects.
    pub log_odds: Vec<f32>,
    /// How many times less likely a pair is to be drawn if it is false than if it is true.
    pub rarities: Vec<f32>,
    /// 1 or 0.
    pub truths: Vec<f32>,
}

/// Brings an input to a mean of 0 and a variance of 1.
pub struct Scale {
    pub mean: f32,
    pub factor: f32,
}

/// The chances with which pairs are drawn.
#[derive(Clone, Copy)]
pub struct Draw {
    of_true: f32,
    /// Relative to that, so that even pairs with no estimate at all are about as many as the true.
    least_of_false: f32,
}

impl Draw {
    pub fn new(labelled: &Labelled, rehearsed_genes: usize) -> Self {
        let terms_per_gene = labelled.labels.items().len() as f32 / labelled.len() as f32;
        let expected = rehearsed_genes as f32 * terms_per_gene * FALSE_PER_ESTIMATE;
        Self {
            of_true: (MOST_PAIRS / expected).min(1.0),
            least_of_false: terms_per_gene / labelled.term_count as f32,
        }
    }
}

impl Examples {
    /// Draws from the pairs of a gene that has these true terms.
    pub fn draw(
        &mut self,
        pairs: &Pairs,
        is_seen: impl Fn(usize) -> bool,
        truth: &[u32],
        group: u32,
        draw: Draw,
        random: &mut impl Rng,
    ) {
        let mut truth = truth.iter().peekable();
        for (term, estimate) in pairs.estimates.iter().enumerate() {
            let is_true = truth.next_if(|&&next| next as usize == term).is_some();
            let of_false = (FALSE_PER_ESTIMATE * estimate).max(draw.least_of_false).min(1.0);
            let chance = draw.of_true * if is_true { 1.0 } else { of_false };
            if random.random::<f32>() < chance && is_seen(term) {
                self.inputs.push(pairs.inputs(term));
                self.outcomes.push(Outcome { is_true, rarity: 1.0 / of_false, group });
            }
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        other.inputs.rows().for_each(|inputs| self.inputs.push(inputs.iter().copied()));
        self.outcomes.extend(other.outcomes);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub fn scales(&self) -> Vec<Scale> {
        // An input that hardly varies among the training genes must not be magnified in new ones.
        const LEAST_VARIANCE: f64 = 0.01;
        let mut moments = vec![[0.0; 2]; self.inputs.rows().next().map_or(0, <[f32]>::len)];
        for inputs in self.inputs.rows() {
            for ([sum, squares], &input) in moments.iter_mut().zip(inputs) {
                *sum += f64::from(input);
                *squares += f64::from(input).powi(2);
            }
        }
        let scale = |moments: [f64; 2]| {
            let [mean, square] = moments.map(|sum| sum / self.outcomes.len() as f64);
            let variance = square - mean * mean + LEAST_VARIANCE;
            Scale { mean: mean as f32, factor: variance.sqrt().recip() as f32 }
        };
        moments.into_iter().map(scale).collect()
    }

    /// The pairs of the chosen groups, shuffled.
    pub fn lessons(
        &self,
        is_chosen: impl Fn(u32) -> bool,
        scales: &[Scale],
        random: &mut impl Rng,
    ) -> Vec<Lesson> {
        let mut chosen = self.outcomes.iter().positions(|pair| is_chosen(pair.group)).collect_vec();
        chosen.shuffle(random);
        let lesson = |pairs: &[usize]| {
            let mut inputs = Dense::zeros(scales.len() + 1, pairs.len());
            for (column, &pair) in pairs.iter().enumerate() {
                for (row, (input, scale)) in self.inputs.row(pair).iter().zip(scales).enumerate() {
                    inputs.row_mut(row)[column] = (input - scale.mean) * scale.factor;
                }
            }
            inputs.row_mut(scales.len()).fill(1.0);
            let outcomes = pairs.iter().map(|&pair| self.outcomes[pair]);
            Lesson {
                inputs,
                log_odds: pairs.iter().map(|&pair| self.inputs.row(pair)[0]).collect(),
                rarities: outcomes.clone().map(|outcome| outcome.rarity).collect(),
                truths: outcomes.map(|outcome| f32::from(outcome.is_true)).collect(),
            }
        };
        chosen.chunks(PAIRS_PER_LESSON).map(lesson).collect()
    }
}
