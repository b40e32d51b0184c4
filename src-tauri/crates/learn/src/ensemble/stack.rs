//! The model that `auto` fits.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evidence::Evidence;
use termwise_matrix::{Dense, Distinct};
use termwise_ontology::Hierarchy;
use termwise_progress::Progress;

use super::batch::{Batch, GENES_PER_BATCH};
use super::blend::Blend;
use super::explain::explain;
use super::members::Member;
use super::panel::Panel;
use super::reference::Reference;
use super::stacker::{Pairs, Stacker};
use crate::error::Result;
use crate::learner::Model;
use crate::{BlockGain, Findings, GeneReasons, Prediction, Query};

#[derive(Serialize, Deserialize)]
pub struct Stack {
    pub reference: Reference,
    pub hierarchy: Hierarchy,
    pub members: Vec<Member>,
    pub blend: Blend,
    /// Without the member that joins all blocks, so that each weight belongs to one block.
    pub by_block: Blend,
    pub stacker: Stacker,
    pub block_gains: Vec<BlockGain>,
    /// Many times the size of all the rest, so it is solved again after loading.
    #[serde(skip)]
    pub panel: OnceLock<Panel>,
}

impl Stack {
    /// Fills the scores of a batch, gene after gene.
    fn score(
        &self,
        panel: &Panel,
        query: Query,
        scores: &mut [f32],
        progress: &Progress,
    ) -> Result<Vec<GeneReasons>> {
        let batch =
            Batch::new(&self.reference, &panel.index, query.evidence, query.genes, progress)?;
        let hearing = panel.hear(batch);
        let mut reasons = Vec::new();
        for (row, scores) in scores.chunks_mut(self.hierarchy.len()).enumerate() {
            self.stacker.score(&Pairs::new(&hearing, row, &self.blend, &self.hierarchy), scores);
            reconcile(&self.hierarchy, scores);
            if query.explain {
                reasons.push(explain(&hearing, row, scores, panel, &self.members, &self.by_block));
            }
        }
        progress.advance()?;
        Ok(reasons)
    }

    fn predict_each(&self, query: Query, progress: &Progress) -> Result<Prediction> {
        let solving = if self.panel.get().is_some() { 0.0 } else { 0.5 };
        let panel =
            Panel::once(&self.panel, &self.members, &self.reference, &progress.part(solving))?;
        let mut scores = Dense::zeros(query.genes.len(), self.hierarchy.len());
        let batches = query.genes.par_chunks(GENES_PER_BATCH);
        let step = progress.part(1.0 - solving).one_of(batches.len());
        if query.genes.is_empty() {
            step.advance()?;
        }
        let reasons = batches
            .zip(scores.values_mut().par_chunks_mut(GENES_PER_BATCH * self.hierarchy.len()))
            .map(|(genes, scores)| self.score(panel, Query { genes, ..query }, scores, &step));
        let reasons = reasons.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

        let called = scores.rows().map(|scores| {
            scores
                .iter()
                .positions(|&score| score >= self.stacker.threshold)
                .map(|term| term as u32)
        });
        let decisions = Some(called.collect());
        Ok(Prediction { decisions, reasons, ..scores.into() })
    }
}

#[typetag::serde(name = "auto")]
impl Model for Stack {
    /// Of genes that no block tells apart, only the first is scored.
    fn predict(&self, query: Query, progress: &Progress) -> Result<Prediction> {
        let Distinct { firsts, kinds } =
            Distinct::of(query.genes.iter().map(|&gene| query.evidence.fingerprint(gene)));
        let genes = firsts.into_iter().map(|row| query.genes[row]).collect_vec();
        let prediction = self.predict_each(Query { genes: &genes, ..query }, progress)?;
        Ok(if genes.len() < kinds.len() { repeated(&prediction, &kinds) } else { prediction })
    }

    fn findings(&self, evidence: &Evidence, _hierarchy: &Hierarchy) -> Findings {
        let is_used = |block| self.members.iter().any(|member| member.block == Some(block));
        let unused = evidence.blocks.iter().enumerate().filter(|&(number, _)| !is_used(number));
        let notes = unused.map(|(_, block)| {
            format!("{} was left out: it does not tell the labelled genes apart.", block.name)
        });
        let is_exact = self.members.iter().all(Member::is_exact);
        let chosen = [
            ("threshold", format!("{:.2}", self.stacker.threshold)),
            ("kernels", if is_exact { "exact" } else { "low-rank" }.to_owned()),
        ];
        Findings {
            chosen: chosen.map(|(name, value)| (name.to_owned(), value)).into(),
            block_gains: self.block_gains.clone(),
            notes: notes.collect(),
            ..Findings::default()
        }
    }
}

/// These rows of a prediction.
fn repeated(
    Prediction { scores, decisions, reasons, .. }: &Prediction,
    rows: &[usize],
) -> Prediction {
    let copy = |at: usize, row: &mut [f32]| row.copy_from_slice(scores.row(rows[at]));
    Prediction {
        decisions: decisions.as_ref().map(|decisions| decisions.select(rows.iter().copied())),
        reasons: rows.par_iter().filter_map(|&row| reasons.get(row).cloned()).collect(),
        ..Dense::par_from_rows(rows.len(), scores.width(), copy).into()
    }
}

/// Where a term outscores its parent, the two meet halfway. Only lowering the term would make all
/// probabilities too low on average.
fn reconcile(hierarchy: &Hierarchy, scores: &mut [f32]) {
    let mut raised = scores.to_vec();
    hierarchy.lift_to_children(&mut raised);
    hierarchy.cap_by_parents(scores);
    scores
        .iter_mut()
        .zip(raised)
        .for_each(|(lowered, raised)| *lowered = (*lowered + raised) / 2.0);
}
