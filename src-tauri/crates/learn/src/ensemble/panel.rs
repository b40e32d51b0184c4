//! All members, ready to score genes.

use std::sync::OnceLock;

use rayon::prelude::*;
use termwise_evidence::Evidence;
use termwise_progress::Progress;

use super::batch::{Batch, GENES_PER_BATCH, Rehearsed};
use super::members::{Member, Opinion, Scorer};
use super::reference::{Index, Reference};
use super::rehearsal::Rehearsal;
use crate::error::Result;

/// A factorisation keeps to one core and takes much memory, so a few run side by side.
pub const PREPARED_TOGETHER: usize = 2;

pub struct Panel {
    pub index: Index,
    /// One for each member.
    pub scorers: Vec<Box<dyn Scorer>>,
}

/// What every member makes of a batch.
pub struct Hearing<'a> {
    pub batch: Batch<'a>,
    pub opinions: Vec<Opinion>,
}

impl Panel {
    pub fn new(
        members: &[Member],
        reference: &Reference,
        index: Index,
        rehearsal: Option<&Rehearsal>,
        progress: &Progress,
    ) -> Result<Self> {
        let step = progress.one_of(members.len());
        let prepare = |member: &Member| {
            let scorer = member.prepare(reference, &index, rehearsal, &step)?;
            step.advance()?;
            Ok(scorer)
        };
        let mut scorers = Vec::new();
        for members in members.chunks(PREPARED_TOGETHER) {
            scorers.extend(members.par_iter().map(prepare).collect::<Result<Vec<_>>>()?);
        }
        Ok(Self { index, scorers })
    }

    /// The one that a model keeps, which is made anew after loading.
    pub fn once<'a>(
        kept: &'a OnceLock<Self>,
        members: &[Member],
        reference: &Reference,
        progress: &Progress,
    ) -> Result<&'a Self> {
        if let Some(panel) = kept.get() {
            progress.advance()?;
            return Ok(panel);
        }
        // Not inside the lock, where a thread that waits for its tasks could steal one that waits
        // for the lock.
        let panel = Self::new(members, reference, reference.index(), None, progress)?;
        Ok(kept.get_or_init(|| panel))
    }

    pub fn hear<'a>(&self, batch: Batch<'a>) -> Hearing<'a> {
        let opinions = self.scorers.iter().map(|scorer| scorer.score(&batch)).collect();
        Hearing { batch, opinions }
    }

    /// Scores the first `count` genes of a rehearsal, and gives each batch to `note`.
    pub fn rehearse<T: Send>(
        &self,
        reference: &Reference,
        evidence: &Evidence,
        rehearsal: &Rehearsal,
        count: usize,
        progress: &Progress,
        note: impl Fn(&Hearing, Rehearsed) -> T + Sync,
    ) -> Result<Vec<T>> {
        let scored = rehearsal.scored();
        let batches = scored[..count.min(scored.len())].par_chunks(GENES_PER_BATCH);
        let step = progress.one_of(batches.len());
        let rehearse = |(number, positions): (usize, &[u32])| {
            step.advance()?;
            let rehearsed = Rehearsed { rehearsal, first: number * GENES_PER_BATCH, positions };
            let batch = Batch::rehearsed(reference, &self.index, evidence, rehearsed);
            Ok(note(&self.hear(batch), rehearsed))
        };
        batches.enumerate().map(rehearse).collect()
    }
}

impl Hearing<'_> {
    pub fn len(&self) -> usize {
        self.batch.genes.len()
    }

    pub fn prior(&self, row: usize) -> &[f32] {
        self.batch.priors.row(row)
    }
}
