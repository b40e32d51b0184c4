//! Genes that are scored together.

use termwise_evidence::Evidence;
use termwise_matrix::Dense;
use termwise_progress::Progress;

use super::reference::{Index, Reference};
use super::rehearsal::Rehearsal;
use super::space::Points;
use crate::error::Result;

/// Enough for fast matrix products, and few enough that every member's scores for every term fit
/// in memory.
pub const GENES_PER_BATCH: usize = 128;

pub struct Batch<'a> {
    pub reference: &'a Reference,
    pub index: &'a Index,
    pub evidence: &'a Evidence,
    /// Their numbers in the evidence.
    pub genes: Vec<u32>,
    /// For each view.
    pub points: Vec<Points>,
    /// Genes by terms: the frequencies among the training genes that each gene may see.
    pub priors: Dense,
    pub rehearsed: Option<Rehearsed<'a>>,
}

/// Where a batch is made of training genes.
#[derive(Clone, Copy)]
pub struct Rehearsed<'a> {
    pub rehearsal: &'a Rehearsal,
    /// The place of its first gene in the rehearsal's order.
    pub first: usize,
    pub positions: &'a [u32],
}

impl<'a> Rehearsed<'a> {
    pub fn hidden(self, row: usize) -> &'a [u32] {
        self.rehearsal.group(self.positions[row])
    }
}

impl<'a> Batch<'a> {
    /// Of new genes.
    pub fn new(
        reference: &'a Reference,
        index: &'a Index,
        evidence: &'a Evidence,
        genes: &[u32],
        progress: &Progress,
    ) -> Result<Self> {
        let spaces = reference.spaces.iter().map(|space| space.place(evidence, genes, progress));
        let points = reference.viewed(&spaces.collect::<Result<Vec<_>>>()?);
        let priors = priors(reference, index, genes.iter().map(|_| &[][..]));
        let genes = genes.to_vec();
        Ok(Self { reference, index, evidence, genes, points, priors, rehearsed: None })
    }

    /// Of training genes, each without the labels of its group.
    pub fn rehearsed(
        reference: &'a Reference,
        index: &'a Index,
        evidence: &'a Evidence,
        rehearsed: Rehearsed<'a>,
    ) -> Self {
        let positions = rehearsed.positions;
        let genes = positions.iter().map(|&at| reference.labelled.genes[at as usize]).collect();
        let points = index.points.iter().map(|points| points.select(positions)).collect();
        let hidden = (0..positions.len()).map(|row| rehearsed.hidden(row));
        let priors = priors(reference, index, hidden);
        Self { reference, index, evidence, genes, points, priors, rehearsed: Some(rehearsed) }
    }

    /// The positions of the training genes whose labels are hidden from the gene in this row.
    pub fn hidden(&self, row: usize) -> &[u32] {
        self.rehearsed.map_or(&[], |genes| genes.hidden(row))
    }

    /// The number of their group.
    pub fn hidden_group(&self, row: usize) -> Option<u32> {
        let Rehearsed { rehearsal, positions, .. } = self.rehearsed?;
        Some(rehearsal.group_of[positions[row] as usize])
    }

    /// Whether a prior comes from at least one training gene. A term that only the hidden genes
    /// have is true by the mere fact that it is listed, and so teaches nothing.
    pub fn is_seen(&self) -> impl Fn(f32) -> bool + Copy + use<> {
        let genes = self.reference.labelled.len() as f32;
        move |prior| prior * genes > 0.75
    }

    /// Whether the gene in this row may see the labels of the training gene at a position.
    pub fn may_see(&self, row: usize) -> impl Fn(u32) -> bool + Copy {
        let hidden = self.hidden_group(row);
        let group_of = self.rehearsed.map_or(&[][..], |genes| &genes.rehearsal.group_of);
        move |position| hidden.is_none_or(|group| group_of[position as usize] != group)
    }
}

fn priors<'a>(
    reference: &Reference,
    index: &Index,
    hidden: impl ExactSizeIterator<Item = &'a [u32]>,
) -> Dense {
    let mut priors = Dense::zeros(hidden.len(), reference.labelled.term_count);
    for (row, hidden) in hidden.enumerate() {
        fill_prior(reference, index, hidden, priors.row_mut(row));
    }
    priors
}

/// Each term's frequency, without the hidden genes. It is never 0 or 1.
fn fill_prior(reference: &Reference, index: &Index, hidden: &[u32], prior: &mut [f32]) {
    prior.iter_mut().zip(&index.counts).for_each(|(prior, &count)| *prior = count as f32);
    for &position in hidden {
        let terms = reference.labelled.labels.row(position as usize);
        terms.iter().for_each(|&term| prior[term as usize] -= 1.0);
    }
    let genes = (reference.labelled.len() - hidden.len()) as f32;
    prior.iter_mut().for_each(|count| *count = (*count + 0.25) / (genes + 0.5));
}
