//! A run's predictions, or its model, as a file.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use termwise_dataset::examples;
use termwise_formats::write::{Holds, Stamp};
use termwise_progress::Progress;
use termwise_store::Project;
use ts_rs::TS;

use super::filter::names_term;
use super::gather::{Gatherer, Part, named_genes};
use super::{CutOff, Destination, Filter, ListSummary, Output, format_for, wording, write_file};
use crate::outside;
use crate::runs::{Report, SavedRun};

pub const MODEL_FORMAT: &str = "model";
const DEFAULT_AUTHOR: &str = "Termwise";

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
pub struct ExportRequest {
    /// By default the latest.
    pub run: Option<String>,
    pub file: PathBuf,
    /// By default the one that the file's extension suggests.
    pub format: Option<String>,
    pub filter: Filter,
    pub gene_names: GeneNaming,
    /// For a GAF: a description of the method, as `DB:accession`.
    pub reference: Option<String>,
    /// For a GAF or CAFA: who answers for the predictions.
    pub author: Option<String>,
}

/// What to call a gene. One that lacks such a name, or shares it, keeps its id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum GeneNaming {
    #[default]
    Id,
    Symbol,
    /// As the evidence files call it.
    Alias,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Exported {
    pub run: String,
    pub format: String,
    pub files: Vec<PathBuf>,
    pub rows: usize,
    pub aspects: Vec<ListSummary>,
    pub notes: Vec<String>,
    /// How long the chosen predictions took to reach the disk, where that is a stage of its own.
    #[ts(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writing_seconds: Option<f64>,
}

pub fn export(path: &Path, request: &ExportRequest, progress: &Progress) -> Result<Exported> {
    let project = Project::open(path)?;
    let run = SavedRun::open(&project, request.run.as_deref())?;
    let asked = request.format.as_deref().or_else(|| request.file.extension()?.to_str());
    if asked.is_some_and(|name| name.eq_ignore_ascii_case(MODEL_FORMAT)) {
        return export_model(&project, &run, request, progress);
    }
    let (format, filter) = (format_for(request.format.as_deref(), &request.file)?, &request.filter);
    let stamp = stamp(&run.report, filter, request.reference.as_deref(), request.author.as_deref());
    let mut output =
        Output::open(format, &stamp, &request.file, &Destination::protected_by(&project)?)?;

    progress.announce("Choosing the predictions");
    let parts = Gatherer::new(&project, &run, filter, format.holds)?.parts(&progress.part(0.5))?;
    let mut notes = check(&run, filter, &parts)?;
    progress.announce("Writing");
    let (started, genes) = (Instant::now(), named_genes(&run, request));
    let mut listed = Vec::with_capacity(parts.iter().map(|part| part.rows(&genes).len()).sum());
    parts.iter().for_each(|part| listed.par_extend(part.rows(&genes)));
    let (offered, rows) = (listed.len(), output.write(listed)?);
    progress.part(0.5).advance()?;
    let files = output.commit()?;
    let writing_seconds = Some(started.elapsed().as_secs_f64());

    let aspects = parts.into_iter().map(|part| part.summary).collect_vec();
    notes.extend(aspects.iter().flat_map(|aspect| &aspect.notes).unique().cloned());
    notes.extend(closing_notes(&run.report, &stamp, format.holds, offered, rows));
    let (run, format) = (run.report.run, format.name.to_owned());
    Ok(Exported { run, format, files, rows, aspects, notes, writing_seconds })
}

fn export_model(
    project: &Project,
    run: &SavedRun,
    request: &ExportRequest,
    progress: &Progress,
) -> Result<Exported> {
    ensure!(
        request.filter == Filter::default(),
        "a model is exported whole; leave out the filters, and give the cut-off to `termwise predict`"
    );
    progress.announce("Writing the model");
    write_file(&request.file, &Destination::protected_by(project)?, |out| {
        outside::export_model(project, run, out)?;
        Ok(progress.advance()?)
    })?;
    let (run, format, files) =
        (run.report.run.clone(), MODEL_FORMAT.to_owned(), vec![request.file.clone()]);
    Ok(Exported { run, format, files, ..Exported::default() })
}

