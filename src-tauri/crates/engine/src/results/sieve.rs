//! The terms that a filter leaves a gene, before any cut-off.
//!
//! The list and the measure of its precision both come through here, so they cannot differ.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use termwise_ontology::Hierarchy;

use super::filter::names_term;
use super::{Filter, Limits, Scores};
use crate::runs::{SavedAspect, SavedRun};

pub struct Sieve<'a> {
    pub(super) run: &'a SavedRun,
    pub(super) saved: &'a SavedAspect,
    pub(super) scores: Scores<'a>,
    pub(super) filter: &'a Filter,
    /// For each term, whether the slim and the chosen terms let it pass.
    pub(super) wanted: Vec<bool>,
    /// For each gene, whether the validation scored it.
    pub(super) held_out: Vec<bool>,
    /// Whether a list says which of its rows are the most specific.
    pub(super) finds_specific: bool,
    /// From the first wanted term to the last.
    span: Range<u32>,
    impossible: HashMap<u32, Vec<bool>>,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub term: u32,
    pub score: f32,
    /// The best score among the gene's candidates below this term, or 0.
    pub best_below: f32,
}

impl Candidate {
    pub fn is_specific(&self) -> bool {
        self.best_below == 0.0
    }
}

/// Room to sift one gene after another.
pub(super) struct Workspace {
    /// By ascending term.
    pub candidates: Vec<Candidate>,
    /// For each term; all 0 between genes, as is `below`.
    own: Vec<f32>,
    below: Vec<f32>,
    /// The terms above the candidates that a score has had to climb through.
    climbed: Vec<u32>,
}

impl<'a> Sieve<'a> {
    pub fn new(
        run: &'a SavedRun,
        saved: &'a SavedAspect,
        scores: Scores<'a>,
        limits: &Limits,
        filter: &'a Filter,
    ) -> Self {
        let hierarchy = &saved.hierarchy;
        let mut wanted = chosen_terms(saved, filter);
        for (term, wanted) in hierarchy.terms().zip(&mut wanted) {
            *wanted &= limits.slim.as_ref().is_none_or(|slim| slim.contains(hierarchy.id(term)));
        }
        let ends = hierarchy.terms().filter(|&term| wanted[term as usize]).minmax().into_option();
        let span = ends.map_or(0..0, |(first, last)| first..last + 1);
        let mut held_out = vec![false; run.genes.len()];
        let scored = saved.evaluation.iter().flat_map(|evaluation| evaluation.tallies.genes());
        scored.for_each(|&gene| held_out[gene as usize] = true);
        let impossible = limits.impossible.iter().map(|(&taxon, ids)| {
            (taxon, hierarchy.terms().map(|term| ids.contains(hierarchy.id(term))).collect())
        });
        let impossible = impossible.collect();
        Self {
            run,
            saved,
            scores,
            filter,
            wanted,
            held_out,
            finds_specific: true,
            span,
            impossible,
        }
    }

    /// Gives lists sooner: the most specific terms are told from the rest only if the filter asks.
    pub fn for_browsing(self) -> Self {
        Self { finds_specific: self.filter.specific, ..self }
    }

    /// A benchmark row whose only class is a root has no terms, but is held out as any other.
    /// Only a time split holds out genes that are unlabelled.
    pub(super) fn is_labelled(&self, gene: u32) -> bool {
        !self.saved.direct.row(gene as usize).is_empty()
            || (self.held_out[gene as usize] && self.saved.later.is_none())
    }

    pub(super) fn taxon(&self, gene: u32) -> Option<u32> {
        self.filter.taxon_of(&self.run.genes[gene as usize])
    }

    pub(super) fn workspace(&self) -> Workspace {
        Workspace::new(self.wanted.len())
    }

