//! Which predictions the user wants to see.

use std::sync::Arc;

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use termwise_dataset::{DatasetGene, impossible_terms};
use termwise_evaluate::PrecisionTally;
use termwise_ontology::{Aspect, Ontology};
use termwise_store::Project;
use ts_rs::TS;

use crate::data;
use crate::runs::{LEAST_KEPT_SCORE, SavedRun};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum CutOff {
    Score(f32),
    /// The lowest score at which the list was this precise on held-out genes.
    Precision(f32),
}

impl Default for CutOff {
    fn default() -> Self {
        Self::Score(0.1)
    }
}

impl CutOff {
    /// No lower score can be listed, or count towards a list's precision.
    pub(super) fn floor(self) -> f32 {
        match self {
            Self::Score(score) => PrecisionTally::cut_off_under(score),
            Self::Precision(_) => LEAST_KEPT_SCORE,
        }
    }
}

/// An empty list means no restriction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "PredictionFilter")]
pub struct Filter {
    pub cut_off: CutOff,
    pub aspects: Vec<Aspect>,
    /// Ids, symbols, or the names that the evidence uses.
    pub genes: Vec<String>,
    /// Ids or names.
    pub terms: Vec<String>,
    /// Also the terms below `terms`.
    pub descendants: bool,
    pub slim: Option<String>,
    /// Only terms that have no listed term below them.
    pub specific: bool,
    /// Only terms that the gene is not annotated with.
    pub new: bool,
    /// Only genes that have no label in the aspect.
    pub uncharacterised: bool,
    /// Only genes that the validation scored.
    pub held_out: bool,
    /// Also terms that taxon constraints rule out.
    pub impossible: bool,
    /// The species of the genes whose own is not known.
    pub taxon: Option<u32>,
}

impl Filter {
    /// The run's aspects that are asked for.
    pub fn aspects_of(&self, run: &SavedRun) -> Vec<Aspect> {
        let wanted = self.aspects.iter().copied().sorted().dedup().collect_vec();
        if wanted.is_empty() { run.aspects().collect() } else { wanted }
    }

    /// For each of the run's genes whether it is asked for, and the names that fit none.
    pub fn match_genes(&self, run: &SavedRun) -> (Vec<bool>, Vec<&str>) {
        let mut wanted = vec![self.genes.is_empty(); run.genes.len()];
        if self.genes.is_empty() {
            return (wanted, Vec::new());
        }
        let asked: HashSet<_> =
            self.genes.iter().map(|typed| typed.trim().to_lowercase()).collect();
        let named = run.genes.iter().enumerate().flat_map(|(gene, entry)| {
            names(entry).map(move |name| (name.to_lowercase(), (gene, name)))
        });
        let by_name = named.filter(|(lower, _)| asked.contains(lower)).into_group_map();
        let mut unknown = Vec::new();
        for typed in self.genes.iter().map(|typed| typed.trim()) {
            let fitting = by_name.get(&typed.to_lowercase()).map_or(&[][..], Vec::as_slice);
            // An id goes before another gene's symbol, and the case as typed before any other.
            let fit =
                |&&(gene, name): &&(usize, &str)| (*run.genes[gene].id == *typed, name == typed);
            fitting.iter().max_set_by_key(fit).iter().for_each(|&&(gene, _)| wanted[gene] = true);
            unknown.extend(fitting.is_empty().then_some(typed));
        }
        (wanted, unknown)
    }

    /// The part of the filter that decides its [`Limits`].
    pub(crate) fn for_limits(&self) -> Self {
        let Self { impossible, taxon, .. } = *self;
        Self { slim: self.slim.clone(), impossible, taxon, ..Self::default() }
    }

    /// The part that decides its precision. A gauge that is measured under this serves the filter
    /// at any cut-off, and for any genes.
    pub(crate) fn for_gauge(&self) -> Self {
        let Self { descendants, specific, .. } = *self;
        let (cut_off, terms) = (CutOff::Score(0.0), self.terms.clone());
        Self { cut_off, terms, descendants, specific, ..self.for_limits() }
    }

    pub(super) fn taxon_of(&self, gene: &DatasetGene) -> Option<u32> {
        gene.taxon.or(self.taxon)
    }

    pub(super) fn check(&self) -> Result<()> {
        let (CutOff::Score(value) | CutOff::Precision(value)) = self.cut_off;
        ensure!((0.0..=1.0).contains(&value), "a cut-off is a fraction from 0 to 1, not {value}");
        Ok(())
    }
}

fn names(gene: &DatasetGene) -> impl Iterator<Item = &str> {
    [Some(&*gene.id), gene.symbol.as_deref(), gene.evidence_id.as_deref()].into_iter().flatten()
}

/// Whether what the user typed names this term.
pub(super) fn names_term(typed: &str, id: &str, name: &str) -> bool {
    [id, name].iter().any(|own| !own.is_empty() && own.eq_ignore_ascii_case(typed.trim()))
}

/// What a filter needs from the project, and not from the run.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    pub(super) slim: Option<HashSet<String>>,
    /// By taxon, where the constraints and its lineage are known.
    pub(super) impossible: HashMap<u32, HashSet<String>>,
}

impl Limits {
    pub fn load(project: &Project, run: &SavedRun, filter: &Filter) -> Result<Self> {
        Self::with_ontology(project, run, filter, || data::ontology(project).map(Arc::new))
    }

    /// Most filters need no ontology, so it is asked for only then.
    pub fn with_ontology(
        project: &Project,
        run: &SavedRun,
        filter: &Filter,
        ontology: impl FnOnce() -> Result<Arc<Ontology>>,
    ) -> Result<Self> {
        let taxa = run.genes.iter().filter_map(|gene| filter.taxon_of(gene)).unique();
        let taxa = taxa.filter(|_| !filter.impossible).collect_vec();
        let (constraints, taxonomy) = project.snapshot(|| data::taxon_sources(project))?;
        let rules_out = !(taxa.is_empty() || constraints.is_empty() || taxonomy.is_empty());
        if filter.slim.is_none() && !rules_out {
            return Ok(Self::default());
        }
        let ontology = ontology()?;
        let slim = filter.slim.as_deref().map(|name| data::slim_terms(project, &ontology, name));
        let impossible =
            rules_out.then(|| impossible_terms(&ontology, &constraints, &taxonomy, &taxa));
        Ok(Self { slim: slim.transpose()?, impossible: impossible.unwrap_or_default() })
    }
}
