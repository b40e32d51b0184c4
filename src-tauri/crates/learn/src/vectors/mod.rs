//! The one way to turn a gene's blocks into a vector, fitted on training genes only.
//!
//! Each block adds about 1 to a vector's squared length, so that none drowns the others. A gene
//! that is absent from a block looks average in a table and empty in features or text.

mod counts;
mod table;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use termwise_evidence::{Block, Evidence, Shape, Values};
use termwise_matrix::{Cell, Dense, Ragged, Sparse, vector};

use crate::Training;
use crate::error::{Error, Result};
use counts::Weighting;
pub use counts::summed;
use table::Scaling;
pub use table::{STANDARDISE, TIME_COURSE, TableOptions};

/// The shapes of evidence that have vectors.
pub const SHAPES: &[Shape] = &[Shape::Table, Shape::Features, Shape::Text];

/// Columns that are constant or empty among the training genes are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vectoriser {
    tables: Vec<(usize, Scaling)>,
    counts: Vec<(usize, Weighting)>,
}

/// One row for each gene: the columns of all tables, then those of all features and text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vectors {
    pub dense: Dense,
    pub sparse: Sparse,
}

/// Vectors as columns, for many products with the same ones.
#[derive(Clone)]
pub struct Transposed {
    pub dense: Dense,
    pub sparse: Sparse,
}

impl Vectoriser {
    /// For all blocks of these shapes. It is an error if they cannot tell the genes apart.
    pub fn for_shapes(
        training: &Training,
        shapes: &[Shape],
        options: TableOptions,
    ) -> Result<Self> {
        let blocks = training.evidence.shaped(shapes).map(|(number, _)| number);
        let vectoriser = Self::fit(training.evidence, blocks, &training.genes, options);
        if vectoriser.width() == 0 {
            return Err(Error::Unsuited(format!(
                "this method needs evidence that differs between the labelled genes, of the kind \
                 {}; import some, or use the method auto",
                shapes.iter().join(" or ")
            )));
        }
        Ok(vectoriser)
    }

    /// For the blocks with these numbers. Those of other shapes than [`SHAPES`] add no columns.
    pub fn fit(
        evidence: &Evidence,
        blocks: impl IntoIterator<Item = usize>,
        genes: &[u32],
        options: TableOptions,
    ) -> Self {
        let mut fitted = Self::default();
        for number in blocks {
            let bags = bags(evidence, number, genes);
            match &evidence.blocks[number].values {
                Values::Table { values, .. } => {
                    fitted.tables.push((number, Scaling::fit(values, &bags, options)));
                }
                Values::Features { counts, .. } | Values::Text { counts, .. } => {
                    fitted.counts.push((number, Weighting::fit(counts, &bags)));
                }
                _ => {}
            }
        }
        fitted
    }

    /// The same, for these blocks alone.
    pub fn only(&self, blocks: &[usize]) -> Self {
        let mut narrowed = self.clone();
        narrowed.tables.retain(|(block, _)| blocks.contains(block));
        narrowed.counts.retain(|(block, _)| blocks.contains(block));
        narrowed
    }

    pub fn width(&self) -> usize {
        self.origins().count()
    }

    /// The block and the column of that block from which each column comes.
    pub fn origins(&self) -> impl Iterator<Item = (usize, usize)> {
        let tables = self
            .tables
            .iter()
            .flat_map(|(block, scaling)| scaling.columns().map(move |column| (*block, column)));
        tables.chain(
            self.counts.iter().flat_map(|(block, weighting)| {
                weighting.columns().map(move |column| (*block, column))
            }),
        )
    }

