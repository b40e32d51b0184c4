//! Lists the predictions for genes that a run has not seen, a batch at a time.
//!
//! Each batch is dressed as a run of its own and goes through the sieve of any export, so the rows
//! and their precision are those that the genes would get in the project.

use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termwise_dataset::DatasetGene;
use termwise_formats::write::{Holds, Row, Stamp, TermEntry};
use termwise_learn::{Findings, Prediction};
use termwise_matrix::{Cell, Ragged, Sparse};
use termwise_ontology::{Aspect, Hierarchy, Labels, Ontology};
use termwise_source::{Gene, Name};

use super::caveats::{MEASURED_ON_STUDIED_GENES, left_out};
use super::export::{check_promises, closing_notes, stamp};
use super::promise::Gauge;
use super::sieve::Sieve;
use super::support::support;
use super::{
    CutOff, Exported, Filter, Limits, ListSummary, Listed, Output, Scores, Shortlist, format_for,
};
use crate::outside::PredictRequest;
use crate::runs::{Origin, SavedAspect, SavedRun, as_saved};

/// What listing new genes takes from one aspect of a run.
#[derive(Serialize, Deserialize)]
pub struct Guide {
    pub aspect: Aspect,
    pub terms: Vec<TermEntry>,
    hierarchy: Hierarchy,
    /// Of the run's own genes, to name the homologs that support a term.
    direct: Labels,
    gauge: Gauge,
    /// For lists of the most specific terms.
    specific_gauge: Gauge,
}

impl Guide {
    pub fn new(
        run: &SavedRun,
        saved: SavedAspect,
        scores: &Sparse,
        limits: &Limits,
        ontology: &Ontology,
    ) -> Self {
        let [gauge, specific_gauge] = [false, true].map(|specific| {
            let filter = Filter { specific, ..Filter::default() }.for_gauge();
            Gauge::measure(&Sieve::new(run, &saved, Scores::Plain(scores), limits, &filter))
        });
        let SavedAspect { aspect, hierarchy, names, direct, .. } = saved;
        let entry = |(term, name): (u32, String)| {
            TermEntry::new(hierarchy.id(term), &name, aspect, ontology)
        };
        let terms = hierarchy.terms().zip(names).map(entry).collect();
        Self { aspect, terms, hierarchy, direct, gauge, specific_gauge }
    }
}

/// A batch of genes that all have some evidence.
pub struct Scored {
    pub ids: Vec<Name>,
    /// For each gene, the blocks that it has.
    pub blocks: Ragged<u32>,
    /// One for each guide.
    pub predictions: Vec<Prediction>,
}

pub struct Listing<'a> {
    run: &'a SavedRun,
    batch: SavedRun,
    aspects: Vec<AspectListing<'a>>,
    filter: Filter,
    limits: Limits,
    stamp: Stamp,
    format: &'static str,
    holds: Holds,
    output: Output,
    offered: usize,
    written: usize,
}

struct AspectListing<'a> {
    guide: &'a Guide,
    /// The run's own genes' terms, with their ancestors.
    known: Labels,
    batch: SavedAspect,
    total: ListSummary,
    ruled_out: usize,
}

