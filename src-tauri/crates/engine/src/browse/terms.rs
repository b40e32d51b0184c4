//! How well a run predicts, as a whole and term by term.

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use termwise_evaluate::{CurvePoint, Evaluation, MIN_GENES_FOR_MEANS};
use termwise_ontology::Aspect;
use ts_rs::TS;

use super::Session;
use super::page::{Order, Page};
use crate::results::verdict;
use crate::runs::TermLine;

/// Each band of term sizes starts at one of these numbers of genes.
const SIZE_BANDS: [u32; 5] = [MIN_GENES_FOR_MEANS, 30, 100, 300, 1000];

#[derive(Debug, Serialize, TS)]
pub struct EvaluationCharts {
    pub verdict: String,
    pub curves: CurvePair,
    pub by_level: Vec<TermBand>,
    pub by_size: Vec<TermBand>,
}

/// Both are empty where nothing was held out.
#[derive(Debug, Serialize, TS)]
pub struct CurvePair {
    pub method: Vec<CurvePoint>,
    pub baseline: Vec<CurvePoint>,
}

/// Means over some of the terms that count in a run's means.
#[derive(Debug, Serialize, TS)]
pub struct TermBand {
    pub band: String,
    pub terms: usize,
    pub auc: f64,
    pub auprc: f64,
    pub baseline_auprc: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TermKey {
    Name,
    Level,
    Genes,
    Auc,
    Auprc,
    Lift,
}

#[derive(Debug, Deserialize, TS)]
pub struct TermListing {
    pub text: String,
    /// Whether to list the terms that have too few genes to count in the means.
    pub rare: bool,
    pub order: Order<TermKey>,
}

#[derive(Debug, Serialize, TS)]
pub struct TermRow {
    #[serde(flatten)]
    pub line: TermLine,
    /// AUPRC as a multiple of the baseline's.
    pub lift: Option<f64>,
}

#[derive(Debug, Serialize, TS)]
pub struct TermInRun {
    pub row: TermRow,
    pub curves: CurvePair,
    /// Of the term's own tree, or else of those that serve several terms.
    pub rules: Vec<String>,
}

impl Session {
    pub(super) fn evaluation(&self, run: String, aspect: Aspect) -> Result<EvaluationCharts> {
        let run = self.open_run(&run)?;
        let open = run.aspect(aspect)?;
        let pooled =
            |of: &Option<Evaluation>| of.iter().flat_map(|of| of.curves.pooled.clone()).collect();
        let size_band =
            |line: &TermLine| SIZE_BANDS.partition_point(|&least| least <= line.result.genes);
        Ok(EvaluationCharts {
            verdict: verdict(&run.saved.report.aspects[&aspect]),
            curves: CurvePair {
                method: pooled(&open.saved.evaluation),
                baseline: pooled(&open.saved.baseline),
            },
            by_level: bands(&open.lines, |line| line.level as usize, |level| level.to_string()),
            by_size: bands(&open.lines, size_band, |next| {
                let least = SIZE_BANDS[next.saturating_sub(1)];
                let range = SIZE_BANDS.get(next).map(|end| format!("{least}–{}", end - 1));
                range.unwrap_or(format!("{least}+"))
            }),
        })
    }

    pub(super) fn terms(
        &self,
        run: String,
        aspect: Aspect,
        listing: TermListing,
        offset: usize,
    ) -> Result<Page<TermRow>> {
        let open = self.open_run(&run)?.aspect(aspect)?;
        let TermListing { text, rare, order } = listing;
        let line = |term: u32| &open.lines[term as usize];
        let mut terms = open.term_index.find(&text);
        terms.retain(|&term| rare || line(term).result.genes >= MIN_GENES_FOR_MEANS);
        let figure = |line: &TermLine| match order.by {
            TermKey::Name => None,
            TermKey::Level => Some(line.level.into()),
            TermKey::Genes => Some(line.result.genes.into()),
            TermKey::Auc => line.result.auc,
            TermKey::Auprc => line.result.auprc,
            TermKey::Lift => lift(line),
        };
        // Absent figures come last in either direction.
        let key = |&term: &u32| {
            let bits = figure(line(term)).map(|figure| order.direct(figure.to_bits()));
            let name = open.name_ranks[term as usize];
            (
                bits.is_none(),
                bits,
                if order.by == TermKey::Name { order.direct(name) } else { name },
            )
        };
        terms.sort_by_cached_key(key);
        Ok(Page::of(&terms, offset, |&term| row(line(term))))
    }

    /// Nothing, for a term that no gene of the run has.
    pub(super) fn term_in_run(&self, run: String, id: String) -> Result<Option<TermInRun>> {
        let Some((open, term)) = self.open_run(&run)?.locate_term(&id)? else { return Ok(None) };
        let saved = &open.saved;
        let curve = |of: &Option<Evaluation>| {
            of.iter().flat_map(|of| of.term_curves.of(term)).copied().collect()
        };
        let mut trees = saved.findings.terms.iter().filter(|model| !model.rules.is_empty());
        let own_model = trees.find(|model| model.term == id);
        Ok(Some(TermInRun {
            row: row(&open.lines[term as usize]),
            curves: CurvePair {
                method: curve(&saved.evaluation),
                baseline: curve(&saved.baseline),
            },
            rules: own_model.map_or(&saved.findings.rules, |model| &model.rules).clone(),
        }))
    }
}

fn row(line: &TermLine) -> TermRow {
    TermRow { line: line.clone(), lift: lift(line) }
}

fn lift(line: &TermLine) -> Option<f64> {
    Some(line.result.auprc? / line.baseline_auprc.filter(|&baseline| baseline > 0.0)?)
}

fn bands(
    lines: &[TermLine],
    band_of: impl Fn(&TermLine) -> usize,
    title: impl Fn(usize) -> String,
) -> Vec<TermBand> {
    let averaged = lines.iter().filter(|line| line.result.is_averaged());
    let groups = averaged.into_group_map_by(|line| band_of(line)).into_iter();
    let band = |(band, lines): (usize, Vec<&TermLine>)| {
        let mean = |figure: fn(&TermLine) -> Option<f64>| {
            lines.iter().filter_map(|line| figure(line)).sum::<f64>() / lines.len() as f64
        };
        TermBand {
            band: title(band),
            terms: lines.len(),
            auc: mean(|line| line.result.auc),
            auprc: mean(|line| line.result.auprc),
            baseline_auprc: mean(|line| line.baseline_auprc),
        }
    };
    groups.sorted_by_key(|&(band, _)| band).map(band).collect()
}
