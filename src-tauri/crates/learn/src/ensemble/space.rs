//! The spaces in which genes are compared.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use termwise_evidence::{Evidence, Shape, Values};
use termwise_matrix::{Cell, Dense, Sparse, vector};
use termwise_progress::Progress;

use super::diffusion;
use super::numeric::update;
use crate::Training;
use crate::error::Result;
use crate::vectors::{TableOptions, Transposed, Vectoriser, Vectors};

/// Whitening takes time in the cube of a table's width.
const WIDEST_WHITENED: usize = 2048;

/// A block whose genes are vectors: a table, features, text or a network.
#[derive(Serialize, Deserialize)]
pub struct Space {
    pub block: usize,
    pub encoder: Encoder,
    /// Of the training genes.
    pub points: Points,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoder {
    Vectors(Vectoriser),
    Diffusion,
}

/// A space, as it is or after a linear map.
#[derive(Serialize, Deserialize)]
pub struct View {
    pub space: usize,
    pub projection: Option<Projection>,
}

/// A linear map of a table's columns.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    Matrix(Dense),
    Weights(Vec<f32>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Points {
    /// Of unit length.
    pub directions: Vectors,
    /// 0 for a gene that is absent.
    pub lengths: Vec<f32>,
    /// Kept once they are needed, as batch after batch is compared to the same points.
    #[serde(skip)]
    columns: OnceLock<Transposed>,
}

impl Space {
    /// `None` if the block has another shape, or nothing on the training genes.
    pub fn fit(training: &Training, block: usize, progress: &Progress) -> Result<Option<Self>> {
        let Training { evidence, genes, .. } = training;
        let encoder = match evidence.blocks[block].values.shape() {
            Shape::Network => Encoder::Diffusion,
            Shape::Table | Shape::Features | Shape::Text => {
                Encoder::Vectors(Vectoriser::fit(evidence, [block], genes, TableOptions::default()))
            }
            Shape::Hits | Shape::Scores => return Ok(None),
        };
        let points = encoder.apply(evidence, block, genes, progress)?;
        let varies = points.present().tuple_windows().any(|(a, b)| points.differ(a, b));
        let divides = (1..genes.len()).contains(&points.present().count());
        Ok((varies || divides).then_some(Self { block, encoder, points }))
    }

    pub fn place(&self, evidence: &Evidence, genes: &[u32], progress: &Progress) -> Result<Points> {
        let mut points = self.encoder.apply(evidence, self.block, genes, progress)?;
        // Other evidence has a network of another size, whose genes we know nothing of.
        let width = self.points.directions.sparse.width();
        if points.directions.sparse.width() != width {
            points = Points::new(sparse_vectors(empty_rows(genes.len(), width)), |_| false);
        }
        Ok(points)
    }

    /// The map that evens out a table's correlated columns. It is damped, or the faintest
    /// directions, which are mostly noise, would count as much as the strongest.
    pub fn whitening(&self) -> Option<Projection> {
        let directions = &self.points.directions.dense;
        let width = directions.width();
        if !(2..=WIDEST_WHITENED).contains(&width) {
            return None;
        }
        let mut scatter = directions.transposed_times(directions);
        let mean_variance = self.points.present().count() as f32 / width as f32;
        scatter.add_to_diagonal(mean_variance / 2.0);
        scatter.whitener().map(Projection::Matrix)
    }
}

impl Encoder {
    fn apply(
        &self,
        evidence: &Evidence,
        block: usize,
        genes: &[u32],
        progress: &Progress,
    ) -> Result<Points> {
        let source = &evidence.blocks[block];
        let vectors = match (self, &source.values) {
            (Self::Vectors(vectoriser), _) => tamed(vectoriser.apply(evidence, genes)),
            (Self::Diffusion, Values::Network { weights }) => {
                let key = format!("diffusion profiles of block {block}");
                let all =
                    evidence.memo.get_or_try(&key, || diffusion::profiles(weights, progress))?;
                let profile = |&gene: &u32| {
                    source.rows(gene).iter().flat_map(|&row| all.row(row as usize)).copied()
                };
                sparse_vectors(Sparse::from_rows(all.width(), genes.iter().map(profile)))
            }
            (Self::Diffusion, _) => sparse_vectors(empty_rows(genes.len(), 0)),
        };
        let is_table = vectors.dense.width() > 0;
        Ok(Points::new(vectors, |row| is_table && source.has(genes[row])))
    }
}

impl View {
    /// From the points of some genes in its space.
    pub fn apply(&self, points: &Points) -> Points {
        let Some(projection) = &self.projection else { return points.clone() };
        let projected = dense_vectors(projection.apply(&points.directions.dense));
        let mut projected = Points::new(projected, |row| points.lengths[row] > 0.0);
        for (length, before) in projected.lengths.iter_mut().zip(&points.lengths) {
            *length *= before;
        }
        projected
    }
}

impl Projection {
    pub fn weights(mut weights: Vec<f32>) -> Self {
        vector::normalise(&mut weights);
        Self::Weights(weights)
    }

    fn apply(&self, rows: &Dense) -> Dense {
        match self {
            Self::Matrix(matrix) => rows.times(matrix),
            Self::Weights(weights) => {
                Dense::par_from_rows(rows.height(), rows.width(), |row, out| {
                    update(out, rows.row(row), weights, |_, value, weight| value * weight);
                })
            }
        }
    }
}

impl Points {
    /// A vector of zeros stands for an absent gene, unless `is_measured` says that it is average.
    fn new(mut vectors: Vectors, is_measured: impl Fn(usize) -> bool) -> Self {
        const SHORTEST: f32 = 1e-6;
        let length = |(row, squared): (usize, f32)| {
            if is_measured(row) { squared.sqrt().max(SHORTEST) } else { squared.sqrt() }
        };
        let lengths = vectors.squared_lengths().into_iter().enumerate().map(length).collect_vec();
        (0..vectors.height()).for_each(|row| vector::normalise(vectors.dense.row_mut(row)));
        let rows = vectors.sparse.rows().zip(&lengths).map(|(cells, length)| {
            cells.iter().map(move |cell| Cell { value: cell.value / length, ..*cell })
        });
        let sparse = Sparse::from_rows(vectors.sparse.width(), rows);
        Self { directions: Vectors { sparse, ..vectors }, lengths, columns: OnceLock::new() }
    }

    pub fn is_sparse(&self) -> bool {
        self.directions.dense.width() == 0
    }

    pub fn has(&self, row: usize) -> bool {
        self.lengths[row] > 0.0
    }

    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.lengths.len()).filter(|&row| self.has(row))
    }

