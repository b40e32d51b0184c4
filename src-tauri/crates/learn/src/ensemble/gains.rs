//! What each block adds: how much worse the rehearsed genes are scored by a blend without it.
//!
//! The ridge that joins all blocks cannot leave one out without a new factorisation, so it stays
//! out of both sides.

use itertools::Itertools;
use rayon::prelude::*;
use termwise_evaluate::{average_precision, fmax};
use termwise_evidence::Evidence;
use termwise_matrix::{Cell, Sparse};
use termwise_ontology::Labels;

use super::blend::{Agreement, Blend};
use super::members::Member;
use super::panel::Hearing;
use crate::BlockGain;

/// Lower scores decide neither figure, and would fill the memory.
const LEAST_SCORE: f32 = 0.02;

/// The blend of all blocks, then one without each.
pub struct Omissions(Vec<Blend>);

/// One gene's scores under each blend.
pub type GeneScores = Vec<Vec<Cell>>;

impl Omissions {
    pub fn new(agreement: &Agreement, members: &[Member], block_count: usize) -> Self {
        let without = |omitted: Option<usize>| {
            agreement.blend(|at| members[at].block.is_some() && members[at].block != omitted)
        };
        Self([None].into_iter().chain((0..block_count).map(Some)).map(without).collect())
    }

    pub fn of_all_blocks(&self) -> &Blend {
        &self.0[0]
    }

    pub fn score(&self, hearing: &Hearing, row: usize) -> GeneScores {
        let (prior, is_seen) = (hearing.prior(row), hearing.batch.is_seen());
        let counts =
            |cell: &Cell| cell.value >= LEAST_SCORE && is_seen(prior[cell.column as usize]);
        let thinned = |blend: &Blend| {
            let cells = (0..).zip(blend.apply(hearing, row));
            let cells = cells.map(|(column, value)| Cell { column, value });
            cells.filter(counts).collect()
        };
        self.0.iter().map(thinned).collect()
    }

    pub fn gains(
        &self,
        evidence: &Evidence,
        genes: &[GeneScores],
        truth: &Labels,
        term_count: usize,
    ) -> Vec<BlockGain> {
        let figures = |blend: usize| {
            let rows = genes.iter().map(|scores| scores[blend].iter().copied());
            let scores = Sparse::from_rows(term_count, rows).to_dense();
            (fmax(&scores, truth).value, average_precision(&scores, truth))
        };
        let figures: Vec<_> = (0..self.0.len()).into_par_iter().map(figures).collect();
        let gains = evidence.blocks.iter().zip(&figures[1..]).map(|(block, without)| BlockGain {
            block: block.name.clone(),
            fmax: (figures[0].0 - without.0) as f32,
            pooled_auprc: (figures[0].1 - without.1) as f32,
        });
        gains.collect_vec()
    }
}
