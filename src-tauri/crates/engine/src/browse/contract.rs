//! Every request that the window can make, with its response.
//!
//! `ui/src/engine/contract.ts` is generated from this list. After a change, run this crate's tests
//! with `TERMWISE_UPDATE=1`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Deserialize;
use termwise_dataset::Codes;
use termwise_evidence::Shape;
use termwise_learn::Catalogue;
use termwise_ontology::Aspect;
use termwise_source::Problem;

use super::clusters::{ClusterDetails, Clustering};
use super::exhibits::Exhibit;
use super::find::{Found, FoundKind};
use super::gene::GenePage;
use super::lists::PredictionKey;
use super::ontology::{TermDetails, TermSummary};
use super::page::{Order, Page};
use super::predictions::{ExportFormat, PredictionPage};
use super::projects::Overview;
use super::queue::QueuedJob;
use super::reasons::Why;
use super::runs::TermPair;
use super::sources::{HeatMap, Overlap};
use super::terms::{EvaluationCharts, TermInRun, TermListing, TermRow};
use super::{Opening, Session};
use crate::data::{ImportFile, ImportReport, Preview, ProjectInfo};
use crate::outside::{
    AnnotateRequest, Annotated, EmbedEstimate, EmbedReport, EmbedRequest, FetchRequest,
    PredictRequest, Predicted, ReferenceSpecies, SearchReport, SettingsView, UserSettings,
};
use crate::results::{Comparison, ExportRequest, Exported, Filter, ScoreRequest};
use crate::runs::{Report, RunEstimate, RunRequest};

/// Each line names a method of [`Session`]. A request is a JSON object of its arguments.
macro_rules! contract {
    ($($name:ident($($argument:ident: $type:ty),*) -> $response:ty;)*) => {
        impl Session {
            pub(super) fn answer(&self, name: &str, request: serde_json::Value) -> Result<String> {
                match name {
                    $(stringify!($name) => {
                        #[derive(Deserialize)]
                        struct Request { $($argument: $type),* }
                        let Request { $($argument),* } = serde_json::from_value(request)?;
                        let response: $response = self.$name($($argument),*)?;
                        Ok(serde_json::to_string(&response)?)
                    })*
                    _ => bail!("there is no request \"{name}\""),
                }
            }
        }

        #[cfg(test)]
        pub(super) fn declare(file: &mut super::typescript::File) {
            $(
                let arguments = [$((stringify!($argument), file.name::<$type>())),*];
                file.request::<$response>(stringify!($name), &arguments);
            )*
        }
    };
}

contract! {
    take_opening() -> Option<Opening>;
    open_project(path: Option<PathBuf>) -> Option<Overview>;
    overview() -> Option<Overview>;
    read_ahead(run: Option<String>, aspect: Aspect) -> ();
    recent_projects() -> Vec<PathBuf>;
    free_path(name: String) -> PathBuf;
    example() -> PathBuf;
    jobs() -> Vec<QueuedJob>;
    cancel(job: u32) -> ();
    find(text: String, run: Option<String>, kinds: Vec<FoundKind>) -> Vec<Found>;

    preview(file: ImportFile) -> Preview;
    import(project: PathBuf, files: Vec<ImportFile>) -> ImportReport;
    sources() -> Arc<ProjectInfo>;
    problems(source: u32, offset: usize) -> Page<Problem>;
    rename_source(source: u32, name: String) -> ();
    remove_source(source: u32) -> ();
    heat_map(source: u32) -> Option<HeatMap>;
    overlap() -> Overlap;
    ontology_terms(text: String, offset: usize) -> Page<TermSummary>;
    term(id: String) -> TermDetails;

    methods() -> Catalogue;
    shapes() -> Arc<Vec<Shape>>;
    estimate(request: RunRequest) -> RunEstimate;
    run(request: RunRequest) -> Report;
    score(request: ScoreRequest) -> Report;
    remove_run(run: String) -> ();

    evaluation(run: String, aspect: Aspect) -> EvaluationCharts;
    terms(run: String, aspect: Aspect, listing: TermListing, offset: usize) -> Page<TermRow>;
    term_in_run(run: String, id: String) -> Option<TermInRun>;
    predictions(
        run: String, aspect: Aspect, filter: Filter, order: Order<PredictionKey>, offset: usize
    ) -> PredictionPage;
    proteome_genes(run: String, source: String) -> Vec<String>;
    gene(run: String, aspect: Aspect, id: String, focus: Option<String>) -> GenePage;
    why(run: String, aspect: Aspect, gene: String, term: String) -> Why;
    exhibits(run: String, aspect: Aspect, gene: String) -> Vec<Exhibit>;
    clusters(run: String, aspect: Aspect) -> Clustering;
    cluster(run: String, aspect: Aspect, place: usize) -> ClusterDetails;
    compare(runs: Vec<String>) -> Comparison;
    term_pairs(runs: [String; 2], aspect: Aspect) -> Vec<TermPair>;

    export_formats() -> Vec<ExportFormat>;
    export(request: ExportRequest) -> Exported;
    save_report(run: String, file: PathBuf) -> ();
    save_terms(run: String, aspect: Aspect, file: PathBuf) -> ();
    save_picture(file: PathBuf, bytes: Vec<u8>) -> ();
    save_table(file: PathBuf, rows: Vec<Vec<String>>) -> ();

    settings() -> SettingsView;
    save_settings(settings: UserSettings) -> SettingsView;
    fetch(project: PathBuf, request: FetchRequest) -> ImportReport;
    search_homologs() -> SearchReport;
    estimate_embedding(request: EmbedRequest) -> EmbedEstimate;
    embed(request: EmbedRequest) -> EmbedReport;
    reference_species(codes: Codes) -> Vec<ReferenceSpecies>;
    annotate(request: AnnotateRequest) -> Annotated;
    predict(request: PredictRequest) -> Predicted;
}
