//! The evidence about genes, in the shapes that learners take.
//!
//! Genes are numbered from 0. Evidence holds no labels, so anything derived from it alone can be
//! shared by every fold and aspect.

mod block;
mod memo;

pub use block::{Block, Shape, Values};
pub use memo::Memo;

/// Every block of a run, over one numbering of its genes.
#[derive(Debug, Default)]
pub struct Evidence {
    pub gene_count: usize,
    pub blocks: Vec<Block>,
    /// The ids of the terms that a feature implies, as `(feature, term)`, from pfam2go and its like.
    pub feature_map: Vec<(String, String)>,
    pub memo: Memo,
}

impl Evidence {
    pub fn new(gene_count: usize, blocks: Vec<Block>) -> Self {
        Self { gene_count, blocks, ..Self::default() }
    }

    /// A key that genes share only if no block tells them apart. Many proteins have the same
    /// domains and nothing else.
    pub fn fingerprint(&self, gene: u32) -> Vec<&[u32]> {
        self.blocks.iter().map(|block| block.fingerprint(gene)).collect()
    }

    /// The blocks that have one of these shapes, with their numbers.
    pub fn shaped<'a>(&'a self, shapes: &'a [Shape]) -> impl Iterator<Item = (usize, &'a Block)> {
        self.blocks.iter().enumerate().filter(|(_, block)| shapes.contains(&block.values.shape()))
    }
}
