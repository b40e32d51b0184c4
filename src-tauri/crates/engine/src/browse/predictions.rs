//! The list of predictions, as it is shown and as it is saved.

use anyhow::Result;
use serde::Serialize;
use termwise_formats::write::{FORMATS, Standing};
use termwise_ontology::Aspect;
use ts_rs::TS;

use super::Session;
use super::lists::{ListRequest, PredictionKey};
use super::ontology::TermName;
use super::open_run::GeneName;
use super::page::{Order, Page, reach};
use crate::results::{self, ExportRequest, Exported, Filter, ListSummary, Listed};

#[derive(Debug, Serialize, TS)]
pub struct PredictionRow {
    pub gene: GeneName,
    pub aspect: Aspect,
    pub term: TermName,
    /// The share of all labelled genes that has the term.
    pub frequency: f32,
    pub score: f32,
    pub precision: Option<f32>,
    pub known: bool,
    /// By a NOT annotation.
    pub ruled_out: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct PredictionPage {
    #[serde(flatten)]
    pub page: Page<PredictionRow>,
    pub summary: ListSummary,
    /// The names in the filter that fit no gene of the run.
    pub unknown_genes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ExportFormat {
    pub name: &'static str,
    pub title: &'static str,
    pub extension: &'static str,
}

impl Session {
    pub(super) fn predictions(
        &self,
        run: String,
        aspect: Aspect,
        filter: Filter,
        order: Order<PredictionKey>,
        offset: usize,
    ) -> Result<PredictionPage> {
        let run = self.open_run(&run)?;
        let open = run.aspect(aspect)?;
        let request = ListRequest { aspect, filter, order, length: reach(offset) };
        let list = self.open()?.list(&run, &request)?;
        let row = |row: &Listed| PredictionRow {
            gene: run.gene_name(row.gene),
            aspect,
            term: open.term_name(row.term),
            frequency: open.saved.frequencies[row.term as usize],
            score: row.score,
            precision: row.precision,
            known: row.standing.is_known(),
            ruled_out: row.standing == Standing::ContradictsNot,
        };
        let (_, unknown) = request.filter.match_genes(&run.saved);
        Ok(PredictionPage {
            page: Page { total: list.summary.predictions, ..Page::of(&list.rows, offset, row) },
            summary: list.summary.clone(),
            unknown_genes: unknown.into_iter().map(str::to_owned).collect(),
        })
    }

    pub(super) fn export_formats(&self) -> Result<Vec<ExportFormat>> {
        let formats = FORMATS.iter().map(|format| ExportFormat {
            name: format.name,
            title: format.title,
            extension: format.extension,
        });
        Ok(formats.collect())
    }

    pub(super) fn export(&self, request: ExportRequest) -> Result<Exported> {
        self.on_project("Export", move |path, progress| results::export(path, &request, progress))
    }
}
