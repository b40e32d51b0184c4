//! Similarities between genes.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_matrix::Dense;
use termwise_matrix::vector::exp;

use crate::ensemble::numeric::update;
use crate::ensemble::space::Points;

/// One term of a sum of kernels. It is 0 where either gene is absent from the view.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub view: usize,
    pub curve: Curve,
    pub weight: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    Cosine,
    /// The cosine cubed, which sees combinations of features.
    Cubic,
    /// Falls with the angle between two genes.
    Angular {
        rate: f32,
    },
    /// Falls with their squared distance.
    Gaussian {
        rate: f32,
    },
}

impl Kernel {
    pub fn new(view: usize, curve: Curve) -> Self {
        Self { view, curve, weight: 1.0 }
    }

    /// Adds the similarities of a gene of this length to others.
    fn add(&self, length: f32, cosines: &[f32], lengths: &[f32], sums: &mut [f32]) {
        let Self { curve, weight, .. } = *self;
        let weight = move |other: f32| if other > 0.0 { weight } else { 0.0 };
        match curve {
            Curve::Cosine => update(sums, cosines, lengths, move |sum, cosine, other| {
                sum + weight(other) * cosine
            }),
            Curve::Cubic => update(sums, cosines, lengths, move |sum, cosine, other| {
                sum + weight(other) * cosine * cosine * cosine
            }),
            Curve::Angular { rate } => update(sums, cosines, lengths, move |sum, cosine, other| {
                sum + weight(other) * exp(rate * (cosine - 1.0))
            }),
            Curve::Gaussian { rate } => {
                update(sums, cosines, lengths, move |sum, cosine, other| {
                    let squared_distance =
                        length * length + other * (other - 2.0 * length * cosine);
                    sum + weight(other) * exp(-rate * squared_distance)
                })
            }
        }
    }
}

/// The sum of the kernels, for each gene on the left and each on the right. Both are given as
/// their points in every view.
pub fn similarities(kernels: &[Kernel], left: &[Points], right: &[Points]) -> Dense {
    let mut sums = Dense::zeros(left[0].lengths.len(), right[0].lengths.len());
    for kernels in kernels.chunk_by(|a, b| a.view == b.view) {
        let (left, right) = (&left[kernels[0].view], &right[kernels[0].view]);
        let cosines = left.cosines(right);
        sums.par_rows_mut().enumerate().filter(|(row, _)| left.has(*row)).for_each(
            |(row, sums)| {
                for kernel in kernels {
                    kernel.add(left.lengths[row], cosines.row(row), &right.lengths, sums);
                }
            },
        );
    }
    sums
}

/// The given genes in every view. Views that none of the kernels uses are left without vectors.
pub fn select(kernels: &[Kernel], points: &[Points], rows: &[u32]) -> Vec<Points> {
    let selected = |(view, points): (usize, &Points)| {
        if kernels.iter().any(|kernel| kernel.view == view) {
            points.select(rows)
        } else {
            points.absent(rows.len())
        }
    };
    points.iter().enumerate().map(selected).collect_vec()
}

/// Whether any of the kernels sees the gene in this row.
pub fn covers(kernels: &[Kernel], points: &[Points], row: u32) -> bool {
    kernels.iter().any(|kernel| points[kernel.view].has(row as usize))
}
