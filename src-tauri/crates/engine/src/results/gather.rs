//! Joins listed predictions with the names and support that a file needs.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use termwise_dataset::DatasetGene;
use termwise_formats::write::{Holds, Row, TermEntry};
use termwise_ontology::{Aspect, Ontology};
use termwise_progress::Progress;
use termwise_source::Gene;
use termwise_store::Project;

use super::sieve::Sieve;
use super::support::support;
use super::{ExportRequest, Filter, GeneNaming, Limits, ListSummary, Listed, Scores};
use crate::data;
use crate::runs::SavedRun;

/// One aspect's rows, with all else that writing them takes.
pub struct Part {
    pub terms: Vec<TermEntry>,
    rows: Vec<Listed>,
    /// For each row, if the format has room for it.
    support: Vec<Vec<String>>,
    pub summary: ListSummary,
}

pub struct Gatherer<'a> {
    project: &'a Project,
    run: &'a SavedRun,
    filter: &'a Filter,
    limits: Limits,
    holds: Holds,
    /// Empty unless the rows are to be annotations.
    ontology: Ontology,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        project: &'a Project,
        run: &'a SavedRun,
        filter: &'a Filter,
        holds: Holds,
    ) -> Result<Self> {
        let ontology =
            (holds == Holds::Annotations).then(|| data::ontology(project)).transpose()?;
        let limits = Limits::load(project, run, filter)?;
        Ok(Self { project, run, filter, limits, holds, ontology: ontology.unwrap_or_default() })
    }

    pub fn parts(&self, progress: &Progress) -> Result<Vec<Part>> {
        let aspects = self.filter.aspects_of(self.run);
        let part = |&aspect: &Aspect| {
            let part = self.part(aspect)?;
            progress.one_of(aspects.len()).advance()?;
            Ok(part)
        };
        aspects.iter().map(part).collect()
    }

    fn part(&self, aspect: Aspect) -> Result<Part> {
        let (project, run) = (self.project, self.run);
        let saved = run.aspect(project, aspect)?;
        let scores =
            run.scores(project, aspect)?.unpack(saved.hierarchy.len(), self.filter.cut_off.floor());
        let sieve = Sieve::new(run, &saved, Scores::Plain(&scores), &self.limits, self.filter);
        let list = sieve.shortlist()?;
        let (rows, support) = match self.holds {
            Holds::Predictions => (list.rows, Vec::new()),
            Holds::GeneSets => (sieve.with_ancestors(&list.rows), Vec::new()),
            Holds::Annotations => {
                let reasons = run.all_reasons(project, aspect)?;
                let of_row = |row: &Listed| {
                    support(run, &saved.known, &reasons[row.gene as usize], row.term)
                };
                let support = list.rows.iter().map(of_row).collect();
                (list.rows, support)
            }
        };
        let terms = saved.hierarchy.terms().zip(&saved.names).map(|(term, name)| {
            TermEntry::new(saved.hierarchy.id(term), name, aspect, &self.ontology)
        });
        Ok(Part { terms: terms.collect(), rows, support, summary: list.summary })
    }
}

impl Part {
    pub fn rows<'a>(&'a self, genes: &'a [Gene]) -> impl IndexedParallelIterator<Item = Row<'a>> {
        self.rows.par_iter().enumerate().map(|(index, row)| {
            row.named(genes, &self.terms, self.support.get(index).map_or(&[], Vec::as_slice))
        })
    }
}

impl Listed {
    pub(super) fn named<'a>(
        &self,
        genes: &'a [Gene],
        terms: &'a [TermEntry],
        support: &'a [String],
    ) -> Row<'a> {
        let &Self { gene, term, score, precision, standing, is_specific } = self;
        let (gene, term) = (&genes[gene as usize], &terms[term as usize]);
        let is_specific = is_specific.unwrap_or_default();
        Row { gene, term, score, precision, standing, is_specific, support }
    }
}

pub fn named_genes(run: &SavedRun, request: &ExportRequest) -> Vec<Gene> {
    let preferred = |gene: &DatasetGene| match request.gene_names {
        GeneNaming::Id => None,
        GeneNaming::Symbol => gene.symbol.clone(),
        GeneNaming::Alias => gene.evidence_id.clone(),
    };
    let names = run.genes.iter().flat_map(|gene| [Some(gene.id.clone()), preferred(gene)]);
    let uses = names.flatten().counts();
    let entry = |gene: &DatasetGene| Gene {
        id: preferred(gene).filter(|name| uses[name] == 1).unwrap_or_else(|| gene.id.clone()),
        database: gene.database.clone(),
        symbol: gene.symbol.clone(),
        description: gene.description.clone(),
        synonyms: gene.evidence_id.iter().cloned().collect(),
        product_type: gene.product_type.clone(),
        taxon: request.filter.taxon_of(gene),
    };
    run.genes.iter().map(entry).collect()
}