    /// The heading, feature or word of each column.
    pub fn names<'a>(&self, evidence: &'a Evidence) -> Vec<&'a str> {
        let name =
            |(block, column): (usize, usize)| &*column_names(&evidence.blocks[block])[column];
        self.origins().map(name).collect()
    }

    /// Each gene's rows are pooled, and a missing value becomes its column's mean.
    pub fn apply(&self, evidence: &Evidence, genes: &[u32]) -> Vectors {
        self.encode(evidence, genes.len(), |block| bags(evidence, block, genes), true)
    }

    /// As [`Self::apply`], but a missing value stays NaN.
    pub fn apply_with_gaps(&self, evidence: &Evidence, genes: &[u32]) -> Vectors {
        self.encode(evidence, genes.len(), |block| bags(evidence, block, genes), false)
    }

    /// One vector for each of these bags of rows, where there is a single block.
    pub fn apply_to_bags(&self, evidence: &Evidence, bags: &Ragged<u32>) -> Vectors {
        self.encode(evidence, bags.height(), |_| bags.clone(), true)
    }

    fn encode(
        &self,
        evidence: &Evidence,
        height: usize,
        bags_in: impl Fn(usize) -> Ragged<u32>,
        fill_gaps: bool,
    ) -> Vectors {
        let tables = self.tables.iter().filter_map(|(block, scaling)| {
            let Values::Table { values, .. } = &evidence.blocks[*block].values else { return None };
            Some(scaling.apply(values, &bags_in(*block), fill_gaps))
        });
        let counts = self.counts.iter().filter_map(|(block, weighting)| {
            let (Values::Features { counts, .. } | Values::Text { counts, .. }) =
                &evidence.blocks[*block].values
            else {
                return None;
            };
            Some(weighting.apply(counts, &bags_in(*block)))
        });
        Vectors {
            dense: tables.reduce(join_dense).unwrap_or_else(|| Dense::zeros(height, 0)),
            sparse: counts.reduce(|left, right| join_sparse(&left, &right)).unwrap_or_else(|| {
                Sparse::from_rows(0, (0..height).map(|_| std::iter::empty::<Cell>()))
            }),
        }
    }
}

impl Vectors {
    pub fn height(&self) -> usize {
        self.dense.height()
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: impl IntoIterator<Item = usize> + Clone) -> Self {
        Self { dense: self.dense.select(rows.clone()), sparse: self.sparse.select(rows) }
    }

    pub fn width(&self) -> usize {
        self.dense.width() + self.sparse.width()
    }

    pub fn transposed(&self) -> Transposed {
        Transposed { dense: self.dense.transposed(), sparse: self.sparse.transposed() }
    }

    /// The dot product of each row with each of the others.
    pub fn times(&self, other: &Transposed) -> Dense {
        if self.sparse.width() == 0 {
            return self.dense.times(&other.dense);
        }
        let mut dots = self.sparse.times_sparse(&other.sparse);
        if self.dense.width() > 0 {
            vector::add_scaled(dots.values_mut(), 1.0, self.dense.times(&other.dense).values());
        }
        dots
    }

    pub fn squared_lengths(&self) -> Vec<f32> {
        let length = |(dense, sparse): (&[f32], &[Cell])| {
            vector::dot(dense, dense) + sparse.iter().map(|cell| cell.value.powi(2)).sum::<f32>()
        };
        self.dense.rows().zip(self.sparse.rows()).map(length).collect()
    }

    /// All columns in one matrix.
    pub fn into_sparse(self) -> Sparse {
        if self.dense.width() == 0 {
            return self.sparse;
        }
        join_sparse(&Sparse::from_dense(&self.dense), &self.sparse)
    }
}

/// The headings, features or words of a block.
pub fn column_names(block: &Block) -> &[String] {
    match &block.values {
        Values::Table { columns: names, .. }
        | Values::Features { features: names, .. }
        | Values::Text { words: names, .. } => names,
        _ => &[],
    }
}

fn bags(evidence: &Evidence, block: usize, genes: &[u32]) -> Ragged<u32> {
    evidence.blocks[block].bags.select(genes.iter().map(|&gene| gene as usize))
}

fn join_dense(left: Dense, right: Dense) -> Dense {
    Dense::par_from_rows(left.height(), left.width() + right.width(), |index, row| {
        let (first, second) = row.split_at_mut(left.width());
        first.copy_from_slice(left.row(index));
        second.copy_from_slice(right.row(index));
    })
}

fn join_sparse(left: &Sparse, right: &Sparse) -> Sparse {
    let shifted = |cell: &Cell| Cell { column: cell.column + left.width() as u32, ..*cell };
    let rows = left.rows().zip(right.rows());
    let joined = rows.map(|(left, right)| left.iter().copied().chain(right.iter().map(shifted)));
    Sparse::from_rows(left.width() + right.width(), joined)
}
