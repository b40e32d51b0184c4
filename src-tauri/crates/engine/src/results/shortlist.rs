//! The predictions of one aspect that pass a filter. The window pages them; an export writes them.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use termwise_formats::write::Standing;
use termwise_ontology::{Aspect, Labels};
use ts_rs::TS;

use super::gene_list::{GeneList, Lister, Standings};
use super::promise::{Gauge, Stratum, strata};
use super::sieve::Sieve;
use super::{CutOff, Promise};

const GENES_PER_TASK: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listed {
    pub gene: u32,
    pub term: u32,
    pub score: f32,
    /// Held out, of the list down to this score. Absent where the validation cannot tell.
    pub precision: Option<f32>,
    pub standing: Standing,
    /// Whether none of the gene's listed terms is below this one. Absent where nobody asked.
    pub is_specific: Option<bool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Shortlist<Rows = Vec<Listed>> {
    /// Each gene's rows lie together, unless they have been put in another order.
    pub rows: Rows,
    pub summary: ListSummary,
    /// How many more predictions the genes' species rule out.
    pub(super) ruled_out: usize,
}

impl<Rows> Shortlist<Rows> {
    pub fn with_rows(self, finish: impl FnOnce(Rows) -> Vec<Listed>) -> Shortlist {
        Shortlist { rows: finish(self.rows), summary: self.summary, ruled_out: self.ruled_out }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ListSummary {
    pub aspect: Aspect,
    pub predictions: usize,
    pub genes: usize,
    /// One for each combination of evidence, the commonest first.
    pub promises: Vec<Promise>,
    pub notes: Vec<String>,
}

impl Sieve<'_> {
    pub(super) fn shortlist(&self) -> Result<Shortlist> {
        self.shortlist_by(&Gauge::measure(self))
    }

    pub(super) fn shortlist_by(&self, gauge: &Gauge) -> Result<Shortlist> {
        let list = self.fold_list(gauge, Vec::new, |rows, list| rows.extend(list.rows()))?;
        Ok(list.with_rows(|parts| parts.concat()))
    }

    /// The whole list's summary, and one `Part` for each task, to which `keep` adds gene after gene.
    /// So a list of millions need never be in memory.
    pub fn fold_list<Part: Send>(
        &self,
        gauge: &Gauge,
        empty: impl Fn() -> Part + Sync,
        keep: impl Fn(&mut Part, &GeneList) + Sync,
    ) -> Result<Shortlist<Vec<Part>>> {
        self.check(gauge)?;
        let strata = self.listed_strata(gauge);
        let genes = strata.par_iter().flat_map(|stratum| {
            let genes = stratum.genes.par_iter().with_min_len(GENES_PER_TASK);
            genes.map(move |&gene| (gene, stratum))
        });
        let start = || (Lister::new(self), (Vec::new(), empty()));
        let listed = genes.fold(start, |(mut lister, (mut tallies, mut kept)), (gene, stratum)| {
            if let Some(list) = lister.list(gene, stratum) {
                tallies.push(list.tally());
                keep(&mut kept, &list);
            }
            (lister, (tallies, kept))
        });
        let (tallies, rows): (Vec<_>, Vec<_>) = listed.map(|(_, found)| found).unzip();
        let tallies = tallies.into_iter().flatten().collect_vec();
        let ruled_out = tallies.iter().map(|tally| tally.ruled_out).sum();
        let promises = strata.into_iter().map(|stratum| stratum.promise).collect_vec();
        let summary = ListSummary {
            aspect: self.saved.aspect,
            predictions: tallies.iter().map(|tally| tally.rows).sum(),
            genes: tallies.iter().filter(|tally| tally.rows > 0).count(),
            notes: self.notes(&tallies, &promises, ruled_out),
            promises,
        };
        Ok(Shortlist { rows, summary, ruled_out })
    }

    /// The rows and those of their ancestors that the slim and the chosen terms let pass.
    pub(super) fn with_ancestors(&self, rows: &[Listed]) -> Vec<Listed> {
        let lists = rows.chunk_by(|left, right| left.gene == right.gene).collect_vec();
        let listed: Labels = lists.iter().map(|list| list.iter().map(|row| row.term)).collect();
        let (mut rows, mut standings) = (Vec::new(), Standings::new(self.saved));
        for (list, terms) in lists.iter().zip(self.saved.hierarchy.propagate(&listed).rows()) {
            let gene = list[0].gene;
            let standings = standings.of(gene);
            rows.extend(terms.iter().filter(|&&term| self.wanted[term as usize]).map(|&term| {
                let (score, standing) = (self.scores.get(gene, term), standings[term as usize]);
                Listed { gene, term, score, precision: None, standing, is_specific: None }
            }));
        }
        rows
    }

    fn listed_strata(&self, gauge: &Gauge) -> Vec<Stratum> {
        let (named, _) = self.filter.match_genes(self.run);
        let unlabelled_only = self.filter.uncharacterised || self.cannot_promise_labelled();
        let has_terms = self.wanted.contains(&true);
        strata(self, gauge, |gene| {
            has_terms
                && named[gene as usize]
                && (self.held_out[gene as usize] || !self.filter.held_out)
                && !(unlabelled_only && self.is_labelled(gene))
        })
    }

    fn check(&self, gauge: &Gauge) -> Result<()> {
        self.filter.check()?;
        let needs_validation =
            self.filter.held_out || matches!(self.filter.cut_off, CutOff::Precision(_));
        ensure!(
            !gauge.is_empty() || !needs_validation,
            "{} was not validated, so it has no held-out genes and no measured precision; cut off \
             by score, or run it again with --validate 5-fold",
            self.run.report.run
        );
        Ok(())
    }

    /// Folds hide all of a gene's terms, so they say nothing of those that it has yet to get.
    pub(super) fn cannot_promise_labelled(&self) -> bool {
        let by_precision = matches!(self.filter.cut_off, CutOff::Precision(_));
        by_precision && self.filter.new && self.saved.later.is_none()
    }
}
