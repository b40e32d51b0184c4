//! The part of the predictions that a run keeps. Metrics are taken before this thinning.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_learn::{GeneReasons, Prediction};
use termwise_matrix::{Cell, Dense, Distinct, Ragged, Sparse};
use termwise_ontology::{Hierarchy, Labels};

use super::Origin;

/// Lower scores are kept only for a term's best candidates.
pub const LEAST_KEPT_SCORE: f32 = 0.005;
/// For each term, in each fold and each batch of unlabelled genes.
const BEST_CANDIDATES: usize = 10;
/// Fits in 16 bits, and leaves four decimals exact.
const STEPS: f32 = 50_000.0;

/// A score as a run keeps it. Rounding down leaves it on the same side of any cut-off.
pub fn as_saved(score: f32) -> f32 {
    score_of(step(score))
}

fn score_of(step: u16) -> f32 {
    f32::from(step) / STEPS
}

fn step(score: f32) -> u16 {
    // As an `f32`, 0.35 is a little less than 0.35.
    (score * STEPS + 0.01) as u16
}

/// For a gene that scores about these frequencies: its row, and that row packed.
pub fn bytes_per_gene(frequencies: impl Iterator<Item = f32>) -> f64 {
    let kept = frequencies.filter(|&frequency| frequency >= LEAST_KEPT_SCORE).count();
    (2 * kept * size_of::<(u32, u16)>()) as f64
}

pub struct Kept<'a> {
    hierarchy: &'a Hierarchy,
    /// For each gene, its `(term, step)` by ascending term.
    rows: Vec<Vec<(u32, u16)>>,
    pub origins: Vec<Origin>,
    /// Genes with the same evidence share theirs, which for trees are far larger than the scores.
    pub reasons: Vec<Arc<GeneReasons>>,
    /// The last reasons that came with a row of scores, by the row's hash.
    reasons_by_row: HashMap<u64, Arc<GeneReasons>>,
}

impl<'a> Kept<'a> {
    pub fn new(hierarchy: &'a Hierarchy, gene_count: usize) -> Self {
        Self {
            hierarchy,
            rows: vec![Vec::new(); gene_count],
            origins: vec![Origin::Unscored; gene_count],
            reasons: std::iter::repeat_n(Arc::default(), gene_count).collect(),
            reasons_by_row: HashMap::default(),
        }
    }

    /// A gene that is scored again keeps the later scores.
    pub fn add(&mut self, genes: &[u32], prediction: Prediction, origin: Origin, prior: &[f32]) {
        let candidates = self.hierarchy.propagate(&best_candidates(&prediction.scores, prior));
        let thin = |(row, scores): (usize, &[f32])| {
            let mut wanted = candidates.row(row).iter().peekable();
            let cells = (0..).zip(scores).filter(|&(term, &score)| {
                wanted.next_if_eq(&&term).is_some() || score >= LEAST_KEPT_SCORE
            });
            cells.map(|(term, &score)| (term, step(score))).filter(|&(_, step)| step > 0).collect()
        };
        let rows: Vec<_> = prediction.scores.par_rows().enumerate().map(thin).collect();
        let mut reasons = prediction.reasons.into_iter();
        for (gene, row) in genes.iter().map(|&gene| gene as usize).zip(rows) {
            let own = reasons.next().unwrap_or_default();
            let hash = self.reasons_by_row.hasher().hash_one(&row);
            let shared = self.reasons_by_row.entry(hash).or_default();
            if **shared != own {
                *shared = Arc::new(own);
            }
            self.reasons[gene] = Arc::clone(shared);
            self.rows[gene] = row;
            self.origins[gene] = origin;
        }
    }

    pub fn packed_scores(&self) -> PackedScores {
        let gaps = self.rows.iter().map(|row| {
            row.iter()
                .scan(0, |previous, &(term, _)| Some(term - std::mem::replace(previous, term)))
        });
        let steps = self.rows.iter().flatten().map(|&(_, step)| step);
        PackedScores { gaps: gaps.collect(), steps: steps.collect() }
    }
}

/// For each row, the terms for which it is among the best rows, and over the prior.
fn best_candidates(scores: &Dense, prior: &[f32]) -> Labels {
    let mut floors = prior.to_vec();
    let mut best = vec![Vec::<(f32, usize)>::new(); scores.width()];
    for (row, scores) in scores.rows().enumerate() {
        for ((&score, floor), best) in scores.iter().zip(&mut floors).zip(&mut best) {
            if score > *floor {
                best.insert(best.partition_point(|&(other, _)| other >= score), (score, row));
                best.truncate(BEST_CANDIDATES);
                *floor = best.get(BEST_CANDIDATES - 1).map_or(*floor, |&(last, _)| last);
            }
        }
    }
    let pairs =
        best.iter().zip(0..).flat_map(|(best, term)| best.iter().map(move |&(_, row)| (row, term)));
    Ragged::grouped(scores.height(), pairs)
}