impl<'a> Listing<'a> {
    /// `impossible` holds the terms that the species of the request rules out.
    pub fn open(
        run: &'a SavedRun,
        guides: &[&'a Guide],
        request: &PredictRequest,
        impossible: HashSet<String>,
        protected: &[PathBuf],
    ) -> Result<Self> {
        let (format, filter) =
            (format_for(request.format.as_deref(), &request.output)?, request.filter());
        let stamp =
            stamp(&run.report, &filter, request.reference.as_deref(), request.author.as_deref());
        let impossible = filter.taxon.map(|taxon| (taxon, impossible)).into_iter().collect();
        Ok(Self {
            output: Output::open(format, &stamp, &request.output, protected)?,
            run,
            batch: run.clone(),
            aspects: guides.iter().map(|guide| AspectListing::new(guide)).collect(),
            filter,
            limits: Limits { slim: None, impossible },
            stamp,
            format: format.name,
            holds: format.holds,
            offered: 0,
            written: 0,
        })
    }

    /// Whether the format names what supports each prediction.
    pub fn wants_reasons(&self) -> bool {
        self.holds == Holds::Annotations
    }

    /// Writes gene after gene, so that the file does not depend on where batches end.
    pub fn write(&mut self, Scored { ids, blocks, predictions }: Scored) -> Result<()> {
        let taxon = self.filter.taxon;
        let genes =
            ids.iter().map(|id| Gene { id: id.clone(), taxon, ..Gene::default() }).collect_vec();
        self.batch.genes =
            ids.into_iter().map(|id| DatasetGene { id, ..DatasetGene::default() }).collect();
        self.batch.gene_blocks = blocks;

        let mut listed = Vec::new();
        for (aspect, prediction) in self.aspects.iter_mut().zip(&predictions) {
            let rows =
                aspect.list(&self.batch, prediction, &self.limits, &self.filter, self.holds)?;
            listed.extend(rows.into_iter().map(|row| {
                let reasons = prediction.reasons.get(row.gene as usize);
                let support =
                    reasons.map(|reasons| support(self.run, &aspect.known, reasons, row.term));
                (row, &aspect.guide.terms, support.unwrap_or_default())
            }));
        }
        listed.sort_by_key(|(row, ..)| row.gene);
        for of_gene in listed.chunk_by(|left, right| left.0.gene == right.0.gene) {
            let rows =
                of_gene.iter().map(|(row, terms, support)| row.named(&genes, terms, support));
            self.written += self.output.write(rows.collect::<Vec<Row>>())?;
        }
        self.offered += listed.len();
        Ok(())
    }

    /// Fails if none of the genes so far could be promised the precision that was asked for.
    pub fn check(&self) -> Result<()> {
        check_promises(&self.filter, self.aspects.iter().map(|aspect| &aspect.total))
    }

    pub fn commit(self) -> Result<Exported> {
        let mut notes = Vec::new();
        let mut promises = self.aspects.iter().flat_map(|aspect| &aspect.total.promises);
        let is_measured = promises.any(|promise| promise.best_precision.is_some());
        notes.extend(is_measured.then(|| MEASURED_ON_STUDIED_GENES.to_owned()));
        for AspectListing { total, ruled_out, .. } in &self.aspects {
            notes.extend(left_out(total.aspect, &total.promises, *ruled_out));
        }
        let Self { run, holds, offered, written, .. } = self;
        notes.extend(closing_notes(&run.report, &self.stamp, holds, offered, written));
        Ok(Exported {
            run: self.stamp.run,
            format: self.format.to_owned(),
            files: self.output.commit()?,
            rows: self.written,
            aspects: self.aspects.into_iter().map(|aspect| aspect.total).collect(),
            notes,
            writing_seconds: None,
        })
    }
}

impl<'a> AspectListing<'a> {
    fn new(guide: &'a Guide) -> Self {
        let (aspect, hierarchy) = (guide.aspect, &guide.hierarchy);
        let batch = SavedAspect {
            aspect,
            hierarchy: hierarchy.clone(),
            names: guide.terms.iter().map(|term| term.name.clone()).collect(),
            frequencies: Vec::new(),
            direct: Labels::default(),
            known: Labels::default(),
            negated: Labels::default(),
            later: None,
            origins: Vec::new(),
            evaluation: None,
            baseline: None,
            findings: Findings::default(),
        };
        let total = ListSummary {
            aspect,
            predictions: 0,
            genes: 0,
            promises: Vec::new(),
            notes: Vec::new(),
        };
        Self { guide, known: hierarchy.propagate(&guide.direct), batch, total, ruled_out: 0 }
    }

    fn list(
        &mut self,
        genes: &SavedRun,
        prediction: &Prediction,
        limits: &Limits,
        filter: &Filter,
        holds: Holds,
    ) -> Result<Vec<Listed>> {
        let unlabelled: Labels = genes.genes.iter().map(|_| None).collect();
        self.batch.origins = vec![Origin::Predicted; unlabelled.height()];
        self.batch.direct.clone_from(&unlabelled);
        self.batch.known.clone_from(&unlabelled);
        self.batch.negated = unlabelled;
        let scores = thinned(prediction, filter.cut_off);

        let sieve = Sieve::new(genes, &self.batch, Scores::Plain(&scores), limits, filter);
        let gauge = if filter.specific { &self.guide.specific_gauge } else { &self.guide.gauge };
        let Shortlist { rows, summary, ruled_out } = sieve.shortlist_by(gauge)?;
        let rows = if holds == Holds::GeneSets { sieve.with_ancestors(&rows) } else { rows };
        self.add_to_total(summary);
        self.ruled_out += ruled_out;
        Ok(rows)
    }

    fn add_to_total(&mut self, batch: ListSummary) {
        self.total.predictions += batch.predictions;
        self.total.genes += batch.genes;
        for promise in batch.promises {
            match self.total.promises.iter_mut().find(|known| known.evidence == promise.evidence) {
                Some(known) => known.genes += promise.genes,
                None => self.total.promises.push(promise),
            }
        }
    }
}

/// The scores that can pass the cut-off, rounded as a run saves them.
fn thinned(prediction: &Prediction, cut_off: CutOff) -> Sparse {
    let floor = cut_off.floor();
    let thin = |scores: &[f32]| {
        let cells =
            (0..).zip(scores).map(|(column, &score)| Cell { column, value: as_saved(score) });
        cells.filter(|cell| cell.value >= floor && cell.value > 0.0).collect_vec()
    };
    let rows: Vec<_> = prediction.scores.par_rows().map(thin).collect();
    Sparse::from_rows(prediction.scores.width(), rows)
}
