//! What a term is, whether or not a run predicts it.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Serialize;
use termwise_ontology::{Aspect, Ontology, Relation};
use termwise_store::Project;
use ts_rs::TS;

use super::Session;
use super::page::Page;
use super::search::Index;
use crate::data;

pub struct OpenOntology {
    pub ontology: Arc<Ontology>,
    index: Index,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TermName {
    pub id: String,
    /// Empty where the hierarchy came without names.
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct TermSummary {
    pub term: TermName,
    pub aspect: Aspect,
    pub definition: String,
    pub obsolete: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct TermDetails {
    #[serde(flatten)]
    pub summary: TermSummary,
    pub synonyms: Vec<String>,
    pub replaced_by: Vec<TermName>,
    pub consider: Vec<TermName>,
    pub children: Vec<TermName>,
    /// The term and its ancestors.
    pub graph: Vec<GraphNode>,
}

#[derive(Debug, Serialize, TS)]
pub struct GraphNode {
    pub term: TermName,
    /// By their places in the same list. An edge that skips terms has no relation.
    pub parents: Vec<(usize, Option<Relation>)>,
    pub score: Option<f32>,
    pub known: bool,
}

impl OpenOntology {
    pub fn load(project: &Project) -> Result<Self> {
        let ontology = data::full_ontology(project)?;
        let index = Index::new(ontology.terms().iter().map(|term| {
            let others = term.alt_ids.iter().chain(&term.synonyms);
            [&term.name, &term.id].into_iter().chain(others).map(String::as_str)
        }));
        Ok(Self { ontology: Arc::new(ontology), index })
    }

    /// Current terms come before obsolete ones.
    pub fn find(&self, text: &str) -> Vec<u32> {
        let mut found = self.index.find(text);
        found.sort_by_key(|&term| self.ontology.term(term).obsolete);
        found
    }

    /// Every current term, the general before the specific.
    fn top_down(&self) -> Vec<u32> {
        let terms = (0..).zip(self.ontology.terms());
        let roots = terms.filter(|&(number, term)| !term.obsolete && self.ontology.is_root(number));
        self.ontology.with_descendants(roots.map(|(number, _)| number))
    }

    pub fn name(&self, term: u32) -> TermName {
        let term = self.ontology.term(term);
        TermName { id: term.id.clone(), name: term.name.clone() }
    }

    fn summary(&self, number: u32) -> TermSummary {
        let term = self.ontology.term(number);
        TermSummary {
            term: self.name(number),
            aspect: term.aspect,
            definition: term.definition.clone(),
            obsolete: term.obsolete,
        }
    }

    fn names(&self, ids: &[String]) -> Vec<TermName> {
        ids.iter().filter_map(|id| self.ontology.find(id)).map(|term| self.name(term)).collect()
    }

    fn ancestry(&self, term: u32) -> Vec<GraphNode> {
        let members = self.ontology.with_ancestors([term]);
        let node = |&member: &u32| {
            let parents = self.ontology.term(member).parents.iter().filter_map(|parent| {
                let number = self.ontology.find(&parent.id)?;
                Some((members.iter().position(|&term| term == number)?, Some(parent.relation)))
            });
            let parents = parents.collect();
            GraphNode { term: self.name(member), parents, score: None, known: false }
        };
        members.iter().map(node).collect()
    }
}

impl Session {
    pub(super) fn ontology_terms(&self, text: String, offset: usize) -> Result<Page<TermSummary>> {
        let open = self.open()?.ontology()?;
        let found = if text.trim().is_empty() { open.top_down() } else { open.find(&text) };
        Ok(Page::of(&found, offset, |&term| open.summary(term)))
    }

    pub(super) fn term(&self, id: String) -> Result<TermDetails> {
        let open = self.open()?.ontology()?;
        let number = open.ontology.find(&id);
        let number = number.with_context(|| format!("the project's ontology has no term {id}"))?;
        let term = open.ontology.term(number);
        let children = open.ontology.children(number).unique().map(|child| open.name(child));
        Ok(TermDetails {
            summary: open.summary(number),
            synonyms: term.synonyms.clone(),
            replaced_by: open.names(&term.replaced_by),
            consider: open.names(&term.consider),
            children: children.sorted_by_cached_key(|child| child.name.to_lowercase()).collect(),
            graph: open.ancestry(number),
        })
    }
}