    /// Puts the gene's candidates that score `floor` or more in the room, with nothing below them
    /// yet. Returns how many more its species rules out.
    pub(super) fn sift(&self, gene: u32, floor: f32, room: &mut Workspace) -> usize {
        let cells = self.scores.around(gene, &self.span, floor).iter();
        room.candidates.clear();
        room.candidates.extend(cells.map(|cell| Candidate {
            term: cell.column,
            score: cell.value,
            best_below: 0.0,
        }));
        room.retain(|at| (at.score >= floor) & self.wanted[at.term as usize]);

        let passed = room.candidates.len();
        if let Some(impossible) = self.taxon(gene).and_then(|taxon| self.impossible.get(&taxon)) {
            room.retain(|candidate| !impossible[candidate.term as usize]);
        }
        passed - room.candidates.len()
    }
}

impl Workspace {
    fn new(terms: usize) -> Self {
        Self {
            candidates: Vec::new(),
            own: vec![0.0; terms],
            below: vec![0.0; terms],
            climbed: Vec::new(),
        }
    }

    /// As `Vec::retain`, but which candidates pass is too irregular to branch on.
    pub fn retain(&mut self, passes: impl Fn(&Candidate) -> bool) {
        let (candidates, mut passed) = (&mut self.candidates[..], 0);
        for place in 0..candidates.len() {
            let candidate = candidates[place];
            candidates[passed] = candidate;
            passed += usize::from(passes(&candidate));
        }
        self.candidates.truncate(passed);
    }

    /// Fills in each candidate's `best_below`. A score climbs until it meets a candidate that will
    /// carry one as high from there on, which is nearly always the parent.
    pub fn look_below(&mut self, hierarchy: &Hierarchy) {
        if self.candidates.len() < 2 {
            return;
        }
        let Self { candidates, own, below, climbed } = self;
        candidates.iter().for_each(|at| own[at.term as usize] = at.score);
        for &Candidate { mut term, score, .. } in &*candidates {
            for next in climbed.len().. {
                for &parent in hierarchy.parents(term) {
                    let below = &mut below[parent as usize];
                    if own[parent as usize] < score && *below < score {
                        climbed.push(parent);
                    }
                    *below = below.max(score);
                }
                let Some(&above) = climbed.get(next) else { break };
                term = above;
            }
        }
        for candidate in candidates {
            candidate.best_below = std::mem::take(&mut below[candidate.term as usize]);
            own[candidate.term as usize] = 0.0;
        }
        climbed.drain(..).for_each(|term| below[term as usize] = 0.0);
    }
}

fn chosen_terms(saved: &SavedAspect, filter: &Filter) -> Vec<bool> {
    let mut chosen: Vec<bool> = Vec::with_capacity(saved.hierarchy.len());
    for (term, name) in saved.hierarchy.terms().zip(&saved.names) {
        let is_named =
            filter.terms.iter().any(|typed| names_term(typed, saved.hierarchy.id(term), name));
        let mut parents = saved.hierarchy.parents(term).iter();
        let is_below = filter.descendants && parents.any(|&parent| chosen[parent as usize]);
        chosen.push(filter.terms.is_empty() || is_named || is_below);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scores need not be consistent, and a slim leaves gaps between candidates.
    #[test]
    fn the_best_below_is_that_of_all_descendants() {
        let parents = [vec![], vec![0], vec![0], vec![1, 2], vec![3], vec![2], vec![4, 5]];
        let hierarchy = Hierarchy::new(parents.map(|parents| (String::new(), parents)));
        let ancestry = hierarchy.propagate(&hierarchy.terms().map(|term| [term]).collect());
        let mut room = Workspace::new(hierarchy.len());
        for scores in hierarchy.terms().map(|_| [0.0, 0.3, 0.6]).multi_cartesian_product() {
            let scored = hierarchy.terms().zip(scores.iter().copied()).filter(|each| each.1 > 0.0);
            let candidate = |(term, score)| Candidate { term, score, best_below: 0.0 };
            room.candidates = scored.clone().map(candidate).collect();
            room.look_below(&hierarchy);
            for found in &room.candidates {
                let below = scored.clone().filter(|&(term, _)| {
                    term != found.term && ancestry.row(term as usize).contains(&found.term)
                });
                let best = below.map(|(_, score)| score).fold(0.0, f32::max);
                assert_eq!(found.best_below, best, "term {} of {scores:?}", found.term);
            }
        }
    }
}
