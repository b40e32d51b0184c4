//! Extremely randomised trees on a table. The training genes in a gene's leaves vote.
//!
//! Each tree is grown on part of the groups. A training gene is scored only by the trees that were
//! grown without its group.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_matrix::{Dense, Ragged, vector};
use termwise_progress::Progress;

use super::tree::{self, Node, TARGETS, leaf};
use super::{Grounds, Opinion, Scorer};
use crate::ensemble::batch::Batch;
use crate::ensemble::reference::Index;
use crate::ensemble::rehearsal::Rehearsal;
use crate::error::Result;

/// The share of the groups that a tree is grown on.
const PERCENT_IN_BAG: u64 = 70;

#[derive(Serialize, Deserialize)]
pub struct Forest {
    view: usize,
    seed: u64,
    /// The positions of the genes that vote.
    genes: Vec<u32>,
    trees: Ragged<Node>,
}

pub struct Populated {
    forest: Arc<Forest>,
    /// For each tree, the voters in each node.
    voters: Vec<Ragged<u32>>,
}

impl Forest {
    /// Of more training genes, a random part is taken.
    pub const MOST_GENES: usize = 6000;

    /// Also gives the importance of each column.
    pub fn grow(
        view: usize,
        tree_count: usize,
        index: &Index,
        sketch: &Dense,
        rehearsal: &Rehearsal,
        seed: u64,
        progress: &Progress,
    ) -> Result<(Self, Vec<f32>)> {
        let points = &index.points[view];
        let present = rehearsal.groups.items().iter().filter(|&&gene| points.has(gene as usize));
        let genes = present.copied().take(Self::MOST_GENES).collect_vec();
        let columns = points.select(&genes).values().transposed();
        let grow = |tree: usize| {
            progress.check()?;
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(tree as u64));
            let chosen = rand::seq::index::sample(&mut random, sketch.width(), TARGETS);
            let in_bag = (0..)
                .zip(&genes)
                .filter(|&(_, &gene)| is_in_bag(seed, tree, rehearsal.group_of[gene as usize]));
            let sample = |(row, &gene): (u32, &u32)| {
                (row, std::array::from_fn(|at| sketch.row(gene as usize)[chosen.index(at)]))
            };
            let mut samples = in_bag.map(sample).collect_vec();
            Ok(tree::grow(&columns, &mut samples, &mut random))
        };
        let trees = (0..tree_count).into_par_iter().map(grow).collect::<Result<Vec<_>>>()?;
        let mut importances = vec![0.0; columns.height()];
        trees.iter().for_each(|(_, gains)| vector::add_scaled(&mut importances, 1.0, gains));
        let trees = trees.into_iter().map(|(nodes, _)| nodes).collect();
        Ok((Self { view, seed, genes, trees }, importances))
    }

    pub fn populate(self: &Arc<Self>, index: &Index) -> Populated {
        let values = index.points[self.view].select(&self.genes).values();
        let voters = |tree| {
            let nodes = self.trees.row(tree);
            let leaves = values.rows().map(|row| leaf(nodes, row)).collect_vec();
            Ragged::grouped(nodes.len(), leaves.iter().copied().zip(self.genes.iter().copied()))
        };
        let voters = (0..self.trees.height()).into_par_iter().map(voters).collect();
        Populated { forest: Arc::clone(self), voters }
    }
}

impl Scorer for Populated {
    fn score(&self, batch: &Batch) -> Opinion {
        let Forest { view, seed, trees, .. } = &*self.forest;
        let points = &batch.points[*view];
        let values = points.values();
        let mut weights = Dense::zeros(batch.genes.len(), batch.reference.labelled.len());
        for (tree, (nodes, voters)) in trees.rows().zip(&self.voters).enumerate() {
            let is_unseen = |&row: &usize| {
                batch.hidden_group(row).is_none_or(|group| !is_in_bag(*seed, tree, group))
            };
            for row in points.present().filter(is_unseen) {
                let may_see = batch.may_see(row);
                let voters = voters.row(leaf(nodes, values.row(row)));
                let voters = voters.iter().filter(|&&gene| may_see(gene));
                let (share, weights) = (1.0 / voters.clone().count() as f32, weights.row_mut(row));
                voters.for_each(|&gene| weights[gene as usize] += share);
            }
        }
        Opinion::by_gene(batch, |row, scores| {
            let total: f32 = weights.row(row).iter().sum();
            let voters = (0..).zip(weights.row(row)).filter(|&(_, &weight)| weight > 0.0);
            let voters = voters.map(|(gene, weight)| (gene, weight / total));
            batch.reference.labelled.tally(voters, batch.priors.row(row), scores);
            Grounds::new([f32::from(total > 0.0), points.lengths[row].ln_1p()])
        })
    }
}

fn is_in_bag(seed: u64, tree: usize, group: u32) -> bool {
    FixedState::with_seed(seed).hash_one((tree as u64, group)) % 100 < PERCENT_IN_BAG
}