/// Scores in the form that compresses well: each term as its distance from the one before.
#[derive(Serialize, Deserialize)]
pub struct PackedScores {
    gaps: Ragged<u32>,
    #[serde(with = "termwise_matrix::packed")]
    steps: Vec<u16>,
}

impl PackedScores {
    /// Which genes have the same scores.
    pub fn distinct(&self) -> Distinct {
        Distinct::of(self.gaps.rows().enumerate().map(|(gene, gaps)| (gaps, self.steps(gene))))
    }

    /// Without the scores under `floor`.
    pub fn unpack(&self, term_count: usize, floor: f32) -> Sparse {
        self.unpack_genes(&(0..self.gaps.height()).collect::<Vec<_>>(), term_count, floor)
    }

    pub fn unpack_genes(&self, genes: &[usize], term_count: usize, floor: f32) -> Sparse {
        let least = (0..u16::MAX).find(|&step| score_of(step) >= floor).unwrap_or(u16::MAX);
        let length = |&gene: &usize| {
            self.steps(gene).iter().map(|&step| u32::from(step >= least)).sum::<u32>() as usize
        };
        let lengths: Vec<usize> = genes.par_iter().map(length).collect();
        Sparse::par_from_rows(term_count, &lengths, |row, cells| {
            let (mut column, mut filled) = (0, 0);
            for (gap, &step) in self.gaps.row(genes[row]).iter().zip(self.steps(genes[row])) {
                let Some(cell) = cells.get_mut(filled) else { break };
                column += gap;
                // Which scores pass is too irregular to branch on.
                *cell = Cell { column, value: score_of(step) };
                filled += usize::from(step >= least);
            }
        })
    }

    fn steps(&self, gene: usize) -> &[u16] {
        &self.steps[self.gaps.span(gene)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_on_a_cut_off_stay_on_it() {
        for score in (0..=1000).map(|thousandths| thousandths as f32 / 1000.0) {
            assert_eq!(as_saved(score), score);
        }
        assert!(as_saved(0.099_999) < 0.1);
    }

    #[test]
    fn a_rare_term_keeps_its_best_candidates_with_their_ancestors() {
        let hierarchy = Hierarchy::new([("parent".into(), vec![]), ("rare".into(), vec![0])]);
        let scores = Dense::from_fn(30, 2, |gene, term| [0.004, gene as f32 / 10_000.0][term]);
        let genes: Vec<u32> = (0..30).collect();
        let mut kept = Kept::new(&hierarchy, genes.len());
        kept.add(&genes, scores.clone().into(), Origin::Predicted, &[0.004, 0.001]);

        let saved = kept.packed_scores().unpack(2, 0.0).to_dense();
        assert_eq!(saved.select(0..20), Dense::zeros(20, 2));
        assert_eq!(saved.select(20..30), scores.select(20..30));
    }

    #[test]
    fn a_floor_leaves_out_only_the_scores_under_it() {
        let hierarchy = Hierarchy::new((0..5).map(|term| (term.to_string(), vec![])));
        let tenths = |gene: usize, term: usize| ((gene * 3 + term * 7) % 10) as f32 / 10.0;
        let mut kept = Kept::new(&hierarchy, 4);
        kept.add(&[0, 1, 2, 3], Dense::from_fn(4, 5, tenths).into(), Origin::Predicted, &[0.0; 5]);
        for floor in [0.0, 0.3, 0.35, 1.0] {
            let passed = |gene, term| Some(tenths(gene, term)).filter(|&score| score >= floor);
            let expected = Dense::from_fn(4, 5, |gene, term| passed(gene, term).unwrap_or(0.0));
            assert_eq!(kept.packed_scores().unpack(5, floor), Sparse::from_dense(&expected));
        }
    }

    #[test]
    fn genes_with_the_same_scores_keep_their_own_reasons() {
        let hierarchy = Hierarchy::new([("term".into(), vec![])]);
        let because_of = |gene| {
            let relative = termwise_learn::Relative { block: 0, gene, closeness: 1.0 };
            GeneReasons { relatives: vec![relative], terms: Vec::new() }
        };
        let reasons = [7, 7, 8].map(because_of).to_vec();
        let scores = Dense::new(3, 1, vec![0.5; 3]);
        let prediction = Prediction { reasons: reasons.clone(), ..scores.into() };
        let mut kept = Kept::new(&hierarchy, 3);
        kept.add(&[0, 1, 2], prediction, Origin::Predicted, &[0.1]);
        assert!(kept.reasons.iter().map(Arc::as_ref).eq(&reasons));
    }
}
