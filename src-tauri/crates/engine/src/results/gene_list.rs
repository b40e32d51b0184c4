//! One gene's part of a list.

use termwise_formats::write::Standing;
use termwise_ontology::Labels;

use super::Listed;
use super::caveats::GeneTally;
use super::promise::Stratum;
use super::sieve::{Candidate, Sieve, Workspace};
use crate::runs::SavedAspect;

/// Room to list one gene after another.
pub(super) struct Lister<'a> {
    sieve: &'a Sieve<'a>,
    room: Workspace,
    /// What the room's candidates came from: a kind of scores, a cut-off and a species.
    sifted: Option<(usize, f32, Option<u32>)>,
    ruled_out: usize,
    /// Those of the candidates that the gene is not annotated with.
    new: Vec<Candidate>,
    standings: Standings<'a>,
}

/// Its rows are made only as they are asked for, because most of a long list is never shown.
pub struct GeneList<'a> {
    pub gene: u32,
    /// Those that are listed, by ascending term.
    pub candidates: &'a [Candidate],
    sieve: &'a Sieve<'a>,
    stratum: &'a Stratum,
    is_labelled: bool,
    standings: &'a [Standing],
    ruled_out: usize,
}

impl<'a> Lister<'a> {
    pub fn new(sieve: &'a Sieve) -> Self {
        let (room, standings) = (sieve.workspace(), Standings::new(sieve.saved));
        Self { sieve, room, sifted: None, ruled_out: 0, new: Vec::new(), standings }
    }

    /// Nothing, for a gene that has no cut-off.
    pub fn list<'b>(&'b mut self, gene: u32, stratum: &'b Stratum) -> Option<GeneList<'b>> {
        self.sift(gene, stratum.promise.cut_off?);
        let Self { sieve, ruled_out, .. } = *self;
        let (mut candidates, standings) = (&self.room.candidates, self.standings.of(gene));
        if sieve.filter.new {
            self.new.clear();
            self.new.extend(candidates.iter().filter(|at| !standings[at.term as usize].is_known()));
            candidates = &self.new;
        }
        let is_labelled = sieve.is_labelled(gene);
        Some(GeneList { gene, candidates, sieve, stratum, is_labelled, standings, ruled_out })
    }

    /// Keeps the candidates of the gene before, if they would be the same.
    fn sift(&mut self, gene: u32, cut_off: f32) {
        let Self { sieve, room, .. } = self;
        let source = (sieve.scores.kind(gene, cut_off), cut_off, sieve.taxon(gene));
        if self.sifted.replace(source) == Some(source) {
            return;
        }
        self.ruled_out = sieve.sift(gene, cut_off, room);
        if sieve.finds_specific {
            room.look_below(&sieve.saved.hierarchy);
        }
        if sieve.filter.specific {
            room.retain(Candidate::is_specific);
        }
    }
}

impl GeneList<'_> {
    pub(super) fn rows(&self) -> impl Iterator<Item = Listed> {
        self.candidates.iter().map(|candidate| self.row(candidate))
    }

    #[inline]
    pub fn row(&self, candidate: &Candidate) -> Listed {
        let &Candidate { term, score, .. } = candidate;
        let standing = self.standings[term as usize];
        let is_measured = match self.sieve.saved.later {
            Some(_) => !standing.is_known(),
            None => standing.is_known() || !self.is_labelled,
        };
        let precision = self.stratum.by_score.at(score).filter(|_| is_measured);
        let is_specific = self.sieve.finds_specific.then_some(candidate.is_specific());
        Listed { gene: self.gene, term, score, precision, standing, is_specific }
    }

    pub(super) fn tally(&self) -> GeneTally {
        let contradicts = |&&term: &&u32| {
            self.standings[term as usize] == Standing::ContradictsNot
                && self.candidates.binary_search_by_key(&term, |candidate| candidate.term).is_ok()
        };
        let negated = self.sieve.saved.negated.row(self.gene as usize);
        GeneTally {
            gene: self.gene,
            rows: self.candidates.len(),
            ruled_out: self.ruled_out,
            contradicting: negated.iter().filter(contradicts).count(),
            has_precision: self.rows().any(|row| row.precision.is_some()),
            is_extended: self.is_labelled && self.rows().any(|row| !row.standing.is_known()),
        }
    }
}

/// How each term stands to the annotations of one gene after another.
pub(super) struct Standings<'a> {
    /// A later one overrules an earlier one.
    labels: [(&'a Labels, Standing); 3],
    gene: Option<u32>,
    of_terms: Vec<Standing>,
}

impl<'a> Standings<'a> {
    pub fn new(SavedAspect { negated, known, direct, hierarchy, .. }: &'a SavedAspect) -> Self {
        let labels = [
            (negated, Standing::ContradictsNot),
            (known, Standing::Inherited),
            (direct, Standing::Direct),
        ];
        Self { labels, gene: None, of_terms: vec![Standing::New; hierarchy.len()] }
    }

    /// Touches only the terms of this gene and of the one before.
    pub fn of(&mut self, gene: u32) -> &[Standing] {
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
