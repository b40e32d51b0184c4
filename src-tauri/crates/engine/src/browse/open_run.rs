//! A saved run in memory, with the indexes that make questions about it quick.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use foldhash::HashMap;
use itertools::Itertools;
use serde::Serialize;
use termwise_learn::GeneReasons;
use termwise_matrix::Distinct;
use termwise_ontology::Aspect;
use termwise_source::Name;
use termwise_store::Project;
use ts_rs::TS;

use super::cache::Cache;
use super::lists::Lists;
use super::ontology::TermName;
use super::page::alphabetical_ranks;
use super::search::Index;
use crate::results::IndexedScores;
use crate::runs::{self, SavedAspect, SavedRun, TermLine};

/// A term says nothing new beside a child that scores this share of its score.
const NEARLY_ALL: f32 = 0.85;

#[derive(Debug, Clone, Serialize, TS)]
pub struct GeneName {
    pub id: String,
    pub symbol: Option<String>,
    /// As the evidence calls it, where that differs.
    pub evidence_id: Option<String>,
    pub description: Option<String>,
}

pub struct OpenRun {
    path: PathBuf,
    pub saved: SavedRun,
    pub gene_index: Index,
    /// By symbol, or else by id.
    pub gene_ranks: Vec<u32>,
    pub lists: Lists,
    aspects: Cache<Aspect, OpenAspect, 3>,
}

pub struct OpenAspect {
    pub saved: SavedAspect,
    pub lines: Vec<TermLine>,
    pub term_index: Index,
    pub name_ranks: Vec<u32>,
    terms: HashMap<String, u32>,
}

impl OpenRun {
    pub fn load(path: &Path, name: &str) -> Result<Self> {
        let saved = SavedRun::open(&Project::open(path)?, Some(name))?;
        let gene_index = Index::new(saved.genes.iter().map(|gene| {
            let names = [&gene.symbol, &gene.evidence_id].map(Option::as_deref);
            names.into_iter().flatten().chain([&*gene.id])
        }));
        let titles = saved.genes.iter().map(|gene| &**gene.symbol.as_ref().unwrap_or(&gene.id));
        Ok(Self {
            path: path.to_owned(),
            gene_ranks: alphabetical_ranks(titles),
            saved,
            gene_index,
            lists: Lists::default(),
            aspects: Cache::default(),
        })
    }

    pub fn aspect(&self, aspect: Aspect) -> Result<Arc<OpenAspect>> {
        let load = || Ok(OpenAspect::new(self.saved.aspect(&self.project()?, aspect)?));
        self.aspects.get(aspect, load)
    }

    /// Apart from the rest of an aspect, which most screens can do with, and is far smaller.
    pub fn load_scores(&self, aspect: Aspect) -> Result<IndexedScores> {
        let terms = self.aspect(aspect)?.saved.hierarchy.len();
        let packed = self.saved.scores(&self.project()?, aspect)?;
        let Distinct { firsts, kinds } = packed.distinct();
        Ok(IndexedScores::new(packed.unpack_genes(&firsts, terms, 0.0), kinds))
    }

    pub fn reasons(&self, aspect: Aspect, gene: &str) -> Result<GeneReasons> {
        self.saved.reasons(&self.project()?, aspect, self.gene_number(gene)?)
    }

    /// The aspect that has the term, and the term's number in it.
    pub fn locate_term(&self, id: &str) -> Result<Option<(Arc<OpenAspect>, u32)>> {
        for aspect in self.saved.aspects() {
            let open = self.aspect(aspect)?;
            if let Some(term) = open.term_number(id) {
                return Ok(Some((open, term)));
            }
        }
        Ok(None)
    }

    pub fn gene_number(&self, id: &str) -> Result<u32> {
        let place = self.saved.genes.iter().position(|gene| *gene.id == *id);
        let run = &self.saved.report.run;
        Ok(place.with_context(|| format!("the run {run} has no gene {id}"))? as u32)
    }

    pub fn gene_name(&self, gene: u32) -> GeneName {
        let gene = &self.saved.genes[gene as usize];
        let text = |name: &Option<Name>| name.as_deref().map(str::to_owned);
        GeneName {
            id: gene.id.to_string(),
            symbol: text(&gene.symbol),
            evidence_id: text(&gene.evidence_id),
            description: text(&gene.description),
        }
    }

    pub fn project(&self) -> Result<Project> {
        Ok(Project::open(&self.path)?)
    }
}

impl OpenAspect {
    fn new(saved: SavedAspect) -> Self {
        let lines = runs::term_lines(&saved);
        Self {
            term_index: Index::new(lines.iter().map(|line| [&*line.name, &*line.term])),
            name_ranks: alphabetical_ranks(lines.iter().map(|line| &*line.name)),
            terms: lines.iter().map(|line| line.term.clone()).zip(0..).collect(),
            lines,
            saved,
        }
    }

    pub fn term_number(&self, id: &str) -> Option<u32> {
        self.terms.get(id).copied()
    }

    pub fn term_name(&self, term: u32) -> TermName {
        let line = &self.lines[term as usize];
        TermName { id: line.term.clone(), name: line.name.clone() }
    }

    /// Leaves out the terms that only repeat a child, and orders the rest by the information to
    /// be expected from them: the score times the surprise of the term.
    pub fn most_telling(&self, scored: impl Iterator<Item = (u32, f32)>) -> Vec<(u32, f32)> {
        let scores: HashMap<u32, f32> = scored.collect();
        let repeats_a_child = |term, score: f32| {
            let mut children = self.saved.hierarchy.children(term).iter();
            children.any(|child| scores.get(child).is_some_and(|&own| own >= NEARLY_ALL * score))
        };
        let information = |&(term, score): &(u32, f32)| {
            score * -self.saved.frequencies[term as usize].max(f32::EPSILON).ln()
        };
        (scores.iter().map(|(&term, &score)| (term, score)))
            .filter(|&(term, score)| !repeats_a_child(term, score))
            .sorted_by(|left, right| {
                information(right).total_cmp(&information(left)).then(left.0.cmp(&right.0))
            })
            .collect()
    }
}
