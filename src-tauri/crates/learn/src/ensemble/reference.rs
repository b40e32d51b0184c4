//! The training genes, to which every other gene is compared.
//!
//! A training gene goes by its *position* in the training set.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use termwise_evidence::Shape;
use termwise_matrix::{Distinct, Ragged, vector};
use termwise_ontology::Labels;
use termwise_progress::Progress;

use super::space::{Points, Projection, Space, View};
use crate::Training;
use crate::error::Result;

/// What a model saves of them.
#[derive(Serialize, Deserialize)]
pub struct Reference {
    pub labelled: Labelled,
    pub spaces: Vec<Space>,
    pub views: Vec<View>,
}

#[derive(Serialize, Deserialize)]
pub struct Labelled {
    /// Their numbers in the evidence.
    pub genes: Vec<u32>,
    pub labels: Labels,
    #[serde(deserialize_with = "termwise_matrix::saved::count")]
    pub term_count: usize,
}

/// What follows from a [`Reference`], and so is not saved.
pub struct Index {
    /// For each view.
    pub points: Vec<Points>,
    /// For each term, the number of genes that have it.
    pub counts: Vec<u32>,
    /// The distinct sets of genes that terms have, and last the set of all genes.
    pub gene_sets: Ragged<u32>,
    pub set_of_term: Vec<u32>,
}

impl Reference {
    /// With the blocks of these shapes.
    pub fn new(training: &Training, shapes: &[Shape], progress: &Progress) -> Result<Self> {
        let blocks = training.evidence.shaped(shapes).map(|(block, _)| block);
        let spaces = blocks.filter_map(|block| Space::fit(training, block, progress).transpose());
        Ok(Self {
            labelled: Labelled::new(training),
            spaces: spaces.try_collect()?,
            views: Vec::new(),
        })
    }

    /// Returns the number of the new view.
    pub fn add_view(
        &mut self,
        index: &mut Index,
        space: usize,
        projection: Option<Projection>,
    ) -> usize {
        let view = View { space, projection };
        index.points.push(view.apply(&self.spaces[space].points));
        self.views.push(view);
        self.views.len() - 1
    }

    pub fn space_of(&self, view: usize) -> &Space {
        &self.spaces[self.views[view].space]
    }

    /// From the points of some genes in each space, those in each view.
    pub fn viewed<'a>(&self, spaces: impl IntoIterator<Item = &'a Points>) -> Vec<Points> {
        let spaces = spaces.into_iter().collect_vec();
        self.views.iter().map(|view| view.apply(spaces[view.space])).collect()
    }

    pub fn index(&self) -> Index {
        let Labelled { labels, term_count, .. } = &self.labelled;
        let genes_of = labels.inverted(*term_count);
        let Distinct { firsts, kinds } = Distinct::of(genes_of.rows());
        let set_of_term = kinds.into_iter().map(|set| set as u32).collect();
        let mut gene_sets = genes_of.select(firsts);
        gene_sets.push(0..labels.height() as u32);
        Index {
            points: self.viewed(self.spaces.iter().map(|space| &space.points)),
            counts: labels.counts(*term_count),
            gene_sets,
            set_of_term,
        }
    }
}

impl Index {
    pub fn gene_count(&self) -> usize {
        self.gene_sets.row(self.gene_sets.height() - 1).len()
    }
}

impl Labelled {
    pub fn new(training: &Training) -> Self {
        Self {
            genes: training.genes.clone(),
            labels: training.labels.clone(),
            term_count: training.hierarchy.len(),
        }
    }

    pub fn len(&self) -> usize {
        self.genes.len()
    }

    /// The position of each training gene, by its number in the evidence.
    pub fn positions(&self) -> HashMap<u32, u32> {
        self.genes.iter().copied().zip(0..).collect()
    }

    /// Adds each voter's weight to the scores of its terms, and leaves what is missing from a
    /// total weight of 1 to the prior.
    pub fn tally(
        &self,
        voters: impl IntoIterator<Item = (u32, f32)>,
        prior: &[f32],
        scores: &mut [f32],
    ) {
        let mut total = 0.0;
        for (position, weight) in voters {
            total += weight;
            let terms = self.labels.row(position as usize);
            terms.iter().for_each(|&term| scores[term as usize] += weight);
        }
        vector::add_scaled(scores, 1.0 - total, prior);
    }
}
