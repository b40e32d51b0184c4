//! The predictions of one aspect that pass a filter. The window pages them; an export writes them.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use termwise_formats::write::Standing;
use termwise_ontology::{Aspect, Labels};
use ts_rs::TS;

use super::caveats::GeneTally;
use super::promise::{Gauge, Stratum, strata};
use super::sieve::{Candidate, Sieve, Workspace};
use super::{CutOff, Promise};
use crate::runs::SavedAspect;

/// Their rows stay in the processor's cache.
const GENES_PER_STRETCH: usize = 8;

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
pub struct Shortlist {
    /// Each gene's rows lie together.
    pub rows: Vec<Listed>,
    pub summary: ListSummary,
    /// How many more predictions the genes' species rule out.
    pub(super) ruled_out: usize,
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

/// Room to list one gene after another.
struct Bench<'a> {
    room: Workspace,
    standings: Standings<'a>,
    /// Those of the present stretch.
    rows: Vec<Listed>,
}

impl Sieve<'_> {
    pub(super) fn shortlist(&self) -> Result<Shortlist> {
        self.shortlist_by(&Gauge::measure(self))
    }

    pub(super) fn shortlist_by(&self, gauge: &Gauge) -> Result<Shortlist> {
        self.thinned_shortlist(gauge, Vec::extend_from_slice)
    }

    /// The summary of the whole list, with only the rows that `keep` picks as it is offered one
    /// stretch after another. So a list of millions is never in memory.
    pub fn thinned_shortlist(
        &self,
        gauge: &Gauge,
        keep: impl Fn(&mut Vec<Listed>, &[Listed]) + Sync,
    ) -> Result<Shortlist> {
        self.check(gauge)?;
        let strata = self.listed_strata(gauge);
        let stretches = strata.par_iter().flat_map(|stratum| {
            stratum.genes.par_chunks(GENES_PER_STRETCH).map(move |genes| (genes, stratum))
        });
        let bench = || Bench {
            room: self.workspace(),
            standings: Standings::new(self.saved),
            rows: Vec::new(),
        };
        let start = || (bench(), (Vec::new(), Vec::new()));
        let listed =
            stretches.fold(start, |(mut bench, (mut tallies, mut kept)), (genes, stratum)| {
                bench.rows.clear();
                tallies
                    .extend(genes.iter().filter_map(|&gene| self.list(gene, stratum, &mut bench)));
                keep(&mut kept, &bench.rows);
                (bench, (tallies, kept))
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
        Ok(Shortlist { rows: rows.concat(), summary, ruled_out })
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
                let (score, standing) =
                    (self.scores.get(gene as usize, term), standings[term as usize]);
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

    /// Adds the gene's rows to the bench. Nothing, for a gene that has no cut-off.
    fn list(&self, gene: u32, stratum: &Stratum, bench: &mut Bench) -> Option<GeneTally> {
        let Bench { room, standings, rows } = bench;
        let ruled_out = self.sift(gene, stratum.promise.cut_off?, room);
        if self.finds_specific {
            room.look_below(&self.saved.hierarchy);
        }
        let standings = standings.of(gene);
        let (start, is_labelled) = (rows.len(), self.is_labelled(gene));
        for &Candidate { term, score, best_below } in &room.candidates {
            let standing = standings[term as usize];
            let is_specific = self.finds_specific.then_some(best_below == 0.0);
            if (self.filter.specific && best_below > 0.0)
                || (self.filter.new && standing.is_known())
            {
                continue;
            }
            let is_measured = match self.saved.later {
                Some(_) => !standing.is_known(),
                None => standing.is_known() || !is_labelled,
            };
            let precision = stratum.by_score.at(score).filter(|_| is_measured);
            rows.push(Listed { gene, term, score, precision, standing, is_specific });
        }
        let own = &rows[start..];
        Some(GeneTally {
            gene,
            rows: own.len(),
            ruled_out,
            contradicting: own
                .iter()
                .filter(|row| row.standing == Standing::ContradictsNot)
                .count(),
            has_precision: own.iter().any(|row| row.precision.is_some()),
            is_extended: is_labelled && own.iter().any(|row| !row.standing.is_known()),
        })
    }
}

/// How each term stands to the annotations of one gene after another.
struct Standings<'a> {
    /// A later one overrules an earlier one.
    labels: [(&'a Labels, Standing); 3],
    gene: Option<u32>,
    of_terms: Vec<Standing>,
}

impl<'a> Standings<'a> {
    fn new(SavedAspect { negated, known, direct, hierarchy, .. }: &'a SavedAspect) -> Self {
        let labels = [
            (negated, Standing::ContradictsNot),
            (known, Standing::Inherited),
            (direct, Standing::Direct),
        ];
        Self { labels, gene: None, of_terms: vec![Standing::New; hierarchy.len()] }
    }

    /// Touches only the terms of this gene and of the one before.
    fn of(&mut self, gene: u32) -> &[Standing] {
        if let Some(last) = self.gene.replace(gene) {
            for &term in self.labels.iter().flat_map(|(labels, _)| labels.row(last as usize)) {
                self.of_terms[term as usize] = Standing::New;
            }
        }
        for (labels, standing) in self.labels {
            for &term in labels.row(gene as usize) {
                self.of_terms[term as usize] = standing;
            }
        }
        &self.of_terms
    }
}