/// What a file says about where its predictions come from.
pub(super) fn stamp(
    report: &Report,
    filter: &Filter,
    reference: Option<&str>,
    author: Option<&str>,
) -> Stamp {
    let mut details = wording::provenance(report);
    details.push(("Filter".to_owned(), wording::filter(filter)));
    Stamp {
        run: report.run.clone(),
        method: wording::method(report),
        release: report.ontology_release.clone(),
        version: report.version.clone(),
        date: jiff::Timestamp::now().strftime("%F").to_string(),
        author: author.filter(|name| !name.trim().is_empty()).unwrap_or(DEFAULT_AUTHOR).to_owned(),
        reference: reference.map(str::to_owned),
        details,
    }
}

/// Fails where the filter cannot be met at all, and notes where it is met in part.
fn check(run: &SavedRun, filter: &Filter, parts: &[Part]) -> Result<Vec<String>> {
    let terms = || parts.iter().flat_map(|part| &part.terms);
    let is_known = |typed: &&String| terms().any(|term| names_term(typed, &term.id, &term.name));
    let unknown_terms =
        filter.terms.iter().filter(|typed| !is_known(typed)).map(String::as_str).collect();
    let mut notes = Vec::new();
    for (what, asked, unknown) in [
        ("genes", &filter.genes, filter.match_genes(run).1),
        ("terms", &filter.terms, unknown_terms),
    ] {
        if !unknown.is_empty() {
            let (count, examples) = (unknown.len(), examples(&unknown));
            let name = &run.report.run;
            ensure!(
                count < asked.len(),
                "{name} has none of the {what} that were asked for: {examples}"
            );
            notes.push(format!(
                "{name} lacks {count} of the {what} that were asked for: {examples}."
            ));
        }
    }
    check_promises(filter, parts.iter().map(|part| &part.summary))?;
    Ok(notes)
}

/// Fails if a precision was asked for that no gene can be promised.
pub(super) fn check_promises<'a>(
    filter: &Filter,
    lists: impl Iterator<Item = &'a ListSummary> + Clone,
) -> Result<()> {
    let promises = || lists.clone().flat_map(|list| &list.promises);
    let none_kept = promises().count() > 0 && promises().all(|promise| promise.cut_off.is_none());
    if let (CutOff::Precision(asked), true) = (filter.cut_off, none_kept) {
        match promises().filter_map(|promise| promise.best_precision).reduce(f32::max) {
            Some(best) => bail!(
                "no score reached a precision of {asked} on held-out genes; the best is {:.2}, so \
                 ask for less, or cut off by score",
                (best * 100.0).floor() / 100.0
            ),
            None => bail!(
                "too few held-out genes have such predictions, from the evidence that these genes \
                 have, to measure a precision; cut off by score, or run with only that evidence"
            ),
        }
    }
    Ok(())
}

/// What to say about a file that holds `written` of the `offered` rows.
pub(super) fn closing_notes(
    report: &Report,
    stamp: &Stamp,
    holds: Holds,
    offered: usize,
    written: usize,
) -> Vec<String> {
    let barred = format!(
        "{} predictions are left out of the GAF: GO does not annotate to their terms, or they \
         contradict a NOT annotation.",
        offered - written
    );
    let notes = [
        (report.optimistic, wording::OPTIMISTIC),
        (written == 0, "No prediction passes the filter."),
        (
            holds == Holds::Annotations && stamp.reference.is_none(),
            "The reference column only names the method. Before you share this GAF, give \
             --reference with a description of what you did, such as your paper's DOI.",
        ),
        (written < offered, &barred),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect()
}
