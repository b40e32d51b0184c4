//! The base learners. Each can score a training gene without the labels of its group.

mod features;
mod forest;
mod implied;
mod kernel;
mod lineup;
mod links;
mod neighbours;
mod ridge;
mod solve;
mod synthesis;
mod tree;
mod variance;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use termwise_matrix::Dense;
use termwise_progress::Progress;

use super::batch::Batch;
use super::reference::{Index, Reference};
use super::rehearsal::Rehearsal;
use crate::error::Result;
use crate::{Cue, Relative};
pub use forest::Forest;
pub use lineup::Lineup;
pub use links::Links;
pub use ridge::Allowance;
pub use synthesis::Synthesis;

/// How many of a gene's closest relatives in a block are named as reasons.
const NAMED_RELATIVES: usize = 8;

/// A base learner, as it is saved.
#[derive(Serialize, Deserialize)]
pub struct Member {
    /// `None` for those that join all blocks.
    pub block: Option<usize>,
    pub kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Ridge(ridge::Ridge),
    Forest(Arc<Forest>),
    Neighbours(neighbours::Neighbours),
    Links(Links),
    Features(features::BestFeature),
    Implied(implied::Implied),
    Synthesis(Arc<Synthesis>),
}

/// A member with all that it derives from the training genes, which is too large to save.
pub trait Scorer: Send + Sync {
    fn score(&self, batch: &Batch) -> Opinion;

    /// For each of these terms, what speaks for it in the gene in this row.
    fn cues(&self, _batch: &Batch, _row: usize, _terms: &[u32]) -> Vec<Vec<Cue>> {
        Vec::new()
    }

    /// Frees whatever only the rehearsal needed.
    fn end_rehearsal(&mut self) {}
}

/// What one member makes of a batch.
pub struct Opinion {
    /// Genes by terms. A gene that the member knows nothing of has its prior.
    pub scores: Dense,
    /// For each gene.
    pub grounds: Vec<Grounds>,
}

/// What a gene's scores rest on.
#[derive(Default)]
pub struct Grounds {
    /// Measures of how much the member had to go on, such as the nearest neighbour's similarity.
    pub signals: [f32; 2],
    pub relatives: Vec<Relative>,
}

impl Member {
    pub fn is_exact(&self) -> bool {
        !matches!(&self.kind, Kind::Ridge(ridge) if !ridge.is_exact())
    }

    pub fn prepare(
        &self,
        reference: &Reference,
        index: &Index,
        rehearsal: Option<&Rehearsal>,
        progress: &Progress,
    ) -> Result<Box<dyn Scorer>> {
        progress.check()?;
        Ok(match &self.kind {
            Kind::Ridge(ridge) => Box::new(ridge.solve(index, rehearsal, progress)?),
            Kind::Forest(forest) => Box::new(forest.populate(index)),
            Kind::Neighbours(neighbours) => Box::new(*neighbours),
            Kind::Links(links) => Box::new(links.resolve(&reference.labelled)),
            Kind::Features(features) => Box::new(features.look_up(index)),
            Kind::Implied(implied) => Box::new(implied.clone()),
            Kind::Synthesis(synthesis) => Box::new(synthesis.connect(&reference.labelled)),
        })
    }
}

impl Opinion {
    /// From a function that fills the scores of the gene in a row, which start as zeros.
    fn by_gene(batch: &Batch, mut fill: impl FnMut(usize, &mut [f32]) -> Grounds) -> Self {
        let mut scores = Dense::zeros(batch.genes.len(), batch.priors.width());
        let grounds = (0..batch.genes.len()).map(|row| fill(row, scores.row_mut(row))).collect();
        Self { scores, grounds }
    }
}

impl Grounds {
    fn new(signals: [f32; 2]) -> Self {
        Self { signals, relatives: Vec::new() }
    }
}
