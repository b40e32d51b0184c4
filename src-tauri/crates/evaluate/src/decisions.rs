//! What a method says yes and no to, and whether that fits the hierarchy.

use std::iter::Sum;

use rayon::prelude::*;
use termwise_ontology::{Hierarchy, Labels, has};

use crate::curve::share;
use crate::fold::Judged;

const LIKELY: f32 = 0.5;

/// The four cells of a confusion table, by their margins.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Confusion {
    pub pairs: u64,
    pub positives: u64,
    pub predicted: u64,
    pub right: u64,
}

impl Confusion {
    pub fn precision(&self) -> Option<f64> {
        rate(self.right, self.predicted)
    }

    pub fn recall(&self) -> Option<f64> {
        rate(self.right, self.positives)
    }

    pub fn specificity(&self) -> Option<f64> {
        rate(self.true_negatives(), self.negatives())
    }

    pub fn accuracy(&self) -> Option<f64> {
        rate(self.right + self.true_negatives(), self.pairs)
    }

    pub fn accuracy_of_nothing(&self) -> Option<f64> {
        rate(self.negatives(), self.pairs)
    }

    fn negatives(&self) -> u64 {
        self.pairs - self.positives
    }

    fn true_negatives(&self) -> u64 {
        self.negatives() - (self.predicted - self.right)
    }
}

fn rate(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl<'a> Sum<&'a Confusion> for Confusion {
    fn sum<Tables: Iterator<Item = &'a Self>>(tables: Tables) -> Self {
        tables.fold(Self::default(), |sum, table| Self {
            pairs: sum.pairs + table.pairs,
            positives: sum.positives + table.positives,
            predicted: sum.predicted + table.predicted,
            right: sum.right + table.right,
        })
    }
}

pub(crate) struct Decisions {
    pub terms: Vec<Confusion>,
    /// How many genes have a term that outscores its parent.
    pub inconsistent_genes: usize,
    /// Empty unless each gene has one path in a tree.
    levels: Vec<Level>,
}

struct Level {
    terms: Vec<u32>,
    genes: usize,
    right: usize,
}

impl Decisions {
    pub fn new(hierarchy: &Hierarchy, labelled: &Labels) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        if hierarchy.is_single_path(labelled) {
            for (term, level) in hierarchy.terms().zip(hierarchy.levels()) {
                match levels.get_mut(level as usize - 1) {
                    Some(level) => level.terms.push(term),
                    None => levels.push(Level { terms: vec![term], genes: 0, right: 0 }),
                }
            }
        }
        Self { terms: vec![Confusion::default(); hierarchy.len()], inconsistent_genes: 0, levels }
    }

    pub fn add(&mut self, judged: &Judged, hierarchy: &Hierarchy) {
        self.count_decisions(judged);
        self.levels.iter_mut().for_each(|level| level.add(judged));
        let is_inconsistent = judged.of_scores(|scores| {
            hierarchy.edges().any(|(term, parent)| scores[term] > scores[parent])
        });
        let genes = (0..judged.count()).into_par_iter();
        self.inconsistent_genes += genes.filter(|&gene| is_inconsistent(gene)).count();
    }

    fn count_decisions(&mut self, judged: &Judged) {
        let likely = judged.of_scores(|scores| -> Vec<u32> {
            (0..).zip(scores).filter(|(_, score)| **score >= LIKELY).map(|(term, _)| term).collect()
        });
        let decide = |gene: usize| {
            let own = judged.fold.decisions.map(|all| all.row(judged.rows[gene]).to_vec());
            let mut terms = own.unwrap_or_else(|| likely(gene));
            terms.retain(|&term| !has(judged.ignored.row(gene), term));
            terms
        };
        let decided: Vec<Vec<u32>> = (0..judged.count()).into_par_iter().map(decide).collect();

        self.terms.iter_mut().for_each(|term| term.pairs += judged.count() as u64);
        judged.ignored.items().iter().for_each(|&term| self.terms[term as usize].pairs -= 1);
        for (decided, truth) in decided.iter().zip(judged.truth.rows()) {
            decided.iter().for_each(|&term| self.terms[term as usize].predicted += 1);
            for &term in truth {
                self.terms[term as usize].positives += 1;
                self.terms[term as usize].right += u64::from(has(decided, term));
            }
        }
    }

    /// Down to the deepest level that a held-out gene reaches.
    pub fn level_accuracy(&self) -> Option<Vec<f64>> {
        let depth = self.levels.iter().rposition(|level| level.genes > 0)?;
        let accuracy = |level: &Level| share(level.right as f64, level.genes as f64);
        Some(self.levels[..=depth].iter().map(accuracy).collect())
    }
}

impl Level {
    /// A gene's class is its best-scoring term of the level, among the method's own decisions if
    /// it makes any. Of equals, the first counts.
    fn add(&mut self, judged: &Judged) {
        for (gene, truth) in judged.truth.rows().enumerate() {
            let Some(&class) = truth.iter().find(|&&term| has(&self.terms, term)) else { continue };
            let score = |term: u32| judged.scores(gene)[term as usize];
            let is_offered = |&term: &u32| match judged.fold.decisions {
                Some(decisions) => has(decisions.row(judged.rows[gene]), term),
                None => score(term) > 0.0,
            };
            let offered = self.terms.iter().copied().rev().filter(is_offered);
            let chosen = offered.max_by(|&left, &right| score(left).total_cmp(&score(right)));
            self.genes += 1;
            self.right += usize::from(chosen == Some(class));
        }
    }
}
