//! The genes that must stay in one fold, because one would give the other away.

use std::hash::Hash;

use foldhash::HashMap;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use termwise_evidence::{Block, Values};
use termwise_matrix::{Distinct, Sparse};

use crate::{DatasetGene, species};

pub const RELATED_IDENTITY: f32 = 0.5;
/// Chains of hits may not grow a group past both of these, or the folds could not be balanced.
const LARGEST_FAMILY: usize = 200;
const LARGEST_FAMILY_SHARE: f64 = 0.1;
/// Two table rows with this many different values are not equal by chance.
const VALUES_OF_A_FINGERPRINT: usize = 8;

pub struct Groups {
    sets: UnionFind<u32>,
    sizes: Vec<usize>,
}

impl Groups {
    pub fn new(gene_count: usize) -> Self {
        Self { sets: UnionFind::new(gene_count), sizes: vec![1; gene_count] }
    }

    /// Joins these genes' groups, unless that makes one of more than `limit`.
    pub fn join_up_to(&mut self, limit: usize, genes: &[u32]) -> bool {
        let roots =
            genes.iter().map(|&gene| self.sets.find_mut(gene)).sorted().dedup().collect_vec();
        let size = roots.iter().map(|&root| self.sizes[root as usize]).sum();
        if roots.len() > 1 && size <= limit {
            roots.iter().for_each(|&root| _ = self.sets.union(roots[0], root));
            self.sizes[self.sets.find_mut(roots[0]) as usize] = size;
        }
        roots.len() <= 1 || size <= limit
    }

    fn join_equal<Key: Hash + Eq>(&mut self, keyed: impl Iterator<Item = (Key, u32)>) {
        let mut first = HashMap::default();
        for (key, gene) in keyed {
            let other = *first.entry(key).or_insert(gene);
            if other != gene {
                self.join_up_to(usize::MAX, &[other, gene]);
            }
        }
    }
}

/// Numbers the genes' groups. `relatives` are `(bit score, gene, gene)`. Returns how many of those
/// pairs were left in different groups.
pub fn assign_groups(
    genes: &mut [DatasetGene],
    blocks: &[Block],
    mut relatives: Vec<(f32, u32, u32)>,
) -> usize {
    let numbers = 0..genes.len() as u32;
    let mut groups = Groups::new(genes.len());
    let products = genes.iter().zip(0..).filter_map(|(gene, number)| {
        let symbol =
            gene.symbol.as_ref().filter(|symbol| symbol.contains(char::is_alphanumeric))?;
        Some(((symbol, gene.taxon.map(species)), number))
    });
    groups.join_equal(products);
    groups.join_equal(numbers.clone().filter_map(|gene| {
        let rows = blocks.iter().map(|block| bag_bytes(block, gene)).collect_vec();
        rows.iter().flatten().any(|row| !row.is_empty()).then_some((rows, gene))
    }));
    for block in blocks {
        let rows =
            numbers.clone().flat_map(|gene| block.rows(gene).iter().map(move |&row| (row, gene)));
        groups.join_equal(rows.filter_map(|(row, gene)| Some((fingerprint(block, row)?, gene))));
    }

    relatives.sort_by(|left, right| {
        right.0.total_cmp(&left.0).then((left.1, left.2).cmp(&(right.1, right.2)))
    });
    let described = numbers.filter(|&gene| blocks.iter().any(|block| block.has(gene))).count();
    let limit = LARGEST_FAMILY.max((described as f64 * LARGEST_FAMILY_SHARE) as usize);
    let parted =
        relatives.iter().filter(|pair| !groups.join_up_to(limit, &[pair.1, pair.2])).count();

    for (gene, group) in genes.iter_mut().zip(Distinct::of(groups.sets.into_labeling()).kinds) {
        gene.group = group as u32;
    }
    parted
}

/// A gene's rows, in a form that can be compared.
fn bag_bytes(block: &Block, gene: u32) -> Vec<&[u8]> {
    block.rows(gene).iter().map(|&row| row_bytes(&block.values, row as usize)).collect()
}

/// A row that is detailed enough to tie the genes that have it, whatever their other evidence.
fn fingerprint(block: &Block, row: u32) -> Option<&[u8]> {
    let is_detailed = match &block.values {
        Values::Table { values, .. } => {
            let known = values.row(row as usize).iter().filter(|value| !value.is_nan());
            known.map(|value| value.to_bits()).unique().nth(VALUES_OF_A_FINGERPRINT - 1).is_some()
        }
        Values::Text { documents, .. } if crate::is_paper(&documents[row as usize]) => {
            return Some(documents[row as usize].as_bytes());
        }
        _ => false,
    };
    is_detailed.then(|| row_bytes(&block.values, row as usize))
}

fn row_bytes(values: &Values, row: usize) -> &[u8] {
    let sparse: &Sparse = match values {
        Values::Table { values, .. } => return bytemuck::cast_slice(values.row(row)),
        Values::Features { counts, .. } | Values::Text { counts, .. } => counts,
        Values::Network { weights } => weights,
        Values::Hits { bit_scores } => bit_scores,
        // Another tool may give many unrelated genes its default answer.
        Values::Scores { .. } => return &[],
    };
    bytemuck::cast_slice(sparse.row(row))
}
