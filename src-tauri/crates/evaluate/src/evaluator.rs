//! Gathers held-out scores, fold by fold, into an evaluation.

use itertools::{Itertools, izip};
use termwise_ontology::{Hierarchy, Labels};

use crate::curve::{self, harmonic_mean, mean, share};
use crate::decisions::{Confusion, Decisions};
use crate::fold::Judged;
use crate::genes::{TENTHS, tenth};
use crate::terms::{Areas, Rankings};
use crate::totals::{self, Totals};
use crate::{
    CalibrationBin, Curves, Evaluation, Fold, GeneTallies, Metrics, Plan, TermAverages, TermResult,
};

const CURVE_SPACING: f32 = 0.005;

/// Scores one method on one aspect.
pub struct Evaluator<'a> {
    hierarchy: &'a Hierarchy,
    term_sizes: Vec<u32>,
    join_folds: bool,
    rankings: Rankings,
    decisions: Decisions,
    tallies: GeneTallies,
    score_sums: [f64; TENTHS],
}

impl<'a> Evaluator<'a> {
    /// `labelled` has the propagated terms of all labelled genes, held out or not. It decides which
    /// terms count in the means, and whether there is an accuracy for each level.
    pub fn new(hierarchy: &'a Hierarchy, labelled: &Labels, plan: &Plan) -> Self {
        Self {
            hierarchy,
            term_sizes: labelled.counts(hierarchy.len()),
            join_folds: plan.joins_folds(),
            rankings: Rankings::new(hierarchy.len()),
            decisions: Decisions::new(hierarchy, labelled),
            tallies: GeneTallies::default(),
            score_sums: [0.0; TENTHS],
        }
    }

    /// Takes a whole fold: a term's AUC is measured within each call.
    pub fn add(&mut self, fold: Fold) {
        let judged = Judged::new(fold);
        self.rankings.add(&judged);
        self.decisions.add(&judged, self.hierarchy);
        let sums = self.tallies.add(&judged);
        self.score_sums.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
    }

    pub fn finish(self) -> Evaluation {
        let ((pooled, areas, term_curves), totals) = rayon::join(
            || self.rankings.finish(self.join_folds),
            || Totals::of(self.tallies.rows()),
        );
        let terms =
            izip!(self.term_sizes, areas, &self.decisions.terms).map(term_result).collect_vec();
        let averaged = || terms.iter().filter(|term| term.is_averaged());
        let (leaves, parents): (Vec<_>, Vec<_>) = (terms.iter().zip(0..))
            .filter(|(result, _)| result.positives > 0)
            .partition(|(_, term)| self.hierarchy.children(*term).is_empty());
        let gene_centred = totals.curve();
        let best = totals::best(&gene_centred);
        let decided: Confusion = self.decisions.terms.iter().sum();
        let precision = decided.precision().unwrap_or_default();
        let recall = decided.recall().unwrap_or_default();
        let scored = self.tallies.genes();
        let metrics = Metrics {
            genes: scored.iter().unique().count(),
            fmax: best.f,
            fmax_threshold: best.threshold,
            weighted_fmax: gene_centred.iter().map(|point| point.weighted_f).fold(0.0, f64::max),
            smin: totals::smin(&gene_centred),
            coverage: best.coverage,
            pooled_auprc: curve::average_precision(&pooled).unwrap_or_default(),
            pooled_auc: curve::auc(&pooled).unwrap_or(curve::CHANCE),
            macro_auprc: mean(averaged().filter_map(|term| term.auprc)),
            macro_auc: mean(averaged().filter_map(|term| term.auc)),
            macro_terms: averaged().count(),
            precision,
            recall,
            f1: harmonic_mean(precision, recall),
            accuracy: decided.accuracy().unwrap_or_default(),
            specificity: decided.specificity().unwrap_or_default(),
            accuracy_of_nothing: decided.accuracy_of_nothing().unwrap_or_default(),
            hierarchy_violations: share(
                self.decisions.inconsistent_genes as f64,
                scored.len() as f64,
            ),
            level_accuracy: self.decisions.level_accuracy(),
            leaf_terms: averages(&leaves),
            parent_terms: averages(&parents),
        };
        let curves = Curves {
            pooled: curve::thinned(&pooled, CURVE_SPACING),
            gene_centred,
            calibration: calibration(&totals, self.score_sums),
        };
        Evaluation { metrics, curves, terms, term_curves, tallies: self.tallies }
    }
}

fn term_result((genes, areas, decided): (u32, Areas, &Confusion)) -> TermResult {
    TermResult {
        genes,
        positives: decided.positives as u32,
        auc: areas.auc,
        auprc: areas.auprc,
        predicted: decided.predicted as u32,
        precision: decided.precision(),
        recall: decided.recall(),
        specificity: decided.specificity(),
    }
}

fn averages(terms: &[(&TermResult, u32)]) -> TermAverages {
    let of = |rate: fn(&TermResult) -> _| mean(terms.iter().filter_map(|(result, _)| rate(result)));
    TermAverages {
        terms: terms.len(),
        precision: of(|result| result.precision),
        recall: of(|result| result.recall),
        specificity: of(|result| result.specificity),
    }
}

fn calibration(totals: &Totals, score_sums: [f64; TENTHS]) -> Vec<CalibrationBin> {
    let (mut right, mut all) = ([0.0; TENTHS], [0.0; TENTHS]);
    for (grade, hits, misses) in totals.pairs() {
        right[tenth(grade)] += hits;
        all[tenth(grade)] += hits + misses;
    }
    let bin = |index: usize| CalibrationBin {
        from: index as f32 / TENTHS as f32,
        to: (index + 1) as f32 / TENTHS as f32,
        predictions: all[index] as usize,
        mean_score: score_sums[index] / all[index],
        precision: right[index] / all[index],
    };
    (0..TENTHS).filter(|&index| all[index] > 0.0).map(bin).collect()
}
