//! The parts in which a run is saved, and reading them back.

use anyhow::{Context, Result, anyhow, ensure};
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use termwise_dataset::{Dataset, DatasetGene};
use termwise_evaluate::Evaluation;
use termwise_evidence::Shape;
use termwise_learn::{Findings, Fitted, GeneReasons};
use termwise_matrix::Ragged;
use termwise_ontology::{Aspect, Hierarchy, Labels};
use termwise_store::{Project, RunContents, RunTerm};
use ts_rs::TS;

use super::Report;
use super::aspect::Outcome;
use super::kept::PackedScores;

/// A gene's page reads one part of the reasons, not all.
const GENES_PER_REASONS_PART: usize = 256;

/// Where a gene's scores in one aspect come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// It has no evidence, or it is labelled and the plan did not hold it out.
    Unscored,
    HeldOut {
        fold: u32,
    },
    /// It is unlabelled, and the final model scored it.
    Predicted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedBlock {
    pub name: String,
    pub shape: Shape,
}

#[derive(Debug, Clone)]
pub struct SavedRun {
    pub id: u32,
    pub report: Report,
    pub genes: Vec<DatasetGene>,
    pub blocks: Vec<SavedBlock>,
    /// For each gene, the blocks that it has.
    pub gene_blocks: Ragged<u32>,
}

/// One aspect of a run. The labels and origins have a row for each of the run's genes.
#[derive(Debug, Clone)]
pub struct SavedAspect {
    pub aspect: Aspect,
    pub hierarchy: Hierarchy,
    pub names: Vec<String>,
    /// Each term's share of the labelled genes.
    pub frequencies: Vec<f32>,
    pub direct: Labels,
    /// `direct` with all ancestors.
    pub known: Labels,
    pub negated: Labels,
    /// In a time split, the terms of the later annotations, with all ancestors.
    pub later: Option<Labels>,
    pub origins: Vec<Origin>,
    pub evaluation: Option<Evaluation>,
    pub baseline: Option<Evaluation>,
    pub findings: Findings,
}

#[derive(Serialize, Deserialize)]
struct GenesPart {
    genes: Vec<DatasetGene>,
    blocks: Vec<SavedBlock>,
    gene_blocks: Ragged<u32>,
}

#[derive(Serialize, Deserialize)]
struct LabelsPart {
    hierarchy: Hierarchy,
    names: Vec<String>,
    frequencies: Vec<f32>,
    direct: Labels,
    negated: Labels,
    later: Option<Labels>,
    origins: Vec<Origin>,
}

pub(super) fn pack_genes(contents: &mut RunContents, dataset: &Dataset) -> Result<()> {
    let blocks = &dataset.evidence.blocks;
    let blocks_of = |gene| {
        (0..).zip(blocks).filter(move |(_, block)| block.has(gene)).map(|(number, _)| number)
    };
    let part = GenesPart {
        genes: dataset.genes.clone(),
        gene_blocks: (0..dataset.genes.len() as u32).map(blocks_of).collect(),
        blocks: (blocks.iter())
            .map(|block| SavedBlock { name: block.name.clone(), shape: block.values.shape() })
            .collect(),
    };
    Ok(contents.add_part("genes", &part)?)
}

pub(super) fn pack_aspect(contents: &mut RunContents, outcome: &Outcome) -> Result<()> {
    let task = outcome.cohort.task;
    let aspect = task.aspect;
    let labels = LabelsPart {
        hierarchy: task.hierarchy.clone(),
        names: task.names.clone(),
        frequencies: outcome.frequencies.clone(),
        direct: task.direct.clone(),
        negated: task.negated.clone(),
        later: task.later.clone(),
        origins: outcome.kept.origins.clone(),
    };
    let evaluation = outcome.verdict.as_ref().map(|verdict| &verdict.evaluation);
    let baseline = outcome.verdict.as_ref().map(|verdict| &verdict.baseline);
    contents.add_part(format!("{aspect}/labels"), &labels)?;
    contents.add_part(format!("{aspect}/scores"), &outcome.kept.packed_scores())?;
    contents.add_part(format!("{aspect}/evaluation"), &evaluation)?;
    contents.add_part(format!("{aspect}/baseline"), &baseline)?;
    contents.add_part(format!("{aspect}/findings"), &outcome.findings)?;
    contents.add_part(format!("{aspect}/model"), &outcome.fit.model())?;
    for (part, reasons) in outcome.kept.reasons.chunks(GENES_PER_REASONS_PART).enumerate() {
        contents.add_part(format!("{aspect}/reasons/{part}"), &reasons)?;
    }
    let results = evaluation.into_iter().flat_map(|evaluation| &evaluation.terms);
    for (term, name, result) in izip!(task.hierarchy.terms(), labels.names, results) {
        let id = task.hierarchy.id(term).to_owned();
        let (genes, auc, auprc) = (result.positives, result.auc, result.auprc);
        contents.terms.push(RunTerm { aspect, id, name, genes, auc, auprc });
    }
    Ok(())
}

