//! An aspect's scores, as lists read them.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use termwise_matrix::{Cell, Distinct, Sparse};

use crate::runs::LEAST_KEPT_SCORE;

/// Most lists are made of the scores from here up: in a large run, about a tenth.
const STRONG_SCORE: f32 = 0.1;
const BANDS: usize = 64;

#[derive(Clone, Copy)]
pub enum Scores<'a> {
    /// A row for each gene, which does for one list.
    Plain(&'a Sparse),
    Indexed(&'a IndexedScores),
}

/// Laid out for the many lists that the window asks for.
pub struct IndexedScores {
    all: Tier,
    /// Looks past each term's best candidates, which set apart genes that are otherwise the same.
    kept: Tier,
    strong: Tier,
}

/// Holds the scores from some floor up. Genes that have the same share a row, as most proteins do
/// in a run on domains alone.
struct Tier {
    row_of: Vec<usize>,
    banded: Arc<Banded>,
}

struct Banded {
    rows: Sparse,
    /// For each row, where each band of terms starts in it. A search of the whole row for one term
    /// would wait for memory at every step.
    band_starts: Vec<[u32; BANDS + 1]>,
    terms_per_band: usize,
}

/// A row that is compared only from a floor up.
struct Above<'a>(&'a [Cell], f32);

impl<'a> Scores<'a> {
    /// Genes that have the same number have the same scores from `floor` up.
    pub(super) fn kind(self, gene: u32, floor: f32) -> usize {
        match self {
            Self::Plain(_) => gene as usize,
            Self::Indexed(scores) => scores.tier(floor).row_of[gene as usize],
        }
    }

    pub fn of(self, gene: u32) -> &'a [Cell] {
        self.rows().row(self.kind(gene, 0.0))
    }

    pub fn get(self, gene: u32, term: u32) -> f32 {
        self.rows().get(self.kind(gene, 0.0), term)
    }

    /// At least the gene's scores for these terms from `floor` up.
    pub(super) fn around(self, gene: u32, terms: &Range<u32>, floor: f32) -> &'a [Cell] {
        match self {
            Self::Plain(_) => self.of(gene),
            Self::Indexed(scores) => {
                scores.tier(floor).banded.around(self.kind(gene, floor), terms)
            }
        }
    }

    fn rows(self) -> &'a Sparse {
        match self {
            Self::Plain(rows) => rows,
            Self::Indexed(scores) => &scores.all.banded.rows,
        }
    }
}

impl IndexedScores {
    pub fn new(rows: Sparse, row_of: Vec<usize>) -> Self {
        let all = Tier { row_of, banded: Arc::new(Banded::new(rows)) };
        let (kept, strong) =
            rayon::join(|| all.merged(LEAST_KEPT_SCORE), || all.copied(STRONG_SCORE));
        Self { all, kept, strong }
    }

    fn tier(&self, floor: f32) -> &Tier {
        match floor {
            STRONG_SCORE.. => &self.strong,
            LEAST_KEPT_SCORE.. => &self.kept,
            _ => &self.all,
        }
    }
}

impl Tier {
    /// On the same rows, as a copy would be nearly as large.
    fn merged(&self, floor: f32) -> Self {
        let Distinct { firsts, kinds } = self.distinct(floor);
        let row_of = self.row_of.iter().map(|&row| firsts[kinds[row]]).collect();
        Self { row_of, banded: Arc::clone(&self.banded) }
    }

    fn copied(&self, floor: f32) -> Self {
        let (Distinct { firsts, kinds }, rows) = (self.distinct(floor), &self.banded.rows);
        let kept = firsts.into_iter().map(|row| Above(rows.row(row), floor).cells());
        let banded = Arc::new(Banded::new(Sparse::from_rows(rows.width(), kept)));
        Self { row_of: self.row_of.iter().map(|&row| kinds[row]).collect(), banded }
    }

    fn distinct(&self, floor: f32) -> Distinct {
        Distinct::of(self.banded.rows.rows().map(|row| Above(row, floor)))
    }
}

impl Banded {
    fn new(rows: Sparse) -> Self {
        let terms_per_band = rows.width().div_ceil(BANDS).max(1);
        let starts = |row| {
            std::array::from_fn(|band| {
                let is_before = |cell: &Cell| (cell.column as usize) < band * terms_per_band;
                rows.row(row).partition_point(is_before) as u32
            })
        };
        let band_starts = (0..rows.height()).into_par_iter().map(starts).collect();
        Self { rows, band_starts, terms_per_band }
    }

    fn around(&self, row: usize, terms: &Range<u32>) -> &[Cell] {
        let start = self.band_starts[row][terms.start as usize / self.terms_per_band];
        let end = self.band_starts[row][(terms.end as usize).div_ceil(self.terms_per_band)];
        &self.rows.row(row)[start as usize..end as usize]
    }
}

impl<'a> Above<'a> {
    fn cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        let Self(cells, floor) = *self;
        cells.iter().copied().filter(move |cell| cell.value >= floor)
    }
}

impl PartialEq for Above<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl Eq for Above<'_> {}

impl Hash for Above<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.cells().for_each(|cell| (cell.column, cell.value.to_bits()).hash(hasher));
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use termwise_matrix::Dense;

    use super::*;

    #[test]
    fn no_score_of_a_range_is_missed() {
        let levels = [0.0, 0.001, LEAST_KEPT_SCORE, 0.05, STRONG_SCORE, 0.3];
        for width in [1, BANDS as u32, 130] {
            let score = |gene: usize, term: usize| levels[(gene + term) % levels.len()];
            let plain = Sparse::from_dense(&Dense::from_fn(3, width as usize, score));
            let indexed = IndexedScores::new(plain.select([2, 0, 1]), vec![1, 2, 0]);
            for (gene, start, end, floor) in iproduct!(0..3, 0..width, 0..=width, levels) {
                let terms = start..end.max(start);
                let is_wanted = |cell: &&Cell| terms.contains(&cell.column) && cell.value >= floor;
                let found = Scores::Indexed(&indexed).around(gene, &terms, floor);
                let expected = plain.row(gene as usize);
                assert!(found.iter().filter(is_wanted).eq(expected.iter().filter(is_wanted)));
            }
        }
    }

    #[test]
    fn genes_are_of_a_kind_from_where_their_scores_are_the_same() {
        let rows = Dense::new(3, 2, vec![0.5, 0.0, 0.5, 0.001, 0.5, 0.05]);
        let indexed = IndexedScores::new(Sparse::from_dense(&rows), vec![0, 1, 2]);
        let kinds = |floor| [0, 1, 2].map(|gene| Scores::Indexed(&indexed).kind(gene, floor));
        assert_eq!([0.0, 0.01, 0.2].map(kinds), [[0, 1, 2], [0, 0, 2], [0, 0, 0]]);
    }
}
