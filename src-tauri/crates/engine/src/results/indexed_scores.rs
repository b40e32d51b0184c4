//! An aspect's scores, laid out for the many lists that the window asks for.

use std::ops::Range;

use rayon::prelude::*;
use termwise_matrix::{Cell, Sparse};

const STRONG_SCORE: f32 = 0.1;
const BANDS: usize = 64;

pub struct IndexedScores {
    pub all: Sparse,
    /// Those that most lists are made of: in a large run, about a tenth.
    strong: Sparse,
    /// For each gene, where each band of terms starts in its row. A search of the whole row for one
    /// term would wait for memory at every step.
    band_starts: Vec<[u32; BANDS + 1]>,
    terms_per_band: usize,
}

impl IndexedScores {
    /// `from` gives the scores from a floor up.
    pub fn new(from: impl Fn(f32) -> Sparse) -> Self {
        let all = from(0.0);
        let terms_per_band = all.width().div_ceil(BANDS).max(1);
        let starts = |gene| {
            std::array::from_fn(|band| {
                let is_before = |cell: &Cell| (cell.column as usize) < band * terms_per_band;
                all.row(gene).partition_point(is_before) as u32
            })
        };
        let band_starts = (0..all.height()).into_par_iter().map(starts).collect();
        Self { strong: from(STRONG_SCORE), all, band_starts, terms_per_band }
    }

    /// A part of the gene's scores that has all those of these terms from `floor` up.
    pub(super) fn around(&self, gene: usize, terms: &Range<u32>, floor: f32) -> &[Cell] {
        if floor >= STRONG_SCORE {
            return self.strong.row(gene);
        }
        let start = self.band_starts[gene][terms.start as usize / self.terms_per_band];
        let end = self.band_starts[gene][(terms.end as usize).div_ceil(self.terms_per_band)];
        &self.all.row(gene)[start as usize..end as usize]
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn no_score_of_a_range_is_missed() {
        for width in [1, BANDS as u32, 130] {
            let from = |floor| {
                let cells =
                    (0..width).map(|column| Cell { column, value: (column % 7) as f32 / 20.0 });
                let kept = cells.filter(|cell| cell.value > 0.0 && cell.value >= floor);
                Sparse::from_rows(width as usize, [kept])
            };
            let scores = IndexedScores::new(from);
            for (start, end, floor) in iproduct!(0..width, 0..=width, [0.0, STRONG_SCORE]) {
                let terms = start..end.max(start);
                let wanted = |cells: &[Cell]| {
                    cells.iter().copied().filter(|cell| terms.contains(&cell.column)).collect_vec()
                };
                assert_eq!(wanted(scores.around(0, &terms, floor)), wanted(from(floor).row(0)));
            }
        }
    }
}