/// Oldest first.
pub fn list(project: &Project) -> Result<Vec<Report>> {
    Ok(project.runs()?.into_iter().map(|(_, report)| report).collect())
}

pub fn remove(project: &Project, name: &str) -> Result<()> {
    project.write(|writer| Ok(writer.remove_run(find(writer, Some(name))?.0)?))
}

fn find(project: &Project, name: Option<&str>) -> Result<(u32, Report)> {
    let mut runs = project.runs::<Report>()?;
    ensure!(
        !runs.is_empty(),
        "{} has no runs yet; `termwise run` makes one",
        project.path().display()
    );
    match runs.iter().rposition(|(_, report)| name.is_none_or(|name| report.run == name)) {
        Some(position) => Ok(runs.swap_remove(position)),
        None => Err(anyhow!(
            "there is no run \"{}\"; the runs are {}",
            name.unwrap_or_default(),
            runs.iter().map(|(_, report)| &report.run).join(", ")
        )),
    }
}

impl SavedRun {
    /// Without a name, the latest run.
    pub fn open(project: &Project, name: Option<&str>) -> Result<Self> {
        let (id, report) = find(project, name)?;
        let GenesPart { genes, blocks, gene_blocks } = project.run_part(id, "genes")?;
        Ok(Self { id, report, genes, blocks, gene_blocks })
    }

    pub fn aspects(&self) -> impl Iterator<Item = Aspect> {
        self.report.aspects.keys().copied()
    }

    pub fn aspect(&self, project: &Project, aspect: Aspect) -> Result<SavedAspect> {
        let labels: LabelsPart = self.part(project, aspect, "labels")?;
        let LabelsPart { hierarchy, names, frequencies, direct, negated, later, origins } = labels;
        Ok(SavedAspect {
            known: hierarchy.propagate(&direct),
            later: later.map(|later| hierarchy.propagate(&later)),
            evaluation: self.part(project, aspect, "evaluation")?,
            baseline: self.part(project, aspect, "baseline")?,
            findings: self.part(project, aspect, "findings")?,
            aspect,
            hierarchy,
            names,
            frequencies,
            direct,
            negated,
            origins,
        })
    }

    /// A row for each of the run's genes. They are many times larger than the rest of an aspect.
    pub fn scores(&self, project: &Project, aspect: Aspect) -> Result<PackedScores> {
        self.part(project, aspect, "scores")
    }

    pub fn reasons(&self, project: &Project, aspect: Aspect, gene: u32) -> Result<GeneReasons> {
        let (part, within) =
            (gene as usize / GENES_PER_REASONS_PART, gene as usize % GENES_PER_REASONS_PART);
        Ok(self.reasons_part(project, aspect, part)?.into_iter().nth(within).unwrap_or_default())
    }

    /// One for each of the run's genes.
    pub fn all_reasons(&self, project: &Project, aspect: Aspect) -> Result<Vec<GeneReasons>> {
        let parts = 0..self.genes.len().div_ceil(GENES_PER_REASONS_PART);
        parts.map(|part| self.reasons_part(project, aspect, part)).flatten_ok().collect()
    }

    fn reasons_part(
        &self,
        project: &Project,
        aspect: Aspect,
        part: usize,
    ) -> Result<Vec<GeneReasons>> {
        self.part(project, aspect, &format!("reasons/{part}"))
    }

    /// The fit on all labelled genes.
    pub fn model(&self, project: &Project, aspect: Aspect) -> Result<Fitted> {
        self.part::<Option<Fitted>>(project, aspect, "model")?.with_context(|| {
            format!("{} holds another tool's scores, so it has no model", self.report.run)
        })
    }

    fn part<T: DeserializeOwned>(
        &self,
        project: &Project,
        aspect: Aspect,
        name: &str,
    ) -> Result<T> {
        let Report { run, aspects, .. } = &self.report;
        ensure!(
            aspects.contains_key(&aspect),
            "{run} has no aspect {aspect}; it has {}",
            aspects.keys().join(", ")
        );
        Ok(project.run_part(self.id, &format!("{aspect}/{name}"))?)
    }
}

impl SavedAspect {
    /// What held-out scores were judged by, with all ancestors.
    pub fn truth(&self) -> &Labels {
        self.later.as_ref().unwrap_or(&self.known)
    }
}
