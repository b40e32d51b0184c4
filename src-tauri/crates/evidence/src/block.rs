use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};
use termwise_matrix::{Dense, Ragged, Sparse};
use ts_rs::TS;

/// One named kind of evidence.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub name: String,
    /// For each gene, its rows in the values: none where it is missing, several where it is a bag.
    /// Only tables and text have bags.
    pub bags: Ragged<u32>,
    pub values: Values,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Measurements, embeddings or the make-up of sequences. A missing value is NaN.
    Table { columns: Vec<String>, values: Dense },
    /// How often each row has each feature.
    Features { features: Vec<String>, counts: Sparse },
    /// How often each document has each word stem. Stop words are left out.
    Text { documents: Vec<String>, words: Vec<String>, counts: Sparse },
    /// Symmetric weights, genes by genes: a gene's row is its own number. Partners with no labels
    /// and no other evidence are genes too.
    Network { weights: Sparse },
    /// Bit scores of alignments, never of a gene with itself. A column is a gene of the evidence
    /// that the model is fitted on. A gene that was searched and found nothing has an empty row.
    Hits { bit_scores: Sparse },
    /// Another tool's scores for the terms with these current ids. Ancestors are not implied.
    Scores { terms: Vec<String>, scores: Sparse },
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, Display, EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Shape {
    Table,
    Features,
    Text,
    Network,
    Hits,
    Scores,
}

impl Block {
    /// A block in which gene `n` has row `n`.
    pub fn complete(name: impl Into<String>, gene_count: usize, values: Values) -> Self {
        Self { name: name.into(), bags: (0..gene_count as u32).map(|row| [row]).collect(), values }
    }

    pub fn rows(&self, gene: u32) -> &[u32] {
        self.bags.row(gene as usize)
    }

    pub fn has(&self, gene: u32) -> bool {
        !self.rows(gene).is_empty()
    }

    /// Its features, or else the numbers of its rows. A feature takes two numbers, so the one kind
    /// of key never equals the other.
    pub(crate) fn fingerprint(&self, gene: u32) -> &[u32] {
        match (&self.values, self.rows(gene)) {
            (Values::Features { counts, .. }, &[row]) if !counts.row(row as usize).is_empty() => {
                bytemuck::cast_slice(counts.row(row as usize))
            }
            (_, rows) => rows,
        }
    }
}

impl Values {
    pub fn shape(&self) -> Shape {
        match self {
            Self::Table { .. } => Shape::Table,
            Self::Features { .. } => Shape::Features,
            Self::Text { .. } => Shape::Text,
            Self::Network { .. } => Shape::Network,
            Self::Hits { .. } => Shape::Hits,
            Self::Scores { .. } => Shape::Scores,
        }
    }
}
