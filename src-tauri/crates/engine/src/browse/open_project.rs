//! One state of a project, with what has been read of it so far.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use termwise_dataset::{Outline, Selection};
use termwise_evidence::Shape;
use termwise_ontology::Aspect;
use termwise_source::Kind;
use termwise_store::Project;

use super::cache::Cache;
use super::exhibits::OpenEvidence;
use super::ontology::OpenOntology;
use super::open_run::OpenRun;
use crate::data::{self, ProjectInfo, SourceProblems};
use crate::results::IndexedScores;
use crate::runs::RunRequest;

#[derive(Default)]
pub struct OpenProject {
    path: PathBuf,
    info: Cache<(), ProjectInfo>,
    problems: Cache<(), Vec<SourceProblems>>,
    shapes: Cache<(), Vec<Shape>>,
    ontology: Cache<(), OpenOntology>,
    evidence: Cache<Selection, OpenEvidence, 2>,
    runs: Cache<String, OpenRun, 8>,
    /// By the run's id. Those of one run can take half a gigabyte.
    scores: Cache<(u32, Aspect), IndexedScores, 3>,
}

impl OpenProject {
    pub fn new(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn info(&self) -> Result<Arc<ProjectInfo>> {
        self.info.get((), || data::info(&self.path))
    }

    pub fn problems(&self) -> Result<Arc<Vec<SourceProblems>>> {
        self.problems.get((), || data::problems(&self.path, None))
    }

    pub fn ontology(&self) -> Result<Arc<OpenOntology>> {
        self.ontology.get((), || OpenOntology::load(&Project::open(&self.path)?))
    }

    pub fn shapes(&self) -> Result<Arc<Vec<Shape>>> {
        self.shapes.get((), || {
            let (project, mut shapes) = (Project::open(&self.path)?, Vec::new());
            for record in project.sources()? {
                shapes.extend(project.outline::<Outline>(record.id)?.shapes);
                // A run searches for homologs first.
                shapes.extend((record.kind == Kind::Sequences).then_some(Shape::Hits));
            }
            Ok(shapes.into_iter().unique().collect())
        })
    }

    /// Of every shape, so that runs of different methods on the same data share it.
    pub fn evidence(&self, request: &RunRequest) -> Result<Arc<OpenEvidence>> {
        let selection = request.selection(&[]);
        let load = || OpenEvidence::load(&Project::open(&self.path)?, &selection);
        self.evidence.get(selection.clone(), load)
    }

    pub fn run(&self, name: &str) -> Result<Arc<OpenRun>> {
        self.runs.get(name.to_owned(), || OpenRun::load(&self.path, name))
    }

    pub fn scores(&self, run: &OpenRun, aspect: Aspect) -> Result<Arc<IndexedScores>> {
        self.scores.get((run.saved.id, aspect), || run.load_scores(aspect))
    }
}
