//! What to bear in mind about a list of predictions.

use foldhash::HashSet;
use itertools::Itertools;
use termwise_dataset::species;
use termwise_evaluate::Plan;
use termwise_ontology::Aspect;

use super::{CutOff, Promise, Sieve};
use crate::runs::LEAST_KEPT_SCORE;

pub(super) const MEASURED_ON_STUDIED_GENES: &str = "Precision is measured on held-out genes, which \
    are studied ones; on genes that nobody has studied it may be lower.";
const MEASURED_ON_OTHER_SPECIES: &str = "Some listed genes are of a species that has no held-out \
    genes. To measure the precision for a new species, hold one out with --validate taxon:ID.";
const NEEDS_TIME_SPLIT: &str =
    "only a time split can measure how often such predictions come true.";

/// What a list holds for one gene, counted before its rows are thinned.
pub(super) struct GeneTally {
    pub gene: u32,
    pub rows: usize,
    pub ruled_out: usize,
    pub contradicting: usize,
    pub has_precision: bool,
    /// Whether it is labelled, and has new terms.
    pub is_extended: bool,
}

impl Sieve<'_> {
    /// Folds within one species say little of another, whose relatives are further away.
    fn promises_to_other_species(&self, tallies: &[GeneTally]) -> bool {
        let taxon = |gene: usize| self.taxon(gene as u32).map(species);
        let measured: HashSet<_> = self.held_out.iter().positions(|&is| is).map(taxon).collect();
        let promised = tallies.iter().filter(|tally| tally.has_precision);
        let mut taxa = promised.filter_map(|tally| taxon(tally.gene as usize));
        !matches!(self.run.report.request.validate, Plan::Taxon(_))
            && taxa.any(|own| !measured.contains(&Some(own)))
    }

    pub(super) fn notes(
        &self,
        tallies: &[GeneTally],
        promises: &[Promise],
        ruled_out: usize,
    ) -> Vec<String> {
        let (title, mut notes) = (self.saved.aspect.title(), Vec::new());
        if tallies.iter().any(|tally| tally.has_precision) {
            notes.push(MEASURED_ON_STUDIED_GENES.to_owned());
        }
        if self.promises_to_other_species(tallies) {
            notes.push(MEASURED_ON_OTHER_SPECIES.to_owned());
        }
        if self.cannot_promise_labelled() && !self.filter.uncharacterised {
            notes.push(format!("Genes that already have labels are left out: {NEEDS_TIME_SPLIT}"));
        } else if self.saved.later.is_none() && tallies.iter().any(|tally| tally.is_extended) {
            notes
                .push(format!("New terms of labelled genes have no precision: {NEEDS_TIME_SPLIT}"));
        }
        notes.extend(left_out(self.saved.aspect, promises, ruled_out));
        let denied: usize = tallies.iter().map(|tally| tally.contradicting).sum();
        if denied > 0 {
            notes.push(format!("{title}: {denied} predictions contradict a NOT annotation."));
        }
        if matches!(self.filter.cut_off, CutOff::Score(score) if score < LEAST_KEPT_SCORE) {
            notes.push(format!(
                "Under {LEAST_KEPT_SCORE}, a run keeps only each term's best candidates."
            ));
        }
        notes
    }
}

/// Notes on the genes and predictions that are missing from a list.
pub(super) fn left_out(aspect: Aspect, promises: &[Promise], ruled_out: usize) -> Vec<String> {
    let (title, mut notes) = (aspect.title(), Vec::new());
    let unpromised = promises.iter().filter(|promise| promise.cut_off.is_none());
    let unpromised: usize = unpromised.map(|promise| promise.genes).sum();
    if unpromised > 0 {
        notes.push(format!(
            "{title}: {unpromised} genes are left out, because no score was that precise on \
             held-out genes with their evidence."
        ));
    }
    if ruled_out > 0 {
        notes.push(format!(
            "{title}: {ruled_out} predictions are left out as impossible in the species."
        ));
    }
    notes
}
