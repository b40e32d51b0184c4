//! What the stacker knows of a gene–term pair.

use itertools::{Itertools, chain};
use termwise_matrix::{Dense, vector};
use termwise_ontology::Hierarchy;

use crate::ensemble::blend::Blend;
use crate::ensemble::numeric::{ln, update, update_from};
use crate::ensemble::panel::Hearing;

/// One gene with every term.
pub struct Pairs {
    /// The blend's scores.
    pub estimates: Vec<f32>,
    /// Inputs by terms. The first is the log-odds of the estimate.
    pub of_terms: Dense,
    /// The inputs that are the same for all terms.
    pub of_gene: Vec<f32>,
}

impl Pairs {
    pub fn new(hearing: &Hearing, row: usize, blend: &Blend, hierarchy: &Hierarchy) -> Self {
        let (prior, estimates) = (hearing.prior(row), blend.apply(hearing, row));
        let log_odds = |scores: &[f32]| {
            let mut log_odds = vec![0.0; prior.len()];
            update(&mut log_odds, scores, prior, |_, score, prior| smoothed_log_odds(score, prior));
            log_odds
        };
        let (base, blended) = (log_odds(prior), log_odds(&estimates));
        let over_prior = |mut log_odds: Vec<f32>| {
            vector::add_scaled(&mut log_odds, -1.0, &base);
            log_odds
        };
        let lifts = over_prior(blended.clone());
        let kin = kin(hierarchy, &estimates, &blended, &lifts);
        let of_members =
            hearing.opinions.iter().map(|opinion| over_prior(log_odds(opinion.scores.row(row))));
        let inputs = chain!([blended, lifts], of_members, kin).collect_vec().concat();

        let signals = hearing.opinions.iter().flat_map(|opinion| opinion.grounds[row].signals);
        let of_gene = signals.chain(overview(&estimates, prior)).collect();
        let of_terms = Dense::new(inputs.len() / prior.len(), prior.len(), inputs);
        Self { estimates, of_terms, of_gene }
    }

    /// All inputs of one pair.
    pub fn inputs(&self, term: usize) -> impl Iterator<Item = f32> {
        self.of_terms.rows().map(move |input| input[term]).chain(self.of_gene.iter().copied())
    }
}

/// A score of 0 says that a term is less likely than usual, not that it is impossible.
#[inline(always)]
fn smoothed_log_odds(score: f32, prior: f32) -> f32 {
    let smoothing = 0.3 * prior * (1.0 - prior) + 1e-4;
    let score = score.clamp(0.0, 1.0);
    ln((score + smoothing) / (1.0 - score + smoothing))
}

/// For each term: its parents' mean lift, how far it lies under its lowest parent, and how much of
/// its score its best child has.
fn kin(hierarchy: &Hierarchy, estimates: &[f32], log_odds: &[f32], lifts: &[f32]) -> [Vec<f32>; 3] {
    const ROOT_LOG_ODDS: f32 = 3.0;
    let [mut above, mut gaps, mut below] =
        [0.0, ROOT_LOG_ODDS, 0.0].map(|start| vec![start; estimates.len()]);
    for (term, parent) in hierarchy.edges() {
        above[term] += lifts[parent];
        gaps[term] = gaps[term].min(log_odds[parent]);
        below[parent] = below[parent].max(estimates[term]);
    }
    for (sum, term) in above.iter_mut().zip(hierarchy.terms()) {
        *sum /= hierarchy.parents(term).len().max(1) as f32;
    }
    update_from(&mut gaps, log_odds, |lowest, own| lowest - own);
    update_from(&mut below, estimates, |child, own| (child / (own + 0.05)).min(2.0));
    [above, gaps, below]
}

/// How far a gene's estimates are from the prior, how many terms they expect, and how decided
/// they are.
fn overview(estimates: &[f32], prior: &[f32]) -> [f32; 3] {
    let expected = vector::sum_pairs(estimates, prior, |estimate, _| estimate) + 0.1;
    let usual = vector::sum_pairs(estimates, prior, |_, prior| prior) + 0.1;
    let distance = vector::sum_pairs(estimates, prior, |a, b| (a - b) * (a - b));
    [
        (distance / usual).sqrt(),
        (expected / usual).ln(),
        vector::dot(estimates, estimates) / expected,
    ]
}