    pub fn select(&self, rows: &[u32]) -> Self {
        let rows = rows.iter().map(|&row| row as usize);
        let lengths = rows.clone().map(|row| self.lengths[row]).collect();
        Self { directions: self.directions.select(rows), lengths, columns: OnceLock::new() }
    }

    /// So many genes, of which none is present. Only their lengths may be read.
    pub fn absent(&self, count: usize) -> Self {
        Self { lengths: vec![0.0; count], ..self.select(&[]) }
    }

    /// Of a table: genes by columns.
    pub fn values(&self) -> Dense {
        let directions = &self.directions.dense;
        Dense::par_from_rows(directions.height(), directions.width(), |row, values| {
            vector::add_scaled(values, self.lengths[row], directions.row(row));
        })
    }

    pub fn cosines(&self, other: &Self) -> Dense {
        let columns = other.columns.get().unwrap_or_else(|| {
            // Not inside the lock, for the reason given at `Panel::once`.
            let columns = other.directions.transposed();
            other.columns.get_or_init(|| columns)
        });
        self.directions.times(columns)
    }

    fn differ(&self, a: usize, b: usize) -> bool {
        let Vectors { dense, sparse } = &self.directions;
        dense.row(a) != dense.row(b) || sparse.row(a) != sparse.row(b)
    }
}

/// Draws a table's values in from about two standard deviations on, so that a few extreme columns
/// do not decide a gene's distances.
fn tamed(mut vectors: Vectors) -> Vectors {
    let bend = 2.0 / (vectors.dense.width() as f32).sqrt();
    vectors.dense.values_mut().iter_mut().for_each(|value| *value = bend * (*value / bend).asinh());
    vectors
}

pub fn dense_vectors(dense: Dense) -> Vectors {
    Vectors { sparse: empty_rows(dense.height(), 0), dense }
}

pub fn sparse_vectors(sparse: Sparse) -> Vectors {
    Vectors { dense: Dense::zeros(sparse.height(), 0), sparse }
}

fn empty_rows(height: usize, width: usize) -> Sparse {
    Sparse::from_rows(width, (0..height).map(|_| std::iter::empty::<Cell>()))
}
