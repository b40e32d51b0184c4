//! Getting files into a project, saying what it holds, and loading it for a run.

mod arrival;
mod catalog;
mod import;
mod info;
mod naming;
mod preview;
mod summary;

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;
use termwise_dataset::{Dataset, Plan, Selection, build};
use termwise_ontology::Ontology;
use termwise_source::{Content, Kind, Source, Taxon, TaxonConstraint};
use termwise_store::{Detail, Project, SourceRecord};

use self::catalog::Catalog;
pub use self::import::{ImportFile, ImportReport, ImportRequest, import};
pub use self::info::{
    ProjectInfo, RunLine, SourceProblems, info, problems, remove, rename, sources_called,
};
pub(crate) use self::naming::free_name;
pub use self::preview::{Preview, preview};
pub use self::summary::{AmbiguousName, GeneMatches, SourceSummary, TermMatches};

/// The ontology that a run with no options would use, without definitions and synonyms.
/// It is empty if the project has none.
pub fn ontology(project: &Project) -> Result<Ontology> {
    project.snapshot(|| Catalog::of(project)?.ontology(Detail::Data))
}

/// [`ontology`] with its definitions and synonyms.
pub fn full_ontology(project: &Project) -> Result<Ontology> {
    project.snapshot(|| Catalog::of(project)?.ontology(Detail::Full))
}

pub fn dataset(project: &Project, selection: &Selection) -> Result<Dataset> {
    Ok(load(project, selection, None)?.dataset)
}

/// A dataset, and its sources as they were when it was read, whatever has been imported since.
pub struct Loaded {
    pub dataset: Dataset,
    pub inputs: Vec<SourceRecord>,
}

/// Loads as if `extra` had been imported in place of any evidence of the same name.
pub fn load(project: &Project, selection: &Selection, extra: Option<Source>) -> Result<Loaded> {
    let (Catalog { records, entries, .. }, plan) = project.snapshot(|| {
        let mut catalog = Catalog::of(project)?;
        if let Some(extra) = extra {
            let displaced = catalog.entries.iter_mut().filter(|entry| entry.name() == extra.name);
            displaced.for_each(|entry| entry.outline.shapes.clear());
            catalog.entries.push(extra.into());
        }
        let plan = Plan::for_run(&catalog.entries, selection)?;
        catalog.load(plan.sources(), Detail::Data)?;
        anyhow::Ok((catalog, plan))
    })?;
    let dataset = build(entries, &plan, selection)?;
    let used = plan.sources().sorted_unstable().filter_map(|place| records.get(place));
    let inputs = used.filter(|record| dataset.inputs.contains(&record.name)).cloned().collect();
    Ok(Loaded { dataset, inputs })
}

/// The sorted, current ids of a slim, named by its source or by its subset tag.
pub fn slim_terms(project: &Project, ontology: &Ontology, name: &str) -> Result<HashSet<String>> {
    let entries = project.snapshot(|| Catalog::of(project))?.entries;
    Ok(termwise_dataset::slim_terms(name, &entries, ontology)?
        .into_iter()
        .map(String::from)
        .collect())
}

/// All the taxon constraints and taxa that were imported.
pub(crate) fn taxon_sources(project: &Project) -> Result<(Vec<TaxonConstraint>, Vec<Taxon>)> {
    let (mut constraints, mut taxonomy) = (Vec::new(), Vec::new());
    for record in project.sources()? {
        if matches!(record.kind, Kind::TaxonConstraints | Kind::Taxonomy) {
            for content in project.source(&record, Detail::Data)?.reading.contents {
                match content {
                    Content::TaxonConstraints(more) => constraints.extend(more),
                    Content::Taxonomy(more) => taxonomy.extend(more),
                    _ => {}
                }
            }
        }
    }
    Ok((constraints, taxonomy))
}
