//! The precision to expect of a list, measured on held-out genes that are like those on it.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_evaluate::{PrecisionByScore, PrecisionTally};
use termwise_ontology::has;
use ts_rs::TS;

use super::CutOff;
use super::sieve::{Candidate, Sieve};
use crate::runs::{LEAST_KEPT_SCORE, Origin};

/// A term that more of the genes have is easy to get right, and would flatter the measure.
const COMMON_TERM: f32 = 0.25;
/// With fewer held-out genes of their own kind, genes are also measured on those that have less.
const ENOUGH_GENES: usize = 30;
const GENES_PER_TASK: usize = 256;

/// The cut-off for the listed genes that have the same evidence.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "PrecisionPromise")]
pub struct Promise {
    pub evidence: Vec<String>,
    /// A time split measures genes that already had labels apart from the others.
    pub already_labelled: bool,
    pub genes: usize,
    /// How many held-out genes it was measured on.
    pub measured_on: usize,
    /// Absent where no score reaches the precision that was asked for.
    pub cut_off: Option<f32>,
    pub precision: Option<f32>,
    /// The most that any cut-off could promise.
    pub best_precision: Option<f32>,
}

/// Genes that are alike, with what was measured for them.
pub(super) struct Stratum {
    pub genes: Vec<u32>,
    pub by_score: PrecisionByScore,
    pub promise: Promise,
}

/// How the held-out genes fared under a filter, at every cut-off. A model file carries this in
/// place of their scores.
#[derive(Serialize, Deserialize)]
pub struct Gauge(Vec<Witnesses>);

/// The held-out genes of one likeness.
#[derive(Serialize, Deserialize)]
struct Witnesses {
    already_labelled: bool,
    blocks: Vec<u32>,
    genes: usize,
    tally: PrecisionTally,
}

impl Gauge {
    pub fn measure(sieve: &Sieve) -> Self {
        let (floor, counted) = (floor(sieve), counted_terms(sieve));
        let held_out = alike(sieve, |gene| sieve.held_out[gene as usize]);
        let witnesses = held_out.into_par_iter().map(|(likeness, genes)| Witnesses {
            already_labelled: likeness.already_labelled,
            blocks: likeness.blocks.to_vec(),
            genes: genes.len(),
            tally: tally(sieve, &genes, floor, &counted),
        });
        Self(witnesses.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn witnesses_for(&self, likeness: Likeness) -> Vec<&Witnesses> {
        match self.0.iter().find(|own| own.likeness() == likeness) {
            Some(own) if own.genes >= ENOUGH_GENES => vec![own],
            _ => self.0.iter().filter(|other| likeness.covers(&other.likeness())).collect(),
        }
    }
}

impl Witnesses {
    fn likeness(&self) -> Likeness<'_> {
        Likeness { already_labelled: self.already_labelled, blocks: &self.blocks }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    already_labelled: bool,
    blocks: &'a [u32],
}

impl Likeness<'_> {
    fn covers(&self, other: &Likeness) -> bool {
        self.already_labelled == other.already_labelled
            && other.blocks.iter().all(|&block| has(self.blocks, block))
    }
}

/// The lowest score at which precision is measured.
fn floor(sieve: &Sieve) -> f32 {
    sieve.filter.cut_off.floor().max(LEAST_KEPT_SCORE)
}

/// Sorts the scored genes that pass the test into strata, the largest first.
pub(super) fn strata(
    sieve: &Sieve,
    gauge: &Gauge,
    is_listed: impl Fn(u32) -> bool,
) -> Vec<Stratum> {
    let is_scored = |gene: u32| sieve.saved.origins[gene as usize] != Origin::Unscored;
    let listed = alike(sieve, |gene| is_scored(gene) && is_listed(gene));
    let stratum = |(likeness, mut genes): (Likeness, Vec<u32>)| {
        let witnesses = gauge.witnesses_for(likeness);
        let mut joined = PrecisionTally::default();
        witnesses.iter().for_each(|witness| joined.merge(&witness.tally));
        let by_score = joined.finish(floor(sieve));
        let cut_off = match sieve.filter.cut_off {
            CutOff::Score(score) => Some(score),
            CutOff::Precision(precision) => by_score.cut_off_for(precision),
        };
        // Genes with the same scores can share their work only side by side.
        genes.sort_by_cached_key(|&gene| cut_off.map(|score| sieve.scores.kind(gene, score)));
        let blocks = likeness.blocks.iter().map(|&block| &sieve.run.blocks[block as usize]);
        let promise = Promise {
            evidence: blocks.map(|block| block.name.clone()).collect(),
            already_labelled: likeness.already_labelled,
            genes: genes.len(),
            measured_on: witnesses.iter().map(|witness| witness.genes).sum(),
            cut_off,
            precision: cut_off.and_then(|score| by_score.at(score)),
            best_precision: by_score.best(),
        };
        Stratum { genes, by_score, promise }
    };
    listed.into_iter().map(stratum).sorted_by_key(|stratum| !stratum.genes.len()).collect()
}

fn alike<'a>(sieve: &Sieve<'a>, keep: impl Fn(u32) -> bool) -> BTreeMap<Likeness<'a>, Vec<u32>> {
    let mut groups = BTreeMap::<_, Vec<u32>>::new();
    for gene in (0..sieve.run.genes.len() as u32).filter(|&gene| keep(gene)) {
        let already_labelled = sieve.saved.later.is_some() && sieve.is_labelled(gene);
        let blocks = sieve.run.gene_blocks.row(gene as usize);
        groups.entry(Likeness { already_labelled, blocks }).or_default().push(gene);
    }
    groups
}

/// For each term, whether it counts. Common terms do only where nothing else was asked for.
fn counted_terms(sieve: &Sieve) -> Vec<bool> {
    let is_rare = sieve.saved.frequencies.iter().map(|&share| share <= COMMON_TERM).collect_vec();
    let any_rare = is_rare.iter().zip(&sieve.wanted).any(|(&rare, &wanted)| rare && wanted);
    if any_rare { is_rare } else { sieve.wanted.clone() }
}

fn tally(sieve: &Sieve, genes: &[u32], floor: f32, counted: &[bool]) -> PrecisionTally {
    let saved = sieve.saved;
    let all_wrong = counted.iter().map(|counts| counts.then_some(false)).collect_vec();
    let of_some = |genes: &[u32]| {
        let (mut tally, mut room) = (PrecisionTally::default(), sieve.workspace());
        // For each term, whether it is right for the gene. Absent where it does not count.
        let mut verdicts = Vec::new();
        for &gene in genes {
            sieve.sift(gene, floor, &mut room);
            if room.candidates.is_empty() {
                continue;
            }
            if sieve.filter.specific {
                room.look_below(&saved.hierarchy);
            }
            verdicts.clone_from(&all_wrong);
            for &term in saved.truth().row(gene as usize) {
                verdicts[term as usize] = counted[term as usize].then_some(true);
            }
            let had = if saved.later.is_some() { saved.known.row(gene as usize) } else { &[] };
            had.iter().for_each(|&term| verdicts[term as usize] = None);
            for &Candidate { term, score, best_below } in &room.candidates {
                if let Some(is_right) = verdicts[term as usize] {
                    tally.add(score, best_below, is_right);
                }
            }
        }
        tally
    };
    genes.par_chunks(GENES_PER_TASK).map(of_some).reduce(
        PrecisionTally::default,
        |mut sum, part| {
            sum.merge(&part);
            sum
        },
    )
}
